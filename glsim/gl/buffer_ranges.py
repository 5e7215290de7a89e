"""The indexed binding points of buffers."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from glsim.errors import InvalidValue
from glsim.gl.buffers import add_buffer_target, buffer_to_bind
from glsim.gl.checks import check_range, check_sizes, choose, constant, enum_name
from glsim.gl.entry import entry
from glsim.gl.tables import add_indexed_queries
from glsim.state.buffers import BufferRange
from glsim.state.machine import State


class _Target(NamedTuple):
    bindings: int
    offset_alignment: int
    size_alignment: int
    check: Callable[[State], None] | None


_new = tuple.__new__  # quicker than a named tuple's own constructor

_TARGETS: dict[int, _Target] = {}
_FIELDS: dict[str, Callable[[BufferRange], int]] = {
    "BINDING": lambda bound: bound.buffer.name,
    "START": lambda bound: bound.offset,
    "SIZE": lambda bound: bound.size,
}


def add_indexed_target(
    target: int,
    count: int,
    offset_alignment: int,
    size_alignment: int = 1,
    check: Callable[[State], None] | None = None,
) -> None:
    """With its general binding point and its queries. `check` may refuse to change a binding."""
    _TARGETS[target] = _Target(count, offset_alignment, size_alignment, check)
    name = enum_name(target).removeprefix("GL_")
    add_buffer_target(target, constant(f"{name}_BINDING"))
    rows = {constant(f"{name}_{field}"): partial(_query, target, field) for field in _FIELDS}
    add_indexed_queries(count, rows)


def _query(target: int, field: str, state: State, index: int) -> int:
    bound = state.buffer_ranges.get((target, index))
    return _FIELDS[field](bound) if bound else 0


def _checked_target(state: State, target: int, index: int) -> _Target:
    row = _TARGETS.get(target) or choose(_TARGETS, target, "target")
    if not 0 <= index < row.bindings:
        check_range(index, 0, row.bindings - 1, "index")
    if row.check:
        row.check(state)
    return row


def _bind(state: State, target: int, index: int, name: int, offset: int, size: int) -> None:
    buffer = state.buffers[target] = buffer_to_bind(state, name)
    if buffer is None:
        state.buffer_ranges.pop((target, index), None)
    else:
        state.buffer_ranges[target, index] = _new(BufferRange, (buffer, offset, size))


@entry()
def glBindBufferBase(state: State, target: int, index: int, buffer: int) -> None:
    _checked_target(state, target, index)
    _bind(state, target, index, buffer, 0, 0)


@entry()
def glBindBufferRange(
    state: State, target: int, index: int, buffer: int, offset: int, size: int
) -> None:
    row = _checked_target(state, target, index)
    misaligned = offset % row.offset_alignment or size % row.size_alignment
    if buffer and (offset < 0 or size <= 0 or misaligned):
        check_sizes(offset=offset, size=size)
        if not size:
            raise InvalidValue("`size` is 0, but a range cannot be empty.")
        argument, value, unit = (
            ("offset", offset, row.offset_alignment)
            if offset % row.offset_alignment
            else ("size", size, row.size_alignment)
        )
        raise InvalidValue(
            f"`{argument}` is {value}, but {enum_name(target)} needs a multiple of {unit}."
        )
    _bind(state, target, index, buffer, offset, size)
