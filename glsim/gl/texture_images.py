"""Defining and changing the images of textures."""

from glsim.errors import InvalidOperation, InvalidValue, Unsupported
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_range, check_sizes, choose, constant, enum_name
from glsim.gl.entry import entry
from glsim.gl.memory import Data, is_null
from glsim.gl.pixel_store import client_pixels, describe_pixels
from glsim.gl.tables import EXTENSIONS, add_constants
from glsim.gl.textures import bound_texture
from glsim.glsl.program import TextureTarget
from glsim.pipeline import formats, packing
from glsim.pipeline.commands import WriteImage
from glsim.pipeline.formats import BaseFormat, InternalFormat
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.pipeline.packing import PixelFormat, Pixels, Size
from glsim.pipeline.storage import Box
from glsim.state import mipmaps
from glsim.state.machine import State
from glsim.state.textures import SHAPES, Level, Texture

MAX_LEVEL = MAX_TARGET_SIZE.bit_length() - 1

# The texture and face that each target of glTexImage* names.
_IMAGE_TARGETS = {c.GL_TEXTURE_2D: (TextureTarget.TEXTURE_2D, 0)}

_FORMATS = {constant(internal.name): internal for internal in formats.INTERNAL_FORMATS}
_BY_COMPONENTS = {1: c.GL_LUMINANCE, 2: c.GL_LUMINANCE_ALPHA, 3: c.GL_RGB, 4: c.GL_RGBA}
_CORE_BASES = ("RED", "RG", "RGB", "RGBA", "DEPTH_COMPONENT")


def find_face(
    state: State, target: int, level: int, dimensions: int | None = None
) -> tuple[Texture, int]:
    kind, face = choose(_IMAGE_TARGETS, target, "target", "TextureTarget")
    if dimensions not in (None, SHAPES[kind].dimensions):
        raise bad_enum(target, "target")
    check_range(level, 0, MAX_LEVEL, "level")
    return state.textures.current(kind), face


def to_internal_format(state: State, value: int) -> InternalFormat:
    internal = _FORMATS.get(value if state.core else _BY_COMPONENTS.get(value, value))
    if internal is None:
        error = bad_enum(value, "internalformat", group="InternalFormat")
        raise error if isinstance(error, Unsupported) else InvalidValue(error.reason)
    if state.core and internal.base.name not in _CORE_BASES:
        raise InvalidValue(f"the core profile has no {enum_name(value)} textures. Use GL_RED.")
    return internal


def check_pixel_format(pixels: Pixels, internal: InternalFormat) -> None:
    """That pixels can be moved to or from an image."""
    if pixels.format is PixelFormat.STENCIL_INDEX:
        raise bad_enum(c.GL_STENCIL_INDEX, "format")
    if pixels.format.is_color == (internal.base is BaseFormat.DEPTH_COMPONENT):
        raise InvalidOperation(
            f"GL_{pixels.format.name} pixels do not match a GL_{internal.name} texture."
        )


def _describe(state: State, texture: Texture, format: int, type: int, size: Size) -> Pixels:
    store = state.unpack if SHAPES[texture.target].dimensions == 3 else state.unpack.flat()
    return describe_pixels(format, type, size, store)


def _replace_level(state: State, texture: Texture, level: int, face: int, new: Level) -> None:
    old = texture.levels.get((level, face))
    texture.set_level(level, face, new)
    state.queue.charge(old.bytes if old else 0)


def define_image(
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
    """glTexImage, for any number of dimensions."""
    texture, face = find_face(state, target, level, dimensions)
    internal = to_internal_format(state, internalformat)
    for argument, side in zip(("width", "height", "depth"), size, strict=True):
        check_range(side, 0, MAX_TARGET_SIZE >> level, argument)
    check_range(border, 0, 0 if state.core else 1, "border")
    if border:
        raise Unsupported("glsim does not implement texture borders.")
    pixels = _describe(state, texture, format, type, size)
    check_pixel_format(pixels, internal)
    texels = None
    if pixels.end and not is_null(data):
        texels = packing.unpack(client_pixels(data, pixels), pixels, internal)
    _replace_level(state, texture, level, face, Level.new(internal, size, texels))


def write_image(
    state: State,
    dimensions: int,
    target: int,
    level: int,
    box: Box,
    format: int,
    type: int,
    data: Data,
) -> None:
    """glTexSubImage, for any number of dimensions."""
    texture, face = find_face(state, target, level, dimensions)
    pixels = _describe(state, texture, format, type, (box.width, box.height, box.depth))
    check_sizes(width=box.width, height=box.height, depth=box.depth)
    found = texture.levels.get((level, face))
    if found is None:
        raise InvalidOperation(f"level {level} of texture {texture.name} has no image yet.")
    for axis, start, length, side in zip("xyz", box[:3], box[3:], found.size, strict=True):
        if start < 0 or start + length > side:
            raise InvalidValue(
                f"the region spans {start}..{start + length} in {axis}, but level {level} of "
                f"texture {texture.name} spans 0..{side}."
            )
    check_pixel_format(pixels, found.format)
    if pixels.end and found.image:
        texels = packing.unpack(client_pixels(data, pixels), pixels, found.format)
        found.written = True
        state.queue.add(WriteImage(found.image, box, texels), texels.nbytes)


@entry(listable=True)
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
    define_image(state, 2, target, level, internalformat, size, border, format, type, pixels)


@entry(listable=True)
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
    write_image(state, 2, target, level, box, format, type, pixels)


@entry()
def glGenerateMipmap(state: State, target: int) -> None:
    texture = bound_texture(state, target)
    base_level = texture.parameters.base_level
    for face in range(SHAPES[texture.target].faces):
        base = texture.levels.get((base_level, face))
        if base is None or base.image is None:
            raise InvalidOperation(
                f"level {base_level} of texture {texture.name} has no image to make mipmaps from."
            )
        texels = base.texels(state.queue)
        for level, size in texture.mipmap_sizes(base.size).items():
            texels = mipmaps.shrink(texels, base.format, size)
            _replace_level(state, texture, level, face, Level.new(base.format, size, texels))


add_constants({c.GL_MAX_TEXTURE_SIZE: MAX_TARGET_SIZE, c.GL_NUM_COMPRESSED_TEXTURE_FORMATS: 0})
EXTENSIONS.append("GL_ARB_texture_non_power_of_two")
