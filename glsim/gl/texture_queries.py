"""Reading the images of textures, and their sizes and formats."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim.errors import InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, choose, constant
from glsim.gl.entry import entry
from glsim.gl.memory import Data
from glsim.gl.pixel_store import deliver_pixels, describe_pixels
from glsim.gl.tables import answer
from glsim.gl.texture_images import check_pixel_format
from glsim.gl.texture_levels import find_place
from glsim.pipeline import formats, packing
from glsim.pipeline.formats import FORMATS, BaseFormat
from glsim.state.machine import State
from glsim.state.textures import SHAPES, Level

_UNDEFINED = Level(FORMATS["RGBA"]._replace(bits=(0, 0, 0, 0)), (0, 0, 0), None)

# The components that each base format has. Reading gives luminance and intensity in red alone.
_COMPONENTS = {
    BaseFormat.RED: "RED",
    BaseFormat.RG: "RED GREEN",
    BaseFormat.RGB: "RED GREEN BLUE",
    BaseFormat.RGBA: "RED GREEN BLUE ALPHA",
    BaseFormat.ALPHA: "ALPHA",
    BaseFormat.LUMINANCE: "LUMINANCE",
    BaseFormat.LUMINANCE_ALPHA: "LUMINANCE ALPHA",
    BaseFormat.INTENSITY: "INTENSITY",
    BaseFormat.DEPTH_COMPONENT: "DEPTH",
}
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

    def fill(elements: NDArray[Any]) -> None:
        values = formats.from_texels(found.texels(state.queue), found.format.layout)
        values = formats.rearrange(values, "rgba", _READ_AS.get(found.format.base, "rgba"))
        elements[...] = packing.encode(values, described.format, described.type)

    return deliver_pixels(state, described, pixels, fill)


def _level_parameters(level: Level) -> dict[int, int]:
    internal = level.format
    values = {
        c.GL_TEXTURE_WIDTH: level.size[0],
        c.GL_TEXTURE_HEIGHT: level.size[1],
        c.GL_TEXTURE_DEPTH: level.size[2],
        c.GL_TEXTURE_INTERNAL_FORMAT: constant(internal.name),
        c.GL_TEXTURE_BORDER: level.border,
        c.GL_TEXTURE_COMPRESSED: False,
        c.GL_TEXTURE_STENCIL_SIZE: 0,
        c.GL_TEXTURE_SHARED_SIZE: 0,
    }
    type = constant(internal.type.name)
    for component in {name for names in _COMPONENTS.values() for name in names.split()}:
        bits = internal.size(component)
        values[constant(f"TEXTURE_{component}_SIZE")] = bits
        values[constant(f"TEXTURE_{component}_TYPE")] = type if bits else c.GL_NONE
    return values


class _LevelGetter:
    def __init__(self, dtype: type) -> None:
        self.dtype = dtype

    def get(self, state: State, target: int, level: int, pname: int, params: Data = None) -> Any:
        place = find_place(state, target, level, proxy=True)
        if pname == c.GL_TEXTURE_COMPRESSED_IMAGE_SIZE:
            raise InvalidOperation(f"{place} is not compressed.")
        values = _level_parameters(place.contents or _UNDEFINED)
        return answer(choose(values, pname, "pname"), self.dtype, params)


glGetTexLevelParameteriv = entry("glGetTexLevelParameteriv")(_LevelGetter(np.int32).get)
glGetTexLevelParameterfv = entry("glGetTexLevelParameterfv")(_LevelGetter(np.float32).get)
