"""Sampler objects, which take the place of a unit's textures' own sampling parameters."""

from typing import Any

import numpy as np

from glsim.errors import InvalidEnum, InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import check_range, enum_name
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_names
from glsim.gl.naming import generate_names
from glsim.gl.tables import EXTENSIONS, add_queries
from glsim.gl.texture_parameters import Vector, is_sampler_state, with_values
from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS
from glsim.state.machine import State
from glsim.state.texture_parameters import SamplerObject


@entry()
def glGenSamplers(state: State, count: int, samplers: Data = None) -> Any:
    """Returns one name, or an array of several."""
    names = state.objects.samplers
    result = generate_names(names, count, samplers)
    for name in as_names(count, result, "samplers"):
        names.add(name, SamplerObject(name))
    return result


@entry()
def glIsSampler(state: State, sampler: int) -> bool:
    return sampler in state.objects.samplers.objects


@entry()
def glDeleteSamplers(state: State, count: Data, samplers: Data = None) -> None:
    """`count` may be left out."""
    for name in as_names(count, samplers, "samplers"):
        if sampler := state.objects.samplers.remove(name):
            for unit, bound in list(state.textures.samplers.items()):
                if bound is sampler:
                    state.textures.bind_sampler(unit, None)


@entry(listable=True)
def glBindSampler(state: State, unit: int, sampler: int) -> None:
    check_range(unit, 0, MAX_COMBINED_TEXTURE_IMAGE_UNITS - 1, "unit")
    state.textures.bind_sampler(unit, _find(state, sampler) if sampler else None)


def _find(state: State, name: int) -> SamplerObject:
    sampler = state.objects.samplers.objects.get(name)
    if sampler is None:
        raise InvalidOperation(f"sampler {name} was never generated, or has been deleted.")
    return sampler


def _having(state: State, name: int, pname: int) -> SamplerObject:
    sampler = _find(state, name)
    if not is_sampler_state(pname):
        raise InvalidEnum(f"{enum_name(pname)} belongs to a texture. Use glTexParameter*.")
    return sampler


def _set(state: State, sampler: SamplerObject, pname: int, values: list[float]) -> None:
    parameters = with_values(state, sampler.parameters, pname, values)
    if parameters != sampler.parameters:
        sampler.parameters = parameters


def _set_sampler_parameter(state: State, sampler: int, pname: int, param: float) -> None:
    _set(state, _having(state, sampler, pname), pname, [param])


class _SamplerVector(Vector):
    def set(self, state: State, sampler: int, pname: int, param: Data) -> None:
        _set(state, _having(state, sampler, pname), pname, self.read(pname, param))

    def get(self, state: State, sampler: int, pname: int, params: Data = None) -> Any:
        return self.answer(_having(state, sampler, pname).parameters, pname, params)


_FLOATS, _INTS = _SamplerVector(np.float32), _SamplerVector(np.int32)
_SIGNED, _UNSIGNED = _SamplerVector(np.int32, pure=True), _SamplerVector(np.uint32, pure=True)

glSamplerParameteri = entry("glSamplerParameteri", listable=True)(_set_sampler_parameter)
glSamplerParameterf = entry("glSamplerParameterf", listable=True)(_set_sampler_parameter)
glSamplerParameterfv = entry("glSamplerParameterfv", listable=True)(_FLOATS.set)
glSamplerParameteriv = entry("glSamplerParameteriv", listable=True)(_INTS.set)
glSamplerParameterIiv = entry("glSamplerParameterIiv", listable=True)(_SIGNED.set)
glSamplerParameterIuiv = entry("glSamplerParameterIuiv", listable=True)(_UNSIGNED.set)
glGetSamplerParameterfv = entry("glGetSamplerParameterfv")(_FLOATS.get)
glGetSamplerParameteriv = entry("glGetSamplerParameteriv")(_INTS.get)
glGetSamplerParameterIiv = entry("glGetSamplerParameterIiv")(_SIGNED.get)
glGetSamplerParameterIuiv = entry("glGetSamplerParameterIuiv")(_UNSIGNED.get)


def _bound_name(state: State) -> int:
    sampler = state.textures.samplers.get(state.textures.active)
    return sampler.name if sampler else 0


add_queries({c.GL_SAMPLER_BINDING: _bound_name})
EXTENSIONS.append("GL_ARB_sampler_objects")
