"""Reading the framebuffer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim.errors import InvalidOperation
from glsim.gl.checks import check_range
from glsim.gl.entry import entry
from glsim.gl.memory import Data
from glsim.gl.pixel_store import deliver_pixels, describe_pixels
from glsim.pipeline import formats, packing
from glsim.pipeline.formats import BaseFormat, ComponentType, InternalFormat, Numbers
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.pipeline.packing import PixelFormat, Pixels
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Box, Layout, Words
from glsim.state.framebuffers.base import Slot
from glsim.state.framebuffers.planes import Plane
from glsim.state.machine import State
from glsim.state.pixels.transfer import apply_transfer

TESTED_SLOTS = {
    PixelFormat.DEPTH_COMPONENT: (Slot.DEPTH_ATTACHMENT,),
    PixelFormat.STENCIL_INDEX: (Slot.STENCIL_ATTACHMENT,),
    PixelFormat.DEPTH_STENCIL: (Slot.DEPTH_ATTACHMENT, Slot.STENCIL_ATTACHMENT),
}
_DEPTH_FORMATS = {
    BaseFormat.DEPTH_COMPONENT: PixelFormat.DEPTH_COMPONENT,
    BaseFormat.DEPTH_STENCIL: PixelFormat.DEPTH_STENCIL,
}


def read_planes(state: State, format: PixelFormat) -> list[Plane]:
    """The buffer that pixels of a format come from, or the two for depth with stencil."""
    framebuffer = state.read_framebuffer
    slots = TESTED_SLOTS.get(format, (framebuffer.read_buffer,))
    planes = [plane for slot in slots if (plane := framebuffer.plane(slot))]
    if framebuffer.samples > 1 and framebuffer is not state.default_framebuffer:
        raise InvalidOperation(
            "a multisampled framebuffer object cannot be read. Resolve it with glBlitFramebuffer."
        )
    if len(planes) < len(slots):
        hint = " Choose one with glReadBuffer." if format.is_color else ""
        raise InvalidOperation(f"there is no buffer to read GL_{format.name} from.{hint}")
    if planes[0].format.is_integer != format.is_integer:
        raise InvalidOperation(
            f"the buffer is GL_{planes[0].format.name}, which cannot be read as GL_{format.name}: "
            "either both hold integers or neither does."
        )
    state.draw_framebuffer.write_back()
    return planes


def format_for(internal: InternalFormat) -> PixelFormat:
    """What glCopyTex* reads for a texture."""
    color = PixelFormat.RGBA_INTEGER if internal.is_integer else PixelFormat.RGBA
    return _DEPTH_FORMATS.get(internal.base, color)


def read_values(state: State, planes: list[Plane], rect: Rect, format: PixelFormat) -> Numbers:
    """RGBA, or depth or stencil or both, for each pixel after the pixel transfer."""
    parts = [
        formats.from_texels(
            each.part(rect).read(state.queue), each.image.layout, each.format.is_signed
        )
        for each in planes
    ]
    values = np.concatenate(parts, axis=-1) if len(parts) > 1 else parts[0]
    if state.pixels.transfer.changes(format):
        return apply_transfer(state.pixels.transfer, values, format)
    return values


def read_texels(state: State, planes: list[Plane], rect: Rect, internal: InternalFormat) -> Words:
    """For glCopyTex*. What lies outside the framebuffer is zeros."""
    format, (inside, place) = format_for(internal), _inside(planes[0], rect)
    blank = formats.widen(np.zeros(4), internal)
    texels = np.tile(blank, (1, rect.height, rect.width, 1))
    if not inside.width:
        return texels
    is_bytes = planes[0].image.layout is internal.layout is Layout.UNORM8
    if is_bytes and not state.pixels.transfer.changes(format):
        rgba = formats.texels_to_bytes(planes[0].part(inside).read(state.queue))
        stored = formats.rearrange(rgba, "rgba", internal.base.value, 255)
        texels[place] = formats.bytes_to_texels(stored)
    else:
        texels[place] = formats.widen(read_values(state, planes, inside, format), internal)
    return texels


def _inside(plane: Plane, rect: Rect) -> tuple[Rect, tuple[slice, ...]]:
    """The part of a rectangle that the framebuffer has, and its place in the rectangle's array."""
    inside = rect.intersection(plane.bounds)
    place = Box(inside.x - rect.x, inside.y - rect.y, 0, inside.width, inside.height, 1)
    return inside, place.slices


def _elements(state: State, planes: list[Plane], rect: Rect, pixels: Pixels) -> NDArray[Any]:
    (image, internal, _, _), format = planes[0], pixels.format
    floating, is_luminance = internal.type is ComponentType.FLOAT, "l" in format.value.lower()
    clamps = format.is_color and not format.is_integer
    clamps = clamps and state.fixed.switches.read_clamp.applies(floating)
    if not (
        is_luminance or planes[1:] or (clamps and floating) or state.pixels.transfer.changes(format)
    ):
        texels = planes[0].part(rect).read(state.queue)
        return packing.pack(texels, image.layout, format, pixels.type, internal.is_signed)
    values = read_values(state, planes, rect, format)
    if clamps:
        values = formats.clamp(values)
    if is_luminance:
        with np.errstate(invalid="ignore"):
            total = values[..., 0] + values[..., 1] + values[..., 2]
        values[..., 0] = formats.clamp(total) if clamps else total
    return packing.encode(values, format, pixels.type)


@entry()
def glReadPixels(
    state: State,
    x: int,
    y: int,
    width: int,
    height: int,
    format: int,
    type: int,
    pixels: Data = None,
) -> Any:
    """Fills and returns `pixels`, or returns new memory, bottom row first.

    Pixels outside the framebuffer are left as they were, which is zero in new memory.
    """
    check_range(width, 0, MAX_TARGET_SIZE, "width")
    check_range(height, 0, MAX_TARGET_SIZE, "height")
    described = describe_pixels(format, type, (width, height, 1), state.pack.flat())
    planes = read_planes(state, described.format)
    if described.format is PixelFormat.COLOR_INDEX:
        raise InvalidOperation("an RGBA framebuffer cannot be read as GL_COLOR_INDEX.")
    inside, place = _inside(planes[0], Rect(x, y, width, height))

    def fill(elements: NDArray[Any]) -> None:
        if inside.width:
            elements[place] = _elements(state, planes, inside, described)

    return deliver_pixels(state, described, pixels, fill)
