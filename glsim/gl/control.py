"""Errors, hints, and waiting for the queue."""

from functools import partial
from typing import Any

from glsim.errors import GLError, OutOfMemory
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum
from glsim.gl.entry import entry
from glsim.gl.tables import add_queries
from glsim.state.dispatch import Entry, Handler, Layer
from glsim.state.machine import State

_CORE_HINTS = (
    c.GL_LINE_SMOOTH_HINT,
    c.GL_POLYGON_SMOOTH_HINT,
    c.GL_TEXTURE_COMPRESSION_HINT,
    c.GL_FRAGMENT_SHADER_DERIVATIVE_HINT,
)
_HINTS = (
    *_CORE_HINTS,
    c.GL_PERSPECTIVE_CORRECTION_HINT,
    c.GL_POINT_SMOOTH_HINT,
    c.GL_FOG_HINT,
    c.GL_GENERATE_MIPMAP_HINT,
)
_HINT_MODES = (c.GL_DONT_CARE, c.GL_FASTEST, c.GL_NICEST)


@entry()
def glFlush(state: State) -> None:
    state.queue.flush()


@entry()
def glFinish(state: State) -> None:
    state.queue.finish()


@entry(listable=True)
def glHint(state: State, target: int, mode: int) -> None:
    """A hint is kept for glGet, and changes no pixel."""
    if target not in (targets := _CORE_HINTS if state.core else _HINTS):
        raise bad_enum(target, "target", targets)
    if mode not in _HINT_MODES:
        raise bad_enum(mode, "mode", _HINT_MODES)
    state.hints[target] = mode


def _hint(target: int, state: State) -> int:
    return state.hints.get(target, c.GL_DONT_CARE)


add_queries({target: partial(_hint, target) for target in _HINTS})


@entry()
def glGetError(state: State) -> int:
    """An error that was raised as an exception has been reported, and does not show here."""
    error, state.error = state.error, c.GL_NO_ERROR
    return error


def _flag_errors(item: Entry, inner: Handler) -> Handler:
    def call(state: State, *arguments: Any) -> Any:
        try:
            return inner(state, *arguments)
        except GLError as error:
            state.error = state.error or error.code
        except OutOfMemory:
            state.error = state.error or c.GL_OUT_OF_MEMORY
        return None

    return call


# With this layer on, a GL error sets the flag and the call returns None, much as in C.
ERROR_FLAGS = Layer(1000, _flag_errors)
