"""Copying a rectangle from the read framebuffer to the draw framebuffer."""

from collections.abc import Iterator

from glsim.errors import InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import INT_MAX, check_range, to_enum
from glsim.gl.entry import entry
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.state import BlendState, Rect
from glsim.pipeline.storage import Image, Layout
from glsim.pipeline.texture import Filter
from glsim.state.framebuffers.base import Slot
from glsim.state.framebuffers.planes import Plane, converting
from glsim.state.machine import State
from glsim.state.modes import Detour
from glsim.state.pixels.copies import REPLACE, blit, resolve_with_depth
from glsim.state.pixels.placement import Placement

_TESTED = c.GL_DEPTH_BUFFER_BIT | c.GL_STENCIL_BUFFER_BIT

type _Corners = tuple[int, int, int, int]
type _Copy = tuple[Plane, Image, BlendState]


@entry(listable=True)
def glBlitFramebuffer(
    state: State,
    srcX0: int,
    srcY0: int,
    srcX1: int,
    srcY1: int,
    dstX0: int,
    dstY0: int,
    dstX1: int,
    dstY1: int,
    mask: int,
    filter: int,
) -> None:
    """A resolve may change the colour format, and may move or flip the rectangle."""
    source, destination = (srcX0, srcY0, srcX1, srcY1), (dstX0, dstY0, dstX1, dstY1)
    for coordinate in (*source, *destination):
        check_range(coordinate, -INT_MAX - 1, INT_MAX, "a coordinate")
    if unknown := mask & ~(c.GL_COLOR_BUFFER_BIT | _TESTED):
        raise InvalidValue(f"`mask` has the bits {unknown:#x}, which name no buffer.")
    linear = to_enum(Filter, filter, "filter") is Filter.LINEAR
    if linear and mask & _TESTED:
        raise InvalidOperation("depth and stencil cannot be filtered. Use GL_NEAREST.")
    copies = [*_colors(state, mask, linear), *_depth_and_stencil(state, mask)]
    start, end = _rect(source), _rect(destination)
    is_scaled = start[2:] != end[2:]
    if is_scaled and max(state.read_framebuffer.samples, state.draw_framebuffer.samples) > 1:
        raise InvalidOperation(
            f"a multisampled blit cannot scale, here from {start.width}×{start.height} to "
            f"{end.width}×{end.height}. Resolve first, and scale with a second blit."
        )

    end = end.intersection(state.dynamic.scissor or end).intersection(state.draw_framebuffer.bounds)
    if 0 in (len(copies), *start[2:], *end[2:]) or Detour.CONDITION in state.detours:
        return
    state.draw_framebuffer.write_back()
    queue, placement = state.queue, _placement(source, destination, copies[0][0].rect)
    if _resolve_together(copies):
        (colors, into, blend), (depths, depths_into, _), *copies = copies
        images = colors.as_image(queue), depths.as_image(queue)
        resolve_with_depth(queue, images, (into, depths_into), placement, end, blend)
    for plane, into, blend in copies:
        image = plane.as_image(queue)
        blit(queue, image, into, placement, end, linear=linear and is_scaled, blend=blend)


def _resolve_together(copies: list[_Copy]) -> bool:
    """Whether the first two are the usual resolve, which one draw does in less time than two."""
    if len(copies) < 2:
        return False
    (colors, into, _), (_, second, _) = copies[:2]
    return (
        colors.image.samples > into.samples
        and not (into.layout.holds_integers or colors.image.layout is Layout.SRGB8)
        and second.layout in (Layout.DEPTH24, Layout.DEPTH32F)
    )


def _rect(corners: _Corners) -> Rect:
    x0, y0, x1, y1 = corners
    return Rect(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0))


def _placement(source: _Corners, destination: _Corners, buffer: Rect) -> Placement:
    """Where the whole buffer lands, so a pixel whose source lies outside it is left alone."""
    zoom_x = (destination[2] - destination[0]) / (source[2] - source[0])
    zoom_y = (destination[3] - destination[1]) / (source[3] - source[1])
    x, y = destination[0] - source[0] * zoom_x, destination[1] - source[1] * zoom_y
    return Placement(x, y, buffer.width, buffer.height, zoom_x, zoom_y)


def _colors(state: State, mask: int, linear: bool) -> Iterator[_Copy]:
    """Either framebuffer raises here if it is incomplete, whatever the mask."""
    reading, drawing = state.read_framebuffer, state.draw_framebuffer
    plane, target = reading.plane(reading.read_buffer), drawing.target
    if plane is None or not mask & c.GL_COLOR_BUFFER_BIT:
        return
    if linear and plane.format.is_integer:
        raise InvalidOperation(f"GL_{plane.format.name} cannot be filtered. Use GL_NEAREST.")
    for _, image, format in drawing.colors(target):
        if (plane.format.is_integer or format.is_integer) and plane.format.type != format.type:
            raise _mismatch(plane.format, format)
        yield plane, image, converting(plane.format, format).changed(srgb=state.blend.srgb)


def _depth_and_stencil(state: State, mask: int) -> Iterator[_Copy]:
    drawing = state.draw_framebuffer
    for bit, slot, image in (
        (c.GL_DEPTH_BUFFER_BIT, Slot.DEPTH_ATTACHMENT, drawing.target.depth),
        (c.GL_STENCIL_BUFFER_BIT, Slot.STENCIL_ATTACHMENT, drawing.target.stencil),
    ):
        if mask & bit and image and (plane := state.read_framebuffer.plane(slot)):
            if plane.image.layout is not image.layout and (format := drawing.format_of(slot)):
                raise _mismatch(plane.format, format)
            yield plane, image, REPLACE


def _mismatch(source: InternalFormat, destination: InternalFormat) -> InvalidOperation:
    return InvalidOperation(f"a blit cannot turn GL_{source.name} into GL_{destination.name}.")
