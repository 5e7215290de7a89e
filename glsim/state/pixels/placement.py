"""What every draw of an image has in common: its shaders, and the pixels that it covers."""

import math
from enum import Enum, auto
from functools import cache
from struct import Struct
from typing import TYPE_CHECKING, NamedTuple

from glsim import glsl, shaders
from glsim.glsl.program import Stage
from glsim.pipeline.geometry import Geometry, Topology, VertexInput
from glsim.pipeline.limits import SUBPIXEL_BITS
from glsim.pipeline.state import RasterState
from glsim.pipeline.storage import Image, Target
from glsim.pipeline.texture import Sampler, TextureBinding

if TYPE_CHECKING:
    from glsim.glsl import CompiledShader

FILLED = RasterState.of()  # no culling, polygon mode or offset

_GRID = 1 << SUBPIXEL_BITS
_FAR = 2.0**40  # beyond any target, and finite in binary32
_two_vectors = Struct("8f").pack


class Source(Enum):
    """What the image stands for. Each name is a macro of pixels/source.frag."""

    BITMAP = auto()
    COLOR = auto()
    DEPTH = auto()
    COPY = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python


class Placement(NamedTuple):
    """Where an image lies in the window. Its corner need not be on a pixel's."""

    x: float
    y: float
    width: int
    height: int
    zoom_x: float = 1.0
    zoom_y: float = 1.0


@cache
def rectangle_shaders(source: Source) -> tuple["CompiledShader", ...]:
    return image_shaders("source.frag", source.name)


def image_shaders(name: str, *macros: str) -> tuple["CompiledShader", ...]:
    """With the fragment shader in pixels/`name`."""
    vertex = shaders.source("pixels/rectangle.vert")
    fragment = shaders.source("pixels/placement.glsl") + shaders.source(f"pixels/{name}")
    defines = dict.fromkeys(macros, "1")
    return (
        glsl.compile_shader(Stage.VERTEX, vertex, library=True),
        glsl.compile_shader(Stage.FRAGMENT, fragment, library=True, defines=defines),
    )


@cache
def rectangle_geometry(attributes: int) -> Geometry:
    return Geometry(Topology.TRIANGLE_STRIP, VertexInput((None,) * attributes), 0, 4)


def as_texture(image: Image) -> TextureBinding:
    return TextureBinding(((image,),), Sampler())


def snapped(coordinate: float) -> float:
    """To the grid that vertices snap to, so that 9.9999995 from a matrix is pixel 10."""
    return round(coordinate * _GRID) / _GRID if -_FAR < coordinate < _FAR else _FAR


def placement_constants(placement: Placement, target: Target) -> bytes | None:
    """The first two attributes of pixels/rectangle.vert, or None if no pixel is covered."""
    x, y, width, height, zoom_x, zoom_y = placement
    left, right = _span(x, x + zoom_x * width, target.width)
    bottom, top = _span(y, y + zoom_y * height, target.height)
    if left == right or bottom == top:
        return None
    return _two_vectors(left, bottom, right, top, x, y, zoom_x, zoom_y)


def _span(start: float, end: float, size: int) -> tuple[float, float]:
    """The clip coordinates around the pixels whose centres lie between two window coordinates.

    They are half a pixel from any centre, so their rounding cannot change the coverage.
    """
    if end < start:
        start, end = end, start
    if not (start < size and end > 0):
        return 0.0, 0.0
    first = math.ceil(start - 0.5) if start > 0 else 0
    stop = math.ceil(end - 0.5) if end < size else size
    return 2 * first / size - 1, 2 * stop / size - 1
