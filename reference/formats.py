"""Conversions between texels, shaped (n, words), and colours, shaped (4, n)."""

import numpy as np

from glsim.glsl.arithmetic import Array, from_words, to_words
from glsim.glsl.ir import Kind
from glsim.pipeline import srgb
from glsim.pipeline.storage import Layout, Words
from glsim.reference.floats import Float, limit, minimum, select

_LARGEST_DEPTH = 2**24 - 1
_ONE_255TH = 1 / Float.of(255)


def _column(*channels: int) -> Array:
    return np.array(channels)[:, None]


# The greatest integer that each channel holds.
NORMALISED = {
    Layout.UNORM8: _column(255),
    Layout.SRGB8: _column(255),
    Layout.UNORM16: _column(65535),
    Layout.UNORM10_2: _column(1023, 1023, 1023, 3),
}
UNSIGNED = {
    Layout.INT32: _column(2**32 - 1),
    Layout.UINT8: _column(255),
    Layout.UINT16: _column(65535),
    Layout.UINT10_2: _column(1023, 1023, 1023, 3),
}
SIGNED = {Layout.INT8: _column(127), Layout.INT16: _column(32767)}


def decode(layout: Layout, texels: Words) -> Float:
    """Of any layout but the integer ones."""
    if layout.words == 4:
        return Float(from_words(np.ascontiguousarray(texels.T), Kind.FLOAT))
    if layout in NORMALISED:
        codes = texels.view(np.uint8).T
        colors = Float(codes.astype(np.float32, order="C")) * _ONE_255TH
        if layout is Layout.SRGB8:
            colors[:3] = Float(srgb.decoded()[codes[:3]])
        return colors
    colors = Float(np.zeros((4, len(texels)), np.float32))
    if layout is Layout.DEPTH24:
        colors[0] = Float.of(texels[:, 0] & _LARGEST_DEPTH) / _LARGEST_DEPTH
    else:
        colors[0] = Float(from_words(texels[:, 0], Kind.FLOAT))
    colors[3] = 1
    return colors


def to_codes(layout: Layout, colors: Float) -> Array:
    """The integers of a normalised layout."""
    codes = (limit(colors, 0, 1) * Float.of(NORMALISED[layout])).round()
    if layout is Layout.SRGB8:
        codes[:3] = np.searchsorted(srgb.thresholds(), limit(colors[:3], 0, 1).array, "right") - 1
    return codes


def from_codes(layout: Layout, codes: Array) -> Words:
    if layout.words == 1:
        return codes.T.astype(np.uint8, order="C").view(np.uint32)
    return to_words((Float.of(codes) / Float.of(NORMALISED[layout])).array).T


def encode_floats(layout: Layout, colors: Float) -> Words:
    if layout is Layout.FLOAT16:
        colors = Float(colors.array.astype(np.float16).astype(np.float32))
    elif layout is Layout.FLOAT11_11_10:
        rgb = _unsigned_float(colors[:3], _column(6, 6, 5))
        colors = Float(np.concatenate([rgb.array, colors.array[3:]]))
    return to_words(colors.array).T


def _unsigned_float(x: Float, fraction_bits: Array) -> Float:
    exponent = np.maximum(np.frexp(x.array)[1] - 1, -14)
    step = Float.of(np.ldexp(1.0, exponent - fraction_bits))
    rounded = Float(np.rint((x / step).array)) * step
    largest = Float.of(65536 - 2 ** (15 - fraction_bits))
    return select(x <= 0, 0, select(np.isfinite(x.array), minimum(rounded, largest), x))


def encode_depth(layout: Layout, depth: Float) -> Array:
    """Integers that are in the order of the depths."""
    depth = limit(depth, 0, 1)
    if layout is Layout.DEPTH32F:
        return to_words(depth.array).astype(np.int64)
    return (depth * _LARGEST_DEPTH).round()
