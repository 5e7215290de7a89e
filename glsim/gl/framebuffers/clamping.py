"""Whether colours are clamped, and whether they are converted to sRGB."""

from operator import attrgetter

from glsim.gl import constants as c
from glsim.gl.checks import check_core_enum, choose, to_enum
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import add_switch_attributes
from glsim.gl.tables import EXTENSIONS, add_block_attributes, add_block_capability, add_queries
from glsim.state.framebuffers.traits import Clamp
from glsim.state.machine import State

_FIELDS = {
    c.GL_CLAMP_VERTEX_COLOR: "vertex_clamp",
    c.GL_CLAMP_FRAGMENT_COLOR: "fragment_clamp",
    c.GL_CLAMP_READ_COLOR: "read_clamp",
}


@entry(listable=True)
def glClampColor(state: State, target: int, clamp: int) -> None:
    if state.core:
        check_core_enum(target, "target")
    change = {choose(_FIELDS, target, "target"): to_enum(Clamp, clamp, "clamp")}
    state.fixed.switches = state.fixed.switches.changed(**change)


add_queries({name: attrgetter(f"fixed.switches.{field}") for name, field in _FIELDS.items()})
add_switch_attributes(c.GL_LIGHTING_BIT | c.GL_ENABLE_BIT, "vertex_clamp")
add_switch_attributes(c.GL_COLOR_BUFFER_BIT | c.GL_ENABLE_BIT, "fragment_clamp", "read_clamp")

add_block_capability(c.GL_FRAMEBUFFER_SRGB, "blend", "srgb")
add_block_attributes(c.GL_COLOR_BUFFER_BIT, "blend", "srgb")
EXTENSIONS.extend(["GL_ARB_framebuffer_sRGB", "GL_ARB_depth_buffer_float"])
