"""glTF's accessors as arrays, and its seven primitive modes as rows of indices."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim.scene.model import ModelError
from glsim.scene.vectors import Integers

type Json = dict[str, Any]

MAX_ELEMENTS = 2**27  # of an accessor, which needs no bytes in the file to claim them
_COMPONENT_TYPES = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


def read_accessor(document: Json, buffers: Sequence[bytes], number: int) -> NDArray[Any]:
    """A row for each element, with the changes of a sparse accessor made."""

    def rows(place: Json, count: int, component_type: int, width: int) -> NDArray[Any]:
        dtype = np.dtype(_COMPONENT_TYPES[component_type])
        if not 0 <= count <= MAX_ELEMENTS:
            raise ModelError(f"an accessor has {count:,} elements; the limit is {MAX_ELEMENTS:,}")
        if "bufferView" not in place:
            return np.zeros((count, width), dtype)
        view = document["bufferViews"][place["bufferView"]]
        data = memoryview(buffers[view["buffer"]])[view.get("byteOffset", 0) :]
        strides = (view.get("byteStride") or width * dtype.itemsize, dtype.itemsize)
        data = data[: view["byteLength"]][place.get("byteOffset", 0) :]
        if strides[0] < 0 or (count - 1) * strides[0] + width * dtype.itemsize > len(data):
            raise ModelError(f"accessor {number} reaches past the end of its data")
        return np.ndarray((count, width), dtype, data, strides=strides)

    accessor = document["accessors"][number]
    form = accessor["componentType"], _WIDTHS[accessor["type"]]
    values = rows(accessor, accessor["count"], *form)
    if sparse := accessor.get("sparse"):
        places = rows(sparse["indices"], sparse["count"], sparse["indices"]["componentType"], 1)
        values = values.copy()
        values[places[:, 0]] = rows(sparse["values"], sparse["count"], *form)
    return values


def _separate(indices: Integers, corners: int) -> Integers:
    return indices[: len(indices) // corners * corners].reshape(-1, corners)


def _strip(indices: Integers) -> Integers:
    triangles = np.column_stack([indices[:-2], indices[1:-1], indices[2:]])
    triangles[1::2] = triangles[1::2, ::-1]
    return triangles


PRIMITIVE_MODES: dict[int, Callable[[Integers], Integers]] = {
    0: lambda i: _separate(i, 1),
    1: lambda i: _separate(i, 2),
    2: lambda i: np.column_stack([i, np.roll(i, -1)]),  # a loop of lines
    3: lambda i: np.column_stack([i[:-1], i[1:]]),  # a strip of lines
    4: lambda i: _separate(i, 3),
    5: _strip,
    6: lambda i: np.column_stack([i[:1].repeat(len(i[2:])), i[1:-1], i[2:]]),  # a fan
}
