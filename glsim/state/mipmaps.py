"""The box filter of glGenerateMipmap.

A new texel is the mean of the old ones under it, weighted by area. Integer texels are summed
exactly and rounded once, with ties up. Floats are summed as float64 in a fixed order.
"""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim.pipeline import formats
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.packing import Size
from glsim.pipeline.storage import Layout, Words


def shrink(texels: Words, internal: InternalFormat, size: Size) -> Words:
    """Each side of `size` is the old one, or half of it rounded down."""
    axes = [axis for axis, side in enumerate(size[::-1]) if side != texels.shape[axis]]
    total = prod(texels.shape[axis] if texels.shape[axis] % 2 else 2 for axis in axes)
    if internal.layout is Layout.FLOAT32:
        with np.errstate(invalid="ignore"):
            sums = _weighted_sums(formats.from_texels(texels, Layout.FLOAT32), axes)
        return formats.widen(sums / total, internal)
    is_color = internal.layout is Layout.UNORM8
    values = formats.texels_to_bytes(texels) if is_color else texels & formats.DEPTH_MAX
    wide = np.min_scalar_type((256 if is_color else 2**24) * total)
    means = (_weighted_sums(values.astype(wide), axes) + total // 2) // total
    return formats.bytes_to_texels(means.astype(np.uint8)) if is_color else means.astype(np.uint32)


def _weighted_sums(values: NDArray[Any], axes: list[int]) -> NDArray[Any]:
    for axis in axes:
        old = np.moveaxis(values, axis, 0)
        half, odd = divmod(len(old), 2)
        if odd:
            # In units of 1/half of a texel, new texel i covers [i × len, (i + 1) × len).
            rising = np.arange(1, half + 1, dtype=old.dtype).reshape(-1, 1, 1, 1)
            new = old[:-1:2] * rising[::-1] + old[1::2] * half + old[2::2] * rising
        else:
            new = old[::2] + old[1::2]
        values = np.moveaxis(new, 0, axis)
    return values
