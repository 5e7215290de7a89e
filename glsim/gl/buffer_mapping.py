"""Mapping buffers, and their parameters. A mapping is a copy that is written back."""

from typing import Any

import numpy as np

from glsim.errors import InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.buffers import bound_buffer, check_buffer_range
from glsim.gl.checks import check_sizes, choose
from glsim.gl.entry import entry
from glsim.gl.memory import Data, deliver
from glsim.gl.tables import EXTENSIONS, answer
from glsim.state.buffers import BufferObject, Mapping
from glsim.state.machine import State

_READ, _WRITE, _EXPLICIT = c.GL_MAP_READ_BIT, c.GL_MAP_WRITE_BIT, c.GL_MAP_FLUSH_EXPLICIT_BIT
_WRITE_ONLY_BITS = (
    c.GL_MAP_INVALIDATE_RANGE_BIT | c.GL_MAP_INVALIDATE_BUFFER_BIT | c.GL_MAP_UNSYNCHRONIZED_BIT
)
_ACCESS_BITS = {c.GL_READ_ONLY: _READ, c.GL_WRITE_ONLY: _WRITE, c.GL_READ_WRITE: _READ | _WRITE}


def _map(buffer: BufferObject, offset: int, length: int, access: int) -> int:
    check_buffer_range(buffer, offset, length)
    if not length:
        raise InvalidOperation("the range to map is empty.")
    memory = buffer.read(offset, length).copy()
    buffer.set_mapping(Mapping(offset, memory, access))
    return memory.ctypes.data


def _mapping(buffer: BufferObject) -> Mapping:
    if buffer.mapping is None:
        raise InvalidOperation(f"buffer {buffer.name} is not mapped.")
    return buffer.mapping


@entry()
def glMapBuffer(state: State, target: int, access: int) -> int:
    """Returns an address, which is valid until the buffer is unmapped."""
    buffer = bound_buffer(state, target)
    return _map(buffer, 0, len(buffer.contents), choose(_ACCESS_BITS, access, "access"))


@entry()
def glMapBufferRange(state: State, target: int, offset: int, length: int, access: int) -> int:
    """Returns an address, which is valid until the buffer is unmapped."""
    buffer = bound_buffer(state, target)
    if unknown := access & ~(_READ | _WRITE | _EXPLICIT | _WRITE_ONLY_BITS):
        raise InvalidValue(f"`access` has the bits {unknown:#x}, which mean nothing.")
    if not access & (_READ | _WRITE):
        raise InvalidOperation("`access` needs GL_MAP_READ_BIT or GL_MAP_WRITE_BIT.")
    if access & _READ and access & _WRITE_ONLY_BITS:
        raise InvalidOperation("a mapping for reading cannot be invalidated or unsynchronized.")
    if access & _EXPLICIT and not access & _WRITE:
        raise InvalidOperation("GL_MAP_FLUSH_EXPLICIT_BIT needs GL_MAP_WRITE_BIT.")
    return _map(buffer, offset, length, access)


@entry()
def glFlushMappedBufferRange(state: State, target: int, offset: int, length: int) -> None:
    buffer = bound_buffer(state, target)
    start, memory, access = _mapping(buffer)
    if not access & _EXPLICIT:
        raise InvalidOperation("the buffer was mapped without GL_MAP_FLUSH_EXPLICIT_BIT.")
    check_sizes(offset=offset, length=length)
    if offset + length > len(memory):
        raise InvalidValue(f"the range ends at {offset + length}, past the {len(memory)} mapped.")
    buffer.write(start + offset, memory[offset : offset + length].tobytes(), state.queue)


@entry()
def glUnmapBuffer(state: State, target: int) -> bool:
    buffer = bound_buffer(state, target)
    offset, memory, access = _mapping(buffer)
    buffer.set_mapping(None)
    if access & _WRITE and not access & _EXPLICIT:
        buffer.write(offset, memory.tobytes(), state.queue)
    return True


def _buffer_parameter(buffer: BufferObject, pname: int) -> int:
    offset, memory, access = buffer.mapping or (0, (), 0)
    modes = {bits: mode for mode, bits in _ACCESS_BITS.items()}
    values = {
        c.GL_BUFFER_SIZE: len(buffer.contents),
        c.GL_BUFFER_USAGE: buffer.usage,
        c.GL_BUFFER_ACCESS: modes.get(access & (_READ | _WRITE), c.GL_READ_WRITE),
        c.GL_BUFFER_ACCESS_FLAGS: access,
        c.GL_BUFFER_MAPPED: buffer.mapping is not None,
        c.GL_BUFFER_MAP_OFFSET: offset,
        c.GL_BUFFER_MAP_LENGTH: len(memory),
    }
    return choose(values, pname, "pname")


@entry()
def glGetBufferParameteriv(state: State, target: int, pname: int, params: Data = None) -> Any:
    return answer(_buffer_parameter(bound_buffer(state, target), pname), np.int32, params)


@entry()
def glGetBufferParameteri64v(state: State, target: int, pname: int, params: Data = None) -> Any:
    return answer(_buffer_parameter(bound_buffer(state, target), pname), np.int64, params)


@entry()
def glGetBufferPointerv(state: State, target: int, pname: int, params: Data = None) -> Any:
    mapping = bound_buffer(state, target).mapping
    addresses = {c.GL_BUFFER_MAP_POINTER: mapping.memory.ctypes.data if mapping else 0}
    return deliver([choose(addresses, pname, "pname")], np.uintp, params)


EXTENSIONS.append("GL_ARB_map_buffer_range")
