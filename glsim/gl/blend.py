"""Blending, the logic op, dithering and the colour mask."""

from glsim.gl import constants as c
from glsim.gl.checks import check_range, choose, to_enum
from glsim.gl.entry import entry
from glsim.gl.tables import (
    Normalized,
    add_block_attributes,
    add_capability,
    add_indexed_queries,
    add_queries,
    add_switch,
)
from glsim.glsl.limits import MAX_DRAW_BUFFERS
from glsim.pipeline.state import BlendEquation, BlendFactor, BlendState, LogicOp
from glsim.state.machine import State


def _factor(value: int, argument: str) -> BlendFactor:
    return to_enum(BlendFactor, value, argument)


@entry(listable=True)
def glBlendFunc(state: State, sfactor: int, dfactor: int) -> None:
    source, destination = _factor(sfactor, "sfactor"), _factor(dfactor, "dfactor")
    state.blend = state.blend.changed(
        source_rgb=source,
        destination_rgb=destination,
        source_alpha=source,
        destination_alpha=destination,
    )


@entry(listable=True)
def glBlendFuncSeparate(
    state: State, sfactorRGB: int, dfactorRGB: int, sfactorAlpha: int, dfactorAlpha: int
) -> None:
    state.blend = state.blend.changed(
        source_rgb=_factor(sfactorRGB, "sfactorRGB"),
        destination_rgb=_factor(dfactorRGB, "dfactorRGB"),
        source_alpha=_factor(sfactorAlpha, "sfactorAlpha"),
        destination_alpha=_factor(dfactorAlpha, "dfactorAlpha"),
    )


@entry(listable=True)
def glBlendEquation(state: State, mode: int) -> None:
    equation = to_enum(BlendEquation, mode, "mode")
    state.blend = state.blend.changed(equation_rgb=equation, equation_alpha=equation)


@entry(listable=True)
def glBlendEquationSeparate(state: State, modeRGB: int, modeAlpha: int) -> None:
    state.blend = state.blend.changed(
        equation_rgb=to_enum(BlendEquation, modeRGB, "modeRGB"),
        equation_alpha=to_enum(BlendEquation, modeAlpha, "modeAlpha"),
    )


@entry(listable=True)
def glBlendColor(state: State, red: float, green: float, blue: float, alpha: float) -> None:
    state.change_dynamic(blend_color=(red, green, blue, alpha))


@entry(listable=True)
def glLogicOp(state: State, opcode: int) -> None:
    state.logic_op = to_enum(LogicOp, opcode, "opcode")
    _set_logic_op(state, state.blend.logic_op is not None)


def _set_logic_op(state: State, on: bool) -> None:
    state.blend = state.blend.changed(logic_op=state.logic_op if on else None)


@entry(listable=True)
def glColorMask(state: State, red: int, green: int, blue: int, alpha: int) -> None:
    mask = bool(red) | bool(green) << 1 | bool(blue) << 2 | bool(alpha) << 3
    state.blend = state.blend.changed(color_mask=mask, location_masks=BlendState.location_masks)


@entry(listable=True)
def glColorMaski(state: State, index: int, r: int, g: int, b: int, a: int) -> None:
    check_range(index, 0, MAX_DRAW_BUFFERS - 1, "index")
    masks = [state.blend.mask_at(location) for location in range(MAX_DRAW_BUFFERS)]
    masks[index] = bool(r) | bool(g) << 1 | bool(b) << 2 | bool(a) << 3
    joined = sum(mask << 4 * location for location, mask in enumerate(masks))
    state.blend = state.blend.changed(color_mask=0b1111, location_masks=joined)


def _write_mask(state: State, index: int = 0) -> list[int]:
    return [state.blend.mask_at(index) >> bit & 1 for bit in range(4)]


def _set_blending(state: State, on: bool) -> None:
    state.blend = state.blend.changed(enabled=on, blended_locations=BlendState.blended_locations)


def _location_bit(target: int, index: int) -> int:
    choose({c.GL_BLEND: None}, target, "target")
    check_range(index, 0, MAX_DRAW_BUFFERS - 1, "index")
    return 1 << index


@entry(listable=True)
def glEnablei(state: State, target: int, index: int) -> None:
    before = state.blend.blended_locations if state.blend.enabled else 0
    locations = before | _location_bit(target, index)
    state.blend = state.blend.changed(enabled=True, blended_locations=locations)


@entry(listable=True)
def glDisablei(state: State, target: int, index: int) -> None:
    locations = state.blend.blended_locations & ~_location_bit(target, index)
    state.blend = state.blend.changed(blended_locations=locations)


@entry()
def glIsEnabledi(state: State, target: int, index: int) -> bool:
    _location_bit(target, index)
    return state.blend.blends_at(index)


add_capability(c.GL_BLEND, lambda state: state.blend.blends_at(0), _set_blending, False)
add_block_attributes(
    c.GL_COLOR_BUFFER_BIT | c.GL_ENABLE_BIT, "blend", "enabled", "blended_locations"
)
add_block_attributes(
    c.GL_COLOR_BUFFER_BIT,
    "blend",
    *("source_rgb", "destination_rgb", "source_alpha", "destination_alpha"),
    *("equation_rgb", "equation_alpha", "logic_op", "color_mask", "location_masks"),
)
add_indexed_queries(
    MAX_DRAW_BUFFERS,
    {
        c.GL_COLOR_WRITEMASK: _write_mask,
        c.GL_BLEND: lambda state, index: state.blend.blends_at(index),
    },
)
add_capability(c.GL_COLOR_LOGIC_OP, lambda state: state.blend.logic_op is not None, _set_logic_op)
add_switch(c.GL_DITHER, default=True)  # OpenGL allows a dither that always picks the nearest value
add_queries(
    {
        c.GL_BLEND_SRC: lambda state: state.blend.source_rgb,
        c.GL_BLEND_DST: lambda state: state.blend.destination_rgb,
        c.GL_BLEND_SRC_RGB: lambda state: state.blend.source_rgb,
        c.GL_BLEND_DST_RGB: lambda state: state.blend.destination_rgb,
        c.GL_BLEND_SRC_ALPHA: lambda state: state.blend.source_alpha,
        c.GL_BLEND_DST_ALPHA: lambda state: state.blend.destination_alpha,
        c.GL_BLEND_EQUATION_RGB: lambda state: state.blend.equation_rgb,
        c.GL_BLEND_EQUATION_ALPHA: lambda state: state.blend.equation_alpha,
        c.GL_BLEND_COLOR: lambda state: Normalized(state.dynamic.blend_color),
        c.GL_LOGIC_OP_MODE: lambda state: state.logic_op,
        c.GL_COLOR_WRITEMASK: _write_mask,
    }
)
