"""The raster position, pixel transfer and occlusion queries."""

from dataclasses import dataclass, field
from typing import NamedTuple

from glsim.glsl.limits import MAX_TEXTURE_COORDS
from glsim.pipeline.storage import Image
from glsim.pipeline.texture import TextureBinding
from glsim.state.names import Names
from glsim.state.pixels.transfer import Transfer

type Vector = tuple[float, ...]

_ORIGIN = (0.0, 0.0, 0.0, 1.0)


class RasterPosition(NamedTuple):
    valid: bool = True
    window: Vector = _ORIGIN  # x, y and z, and the clip w
    distance: float = 0.0
    color: Vector = (1.0, 1.0, 1.0, 1.0)
    secondary_color: Vector = _ORIGIN
    texture_coordinates: tuple[Vector, ...] = (_ORIGIN,) * MAX_TEXTURE_COORDS


@dataclass(slots=True, eq=False)
class Query:
    name: int
    target: int
    counter: Image  # a new one for each run, so that no run waits for an earlier one
    samples: int | None = None  # once they have been read


@dataclass(slots=True, eq=False)
class Pixels:
    raster: RasterPosition = field(default_factory=RasterPosition)
    zoom: tuple[float, float] = (1.0, 1.0)
    transfer: Transfer = field(default_factory=Transfer)
    glyphs: dict[object, TextureBinding] = field(default_factory=dict)  # by the client's bytes

    queries: Names[Query] = field(default_factory=lambda: Names("query"))
    active_query: Query | None = None
