import numpy as np
import pytest

import glsim
from tests.support.drawing import enum
from tests.textures.helpers import (
    DIMENSIONS,
    FACES,
    bind,
    define,
    error_of,
    fetch,
    level_size,
    noise,
    target_of,
    write,
)

PLAIN = [name for name in DIMENSIONS if name != "CUBE_MAP"]


@pytest.mark.parametrize("name", PLAIN)
def test_an_image_and_a_sub_image_read_back(either, name):
    gl, count = either, DIMENSIONS[name]
    texels, patch = noise(*(5, 4, 3)[:count]), noise(*(3, 2, 2)[:count], seed=1)
    bind(gl, name)
    define(gl, name, texels)
    assert np.array_equal(fetch(gl, name), texels)
    x, y, z = (*(2, 1, 1)[:count], 0, 0)[:3]
    write(gl, name, (x, y, z)[:count], patch)
    texels[z : z + patch.shape[0], y : y + patch.shape[1], x : x + 3] = patch
    assert np.array_equal(fetch(gl, name), texels)


def test_each_face_of_a_cube_has_its_own_image(either):
    bind(either, "CUBE_MAP")
    for seed, face in enumerate(FACES):
        define(either, face, noise(2, 2, seed=seed))
    for seed, face in enumerate(FACES):
        assert np.array_equal(fetch(either, face), noise(2, 2, seed=seed))


def test_only_three_dimensions_heed_the_image_height_and_skipped_images(either):
    gl, memory = either, noise(2, 3, 3)
    gl.glPixelStorei(gl.GL_UNPACK_IMAGE_HEIGHT, 3)
    gl.glPixelStorei(gl.GL_UNPACK_SKIP_IMAGES, 1)
    pixels = (0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, memory)
    gl.glTexImage3D(gl.GL_TEXTURE_3D, 0, gl.GL_RGBA, 2, 2, 2, *pixels)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, 2, 2, *pixels)
    assert np.array_equal(fetch(gl, "3D"), memory[1:, :2])
    assert np.array_equal(fetch(gl, "2D"), memory[:1, :2])


def test_an_upload_goes_through_the_pixel_transfer(either):
    gl = either
    gl.glPixelTransferf(gl.GL_RED_SCALE, 0.5)
    gl.glPixelTransferf(gl.GL_BLUE_BIAS, 0.2)
    define(gl, "2D", np.uint8([[[[200, 20, 30, 40]]]]))
    gl.glPixelTransferf(gl.GL_RED_SCALE, 1)
    gl.glPixelTransferf(gl.GL_BLUE_BIAS, 0)
    assert fetch(gl).ravel().tolist() == [100, 20, 81, 40]


