"""Copies a call's arrays for a display list."""

import math
import re
from copy import deepcopy
from typing import Any

import numpy as np

from glsim.errors import ArgumentError, Unsupported
from glsim.gl import constants as c
from glsim.gl import types
from glsim.gl.memory import address_of, as_numbers, as_size, is_null
from glsim.gl.registry import COMMANDS
from glsim.state.dispatch import Entry

_COUNTS = ("count", "n", "mapsize")
_VECTOR_SIZES = {
    **dict.fromkeys((c.GL_AMBIENT, c.GL_DIFFUSE, c.GL_SPECULAR, c.GL_POSITION), 4),
    **dict.fromkeys((c.GL_LIGHT_MODEL_AMBIENT, c.GL_FOG_COLOR, c.GL_TEXTURE_ENV_COLOR), 4),
    **dict.fromkeys((c.GL_OBJECT_PLANE, c.GL_EYE_PLANE), 4),
    **dict.fromkeys((c.GL_TEXTURE_BORDER_COLOR, c.GL_TEXTURE_SWIZZLE_RGBA), 4),
    **dict.fromkeys((c.GL_SPOT_DIRECTION, c.GL_POINT_DISTANCE_ATTENUATION), 3),
}
_PARAMETER_SIZES = {"m": 16, "equation": 4}


def copy_arguments(item: Entry, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(
        value if isinstance(value, int | float | bytes) else _copy(item, arguments, index)
        for index, value in enumerate(arguments)
    )


def _copy(item: Entry, arguments: tuple[Any, ...], index: int) -> Any:
    value, parameter = arguments[index], item.parameters[index]
    if is_null(value):
        return None
    if address_of(value) is not None:
        return _pointed_at(item, dict(zip(item.parameters, arguments, strict=True)), parameter)
    if isinstance(value, memoryview):
        return np.array(value).data
    try:
        return deepcopy(value)
    except (TypeError, ValueError):
        kind = type(value).__name__
        raise ArgumentError(f"`{parameter}` must be an array, not {kind}.") from None


def _pointed_at(item: Entry, arguments: dict[str, Any], parameter: str) -> Any:
    """A pointer has no size, so the call's name and its other arguments must tell."""
    found = re.search(rf"(GL\w+) \*{parameter}\b", COMMANDS[item.name].parameters)
    factors = [as_size(arguments[name], name) for name in _COUNTS if name in arguments]
    if shape := re.search(r"(Matrix)?(\d)(?:x(\d))?[a-z]+v$", item.name):
        factors += [int(shape[2]), int(shape[3] or shape[2]) if shape[1] else 1]
    if "pname" in arguments:
        factors.append(_VECTOR_SIZES.get(arguments["pname"], 1))
    if parameter in _PARAMETER_SIZES:
        factors.append(_PARAMETER_SIZES[parameter])
    if not (found and factors):
        raise Unsupported(f"a display list needs an array as `{parameter}`, not a pointer.")
    dtype = np.dtype(getattr(types, found[1]))
    return as_numbers(arguments[parameter], parameter, math.prod(factors), dtype).copy()
