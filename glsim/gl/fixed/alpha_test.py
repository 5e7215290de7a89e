"""The alpha test."""

from glsim.gl import constants as c
from glsim.gl.checks import clamped, to_enum
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import add_fixed_switch, add_switch_attributes
from glsim.gl.tables import Normalized, add_field_attributes, add_queries
from glsim.pipeline.state import Compare
from glsim.state.machine import State
from glsim.state.pixels.rectangles import clamps


@entry(listable=True)
def glAlphaFunc(state: State, func: int, ref: float) -> None:
    state.fixed.alpha_compare = to_enum(Compare, func, "func")
    state.fixed.alpha_reference = ref


def _reference(state: State) -> Normalized:
    value = state.fixed.alpha_reference
    return Normalized([clamped(value, 0.0, 1.0) if clamps(state) else value])


add_fixed_switch(c.GL_ALPHA_TEST, "alpha_test")
add_queries(
    {
        c.GL_ALPHA_TEST_FUNC: lambda state: state.fixed.alpha_compare,
        c.GL_ALPHA_TEST_REF: _reference,
    }
)
add_field_attributes(c.GL_COLOR_BUFFER_BIT, "fixed.alpha_compare", "fixed.alpha_reference")
add_switch_attributes(c.GL_COLOR_BUFFER_BIT, "alpha_test")
