"""User clip planes, and the length of normals."""

from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from glsim import matrices
from glsim.gl import constants as c
from glsim.gl.checks import choose
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import switch, with_bit
from glsim.gl.memory import Data, as_numbers
from glsim.gl.tables import (
    add_capability,
    add_capability_attributes,
    add_constants,
    add_field_attributes,
    answer,
)
from glsim.glsl.limits import MAX_CLIP_PLANES
from glsim.state.fixed.group import replaced
from glsim.state.machine import State

_PLANES = {c.GL_CLIP_PLANE0 + index: index for index in range(MAX_CLIP_PLANES)}
_NORMAL_FLAGS = {c.GL_NORMALIZE: "normalize", c.GL_RESCALE_NORMAL: "rescale_normal"}


@entry(listable=True)
def glClipPlane(state: State, plane: int, equation: Data) -> None:
    fixed, index = state.fixed, choose(_PLANES, plane, "plane")
    given = as_numbers(equation, "equation", 4, np.float64).tolist()
    in_eye_space = matrices.transform_plane(fixed.modelview, given)
    fixed.clip_planes = replaced(fixed.clip_planes, index, in_eye_space)


@entry()
def glGetClipPlane(state: State, plane: int, equation: Data = None) -> Any:
    return answer(state.fixed.clip_planes[choose(_PLANES, plane, "plane")], np.float64, equation)


def _is_clipping(index: int, state: State) -> bool:
    return bool(state.fixed.switches.clip_planes >> index & 1)


def _set_clipping(index: int, state: State, on: bool) -> None:
    switch(state, clip_planes=with_bit(state.fixed.switches.clip_planes, index, on))


def _set_flag(field: str, state: State, on: bool) -> None:
    setattr(state.fixed, field, on)


for _cap, _index in _PLANES.items():  # in the core profile, these are GL_CLIP_DISTANCEi
    add_capability(_cap, partial(_is_clipping, _index), partial(_set_clipping, _index))
for _cap, _field in _NORMAL_FLAGS.items():
    add_capability(_cap, attrgetter(f"fixed.{_field}"), partial(_set_flag, _field))
add_constants({c.GL_MAX_CLIP_PLANES: MAX_CLIP_PLANES})
add_field_attributes(c.GL_TRANSFORM_BIT, "fixed.clip_planes")
add_capability_attributes(c.GL_TRANSFORM_BIT, *_PLANES, *_NORMAL_FLAGS)
