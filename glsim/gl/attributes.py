"""The attribute stacks, and what they save of the state that the backends are given."""

from glsim.errors import StackOverflow, StackUnderflow
from glsim.gl import constants as c
from glsim.gl.entry import entry
from glsim.gl.tables import (
    CAPABILITIES,
    CLIENT_ATTRIBUTES,
    SERVER_ATTRIBUTES,
    Attributes,
    Capability,
    add_attributes,
    add_block_attributes,
    add_capability_attributes,
    add_constants,
    add_field_attributes,
    add_queries,
    restore_capabilities,
    save_capabilities,
)
from glsim.state.machine import SavedAttributes, State

MAX_DEPTH = 16


def _push(state: State, stack: list[SavedAttributes], rows: list[Attributes], mask: int) -> None:
    if len(stack) == MAX_DEPTH:
        raise StackOverflow(
            f"the stack already holds {MAX_DEPTH} sets of attributes. Is a pop missing?"
        )
    stack.append([(restore, save(state)) for bits, save, restore in rows if bits & mask])


def _pop(state: State, stack: list[SavedAttributes]) -> None:
    if not stack:
        raise StackUnderflow("the stack is empty. Each pop needs an earlier push.")
    for restore, saved in stack.pop():
        restore(state, saved)


@entry(listable=True)
def glPushAttrib(state: State, mask: int) -> None:
    _push(state, state.attribute_stack, SERVER_ATTRIBUTES, mask)


@entry(listable=True)
def glPopAttrib(state: State) -> None:
    _pop(state, state.attribute_stack)


@entry()
def glPushClientAttrib(state: State, mask: int) -> None:
    _push(state, state.client_attribute_stack, CLIENT_ATTRIBUTES, mask)


@entry()
def glPopClientAttrib(state: State) -> None:
    _pop(state, state.client_attribute_stack)


def _save_enables(state: State) -> list[tuple[Capability, bool]]:
    return save_capabilities(state, [cap for cap, row in CAPABILITIES.items() if row.in_enable_bit])


def _restore_hints(state: State, hints: dict[int, int]) -> None:
    state.hints = hints


add_attributes(c.GL_ENABLE_BIT, _save_enables, restore_capabilities)
add_attributes(c.GL_HINT_BIT, lambda state: dict(state.hints), _restore_hints)

add_field_attributes(c.GL_COLOR_BUFFER_BIT, "logic_op", "clear.color")
add_block_attributes(c.GL_COLOR_BUFFER_BIT, "dynamic", "blend_color")
add_capability_attributes(c.GL_COLOR_BUFFER_BIT, c.GL_DITHER)

add_field_attributes(c.GL_DEPTH_BUFFER_BIT, "clear.depth")
add_block_attributes(c.GL_DEPTH_BUFFER_BIT, "depth_stencil", "depth_test", "depth_write", "compare")

add_field_attributes(c.GL_STENCIL_BUFFER_BIT, "clear.stencil")
add_block_attributes(c.GL_STENCIL_BUFFER_BIT, "depth_stencil", "stencil_test", "front", "back")
add_block_attributes(c.GL_STENCIL_BUFFER_BIT, "dynamic", "stencil_references")

add_field_attributes(c.GL_SCISSOR_BIT, "scissor_box")
add_block_attributes(c.GL_SCISSOR_BIT, "dynamic", "scissor")
add_block_attributes(c.GL_VIEWPORT_BIT, "dynamic", "viewport", "depth_range")

add_field_attributes(c.GL_POLYGON_BIT, "cull_face")
add_block_attributes(c.GL_POLYGON_BIT, "dynamic", "offset_factor", "offset_units")
add_block_attributes(c.GL_POLYGON_BIT, "raster", "cull", "front_is_clockwise")
add_block_attributes(c.GL_POLYGON_BIT, "raster", "front_mode", "back_mode")
add_block_attributes(c.GL_POLYGON_BIT, "raster", "offset_fill", "offset_line", "offset_point")

add_block_attributes(c.GL_LINE_BIT, "dynamic", "line_width")
add_block_attributes(c.GL_POINT_BIT, "dynamic", "point_size")
add_capability_attributes(c.GL_MULTISAMPLE_BIT, c.GL_MULTISAMPLE)
add_field_attributes(c.GL_CLIENT_PIXEL_STORE_BIT, "pack", "unpack", client=True)

add_queries(
    {
        c.GL_ATTRIB_STACK_DEPTH: lambda state: len(state.attribute_stack),
        c.GL_CLIENT_ATTRIB_STACK_DEPTH: lambda state: len(state.client_attribute_stack),
    }
)
add_constants(
    {c.GL_MAX_ATTRIB_STACK_DEPTH: MAX_DEPTH, c.GL_MAX_CLIENT_ATTRIB_STACK_DEPTH: MAX_DEPTH}
)
