"""The accumulation buffer. It holds floats, and each operation is one blended draw."""

from glsim.errors import InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, clamped, constant
from glsim.gl.entry import entry
from glsim.gl.read_pixels import read_planes
from glsim.gl.tables import Normalized, add_field_attributes, add_queries
from glsim.pipeline.packing import PixelFormat
from glsim.pipeline.state import BlendFactor, BlendState
from glsim.state.machine import State
from glsim.state.pixels.copies import REPLACE, combine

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
    framebuffer, queue, scissor = state.default_framebuffer, state.queue, state.dynamic.scissor
    if not framebuffer is state.draw_framebuffer is state.read_framebuffer:
        raise InvalidOperation("only the default framebuffer has an accumulation buffer.")
    source = read_planes(state, PixelFormat.RGBA)[0].image if op in _OF_COLORS else framebuffer.back
    if state.draws_nothing:
        return
    sums = framebuffer.accumulation
    if op == c.GL_RETURN:
        for index, image, _ in framebuffer.colors(framebuffer.target):
            masked = REPLACE.changed(color_mask=state.blend.mask_at(index))
            combine(queue, sums, image, scissor, scale=value, blend=masked)
    elif op in _OF_COLORS:
        combine(
            queue, framebuffer.resolved(source), sums, scissor, scale=value, blend=_OF_COLORS[op]
        )
    else:
        source, blend = framebuffer.resolved(source), _OF_THE_VALUE[op]
        combine(queue, source, sums, scissor, scale=0.0, bias=value, blend=blend)


def _bits(state: State) -> int:
    """Those of a float's significand."""
    return 24 if state.draw_framebuffer is state.default_framebuffer else 0


add_field_attributes(c.GL_ACCUM_BUFFER_BIT, "clear.accumulation")
add_queries({c.GL_ACCUM_CLEAR_VALUE: lambda state: Normalized(state.clear.accumulation)})
add_queries({constant(f"ACCUM_{each}_BITS"): _bits for each in ("RED", "GREEN", "BLUE", "ALPHA")})
