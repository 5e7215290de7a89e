"""Turns what users have into the bytes of interleaved vertices."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glsim.pipeline.formats import to_fixed, to_floats
from glsim.pipeline.geometry import ComponentType
from glsim.scene.meshes.layout import VertexAttribute, VertexLayout, describe, offsets


def pack_color(red: float, green: float, blue: float, alpha: float = 1.0) -> np.float32:
    """Channels from 0 to 1, as the four bytes of one float.

    Some colours are NaNs, whose bits a Python float would not keep, so it is a numpy scalar.
    """
    channels = (red, green, blue, alpha)
    if not all(0 <= channel <= 1 for channel in channels):
        raise ValueError(f"The colour is {channels}, but each channel must be from 0 to 1.")
    bytes_ = bytes([math.floor(float(channel) * 255 + 0.5) for channel in channels])
    packed: np.float32 = np.frombuffer(bytes_, np.float32)[0]
    return packed


def numbers(values: Any, argument: str) -> NDArray[Any]:
    """An array of integers or floats, which may be the user's own memory."""
    try:
        with np.errstate(invalid="ignore"):
            array = np.asarray(values)
    except ValueError:
        raise ValueError(f"`{argument}` has rows of different lengths.") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(
            f"`{argument}` must be numbers, not {type(values).__name__} of {array.dtype}."
        )
    return array


def fitted(array: NDArray[Any], dtype: np.dtype[Any], argument: str) -> NDArray[Any]:
    """As `dtype`, which for integers has to hold every value exactly."""
    if dtype.kind == "f":
        return array if array.dtype == dtype else to_floats(array, dtype)
    if array.size and not np.can_cast(array.dtype, dtype):
        lowest, highest = np.iinfo(dtype).min, np.iinfo(dtype).max
        wrong = array[~((array >= lowest) & (array < highest + 1) & (array == np.floor(array)))]
        if wrong.size:
            raise ValueError(
                f"`{argument}` holds {wrong[0]}, but takes whole numbers from {lowest:,} to "
                f"{highest:,}."
            )
    return array.astype(dtype)


def from_floats(layout: VertexLayout, vertices: ArrayLike) -> bytes:
    """One flat sequence, or a row for each vertex."""
    *starts, width = (offset // 4 for offset in offsets(layout))
    given = numbers(vertices, "vertices")
    if given.size and (given.size % width if given.ndim == 1 else given.shape[1:] != (width,)):
        held = f"{given.size:,} floats" if given.ndim == 1 else f"the shape {given.shape}"
        raise ValueError(
            f"`vertices` has {held}, but a vertex takes {width} floats ({describe(layout)})."
        )
    # Straight from the sequence: on the way through float64, a signalling NaN changes.
    with np.errstate(over="ignore", invalid="ignore"):
        rows = np.asarray(vertices, np.float32).reshape(-1, width)
    if not (isinstance(vertices, np.ndarray) and vertices.dtype.type is np.float32):
        for attribute, start in zip(layout, starts, strict=True):
            if attribute.type is not ComponentType.FLOAT:
                _check_packed(attribute, start, vertices, given, rows)
    return rows.tobytes()


def _check_packed(
    attribute: VertexAttribute, start: int, vertices: Any, given: NDArray[Any], rows: NDArray[Any]
) -> None:
    """Only numpy's float32 is known to have kept the bits of a NaN."""
    if given.size and given.dtype.kind != "f":
        raise TypeError(f"`vertices` holds only integers, but `{attribute.name}` is packed floats.")
    for row, column in np.argwhere(np.isnan(rows[:, start : start + attribute.floats])).tolist():
        place = start + column
        item = vertices[row][place] if given.ndim == 2 else vertices[row * rows.shape[1] + place]
        if not isinstance(item, np.float32):
            raise ValueError(
                f"`{attribute.name}` of vertex {row} is a NaN that has been a 64-bit float, so its "
                "bits may have changed. Keep what `pack_color` gives in a list or a float32 array."
            )


def from_arrays(layout: VertexLayout, arrays: Mapping[str, ArrayLike]) -> bytes:
    """An array for each attribute, by name. One without rows serves every vertex."""
    if set(arrays) != {attribute.name for attribute in layout}:
        raise ValueError(
            f"The arrays are {', '.join(arrays)}, but a vertex has {describe(layout)}."
        )
    columns = [_column(attribute, arrays[attribute.name]) for attribute in layout]
    pairs = zip(layout, columns, strict=True)
    counts = {each.name: len(column) for each, column in pairs if column.ndim == 2}
    if len(set(counts.values())) > 1:
        listed = ", ".join(f"`{name}` has {count:,}" for name, count in counts.items())
        raise ValueError(f"The arrays differ in their numbers of vertices: {listed}.")
    *starts, stride = offsets(layout)
    rows = np.zeros((max(counts.values(), default=1), stride), np.uint8)
    for start, column in zip(starts, columns, strict=True):
        bytes_ = np.ascontiguousarray(column).view(np.uint8)
        rows[:, start : start + bytes_.shape[-1]] = bytes_
    return rows.tobytes()


def _column(attribute: VertexAttribute, values: ArrayLike) -> NDArray[Any]:
    name, components, dtype = attribute.name, attribute.components, attribute.dtype
    array = numbers(values, name)
    if array.shape == (0,) or (components == 1 and array.ndim == 1):
        array = array.reshape(-1, components)
    array = np.atleast_1d(array)
    if array.ndim > 2 or array.shape[-1] != components:
        raise ValueError(f"`{name}` has the shape {array.shape}, but needs (n, {components}).")
    if attribute.normalized and array.dtype.kind == "f":
        lowest = -1.0 if dtype.kind == "i" else 0.0
        # Rounding carries a unit vector a little too far, but 255.0 is a mistake.
        if (wrong := array[~((array > lowest - 0.001) & (array < 1.001))]).size:
            raise ValueError(f"`{name}` holds {wrong[0]}, but its floats go from {lowest:g} to 1.")
        array = to_fixed(array.astype(np.float64), np.iinfo(dtype.str).max, lowest)
    return fitted(array, dtype, name)
