"""What a draw's program and pipeline depend on in its framebuffer."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from glsim.pipeline.block import Block
from glsim.pipeline.storage import Layout, Target

_FLOATS = (Layout.FLOAT32, Layout.FLOAT16, Layout.FLOAT11_11_10)


@dataclass(frozen=True, eq=False)
class Traits(Block):
    lacks_depth: bool = False
    lacks_stencil: bool = False
    multisampled: bool = False
    channels: int = 0b1111  # four bits for each colour location: those that its format has
    floating: bool = False  # whether any colour buffer holds floats
    srgb: bool = False
    byte_alpha: bool = True  # whether alpha at location 0 has no more than eight bits
    mirrored: bool = False  # whether colour 0 goes to the target's second image as well


def traits_of(target: Target, masks: Sequence[int] | None = None, mirrored: bool = False) -> Traits:
    """`masks` has the channels of each colour buffer, if it may not have all four."""
    layouts = {at: image.layout for at, image in enumerate(target.colors) if image}
    return Traits.of(
        lacks_depth=target.depth is None,
        lacks_stencil=target.stencil is None,
        multisampled=target.samples > 1,
        channels=sum((masks[at] if masks else 0b1111) << 4 * at for at in layouts),
        floating=any(layout in _FLOATS for layout in layouts.values()),
        srgb=Layout.SRGB8 in layouts.values(),
        byte_alpha=layouts.get(0, Layout.UNORM8).words == 1,
        mirrored=mirrored,
    )


class Clamp(Enum):
    """A choice of glClampColor."""

    FALSE = auto()
    TRUE = auto()
    FIXED_ONLY = auto()

    def applies(self, floating: bool) -> bool:
        return self is Clamp.TRUE or (self is Clamp.FIXED_ONLY and not floating)
