"""The raster position and pixel transfer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from struct import Struct
from typing import NamedTuple

from glsim.glsl.limits import MAX_TEXTURE_COORDS
from glsim.pipeline.texture import TextureBinding
from glsim.state.pixels.transfer import Transfer
from glsim.state.vertex_arrays import (
    COLOR,
    FOG_COORDINATE,
    SECONDARY_COLOR,
    TEXTURE_COORDINATE,
    default_value,
)

type Vector = tuple[float, ...]

TEXTURE_COORDINATES = range(TEXTURE_COORDINATE, TEXTURE_COORDINATE + MAX_TEXTURE_COORDS)
RASTER_LOCATIONS = (COLOR, SECONDARY_COLOR, FOG_COORDINATE, *TEXTURE_COORDINATES)
_INITIAL_ATTRIBUTES = {location: default_value(location) for location in RASTER_LOCATIONS}

unpack_vector = Struct("4f").unpack


class RasterPosition(NamedTuple):
    """`attributes` has four floats for each of `RASTER_LOCATIONS`, ready for a draw. The raster
    distance takes the place of the fog coordinate."""

    window: Vector = (0.0, 0.0, 0.0, 1.0)  # x, y and z, and the clip w
    attributes: Mapping[int, bytes] = _INITIAL_ATTRIBUTES
    valid: bool = True

    def value(self, location: int) -> Vector:
        return unpack_vector(self.attributes[location])


@dataclass(slots=True, eq=False)
class Pixels:
    raster: RasterPosition = field(default_factory=RasterPosition)
    zoom: tuple[float, float] = (1.0, 1.0)
    transfer: Transfer = field(default_factory=Transfer)
    glyphs: dict[object, TextureBinding] = field(default_factory=dict)  # by the client's bytes
    index_mask: int = -1  # it changes no pixel in an RGBA framebuffer
