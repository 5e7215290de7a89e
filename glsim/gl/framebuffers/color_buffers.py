"""Choosing the colour buffers that are drawn to and read."""

from functools import partial

from glsim.errors import InvalidEnum, InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import check_range, choose, enum_name, from_enum
from glsim.gl.entry import entry
from glsim.gl.framebuffers.attachments import check_color_attachment
from glsim.gl.memory import Data, as_names
from glsim.gl.tables import (
    add_attributes,
    add_capability_attributes,
    add_field_attributes,
    add_queries,
    add_switch,
)
from glsim.glsl.limits import MAX_DRAW_BUFFERS
from glsim.state.framebuffers.base import Framebuffer, Slot
from glsim.state.framebuffers.default import COLOR_SLOTS
from glsim.state.framebuffers.objects import FramebufferObject
from glsim.state.machine import State

_ABSENT = (c.GL_RIGHT, c.GL_FRONT_RIGHT, c.GL_BACK_RIGHT, *range(c.GL_AUX0, c.GL_AUX3 + 1))
_SLOTS = {
    from_enum(slot): slot
    for slot in Slot
    if slot not in (Slot.DEPTH_ATTACHMENT, Slot.STENCIL_ATTACHMENT)
}
_PAIRS = (c.GL_FRONT, c.GL_BACK, c.GL_LEFT, c.GL_RIGHT, c.GL_FRONT_AND_BACK)


def _to_slot(framebuffer: Framebuffer, value: int, argument: str) -> Slot:
    check_color_attachment(value)
    slot = None if value in _ABSENT else choose(_SLOTS, value, argument)
    is_object = isinstance(framebuffer, FramebufferObject)
    if slot is Slot.NONE or (slot and (slot in COLOR_SLOTS) != is_object):
        return slot
    if is_object:
        raise InvalidOperation(
            f"a framebuffer object has no {enum_name(value)} buffer. Use GL_COLOR_ATTACHMENT0."
        )
    raise InvalidOperation(
        f"the framebuffer has no {enum_name(value)} buffer, only GL_FRONT and GL_BACK."
    )


@entry(listable=True)
def glDrawBuffer(state: State, buf: int) -> None:
    state.draw_framebuffer.select((_to_slot(state.draw_framebuffer, buf, "buf"),))


@entry(listable=True)
def glDrawBuffers(state: State, n: Data, bufs: Data = None) -> None:
    """`n` may be left out."""
    values = as_names(n, bufs, "bufs")
    check_range(len(values), 0, MAX_DRAW_BUFFERS, "n")
    for value in values:
        if value in _PAIRS and values != [c.GL_BACK]:
            raise InvalidEnum(f"`bufs` holds {enum_name(value)}, which is more than one buffer.")
    slots = tuple(_to_slot(state.draw_framebuffer, value, "bufs") for value in values)
    for slot in slots:
        if slot is not Slot.NONE and slots.count(slot) > 1:
            raise InvalidOperation(f"`bufs` holds GL_{slot.name} more than once.")
    state.draw_framebuffer.select(slots)


@entry(listable=True)
def glReadBuffer(state: State, src: int) -> None:
    """Until a draw or a swap reaches the front buffer, it reads as the back buffer does."""
    state.read_framebuffer.read_buffer = _to_slot(state.read_framebuffer, src, "src")


@entry(listable=True)
def glIndexMask(state: State, mask: int) -> None:
    """It is kept for glGet: the framebuffer is in RGBA mode."""
    state.pixels.index_mask = (mask + 2**31) % 2**32 - 2**31


def _draw_buffer(location: int, state: State) -> Slot:
    buffers = state.draw_framebuffer.draw_buffers
    return buffers[location] if location < len(buffers) else Slot.NONE


# The choices belong to a framebuffer, so they go back to the one that was bound at the push.
add_attributes(
    c.GL_COLOR_BUFFER_BIT,
    lambda state: (state.draw_framebuffer, state.draw_framebuffer.draw_buffers),
    lambda state, saved: saved[0].select(saved[1]),
)
add_attributes(
    c.GL_PIXEL_MODE_BIT,
    lambda state: (state.read_framebuffer, state.read_framebuffer.read_buffer),
    lambda state, saved: setattr(saved[0], "read_buffer", saved[1]),
)
add_switch(c.GL_INDEX_LOGIC_OP)  # it acts only in colour-index mode
add_field_attributes(c.GL_COLOR_BUFFER_BIT, "pixels.index_mask")
add_capability_attributes(c.GL_COLOR_BUFFER_BIT, c.GL_INDEX_LOGIC_OP)

add_queries({c.GL_DRAW_BUFFER0 + i: partial(_draw_buffer, i) for i in range(MAX_DRAW_BUFFERS)})
add_queries(
    {
        c.GL_DRAW_BUFFER: partial(_draw_buffer, 0),
        c.GL_READ_BUFFER: lambda state: state.read_framebuffer.read_buffer,
        c.GL_INDEX_WRITEMASK: lambda state: state.pixels.index_mask,
    }
)
