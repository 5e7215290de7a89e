"""The formats and types of client pixels that OpenGL 3 added."""

import numpy as np
import pytest

from glsim.pipeline.packing import PixelFormat, PixelType
from tests.formats.helpers import define, enum, on_both, pointer, read, unwrapped
from tests.textures.helpers import error_of

RANDOM = np.random.default_rng(6)
WORDS = RANDOM.integers(0, 2**32, (16, 16, 1), np.uint32)
SMALL_FLOATS = {
    "R11F_G11F_B10F": "UNSIGNED_INT_10F_11F_11F_REV",
    "RGB9_E5": "UNSIGNED_INT_5_9_9_9_REV",
}
PACKED, WIDE = "UNSIGNED_INT_24_8", "FLOAT_32_UNSIGNED_INT_24_8_REV"


@pytest.mark.parametrize(("internal", "type"), SMALL_FLOATS.items())
def test_small_floats_decode_exactly_as_on_mesa_and_survive_a_round_trip(internal, type):
    def work(gl):
        define(gl, internal, WORDS, "RGB", type)
        first = read(gl)
        define(gl, "RGB32F", read(gl, np.uint32, "RGB", type, 1), "RGB", type)
        np.testing.assert_array_equal(read(gl), first)
        return first

    np.testing.assert_array_equal(*on_both(work))


def test_a_shared_exponent_is_chosen_exactly_as_on_mesa():
    colors = RANDOM.normal(size=(16, 16, 3)) * 2.0 ** RANDOM.integers(-26, 19, (16, 16, 1))
    colors[0, :3] = [(0, 0, 0), (0.9995, 0.5, 0), (np.inf, np.nan, 1)]

    def work(gl):
        define(gl, "RGB32F", colors.astype(np.float32), "RGB")
        return read(gl, np.uint32, "RGB", SMALL_FLOATS["RGB9_E5"], 1)

    np.testing.assert_array_equal(*on_both(work))


@pytest.mark.parametrize("type", list(PixelType)[8:20], ids=lambda type: type.name)
def test_packed_integers_are_as_on_mesa(type):
    format = "RGB_INTEGER" if len(type.masks) == 3 else "BGRA_INTEGER"

    def work(gl):
        define(gl, "RGBA16UI", WORDS.astype(type.dtype), format, type.name)
        unpacked = read(gl, np.uint16, "RGBA_INTEGER").tolist()
        define(gl, "RGBA16UI", (WORDS >> [20, 24, 28, 30]).astype(np.uint16), "RGBA_INTEGER")
        return unpacked, read(gl, type.dtype, format, type.name, 1).tolist()

    ours, theirs = on_both(work)
    assert ours == theirs


@pytest.mark.parametrize("internal", ["DEPTH24_STENCIL8", "DEPTH32F_STENCIL8"])
def test_depth_and_stencil_travel_together(either, internal):
    define(either, internal, WORDS, "DEPTH_STENCIL", PACKED)
    wide = read(either, np.uint32, "DEPTH_STENCIL", WIDE, 2)
    np.testing.assert_allclose(wide[..., :1].view(np.float32), (WORDS >> 8) / 0xFFFFFF, 0, 2**-23)
    np.testing.assert_array_equal(wide[..., 1:] & 0xFF, WORDS & 0xFF)
    define(either, internal, wide, "DEPTH_STENCIL", WIDE)
    packed = read(either, np.uint32, "DEPTH_STENCIL", PACKED, 1)
    assert set((packed.astype(np.int64) - WORDS).flat) <= {-256, 0, 256}


def test_24_bits_of_depth_survive_a_round_trip(gl):
    words = RANDOM.integers(0, 2**32, (256, 256, 1), np.uint32)
    define(gl, "DEPTH24_STENCIL8", words, "DEPTH_STENCIL", PACKED)
    np.testing.assert_array_equal(read(gl, np.uint32, "DEPTH_STENCIL", PACKED, 1), words)


def test_a_sub_image_of_depth_alone_keeps_the_stencil(gl):
    define(gl, "DEPTH24_STENCIL8", np.uint32([[[0x11], [0x22], [0x33]]]), "DEPTH_STENCIL", PACKED)
    one = (gl.GL_DEPTH_COMPONENT, gl.GL_FLOAT, np.float32([1]))
    gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 1, 0, 1, 1, *one)
    both = (gl.GL_DEPTH_STENCIL, enum(PACKED), np.uint32([0x544]))
    gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 2, 0, 1, 1, *both)
    assert list(read(gl, np.uint32, "DEPTH_STENCIL", PACKED, 1).flat) == [0x11, 0xFFFFFF22, 0x544]


def test_the_pixel_transfer_moves_depth_and_stencil_but_not_integers(gl):
    gl.glPixelTransferf(gl.GL_DEPTH_BIAS, 1)
    gl.glPixelTransferi(gl.GL_INDEX_OFFSET, 3)
    gl.glPixelTransferf(gl.GL_RED_SCALE, 2)
    define(gl, "DEPTH24_STENCIL8", np.uint32([[[0x11]]]), "DEPTH_STENCIL", PACKED)
    assert read(gl, np.uint32, "DEPTH_STENCIL", PACKED, 1).item() == 0xFFFFFF14
    define(gl, "R8UI", np.uint8([[[7]]]), "RED_INTEGER")
    assert read(gl, np.uint8, "RED_INTEGER", elements=1).item() == 7


@pytest.mark.parametrize("internal", ["RGBA8", "RGBA8I", "DEPTH_COMPONENT24", "DEPTH24_STENCIL8"])
def test_the_same_formats_and_types_suit_a_texture_as_on_mesa(internal):
    memory = np.zeros(64, np.uint8)
    pairs = [
        (format.name, type.name)
        for format in PixelFormat
        for type in PixelType
        if not format.is_index and type is not PixelType.BITMAP
    ]

    def work(gl):
        head, raw = (gl.GL_TEXTURE_2D, 0), unwrapped(gl)

        def accepted(call, *arguments):
            tails = {pair: (*map(enum, pair), pointer(memory)) for pair in pairs}
            return {pair for pair in pairs if not error_of(gl, call, *arguments, *tails[pair])}

        uploads = accepted(raw.glTexImage2D, *head, enum(internal), 1, 1, 0)
        return uploads, accepted(raw.glGetTexImage, *head)

    ours, theirs = on_both(work)
    assert all(theirs)
    assert ours[0] ^ theirs[0] == set()
    assert ours[1] ^ theirs[1] == set()
