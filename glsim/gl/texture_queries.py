"""Reading the images of textures, and their sizes and formats."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim.errors import InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_core_enum, choose, constant
from glsim.gl.entry import entry
from glsim.gl.memory import Data
from glsim.gl.pixel_store import deliver_pixels, describe_pixels
from glsim.gl.tables import answer
from glsim.gl.texture_buffers import source_name
from glsim.gl.texture_images import check_pixel_format
from glsim.gl.texture_levels import find_place
from glsim.pipeline import formats, packing, rgtc
from glsim.pipeline.formats import FORMATS, BaseFormat, InternalFormat
from glsim.pipeline.packing import PixelFormat, Pixels
from glsim.pipeline.storage import Words
from glsim.state.machine import State
from glsim.state.textures import SHAPES, Level

_UNDEFINED = Level(FORMATS["RGBA"]._replace(bits=(0, 0, 0, 0)), (0, 0, 0), None)

_COMPONENTS = dict.fromkeys(name for base in BaseFormat for name in base.components)

# Reading gives luminance and intensity in red alone.
_READ_AS = {
    BaseFormat.LUMINANCE: "r001",
    BaseFormat.LUMINANCE_ALPHA: "r00a",
    BaseFormat.INTENSITY: "r001",
}


@entry()
def glGetTexImage(
    state: State, target: int, level: int, format: int, type: int, pixels: Data = None
) -> Any:
    """Fills and returns `pixels`, or returns new memory as glReadPixels does."""
    place = find_place(state, target, level)
    found = place.contents or _UNDEFINED
    store = state.pack if SHAPES[place.texture.target].dimensions == 3 else state.pack.flat()
    described = describe_pixels(format, type, found.size, store)
    if described.format.is_index:
        raise bad_enum(format, "format")
    if found.image:
        check_pixel_format(described, found.format)
        if described.format is PixelFormat.DEPTH_STENCIL and not found.stencil:
            raise InvalidOperation(f"{place} is GL_{found.format.name}, which has no stencil.")

    def fill(elements: NDArray[Any]) -> None:
        elements[...] = _elements(found.texels(state.queue), found.format, described)

    return deliver_pixels(state, described, pixels, fill)


def _elements(texels: Words, internal: InternalFormat, pixels: Pixels) -> NDArray[Any]:
    if not (internal.has_stencil or internal.is_signed or internal.base in _READ_AS):
        return packing.pack(texels, internal.layout, pixels.format, pixels.type)
    values = formats.narrow(texels, internal)
    values = formats.rearrange(values, "rgba", _READ_AS.get(internal.base, "rgba"))
    if pixels.format is PixelFormat.DEPTH_COMPONENT:
        values = values[..., :1]
    return packing.encode(values, pixels.format, pixels.type)


def _level_parameters(level: Level) -> dict[int, int]:
    internal = level.format
    values = {
        c.GL_TEXTURE_WIDTH: level.size[0],
        c.GL_TEXTURE_HEIGHT: level.size[1],
        c.GL_TEXTURE_DEPTH: level.size[2],
        c.GL_TEXTURE_INTERNAL_FORMAT: constant(internal.name),
        c.GL_TEXTURE_BORDER: level.border,
        c.GL_TEXTURE_COMPRESSED: internal.block_bytes > 0,
        c.GL_TEXTURE_COMPRESSED_IMAGE_SIZE: prod(rgtc.blocks_shape(level.size, internal)),
        c.GL_TEXTURE_SHARED_SIZE: internal.shared_bits,
        c.GL_TEXTURE_SAMPLES: level.samples if level.samples > 1 else 0,
        c.GL_TEXTURE_FIXED_SAMPLE_LOCATIONS: level.fixed_locations,
    }
    for component in _COMPONENTS:
        bits = values[constant(f"TEXTURE_{component}_SIZE")] = internal.size(component)
        if component != "STENCIL":
            type = constant(internal.type.name) if bits else c.GL_NONE
            values[constant(f"TEXTURE_{component}_TYPE")] = type
    return values


class _LevelGetter:
    def __init__(self, dtype: type) -> None:
        self.dtype = dtype

    def get(self, state: State, target: int, level: int, pname: int, params: Data = None) -> Any:
        place = find_place(state, target, level, proxy=True, multisample=None)
        found = place.contents or _UNDEFINED
        if pname == c.GL_TEXTURE_COMPRESSED_IMAGE_SIZE and (
            place.is_proxy or not found.format.block_bytes
        ):
            raise InvalidOperation(f"{place} holds no compressed image.")
        if state.core:
            check_core_enum(pname, "pname")
        values = _level_parameters(found)
        values[c.GL_TEXTURE_BUFFER_DATA_STORE_BINDING] = source_name(place.texture)
        return answer(choose(values, pname, "pname"), self.dtype, params)


glGetTexLevelParameteriv = entry("glGetTexLevelParameteriv")(_LevelGetter(np.int32).get)
glGetTexLevelParameterfv = entry("glGetTexLevelParameterfv")(_LevelGetter(np.float32).get)
