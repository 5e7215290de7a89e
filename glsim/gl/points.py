"""The size of points, and point sprites."""

from glsim.errors import InvalidValue, Unsupported
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, choose, enum_name, rounded
from glsim.gl.entry import entry
from glsim.gl.tables import add_block_capability, add_capability, add_constants, add_queries
from glsim.pipeline.limits import MAX_POINT_SIZE
from glsim.pipeline.state import PointShape
from glsim.state.machine import State

_LACKING_POINT_PARAMETERS = (
    c.GL_POINT_SIZE_MIN,
    c.GL_POINT_SIZE_MAX,
    c.GL_POINT_FADE_THRESHOLD_SIZE,
)


@entry(listable=True)
def glPointSize(state: State, size: float) -> None:
    if not size > 0:
        raise InvalidValue(f"`size` is {size}, but must be above 0.")
    state.change_dynamic(point_size=size)


def _set_point_parameter(state: State, pname: int, param: float) -> None:
    if pname in _LACKING_POINT_PARAMETERS:
        raise Unsupported(f"glsim does not implement {enum_name(pname)}.")
    if pname != c.GL_POINT_SPRITE_COORD_ORIGIN:
        raise bad_enum(pname, "pname")
    origins = {c.GL_LOWER_LEFT: True, c.GL_UPPER_LEFT: False}
    state.point_origin_lower_left = choose(origins, rounded(param), "param")


glPointParameterf = entry("glPointParameterf", listable=True)(_set_point_parameter)
glPointParameteri = entry("glPointParameteri", listable=True)(_set_point_parameter)


def _set_sprites(state: State, on: bool) -> None:
    if state.core:
        raise bad_enum(c.GL_POINT_SPRITE, "cap")
    state.raster = state.raster.changed(point_shape=PointShape.SPRITE if on else PointShape.ALIASED)


add_capability(
    c.GL_POINT_SPRITE, lambda state: state.raster.point_shape is PointShape.SPRITE, _set_sprites
)
add_block_capability(c.GL_PROGRAM_POINT_SIZE, "raster", "program_point_size")
add_queries(
    {
        c.GL_POINT_SIZE: lambda state: state.dynamic.point_size,
        c.GL_POINT_SPRITE_COORD_ORIGIN: lambda state: (
            c.GL_LOWER_LEFT if state.point_origin_lower_left else c.GL_UPPER_LEFT
        ),
    }
)
add_constants(
    {
        c.GL_POINT_SIZE_RANGE: (1, MAX_POINT_SIZE),
        c.GL_ALIASED_POINT_SIZE_RANGE: (1, MAX_POINT_SIZE),
    }
)
