"""OpenGL's functions as C calls them, made from the registry's prototypes.

A pointer reaches its entry point as an `Address`, and the entry point works out how much lies
behind it. The contexts that C makes turn GL errors into the flag.
"""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from glsim import gl
from glsim.dropin.callbacks import CType, address_of_function, address_of_text, as_callback
from glsim.dropin.failures import CALLBACK_FILE, raise_in_caller
from glsim.errors import CallError, NoContext
from glsim.gl.entry import current
from glsim.gl.memory import Address
from glsim.gl.registry import ALIASES, COMMANDS
from glsim.state.dispatch import ENTRIES

_SCALARS: dict[str, CType] = {
    "void": None,
    "GLboolean": ctypes.c_uint8,
    "GLbyte": ctypes.c_int8,
    "GLubyte": ctypes.c_uint8,
    "GLshort": ctypes.c_int16,
    "GLushort": ctypes.c_uint16,
    "GLint": ctypes.c_int32,
    "GLsizei": ctypes.c_int32,
    "GLuint": ctypes.c_uint32,
    "GLhandleARB": ctypes.c_uint32,
    "GLenum": ctypes.c_uint32,
    "GLbitfield": ctypes.c_uint32,
    "GLuint64": ctypes.c_uint64,
    "GLintptr": ctypes.c_ssize_t,
    "GLsizeiptr": ctypes.c_ssize_t,
    "GLsync": ctypes.c_size_t,
    "GLfloat": ctypes.c_float,
    "GLdouble": ctypes.c_double,
    "GLDEBUGPROC": ctypes.c_size_t,
}

# What a call gives after an error, where that is not 0.
_FAILED = {
    "glClientWaitSync": gl.GL_WAIT_FAILED,
    "glGetUniformBlockIndex": gl.GL_INVALID_INDEX,
    **{name: -1 for name in COMMANDS if name.endswith(("Location", "FragDataIndex"))},
}

# Programs probe and clean up with no context, and drivers let them.
_HARMLESS = ("glGet", "glIs", "glDelete", "glFlush", "glFinish")

_TEMPLATE = """
def make(name, convert, failed):
    def call({arguments}):
        try:
            state = current.state
            result = state.dispatch[name](state, {arguments})
            return {result}
        except BaseException as error:
            fail(error, name)
            return failed
    return call
"""


def address_of(name: str) -> int:
    """Of a gl* function or of an ARB or EXT alias, or 0 if glsim lacks it."""
    name = ALIASES.get(name, name)
    return _address(name) if name in ENTRIES else 0


def symbols() -> dict[str, int]:
    return {name: address for name in (*ENTRIES, *ALIASES) if (address := address_of(name))}


@cache
def _address(name: str) -> int:
    command = COMMANDS[name]
    parameters = [
        Address if "*" in parameter else _SCALARS[parameter.split()[0]]
        for parameter in command.parameters.split(", ")
        if parameter
    ]
    result = ctypes.c_size_t if "*" in command.result else _SCALARS[command.result]
    convert = address_of_text if "GLubyte *" in command.result else int
    call = _template(len(parameters), result is not None)(name, convert, _FAILED.get(name, 0))
    if name == "glAreTexturesResident":
        call = _with_verdict(_template(len(parameters), False)(name, convert, 0))
    return address_of_function(call, result, *parameters)


def _with_verdict(fill: Callable[[int, Address, Address], None]) -> Callable[..., bool]:
    """The entry point returns the flags. C returns whether all are set, and only else has them."""

    @as_callback
    def call(n: int, textures: Address, residences: Address) -> bool:
        flags = ctypes.create_string_buffer(max(n, 0))
        fill(n, textures, Address(ctypes.addressof(flags)))
        if residences and not all(flags.raw):
            ctypes.memmove(residences, flags, len(flags))
        return all(flags.raw)

    return call


@cache
def _template(count: int, has_result: bool) -> Callable[..., Callable[..., Any]]:
    """Compiled for each count of arguments, as passing on `*args` costs more than most handlers."""
    source = _TEMPLATE.format(
        arguments=", ".join(f"a{index}" for index in range(count)),
        result="failed if result is None else convert(result)" if has_result else "None",
    )
    scope: dict[str, Any] = {"current": current, "fail": _fail}
    exec(compile(source, CALLBACK_FILE, "exec"), scope)
    make: Callable[..., Callable[..., Any]] = scope["make"]
    return make


def _fail(error: BaseException, name: str) -> None:
    if isinstance(error, CallError):
        error.function = name
    if not isinstance(error, NoContext):
        raise_in_caller(error)
    elif not name.startswith(_HARMLESS) and not _warned:
        _warned.append(name)
        print(f"glsim: {name} did nothing, as its thread has no current context.", file=sys.stderr)


_warned: list[str] = []
