"""What draws write to and reads come from."""

from dataclasses import dataclass

from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Image, Layout, Target


@dataclass(slots=True, eq=False)
class Framebuffer:
    target: Target
    read_color: Image | None

    @classmethod
    def default(cls, width: int, height: int) -> "Framebuffer":
        """RGBA8, with 24 bits of depth and 8 of stencil."""
        color, depth, stencil = (
            Image(layout, width, height) for layout in (Layout.UNORM8, Layout.DEPTH24, Layout.UINT)
        )
        return cls(Target(width, height, (color,), depth, stencil), color)

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, self.target.width, self.target.height)


@dataclass(slots=True)
class ClearValues:
    color: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    depth: float = 1.0
    stencil: int = 0
