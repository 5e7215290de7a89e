"""Turns vertex arrays and a draw's arguments into a Geometry that reads only what exists."""

import ctypes
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from glsim.errors import InvalidOperation
from glsim.glsl.limits import MAX_TEXTURE_COORDS
from glsim.pipeline.geometry import (
    Conversion,
    Geometry,
    Indices,
    Topology,
    VertexArray,
    VertexInput,
)
from glsim.pipeline.storage import Buffer
from glsim.state import vertex_arrays as at
from glsim.state.buffers import BufferObject, ClientMemory
from glsim.state.queue import Queue
from glsim.state.vertex_arrays import FLOAT_TYPES, ArrayLayout, Attribute

type IndexValues = NDArray[np.unsignedinteger]

_INDEX_TYPES = {1: "GL_UNSIGNED_BYTE", 2: "GL_UNSIGNED_SHORT", 4: "GL_UNSIGNED_INT"}
_BUILTIN_NAMES = {
    at.NORMAL: "GL_NORMAL_ARRAY",
    at.COLOR: "GL_COLOR_ARRAY",
    at.SECONDARY_COLOR: "GL_SECONDARY_COLOR_ARRAY",
    at.FOG_COORDINATE: "GL_FOG_COORD_ARRAY",
    at.EDGE_FLAG: "GL_EDGE_FLAG_ARRAY",
    at.COLOR_INDEX: "GL_INDEX_ARRAY",
    **{
        at.TEXTURE_COORDINATE + unit: f"GL_TEXTURE_COORD_ARRAY of unit {unit}"
        for unit in range(MAX_TEXTURE_COORDS)
    },
}


def read_indices(buffer: BufferObject, offset: int, size: int, count: int) -> IndexValues:
    """A view of `count` indices of `size` bytes each. The count is not zero."""
    _check_unmapped(buffer)
    held, needed = len(buffer.contents), count * size
    if offset + needed > held:
        place = f" from offset {offset}" if offset else ""
        smaller = _INDEX_TYPES.get((held - offset) // count) if held > offset else None
        hint = f"Did you upload {smaller} indices?" if smaller else "`count` is of indices."
        raise InvalidOperation(
            f"indices 0..{count - 1} need {needed} bytes{place}, but buffer {buffer.name} "
            f"(GL_ELEMENT_ARRAY_BUFFER) holds {held}. {hint}"
        )
    return buffer.read(offset, needed).view(f"u{size}")


def stored_indices(values: IndexValues, storage: Buffer, offset: int) -> Indices:
    return Indices(storage, offset, values.itemsize, int(values.min()), int(values.max()))


def new_indices(values: IndexValues) -> Indices:
    return stored_indices(values, Buffer(values.tobytes()), 0)


def make_geometry(
    layout: ArrayLayout,
    locations: tuple[int, ...],
    topology: Topology,
    first: int,
    count: int,
    instances: int,
    indices: Indices | None,
    queue: Queue,
) -> Geometry:
    """Neither `count` nor `instances` is zero. With indices, `first` is the base vertex."""
    lowest, highest = (indices.lowest, indices.highest) if indices else (0, count - 1)
    if first + lowest < 0:
        raise InvalidOperation(f"index {lowest} with base vertex {first} is before vertex 0.")
    arrays: list[VertexArray | None] = []
    for location in locations:
        attribute = layout.attributes.get(location)
        if attribute is None:
            arrays.append(None)
        elif attribute.divisor:
            last = (instances - 1) // attribute.divisor
            arrays.append(_array(location, attribute, 0, last, queue))
        else:
            arrays.append(_array(location, attribute, first + lowest, first + highest, queue))
    vertex_input = layout.inputs.get(locations)
    if vertex_input is None or vertex_input.arrays != tuple(arrays):
        vertex_input = layout.inputs[locations] = VertexInput(tuple(arrays))
    return Geometry(topology, vertex_input, first, count, instances, indices)


def frozen(geometry: Geometry, layout: ArrayLayout) -> Geometry:
    """The geometry as it is now, whatever is later written to the layout's buffers."""
    sources = [layout.elements, *[each.pointer.source for each in layout.attributes.values()]]
    copies = {each.storage: each.frozen() for each in sources if isinstance(each, BufferObject)}

    def moved[T: (VertexArray, Indices)](item: T | None) -> T | None:
        return item and item._replace(buffer=copies.get(item.buffer, item.buffer))

    arrays = tuple([moved(array) for array in geometry.input.arrays])
    return replace(geometry, input=VertexInput(arrays), indices=moved(geometry.indices))


def read_element(location: int, attribute: Attribute, index: int) -> bytes:
    source, end = _checked_source(location, attribute, index, index)
    size = attribute.pointer.element_size
    if isinstance(source, BufferObject):
        return bytes(source.contents[end - size : end])
    return ctypes.string_at(source.start + end - size, size)


def _array(location: int, attribute: Attribute, first: int, last: int, queue: Queue) -> VertexArray:
    """The array, of which a draw reads the elements from `first` to `last`."""
    pointer = attribute.pointer
    stride = pointer.stride or pointer.element_size
    source, end = _checked_source(location, attribute, first, last)
    if isinstance(source, BufferObject):
        storage = source.storage
    else:
        storage = source.snapshot(first * stride, end, queue)
    conversion = Conversion.CAST if pointer.type in FLOAT_TYPES else pointer.conversion
    return VertexArray(
        storage,
        pointer.offset,
        stride,
        pointer.components,
        pointer.type,
        conversion,
        attribute.divisor,
        pointer.bgra,
    )


def _checked_source(
    location: int, attribute: Attribute, first: int, last: int
) -> tuple[BufferObject | ClientMemory, int]:
    """What holds the elements from `first` to `last`, and the offset at which they end."""
    pointer, name = attribute.pointer, _BUILTIN_NAMES.get(location) or f"attribute {location}"
    source, element_size = pointer.source, pointer.element_size
    stride = pointer.stride or element_size
    end = pointer.offset + last * stride + element_size
    held: int | None
    match source:
        case BufferObject():
            _check_unmapped(source)
            held, holder = len(source.contents), f"buffer {source.name} (GL_ARRAY_BUFFER)"
        case ClientMemory():
            held, holder = source.size, "its array"
        case None if location in _BUILTIN_NAMES:
            raise InvalidOperation(
                f"{name} is enabled, but has no pointer. Set one, or disable it."
            )
        case None:
            raise InvalidOperation(
                f"{name} is enabled, but has no buffer. Bind one to "
                "GL_ARRAY_BUFFER before glVertexAttribPointer, and do not delete it."
            )
    if held is not None and end > held:
        noun = "instance elements" if attribute.divisor else "vertices"
        raise InvalidOperation(
            f"{noun} {first}..{last} of {name} need {end} bytes (offset {pointer.offset}, "
            f"stride {stride}, {element_size} bytes each), but {holder} holds {held}."
        )
    return source, end


def _check_unmapped(buffer: BufferObject) -> None:
    if buffer.mapping:
        raise InvalidOperation(f"buffer {buffer.name} is mapped. Call glUnmapBuffer first.")
