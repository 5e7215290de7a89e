"""PyOpenGL's spellings such as glTexImage2Dub and glReadPixelsf, whose suffix is the `type`."""

from collections.abc import Callable, Mapping
from typing import Any

from glsim.errors import ArgumentError
from glsim.gl.checks import from_enum
from glsim.gl.memory import as_array
from glsim.pipeline.packing import PixelType

type _Function = Callable[..., Any]

_TYPES = {
    "b": PixelType.BYTE,
    "ub": PixelType.UNSIGNED_BYTE,
    "s": PixelType.SHORT,
    "us": PixelType.UNSIGNED_SHORT,
    "i": PixelType.INT,
    "ui": PixelType.UNSIGNED_INT,
    "f": PixelType.FLOAT,
}

# The place of `type` among the arguments.
_READERS = {"glReadPixels": 5, "glGetTexImage": 3}

# The place of `width` among the arguments, and the number of dimensions.
_WRITERS = {
    "glDrawPixels": (0, 2),
    **{f"glTexImage{count}D": (3, count) for count in (1, 2, 3)},
    **{f"glTexSubImage{count}D": (2 + count, count) for count in (1, 2, 3)},
}


def typed_image_functions(functions: Mapping[str, _Function]) -> dict[str, _Function]:
    typed = {}
    for suffix, type in _TYPES.items():
        for name, place in _READERS.items():
            typed[name + suffix] = _reader(functions[name], type, place)
        for name, (place, dimensions) in _WRITERS.items():
            typed[name + suffix] = _writer(functions[name], type, place, dimensions)
    return typed


def _reader(function: _Function, type: PixelType, place: int) -> _Function:
    return lambda *given: function(*given[:place], from_enum(type), *given[place:])


def _writer(function: _Function, type: PixelType, place: int, dimensions: int) -> _Function:
    def call(*arguments: Any) -> None:
        """The size is the start of the array's shape, width first, as in PyOpenGL."""
        *given, pixels = arguments
        array = as_array(pixels, "pixels", type.dtype)
        if array.ndim < dimensions:
            raise ArgumentError(f"`pixels` needs {dimensions} axes, which give the image's size.")
        function(*given[:place], *array.shape[:dimensions], *given[place:], from_enum(type), array)

    return call
