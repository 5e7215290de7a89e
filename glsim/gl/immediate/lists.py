"""Display lists."""

import ctypes
from functools import partial
from typing import Any

import numpy as np

from glsim.errors import GLError, InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import check_range, check_sizes, choose
from glsim.gl.entry import entry
from glsim.gl.immediate.arguments import copy_arguments
from glsim.gl.memory import Data, as_bytes, as_numbers, as_size
from glsim.gl.tables import add_constants, add_field_attributes, add_queries
from glsim.state.dispatch import Effect, Entry, Handler, Layer
from glsim.state.immediate.lists import MAX_LIST_NESTING, Step
from glsim.state.immediate.meshes import Drawing
from glsim.state.immediate.recording import Recording, call_lists
from glsim.state.machine import State

_EXECUTES = {c.GL_COMPILE: False, c.GL_COMPILE_AND_EXECUTE: True}
_LAST_NAME = 2**32 - 1

# The C type, and how many of it make one offset, the most significant first.
_OFFSET_TYPES = {
    c.GL_BYTE: ("i1", 1),
    c.GL_UNSIGNED_BYTE: ("u1", 1),
    c.GL_SHORT: ("i2", 1),
    c.GL_UNSIGNED_SHORT: ("u2", 1),
    c.GL_INT: ("i4", 1),
    c.GL_UNSIGNED_INT: ("u4", 1),
    c.GL_FLOAT: ("f4", 1),
    c.GL_2_BYTES: ("u1", 2),
    c.GL_3_BYTES: ("u1", 3),
    c.GL_4_BYTES: ("u1", 4),
}


def _record_calls(item: Entry, inner: Handler) -> Handler:
    def per_vertex(state: State, *arguments: Any) -> Any:
        recording = state.immediate.recording
        assert recording
        try:
            item.handler(recording.scratch, *arguments)
        except GLError as error:
            recording.hold(item.name, error)
        return inner(state, *arguments) if recording.executes else None

    def element(state: State, i: int) -> Any:
        recording = state.immediate.recording
        assert recording
        if i & 0xFFFF_FFFF != state.active_restart_index:
            recording.scratch.vertex_array = state.vertex_array
            return per_vertex(state, i)
        recording.restart()
        return inner(state, i) if recording.executes else None

    def other(state: State, *arguments: Any) -> Any:
        recording = state.immediate.recording
        assert recording
        try:
            if item.record is None:
                copies = copy_arguments(item, arguments)
                recording.add(Step(item.name, item.in_primitive, item.handler, copies))
            elif replay := item.record(state, *arguments):
                recording.add(Step(item.name, item.in_primitive, replay))
        except GLError as error:
            recording.hold(item.name, error)
        return inner(state, *arguments) if recording.executes else None

    if item.name == "glArrayElement":
        return element
    return inner if not item.listable else per_vertex if item.effect is Effect.VERTEX else other


_RECORDING = Layer(100, _record_calls)


@entry()
def glNewList(state: State, list: int, mode: int) -> None:
    """The name keeps its old list until glEndList."""
    check_range(list, 1, _LAST_NAME, "list")
    executes = choose(_EXECUTES, mode, "mode")
    if recording := state.immediate.recording:
        raise InvalidOperation(f"list {recording.name} is still open. Call glEndList first.")
    state.immediate.recording = Recording(state, list, executes)
    state.dispatch = state.dispatch.adding(_RECORDING)


@entry()
def glEndList(state: State) -> None:
    recording, state.immediate.recording = state.immediate.recording, None
    if recording is None:
        raise InvalidOperation("there is no glNewList to end.")
    state.dispatch = state.dispatch.removing(_RECORDING)
    state.immediate.lists.steps[recording.name] = recording.finish()


@entry()
def glGenLists(state: State, range: int) -> int:
    """Returns the first of `range` consecutive names."""
    check_sizes(range=range)
    return state.immediate.lists.generate(range) if range else 0


def _consecutive(first: int, count: int) -> range:
    return range(first, first + count)


@entry()
def glDeleteLists(state: State, list: int, range: int) -> None:
    check_sizes(range=range)
    state.immediate.lists.delete(_consecutive(list, range))


@entry()
def glIsList(state: State, list: int) -> bool:
    return list in state.immediate.lists.steps


@entry(listable=True)
def glListBase(state: State, base: int) -> None:
    state.immediate.lists.base = base & _LAST_NAME


@entry(listable=True, in_primitive=True)
def glCallList(state: State, list: int) -> None:
    call_lists(state, (list,))


def _offsets(n: Data, type: int | None, lists: Data) -> list[int]:
    if type is None:
        is_text = isinstance(n, bytes | bytearray | str | ctypes.Array)
        is_text = is_text and (isinstance(n, str) or memoryview(n).itemsize == 1)
        type, lists, n = c.GL_UNSIGNED_BYTE if is_text else c.GL_UNSIGNED_INT, n, None
    dtype, parts = choose(_OFFSET_TYPES, type, "type")
    if isinstance(lists, str):
        if not lists.isascii():
            raise InvalidValue("`lists` is text beyond ASCII. Encode it as the lists are numbered.")
        lists = lists.encode()
    if n is None:
        n = len(as_bytes(lists, "lists", None, dtype)) // np.dtype(dtype).itemsize
    count = as_size(n, "n")
    values = as_numbers(lists, "lists", count * parts, dtype).reshape(count, parts)
    whole = np.nan_to_num(values).clip(-(2.0**32), 2.0**32) if dtype == "f4" else values
    shifted = whole.astype(np.int64) << 8 * np.arange(parts)[::-1]
    offsets: list[int] = shifted.sum(axis=1).tolist()
    return offsets


def _call_offsets(state: State, offsets: list[int]) -> None:
    base = state.immediate.lists.base
    call_lists(state, [base + offset & _LAST_NAME for offset in offsets])


def _record_offsets(state: State, n: Data, type: int | None, lists: Data) -> Drawing:
    return partial(_call_offsets, offsets=_offsets(n, type, lists))


@entry(listable=True, in_primitive=True, record=_record_offsets)
def glCallLists(state: State, n: Data, type: int | None = None, lists: Data = None) -> None:
    """The lists may come alone: as bytes or ASCII text, or as an array of unsigned integers."""
    _call_offsets(state, _offsets(n, type, lists))


def _list_mode(state: State) -> int:
    if recording := state.immediate.recording:
        return c.GL_COMPILE_AND_EXECUTE if recording.executes else c.GL_COMPILE
    return 0


add_queries(
    {
        c.GL_LIST_BASE: lambda state: state.immediate.lists.base,
        c.GL_LIST_INDEX: lambda state: getattr(state.immediate.recording, "name", 0),
        c.GL_LIST_MODE: _list_mode,
    }
)
add_constants({c.GL_MAX_LIST_NESTING: MAX_LIST_NESTING})
add_field_attributes(c.GL_LIST_BIT, "immediate.lists.base")
