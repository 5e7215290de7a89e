"""Capabilities, simple queries and strings."""

from typing import Any

import numpy as np

from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_core_enum, check_range, choose
from glsim.gl.entry import entry
from glsim.gl.memory import Data, deliver
from glsim.gl.registry import EXTENSION_NAMES
from glsim.gl.tables import (
    CAPABILITIES,
    EXTENSIONS,
    INDEXED_QUERIES,
    POINTERS,
    QUERIES,
    Capability,
    add_constants,
    add_queries,
    answer,
)
from glsim.gl.textures import BINDING_POINTS
from glsim.glsl import limits
from glsim.state.machine import State

_MATRICES = frozenset(value for name, value in vars(c).items() if name.endswith("_MATRIX"))


def _check_core(value: int, argument: str) -> None:
    check_core_enum(value, argument)
    if value in BINDING_POINTS and value != c.GL_TEXTURE_BUFFER_BINDING:
        # The targets remain, but not as capabilities
        raise bad_enum(value, argument)


def _capability(state: State, cap: int) -> Capability:
    if state.core:
        _check_core(cap, "cap")
    return CAPABILITIES.get(cap) or choose(CAPABILITIES, cap, "cap")


@entry(listable=True)
def glEnable(state: State, cap: int) -> None:
    _capability(state, cap).set(state, True)


@entry(listable=True)
def glDisable(state: State, cap: int) -> None:
    _capability(state, cap).set(state, False)


@entry()
def glIsEnabled(state: State, cap: int) -> bool:
    return _capability(state, cap).get(state)


class _Getter:
    def __init__(self, dtype: type) -> None:
        self.dtype = dtype

    def get(self, state: State, pname: int, data: Data = None) -> Any:
        """Fills and returns `data`. Without it, returns a number or an array: 4×4 for a matrix."""
        if state.core:
            _check_core(pname, "pname")
        result = answer(choose(QUERIES, pname, "pname")(state), self.dtype, data)
        return result.reshape(4, 4) if data is None and pname in _MATRICES else result

    def get_indexed(self, state: State, target: int, index: int, data: Data = None) -> Any:
        count, row = choose(INDEXED_QUERIES, target, "target")
        check_range(index, 0, count - 1, "index")
        return answer(row(state, index), self.dtype, data)


glGetBooleanv = entry("glGetBooleanv")(_Getter(np.uint8).get)
glGetIntegerv = entry("glGetIntegerv")(_Getter(np.int32).get)
glGetInteger64v = entry("glGetInteger64v")(_Getter(np.int64).get)
glGetFloatv = entry("glGetFloatv")(_Getter(np.float32).get)
glGetDoublev = entry("glGetDoublev")(_Getter(np.float64).get)
glGetBooleani_v = entry("glGetBooleani_v")(_Getter(np.uint8).get_indexed)
glGetIntegeri_v = entry("glGetIntegeri_v")(_Getter(np.int32).get_indexed)
glGetInteger64i_v = entry("glGetInteger64i_v")(_Getter(np.int64).get_indexed)

# PyOpenGL's short names.
glGetBoolean, glGetInteger = glGetBooleanv, glGetIntegerv
glGetFloat, glGetDouble = glGetFloatv, glGetDoublev


@entry()
def glGetPointerv(state: State, pname: int, params: Data = None) -> Any:
    """An address, or an offset into a buffer object."""
    if state.core:
        check_core_enum(pname, "pname")
    return deliver([choose(POINTERS, pname, "pname")(state)], np.uintp, params)


def _extensions(state: State) -> list[str]:
    return sorted(set(EXTENSIONS).union(() if state.core else EXTENSION_NAMES))


@entry()
def glGetString(state: State, name: int) -> bytes:
    strings = {
        c.GL_VENDOR: "glsim",
        c.GL_RENDERER: f"glsim ({state.queue.backend.name})",
        c.GL_VERSION: f"3.3 ({'Core' if state.core else 'Compatibility'} Profile) glsim",
        c.GL_SHADING_LANGUAGE_VERSION: "3.30",
    }
    if not state.core:
        strings[c.GL_EXTENSIONS] = " ".join(_extensions(state))
    return choose(strings, name, "name").encode()


@entry()
def glGetStringi(state: State, name: int, index: int) -> bytes:
    strings = choose({c.GL_EXTENSIONS: _extensions(state)}, name, "name")
    check_range(index, 0, len(strings) - 1, "index")
    return strings[index].encode()


add_queries(
    {
        c.GL_NUM_EXTENSIONS: lambda state: len(_extensions(state)),
        c.GL_CONTEXT_PROFILE_MASK: lambda state: (
            c.GL_CONTEXT_CORE_PROFILE_BIT if state.core else c.GL_CONTEXT_COMPATIBILITY_PROFILE_BIT
        ),
    }
)
add_constants(
    {
        c.GL_MAJOR_VERSION: 3,
        c.GL_MINOR_VERSION: 3,
        c.GL_CONTEXT_FLAGS: 0,
        c.GL_MAX_VERTEX_ATTRIBS: limits.MAX_VERTEX_ATTRIBS,
        c.GL_MAX_TEXTURE_IMAGE_UNITS: limits.MAX_TEXTURE_IMAGE_UNITS,
        c.GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS: limits.MAX_TEXTURE_IMAGE_UNITS,
        c.GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS: limits.MAX_COMBINED_TEXTURE_IMAGE_UNITS,
        c.GL_MAX_DRAW_BUFFERS: limits.MAX_DRAW_BUFFERS,
        c.GL_MAX_VARYING_COMPONENTS: limits.MAX_VARYING_COMPONENTS,
        c.GL_MAX_VERTEX_OUTPUT_COMPONENTS: limits.MAX_VARYING_COMPONENTS,
        c.GL_MAX_FRAGMENT_INPUT_COMPONENTS: limits.MAX_VARYING_COMPONENTS,
        c.GL_MAX_VERTEX_UNIFORM_COMPONENTS: limits.MAX_UNIFORM_COMPONENTS,
        c.GL_MAX_FRAGMENT_UNIFORM_COMPONENTS: limits.MAX_UNIFORM_COMPONENTS,
        c.GL_MAX_GEOMETRY_UNIFORM_COMPONENTS: limits.MAX_UNIFORM_COMPONENTS,
        c.GL_MAX_GEOMETRY_TEXTURE_IMAGE_UNITS: limits.MAX_TEXTURE_IMAGE_UNITS,
        c.GL_MAX_GEOMETRY_INPUT_COMPONENTS: limits.MAX_VARYING_COMPONENTS,
        c.GL_MAX_GEOMETRY_OUTPUT_COMPONENTS: limits.MAX_VARYING_COMPONENTS,
        c.GL_MAX_VERTEX_UNIFORM_VECTORS: limits.MAX_UNIFORM_COMPONENTS // 4,
        c.GL_MAX_FRAGMENT_UNIFORM_VECTORS: limits.MAX_UNIFORM_COMPONENTS // 4,
        c.GL_MAX_VARYING_VECTORS: limits.MAX_VARYING_COMPONENTS // 4,
        c.GL_MIN_PROGRAM_TEXEL_OFFSET: limits.MIN_PROGRAM_TEXEL_OFFSET,
        c.GL_MAX_PROGRAM_TEXEL_OFFSET: limits.MAX_PROGRAM_TEXEL_OFFSET,
    }
)
