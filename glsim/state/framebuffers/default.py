"""The framebuffer that a context starts with."""

from dataclasses import replace

from glsim.pipeline.commands import Clear, Command, CopyImage, Draw
from glsim.pipeline.formats import FORMATS, InternalFormat
from glsim.pipeline.storage import Image, Layout, Target
from glsim.state.framebuffers.base import Framebuffer, Slot
from glsim.state.framebuffers.planes import Plane, whole_plane
from glsim.state.framebuffers.traits import traits_of
from glsim.state.pixels.copies import resolved
from glsim.state.queue import Queue

_FRONT = frozenset([Slot.FRONT_LEFT, Slot.FRONT, Slot.LEFT, Slot.FRONT_AND_BACK])
_BACK = frozenset([Slot.BACK_LEFT, Slot.BACK, Slot.LEFT, Slot.FRONT_AND_BACK])
COLOR_SLOTS = _FRONT | _BACK

_FORMATS = dict.fromkeys(COLOR_SLOTS, FORMATS["RGBA8"]) | dict.fromkeys(
    (Slot.DEPTH_ATTACHMENT, Slot.STENCIL_ATTACHMENT), FORMATS["DEPTH24_STENCIL8"]
)


class DefaultFramebuffer(Framebuffer):
    """RGBA8, with 24 bits of depth and 8 of stencil.

    OpenGL leaves the front buffer undefined until a draw or a swap reaches it. Until then the back
    buffer stands in for it, so a program that was written for a single buffer reads what it drew.
    """

    back: Image
    picture: Image  # the colour buffer that flushed commands wrote last
    _front: Image | None
    _accumulation: Image | None

    def __init__(self, width: int, height: int, samples: int, queue: Queue) -> None:
        self._queue = queue
        self.draw_buffers, self.read_buffer = (Slot.BACK,), Slot.BACK
        self._allocate(width, height, samples, None)

    def resize(self, width: int, height: int) -> None:
        """Every buffer starts again as zeros."""
        self._allocate(width, height, self.samples, self.target.counter)

    @property
    def samples(self) -> int:
        return self.target.samples

    @property
    def front(self) -> Image:
        return self._front or self.back

    @property
    def accumulation(self) -> Image:
        if self._accumulation is None:
            self._accumulation = replace(self.back, layout=Layout.FLOAT32, samples=1)
        return self._accumulation

    def resolved(self, image: Image) -> Image:
        """One of its buffers with one sample to a pixel, until the next call."""
        if image.layout not in self._resolved:
            self._resolved[image.layout] = replace(image, samples=1)
        return resolved(self._queue, image, self._resolved[image.layout])

    def format_of(self, slot: Slot) -> InternalFormat | None:
        return _FORMATS.get(slot)

    def plane(self, slot: Slot) -> Plane | None:
        target = self.target
        others = {Slot.DEPTH_ATTACHMENT: target.depth, Slot.STENCIL_ATTACHMENT: target.stencil}
        image = others.get(slot) or self._color(slot)
        return whole_plane(image, _FORMATS[slot]) if image else None

    def select(self, buffers: tuple[Slot, ...]) -> None:
        """Only a lone buffer may name both front and back."""
        self.draw_buffers = buffers
        mirrored = not (_FRONT & _BACK).isdisjoint(buffers)
        if self._front is None and not _FRONT.isdisjoint(buffers):
            self.swap()
        colors = (*map(self._color, buffers), *[self.back] * mirrored)
        if colors != self.target.colors:
            self.target = replace(self.target, colors=colors)
        self.traits = traits_of(self.target, mirrored=mirrored)

    def swap(self) -> None:
        """By copying, so that the back buffer keeps the picture too."""
        if self._front is None:
            self._front = replace(self.back)
            self._queue.watch = self._follow_picture
        self._queue.add(CopyImage(self.back, 0, self._front, 0))

    def count_samples(self, counter: Image | None) -> None:
        if counter is not self.target.counter:
            self.target = replace(self.target, counter=counter)

    def _color(self, slot: Slot) -> Image | None:
        return self.front if slot in _FRONT else self.back if slot in _BACK else None

    def _allocate(self, width: int, height: int, samples: int, counter: Image | None) -> None:
        self.back, depth, stencil = (
            Image(layout, width, height, samples=samples)
            for layout in (Layout.UNORM8, Layout.DEPTH24, Layout.UINT)
        )
        self.picture = self.back
        self._front = self._accumulation = None
        self._resolved: dict[Layout, Image] = {}
        self.target = Target(width, height, (), depth, stencil, counter, samples=samples)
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
