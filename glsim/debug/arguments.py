"""A call's arguments, as its source code might have spelled them."""

import ctypes
from functools import cache, lru_cache
from typing import Any

from glsim.debug.words import show
from glsim.gl import constants
from glsim.gl.checks import enum_name
from glsim.gl.memory import Address
from glsim.gl.registry import COMMANDS
from glsim.pipeline.geometry import Topology
from glsim.state.dispatch import Entry

_MOST_CHARACTERS = 48
_MOST_ITEMS = 16
_NUMERIC_PARAMETERS = ("LEVEL", "LOD", "PACK", "INDEX", "SIZE", "ATTENUATION")  # in a `pname`
_BUFFER_BITS = ("COLOR_BUFFER", "DEPTH_BUFFER", "STENCIL_BUFFER", "ACCUM_BUFFER")


def show_arguments(entry: Entry, arguments: tuple[Any, ...]) -> tuple[str, ...]:
    """Optional arguments that were left out stay out."""
    values, types = dict(zip(entry.parameters, arguments, strict=True)), _types(entry.name)
    for name in reversed(entry.parameters[len(values) - len(entry.handler.__defaults__ or ()) :]):
        if values[name] is not None:
            break
        del values[name]
    if 1 < len(values) < len(arguments) and types.get(entry.parameters[-1]) == "GLenum":
        types = types | {next(reversed(values)): "GLenum"}  # a size was left out before it
    return tuple(
        _integer(entry.name, name, types.get(name, ""), int(value), values.get("pname"))
        if type(value) is int or (name == "param" and type(value) is float and value.is_integer())
        else show_value(value)
        for name, value in values.items()
    )


def show_value(value: Any) -> str:
    if isinstance(value, Address):
        return hex(value.value or 0)
    if isinstance(value, ctypes._SimpleCData):
        value = value.value
    if isinstance(value, bytes) and value.isascii() and value.decode().isprintable():
        value = value.decode()
    if isinstance(value, str):
        return repr(value[:_MOST_CHARACTERS] + "…" * (len(value) > _MOST_CHARACTERS))
    if isinstance(value, list) and len(value) <= _MOST_ITEMS:
        return f"[{', '.join(map(show_value, value))}]"
    return str(value) if value is None or isinstance(value, bool) else show(value)


@cache
def _types(function: str) -> dict[str, str]:
    declarations = filter(None, COMMANDS[function].parameters.split(", "))
    parts = (declaration.replace("*", "* ").rpartition(" ") for declaration in declarations)
    return {name: type for type, _, name in parts}


def _integer(function: str, name: str, type: str, value: int, pname: object) -> str:
    if type == "GLboolean" and value in (0, 1):
        return ("GL_FALSE", "GL_TRUE")[value]
    if type == "GLbitfield":
        return _bits(function, value)
    if type == "GLenum" and value in (0, 1) and ("Blend" in function or "StencilOp" in function):
        return ("GL_ZERO", "GL_ONE")[value]
    if type == "GLenum" and name == "mode" and "Buffer" not in function and value in Topology:
        return f"GL_{Topology(value).name}"
    if name in ("param", "params") and isinstance(pname, int):
        is_number = any(word in enum_name(pname) for word in _NUMERIC_PARAMETERS)
        return str(value) if is_number else enum_name(value)
    if type == "GLenum" or name == "internalformat":
        return enum_name(value)
    return str(value)


@lru_cache(maxsize=64)
def _bits(function: str, mask: int) -> str:
    every = {n: v for n, v in vars(constants).items() if n.endswith(("_BIT", "_ATTRIB_BITS"))}
    if function == "glClear":
        every = {f"GL_{name}_BIT": every[f"GL_{name}_BIT"] for name in _BUFFER_BITS}
    for word in ("Client", "Map"):
        is_own = word in function
        every = {n: v for n, v in every.items() if n.startswith(f"GL_{word.upper()}_") is is_own}
    names = []
    for name, bits in sorted(every.items(), key=lambda item: -item[1].bit_count()):
        if bits and mask & bits == bits:
            names.append(name)
            mask &= ~bits
    return " | ".join([*names, hex(mask)] if mask or not names else names)
