"""Fog and colour sum."""

import numpy as np

from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, choose
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import (
    Spelling,
    add_fixed_switch,
    add_switch_attributes,
    switch,
)
from glsim.gl.memory import Data
from glsim.gl.tables import Normalized, add_field_attributes, add_queries
from glsim.state.fixed.lighting import FogMode
from glsim.state.fixed.raster import saturated
from glsim.state.machine import State

_SOURCES = {c.GL_FRAGMENT_DEPTH: False, c.GL_FOG_COORD: True}


class _Fog(Spelling):
    def set(self, state: State, pname: int, param: float) -> None:
        self.set_vector(state, pname, param)

    def set_vector(self, state: State, pname: int, params: Data) -> None:
        fog = state.fixed.fog
        match pname:
            case c.GL_FOG_MODE:
                fog = fog._replace(mode=self.enum(FogMode, pname, params))
            case c.GL_FOG_DENSITY:
                fog = fog._replace(density=self.number(pname, params, 0))
            case c.GL_FOG_START:
                fog = fog._replace(start=self.number(pname, params))
            case c.GL_FOG_END:
                fog = fog._replace(end=self.number(pname, params))
            case c.GL_FOG_INDEX:
                fog = fog._replace(color_index=self.number(pname, params))
            case c.GL_FOG_COLOR:
                fog = fog._replace(color=saturated(self.color(pname, params)))
            case c.GL_FOG_COORD_SRC:
                switch(state, fog_coordinate=choose(_SOURCES, self.integer(pname, params), "param"))
            case _:
                raise bad_enum(pname, "pname")
        state.fixed.fog = fog


_ONE = _Fog(np.float64, is_vector=False)

glFogf = entry("glFogf", listable=True)(_ONE.set)
glFogi = entry("glFogi", listable=True)(_ONE.set)
glFogfv = entry("glFogfv", listable=True)(_Fog(np.float32).set_vector)
glFogiv = entry("glFogiv", listable=True)(_Fog(np.int32).set_vector)

add_fixed_switch(c.GL_FOG, "fog")
add_fixed_switch(c.GL_COLOR_SUM, "color_sum")
add_queries(
    {
        c.GL_FOG_MODE: lambda state: state.fixed.fog.mode,
        c.GL_FOG_DENSITY: lambda state: state.fixed.fog.density,
        c.GL_FOG_START: lambda state: state.fixed.fog.start,
        c.GL_FOG_END: lambda state: state.fixed.fog.end,
        c.GL_FOG_INDEX: lambda state: state.fixed.fog.color_index,
        c.GL_FOG_COLOR: lambda state: Normalized(state.fixed.fog.color),
        c.GL_FOG_COORD_SRC: lambda state: list(_SOURCES)[state.fixed.switches.fog_coordinate],
    }
)
add_field_attributes(c.GL_FOG_BIT, "fixed.fog")
add_switch_attributes(c.GL_FOG_BIT, "fog", "fog_coordinate", "color_sum")
