"""Drawing bitmaps and pixel rectangles at the raster position."""

from collections.abc import Callable

import numpy as np

from glsim.errors import ArgumentError, InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import check_range, check_sizes, choose
from glsim.gl.entry import entry
from glsim.gl.memory import Data
from glsim.gl.pixel_buffers import has_source, unpacks_from_buffer
from glsim.gl.pixel_store import (
    Captured,
    capture_bitmap,
    capture_pixels,
    client_pixels,
    describe_bitmap,
    describe_pixels,
    unpack_bitmap,
    unpack_texels,
    unpack_values,
)
from glsim.gl.read_pixels import TESTED_SLOTS, read_planes, read_values
from glsim.gl.tables import add_field_attributes, add_queries
from glsim.pipeline.formats import FORMATS
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.pipeline.packing import PixelFormat, Pixels, PixelType
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Layout
from glsim.pipeline.texture import TextureBinding
from glsim.state.builtin_uniforms import floats
from glsim.state.framebuffers.planes import Plane
from glsim.state.machine import State
from glsim.state.memo import remember
from glsim.state.pixels import rectangles
from glsim.state.pixels.copies import copy_layer
from glsim.state.pixels.group import RasterPosition, unpack_vector
from glsim.state.pixels.placement import as_texture
from glsim.state.pixels.rectangles import Textures
from glsim.state.vertex_arrays import COLOR, TEXTURE_COORDINATE

_KEPT_GLYPHS = 4096
_LARGEST_GLYPH = 4096  # in bytes. A larger bitmap is kept only by a display list.

_RGBA8 = FORMATS["RGBA8"]
_COPIED = {
    c.GL_COLOR: PixelFormat.RGBA,
    c.GL_DEPTH: PixelFormat.DEPTH_COMPONENT,
    c.GL_STENCIL: PixelFormat.STENCIL_INDEX,
    c.GL_DEPTH_STENCIL: PixelFormat.DEPTH_STENCIL,
}


def _check_size(width: int, height: int) -> None:
    if not (0 <= width <= MAX_TARGET_SIZE and 0 <= height <= MAX_TARGET_SIZE):
        check_range(width, 0, MAX_TARGET_SIZE, "width")
        check_range(height, 0, MAX_TARGET_SIZE, "height")


def _check_destination(state: State, format: PixelFormat) -> None:
    framebuffer = state.draw_framebuffer
    colors = list(framebuffer.colors(framebuffer.target))
    if format.is_integer or (format.is_color and any(each.is_integer for _, _, each in colors)):
        raise InvalidOperation("pixel rectangles cannot be integers, or be drawn to integers.")
    if not all(map(framebuffer.format_of, TESTED_SLOTS.get(format, ()))):
        raise InvalidOperation(f"there is no buffer to draw GL_{format.name} to.")


def _is_drawn(state: State, token: int) -> bool:
    """In feedback mode, the token takes the place of the fragments."""
    raster, capture = state.pixels.raster, state.immediate.capture
    if raster.valid and capture is not None:
        values = raster.value(COLOR), raster.value(TEXTURE_COORDINATE)
        capture.add_raster(token, raster.window, *values)
    return raster.valid and not state.draws_nothing


def _glyph(state: State, bitmap: Data, width: int, height: int) -> TextureBinding | None:
    """The same bits give the same texture, which then stays on the device."""
    if isinstance(bitmap, Captured):
        if bitmap.derived is None:
            bitmap.derived = _new_glyph(state, bitmap, width, height)
        kept: TextureBinding = bitmap.derived
        return kept
    if unpacks_from_buffer(state) and has_source(state, bitmap):
        return _new_glyph(state, bitmap, width, height)
    if type(bitmap) is np.ndarray and bitmap.dtype == np.uint8 and bitmap.size <= _LARGEST_GLYPH:
        bitmap = bitmap.tobytes()
    elif type(bitmap) is not bytes:
        if not has_source(state, bitmap):
            return None
        described = describe_bitmap(width, height, state.unpack)
        bitmap = client_pixels(state, bitmap, described, "bitmap").tobytes()
    if len(bitmap) > _LARGEST_GLYPH:
        return _new_glyph(state, bitmap, width, height)
    glyphs, key = state.pixels.glyphs, (bitmap, width, height, state.unpack)
    return glyphs.get(key) or remember(
        glyphs, key, _new_glyph(state, bitmap, width, height), _KEPT_GLYPHS
    )


def _new_glyph(state: State, bitmap: Data, width: int, height: int) -> TextureBinding:
    return rectangles.bitmap_texture(state, unpack_bitmap(state, bitmap, width, height, "bitmap"))


