"""Selection and feedback."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glsim.errors import InvalidOperation, StackOverflow, StackUnderflow
from glsim.gl import constants as c
from glsim.gl.checks import check_sizes, choose
from glsim.gl.entry import entry, in_place_of
from glsim.gl.memory import Data, deliver, writing
from glsim.gl.tables import add_constants, add_queries
from glsim.state.immediate.capture import (
    COLOR,
    MAX_NAME_STACK_DEPTH,
    TEXTURE,
    WINDOW,
    Feedback,
    Selection,
)
from glsim.state.machine import State
from glsim.state.modes import Detour

_FEEDBACK_PARTS = {
    c.GL_2D: (WINDOW[:2],),
    c.GL_3D: (WINDOW[:3],),
    c.GL_3D_COLOR: (WINDOW[:3], COLOR),
    c.GL_3D_COLOR_TEXTURE: (WINDOW[:3], COLOR, TEXTURE),
    c.GL_4D_COLOR_TEXTURE: (WINDOW, COLOR, TEXTURE),
}
_SETTERS = {c.GL_SELECT: "glSelectBuffer", c.GL_FEEDBACK: "glFeedbackBuffer"}


def _output(size: int, buffer: Data, dtype: type) -> Data:
    check_sizes(size=size)
    if buffer is None:
        return np.zeros(size, dtype)
    with writing(buffer, "buffer", size * getattr(buffer, "itemsize", 4)):
        return buffer


@entry()
def glSelectBuffer(state: State, size: int, buffer: Data = None) -> Any:
    """Returns the buffer, which it makes if there is none."""
    if state.immediate.capture is state.immediate.selection:
        raise InvalidOperation("the buffer is in use. Leave GL_SELECT first.")
    state.immediate.selection = Selection(_output(size, buffer, np.uint32), size)
    return state.immediate.selection.buffer


@entry()
def glFeedbackBuffer(state: State, size: int, type: int, buffer: Data = None) -> Any:
    """Returns the buffer, which it makes if there is none."""
    if state.immediate.capture is state.immediate.feedback:
        raise InvalidOperation("the buffer is in use. Leave GL_FEEDBACK first.")
    columns = [column for part in choose(_FEEDBACK_PARTS, type, "type") for column in part]
    buffer = _output(size, buffer, np.float32)
    state.immediate.feedback = Feedback(buffer, size, type=type, columns=columns)
    return buffer


class _Result(int):
    """What C returns, with the values that it counts."""

    capture: Selection | Feedback


@entry("glRenderMode")
def _render_mode(state: State, mode: int) -> Any:
    """On leaving GL_SELECT or GL_FEEDBACK, fills the buffer and returns its records in a list."""
    immediate = state.immediate
    new = choose({c.GL_RENDER: None, **dict.fromkeys(_SETTERS, mode)}, mode, "mode")
    if new and _capture_for(state, new).buffer is None:
        raise InvalidOperation(f"this mode has no buffer. Call {_SETTERS[mode]} first.")
    state.queue.flush()  # which empties the stream of vertices
    old, result = immediate.capture, 0
    if old is not None:
        if isinstance(old, Selection):
            old.close_hit()
            immediate.selection = Selection(old.buffer, old.size)
        else:
            immediate.feedback = Feedback(old.buffer, old.size, type=old.type, columns=old.columns)
        with np.errstate(over="ignore"):
            deliver(old.values, np.uint32 if isinstance(old, Selection) else np.float32, old.buffer)
        count = old.hits if isinstance(old, Selection) else len(old.values)
        result = _Result(-1 if old.overflowed else count)
        result.capture = old
    immediate.capture = _capture_for(state, new) if new else None
    state.set_detour(Detour.RENDER_MODE, new is not None)
    return result


def _capture_for(state: State, mode: int) -> Selection | Feedback:
    return state.immediate.selection if mode == c.GL_SELECT else state.immediate.feedback


@in_place_of(_render_mode)
def glRenderMode(mode: int) -> Any:
    result = _render_mode(mode)
    if not isinstance(result, _Result):
        return result
    capture = result.capture
    if capture.overflowed:
        error = StackOverflow(
            f"the records did not fit in the buffer's {capture.size} values. The mode has changed, "
            "and the buffer holds the first of them."
        )
        error.function = "glRenderMode"
        raise error
    return _hits(capture) if isinstance(capture, Selection) else _feedback_records(capture)


class Hit(NamedTuple):
    near: float  # from 0 to 1
    far: float
    names: list[int]


class Vertex(NamedTuple):
    vertex: NDArray[np.float32]
    color: NDArray[np.float32] | None = None
    texture: NDArray[np.float32] | None = None


def _hits(selection: Selection) -> list[Hit]:
    values, hits = map(int, selection.values), []
    for count in values:
        near, far = next(values) / (2**32 - 1), next(values) / (2**32 - 1)
        hits.append(Hit(near, far, [next(values) for _ in range(count)]))
    return hits


@np.errstate(over="ignore")
def _feedback_records(feedback: Feedback) -> list[tuple[Any, ...]]:
    """Each is a token, followed by its vertices or by the value that was passed through."""
    values, place = np.array(feedback.values, np.float32), 0
    records: list[tuple[Any, ...]] = []

    def take(count: int) -> NDArray[np.float32]:
        nonlocal place
        place += count
        return values[place - count : place]

    while place < len(values):
        token = int(take(1)[0])
        if token == c.GL_PASS_THROUGH_TOKEN:
            records.append((token, take(1)[0]))
            continue
        is_line = token in (c.GL_LINE_TOKEN, c.GL_LINE_RESET_TOKEN)
        count = int(take(1)[0]) if token == c.GL_POLYGON_TOKEN else 1 + is_line
        parts = _FEEDBACK_PARTS[feedback.type]
        vertices = [Vertex(*[take(len(part)) for part in parts]) for _ in range(count)]
        records.append((token, *vertices))
    return records


@entry(listable=True)
def glPassThrough(state: State, token: float) -> None:
    if isinstance(state.immediate.capture, Feedback):
        state.immediate.capture.write([c.GL_PASS_THROUGH_TOKEN, token])


def _change_names(state: State, drop: int, *add: int) -> None:
    """Outside GL_SELECT, the specification ignores the name stack's calls."""
    selection = state.immediate.capture
    if not isinstance(selection, Selection):
        return
    kept = len(selection.names) - drop
    if kept < 0 and add:
        raise InvalidOperation("the name stack is empty. Call glPushName first.")
    if kept < 0:
        raise StackUnderflow("the name stack is empty.")
    if kept + len(add) > MAX_NAME_STACK_DEPTH:
        raise StackOverflow(f"the name stack is full, with {MAX_NAME_STACK_DEPTH} names.")
    selection.close_hit()
    selection.names[kept:] = [name & 0xFFFF_FFFF for name in add]


@entry(listable=True)
def glInitNames(state: State) -> None:
    _change_names(state, len(state.immediate.selection.names))


@entry(listable=True)
def glPushName(state: State, name: int) -> None:
    _change_names(state, 0, name)


@entry(listable=True)
def glPopName(state: State) -> None:
    _change_names(state, 1)


@entry(listable=True)
def glLoadName(state: State, name: int) -> None:
    _change_names(state, 1, name)


_MODES = {type(None): c.GL_RENDER, Selection: c.GL_SELECT, Feedback: c.GL_FEEDBACK}

add_queries(
    {
        c.GL_RENDER_MODE: lambda state: _MODES[type(state.immediate.capture)],
        c.GL_NAME_STACK_DEPTH: lambda state: len(state.immediate.selection.names),
        c.GL_SELECTION_BUFFER_SIZE: lambda state: state.immediate.selection.size,
        c.GL_FEEDBACK_BUFFER_SIZE: lambda state: state.immediate.feedback.size,
        c.GL_FEEDBACK_BUFFER_TYPE: lambda state: state.immediate.feedback.type,
    }
)
add_constants({c.GL_MAX_NAME_STACK_DEPTH: MAX_NAME_STACK_DEPTH})
