"""Defining and changing the images of textures from the client's pixels, and making mipmaps."""

from collections.abc import Callable
from typing import Any

from glsim.errors import InvalidOperation, InvalidValue, OutOfMemory
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum
from glsim.gl.entry import entry
from glsim.gl.memory import Data
from glsim.gl.pixel_buffers import has_source
from glsim.gl.pixel_store import capture_pixels, describe_pixels, unpack_texels
from glsim.gl.texture_levels import (
    PROXY_TARGETS,
    Place,
    check_limits,
    check_shape,
    define_level,
    find_place,
    find_region,
    has_mipmap_filter,
    make_mipmaps,
    to_internal_format,
    write_region,
)
from glsim.gl.textures import bound_texture
from glsim.pipeline.formats import FORMATS, InternalFormat
from glsim.pipeline.packing import PixelFormat, Pixels, Size
from glsim.pipeline.storage import Box
from glsim.state.dispatch import ENTRIES, Recorder
from glsim.state.machine import State
from glsim.state.textures import SHAPES, Level


def check_pixel_format(pixels: Pixels, internal: InternalFormat) -> None:
    """That pixels can be moved to or from an image."""
    if pixels.format is PixelFormat.STENCIL_INDEX:
        raise bad_enum(c.GL_STENCIL_INDEX, "format")
    if (pixels.format.is_color, pixels.format.is_integer) != (
        internal.is_color,
        internal.is_integer,
    ):
        raise InvalidOperation(
            f"GL_{pixels.format.name} pixels do not match a GL_{internal.name} texture."
        )


def _describe(state: State, dimensions: int, format: int, type: int, size: Size) -> Pixels:
    store = state.unpack if dimensions == 3 else state.unpack.flat()
    return describe_pixels(format, type, size, store)


def _define_image(
    state: State,
    dimensions: int,
    target: int,
    level: int,
    internalformat: int,
    size: Size,
    border: int,
    format: int,
    type: int,
    data: Data,
) -> None:
    place = find_place(state, target, level, dimensions, proxy=True)
    internal = to_internal_format(state, place, internalformat)
    check_shape(state, place, size, border)
    pixels = _describe(state, dimensions, format, type, size)
    check_pixel_format(pixels, internal)
    if place.is_proxy:
        try_image(place, Level(internal, size, None, border))
        return
    check_limits(place, internal, size, border)
    texels = None
    if pixels.end and has_source(state, data):
        texels = unpack_texels(state, data, pixels, internal)
    define_level(state, place, Level.new(internal, size, texels, border))


def try_image(proxy: Place, new: Level) -> None:
    try:
        check_limits(proxy, new.format, new.size, new.border)
    except (InvalidValue, OutOfMemory):
        new = Level(FORMATS["RGBA"]._replace(name="NONE", bits=(0, 0, 0, 0)), (0, 0, 0), None)
    proxy.texture.set_level(proxy.level, 0, new)


def _write_image(
    state: State,
    dimensions: int,
    target: int,
    level: int,
    box: Box,
    format: int,
    type: int,
    data: Data,
) -> None:
    place = find_place(state, target, level, dimensions)
    pixels = _describe(state, dimensions, format, type, (box.width, box.height, box.depth))
    found, box = find_region(place, box)
    check_pixel_format(pixels, found.format)
    if pixels.end:
        texels = unpack_texels(state, data, pixels, found.format)
        write_region(state, place, found, box, texels)


def _by_value(name: str, dimensions: int) -> Recorder:
    """A display list unpacks the pixels when it is compiled, and tries a proxy at once."""

    def record(state: State, *arguments: Any) -> Callable[[State], object]:
        *head, format, type, data = arguments
        item = ENTRIES[name]
        if head[0] in PROXY_TARGETS:
            item.handler(state, *arguments)
            return lambda state: None
        width, height, depth, *_ = (*head[item.parameters.index("width") :][:dimensions], 1, 1)
        kept = capture_pixels(state, data, format, type, (width, height, depth), dimensions)
        return lambda state: item.handler(state, *head, format, type, kept)

    return record


@entry(listable=True, record=_by_value("glTexImage1D", 1))
def glTexImage1D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    width: int,
    border: int,
    format: int,
    type: int,
    pixels: Data,
) -> None:
    size = (width, 1, 1)
    _define_image(state, 1, target, level, internalformat, size, border, format, type, pixels)


@entry(listable=True, record=_by_value("glTexImage2D", 2))
def glTexImage2D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    width: int,
    height: int,
    border: int,
    format: int,
    type: int,
    pixels: Data,
) -> None:
    size = (width, height, 1)
    _define_image(state, 2, target, level, internalformat, size, border, format, type, pixels)


@entry(listable=True, record=_by_value("glTexImage3D", 3))
def glTexImage3D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    width: int,
    height: int,
    depth: int,
    border: int,
    format: int,
    type: int,
    pixels: Data,
) -> None:
    size = (width, height, depth)
    _define_image(state, 3, target, level, internalformat, size, border, format, type, pixels)


@entry(listable=True, record=_by_value("glTexSubImage1D", 1))
def glTexSubImage1D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    width: int,
    format: int,
    type: int,
    pixels: Data,
) -> None:
    box = Box(xoffset, 0, 0, width, 1, 1)
    _write_image(state, 1, target, level, box, format, type, pixels)


@entry(listable=True, record=_by_value("glTexSubImage2D", 2))
def glTexSubImage2D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    yoffset: int,
    width: int,
    height: int,
    format: int,
    type: int,
    pixels: Data,
) -> None:
    box = Box(xoffset, yoffset, 0, width, height, 1)
    _write_image(state, 2, target, level, box, format, type, pixels)


@entry(listable=True, record=_by_value("glTexSubImage3D", 3))
def glTexSubImage3D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    yoffset: int,
    zoffset: int,
    width: int,
    height: int,
    depth: int,
    format: int,
    type: int,
    pixels: Data,
) -> None:
    box = Box(xoffset, yoffset, zoffset, width, height, depth)
    _write_image(state, 3, target, level, box, format, type, pixels)


@entry()
def glGenerateMipmap(state: State, target: int) -> None:
    """A box filter, on the host."""
    texture = bound_texture(state, target)
    if target == c.GL_TEXTURE_RECTANGLE or SHAPES[texture.target].fetched:
        raise bad_enum(target, "target")
    faces = range(SHAPES[texture.target].faces)
    places = [Place(texture, texture.parameters.base_level, face) for face in faces]
    bases = [place.contents for place in places]
    if not all(map(texture.has_texels, bases)):
        raise InvalidOperation(f"{places[0]} lacks an image to make mipmaps from.")
    if len({(base.size, base.format, base.border) for base in bases if base}) > 1:
        raise InvalidOperation(f"the faces of {places[0]} differ in size or format.")
    if bases[0] and not has_mipmap_filter(internal := bases[0].format):
        raise InvalidOperation(f"{places[0]} is GL_{internal.name}, whose integers have no mean.")
    for place in places:
        make_mipmaps(state, place)
    state.residency.update(texture)
