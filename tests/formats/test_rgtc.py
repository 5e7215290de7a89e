import numpy as np
import pytest

from tests.formats.helpers import (
    centres,
    define,
    enum,
    look_up,
    on_both,
    parameter,
    read,
    unwrapped,
    use_probe,
)
from tests.support.mesa import GL, mesa_context
from tests.textures.helpers import bind, error_of

NAMES = [
    f"COMPRESSED_{sign}{base}" for sign in ("", "SIGNED_") for base in ("RED_RGTC1", "RG_RGTC2")
]
RED = enum(NAMES[0])


def blocks_for(name, count, seed=0):
    return np.random.default_rng(seed).integers(0, 256, 8 * int(name[-1]) * count, np.uint8)


def upload(gl, name, width, height, blocks):
    image = (width, height, 0, blocks.nbytes, blocks)
    unwrapped(gl).glCompressedTexImage2D(gl.GL_TEXTURE_2D, 0, enum(name), *image)


def stored(gl, target="2D"):
    blocks = np.zeros(parameter(gl, "COMPRESSED_IMAGE_SIZE", target), np.uint8)
    unwrapped(gl).glGetCompressedTexImage(enum(f"TEXTURE_{target}"), 0, blocks)
    return blocks


def step(name):
    return 1.01 / (127 if "SIGNED" in name else 255)


@pytest.mark.parametrize("name", NAMES)
def test_blocks_decode_within_a_step_of_mesas_and_are_kept(name):
    blocks = blocks_for(name, 6)

    def work(gl):
        use_probe(gl)
        bind(gl)
        upload(gl, name, 9, 7, blocks)
        assert parameter(gl, "COMPRESSED")
        np.testing.assert_array_equal(stored(gl), blocks)
        return read(gl).reshape(-1, 4), look_up(gl, centres(9, 7))

    ours, theirs = on_both(work)
    np.testing.assert_allclose(ours[0], theirs[0], 0, step(name))
    np.testing.assert_allclose(ours[1], theirs[1], 0, 2 * step(name))


@pytest.mark.parametrize("name", NAMES)
def test_mesa_decodes_what_the_encoder_made_to_within_the_stated_bound(gl, name):
    ramp = np.linspace(-1 if "SIGNED" in name else 0, 0.9, 10)[None, :, None]
    pixels = (ramp + np.random.default_rng(1).uniform(0, 0.1, (6, 10, 2))).astype(np.float32)
    define(gl, name, pixels, "RG")
    ours, blocks, channels = read(gl), stored(gl), int(name[-1])
    with mesa_context(1, 1):
        upload(GL, name, 10, 6, blocks)
        np.testing.assert_allclose(ours, read(GL), 0, step(name))
    bound = np.ptp(pixels[:4, :4]) * 1.1 / 14 + step(name)
    np.testing.assert_allclose(ours[..., :channels], pixels[..., :channels], 0, bound)


def test_a_flat_image_and_its_mipmaps_are_exact(gl):
    define(gl, NAMES[1], np.full((5, 5, 2), (77, 200), np.uint8), "RG")
    gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    assert read(gl, np.uint8, level=1).tolist() == [[[77, 200, 0, 255]] * 2] * 2
    assert parameter(gl, "COMPRESSED_IMAGE_SIZE", level=2) == 16


def test_a_sub_image_replaces_whole_blocks(either):
    gl, blocks, new = either, blocks_for(NAMES[0], 4), np.uint8([51, 51, 0, 0, 0, 0, 0, 0])
    upload(gl, NAMES[0], 6, 8, blocks)
    unwrapped(gl).glCompressedTexSubImage2D(gl.GL_TEXTURE_2D, 0, 4, 4, 2, 4, RED, 8, new)
    assert stored(gl).tolist() == [*blocks[:24], *new]
    white = np.full(16, 255, np.uint8)
    gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, 4, 4, gl.GL_RED, gl.GL_UNSIGNED_BYTE, white)
    red = read(gl, np.uint8)[..., 0]
    assert (set(red[4:, 4:].flat), set(red[:4, :4].flat)) == ({51}, {255})


def test_each_layer_of_an_array_has_its_own_blocks(either):
    gl, blocks, new = either, blocks_for(NAMES[0], 3), blocks_for(NAMES[0], 1, seed=1)
    unwrapped(gl).glCompressedTexImage3D(gl.GL_TEXTURE_2D_ARRAY, 0, RED, 4, 4, 3, 0, 24, blocks)
    unwrapped(gl).glCompressedTexSubImage3D(
        gl.GL_TEXTURE_2D_ARRAY, 0, 0, 0, 1, 4, 4, 1, RED, 8, new
    )
    assert stored(gl, "2D_ARRAY").tolist() == [*blocks[:8], *new, *blocks[16:]]


def test_a_display_list_keeps_its_blocks(either):
    gl, blocks = either, blocks_for(NAMES[0], 1)
    expected = blocks.tolist()
    gl.glNewList(1, gl.GL_COMPILE)
    upload(gl, NAMES[0], 4, 4, blocks)
    gl.glEndList()
    blocks[:] = 0
    gl.glCallList(1)
    assert stored(gl).tolist() == expected


D2, MEMORY = enum("TEXTURE_2D"), np.zeros(64, np.uint8)
MISTAKES = {
    "size": ("VALUE", "Image2D", D2, 0, RED, 4, 4, 0, 9),
    "generic": ("ENUM", "Image2D", D2, 0, enum("COMPRESSED_RED"), 4, 4, 0, 8),
    "border": ("OPERATION", "Image2D", D2, 0, RED, 4, 4, 1, 8),
    "1D": ("ENUM", "Image1D", enum("TEXTURE_1D"), 0, RED, 4, 0, 8),
    "3D": ("ENUM", "Image3D", enum("TEXTURE_3D"), 0, RED, 4, 4, 1, 0, 8),
    "rectangle": ("ENUM", "Image2D", enum("TEXTURE_RECTANGLE"), 0, RED, 4, 4, 0, 8),
    "offset": ("OPERATION", "SubImage2D", D2, 0, 2, 0, 4, 4, RED, 8),
    "part": ("OPERATION", "SubImage2D", D2, 0, 0, 0, 3, 4, RED, 8),
    "format": ("OPERATION", "SubImage2D", D2, 0, 0, 0, 4, 4, enum(NAMES[1]), 16),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_gets_the_specifications_error_and_changes_nothing(either, mistake):
    error, name, *arguments = MISTAKES[mistake]
    blocks = blocks_for(NAMES[0], 4)
    upload(either, NAMES[0], 8, 8, blocks)
    call = getattr(unwrapped(either), f"glCompressedTex{name}")
    assert error_of(either, call, *arguments, MEMORY) == error
    np.testing.assert_array_equal(stored(either), blocks)
