"""The size and shape of points."""

from operator import attrgetter

import numpy as np

from glsim.errors import InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_core_enum, choose
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import (
    Spelling,
    add_switch_attributes,
    switch,
)
from glsim.gl.memory import Data
from glsim.gl.tables import (
    add_block_capability,
    add_capability,
    add_capability_attributes,
    add_constants,
    add_field_attributes,
    add_queries,
)
from glsim.pipeline.limits import MAX_POINT_SIZE, SUBPIXEL_BITS
from glsim.pipeline.state import PointShape
from glsim.state.machine import State

_ORIGINS = {c.GL_UPPER_LEFT: False, c.GL_LOWER_LEFT: True}


@entry(listable=True)
def glPointSize(state: State, size: float) -> None:
    if not size > 0:
        raise InvalidValue(f"`size` is {size}, but must be above 0.")
    state.change_dynamic(point_size=size)


class _PointParameter(Spelling):
    def set(self, state: State, pname: int, param: float) -> None:
        self.set_vector(state, pname, param)

    def set_vector(self, state: State, pname: int, params: Data) -> None:
        points = state.fixed.points
        if state.core:
            check_core_enum(pname, "pname")
        match pname:
            case c.GL_POINT_SPRITE_COORD_ORIGIN:
                origin = self.integer(pname, params)
                state.point_origin_lower_left = choose(_ORIGINS, origin, "param")
            case c.GL_POINT_FADE_THRESHOLD_SIZE:
                points = points._replace(fade_threshold=self.number(pname, params, 0))
            case c.GL_POINT_SIZE_MIN:
                points = points._replace(size_min=self.number(pname, params, 0))
            case c.GL_POINT_SIZE_MAX:
                points = points._replace(size_max=self.number(pname, params, 0))
            case c.GL_POINT_DISTANCE_ATTENUATION:
                points = points._replace(attenuation=self.numbers(pname, params, 3))
            case _:
                raise bad_enum(pname, "pname")
        state.fixed.points = points
        switch(state, point_limits=points.can_change_a_size)


_ONE = _PointParameter(np.float64, is_vector=False)
_F, _I = _PointParameter(np.float32), _PointParameter(np.int32)

glPointParameterf = entry("glPointParameterf", listable=True)(_ONE.set)
glPointParameteri = entry("glPointParameteri", listable=True)(_ONE.set)
glPointParameterfv = entry("glPointParameterfv", listable=True)(_F.set_vector)
glPointParameteriv = entry("glPointParameteriv", listable=True)(_I.set_vector)


def _add_shape_capability(cap: int, field: str) -> None:
    def set(state: State, on: bool) -> None:
        switch(state, **{field: on})
        switches = state.fixed.switches
        shape = PointShape.SMOOTH if switches.point_smooth else PointShape.ALIASED
        shape = PointShape.SPRITE if switches.point_sprite else shape
        state.raster = state.raster.changed(point_shape=shape)

    add_capability(cap, attrgetter(f"fixed.switches.{field}"), set)
    add_capability_attributes(c.GL_POINT_BIT, cap)


_add_shape_capability(c.GL_POINT_SPRITE, "point_sprite")
_add_shape_capability(c.GL_POINT_SMOOTH, "point_smooth")
add_block_capability(c.GL_PROGRAM_POINT_SIZE, "raster", "program_point_size")
add_queries(
    {
        c.GL_POINT_SIZE: lambda state: state.dynamic.point_size,
        c.GL_POINT_FADE_THRESHOLD_SIZE: lambda state: state.fixed.points.fade_threshold,
        c.GL_POINT_SPRITE_COORD_ORIGIN: lambda state: list(_ORIGINS)[state.point_origin_lower_left],
        c.GL_POINT_SIZE_MIN: lambda state: state.fixed.points.size_min,
        c.GL_POINT_SIZE_MAX: lambda state: state.fixed.points.size_max,
        c.GL_POINT_DISTANCE_ATTENUATION: lambda state: state.fixed.points.attenuation,
    }
)
add_constants(
    {
        c.GL_POINT_SIZE_RANGE: (1, MAX_POINT_SIZE),
        c.GL_ALIASED_POINT_SIZE_RANGE: (1, MAX_POINT_SIZE),
        c.GL_POINT_SIZE_GRANULARITY: 2 / 2**SUBPIXEL_BITS,
    }
)
add_field_attributes(c.GL_POINT_BIT, "fixed.points", "point_origin_lower_left")
add_switch_attributes(c.GL_POINT_BIT, "point_limits")
