"""Buffer objects: names, binding points and contents."""

from functools import partial
from typing import Any

import numpy as np

from glsim.errors import ArgumentError, InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_sizes, enum_name
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_bytes, as_names, as_size, is_null, writing
from glsim.gl.naming import check_new_name, generate_names
from glsim.gl.tables import EXTENSIONS, add_queries
from glsim.state.buffers import BufferObject
from glsim.state.machine import State

BUFFER_TARGETS: set[int] = set()  # the vertex array holds GL_ELEMENT_ARRAY_BUFFER
_USAGES = (
    *(c.GL_STREAM_DRAW, c.GL_STREAM_READ, c.GL_STREAM_COPY),
    *(c.GL_STATIC_DRAW, c.GL_STATIC_READ, c.GL_STATIC_COPY),
    *(c.GL_DYNAMIC_DRAW, c.GL_DYNAMIC_READ, c.GL_DYNAMIC_COPY),
)


def _binding(state: State, target: int, argument: str = "target") -> BufferObject | None:
    if target == c.GL_ELEMENT_ARRAY_BUFFER:
        return state.vertex_array.elements
    if target not in BUFFER_TARGETS:
        raise bad_enum(target, argument)
    return state.buffers.get(target)


def bound_buffer(state: State, target: int, argument: str = "target") -> BufferObject:
    buffer = _binding(state, target, argument)
    if buffer is None:
        raise InvalidOperation(f"no buffer is bound to {enum_name(target)}.")
    return buffer


def check_buffer_range(buffer: BufferObject, offset: int, size: int) -> None:
    """That the range can be read, written or mapped now."""
    check_sizes(offset=offset, size=size)
    if offset + size > len(buffer.contents):
        raise InvalidValue(
            f"{size} bytes from offset {offset} pass the end of buffer {buffer.name}, "
            f"which holds {len(buffer.contents)}."
        )
    if buffer.mapping:
        raise InvalidOperation(f"buffer {buffer.name} is mapped. Call glUnmapBuffer first.")


@entry()
def glGenBuffers(state: State, n: int, buffers: Data = None) -> Any:
    """Returns one name, or an array of several."""
    return generate_names(state.objects.buffers, n, buffers)


@entry()
def glIsBuffer(state: State, buffer: int) -> bool:
    return buffer in state.objects.buffers.objects


@entry()
def glDeleteBuffers(state: State, n: Data, buffers: Data = None) -> None:
    """`n` may be left out."""
    for name in as_names(n, buffers, "buffers"):
        if buffer := state.objects.buffers.remove(name):
            state.buffers = {key: item for key, item in state.buffers.items() if item is not buffer}
            ranges = state.buffer_ranges.items()
            state.buffer_ranges = {key: item for key, item in ranges if item.buffer is not buffer}
            state.vertex_array.detach(buffer)
            buffer.delete(state.queue)


def buffer_to_bind(state: State, name: int) -> BufferObject | None:
    """The first binding of a name makes its object."""
    names = state.objects.buffers
    item = names.objects.get(name)
    if item is None and name:
        check_new_name(names, name, state.core)
        item = names.add(name, BufferObject(name, c.GL_STATIC_DRAW))
    return item


@entry()
def glBindBuffer(state: State, target: int, buffer: int) -> None:
    _binding(state, target)
    item = buffer_to_bind(state, buffer)
    if target == c.GL_ELEMENT_ARRAY_BUFFER:
        state.vertex_array.set_elements(item)
    else:
        state.buffers[target] = item


def _contents(data: Data, size: int | None) -> bytes:
    """The bytes as they are. A list has no type of its own, so only floats are taken from one."""
    dtype = None
    if isinstance(data, list | tuple | range | int | float):
        as_bytes(data, "data", size)
        if np.asarray(data).dtype.kind != "f" or isinstance(data, float):
            raise ArgumentError(
                "`data` does not say which type to store. Pass a numpy array with a dtype, "
                "or a list of floats."
            )
        dtype = np.float32
    if type(data) is bytes and size in (None, len(data)):
        return data
    memory = as_bytes(data, "data", size, dtype)
    check_sizes(size=len(memory) if size is None else size)
    if size is not None and size > len(memory):
        raise InvalidValue(f"`size` is {size}, but `data` holds {len(memory)} bytes.")
    return memory[:size].tobytes()


@entry()
def glBufferData(
    state: State, target: int, size: Data, data: Data = None, usage: int | None = None
) -> None:
    """`size` may be left out: `glBufferData(target, data, usage)`."""
    if usage is None:
        size, data, usage = None, size, as_size(data, "usage")
    buffer = bound_buffer(state, target)
    if usage not in _USAGES:
        raise bad_enum(usage, "usage")
    size = None if size is None else as_size(size, "size")
    contents = bytes(size or 0) if is_null(data) else _contents(data, size)
    buffer.usage = usage
    buffer.replace(contents, state.queue)


@entry()
def glBufferSubData(
    state: State, target: int, offset: int, size: Data = None, data: Data = None
) -> None:
    """`size` may be left out: `glBufferSubData(target, offset, data)`."""
    buffer = bound_buffer(state, target)
    if data is None:
        size, data = None, size
    contents = _contents(data, None if size is None else as_size(size, "size"))
    check_buffer_range(buffer, offset, len(contents))
    buffer.write(offset, contents, state.queue)


@entry()
def glGetBufferSubData(state: State, target: int, offset: int, size: int, data: Data = None) -> Any:
    """Fills and returns `data`. Without it, returns an array of bytes."""
    buffer = bound_buffer(state, target)
    check_buffer_range(buffer, offset, size)
    if data is None:
        return buffer.read(offset, size).copy()
    with writing(data, "data", size) as memory:
        memory[:] = buffer.read(offset, size)
    return data


@entry()
def glCopyBufferSubData(
    state: State, readTarget: int, writeTarget: int, readOffset: int, writeOffset: int, size: int
) -> None:
    source = bound_buffer(state, readTarget, "readTarget")
    destination = bound_buffer(state, writeTarget, "writeTarget")
    check_buffer_range(source, readOffset, size)
    check_buffer_range(destination, writeOffset, size)
    if source is destination and abs(readOffset - writeOffset) < size:
        raise InvalidValue(f"the two ranges of buffer {source.name} overlap.")
    destination.write(writeOffset, source.read(readOffset, size).tobytes(), state.queue)


def _bound_name(target: int, state: State) -> int:
    buffer = _binding(state, target)
    return buffer.name if buffer else 0


def add_buffer_target(target: int, query: int) -> None:
    BUFFER_TARGETS.add(target)
    add_queries({query: partial(_bound_name, target)})


add_buffer_target(c.GL_ARRAY_BUFFER, c.GL_ARRAY_BUFFER_BINDING)
add_buffer_target(c.GL_ELEMENT_ARRAY_BUFFER, c.GL_ELEMENT_ARRAY_BUFFER_BINDING)
add_buffer_target(c.GL_COPY_READ_BUFFER, c.GL_COPY_READ_BUFFER_BINDING)
add_buffer_target(c.GL_COPY_WRITE_BUFFER, c.GL_COPY_WRITE_BUFFER_BINDING)
EXTENSIONS.append("GL_ARB_copy_buffer")
