"""What the calls that define or change an image share: finding its level, checking its format and
size, and storing its texels."""

from math import prod
from typing import NamedTuple

from glsim.errors import InvalidEnum, InvalidOperation, InvalidValue, OutOfMemory
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_range, check_sizes, choose, constant, enum_name
from glsim.gl.tables import EXTENSIONS, add_constants
from glsim.gl.textures import BINDING_POINTS
from glsim.glsl.program import TextureTarget
from glsim.pipeline import formats, rgtc
from glsim.pipeline.commands import WriteImage
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.limits import MAX_BUFFER_BYTES, MAX_TARGET_SIZE
from glsim.pipeline.packing import Bytes, Size
from glsim.pipeline.storage import Box, Layout, Words
from glsim.state import mipmaps
from glsim.state.machine import State
from glsim.state.textures import SHAPES, Level, Texture, split_stencil

MAX_DEPTH = 2048  # the side of a 3D texture, and the layers of an array

PROXY_TARGETS = {point.proxy: point.target for point in BINDING_POINTS.values() if point.proxy}

# The texture and the face that each target of glTexImage* names.
IMAGE_TARGETS = {
    **{name: (kind, 0) for name, (kind, *_) in BINDING_POINTS.items() if SHAPES[kind].faces == 1},
    **{c.GL_TEXTURE_CUBE_MAP_POSITIVE_X + face: (TextureTarget.CUBE, face) for face in range(6)},
}

# A generic compressed format stands for its base format.
_GENERIC = (
    "RED RG RGB RGBA ALPHA LUMINANCE LUMINANCE_ALPHA INTENSITY SRGB SRGB_ALPHA SLUMINANCE "
    "SLUMINANCE_ALPHA"
)
INTERNAL_FORMATS = {constant(name): internal for name, internal in formats.FORMATS.items()}
_FORMATS = {value: each for value, each in INTERNAL_FORMATS.items() if each.layout != Layout.UINT}
_FORMATS |= {constant(f"COMPRESSED_{name}"): formats.FORMATS[name] for name in _GENERIC.split()}
_COMPRESSIBLE = (TextureTarget.TEXTURE_2D, TextureTarget.ARRAY_2D, TextureTarget.CUBE)
_BY_COMPONENTS = {1: c.GL_LUMINANCE, 2: c.GL_LUMINANCE_ALPHA, 3: c.GL_RGB, 4: c.GL_RGBA}


class Place(NamedTuple):
    """Where one image belongs."""

    texture: Texture
    level: int
    face: int
    is_proxy: bool = False

    @property
    def contents(self) -> Level | None:
        return self.texture.levels.get((self.level, self.face))

    def __str__(self) -> str:
        return f"level {self.level} of texture {self.texture.name}"


def find_place(
    state: State,
    target: int,
    level: int,
    dimensions: int | None = None,
    proxy: bool = False,
    multisample: bool | None = False,
) -> Place:
    """`proxy` says whether the call takes a proxy target. With `multisample` None, it takes
    targets of every kind, and the buffer target too."""
    if proxy and target in PROXY_TARGETS:
        place = Place(state.textures.proxies[PROXY_TARGETS[target]], level, 0, is_proxy=True)
    elif target == c.GL_TEXTURE_CUBE_MAP or target in PROXY_TARGETS:
        raise bad_enum(target, "target")
    else:
        kind, face = choose(IMAGE_TARGETS, target, "target")
        place = Place(state.textures.current(kind), level, face)
    kind = place.texture.target
    shape = SHAPES[kind]
    suits = multisample is None or (
        shape.fetched == multisample and kind is not TextureTarget.BUFFER
    )
    if not suits or dimensions not in (None, shape.dimensions):
        raise bad_enum(target, "target")
    check_level(kind, level)
    state.draw_framebuffer.settle(place.texture)
    return place


def check_level(kind: TextureTarget, level: int) -> None:
    has_one = SHAPES[kind].fetched or kind is TextureTarget.RECTANGLE
    last_level = 0 if has_one else _longest_side(kind).bit_length() - 1
    check_range(level, 0, last_level, "level")


def _longest_side(kind: TextureTarget) -> int:
    return MAX_DEPTH if kind is TextureTarget.TEXTURE_3D else MAX_TARGET_SIZE


def to_internal_format(state: State, place: Place, value: int) -> InternalFormat:
    internal = _FORMATS.get(value if state.core else _BY_COMPONENTS.get(value, value))
    if internal is None:
        raise InvalidValue(bad_enum(value, "internalformat").reason)
    if state.core and internal.is_legacy:
        raise InvalidValue(f"the core profile has no {enum_name(value)} textures. Use GL_RED.")
    is_volume = place.texture.target is TextureTarget.TEXTURE_3D
    if is_volume and internal.has_depth:
        raise InvalidOperation("a 3D texture cannot hold depth. Use GL_TEXTURE_2D_ARRAY.")
    if internal.block_bytes and place.texture.target not in _COMPRESSIBLE:
        raise InvalidEnum(f"{enum_name(value)} is for 2D textures, their arrays and cube maps.")
    return internal


def check_shape(state: State, place: Place, size: Size, border: int) -> None:
    """The rules that hold for a proxy too."""
    kind = place.texture.target
    check_sizes(width=size[0], height=size[1], depth=size[2])
    check_range(border, 0, 0 if state.core or kind is TextureTarget.RECTANGLE else 1, "border")
    if min(size[: SHAPES[kind].filtered]) < 2 * border:
        raise InvalidValue("the size must include the border, which is a texel at each end.")
    if kind is TextureTarget.CUBE and size[0] != size[1]:
        raise InvalidValue(f"the size is {size[0]}×{size[1]}, but a cube map's faces are square.")


