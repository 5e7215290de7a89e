"""The default framebuffer: choosing its colour buffers, and what can be asked of it."""

from functools import partial
from operator import attrgetter

import numpy as np

from glsim.errors import InvalidEnum, InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import check_range, clamped, enum_name, to_enum
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_numbers
from glsim.gl.tables import (
    add_attributes,
    add_capability_attributes,
    add_constants,
    add_field_attributes,
    add_queries,
    add_switch,
)
from glsim.glsl.limits import MAX_DRAW_BUFFERS
from glsim.state.framebuffer import ColorBuffer
from glsim.state.machine import State

_ABSENT = (
    *(c.GL_RIGHT, c.GL_FRONT_RIGHT, c.GL_BACK_RIGHT),
    *range(c.GL_AUX0, c.GL_AUX3 + 1),
    *range(c.GL_COLOR_ATTACHMENT0, c.GL_COLOR_ATTACHMENT31 + 1),
)
_SINGLE = (ColorBuffer.NONE, ColorBuffer.FRONT_LEFT, ColorBuffer.BACK_LEFT)
_COVERAGE = (c.GL_SAMPLE_ALPHA_TO_COVERAGE, c.GL_SAMPLE_ALPHA_TO_ONE, c.GL_SAMPLE_COVERAGE)


def _to_buffer(value: int, argument: str) -> ColorBuffer:
    if value in _ABSENT:
        raise InvalidOperation(
            f"the framebuffer has no {enum_name(value)} buffer, only GL_FRONT and GL_BACK."
        )
    return to_enum(ColorBuffer, value, argument)


def _select(state: State, buffers: tuple[ColorBuffer, ...]) -> None:
    state.draw_framebuffer.select(buffers)


@entry(listable=True)
def glDrawBuffer(state: State, buf: int) -> None:
    _select(state, (_to_buffer(buf, "buf"),))


@entry(listable=True)
def glDrawBuffers(state: State, n: int, bufs: Data) -> None:
    check_range(n, 0, MAX_DRAW_BUFFERS, "n")
    buffers = tuple(
        _to_buffer(int(each), "bufs") for each in as_numbers(bufs, "bufs", n, np.uint32)
    )
    for buffer in buffers:
        if buffer not in _SINGLE and buffers != (ColorBuffer.BACK,):
            raise InvalidEnum(f"`bufs` holds GL_{buffer.name}. Use GL_FRONT_LEFT or GL_BACK_LEFT.")
        if buffer is not ColorBuffer.NONE and buffers.count(buffer) > 1:
            raise InvalidOperation(f"`bufs` holds GL_{buffer.name} more than once.")
    _select(state, buffers)


@entry(listable=True)
def glReadBuffer(state: State, src: int) -> None:
    """Until a draw or a swap reaches the front buffer, it reads as the back buffer does."""
    state.read_framebuffer.read_buffer = _to_buffer(src, "src")


@entry(listable=True)
def glIndexMask(state: State, mask: int) -> None:
    """It is kept for glGet: the framebuffer is in RGBA mode."""
    state.pixels.index_mask = (mask + 2**31) % 2**32 - 2**31


@entry(listable=True)
def glSampleCoverage(state: State, value: float, invert: int) -> None:
    """It is kept for glGet: the framebuffer has no sample buffers."""
    state.pixels.sample_coverage = (clamped(value, 0.0, 1.0), bool(invert))


def _draw_buffer(location: int, state: State) -> ColorBuffer:
    buffers = state.draw_framebuffer.draw_buffers
    return buffers[location] if location < len(buffers) else ColorBuffer.NONE


# These act only on a framebuffer that has sample buffers, or that is in colour-index mode.
add_switch(c.GL_MULTISAMPLE, default=True)
for _cap in (*_COVERAGE, c.GL_INDEX_LOGIC_OP):
    add_switch(_cap)

add_attributes(c.GL_COLOR_BUFFER_BIT, attrgetter("draw_framebuffer.draw_buffers"), _select)
add_field_attributes(c.GL_COLOR_BUFFER_BIT, "pixels.index_mask")
add_capability_attributes(c.GL_COLOR_BUFFER_BIT, c.GL_INDEX_LOGIC_OP)
add_field_attributes(c.GL_PIXEL_MODE_BIT, "read_framebuffer.read_buffer")
add_field_attributes(c.GL_MULTISAMPLE_BIT, "pixels.sample_coverage")
add_capability_attributes(c.GL_MULTISAMPLE_BIT, *_COVERAGE)

add_queries({c.GL_DRAW_BUFFER0 + i: partial(_draw_buffer, i) for i in range(MAX_DRAW_BUFFERS)})
add_queries(
    {
        c.GL_DRAW_BUFFER: partial(_draw_buffer, 0),
        c.GL_READ_BUFFER: lambda state: state.read_framebuffer.read_buffer,
        c.GL_INDEX_WRITEMASK: lambda state: state.pixels.index_mask,
        c.GL_SAMPLE_COVERAGE_VALUE: lambda state: state.pixels.sample_coverage[0],
        c.GL_SAMPLE_COVERAGE_INVERT: lambda state: state.pixels.sample_coverage[1],
    }
)
add_constants(
    {
        c.GL_RED_BITS: 8,
        c.GL_GREEN_BITS: 8,
        c.GL_BLUE_BITS: 8,
        c.GL_ALPHA_BITS: 8,
        c.GL_INDEX_BITS: 0,
        c.GL_DEPTH_BITS: 24,
        c.GL_STENCIL_BITS: 8,
        c.GL_SAMPLE_BUFFERS: 0,
        c.GL_SAMPLES: 0,
        c.GL_RGBA_MODE: True,
        c.GL_INDEX_MODE: False,
        c.GL_DOUBLEBUFFER: True,
        c.GL_STEREO: False,
        c.GL_AUX_BUFFERS: 0,
        c.GL_DRAW_FRAMEBUFFER_BINDING: 0,
        c.GL_READ_FRAMEBUFFER_BINDING: 0,
    }
)
