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
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.pipeline.packing import PixelFormat, Pixels
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Box, Image, Layout, Words
from glsim.state.machine import State


def read_image(state: State, format: PixelFormat) -> Image:
    """The buffer of the read framebuffer that pixels of a format come from."""
    framebuffer = state.read_framebuffer
    images = {
        PixelFormat.DEPTH_COMPONENT: framebuffer.target.depth,
        PixelFormat.STENCIL_INDEX: framebuffer.target.stencil,
    }
    image = images.get(format, framebuffer.read_color)
    if image is None:
        raise InvalidOperation(f"the framebuffer has no buffer to read GL_{format.name} from.")
    return image


def _elements(texels: Words, layout: Layout, pixels: Pixels) -> NDArray[Any]:
    if "l" not in pixels.format.value:
        return packing.pack(texels, layout, pixels.format, pixels.type)
    rgba = formats.from_texels(texels, layout)
    with np.errstate(invalid="ignore"):
        rgba[..., 0] = formats.clamp(rgba[..., 0] + rgba[..., 1] + rgba[..., 2])
    return packing.encode(rgba, pixels.format, pixels.type)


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
    inside = Rect(x, y, width, height).intersection(state.read_framebuffer.bounds)

    def fill(elements: NDArray[Any]) -> None:
        if inside.width:
            box = Box(inside.x, inside.y, 0, inside.width, inside.height, 1)
            place = box._replace(x=box.x - x, y=box.y - y).slices
            elements[place] = _elements(state.queue.read(image, box), image.layout, described)

    return deliver_pixels(described, pixels, fill)
