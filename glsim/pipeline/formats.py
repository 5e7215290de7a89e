"""Internal formats, and the conversions between their texels and numbers.

Numbers are float64, which holds every component exactly or far beyond its precision, and they
see only elementwise IEEE operations. The results are the same on every machine.
"""

from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glsim.errors import Unsupported
from glsim.pipeline.storage import Layout, Words

type Numbers = NDArray[np.float64]

DEPTH_MAX = 2**24 - 1


class BaseFormat(Enum):
    """Each value spells what a texel's RGBA becomes when it is stored in that format."""

    RED = "r001"
    RG = "rg01"
    RGB = "rgb1"
    RGBA = "rgba"
    ALPHA = "000a"
    LUMINANCE = "rrr1"
    LUMINANCE_ALPHA = "rrra"
    INTENSITY = "rrrr"
    DEPTH_COMPONENT = "r"


class InternalFormat(NamedTuple):
    name: str  # without GL_
    base: BaseFormat
    bits: int = 8  # that each component keeps
    floating: bool = False

    @property
    def layout(self) -> Layout:
        if self.base is BaseFormat.DEPTH_COMPONENT:
            return Layout.DEPTH24
        return Layout.UNORM8 if self.bits == 8 else Layout.FLOAT32


def _formats(
    base: BaseFormat, names: str, bits: int = 8, floating: bool = False
) -> list[InternalFormat]:
    return [InternalFormat(name, base, bits, floating) for name in names.split()]


# OpenGL lets a format keep more bits than its name asks for.
INTERNAL_FORMATS = (
    *_formats(BaseFormat.RED, "RED R8"),
    *_formats(BaseFormat.RED, "R16", 16),
    *_formats(BaseFormat.RED, "R16F", 16, floating=True),
    *_formats(BaseFormat.RED, "R32F", 32, floating=True),
    *_formats(BaseFormat.RG, "RG RG8"),
    *_formats(BaseFormat.RG, "RG16", 16),
    *_formats(BaseFormat.RG, "RG16F", 16, floating=True),
    *_formats(BaseFormat.RG, "RG32F", 32, floating=True),
    *_formats(BaseFormat.RGB, "RGB R3_G3_B2 RGB4 RGB5 RGB8"),
    *_formats(BaseFormat.RGB, "RGB10 RGB12 RGB16", 16),
    *_formats(BaseFormat.RGB, "RGB16F", 16, floating=True),
    *_formats(BaseFormat.RGB, "RGB32F", 32, floating=True),
    *_formats(BaseFormat.RGBA, "RGBA RGBA2 RGBA4 RGB5_A1 RGBA8"),
    *_formats(BaseFormat.RGBA, "RGBA12 RGBA16", 16),
    *_formats(BaseFormat.RGBA, "RGBA16F", 16, floating=True),
    *_formats(BaseFormat.RGBA, "RGBA32F", 32, floating=True),
    *_formats(BaseFormat.ALPHA, "ALPHA ALPHA4 ALPHA8"),
    *_formats(BaseFormat.ALPHA, "ALPHA12 ALPHA16", 16),
    *_formats(BaseFormat.LUMINANCE, "LUMINANCE LUMINANCE4 LUMINANCE8"),
    *_formats(BaseFormat.LUMINANCE, "LUMINANCE12 LUMINANCE16", 16),
    *_formats(BaseFormat.LUMINANCE_ALPHA, "LUMINANCE_ALPHA LUMINANCE4_ALPHA4"),
    *_formats(BaseFormat.LUMINANCE_ALPHA, "LUMINANCE6_ALPHA2 LUMINANCE8_ALPHA8"),
    *_formats(BaseFormat.LUMINANCE_ALPHA, "LUMINANCE12_ALPHA4 LUMINANCE12_ALPHA12", 16),
    *_formats(BaseFormat.LUMINANCE_ALPHA, "LUMINANCE16_ALPHA16", 16),
    *_formats(BaseFormat.INTENSITY, "INTENSITY INTENSITY4 INTENSITY8"),
    *_formats(BaseFormat.INTENSITY, "INTENSITY12 INTENSITY16", 16),
    *_formats(BaseFormat.DEPTH_COMPONENT, "DEPTH_COMPONENT DEPTH_COMPONENT16", 24),
    *_formats(BaseFormat.DEPTH_COMPONENT, "DEPTH_COMPONENT24 DEPTH_COMPONENT32", 24),
)


