"""The box filter that makes mipmaps.

A new texel is the mean of the old ones under it, weighted by area. Integer texels are summed
exactly and rounded once, with ties up. Floats, and sRGB colours once they are decoded, are summed
as float64 in a fixed order.
"""

from math import gcd, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim.pipeline import formats
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.packing import Size
from glsim.pipeline.storage import Layout, Words

type _Step = tuple[int, int, int]  # an axis of the array, and its old and new number of texels


def resize(texels: Words, internal: InternalFormat, size: Size, border: int = 0) -> Words:
    """The sizes include the border, which is filtered only along its own length."""
    sides = enumerate(zip(texels.shape, size[::-1], strict=False))
    steps = [(axis, old - 2 * border, new - 2 * border) for axis, (old, new) in sides if old != new]
    total = prod(old // gcd(old, new) for _, old, new in steps)
    if internal.layout not in (Layout.UNORM8, Layout.DEPTH24):
        is_srgb, numbers = internal.layout is Layout.SRGB8, formats.narrow(texels, internal)
        with np.errstate(invalid="ignore"):
            mean = _sums(formats.to_linear(numbers) if is_srgb else numbers, steps, border) / total
        return formats.widen(formats.to_srgb(mean) if is_srgb else mean, internal)
    is_color = internal.layout is Layout.UNORM8
    values = formats.texels_to_bytes(texels) if is_color else texels & formats.DEPTH_MAX
    wide = np.min_scalar_type((256 if is_color else 2**24) * total)
    means = (_sums(values.astype(wide), steps, border) + total // 2) // total
    return formats.bytes_to_texels(means.astype(np.uint8)) if is_color else means.astype(np.uint32)


def _sums(values: NDArray[Any], steps: list[_Step], border: int) -> NDArray[Any]:
    for axis, old, new in steps:
        rows = np.moveaxis(values, axis, 0)
        sums = _sums_of_rows(rows[border : border + old], new)
        if border:
            weight = old // gcd(old, new)
            sums = np.concatenate([rows[:1] * weight, sums, rows[-1:] * weight])
        values = np.moveaxis(sums, 0, axis)
    return values


def _sums_of_rows(rows: NDArray[Any], count: int) -> NDArray[Any]:
    if len(rows) == 2 * count:
        pairs: NDArray[Any] = rows[::2] + rows[1::2]
        return pairs
    # The lengths of an old and a new texel, in the largest unit that makes both whole.
    old, new = count // gcd(len(rows), count), len(rows) // gcd(len(rows), count)
    starts = np.arange(count) * new
    sums = np.zeros((count, *rows.shape[1:]), rows.dtype)
    for tap in range((new + old - 2) // old + 1):
        index = starts // old + tap
        overlap = np.minimum(starts + new, (index + 1) * old) - np.maximum(starts, index * old)
        touched = overlap > 0
        sums[touched] += rows[index[touched]] * overlap[touched, None, None, None].astype(
            rows.dtype
        )
    return sums
