"""KHR_debug's labels. Each is kept with its object's name, and goes when the object does."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from glsim.errors import InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import choose, enum_name
from glsim.gl.debug_output import bounded_text
from glsim.gl.entry import entry
from glsim.gl.memory import Data, deliver_text, is_null
from glsim.gl.sync import find_fence
from glsim.gl.tables import add_constants
from glsim.state.machine import State
from glsim.state.names import Names
from glsim.state.programs import ProgramObject, ShaderObject

MAX_LABEL_LENGTH = 256  # in bytes, with the closing NUL

_STORES: dict[int, Callable[[State], Names[Any]]] = {
    c.GL_BUFFER: attrgetter("objects.buffers"),
    c.GL_SHADER: attrgetter("objects.programs"),
    c.GL_PROGRAM: attrgetter("objects.programs"),
    c.GL_TEXTURE: attrgetter("objects.textures"),
    c.GL_SAMPLER: attrgetter("objects.samplers"),
    c.GL_RENDERBUFFER: attrgetter("objects.renderbuffers"),
    c.GL_FRAMEBUFFER: attrgetter("framebuffers"),
    c.GL_VERTEX_ARRAY: attrgetter("vertex_arrays"),
    c.GL_QUERY: attrgetter("queries.names"),
}
_SHARING_NAMES: dict[int, type] = {c.GL_SHADER: ShaderObject, c.GL_PROGRAM: ProgramObject}


def _labels(state: State, identifier: int, name: int) -> dict[int, str]:
    if identifier == c.GL_DISPLAY_LIST and not state.core:
        lists = state.immediate.lists
        labels, exists = lists.labels, name in lists.steps
    else:
        names = choose(_STORES, identifier, "identifier")(state)
        kind, item = _SHARING_NAMES.get(identifier, object), names.objects.get(name)
        labels, exists = names.labels, item is not None and isinstance(item, kind)
    if not exists:
        raise InvalidValue(
            f"{name} names no {enum_name(identifier)}. A name from glGen* gets its object when "
            "it is first bound."
        )
    return labels


def _set(labels: dict[int, str], name: int, length: int, label: Data) -> None:
    labels[name] = "" if is_null(label) else bounded_text(label, "label", length, MAX_LABEL_LENGTH)


def _get(text: str, size: int | None, length: Data, out: Data) -> bytes:
    """With no output, `length` is that of the whole label."""
    return deliver_text(text, None if is_null(out) else size, length, out)


@entry()
def glObjectLabel(state: State, identifier: int, name: int, length: int, label: Data) -> None:
    _set(_labels(state, identifier, name), name, length, label)


@entry()
def glGetObjectLabel(
    state: State,
    identifier: int,
    name: int,
    bufSize: int | None = None,
    length: Data = None,
    label: Data = None,
) -> bytes:
    return _get(_labels(state, identifier, name).get(name, ""), bufSize, length, label)


@entry()
def glObjectPtrLabel(state: State, ptr: Data, length: int, label: Data) -> None:
    _set(state.objects.fences.labels, find_fence(state, ptr).name, length, label)


@entry()
def glGetObjectPtrLabel(
    state: State, ptr: Data, bufSize: int | None = None, length: Data = None, label: Data = None
) -> bytes:
    text = state.objects.fences.labels.get(find_fence(state, ptr).name, "")
    return _get(text, bufSize, length, label)


add_constants({c.GL_MAX_LABEL_LENGTH: MAX_LABEL_LENGTH})