def rearrange(values: NDArray[Any], source: str, wanted: str, one: float = 1) -> NDArray[Any]:
    """Picks, along the last axis, the channels that `wanted` spells from those that `source` does.

    A channel that is absent is 0, or `one` for alpha. So are the letters 0 and 1.
    """
    if source == wanted:
        return values
    result = np.empty((*values.shape[:-1], len(wanted)), values.dtype)
    for index, channel in enumerate(wanted):
        if channel in source:
            result[..., index] = values[..., source.index(channel)]
        else:
            result[..., index] = one if channel in "a1" else 0
    return result


def clamp(values: Numbers, lowest: float = 0.0) -> Numbers:
    """To [lowest, 1], with NaN as 0."""
    return np.where(np.isnan(values), 0.0, np.clip(values, lowest, 1.0))


def to_fixed(values: Numbers, largest: Any, lowest: float = 0.0) -> Numbers:
    """The nearest of the integers that stand for [lowest, 1], with ties rounded up."""
    fixed: Numbers = np.floor(clamp(values, lowest) * largest + 0.5)
    return fixed


def to_floats(values: NDArray[Any], dtype: Any = np.float32) -> NDArray[Any]:
    """Rounds to a float type. Too large is infinite, and NaN has one bit pattern."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.where(np.isnan(values), np.nan, values).astype(dtype)


def to_texels(values: Numbers, layout: Layout) -> Words:
    """Stores RGBA, or one depth or stencil value, from the last axis."""
    match layout:
        case Layout.UNORM8:
            return bytes_to_texels(_as_a_fragment(values, 255).astype(np.uint8))
        case Layout.FLOAT32:
            return np.ascontiguousarray(to_floats(values)).view(np.uint32)
        case Layout.DEPTH24:
            return _as_a_fragment(values, DEPTH_MAX).astype(np.uint32)
        case Layout.UINT:
            return values.astype(np.uint32)
    raise _no_conversion(layout)


def _as_a_fragment(values: Numbers, largest: int) -> NDArray[np.float32]:
    """In binary32, so that a clear and a draw of one value store the same bits."""
    with np.errstate(under="ignore"):
        return np.rint(clamp(values).astype(np.float32) * np.float32(largest))


def from_texels(texels: Words, layout: Layout) -> Numbers:
    match layout:
        case Layout.UNORM8:
            return texels_to_bytes(texels) / 255.0
        case Layout.FLOAT32:
            return to_floats(texels.view(np.float32), np.float64)
        case Layout.DEPTH24:
            return (texels & DEPTH_MAX) / float(DEPTH_MAX)
        case Layout.UINT:
            return texels.astype(np.float64)
    raise _no_conversion(layout)


def _no_conversion(layout: Layout) -> Unsupported:
    return Unsupported(f"glsim cannot convert {layout.name} texels on the host.")


def bytes_to_texels(rgba: NDArray[np.uint8]) -> Words:
    """Always a copy, since `rgba` may be the user's memory."""
    return np.array(rgba, order="C").view(np.uint32)


def texels_to_bytes(texels: Words) -> NDArray[np.uint8]:
    return np.ascontiguousarray(texels).view(np.uint8)


def widen(values: Numbers, internal: InternalFormat) -> Words:
    """The texels that hold RGBA or depth `values` with the channels and precision of a format."""
    values = rearrange(values, "rgba"[: values.shape[-1]], internal.base.value)
    if internal.bits == 16:
        half = internal.floating
        values = to_floats(values, np.float16) if half else to_fixed(values, 0xFFFF) / 0xFFFF
    return to_texels(values, internal.layout)
