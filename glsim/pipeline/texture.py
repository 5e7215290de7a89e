"""A complete texture, as one sampler of a draw sees it."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from glsim.pipeline.state import Compare
from glsim.pipeline.storage import Image


class Filter(IntEnum):
    NEAREST = 0
    LINEAR = auto()


class Wrap(IntEnum):
    REPEAT = 0
    MIRRORED_REPEAT = auto()
    CLAMP_TO_EDGE = auto()
    CLAMP_TO_BORDER = auto()
    CLAMP = auto()


class Swizzle(IntEnum):
    RED = 0
    GREEN = auto()
    BLUE = auto()
    ALPHA = auto()
    ZERO = auto()
    ONE = auto()


class Sampler(NamedTuple):
    mag_filter: Filter = Filter.NEAREST
    min_filter: Filter = Filter.NEAREST
    mip_filter: Filter = Filter.NEAREST  # without mipmaps, the binding has only one level
    wrap: tuple[Wrap, Wrap, Wrap] = (Wrap.REPEAT, Wrap.REPEAT, Wrap.REPEAT)
    min_lod: float = -1000.0
    max_lod: float = 1000.0
    lod_bias: float = 0.0
    border_color: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)  # stands for a texel
    compare: Compare | None = None  # only for depth
    swizzle: tuple[Swizzle, ...] = (Swizzle.RED, Swizzle.GREEN, Swizzle.BLUE, Swizzle.ALPHA)
    seamless: bool = False  # for a cube map
    anisotropy: int = 1  # the most taps, up to MAX_ANISOTROPY


@dataclass(frozen=True, eq=False)
class TextureBinding:
    """`levels[level][face]`, from the base level, with six faces for a cube and otherwise one.

    The images share a layout other than UINT, and none is in the draw's target. With `border` 1,
    each has an extra texel at both ends of each axis that is filtered. An integer texture has
    nearest filters, no anisotropy, and ints for a border colour. A buffer texture is one row.
    """

    levels: tuple[tuple[Image, ...], ...]
    sampler: Sampler
    border: int = 0
