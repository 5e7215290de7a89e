"""The width, smoothness and stipple of lines."""

from glsim.errors import InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import clamped
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import (
    add_switch_attributes,
    switch,
)
from glsim.gl.tables import (
    add_block_attributes,
    add_block_capability,
    add_capability,
    add_constants,
    add_field_attributes,
    add_queries,
)
from glsim.pipeline.limits import MAX_POINT_SIZE, SUBPIXEL_BITS
from glsim.state.machine import State


@entry(listable=True)
def glLineWidth(state: State, width: float) -> None:
    if not width > 0:
        raise InvalidValue(f"`width` is {width}, but must be above 0.")
    state.change_dynamic(line_width=width)


@entry(listable=True)
def glLineStipple(state: State, factor: int, pattern: int) -> None:
    state.fixed.line_factor, state.fixed.line_pattern = clamped(factor, 1, 256), pattern & 0xFFFF
    _set_stipple(state, state.fixed.switches.line_stipple)


def _set_stipple(state: State, on: bool) -> None:
    switch(state, line_stipple=on)
    state.change_dynamic(stipple_period=16 * state.fixed.line_factor if on else 0)


add_block_capability(c.GL_LINE_SMOOTH, "raster", "smooth_lines")
add_capability(c.GL_LINE_STIPPLE, lambda state: state.fixed.switches.line_stipple, _set_stipple)
add_queries(
    {
        c.GL_LINE_STIPPLE_PATTERN: lambda state: state.fixed.line_pattern,
        c.GL_LINE_STIPPLE_REPEAT: lambda state: state.fixed.line_factor,
        c.GL_LINE_WIDTH: lambda state: state.dynamic.line_width,
    }
)
add_constants(
    {
        c.GL_LINE_WIDTH_RANGE: (1, MAX_POINT_SIZE),
        c.GL_ALIASED_LINE_WIDTH_RANGE: (1, MAX_POINT_SIZE),
        c.GL_LINE_WIDTH_GRANULARITY: 2 / 2**SUBPIXEL_BITS,
    }
)
add_field_attributes(c.GL_LINE_BIT, "fixed.line_pattern", "fixed.line_factor")
add_block_attributes(c.GL_LINE_BIT, "raster", "smooth_lines")
add_block_attributes(c.GL_LINE_BIT, "dynamic", "stipple_period")
add_switch_attributes(c.GL_LINE_BIT, "line_stipple")