@pytest.mark.parametrize("name", DIMENSIONS)
def test_a_proxy_says_what_fits_and_leaves_the_texture_alone(either, name):
    gl, count, proxy = either, DIMENSIONS[name], enum(either, f"PROXY_TEXTURE_{name}")
    define(gl, name, noise(*(4,) * count), proxy=True)
    assert level_size(gl, proxy)[:count] == (4,) * count
    assert gl.glGetTexLevelParameteriv(proxy, 0, gl.GL_TEXTURE_INTERNAL_FORMAT) == gl.GL_RGBA8
    assert level_size(gl, target_of(gl, FACES[0] if name == "CUBE_MAP" else name)) == (0, 0, 0)
    huge = (1 << 20,) * count
    call = getattr(gl, f"glTexImage{count}D")
    call(proxy, 0, gl.GL_RGBA8, *huge, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
    assert level_size(gl, proxy) == (0, 0, 0)


def test_an_image_too_large_for_any_device_is_refused_before_it_is_made(gl):
    image = (0, gl.GL_RGB8, 2048, 2048, 2048, 0, gl.GL_RGB, gl.GL_UNSIGNED_BYTE, None)
    gl.glTexImage3D(gl.GL_PROXY_TEXTURE_3D, *image)
    assert level_size(gl, gl.GL_PROXY_TEXTURE_3D) == (0, 0, 0)
    assert gl.glGetTexLevelParameteriv(gl.GL_PROXY_TEXTURE_3D, 0, gl.GL_TEXTURE_COMPONENTS) == 0
    with pytest.raises(glsim.OutOfMemory, match="34,359,738,368 bytes"):
        gl.glTexImage3D(gl.GL_TEXTURE_3D, *image)


def test_a_border_is_part_of_the_image_and_lies_at_offset_minus_one(gl):
    texels, corner = noise(4, 6), noise(1, 1, seed=1)
    define(gl, "2D", texels, border=1)
    assert gl.glGetTexLevelParameteriv(gl.GL_TEXTURE_2D, 0, gl.GL_TEXTURE_BORDER) == 1
    write(gl, "2D", (-1, 4), corner)
    texels[0, 5, 0] = corner
    assert np.array_equal(fetch(gl), texels)
    with pytest.raises(glsim.GLError, match=r"spans 3\.\.4 in x, but level 0 .* spans -1\.\.3"):
        write(gl, "2D", (3, 0), corner)


def test_the_layers_of_an_array_have_no_border(gl):
    define(gl, "1D_ARRAY", noise(4, 1), border=1)
    assert error_of(gl, write, gl, "1D_ARRAY", (-1, 0), noise(1, 1)) is None
    assert error_of(gl, write, gl, "1D_ARRAY", (0, -1), noise(1, 1)) == "VALUE"


def test_a_generic_compressed_format_is_stored_as_its_base_format(gl):
    texels = noise(4, 4)
    define(gl, "2D", texels, internal="COMPRESSED_RGB")
    assert np.array_equal(fetch(gl)[..., :3], texels[..., :3])
    pnames = (gl.GL_TEXTURE_INTERNAL_FORMAT, gl.GL_TEXTURE_COMPRESSED)
    assert [gl.glGetTexLevelParameteriv(gl.GL_TEXTURE_2D, 0, p) for p in pnames] == [gl.GL_RGB, 0]
    assert error_of(gl, gl.glGetCompressedTexImage, gl.GL_TEXTURE_2D, 0) == "OPERATION"
    assert len(gl.glGetIntegerv(gl.GL_COMPRESSED_TEXTURE_FORMATS)) == 0
    with pytest.raises(glsim.GLError, match=r"GL_INVALID_ENUM.*Decompress"):
        gl.glCompressedTexImage2D(gl.GL_TEXTURE_2D, 0, 0x83F0, 4, 4, 0, 8, bytes(8))


def image_2d(
    gl, target="TEXTURE_2D", level=0, internal="RGBA", size=(2, 2), border=0, format="RGBA"
):
    pixels = (enum(gl, format), gl.GL_UNSIGNED_BYTE, None)
    gl.glTexImage2D(enum(gl, target), level, enum(gl, internal), *size, border, *pixels)


def depth_volume(gl):
    depth = gl.GL_DEPTH_COMPONENT
    gl.glTexImage3D(gl.GL_TEXTURE_3D, 0, depth, 1, 1, 1, 0, depth, gl.GL_FLOAT, None)


def rectangle_parameter(gl, name, value):
    gl.glTexParameteri(gl.GL_TEXTURE_RECTANGLE, target_of(gl, name), value)


MISTAKES = {
    "a target of other dimensions": ("ENUM", lambda gl: image_2d(gl, "TEXTURE_3D")),
    "a cube without a face": ("ENUM", lambda gl: image_2d(gl, "TEXTURE_CUBE_MAP")),
    "an oblong face": ("VALUE", lambda gl: image_2d(gl, f"TEXTURE_{FACES[1]}", size=(2, 4))),
    "a negative level": ("VALUE", lambda gl: image_2d(gl, level=-1)),
    "a level too high": ("VALUE", lambda gl: image_2d(gl, level=15)),
    "a side too long": ("VALUE", lambda gl: image_2d(gl, level=3, size=(4096, 1))),
    "a proxy of negative size": (
        "VALUE",
        lambda gl: image_2d(gl, "PROXY_TEXTURE_2D", size=(-1, 1)),
    ),
    "a thick border": ("VALUE", lambda gl: image_2d(gl, size=(6, 6), border=2)),
    "no room for the border": ("VALUE", lambda gl: image_2d(gl, size=(1, 3), border=1)),
    "no internal format": ("VALUE", lambda gl: image_2d(gl, internal="BLEND")),
    "colour for depth": ("OPERATION", lambda gl: image_2d(gl, internal="DEPTH_COMPONENT")),
    "depth for colour": ("OPERATION", lambda gl: image_2d(gl, format="DEPTH_COMPONENT")),
    "depth in a volume": ("OPERATION", depth_volume),
    "a sub-image of nothing": ("OPERATION", lambda gl: write(gl, "2D", (0, 0), noise(1, 1))),
    "a rectangle's mipmap": ("VALUE", lambda gl: image_2d(gl, "TEXTURE_RECTANGLE", level=1)),
    "a repeating rectangle": ("ENUM", lambda gl: rectangle_parameter(gl, "WRAP_S", gl.GL_REPEAT)),
    "a rectangle's base level": ("OPERATION", lambda gl: rectangle_parameter(gl, "BASE_LEVEL", 1)),
    "setting residency": ("ENUM", lambda gl: rectangle_parameter(gl, "RESIDENT", 1)),
    "binding a proxy": ("ENUM", lambda gl: gl.glBindTexture(gl.GL_PROXY_TEXTURE_2D, 1)),
    "binding a face": ("ENUM", lambda gl: gl.glBindTexture(target_of(gl, FACES[0]), 1)),
    "a second target": ("OPERATION", lambda gl: gl.glBindTexture(gl.GL_TEXTURE_1D, bind(gl))),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_gets_the_specifications_error(either, mistake):
    expected, call = MISTAKES[mistake]
    assert error_of(either, call, either) == expected


def test_too_few_pixels_leave_the_old_image(gl):
    define(gl, "3D", noise(2, 2, 2))
    with pytest.raises(glsim.GLError, match=r"4×4×4 GL_RGB .* need 192 bytes, but .* holds 48"):
        gl.glTexImage3D(gl.GL_TEXTURE_3D, 0, 3, 4, 4, 4, 0, gl.GL_RGB, gl.GL_BYTE, bytes(48))
    assert np.array_equal(fetch(gl, "3D"), noise(2, 2, 2))


def test_the_core_profile_refuses_what_it_removed(core):
    gl, target = core, core.GL_TEXTURE_2D
    assert error_of(gl, lambda: image_2d(gl, size=(4, 4), border=1)) == "VALUE"
    assert error_of(gl, gl.glTexParameteri, target, gl.GL_GENERATE_MIPMAP, 1) == "ENUM"
    assert error_of(gl, gl.glGetTexParameteriv, target, gl.GL_TEXTURE_RESIDENT) == "ENUM"
    assert error_of(gl, gl.glEnable, target) == "ENUM"
    assert error_of(gl, gl.glEnable, gl.GL_LIGHTING) == "ENUM"
    assert error_of(gl, gl.glGetIntegerv, gl.GL_ATTRIB_STACK_DEPTH) == "ENUM"
    assert error_of(gl, gl.glPushAttrib, gl.GL_TEXTURE_BIT) == "OPERATION"


def test_a_display_list_keeps_the_pixels_and_the_pixel_store_of_its_making(either):
    gl, memory = either, noise(4, 2)
    expected = memory[:, :, 1:3].copy()
    gl.glPixelStorei(gl.GL_UNPACK_ROW_LENGTH, 4)
    gl.glPixelStorei(gl.GL_UNPACK_SKIP_PIXELS, 1)
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, 4, 2, 2, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, memory)
    gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 1, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, memory)
    define(gl, "2D", noise(8, 8), proxy=True)
    gl.glEndList()
    assert level_size(gl, gl.GL_PROXY_TEXTURE_2D) == (8, 8, 1)
    assert level_size(gl, gl.GL_TEXTURE_2D) == (0, 0, 0)
    memory[...] = 0
    gl.glPixelStorei(gl.GL_UNPACK_SKIP_PIXELS, 0)
    gl.glCallList(1)
    expected[0, 1, 0] = expected[0, 0, 0]
    assert np.array_equal(fetch(gl), expected)


def test_a_typed_spelling_takes_the_size_from_the_array(either):
    gl, target, values = either, either.GL_TEXTURE_2D, np.arange(24).reshape(2, 3, 4)
    gl.glTexImage2Dub(target, 0, gl.GL_RGBA, 0, gl.GL_RGBA, values.tolist())
    gl.glTexSubImage2Df(target, 0, 1, 2, gl.GL_RGBA, [[[1.0] * 4]])
    assert level_size(gl, target) == (2, 3, 1)
    assert list(gl.glGetTexImageub(target, 0, gl.GL_RGBA)) == [*range(20), *[255] * 4]
