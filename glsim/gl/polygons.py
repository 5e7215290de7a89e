"""Facing, culling, polygon modes, offset and stipple."""

from collections.abc import Callable
from typing import Any

import numpy as np

from glsim.gl import constants as c
from glsim.gl.checks import choose, to_enum
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import add_fixed_switch
from glsim.gl.memory import Data
from glsim.gl.pixel_store import capture_bitmap, deliver_bitmap, unpack_bitmap
from glsim.gl.tables import (
    add_block_capability,
    add_capability,
    add_capability_attributes,
    add_constants,
    add_field_attributes,
    add_queries,
    add_switch,
)
from glsim.pipeline.limits import SUBPIXEL_BITS
from glsim.pipeline.state import Faces, PolygonMode
from glsim.state.machine import State

FACES = {c.GL_FRONT: Faces.FRONT, c.GL_BACK: Faces.BACK, c.GL_FRONT_AND_BACK: Faces.FRONT_AND_BACK}


@entry(listable=True)
def glFrontFace(state: State, mode: int) -> None:
    clockwise = choose({c.GL_CW: True, c.GL_CCW: False}, mode, "mode")
    state.raster = state.raster.changed(front_is_clockwise=clockwise)


@entry(listable=True)
def glCullFace(state: State, mode: int) -> None:
    state.cull_face = choose(FACES, mode, "mode")
    _set_culling(state, bool(state.raster.cull))


def _set_culling(state: State, on: bool) -> None:
    state.raster = state.raster.changed(cull=state.cull_face if on else Faces.NONE)


@entry(listable=True)
def glPolygonMode(state: State, face: int, mode: int) -> None:
    faces = choose(
        {c.GL_FRONT_AND_BACK: Faces.FRONT_AND_BACK} if state.core else FACES, face, "face"
    )
    polygon_mode = to_enum(PolygonMode, mode, "mode")
    if Faces.FRONT in faces:
        state.raster = state.raster.changed(front_mode=polygon_mode)
    if Faces.BACK in faces:
        state.raster = state.raster.changed(back_mode=polygon_mode)


@entry(listable=True)
def glPolygonOffset(state: State, factor: float, units: float) -> None:
    state.change_dynamic(offset_factor=factor, offset_units=units)


def _set_stipple(state: State, mask: Data) -> None:
    bits = unpack_bitmap(state, mask, 32, 32)
    state.fixed.polygon_pattern = np.packbits(bits, bitorder="little").tobytes()


def _record_stipple(state: State, mask: Data) -> Callable[[State], None]:
    captured = capture_bitmap(state, mask, 32, 32)
    return lambda state: _set_stipple(state, captured)


glPolygonStipple = entry("glPolygonStipple", listable=True, record=_record_stipple)(_set_stipple)


@entry()
def glGetPolygonStipple(state: State, mask: Data = None) -> Any:
    bits = np.unpackbits(np.frombuffer(state.fixed.polygon_pattern, np.uint8), bitorder="little")
    return deliver_bitmap(state, bits.reshape(32, 32).astype(np.bool_), mask)


# PyOpenGL's other names.
glPolygonStippleub, glGetPolygonStippleub = glPolygonStipple, glGetPolygonStipple

add_fixed_switch(c.GL_POLYGON_STIPPLE, "polygon_stipple")
add_switch(c.GL_POLYGON_SMOOTH)  # a polygon's coverage has one sample, as on Mesa's llvmpipe
add_capability_attributes(c.GL_POLYGON_BIT, c.GL_POLYGON_STIPPLE, c.GL_POLYGON_SMOOTH)
add_field_attributes(c.GL_POLYGON_STIPPLE_BIT, "fixed.polygon_pattern")
add_capability(c.GL_CULL_FACE, lambda state: bool(state.raster.cull), _set_culling)
add_block_capability(c.GL_POLYGON_OFFSET_FILL, "raster", "offset_fill")
add_block_capability(c.GL_POLYGON_OFFSET_LINE, "raster", "offset_line")
add_block_capability(c.GL_POLYGON_OFFSET_POINT, "raster", "offset_point")
add_queries(
    {
        c.GL_FRONT_FACE: lambda state: c.GL_CW if state.raster.front_is_clockwise else c.GL_CCW,
        c.GL_CULL_FACE_MODE: lambda state: state.cull_face,
        c.GL_POLYGON_MODE: lambda state: (state.raster.front_mode, state.raster.back_mode),
        c.GL_POLYGON_OFFSET_FACTOR: lambda state: state.dynamic.offset_factor,
        c.GL_POLYGON_OFFSET_UNITS: lambda state: state.dynamic.offset_units,
    }
)
add_constants({c.GL_SUBPIXEL_BITS: SUBPIXEL_BITS})
