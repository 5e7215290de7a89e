"""KHR_debug's messages and groups. glsim sends one for each GL error, and for each shader or
program that fails to build. They are always sent before the call returns."""

import ctypes
from _ctypes import CFuncPtr
from itertools import accumulate, product
from typing import Any

import numpy as np

from glsim.errors import (
    ArgumentError,
    GLError,
    InvalidOperation,
    InvalidValue,
    StackOverflow,
    StackUnderflow,
)
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_sizes
from glsim.gl.entry import entry
from glsim.gl.memory import (
    Data,
    as_bytes,
    as_numbers,
    as_text,
    deliver,
    is_null,
    to_offset,
    writing,
)
from glsim.gl.tables import (
    EXTENSIONS,
    POINTERS,
    add_capability,
    add_constants,
    add_queries,
)
from glsim.gl.types import GLDEBUGPROC
from glsim.state.debug_output import (
    MAX_LOGGED_MESSAGES,
    MAX_MESSAGE_LENGTH,
    Callback,
    Group,
    Message,
)
from glsim.state.dispatch import Entry, Handler, Layer
from glsim.state.machine import State

MAX_GROUPS = 64  # with the default one

_CLIENT_SOURCES = (c.GL_DEBUG_SOURCE_THIRD_PARTY, c.GL_DEBUG_SOURCE_APPLICATION)
_SOURCES = tuple(range(c.GL_DEBUG_SOURCE_API, c.GL_DEBUG_SOURCE_OTHER + 1))
_TYPES = (
    *range(c.GL_DEBUG_TYPE_ERROR, c.GL_DEBUG_TYPE_OTHER + 1),
    *range(c.GL_DEBUG_TYPE_MARKER, c.GL_DEBUG_TYPE_POP_GROUP + 1),
)
_SEVERITIES = (
    *range(c.GL_DEBUG_SEVERITY_HIGH, c.GL_DEBUG_SEVERITY_LOW + 1),
    c.GL_DEBUG_SEVERITY_NOTIFICATION,
)


def _report(state: State, source: int, id: int, text: str) -> None:
    fitting = text.encode()[: MAX_MESSAGE_LENGTH - 1].decode(errors="ignore").encode()
    state.debug.send(Message(source, c.GL_DEBUG_TYPE_ERROR, id, c.GL_DEBUG_SEVERITY_HIGH, fitting))


def report_compiler_error(state: State, text: str) -> None:
    _report(state, c.GL_DEBUG_SOURCE_SHADER_COMPILER, 0, text)


def _report_errors(item: Entry, inner: Handler) -> Handler:
    def call(state: State, *arguments: Any) -> Any:
        try:
            return inner(state, *arguments)
        except GLError as error:
            error.function = item.name
            _report(state, c.GL_DEBUG_SOURCE_API, error.code, str(error))
            raise

    return call


_REPORTING = Layer(900, _report_errors)  # inside the layer that turns errors into flags


def _set_output(state: State, on: bool) -> None:
    state.debug.enabled = on
    state.dispatch = (state.dispatch.adding if on else state.dispatch.removing)(_REPORTING)


def _set_synchronous(state: State, on: bool) -> None:
    state.debug.synchronous = on


def _address(pointer: Data) -> int:
    """Of what a client passes as a `void *`. A Python object has none."""
    if isinstance(pointer, CFuncPtr):
        return ctypes.cast(pointer, ctypes.c_void_p).value or 0
    if isinstance(pointer, np.ndarray | ctypes.Array | ctypes.Structure):
        return int(as_bytes(pointer, "userParam", None).ctypes.data)
    return to_offset(pointer) or 0


@entry()
def glDebugMessageCallback(state: State, callback: Data, userParam: Data = None) -> None:
    """`callback` is a C function's address, a GLDEBUGPROC or any Python function."""
    if address := _address(callback):
        function, parameter = GLDEBUGPROC(address), _address(userParam)
    elif to_offset(callback) == 0 or isinstance(callback, CFuncPtr):
        state.debug.callback = None
        return
    elif callable(callback):
        function, parameter = callback, userParam
    else:
        raise ArgumentError(f"`callback` must be a function, not {type(callback).__name__}.")

    def call(message: Message) -> None:
        function(*message[:4], len(message.text), message.text, parameter)

    state.debug.callback = Callback(call, callback, userParam)


def _one_of(value: int, choices: tuple[int, ...], argument: str) -> int:
    if value not in choices:
        raise bad_enum(value, argument, choices)
    return value


def _matching(value: int, choices: tuple[int, ...], argument: str) -> tuple[int, ...]:
    return choices if value == c.GL_DONT_CARE else (_one_of(value, choices, argument),)


