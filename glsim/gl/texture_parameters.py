"""glTexParameter* and its queries, as a table."""

from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from glsim.errors import InvalidEnum, InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import (
    INT_MAX,
    bad_enum,
    check_core_enum,
    check_sizes,
    choose,
    clamped,
    constant,
    enum_name,
    rounded,
    to_enum,
)
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_numbers, deliver
from glsim.gl.tables import EXTENSIONS, Normalized, add_constants, answer
from glsim.gl.textures import bound_texture, change_parameters
from glsim.glsl.program import TextureTarget
from glsim.pipeline.formats import BaseFormat
from glsim.pipeline.limits import MAX_ANISOTROPY
from glsim.pipeline.state import Compare
from glsim.pipeline.texture import Filter, Swizzle, Wrap
from glsim.state.machine import State
from glsim.state.sampling import MAX_LOD_BIAS, rectangle_lacks
from glsim.state.texture_parameters import SAMPLER_FIELDS, CompareMode, MinFilter, Parameters
from glsim.state.textures import SHAPES, Texture

type _Parse = Callable[[State, float], Any]


def _member_of(kind: type[Enum]) -> _Parse:
    return lambda state, value: to_enum(kind, rounded(value), "param")


def _number(state: State, value: float) -> float:
    return value if value == value else 0.0


def _level(state: State, value: float) -> int:
    check_sizes(param=min(rounded(value), INT_MAX))
    return min(rounded(value), INT_MAX)


def _anisotropy(state: State, value: float) -> float:
    if not value >= 1:
        raise InvalidValue(f"the anisotropy is {value}, but must be at least 1.")
    return min(value, MAX_ANISOTROPY)


def _wrap(state: State, value: float) -> Wrap:
    wrap = to_enum(Wrap, rounded(value), "param")
    if state.core and wrap is Wrap.CLAMP:
        raise InvalidEnum("the core profile has no GL_CLAMP. Use GL_CLAMP_TO_EDGE.")
    return wrap


def _depth_mode(state: State, value: float) -> BaseFormat:
    modes = {
        constant(name): BaseFormat[name] for name in ("RED", "LUMINANCE", "INTENSITY", "ALPHA")
    }
    return choose(modes, rounded(value), "param")


class _Row(NamedTuple):
    """A parameter that takes one value for each of its fields of `Parameters`."""

    fields: str
    parse: _Parse


_ROWS = {
    c.GL_TEXTURE_MIN_FILTER: _Row("min_filter", _member_of(MinFilter)),
    c.GL_TEXTURE_MAG_FILTER: _Row("mag_filter", _member_of(Filter)),
    c.GL_TEXTURE_WRAP_S: _Row("wrap_s", _wrap),
    c.GL_TEXTURE_WRAP_T: _Row("wrap_t", _wrap),
    c.GL_TEXTURE_WRAP_R: _Row("wrap_r", _wrap),
    c.GL_TEXTURE_MIN_LOD: _Row("min_lod", _number),
    c.GL_TEXTURE_MAX_LOD: _Row("max_lod", _number),
    c.GL_TEXTURE_LOD_BIAS: _Row("lod_bias", _number),
    c.GL_TEXTURE_BORDER_COLOR: _Row("border_r border_g border_b border_a", _number),
    c.GL_TEXTURE_COMPARE_MODE: _Row("compare_mode", _member_of(CompareMode)),
    c.GL_TEXTURE_COMPARE_FUNC: _Row("compare", _member_of(Compare)),
    c.GL_TEXTURE_MAX_ANISOTROPY: _Row("anisotropy", _anisotropy),
    c.GL_TEXTURE_BASE_LEVEL: _Row("base_level", _level),
    c.GL_TEXTURE_MAX_LEVEL: _Row("max_level", _level),
    c.GL_TEXTURE_SWIZZLE_R: _Row("swizzle_r", _member_of(Swizzle)),
    c.GL_TEXTURE_SWIZZLE_G: _Row("swizzle_g", _member_of(Swizzle)),
    c.GL_TEXTURE_SWIZZLE_B: _Row("swizzle_b", _member_of(Swizzle)),
    c.GL_TEXTURE_SWIZZLE_A: _Row("swizzle_a", _member_of(Swizzle)),
    c.GL_TEXTURE_SWIZZLE_RGBA: _Row("swizzle_r swizzle_g swizzle_b swizzle_a", _member_of(Swizzle)),
    c.GL_DEPTH_TEXTURE_MODE: _Row("depth_mode", _depth_mode),
    c.GL_GENERATE_MIPMAP: _Row("generate_mipmap", lambda state, value: value != 0),
    c.GL_TEXTURE_PRIORITY: _Row("priority", lambda state, value: clamped(value, 0.0, 1.0)),
}
_NORMALIZED = (c.GL_TEXTURE_BORDER_COLOR, c.GL_TEXTURE_PRIORITY)


def _row(pname: int) -> tuple[list[str], _Parse]:
    if pname == c.GL_TEXTURE_RESIDENT:
        raise InvalidEnum("GL_TEXTURE_RESIDENT can only be read. Set GL_TEXTURE_PRIORITY.")
    fields, parse = choose(_ROWS, pname, "pname")
    return fields.split(), parse