def _bitmap(
    state: State,
    width: int,
    height: int,
    xorig: float,
    yorig: float,
    xmove: float,
    ymove: float,
    bitmap: Data,
) -> None:
    """With a `bitmap` of None, it only moves the raster position."""
    _check_size(width, height)
    glyph = _glyph(state, bitmap, width, height) if width and height else None
    if _is_drawn(state, c.GL_BITMAP_TOKEN) and glyph:
        rectangles.draw_bitmap(state, glyph, width, height, xorig, yorig)
    (x, y, z, w), attributes, valid = state.pixels.raster
    if valid:
        state.pixels.raster = RasterPosition((x + xmove, y + ymove, z, w), attributes)


def _record_bitmap(state: State, width: int, height: int, *rest: Data) -> Callable[[State], None]:
    xorig, yorig, xmove, ymove, bitmap = rest
    kept = capture_bitmap(state, bitmap, width, height)
    return lambda state: _bitmap(state, width, height, xorig, yorig, xmove, ymove, kept)


def _image(state: State, data: Data, pixels: Pixels) -> Textures:
    """A display list keeps its textures for as long as what shaped them stays the same."""
    if not isinstance(data, Captured):
        return _new_image(state, data, pixels)
    transfer = state.pixels.transfer if state.pixels.transfer.changes(pixels.format) else None
    depth = state.draw_framebuffer.target.depth
    conversion = (rectangles.clamps(state), depth and depth.layout)
    if data.derived is None or data.derived[0] is not transfer or data.derived[1] != conversion:
        data.derived = (transfer, conversion, _new_image(state, data, pixels))
    kept: Textures = data.derived[2]
    return kept


def _new_image(state: State, data: Data, pixels: Pixels) -> Textures:
    if not has_source(state, data):
        raise ArgumentError("`pixels` must be an array, not a null pointer.")
    is_bytes = pixels.format.is_color and pixels.type is PixelType.UNSIGNED_BYTE
    if is_bytes and not state.pixels.transfer.changes(pixels.format):
        texels = unpack_texels(state, data, pixels, _RGBA8)
        return (rectangles.texture_of(state, texels, Layout.UNORM8),)
    return rectangles.values_textures(state, unpack_values(state, data, pixels), pixels.format)


def _draw_pixels(
    state: State, width: int, height: int, format: int, type: int, pixels: Data
) -> None:
    _check_size(width, height)
    described = describe_pixels(format, type, (width, height, 1), state.unpack.flat())
    _check_destination(state, described.format)
    image = _image(state, pixels, described) if width and height else None
    if _is_drawn(state, c.GL_DRAW_PIXEL_TOKEN) and image:
        rectangles.draw_image(state, described.format, image)


def _record_pixels(
    state: State, width: int, height: int, format: int, type: int, pixels: Data
) -> Callable[[State], None]:
    kept = capture_pixels(state, pixels, format, type, (width, height, 1))
    return lambda state: _draw_pixels(state, width, height, format, type, kept)


glBitmap = entry("glBitmap", listable=True, record=_record_bitmap)(_bitmap)
glDrawPixels = entry("glDrawPixels", listable=True, record=_record_pixels)(_draw_pixels)


@entry(listable=True)
def glCopyPixels(state: State, x: int, y: int, width: int, height: int, type: int) -> None:
    """What lies outside the framebuffer is not copied. Source and destination may overlap."""
    check_sizes(width=width, height=height)
    format = choose(_COPIED, type, "type")
    _check_destination(state, format)
    planes = read_planes(state, format)
    inside = Rect(x, y, width, height).intersection(planes[0].bounds)
    if not (_is_drawn(state, c.GL_COPY_PIXEL_TOKEN) and inside.width):
        return
    if state.pixels.transfer.changes(format):  # which runs on the host
        values = read_values(state, planes, inside, format)
        textures = rectangles.values_textures(state, values, format)
    else:
        textures = tuple(_copied(state, plane.part(inside)) for plane in planes)
    rectangles.draw_image(state, format, textures, inside.x - x, inside.y - y)


def _copied(state: State, plane: Plane) -> TextureBinding:
    image = plane.copy(state.queue)
    if image.layout in (Layout.UINT, Layout.SRGB8):  # which a sampler would refuse, or decode
        image = copy_layer(state.queue, image, layout=Layout.UNORM8)
    return as_texture(image)


@entry(listable=True)
def glPixelZoom(state: State, xfactor: float, yfactor: float) -> None:
    state.pixels.zoom = unpack_vector(floats(xfactor, yfactor, 0, 0))[:2]


add_field_attributes(c.GL_PIXEL_MODE_BIT, "pixels.zoom")
add_queries(
    {
        c.GL_ZOOM_X: lambda state: state.pixels.zoom[0],
        c.GL_ZOOM_Y: lambda state: state.pixels.zoom[1],
    }
)
