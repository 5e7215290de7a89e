"""The accumulation buffer. It holds floats, and each operation is one blended draw."""

from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, clamped, constant
from glsim.gl.entry import entry
from glsim.gl.read_pixels import read_image
from glsim.gl.tables import Normalized, add_constants, add_field_attributes, add_queries
from glsim.pipeline.packing import PixelFormat
from glsim.pipeline.state import BlendFactor, BlendState
from glsim.state.machine import State
from glsim.state.pixels.copies import REPLACE, combine, target_of

_SUM = BlendState.of(
    enabled=True, destination_rgb=BlendFactor.ONE, destination_alpha=BlendFactor.ONE
)
_PRODUCT = BlendState.of(
    enabled=True, source_rgb=BlendFactor.DST_COLOR, source_alpha=BlendFactor.DST_ALPHA
)
_OF_COLORS = {c.GL_ACCUM: _SUM, c.GL_LOAD: REPLACE}
_OF_THE_VALUE = {c.GL_ADD: _SUM, c.GL_MULT: _PRODUCT}
_OPERATIONS = (*_OF_COLORS, *_OF_THE_VALUE, c.GL_RETURN)


@entry(listable=True)
def glClearAccum(state: State, red: float, green: float, blue: float, alpha: float) -> None:
    state.clear.accumulation = tuple(clamped(each, -1.0, 1.0) for each in (red, green, blue, alpha))


@entry(listable=True)
def glAccum(state: State, op: int, value: float) -> None:
    """The buffer holds floats, so a sum may leave the range from −1 to 1 and come back."""
    if op not in _OPERATIONS:
        raise bad_enum(op, "op", _OPERATIONS)
    framebuffer, queue, scissor = state.draw_framebuffer, state.queue, state.dynamic.scissor
    source = read_image(state, PixelFormat.RGBA) if op in _OF_COLORS else framebuffer.back
    if state.draws_nothing:
        return
    sums = framebuffer.accumulation
    if op in _OF_COLORS:
        combine(queue, source, target_of(sums), scissor, scale=value, blend=_OF_COLORS[op])
    elif op in _OF_THE_VALUE:
        blend = _OF_THE_VALUE[op]
        combine(queue, source, target_of(sums), scissor, scale=0.0, bias=value, blend=blend)
    else:
        masked = REPLACE.changed(color_mask=state.blend.color_mask)
        for image in filter(None, framebuffer.target.colors):
            combine(queue, sums, target_of(image), scissor, scale=value, blend=masked)


add_field_attributes(c.GL_ACCUM_BUFFER_BIT, "clear.accumulation")
add_queries({c.GL_ACCUM_CLEAR_VALUE: lambda state: Normalized(state.clear.accumulation)})
# The bits of a float's significand.
add_constants({constant(f"ACCUM_{each}_BITS"): 24 for each in ("RED", "GREEN", "BLUE", "ALPHA")})