def with_values(
    state: State, parameters: Parameters, pname: int, values: list[float]
) -> Parameters:
    fields, parse = _row(pname)
    if len(fields) != len(values):
        raise InvalidEnum(f"{enum_name(pname)} has {len(fields)} values. Use the vector form.")
    changes = {field: parse(state, value) for field, value in zip(fields, values, strict=True)}
    return parameters._replace(**changes)


def is_sampler_state(pname: int) -> bool:
    return _row(pname)[0][0] in SAMPLER_FIELDS


class Vector:
    """One spelling of a parameter's values. In a pure one, a border colour is not normalised."""

    def __init__(self, dtype: type, pure: bool = False) -> None:
        self.dtype, self.pure = dtype, pure

    def read(self, pname: int, params: Data) -> list[float]:
        values: list[float] = as_numbers(params, "params", len(_row(pname)[0]), self.dtype).tolist()
        if pname == c.GL_TEXTURE_BORDER_COLOR and self.dtype is np.int32 and not self.pure:
            return [max(value / INT_MAX, -1.0) for value in values]
        return values

    def answer(self, parameters: Parameters, pname: int, params: Data) -> Any:
        values = [getattr(parameters, field) for field in _row(pname)[0]]
        if self.pure and pname == c.GL_TEXTURE_BORDER_COLOR:
            words = np.array([rounded(value) for value in values], np.int64)
            return deliver(words.astype(self.dtype).tolist(), self.dtype, params)
        return answer(Normalized(values) if pname in _NORMALIZED else values, self.dtype, params)


def _texture(state: State, target: int, pname: int) -> Texture:
    if target == c.GL_TEXTURE_BUFFER:
        raise bad_enum(target, "target")
    if state.core:
        check_core_enum(pname, "pname")
    return bound_texture(state, target)


def _set(state: State, texture: Texture, pname: int, values: list[float]) -> None:
    is_fetched, is_rectangle = (
        SHAPES[texture.target].fetched,
        texture.target is TextureTarget.RECTANGLE,
    )
    if is_fetched and is_sampler_state(pname):
        raise InvalidEnum(f"a multisample texture is not filtered, and has no {enum_name(pname)}.")
    parameters = with_values(state, texture.parameters, pname, values)
    if is_rectangle and (lack := rectangle_lacks(parameters)):
        raise InvalidEnum(f"the value {lack}, which a rectangle texture cannot.")
    if (is_rectangle or is_fetched) and parameters.base_level:
        raise InvalidOperation("a rectangle or multisample texture has only level 0.")
    change_parameters(state, texture, parameters)


def _set_texture_parameter(state: State, target: int, pname: int, param: float) -> None:
    _set(state, _texture(state, target, pname), pname, [param])


class _TextureVector(Vector):
    def set(self, state: State, target: int, pname: int, params: Data) -> None:
        _set(state, _texture(state, target, pname), pname, self.read(pname, params))

    def get(self, state: State, target: int, pname: int, params: Data = None) -> Any:
        texture = _texture(state, target, pname)
        if pname == c.GL_TEXTURE_RESIDENT:
            return answer(state.residency.holds(texture), self.dtype, params)
        return self.answer(texture.parameters, pname, params)


_FLOATS, _INTS = _TextureVector(np.float32), _TextureVector(np.int32)
_SIGNED, _UNSIGNED = _TextureVector(np.int32, pure=True), _TextureVector(np.uint32, pure=True)

glTexParameteri = entry("glTexParameteri", listable=True)(_set_texture_parameter)
glTexParameterf = entry("glTexParameterf", listable=True)(_set_texture_parameter)
glTexParameterfv = entry("glTexParameterfv", listable=True)(_FLOATS.set)
glTexParameteriv = entry("glTexParameteriv", listable=True)(_INTS.set)
glTexParameterIiv = entry("glTexParameterIiv", listable=True)(_SIGNED.set)
glTexParameterIuiv = entry("glTexParameterIuiv", listable=True)(_UNSIGNED.set)
glGetTexParameterfv = entry("glGetTexParameterfv")(_FLOATS.get)
glGetTexParameteriv = entry("glGetTexParameteriv")(_INTS.get)
glGetTexParameterIiv = entry("glGetTexParameterIiv")(_SIGNED.get)
glGetTexParameterIuiv = entry("glGetTexParameterIuiv")(_UNSIGNED.get)
glTexParameter = glTexParameterfv  # PyOpenGL's name for any of them: a number is an array of one

add_constants(
    {c.GL_MAX_TEXTURE_LOD_BIAS: MAX_LOD_BIAS, c.GL_MAX_TEXTURE_MAX_ANISOTROPY: MAX_ANISOTROPY}
)
EXTENSIONS.extend(
    [
        "GL_ARB_texture_swizzle",
        "GL_ARB_texture_filter_anisotropic",
        "GL_EXT_texture_filter_anisotropic",
    ]
)
