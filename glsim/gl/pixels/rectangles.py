"""Drawing bitmaps and pixel rectangles at the raster position."""

from collections.abc import Callable

import numpy as np

from glsim.errors import ArgumentError
from glsim.gl import constants as c
from glsim.gl.checks import check_range, check_sizes, choose
from glsim.gl.entry import entry
from glsim.gl.memory import Data
from glsim.gl.pixel_buffers import has_source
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
from glsim.gl.read_pixels import read_image, read_values
from glsim.gl.tables import add_field_attributes, add_queries
from glsim.pipeline.formats import FORMATS
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.pipeline.packing import PixelFormat, Pixels, PixelType
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Image, Layout
from glsim.pipeline.texture import TextureBinding
from glsim.state.builtin_uniforms import floats
from glsim.state.machine import State
from glsim.state.memo import remember
from glsim.state.pixels import rectangles
from glsim.state.pixels.copies import copy_rectangle
from glsim.state.pixels.group import RasterPosition, unpack_vector
from glsim.state.pixels.placement import Source, as_texture
from glsim.state.vertex_arrays import COLOR, TEXTURE_COORDINATE

_KEPT_GLYPHS = 4096
_LARGEST_GLYPH = 4096  # in bytes. A larger bitmap is kept only by a display list.

_RGBA8 = FORMATS["RGBA8"]
_SOURCES = {PixelFormat.DEPTH_COMPONENT: Source.DEPTH, PixelFormat.STENCIL_INDEX: Source.STENCIL}
_COPIED = {
    c.GL_COLOR: PixelFormat.RGBA,
    c.GL_DEPTH: PixelFormat.DEPTH_COMPONENT,
    c.GL_STENCIL: PixelFormat.STENCIL_INDEX,
}


def _check_size(width: int, height: int) -> None:
    if not (0 <= width <= MAX_TARGET_SIZE and 0 <= height <= MAX_TARGET_SIZE):
        check_range(width, 0, MAX_TARGET_SIZE, "width")
        check_range(height, 0, MAX_TARGET_SIZE, "height")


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


def _image(state: State, data: Data, pixels: Pixels, source: Source) -> TextureBinding:
    """A display list keeps its texture for as long as the pixel transfer stays the same."""
    if not isinstance(data, Captured):
        return _new_image(state, data, pixels, source)
    transfer = state.pixels.transfer if state.pixels.transfer.changes(pixels.format) else None
    if data.derived is None or data.derived[0] is not transfer:
        data.derived = (transfer, _new_image(state, data, pixels, source))
    kept: TextureBinding = data.derived[1]
    return kept


def _new_image(state: State, data: Data, pixels: Pixels, source: Source) -> TextureBinding:
    if not has_source(state, data):
        raise ArgumentError("`pixels` must be an array, not a null pointer.")
    is_bytes = source is Source.COLOR and pixels.type is PixelType.UNSIGNED_BYTE
    if is_bytes and not state.pixels.transfer.changes(pixels.format):
        texels = unpack_texels(state, data, pixels, _RGBA8)
        return rectangles.texture_of(state, texels, Layout.UNORM8)
    return rectangles.values_texture(state, unpack_values(state, data, pixels), source)


def _draw_pixels(
    state: State, width: int, height: int, format: int, type: int, pixels: Data
) -> None:
    _check_size(width, height)
    described = describe_pixels(format, type, (width, height, 1), state.unpack.flat())
    source = _SOURCES.get(described.format, Source.COLOR)
    image = _image(state, pixels, described, source) if width and height else None
    if _is_drawn(state, c.GL_DRAW_PIXEL_TOKEN) and image:
        rectangles.draw_image(state, source, image)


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
    image, source = read_image(state, format), _SOURCES.get(format, Source.COLOR)
    inside = Rect(x, y, width, height).intersection(state.read_framebuffer.bounds)
    if not (_is_drawn(state, c.GL_COPY_PIXEL_TOKEN) and inside.width):
        return
    # A draw cannot sample a stencil buffer, and the pixel transfer runs on the host.
    if source is Source.STENCIL or state.pixels.transfer.changes(format):
        values = read_values(state, image, inside, format)
        texture = rectangles.values_texture(state, values, source)
    else:
        layout = Layout.UNORM8 if image.layout is Layout.UNORM8 else Layout.FLOAT32
        copy = Image(layout, inside.width, inside.height)
        state.queue.charge(4 * layout.words * inside.width * inside.height)
        copy_rectangle(state.queue, image, inside, copy)
        texture = as_texture(copy)
    rectangles.draw_image(state, source, texture, inside.x - x, inside.y - y)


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