@entry()
def glDebugMessageControl(
    state: State, source: int, type: int, severity: int, count: int, ids: Data, enabled: int
) -> None:
    sources, types = _matching(source, _SOURCES, "source"), _matching(type, _TYPES, "type")
    severities = _matching(severity, _SEVERITIES, "severity")
    check_sizes(count=count)
    group = state.debug.groups[-1]
    if not count:
        chosen = set(product(sources, types, severities))
        rows = {key: on for key, on in group.enabled.items() if (*key[:2], key[3]) not in chosen}
        keys = product(sources, types, [None], severities)
    elif c.GL_DONT_CARE in (source, type) or severity != c.GL_DONT_CARE:
        raise InvalidOperation("`ids` need one source, one type, and GL_DONT_CARE as `severity`.")
    else:
        rows = dict(group.enabled)
        keys = product(sources, types, as_numbers(ids, "ids", count, "u4").tolist(), severities)
    state.debug.groups[-1] = group._replace(enabled=rows | dict.fromkeys(keys, bool(enabled)))


def bounded_text(text: Data, argument: str, length: int, limit: int) -> str:
    """`limit` counts bytes, and the closing NUL."""
    found = as_text(text, argument, length)
    if (size := max(length, len(found.encode()))) >= limit:
        raise InvalidValue(f"`{argument}` has {size} bytes, but can have at most {limit - 1}.")
    return found


def _client_message(source: int, type: int, id: int, severity: int, text: str) -> Message:
    source = _one_of(source, _CLIENT_SOURCES, "source")
    type, severity = _one_of(type, _TYPES, "type"), _one_of(severity, _SEVERITIES, "severity")
    return Message(source, type, id & 0xFFFF_FFFF, severity, text.encode())


@entry()
def glDebugMessageInsert(
    state: State, source: int, type: int, id: int, severity: int, length: int, buf: Data
) -> None:
    text = bounded_text(buf, "buf", length, MAX_MESSAGE_LENGTH)
    state.debug.send(_client_message(source, type, id, severity, text))


@entry()
def glPushDebugGroup(state: State, source: int, id: int, length: int, message: Data) -> None:
    text, groups = bounded_text(message, "message", length, MAX_MESSAGE_LENGTH), state.debug.groups
    type, severity = c.GL_DEBUG_TYPE_PUSH_GROUP, c.GL_DEBUG_SEVERITY_NOTIFICATION
    first = _client_message(source, type, id, severity, text)
    if len(groups) == MAX_GROUPS:
        raise StackOverflow(f"there are already {MAX_GROUPS} debug groups. Is a pop missing?")
    groups.append(Group(groups[-1].enabled, first))
    state.debug.send(first)


@entry()
def glPopDebugGroup(state: State) -> None:
    message = state.debug.groups[-1].message
    if message is None:
        raise StackUnderflow("there is no glPushDebugGroup to end.")
    state.debug.groups.pop()
    state.debug.send(message._replace(type=c.GL_DEBUG_TYPE_POP_GROUP))


@entry()
def glGetDebugMessageLog(
    state: State,
    count: int,
    bufSize: int,
    sources: Data,
    types: Data,
    ids: Data,
    severities: Data,
    lengths: Data,
    messageLog: Data,
) -> int:
    """Returns how many messages it took."""
    taken = state.debug.log[: count & 0xFFFF_FFFF]
    if not is_null(messageLog):
        check_sizes(bufSize=bufSize)
        ends = accumulate(len(message.text) + 1 for message in taken)
        taken = taken[: sum(end <= bufSize for end in ends)]
        texts = b"".join(message.text + b"\0" for message in taken)
        with writing(messageLog, "messageLog", len(texts)) as memory:
            memory[:] = np.frombuffer(texts, np.uint8)
    rows = [(*message[:4], len(message.text) + 1) for message in taken]
    for column, out in enumerate((sources, types, ids, severities, lengths)):
        if not is_null(out):
            deliver([row[column] for row in rows], np.uint32, out, "an output")
    del state.debug.log[: len(taken)]
    return len(taken)


def _next_length(state: State) -> int:
    return len(state.debug.log[0].text) + 1 if state.debug.log else 0


def _pointer(state: State, field: str) -> int:
    return _address(getattr(state.debug.callback, field, None))


add_capability(
    c.GL_DEBUG_OUTPUT, lambda state: state.debug.enabled, _set_output, in_enable_bit=False
)
add_capability(
    c.GL_DEBUG_OUTPUT_SYNCHRONOUS,
    lambda state: state.debug.synchronous,
    _set_synchronous,
    in_enable_bit=False,
)
add_queries(
    {
        c.GL_DEBUG_LOGGED_MESSAGES: lambda state: len(state.debug.log),
        c.GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH: _next_length,
        c.GL_DEBUG_GROUP_STACK_DEPTH: lambda state: len(state.debug.groups),
    }
)
add_constants(
    {
        c.GL_MAX_DEBUG_MESSAGE_LENGTH: MAX_MESSAGE_LENGTH,
        c.GL_MAX_DEBUG_LOGGED_MESSAGES: MAX_LOGGED_MESSAGES,
        c.GL_MAX_DEBUG_GROUP_STACK_DEPTH: MAX_GROUPS,
    }
)
POINTERS[c.GL_DEBUG_CALLBACK_FUNCTION] = lambda state: _pointer(state, "function")
POINTERS[c.GL_DEBUG_CALLBACK_USER_PARAM] = lambda state: _pointer(state, "parameter")
EXTENSIONS.append("GL_KHR_debug")
