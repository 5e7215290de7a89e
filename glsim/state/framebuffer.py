"""What draws write to and reads come from."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from glsim.pipeline.commands import Clear, Command, CopyImage, Draw
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Image, Layout, Target
from glsim.state.queue import Queue


class ColorBuffer(Enum):
    """What glDrawBuffer and glReadBuffer can name in a double-buffered framebuffer."""

    NONE = auto()
    FRONT_LEFT = auto()
    BACK_LEFT = auto()
    FRONT = auto()
    BACK = auto()
    LEFT = auto()
    FRONT_AND_BACK = auto()

    @property
    def has_front(self) -> bool:
        return self not in (ColorBuffer.NONE, ColorBuffer.BACK, ColorBuffer.BACK_LEFT)

    @property
    def has_back(self) -> bool:
        return self not in (ColorBuffer.NONE, ColorBuffer.FRONT, ColorBuffer.FRONT_LEFT)


class Framebuffer:
    """RGBA8, with 24 bits of depth and 8 of stencil.

    OpenGL leaves the front buffer undefined until a draw or a swap reaches it. Until then the back
    buffer stands in for it, so a program that was written for a single buffer reads what it drew.
    """

    target: Target
    back: Image
    picture: Image  # the colour buffer that flushed commands wrote last
    _front: Image | None
    _accumulation: Image | None

    def __init__(self, width: int, height: int, queue: Queue) -> None:
        self._queue = queue
        self.draw_buffers: tuple[ColorBuffer, ...] = (ColorBuffer.BACK,)
        self.read_buffer = ColorBuffer.BACK
        self.mirrored = False  # whether colour 0 goes to the target's second image as well
        self._allocate(width, height, None)

    def resize(self, width: int, height: int) -> None:
        """Every buffer starts again as zeros."""
        self._allocate(width, height, self.target.counter)

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, self.target.width, self.target.height)

    @property
    def front(self) -> Image:
        """What a window shows."""
        return self._front or self.back

    @property
    def read_color(self) -> Image | None:
        if self.read_buffer.has_front:
            return self.front
        return self.back if self.read_buffer.has_back else None

    @property
    def accumulation(self) -> Image:
        if self._accumulation is None:
            self._accumulation = replace(self.back, layout=Layout.FLOAT32)
        return self._accumulation

    def select(self, buffers: tuple[ColorBuffer, ...]) -> None:
        """One buffer for each colour location. Only a lone one may name both front and back."""
        self.draw_buffers = buffers
        self.mirrored = any(buffer.has_front and buffer.has_back for buffer in buffers)
        if self._front is None and any(buffer.has_front for buffer in buffers):
            self.swap()
        colors = tuple(
            self.front if buffer.has_front else self.back if buffer.has_back else None
            for buffer in buffers
        )
        if self.mirrored:
            colors += (self.back,)
        if colors != self.target.colors:
            self.target = replace(self.target, colors=colors)

    def swap(self) -> None:
        """By copying, so that the back buffer keeps the picture too."""
        if self._front is None:
            self._front = replace(self.back)
            self._queue.watch = self._follow_picture
        self._queue.add(CopyImage(self.back, 0, self._front, 0))

    def count_samples(self, counter: Image | None) -> None:
        self.target = replace(self.target, counter=counter)

    def _allocate(self, width: int, height: int, counter: Image | None) -> None:
        self.back, depth, stencil = (
            Image(layout, width, height) for layout in (Layout.UNORM8, Layout.DEPTH24, Layout.UINT)
        )
        self.picture = self.back
        self._front = self._accumulation = None
        self.target = Target(width, height, (), depth, stencil, counter)
        self.select(self.draw_buffers)

    def _follow_picture(self, commands: list[Command]) -> None:
        for command in reversed(commands):
            for image in (self.front, self.back):
                if _writes_color(command, image):
                    self.picture = image
                    return


def _writes_color(command: Command, image: Image) -> bool:
    if isinstance(command, Draw):
        return image in command.target.colors and command.pipeline.blend.color_mask != 0
    if isinstance(command, CopyImage):
        return command.destination is image
    return isinstance(command, Clear) and command.image is image


@dataclass(slots=True)
class ClearValues:
    color: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    depth: float = 1.0
    stencil: int = 0
    accumulation: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    index: float = 0.0
