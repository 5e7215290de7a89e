"""Conversions between the texels of internal formats and numbers.

Numbers are float64, which holds every component exactly or far beyond its precision, and they
see only elementwise IEEE operations. The results are the same on every machine. A number is rounded
as a fragment is, so an upload, a clear and a draw of one value store the same bits.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim.pipeline import small_floats, srgb
from glsim.pipeline.internal_formats import FORMATS as FORMATS
from glsim.pipeline.internal_formats import BaseFormat as BaseFormat
from glsim.pipeline.internal_formats import ComponentType as ComponentType
from glsim.pipeline.internal_formats import InternalFormat as InternalFormat
from glsim.pipeline.storage import Layout, Words

type Numbers = NDArray[np.float64]

DEPTH_MAX = 2**24 - 1

# The greatest integer of each channel, in the normalised layouts that are kept as floats.
_LARGEST_CODES: dict[Layout, Any] = {Layout.UNORM16: 65535, Layout.UNORM10_2: (1023, 1023, 1023, 3)}
_INTEGER_RANGES: dict[Layout, tuple[int, Any]] = {
    Layout.INT32: (-(2**31), 2**32 - 1),
    Layout.INT8: (-128, 127),
    Layout.INT16: (-32768, 32767),
    Layout.UINT8: (0, 255),
    Layout.UINT16: (0, 65535),
    Layout.UINT10_2: (0, (1023, 1023, 1023, 3)),
}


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
    """Stores RGBA, or one depth or stencil value, from the last axis. sRGB is not encoded."""
    match layout:
        case Layout.UNORM8 | Layout.SRGB8:
            return bytes_to_texels(_codes(values, 255).astype(np.uint8))
        case Layout.DEPTH24:
            return _codes(values, DEPTH_MAX).astype(np.uint32)
        case Layout.DEPTH32F:
            values = np.where(to_floats(values) >= 2.0**-126, clamp(values), 0.0)
        case Layout.UINT:
            return values.astype(np.uint32)
        case Layout.FLOAT16:
            values = to_floats(to_floats(values), np.float16)
        case Layout.FLOAT11_11_10:
            values = to_floats(values).astype(np.float64)
            values[..., :3] = small_floats.round_11_11_10(values[..., :3])
        case Layout.UNORM16 | Layout.UNORM10_2:
            values = _normalized(values, _LARGEST_CODES[layout])
        case _ if layout.holds_integers:
            whole: Numbers = np.clip(np.nan_to_num(values), *_INTEGER_RANGES[layout])
            return whole.astype(np.int64).astype(np.uint32, order="C")
    return np.ascontiguousarray(to_floats(values)).view(np.uint32)


def _codes(values: Numbers, largest: Any, lowest: float = 0.0) -> NDArray[np.float32]:
    with np.errstate(under="ignore"):
        scaled = clamp(values, lowest).astype(np.float32)
        scaled *= np.array(largest, np.float32)
    return np.rint(scaled)


def _normalized(values: Numbers, largest: Any, lowest: float = 0.0) -> Numbers:
    """Adding zero turns −0 into 0."""
    rounded: Numbers = _codes(values, largest, lowest) / np.array(largest, np.float64) + 0.0
    return rounded


def from_texels(texels: Words, layout: Layout, signed: bool = False) -> Numbers:
    """The inverse of `to_texels`. `signed` is for INT32, which serves both kinds of integer."""
    if layout in (Layout.UNORM8, Layout.SRGB8):
        return texels_to_bytes(texels) / 255.0
    if layout is Layout.DEPTH24:
        return (texels & DEPTH_MAX) / float(DEPTH_MAX)
    if layout.holds_integers:
        signed = signed or layout in (Layout.INT8, Layout.INT16)
        return (texels.view(np.int32) if signed else texels).astype(np.float64)
    values: Numbers = to_floats(texels.view(np.float32), np.float64)
    return _normalized(values, _LARGEST_CODES[layout]) if layout in _LARGEST_CODES else values


def to_linear(colors: Numbers) -> Numbers:
    """Decodes RGBA that `from_texels` took from sRGB texels."""
    rgb = srgb.decoded()[_codes(colors[..., :3], 255).astype(np.intp)]
    return np.concatenate([rgb, colors[..., 3:]], axis=-1)


def to_srgb(colors: Numbers) -> Numbers:
    """Encodes linear RGBA for `to_texels`."""
    codes = np.searchsorted(srgb.thresholds(), to_floats(clamp(colors[..., :3])), "right") - 1
    return np.concatenate([codes / 255.0, colors[..., 3:]], axis=-1)


def bytes_to_texels(rgba: NDArray[np.uint8]) -> Words:
    """Always a copy, since `rgba` may be the user's memory."""
    return np.array(rgba, order="C").view(np.uint32)


def texels_to_bytes(texels: Words) -> NDArray[np.uint8]:
    return np.ascontiguousarray(texels).view(np.uint8)


def widen(values: Numbers, internal: InternalFormat) -> Words:
    """The texels that hold RGBA or depth `values` with the channels and precision of a format.

    A stencil value after the depth becomes a second word, if the format has stencil.
    """
    if internal.has_depth:
        depth = to_texels(values[..., :1], internal.layout)
        stencil = values[..., 1 : len(internal.bits)].astype(np.int64) & 0xFF
        return np.concatenate([depth, stencil.astype(np.uint32)], axis=-1)
    if internal.is_color:
        values = _in_range(rearrange(values, "rgba", internal.base.value), internal)
    return to_texels(values, internal.layout)


def _in_range(values: Numbers, internal: InternalFormat) -> Numbers:
    """What a format asks for beyond its layout's own rounding."""
    half = 1 << internal.bits[0] - 1
    match internal.type:
        case ComponentType.SIGNED_NORMALIZED:
            return _normalized(values, half - 1, -1.0)
        case ComponentType.INT:
            return np.minimum(values, half - 1)
        case ComponentType.UNSIGNED_INT:
            return np.maximum(values, 0)
    if internal.shared_bits:
        rgb = small_floats.decode_shared(small_floats.encode_shared(values[..., :3]))
        return np.concatenate([rgb, values[..., 3:]], axis=-1)
    return values


def narrow(texels: Words, internal: InternalFormat) -> Numbers:
    """The inverse of `widen`."""
    if internal.has_depth:
        depth = from_texels(texels[..., :1], internal.layout)
        return np.concatenate([depth, texels[..., 1:] & 0xFF], axis=-1)
    values = from_texels(texels, internal.layout, internal.is_signed)
    return _in_range(values, internal) if internal.is_signed else values
