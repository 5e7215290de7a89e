"""Copies from the framebuffer to textures.

A plain copy of colours is a draw. Any other goes through the host, and so waits for the queue.
"""

from glsim.errors import InvalidEnum
from glsim.gl.entry import entry
from glsim.gl.read_pixels import read_image, read_texels
from glsim.gl.texture_levels import (
    Place,
    check_limits,
    check_shape,
    define_level,
    find_place,
    find_region,
    note_write,
    to_internal_format,
    write_region,
)
from glsim.pipeline.formats import BaseFormat, InternalFormat
from glsim.pipeline.packing import PixelFormat
from glsim.pipeline.state import BlendState, Rect
from glsim.pipeline.storage import Box, Layout
from glsim.state.machine import State
from glsim.state.pixels.copies import copy_rectangle
from glsim.state.textures import Level

# The other channels of these formats are constants, which a new image already holds.
_MASKS = {
    BaseFormat.RED: 0b0001,
    BaseFormat.RG: 0b0011,
    BaseFormat.RGB: 0b0111,
    BaseFormat.RGBA: 0b1111,
    BaseFormat.ALPHA: 0b1000,
}


def _copy_image(
    state: State,
    dimensions: int,
    target: int,
    level: int,
    internalformat: int,
    source: Rect,
    border: int,
) -> None:
    place, size = find_place(state, target, level, dimensions), (source.width, source.height, 1)
    if 1 <= internalformat <= 4:
        raise InvalidEnum("a copy needs a named `internalformat`, such as GL_RGB, not a count.")
    internal = to_internal_format(state, place, internalformat)
    check_shape(state, place, size, border)
    check_limits(place, internal, size, border)
    mask = _device_mask(state, internal, source)
    if mask is None:
        texels = None if 0 in size else read_texels(state, *source, internal)
        define_level(state, place, Level.new(internal, size, texels, border))
        return
    found = place.contents  # a program that copies every frame keeps its storage
    if found is None or (found.format, found.size, found.border) != (internal, size, border):
        found = Level.new(internal, size, None, border)
        define_level(state, place, found)
    _draw_copy(state, place, found, source, 0, 0, mask)


def _copy_region(
    state: State, dimensions: int, target: int, level: int, box: Box, x: int, y: int
) -> None:
    place, source = find_place(state, target, level, dimensions), Rect(x, y, box.width, box.height)
    found, box = find_region(place, box)
    if found.size[2] == 1 and (mask := _device_mask(state, found.format, source)):
        _draw_copy(state, place, found, source, box.x, box.y, mask)
    elif box.width and box.height:
        write_region(state, place, found, box, read_texels(state, *source, found.format))


def _device_mask(state: State, internal: InternalFormat, source: Rect) -> int | None:
    """The colour mask under which a draw does the copy, or None if it takes more than that."""
    is_plain = (
        internal.layout is Layout.UNORM8
        and 0 not in (source.width, source.height)
        and source == source.intersection(state.read_framebuffer.bounds)
        and not state.pixels.transfer.changes(PixelFormat.RGBA)
        and read_image(state, PixelFormat.RGBA).layout is Layout.UNORM8
    )
    return _MASKS.get(internal.base) if is_plain else None


def _draw_copy(
    state: State, place: Place, found: Level, source: Rect, x: int, y: int, mask: int
) -> None:
    assert found.image is not None
    state.residency.use([place.texture])
    image, blend = read_image(state, PixelFormat.RGBA), BlendState.of(color_mask=mask)
    copy_rectangle(state.queue, image, source, found.image, x, y, blend)
    note_write(state, place, found)


@entry(listable=True)
def glCopyTexImage1D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    x: int,
    y: int,
    width: int,
    border: int,
) -> None:
    _copy_image(state, 1, target, level, internalformat, Rect(x, y, width, 1), border)


@entry(listable=True)
def glCopyTexImage2D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    x: int,
    y: int,
    width: int,
    height: int,
    border: int,
) -> None:
    """Copies of depth or luminance, or with a pixel transfer, go through the host."""
    _copy_image(state, 2, target, level, internalformat, Rect(x, y, width, height), border)


@entry(listable=True)
def glCopyTexSubImage1D(
    state: State, target: int, level: int, xoffset: int, x: int, y: int, width: int
) -> None:
    _copy_region(state, 1, target, level, Box(xoffset, 0, 0, width, 1, 1), x, y)


@entry(listable=True)
def glCopyTexSubImage2D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    yoffset: int,
    x: int,
    y: int,
    width: int,
    height: int,
) -> None:
    _copy_region(state, 2, target, level, Box(xoffset, yoffset, 0, width, height, 1), x, y)


@entry(listable=True)
def glCopyTexSubImage3D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    yoffset: int,
    zoffset: int,
    x: int,
    y: int,
    width: int,
    height: int,
) -> None:
    _copy_region(state, 3, target, level, Box(xoffset, yoffset, zoffset, width, height, 1), x, y)
