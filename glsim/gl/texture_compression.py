"""Compressed images, in the RGTC formats. A generic format, such as GL_COMPRESSED_RGB, is for
glTexImage*, which stores it uncompressed."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from glsim.errors import InvalidEnum, InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import check_sizes, enum_name
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_numbers, writing
from glsim.gl.pixel_buffers import (
    NO_PIXELS,
    has_source,
    pack_destination,
    packs_to_buffer,
    unpack_source,
)
from glsim.gl.pixel_store import Captured
from glsim.gl.tables import EXTENSIONS, add_constants
from glsim.gl.texture_images import try_image
from glsim.gl.texture_levels import (
    INTERNAL_FORMATS,
    PROXY_TARGETS,
    Place,
    check_limits,
    check_shape,
    define_level,
    find_place,
    find_region,
    to_internal_format,
    write_blocks,
)
from glsim.pipeline import rgtc
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.packing import Bytes, Size
from glsim.pipeline.storage import Box
from glsim.state.dispatch import ENTRIES, Recorder
from glsim.state.machine import State
from glsim.state.textures import Level


def _compressed_format(state: State, place: Place, value: int) -> InternalFormat:
    if value not in INTERNAL_FORMATS or not INTERNAL_FORMATS[value].block_bytes:
        raise InvalidEnum(
            f"{enum_name(value)} is not an RGTC format, and glsim decodes no other. Decompress the "
            "image, and give it to glTexImage*."
        )
    return to_internal_format(state, place, value)


def _check_size(internal: InternalFormat, size: Size, given: int) -> None:
    if given != (needed := prod(rgtc.blocks_shape(size, internal))):
        raise InvalidValue(f"`imageSize` is {given}, but the image's blocks have {needed} bytes.")


def _copy_of(state: State, data: Data, size: int) -> Bytes:
    if isinstance(data, Captured):
        return data.elements.copy()
    check_sizes(imageSize=size)
    data = unpack_source(state, data, size)
    if isinstance(data, np.ndarray):  # whose bytes are meant, whatever its type
        data = data.tobytes()
    return as_numbers(data, "data", size, np.uint8).copy()


def _define(
    state: State,
    dimensions: int,
    target: int,
    level: int,
    internalformat: int,
    size: Size,
    border: int,
    length: int,
    data: Data,
) -> None:
    place = find_place(state, target, level, dimensions, proxy=True)
    internal = _compressed_format(state, place, internalformat)
    check_shape(state, place, size, border)
    _check_size(internal, size, length)
    if place.is_proxy:
        try_image(place, Level(internal, size, None, border))
        return
    check_limits(place, internal, size, border)
    if length and has_source(state, data):
        blocks = _copy_of(state, data, length).reshape(rgtc.blocks_shape(size, internal))
        define_level(state, place, Level.compressed(internal, size, blocks))
    else:
        define_level(state, place, Level.new(internal, size))


def _write(
    state: State,
    dimensions: int,
    target: int,
    level: int,
    box: Box,
    format: int,
    length: int,
    data: Data,
) -> None:
    place = find_place(state, target, level, dimensions)
    internal = _compressed_format(state, place, format)
    found, box = find_region(place, box)
    if internal != found.format:
        raise InvalidOperation(f"{place} is GL_{found.format.name}, not {enum_name(format)}.")
    _check_size(internal, box[3:], length)
    if length:
        blocks = _copy_of(state, data, length).reshape(rgtc.blocks_shape(box[3:], internal))
        write_blocks(state, place, found, box, blocks)


def _by_value(name: str) -> Recorder:
    """A display list takes the blocks when it is compiled, and tries a proxy at once."""

    def record(state: State, *arguments: Any) -> Callable[[State], object]:
        *head, length, data = arguments
        handler = ENTRIES[name].handler
        if head[0] in PROXY_TARGETS:
            handler(state, *arguments)
            return lambda state: None
        kept = Captured(_copy_of(state, data, length)) if has_source(state, data) else NO_PIXELS
        return lambda state: handler(state, *head, length, kept)

    return record


@entry(listable=True, record=_by_value("glCompressedTexImage1D"))
def glCompressedTexImage1D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    width: int,
    border: int,
    imageSize: int,
    data: Data,
) -> None:
    size = (width, 1, 1)
    _define(state, 1, target, level, internalformat, size, border, imageSize, data)


@entry(listable=True, record=_by_value("glCompressedTexImage2D"))
def glCompressedTexImage2D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    width: int,
    height: int,
    border: int,
    imageSize: int,
    data: Data,
) -> None:
    size = (width, height, 1)
    _define(state, 2, target, level, internalformat, size, border, imageSize, data)


@entry(listable=True, record=_by_value("glCompressedTexImage3D"))
def glCompressedTexImage3D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    width: int,
    height: int,
    depth: int,
    border: int,
    imageSize: int,
    data: Data,
) -> None:
    size = (width, height, depth)
    _define(state, 3, target, level, internalformat, size, border, imageSize, data)


@entry(listable=True, record=_by_value("glCompressedTexSubImage1D"))
def glCompressedTexSubImage1D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    width: int,
    format: int,
    imageSize: int,
    data: Data,
) -> None:
    box = Box(xoffset, 0, 0, width, 1, 1)
    _write(state, 1, target, level, box, format, imageSize, data)


@entry(listable=True, record=_by_value("glCompressedTexSubImage2D"))
def glCompressedTexSubImage2D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    yoffset: int,
    width: int,
    height: int,
    format: int,
    imageSize: int,
    data: Data,
) -> None:
    box = Box(xoffset, yoffset, 0, width, height, 1)
    _write(state, 2, target, level, box, format, imageSize, data)


@entry(listable=True, record=_by_value("glCompressedTexSubImage3D"))
def glCompressedTexSubImage3D(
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
    imageSize: int,
    data: Data,
) -> None:
    box = Box(xoffset, yoffset, zoffset, width, height, depth)
    _write(state, 3, target, level, box, format, imageSize, data)


@entry()
def glGetCompressedTexImage(state: State, target: int, level: int, img: Data = None) -> Any:
    """Fills and returns `img`. Without it, returns an array of bytes."""
    place = find_place(state, target, level)
    if place.contents is None or place.contents.blocks is None:
        raise InvalidOperation(f"{place} holds no compressed image.")
    blocks = place.contents.blocks.reshape(-1)
    if packs_to_buffer(state):
        with pack_destination(state, img, len(blocks)) as memory:
            memory[:] = blocks
        return None
    if img is None:
        return blocks.copy()
    with writing(img, "img", len(blocks)) as memory:
        memory[:] = blocks
    return img


# The list is of formats for any picture, which RGTC's are not.
add_constants({c.GL_NUM_COMPRESSED_TEXTURE_FORMATS: 0, c.GL_COMPRESSED_TEXTURE_FORMATS: ()})
EXTENSIONS.append("GL_ARB_texture_compression_rgtc")
