"""Clearing the framebuffer."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from glsim.errors import InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_range, clamped
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_numbers
from glsim.gl.tables import Normalized, add_field_attributes, add_queries
from glsim.glsl.limits import MAX_DRAW_BUFFERS
from glsim.pipeline import formats
from glsim.pipeline.commands import Clear
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Image, Layout
from glsim.state.machine import State

_CORE_BUFFERS = c.GL_COLOR_BUFFER_BIT | c.GL_DEPTH_BUFFER_BIT | c.GL_STENCIL_BUFFER_BIT
_EVERY_BIT = 0xFFFF_FFFF  # a clear with a full mask is the fast one, so unused bits are included

type _Values = tuple[float, ...]
type _Words = tuple[int, ...]


@entry(listable=True)
def glClearColor(state: State, red: float, green: float, blue: float, alpha: float) -> None:
    state.clear.color = (red, green, blue, alpha)


@entry(listable=True)
def glClearColorIiEXT(state: State, red: int, green: int, blue: int, alpha: int) -> None:
    state.clear.color = (red, green, blue, alpha)


@entry(listable=True)
def glClearColorIuiEXT(state: State, red: int, green: int, blue: int, alpha: int) -> None:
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
    values, default = state.clear, state.default_framebuffer
    _clear_buffers(
        state,
        values.color if mask & c.GL_COLOR_BUFFER_BIT else None,
        values.depth if mask & c.GL_DEPTH_BUFFER_BIT else None,
        values.stencil if mask & c.GL_STENCIL_BUFFER_BIT else None,
    )
    if mask & c.GL_ACCUM_BUFFER_BIT and state.draw_framebuffer is default:
        sums = _texel(values.accumulation, Layout.FLOAT32)
        _clear(state, default.accumulation, sums, (_EVERY_BIT,) * 4)


class _BufferClearer:
    def __init__(self, dtype: type, *buffers: int) -> None:
        self.dtype, self.buffers = dtype, buffers

    def clear(self, state: State, buffer: int, drawbuffer: int, value: Data) -> None:
        values = self._values(buffer, value)
        check_range(drawbuffer, 0, MAX_DRAW_BUFFERS - 1 if len(values) > 1 else 0, "drawbuffer")
        if buffer == c.GL_COLOR:
            _clear_buffers(state, color=values, only=drawbuffer)
        elif buffer == c.GL_DEPTH:
            _clear_buffers(state, depth=values[0])
        else:
            _clear_buffers(state, stencil=int(values[0]))

    def record(
        self, _: State, buffer: int, drawbuffer: int, value: Data
    ) -> Callable[[State], None]:
        values = self._values(buffer, value)
        return lambda state: self.clear(state, buffer, drawbuffer, values)

    def _values(self, buffer: int, value: Data) -> _Values:
        if buffer not in self.buffers:
            raise bad_enum(buffer, "buffer", self.buffers)
        count = 4 if buffer == c.GL_COLOR else 1
        return tuple(as_numbers(value, "value", count, self.dtype).tolist())


def _clear_buffer_entry(name: str, dtype: type, *buffers: int) -> Callable[[int, int, Any], None]:
    clearer = _BufferClearer(dtype, *buffers)
    return entry(name, listable=True, record=clearer.record)(clearer.clear)


glClearBufferfv = _clear_buffer_entry("glClearBufferfv", np.float32, c.GL_COLOR, c.GL_DEPTH)
glClearBufferiv = _clear_buffer_entry("glClearBufferiv", np.int32, c.GL_COLOR, c.GL_STENCIL)
glClearBufferuiv = _clear_buffer_entry("glClearBufferuiv", np.uint32, c.GL_COLOR)


@entry(listable=True)
def glClearBufferfi(state: State, buffer: int, drawbuffer: int, depth: float, stencil: int) -> None:
    if buffer != c.GL_DEPTH_STENCIL:
        raise bad_enum(buffer, "buffer", [c.GL_DEPTH_STENCIL])
    check_range(drawbuffer, 0, 0, "drawbuffer")
    _clear_buffers(state, depth=depth, stencil=stencil)


def _clear_buffers(
    state: State,
    color: _Values | None = None,
    depth: float | None = None,
    stencil: int | None = None,
    only: int | None = None,
) -> None:
    """In every layer. `only` is the index of one draw buffer."""
    framebuffer, blend, tests = state.draw_framebuffer, state.blend, state.depth_stencil
    for target in framebuffer.layer_targets():
        if color is not None:
            for index, image, format in framebuffer.colors(target):
                if only in (None, index):
                    _clear(state, image, *_color(color, format, blend.mask_at(index), blend.srgb))
        if depth is not None and target.depth and tests.depth_write:
            _clear(state, target.depth, _texel((depth,), target.depth.layout), (_EVERY_BIT,))
        if stencil is not None and target.stencil and tests.front.write_mask:
            _clear(
                state, target.stencil, (stencil & 0xFF,), (tests.front.write_mask | 0xFFFF_FF00,)
            )


def _clear(state: State, image: Image, texel: _Words, mask: _Words) -> None:
    rect, scissor = Rect(0, 0, image.width, image.height), state.dynamic.scissor
    if scissor is not None:
        rect = rect.intersection(scissor)
    if rect.width and any(mask) and not state.draws_nothing:
        state.queue.add(Clear(image, rect, texel, mask))


@lru_cache(maxsize=256)
def _color(color: _Values, format: InternalFormat, mask: int, srgb: bool) -> tuple[_Words, _Words]:
    """A channel that the format lacks is written too, with the value that it always has."""
    values = _numbers(color)
    if srgb and format.layout is Layout.SRGB8:
        values = formats.to_srgb(values)
    mask = mask | ~format.color_mask if mask & format.color_mask else 0
    channels = [mask >> bit & 1 for bit in range(4)]
    texel = tuple(formats.widen(values, format).tolist())
    if len(texel) == 1:
        return texel, (int.from_bytes(bytes(channels), "little") * 0xFF,)
    return texel, tuple(channel * _EVERY_BIT for channel in channels)


@lru_cache(maxsize=256)
def _texel(values: _Values, layout: Layout) -> _Words:
    return tuple(formats.to_texels(_numbers(values), layout).tolist())


def _numbers(values: _Values) -> formats.Numbers:
    """Adding zero turns −0 into 0, which the caches cannot tell apart."""
    return np.array(values, np.float64) + 0.0


add_field_attributes(c.GL_COLOR_BUFFER_BIT, "clear.index")
add_queries(
    {
        c.GL_INDEX_CLEAR_VALUE: lambda state: state.clear.index,
        c.GL_COLOR_CLEAR_VALUE: lambda state: Normalized(state.clear.color),
        c.GL_DEPTH_CLEAR_VALUE: lambda state: Normalized([state.clear.depth]),
        c.GL_STENCIL_CLEAR_VALUE: lambda state: state.clear.stencil,
    }
)