def check_limits(place: Place, internal: InternalFormat, size: Size, border: int) -> None:
    """The rules that a proxy reports on."""
    kind = place.texture.target
    if border and internal.block_bytes:
        raise InvalidOperation("a compressed image cannot have a border.")
    longest = (_longest_side(kind) >> place.level) + 2 * border
    for axis, argument in enumerate(("width", "height", "depth")):
        check_range(size[axis], 0, longest if axis < SHAPES[kind].filtered else MAX_DEPTH, argument)
    check_bytes(internal, size)


def check_bytes(internal: InternalFormat, size: Size, samples: int = 1) -> None:
    if (needed := prod(size) * samples * internal.layout.words * 4) > MAX_BUFFER_BYTES:
        raise OutOfMemory(
            f"The image needs {needed:,} bytes, but the most is {MAX_BUFFER_BYTES:,}."
        )


def find_region(place: Place, box: Box) -> tuple[Level, Box]:
    """The image that a sub-image call changes, and the box counted from its border's corner."""
    check_sizes(width=box.width, height=box.height, depth=box.depth)
    found = place.contents
    if found is None:
        raise InvalidOperation(f"{place} has no image yet.")
    borders = place.texture.borders(found.border)
    for axis, start, length, side, border in zip(
        "xyz", box[:3], box[3:], found.size, borders, strict=True
    ):
        if start < -border or start + length > side - border:
            raise InvalidValue(
                f"the region spans {start}..{start + length} in {axis}, but {place} spans "
                f"{-border}..{side - border}."
            )
        is_whole = start % rgtc.BLOCK == 0 and (length % rgtc.BLOCK == 0 or start + length == side)
        if found.format.block_bytes and axis != "z" and not is_whole:
            raise InvalidOperation(
                f"the region spans {start}..{start + length} in {axis}, but {place} is compressed "
                f"in blocks of {rgtc.BLOCK}×{rgtc.BLOCK}."
            )
    return found, Box(box.x + borders[0], box.y + borders[1], box.z + borders[2], *box[3:])


def define_level(state: State, place: Place, new: Level) -> None:
    _replace(state, place, new)
    _follow_base_level(state, place)
    state.residency.update(place.texture)


def write_region(state: State, place: Place, found: Level, box: Box, texels: Words) -> None:
    """The texels are as `formats.widen` gives them."""
    if found.format.block_bytes:
        write_blocks(state, place, found, box, rgtc.encode(texels, found.format))
    else:
        _write(state, place, found, box, texels)


def write_blocks(state: State, place: Place, found: Level, box: Box, blocks: Bytes) -> None:
    assert found.blocks is not None
    layers, rows, columns, _ = blocks.shape
    where = Box(box.x // rgtc.BLOCK, box.y // rgtc.BLOCK, box.z, columns, rows, layers)
    found.blocks[where.slices] = blocks
    _write(state, place, found, box, rgtc.decode(blocks, box[3:], found.format))


def _write(state: State, place: Place, found: Level, box: Box, texels: Words) -> None:
    for image, part in zip(found.images, split_stencil(texels, found.format), strict=False):
        if part is not None:
            state.queue.add(WriteImage(image, box, part), part.nbytes)
    note_write(state, place, found)


def note_write(state: State, place: Place, found: Level) -> None:
    """After a command that changes an image has been queued."""
    found.written = True
    if _follow_base_level(state, place):
        state.residency.update(place.texture)


def has_mipmap_filter(internal: InternalFormat) -> bool:
    return not (internal.is_integer or internal.has_stencil)


def make_mipmaps(state: State, place: Place) -> None:
    """Replaces the levels after a base level that has an image."""
    state.draw_framebuffer.settle(place.texture)
    base = place.contents
    assert base is not None
    texels = base.texels(state.queue)
    for level, size in place.texture.mipmap_sizes(base).items():
        texels = mipmaps.resize(texels, base.format, size, base.border)
        new = Level.new(base.format, size, texels, base.border)
        _replace(state, place._replace(level=level), new)


def _follow_base_level(state: State, place: Place) -> bool:
    """Does what GL_GENERATE_MIPMAP asks for, and returns whether it asked."""
    parameters, found = place.texture.parameters, place.contents
    is_base = place.level == parameters.base_level and place.texture.has_texels(found)
    if is_base and parameters.generate_mipmap and found and has_mipmap_filter(found.format):
        make_mipmaps(state, place)
        return True
    return False


def _replace(state: State, place: Place, new: Level) -> None:
    old = place.contents
    place.texture.set_level(place.level, place.face, new)
    state.queue.charge(old.bytes if old else 0)


add_constants(
    {
        c.GL_MAX_TEXTURE_SIZE: MAX_TARGET_SIZE,
        c.GL_MAX_CUBE_MAP_TEXTURE_SIZE: MAX_TARGET_SIZE,
        c.GL_MAX_RECTANGLE_TEXTURE_SIZE: MAX_TARGET_SIZE,
        c.GL_MAX_3D_TEXTURE_SIZE: MAX_DEPTH,
        c.GL_MAX_ARRAY_TEXTURE_LAYERS: MAX_DEPTH,
    }
)
EXTENSIONS.extend(
    [
        "GL_ARB_half_float_pixel",
        "GL_ARB_texture_float",
        "GL_ARB_texture_rg",
        "GL_ARB_texture_rgb10_a2ui",
        "GL_EXT_packed_float",
        "GL_EXT_texture_sRGB",
        "GL_EXT_texture_shared_exponent",
    ]
)
