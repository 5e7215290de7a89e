"""RGTC compression. Each channel of 4×4 texels takes 8 bytes: two end values, and for each texel
three bits that pick one of eight values made from those. All arithmetic is on integers."""

import numpy as np
from numpy.typing import NDArray

from glsim.pipeline import formats
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.packing import Bytes, Size
from glsim.pipeline.storage import Words

BLOCK = 4

type _Codes = NDArray[np.int32]

# The weight of the second end in each value: of 7 if the first end is the greater, else of 5.
_SEVENTHS = np.array([0, 7, 1, 2, 3, 4, 5, 6], np.int32)
_FIFTHS = np.array([0, 5, 1, 2, 3, 4, 0, 0], np.int32)
_SHIFTS = np.arange(16, 64, 3, dtype=np.uint64)


def blocks_shape(size: Size, internal: InternalFormat) -> tuple[int, int, int, int]:
    width, height, depth = size
    return (depth, -(-height // BLOCK), -(-width // BLOCK), internal.block_bytes)


def decode(blocks: Bytes, size: Size, internal: InternalFormat) -> Words:
    """Each value is rounded to the nearest of 8 bits."""
    depth, rows, columns, _ = blocks.shape
    channels = np.ascontiguousarray(blocks).reshape(depth, rows, columns, -1, 8)
    picks = (channels.view("<u8") >> _SHIFTS & 7).astype(np.uint8)
    ends = channels[..., :2].view(np.int8 if internal.is_signed else np.uint8).astype(np.int32)
    codes = np.take_along_axis(_values(ends[..., :1], ends[..., 1:], internal), picks, axis=-1)
    codes = codes.reshape(depth, rows, columns, -1, BLOCK, BLOCK).transpose(0, 1, 4, 2, 5, 3)
    codes = codes.reshape(depth, rows * BLOCK, columns * BLOCK, -1)[:, : size[1], : size[0]]
    present = "rg"[: codes.shape[-1]]
    if internal.is_signed:
        return formats.widen(formats.rearrange(codes / 127, present, "rgba"), internal)
    return formats.bytes_to_texels(formats.rearrange(codes.astype(np.uint8), present, "rgba", 255))


def encode(texels: Words, internal: InternalFormat) -> Bytes:
    """A block's ends are its extremes, so no texel moves by more than a fourteenth of their
    distance, and one step of rounding."""
    depth, height, width, _ = texels.shape
    _, rows, columns, _ = shape = blocks_shape((width, height, depth), internal)
    values = formats.narrow(texels, internal)[..., : len(internal.bits)]
    codes = np.rint(values * _limits(internal)[1]).astype(np.int32)
    codes = np.pad(codes, ((0, 0), (0, -height % BLOCK), (0, -width % BLOCK), (0, 0)), "edge")
    codes = codes.reshape(depth, rows, BLOCK, columns, BLOCK, -1).transpose(0, 1, 3, 5, 2, 4)
    codes = codes.reshape(depth, rows, columns, -1, BLOCK * BLOCK)
    high, low = codes.max(axis=-1, keepdims=True), codes.min(axis=-1, keepdims=True)
    picks = np.argsort(_SEVENTHS)[_divided(7 * (high - codes), np.maximum(high - low, 1))]
    words = np.bitwise_or.reduce(picks.astype(np.uint64) << _SHIFTS, axis=-1, keepdims=True)
    words |= (high & 0xFF | (low & 0xFF) << 8).astype(np.uint64)
    blocks: Bytes = words.astype("<u8", order="C").view(np.uint8).reshape(shape)
    return blocks


def _limits(internal: InternalFormat) -> tuple[int, int]:
    return (-127, 127) if internal.is_signed else (0, 255)


def _values(first: _Codes, second: _Codes, internal: InternalFormat) -> _Codes:
    lowest, highest = _limits(internal)
    a, b = np.maximum(first, lowest), np.maximum(second, lowest)
    fifths = a + _divided((b - a) * _FIFTHS, 5)
    fifths[..., 6:] = lowest, highest
    return np.where(first > second, a + _divided((b - a) * _SEVENTHS, 7), fifths)


def _divided(numerator: _Codes, denominator: _Codes | int) -> _Codes:
    """To the nearest integer."""
    quotient: _Codes = (2 * numerator + denominator) // (2 * denominator)
    return quotient
