"""Values, as a person would write them."""

from collections.abc import Sized
from enum import Enum

import numpy as np

from glsim.gl import constants
from glsim.glsl.program import TextureTarget

_MOST_ITEMS = 16


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def spaced(identifier: str) -> str:
    return identifier.removeprefix("GL_").lower().replace("_", " ")


def sized(*sides: int) -> str:
    """Without trailing sides of 1, beyond the first two."""
    return "×".join(map(str, sides[:2] if sides[2:] == (1,) else sides))


def target_name(target: TextureTarget) -> str:
    return target.value.replace("2DRect", "Rectangle").replace("Array", " array")


def show(value: object) -> str:
    match value:
        case None:
            return "none"
        case bool() | np.bool_():
            return "on" if value else "off"
        case Enum():
            name = value.name or str(value.value)
            return f"GL_{name}" if hasattr(constants, f"GL_{name}") else spaced(name)
        case float() | np.floating():
            return f"{value + 0.0:.6g}"
        case int() | np.integer() | str():
            return str(value)
        case bytes() | bytearray():
            return counted(len(value), "byte")
        case np.ndarray() if value.size <= _MOST_ITEMS:
            return show(value.item() if value.size == 1 else tuple(value.ravel().tolist()))
        case np.ndarray():
            return f"{value.dtype}[{', '.join(map(str, value.shape))}]"
        case tuple() | list() if len(value) <= _MOST_ITEMS:
            return f"({', '.join(map(show, value))})"
        case Sized():
            return counted(len(value), "item")
    number = getattr(value, "name", None)
    return str(number) if isinstance(number, int) else spaced(type(value).__name__)


def printable(text: str) -> str:
    """With escapes for control characters, so that a user's text stays on its line."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join(lines)
