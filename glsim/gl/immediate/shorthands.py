"""PyOpenGL's own names, which take a size or a type from their arguments."""

from collections.abc import Callable
from typing import Any

from glsim.errors import ArgumentError
from glsim.gl import constants as c
from glsim.gl.draw import glDrawElements
from glsim.gl.immediate import client_arrays as arrays
from glsim.gl.immediate import per_vertex as calls
from glsim.gl.memory import Data, as_array

_TYPES = {
    "b": (c.GL_BYTE, "i1"),
    "ub": (c.GL_UNSIGNED_BYTE, "u1"),
    "s": (c.GL_SHORT, "i2"),
    "us": (c.GL_UNSIGNED_SHORT, "u2"),
    "i": (c.GL_INT, "i4"),
    "ui": (c.GL_UNSIGNED_INT, "u4"),
    "f": (c.GL_FLOAT, "f4"),
    "d": (c.GL_DOUBLE, "f8"),
}


def by_count(name: str, functions: dict[int, Callable[..., None]]) -> Callable[..., None]:
    def call(*values: Any) -> None:
        """Takes the components, or one sequence of them."""
        if len(values) == 1 and hasattr(values[0], "__len__"):
            values = values[0]
        if len(values) not in functions:
            wanted = " or ".join(map(str, functions))
            raise ArgumentError(f"{name} takes {wanted} components, not {len(values)}.")
        functions[len(values)](*values)

    call.__name__ = call.__qualname__ = name
    return call


def _by_count(name: str, *counts: int) -> Callable[..., None]:
    return by_count(name, {count: getattr(calls, f"{name}{count}d") for count in counts})


glVertex = _by_count("glVertex", 2, 3, 4)
glColor = _by_count("glColor", 3, 4)
glNormal = _by_count("glNormal", 3)
glTexCoord = _by_count("glTexCoord", 1, 2, 3, 4)


def _pointer(function: Callable[..., None], suffix: str, size: int = 0) -> Callable[[Data], Any]:
    """With a `size`, the function takes one: the last axis of the array, unless it is flat."""
    type, dtype = _TYPES[suffix]

    def call(pointer: Data) -> Any:
        array = as_array(pointer, "pointer", dtype)
        sizes = [array.shape[-1] if array.ndim > 1 else size] if size else []
        function(*sizes, type, 0, array)
        return array

    return call


def _elements(suffix: str) -> Callable[[int, Data], None]:
    type, dtype = _TYPES[suffix]

    def call(mode: int, indices: Data) -> None:
        array = as_array(indices, "indices", dtype)
        glDrawElements(mode, array.size, type, array)

    return call


def glEdgeFlagPointerb(pointer: Data) -> None:
    arrays.glEdgeFlagPointer(0, pointer)


glDrawElementsub = _elements("ub")
glDrawElementsus = _elements("us")
glDrawElementsui = _elements("ui")
glVertexPointerb = _pointer(arrays.glVertexPointer, "i", 3)
glVertexPointers = _pointer(arrays.glVertexPointer, "s", 3)
glVertexPointeri = _pointer(arrays.glVertexPointer, "i", 3)
glVertexPointerf = _pointer(arrays.glVertexPointer, "f", 3)
glVertexPointerd = _pointer(arrays.glVertexPointer, "d", 3)
glNormalPointerb = _pointer(arrays.glNormalPointer, "b")
glNormalPointers = _pointer(arrays.glNormalPointer, "s")
glNormalPointeri = _pointer(arrays.glNormalPointer, "i")
glNormalPointerf = _pointer(arrays.glNormalPointer, "f")
glNormalPointerd = _pointer(arrays.glNormalPointer, "d")
glColorPointerb = _pointer(arrays.glColorPointer, "b", 3)
glColorPointerub = _pointer(arrays.glColorPointer, "ub", 3)
glColorPointers = _pointer(arrays.glColorPointer, "s", 3)
glColorPointerus = _pointer(arrays.glColorPointer, "us", 3)
glColorPointeri = _pointer(arrays.glColorPointer, "i", 3)
glColorPointerui = _pointer(arrays.glColorPointer, "ui", 3)
glColorPointerf = _pointer(arrays.glColorPointer, "f", 3)
glColorPointerd = _pointer(arrays.glColorPointer, "d", 3)
glIndexPointerb = _pointer(arrays.glIndexPointer, "i")
glIndexPointerub = _pointer(arrays.glIndexPointer, "ub")
glIndexPointers = _pointer(arrays.glIndexPointer, "s")
glIndexPointeri = _pointer(arrays.glIndexPointer, "i")
glIndexPointerf = _pointer(arrays.glIndexPointer, "f")
glIndexPointerd = _pointer(arrays.glIndexPointer, "d")
glTexCoordPointerb = _pointer(arrays.glTexCoordPointer, "i", 2)
glTexCoordPointers = _pointer(arrays.glTexCoordPointer, "s", 2)
glTexCoordPointeri = _pointer(arrays.glTexCoordPointer, "i", 2)
glTexCoordPointerf = _pointer(arrays.glTexCoordPointer, "f", 2)
glTexCoordPointerd = _pointer(arrays.glTexCoordPointer, "d", 2)
