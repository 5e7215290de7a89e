"""How vertices join, and where the view volume ends: primitive restart, the provoking vertex,
depth clamp and clip control."""

from glsim.gl import constants as c
from glsim.gl.checks import choose
from glsim.gl.entry import entry
from glsim.gl.tables import (
    EXTENSIONS,
    add_attributes,
    add_block_attributes,
    add_block_capability,
    add_capability,
    add_constants,
    add_queries,
)
from glsim.state.machine import State

_FIRST_PROVOKES = {c.GL_LAST_VERTEX_CONVENTION: False, c.GL_FIRST_VERTEX_CONVENTION: True}
_FLIPS_Y = {c.GL_LOWER_LEFT: False, c.GL_UPPER_LEFT: True}
_ZERO_TO_ONE = {c.GL_NEGATIVE_ONE_TO_ONE: False, c.GL_ZERO_TO_ONE: True}


def _restarts(state: State) -> bool:
    return state.active_restart_index is not None


def _set_restart(state: State, on: bool) -> None:
    state.active_restart_index = state.restart_index if on else None


@entry()
def glPrimitiveRestartIndex(state: State, index: int) -> None:
    state.restart_index = index & 0xFFFF_FFFF
    _set_restart(state, _restarts(state))


@entry(listable=True)
def glProvokingVertex(state: State, mode: int) -> None:
    state.raster = state.raster.changed(first_vertex_provokes=choose(_FIRST_PROVOKES, mode, "mode"))


@entry(listable=True)
def glClipControl(state: State, origin: int, depth: int) -> None:
    state.raster = state.raster.changed(
        flip_y=choose(_FLIPS_Y, origin, "origin"),
        depth_zero_to_one=choose(_ZERO_TO_ONE, depth, "depth"),
    )


def _restore_restart(state: State, saved: tuple[int, int | None]) -> None:
    state.restart_index, state.active_restart_index = saved


add_capability(c.GL_PRIMITIVE_RESTART, _restarts, _set_restart, in_enable_bit=False)
add_block_capability(c.GL_DEPTH_CLAMP, "raster", "depth_clamp")
add_attributes(
    c.GL_CLIENT_VERTEX_ARRAY_BIT,
    lambda state: (state.restart_index, state.active_restart_index),
    _restore_restart,
    client=True,
)
add_block_attributes(c.GL_LIGHTING_BIT, "raster", "first_vertex_provokes")
add_block_attributes(c.GL_TRANSFORM_BIT, "raster", "depth_clamp", "flip_y", "depth_zero_to_one")
add_queries(
    {
        # As GLint, so that glGetIntegerv gives back the bits that were set.
        c.GL_PRIMITIVE_RESTART_INDEX: lambda state: (state.restart_index ^ 1 << 31) - (1 << 31),
        c.GL_PROVOKING_VERTEX: lambda state: [*_FIRST_PROVOKES][state.raster.first_vertex_provokes],
        c.GL_CLIP_ORIGIN: lambda state: [*_FLIPS_Y][state.raster.flip_y],
        c.GL_CLIP_DEPTH_MODE: lambda state: [*_ZERO_TO_ONE][state.raster.depth_zero_to_one],
    }
)
add_constants({c.GL_QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION: False})
EXTENSIONS.extend(["GL_ARB_clip_control", "GL_ARB_depth_clamp", "GL_ARB_provoking_vertex"])
