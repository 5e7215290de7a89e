"""Lights, the light model and the shade model."""

from functools import partial
from typing import Any

import numpy as np

from glsim import matrices
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, choose, constant
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import (
    Spelling,
    add_fixed_switch,
    add_switch_attributes,
    switch,
    with_bit,
)
from glsim.gl.memory import Data
from glsim.gl.tables import (
    Normalized,
    add_capability,
    add_constants,
    add_field_attributes,
    add_queries,
    answer,
)
from glsim.glsl.limits import MAX_LIGHTS
from glsim.state.fixed.group import replaced
from glsim.state.fixed.lighting import Light
from glsim.state.machine import State

_LIGHTS = {c.GL_LIGHT0 + index: index for index in range(MAX_LIGHTS)}
_FIELDS = {constant(field.upper()): index for index, field in enumerate(Light._fields)}
_COLORS = (c.GL_AMBIENT, c.GL_DIFFUSE, c.GL_SPECULAR)
_COLOR_CONTROLS = {c.GL_SINGLE_COLOR: False, c.GL_SEPARATE_SPECULAR_COLOR: True}


class _Light(Spelling):
    def set(self, state: State, light: int, pname: int, param: float) -> None:
        self.set_vector(state, light, pname, param)

    def set_vector(self, state: State, light: int, pname: int, params: Data) -> None:
        fixed, index = state.fixed, choose(_LIGHTS, light, "light")
        field, value = choose(_FIELDS, pname, "pname"), self._value(state, pname, params)
        changed = Light._make(replaced(fixed.lights[index], field, value))
        fixed.lights = replaced(fixed.lights, index, changed)

    def _value(self, state: State, pname: int, params: Data) -> Any:
        match pname:
            case c.GL_AMBIENT | c.GL_DIFFUSE | c.GL_SPECULAR:
                return self.color(pname, params)
            case c.GL_POSITION:
                return matrices.transform(state.fixed.modelview, self.numbers(pname, params, 4))
            case c.GL_SPOT_DIRECTION:
                direction = (*self.numbers(pname, params, 3), 0.0)
                return matrices.transform(state.fixed.modelview, direction)[:3]
            case c.GL_SPOT_EXPONENT:
                return self.number(pname, params, 0, 128)
            case c.GL_SPOT_CUTOFF:
                is_off = self.number(pname, params) == 180
                return 180.0 if is_off else self.number(pname, params, 0, 90)
        return self.number(pname, params, 0)

    def get(self, state: State, light: int, pname: int, params: Data = None) -> Any:
        fields = state.fixed.lights[choose(_LIGHTS, light, "light")]
        value: Any = fields[choose(_FIELDS, pname, "pname")]
        return answer(Normalized(value) if pname in _COLORS else value, self.dtype, params)

    def set_model(self, state: State, pname: int, param: float) -> None:
        self.set_model_vector(state, pname, param)

    def set_model_vector(self, state: State, pname: int, params: Data) -> None:
        match pname:
            case c.GL_LIGHT_MODEL_AMBIENT:
                state.fixed.ambient = self.color(pname, params)
            case c.GL_LIGHT_MODEL_LOCAL_VIEWER:
                state.fixed.local_viewer = self.number(pname, params) != 0
            case c.GL_LIGHT_MODEL_TWO_SIDE:
                switch(state, two_side=self.number(pname, params) != 0)
            case c.GL_LIGHT_MODEL_COLOR_CONTROL:
                control = self.integer(pname, params)
                switch(state, separate_specular=choose(_COLOR_CONTROLS, control, "param"))
            case _:
                raise bad_enum(pname, "pname")


_ONE, _F, _I = _Light(np.float64, is_vector=False), _Light(np.float32), _Light(np.int32)

glLightf = entry("glLightf", listable=True)(_ONE.set)
glLighti = entry("glLighti", listable=True)(_ONE.set)
glLightfv = entry("glLightfv", listable=True)(_F.set_vector)
glLightiv = entry("glLightiv", listable=True)(_I.set_vector)
glGetLightfv = entry("glGetLightfv")(_F.get)
glGetLightiv = entry("glGetLightiv")(_I.get)
glLightModelf = entry("glLightModelf", listable=True)(_ONE.set_model)
glLightModeli = entry("glLightModeli", listable=True)(_ONE.set_model)
glLightModelfv = entry("glLightModelfv", listable=True)(_F.set_model_vector)
glLightModeliv = entry("glLightModeliv", listable=True)(_I.set_model_vector)

glLight = glLightfv  # PyOpenGL's short name


@entry(listable=True)
def glShadeModel(state: State, mode: int) -> None:
    switch(state, flat=choose({c.GL_FLAT: True, c.GL_SMOOTH: False}, mode, "mode"))


def _is_on(index: int, state: State) -> bool:
    return bool(state.fixed.enabled_lights >> index & 1)


def _turn(index: int, state: State, on: bool) -> None:
    state.fixed.enabled_lights = with_bit(state.fixed.enabled_lights, index, on)


for _cap, _index in _LIGHTS.items():
    add_capability(_cap, partial(_is_on, _index), partial(_turn, _index))
add_fixed_switch(c.GL_LIGHTING, "lighting")
add_fixed_switch(c.GL_VERTEX_PROGRAM_TWO_SIDE, "program_two_side")
add_queries(
    {
        c.GL_SHADE_MODEL: lambda state: c.GL_FLAT if state.fixed.switches.flat else c.GL_SMOOTH,
        c.GL_LIGHT_MODEL_AMBIENT: lambda state: Normalized(state.fixed.ambient),
        c.GL_LIGHT_MODEL_LOCAL_VIEWER: lambda state: state.fixed.local_viewer,
        c.GL_LIGHT_MODEL_TWO_SIDE: lambda state: state.fixed.switches.two_side,
        c.GL_LIGHT_MODEL_COLOR_CONTROL: lambda state: list(_COLOR_CONTROLS)[
            state.fixed.switches.separate_specular
        ],
    }
)
add_constants({c.GL_MAX_LIGHTS: MAX_LIGHTS})
add_field_attributes(
    c.GL_LIGHTING_BIT, "fixed.lights", "fixed.enabled_lights", "fixed.ambient", "fixed.local_viewer"
)
add_switch_attributes(c.GL_LIGHTING_BIT, "lighting", "two_side", "separate_specular", "flat")
