"""Generated texture coordinates."""

from typing import Any

import numpy as np

from glsim import matrices
from glsim.errors import InvalidEnum
from glsim.gl import constants as c
from glsim.gl.checks import choose
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import (
    Spelling,
    active_unit,
    add_switch_attributes,
    add_unit_capability,
)
from glsim.gl.memory import Data
from glsim.gl.tables import add_field_attributes, answer
from glsim.state.fixed.group import replaced
from glsim.state.fixed.texturing import TexGen, TexGenMode
from glsim.state.machine import State

_COORDINATES = {c.GL_S: 0, c.GL_T: 1, c.GL_R: 2, c.GL_Q: 3}
_CAPS = (c.GL_TEXTURE_GEN_S, c.GL_TEXTURE_GEN_T, c.GL_TEXTURE_GEN_R, c.GL_TEXTURE_GEN_Q)
_FIELDS = {c.GL_OBJECT_PLANE: 0, c.GL_EYE_PLANE: 1, c.GL_TEXTURE_GEN_MODE: 2}  # of a TexGen
_WIDTHS = {TexGenMode.SPHERE_MAP: 2, TexGenMode.REFLECTION_MAP: 3, TexGenMode.NORMAL_MAP: 3}


class _TexGen(Spelling):
    def set(self, state: State, coord: int, pname: int, param: float) -> None:
        self.set_vector(state, coord, pname, param)

    def set_vector(self, state: State, coord: int, pname: int, params: Data) -> None:
        fixed, unit = state.fixed, active_unit(state)
        index, field = choose(_COORDINATES, coord, "coord"), choose(_FIELDS, pname, "pname")
        value: Any
        if pname == c.GL_TEXTURE_GEN_MODE:
            value = self.enum(TexGenMode, pname, params)
            if index >= _WIDTHS.get(value, 4):
                raise InvalidEnum(f"GL_{value.name} does not make a GL_{'STRQ'[index]} coordinate.")
        else:
            value = self.numbers(pname, params, 4)
            if pname == c.GL_EYE_PLANE:
                value = matrices.transform_plane(fixed.modelview, value)
        texgens = fixed.texgens[unit]
        changed = TexGen._make(replaced(texgens[index], field, value))
        fixed.texgens = replaced(fixed.texgens, unit, replaced(texgens, index, changed))

    def get(self, state: State, coord: int, pname: int, params: Data = None) -> Any:
        texgen = state.fixed.texgens[active_unit(state)][choose(_COORDINATES, coord, "coord")]
        value: Any = texgen[choose(_FIELDS, pname, "pname")]
        return answer(value, self.dtype, params)


_ONE = _TexGen(np.float64, is_vector=False)
_F, _D, _I = _TexGen(np.float32), _TexGen(np.float64), _TexGen(np.int32)

glTexGenf = entry("glTexGenf", listable=True)(_ONE.set)
glTexGend = entry("glTexGend", listable=True)(_ONE.set)
glTexGeni = entry("glTexGeni", listable=True)(_ONE.set)
glTexGenfv = entry("glTexGenfv", listable=True)(_F.set_vector)
glTexGendv = entry("glTexGendv", listable=True)(_D.set_vector)
glTexGeniv = entry("glTexGeniv", listable=True)(_I.set_vector)
glGetTexGenfv = entry("glGetTexGenfv")(_F.get)
glGetTexGendv = entry("glGetTexGendv")(_D.get)
glGetTexGeniv = entry("glGetTexGeniv")(_I.get)

for _bit, _cap in enumerate(_CAPS):
    add_unit_capability(_cap, "texgen", _bit, len(_CAPS))
add_field_attributes(c.GL_TEXTURE_BIT, "fixed.texgens")
add_switch_attributes(c.GL_TEXTURE_BIT | c.GL_ENABLE_BIT, "texgen")
