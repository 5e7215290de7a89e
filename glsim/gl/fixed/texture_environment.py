"""Which textures are enabled, and how each unit's texel meets the fragment's colour."""

from typing import Any

import numpy as np

from glsim.errors import InvalidEnum, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, choose, constant, enum_name
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import (
    Spelling,
    active_unit,
    add_switch_attributes,
    add_unit_capability,
    switch,
    with_bit,
)
from glsim.gl.memory import Data
from glsim.gl.tables import Normalized, add_constants, add_field_attributes, answer
from glsim.glsl.limits import MAX_TEXTURE_COORDS, MAX_TEXTURE_UNITS
from glsim.state.fixed.group import replaced
from glsim.state.fixed.raster import saturated
from glsim.state.fixed.texturing import (
    TARGETS,
    Combine,
    Combiner,
    Environment,
    Mode,
    Operand,
    Source,
)
from glsim.state.machine import State

_CAPS = (
    c.GL_TEXTURE_1D,
    c.GL_TEXTURE_2D,
    c.GL_TEXTURE_RECTANGLE,
    c.GL_TEXTURE_3D,
    c.GL_TEXTURE_CUBE_MAP,
)

# For each `pname`: the combiner, its field, and the argument's number.
_COMBINER_FIELDS: dict[int, tuple[str, str, int | None]] = {
    c.GL_COMBINE_RGB: ("rgb", "function", None),
    c.GL_COMBINE_ALPHA: ("alpha", "function", None),
    c.GL_RGB_SCALE: ("rgb", "scale", None),
    c.GL_ALPHA_SCALE: ("alpha", "scale", None),
    **{
        constant(f"{prefix}{number}_{part.upper()}"): (part, field, number)
        for prefix, field in (("SRC", "sources"), ("OPERAND", "operands"))
        for part in ("rgb", "alpha")
        for number in range(3)
    },
}
_PARAMETERS = {
    c.GL_TEXTURE_ENV: (c.GL_TEXTURE_ENV_MODE, c.GL_TEXTURE_ENV_COLOR, *_COMBINER_FIELDS),
    c.GL_TEXTURE_FILTER_CONTROL: (c.GL_TEXTURE_LOD_BIAS,),
    c.GL_POINT_SPRITE: (c.GL_COORD_REPLACE,),
}
_KINDS: dict[str, Any] = {"function": Combine, "sources": Source, "operands": Operand}
_ONLY_FOR_COLOR = ("DOT3_RGB", "DOT3_RGBA", "SRC_COLOR", "ONE_MINUS_SRC_COLOR")


def _unit(state: State, target: int, pname: int) -> int:
    if pname not in (pnames := choose(_PARAMETERS, target, "target")):
        raise bad_enum(pname, "pname", pnames)
    return active_unit(state)


class _TexEnv(Spelling):
    def set(self, state: State, target: int, pname: int, param: float) -> None:
        self.set_vector(state, target, pname, param)

    def set_vector(self, state: State, target: int, pname: int, params: Data) -> None:
        fixed, unit = state.fixed, _unit(state, target, pname)
        if pname == c.GL_COORD_REPLACE:
            if (on := self.integer(pname, params)) not in (0, 1):
                raise InvalidValue(f"GL_COORD_REPLACE is {on}, but must be GL_TRUE or GL_FALSE.")
            switch(state, coord_replace=with_bit(fixed.switches.coord_replace, unit, bool(on)))
            return
        if pname == c.GL_TEXTURE_LOD_BIAS:
            biases = {**fixed.lod_biases, unit: self.number(pname, params)}
            fixed.lod_biases = {unit: bias for unit, bias in biases.items() if bias}
            return
        environment = self._changed(fixed.environments[unit], pname, params)
        fixed.environments = replaced(fixed.environments, unit, environment)
        combines = environment.mode is Mode.COMBINE
        switch(state, combine=with_bit(fixed.switches.combine, unit, combines))

    def _changed(self, environment: Environment, pname: int, params: Data) -> Environment:
        match pname:
            case c.GL_TEXTURE_ENV_MODE:
                return environment._replace(mode=self.enum(Mode, pname, params))
            case c.GL_TEXTURE_ENV_COLOR:
                return environment._replace(color=saturated(self.color(pname, params)))
        part, field, number = _COMBINER_FIELDS[pname]
        combiner: Any = getattr(environment, part)
        value = self._combiner_value(part, field, pname, params)
        if number is not None:
            value = replaced(getattr(combiner, field), number, value)
        return environment._replace(**{part: combiner._replace(**{field: value})})

    def _combiner_value(self, part: str, field: str, pname: int, params: Data) -> Any:
        if field == "scale":
            if (scale := self.number(pname, params)) not in (1, 2, 4):
                raise InvalidValue(f"{enum_name(pname)} is {scale:g}, but must be 1, 2 or 4.")
            return scale
        member = self.enum(_KINDS[field], pname, params)
        if part == "alpha" and member.name in _ONLY_FOR_COLOR:
            raise InvalidEnum(
                f"{enum_name(pname)} cannot be GL_{member.name}, which is for colour."
            )
        return member

    def get(self, state: State, target: int, pname: int, params: Data = None) -> Any:
        unit = _unit(state, target, pname)
        environment = state.fixed.environments[unit]
        value: Any
        if pname == c.GL_COORD_REPLACE:
            value = state.fixed.switches.coord_replace >> unit & 1
        elif pname == c.GL_TEXTURE_ENV_COLOR:
            value = Normalized(environment.color)
        elif pname == c.GL_TEXTURE_ENV_MODE:
            value = environment.mode
        elif pname == c.GL_TEXTURE_LOD_BIAS:
            value = state.fixed.lod_biases.get(unit, 0.0)
        else:
            part, field, number = _COMBINER_FIELDS[pname]
            combiner: Combiner = getattr(environment, part)
            value = getattr(combiner, field) if number is None else getattr(combiner, field)[number]
        return answer(value, self.dtype, params)


_ONE, _F, _I = _TexEnv(np.float64, is_vector=False), _TexEnv(np.float32), _TexEnv(np.int32)

glTexEnvf = entry("glTexEnvf", listable=True)(_ONE.set)
glTexEnvi = entry("glTexEnvi", listable=True)(_ONE.set)
glTexEnvfv = entry("glTexEnvfv", listable=True)(_F.set_vector)
glTexEnviv = entry("glTexEnviv", listable=True)(_I.set_vector)
glGetTexEnvfv = entry("glGetTexEnvfv")(_F.get)
glGetTexEnviv = entry("glGetTexEnviv")(_I.get)

for _bit, _cap in enumerate(_CAPS):
    add_unit_capability(_cap, "targets", _bit, len(TARGETS))
add_constants(
    {c.GL_MAX_TEXTURE_UNITS: MAX_TEXTURE_UNITS, c.GL_MAX_TEXTURE_COORDS: MAX_TEXTURE_COORDS}
)
add_field_attributes(c.GL_TEXTURE_BIT, "fixed.environments", "fixed.lod_biases")
add_switch_attributes(c.GL_TEXTURE_BIT, "combine")
add_switch_attributes(c.GL_TEXTURE_BIT | c.GL_ENABLE_BIT, "targets")
add_switch_attributes(c.GL_POINT_BIT, "coord_replace")
