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
from glsim.pipeline.formats import BaseFormat, InternalFormat, Numbers
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.pipeline.packing import PixelFormat, Pixels
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Box, Image, Layout, Words
from glsim.state.machine import State
from glsim.state.pixels.transfer import apply_transfer


def read_image(state: State, format: PixelFormat) -> Image:
    """The buffer of the read framebuffer that pixels of a format come from."""
    framebuffer = state.read_framebuffer
    images = {
        PixelFormat.DEPTH_COMPONENT: framebuffer.target.depth,
        PixelFormat.STENCIL_INDEX: framebuffer.target.stencil,
    }
    image = images.get(format, framebuffer.read_color)
    if image is None:
        hint = " Choose one with glReadBuffer." if format.is_color else ""
        raise InvalidOperation(f"there is no buffer to read GL_{format.name} from.{hint}")
    return image


def read_values(state: State, image: Image, rect: Rect, format: PixelFormat) -> Numbers:
    """RGBA, or one depth or stencil value, for each pixel after the pixel transfer."""
    values = formats.from_texels(_read(state, image, rect), image.layout)
    if not state.pixels.transfer.changes(format):
        return values
    values = apply_transfer(state.pixels.transfer, values, format)
    return formats.clamp(values) if image.layout is Layout.UNORM8 else values


def read_texels(
    state: State, x: int, y: int, width: int, height: int, internal: InternalFormat
) -> Words:
    """For glCopyTex*. What lies outside the framebuffer is zeros."""
    is_depth = internal.base is BaseFormat.DEPTH_COMPONENT
    format = PixelFormat.DEPTH_COMPONENT if is_depth else PixelFormat.RGBA
    image = read_image(state, format)
    texels = np.zeros((1, height, width, internal.layout.words), np.uint32)
    inside, place = _inside(state, Rect(x, y, width, height))
    if not inside.width:
        return texels
    if image.layout is internal.layout is Layout.UNORM8 and not state.pixels.transfer.changes(
        format
    ):
        rgba = formats.texels_to_bytes(_read(state, image, inside))
        stored = formats.rearrange(rgba, "rgba", internal.base.value, 255)
        texels[place] = formats.bytes_to_texels(stored)
    else:
        texels[place] = formats.widen(read_values(state, image, inside, format), internal)
    return texels


def _inside(state: State, rect: Rect) -> tuple[Rect, tuple[slice, ...]]:
    """The part of a rectangle that the framebuffer has, and its place in the rectangle's array."""
    inside = rect.intersection(state.read_framebuffer.bounds)
    place = Box(inside.x - rect.x, inside.y - rect.y, 0, inside.width, inside.height, 1)
    return inside, place.slices


def _read(state: State, image: Image, rect: Rect) -> Words:
    return state.queue.read(image, Box(rect.x, rect.y, 0, rect.width, rect.height, 1))


def _elements(state: State, image: Image, rect: Rect, pixels: Pixels) -> NDArray[Any]:
    is_luminance = "l" in pixels.format.value
    if not (is_luminance or state.pixels.transfer.changes(pixels.format)):
        return packing.pack(_read(state, image, rect), image.layout, pixels.format, pixels.type)
    values = read_values(state, image, rect, pixels.format)
    if is_luminance:
        with np.errstate(invalid="ignore"):
            values[..., 0] = formats.clamp(values[..., 0] + values[..., 1] + values[..., 2])
    return packing.encode(values, pixels.format, pixels.type)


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
    image = read_image(state, described.format)
    inside, place = _inside(state, Rect(x, y, width, height))

    def fill(elements: NDArray[Any]) -> None:
        if inside.width:
            elements[place] = _elements(state, image, inside, described)

    return deliver_pixels(state, described, pixels, fill)
