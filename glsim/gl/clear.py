"""Clearing the framebuffer."""

from functools import lru_cache

import numpy as np

from glsim.errors import InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import clamped
from glsim.gl.entry import entry
from glsim.gl.tables import Normalized, add_field_attributes, add_queries
from glsim.pipeline import formats
from glsim.pipeline.commands import Clear
from glsim.pipeline.storage import Image, Layout
from glsim.state.machine import State

_CORE_BUFFERS = c.GL_COLOR_BUFFER_BIT | c.GL_DEPTH_BUFFER_BIT | c.GL_STENCIL_BUFFER_BIT


@entry(listable=True)
def glClearColor(state: State, red: float, green: float, blue: float, alpha: float) -> None:
    state.clear.color = (red, green, blue, alpha)


@entry(listable=True)
def glClearDepth(state: State, depth: float) -> None:
    state.clear.depth = clamped(depth, 0.0, 1.0)


@entry(listable=True)
def glClearStencil(state: State, s: int) -> None:
    state.clear.stencil = s


@entry(listable=True)
def glClearIndex(state: State, c: float) -> None:
    """It is kept for glGet: the framebuffer is in RGBA mode."""
    state.clear.index = c


@entry(listable=True)
def glClear(state: State, mask: int) -> None:
    if unknown := mask & ~(_CORE_BUFFERS | (0 if state.core else c.GL_ACCUM_BUFFER_BIT)):
        raise InvalidValue(f"`mask` has the bits {unknown:#x}, which name no buffer.")
    if state.draws_nothing:
        return
    target = state.draw_framebuffer.target
    if mask & c.GL_ACCUM_BUFFER_BIT:
        sums = state.draw_framebuffer.accumulation
        _clear(state, sums, state.clear.accumulation, (0xFFFF_FFFF,) * 4)
    if mask & c.GL_COLOR_BUFFER_BIT:
        for image in target.colors:
            clear_color(state, image, state.clear.color)
    if mask & c.GL_DEPTH_BUFFER_BIT and state.depth_stencil.depth_write:
        _clear(state, target.depth, (state.clear.depth,), (0xFFFF_FFFF,))
    if mask & c.GL_STENCIL_BUFFER_BIT:
        # The unused bits are zeros anyway, and a clear with a full mask is the fast one.
        write_mask = state.depth_stencil.front.write_mask | 0xFFFF_FF00
        _clear(state, target.stencil, (state.clear.stencil & 0xFF,), (write_mask,))


def clear_color(state: State, image: Image | None, color: tuple[float, ...]) -> None:
    if image:
        channels = [state.blend.color_mask >> bit & 1 for bit in range(4)]
        if image.layout is Layout.UNORM8:
            _clear(state, image, color, (int.from_bytes(bytes(channels), "little") * 0xFF,))
        else:
            _clear(state, image, color, tuple(channel * 0xFFFFFFFF for channel in channels))


def _clear(
    state: State, image: Image | None, value: tuple[float, ...], mask: tuple[int, ...]
) -> None:
    rect, scissor = state.draw_framebuffer.bounds, state.dynamic.scissor
    if scissor is not None:
        rect = rect.intersection(scissor)
    if image and rect.width and any(mask):
        state.queue.add(Clear(image, rect, _texel(value, image.layout), mask))


@lru_cache(maxsize=256)
def _texel(value: tuple[float, ...], layout: Layout) -> tuple[int, ...]:
    # Adding zero turns −0 into 0, which the cache cannot tell apart.
    return tuple(formats.to_texels(np.array(value) + 0.0, layout).tolist())


add_field_attributes(c.GL_COLOR_BUFFER_BIT, "clear.index")
add_queries(
    {
        c.GL_INDEX_CLEAR_VALUE: lambda state: state.clear.index,
        c.GL_COLOR_CLEAR_VALUE: lambda state: Normalized(state.clear.color),
        c.GL_DEPTH_CLEAR_VALUE: lambda state: Normalized([state.clear.depth]),
        c.GL_STENCIL_CLEAR_VALUE: lambda state: state.clear.stencil,
    }
)
