"""Every internal format, through upload, sampling, read-back and mipmaps."""

import numpy as np
import pytest

import glsim.gl
from glsim.pipeline import formats
from glsim.pipeline.formats import FORMATS, ComponentType
from glsim.pipeline.storage import Layout
from glsim.reference import formats as fragments
from glsim.reference.floats import Float
from tests.formats.helpers import (
    centres,
    define,
    enum,
    look_up,
    on_both,
    parameter,
    read,
    use_probe,
)
from tests.textures.helpers import bind, error_of

COLORS = [each for each in FORMATS.values() if each.is_color and not each.block_bytes]
INTEGERS = [each for each in COLORS if each.is_integer]
OTHERS = [each for each in COLORS if not each.is_integer]
DEPTHS = [each for each in FORMATS.values() if each.has_depth]
COMPONENTS = ("RED", "GREEN", "BLUE", "ALPHA", "LUMINANCE", "INTENSITY", "DEPTH")
OUTSIDE = [(-1, 0.5)]  # where the border colour is

RANDOM = np.random.default_rng(5)
NUMBERS = RANDOM.uniform(-1.25, 1.25, (4, 8, 4)).astype(np.float32)
NUMBERS[0] *= 40
WORDS = RANDOM.integers(-(2**31), 2**31, (4, 8, 4)) >> RANDOM.integers(0, 32, (4, 8, 4))


def sizes(gl):
    return [parameter(gl, f"{name}_SIZE") for name in (*COMPONENTS, "STENCIL", "SHARED")]


def types(gl):
    return [parameter(gl, f"{name}_TYPE") for name in COMPONENTS]


def assert_within_a_step(ours, theirs, internal, their_bits):
    """Of the coarser of the two formats. Mesa's decoding of sRGB is an approximation."""
    steps = np.array([2.0 ** -min(bits for bits in (*internal.bits, *their_bits) if bits)])
    if internal.type is ComponentType.FLOAT:
        fraction = {32: 23, 16: 10, 11: 5, 9: 8}[internal.bits[0]]
        scale = np.abs(theirs).max(axis=-1, keepdims=True) if internal.shared_bits else theirs
        steps = np.abs(scale) * 2.0**-fraction
    excess = np.abs(ours - theirs) - steps * (2.02 if internal.is_signed else 1.01)
    assert excess.max() <= 0, f"{internal.name}: {ours[excess > 0]}, not {theirs[excess > 0]}"


def test_every_normalised_and_float_format_is_within_a_step_of_mesa_on_both_backends():
    def work(gl):
        use_probe(gl)
        bind(gl, wrap_s="CLAMP_TO_BORDER")
        border = np.float32([0.2, 1.5, 0.6, 0.4])
        gl.glTexParameterfv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_BORDER_COLOR, border)
        for internal in OTHERS:
            define(gl, internal.name, NUMBERS)
            assert parameter(gl, "INTERNAL_FORMAT") == enum(internal.name)
            yield read(gl), look_up(gl, centres(8, 4) + OUTSIDE), sizes(gl), types(gl)

    results = on_both(lambda gl: list(work(gl)), backend=None)
    for internal, ours, theirs in zip(OTHERS, *results, strict=True):
        assert_within_a_step(ours[0], theirs[0], internal, theirs[2])
        assert_within_a_step(ours[1], theirs[1], internal, theirs[2])
        assert ours[3] == theirs[3], internal.name
        for own, its in zip(ours[2], theirs[2], strict=True):
            assert own >= its > 0 or own == its == 0, internal.name


@pytest.mark.parametrize("signed", [True, False])
def test_every_integer_format_clamps_and_samples_exactly_as_on_mesa(signed):
    chosen = [each for each in INTEGERS if each.is_signed == signed]
    own = np.int32 if signed else np.uint32

    def work(gl):
        use_probe(gl, "isampler2D" if signed else "usampler2D")
        bind(gl, wrap_s="CLAMP_TO_BORDER")
        set_border = gl.glTexParameterIiv if signed else gl.glTexParameterIuiv
        set_border(
            gl.GL_TEXTURE_2D, gl.GL_TEXTURE_BORDER_COLOR, np.int32([-9, 9, 300, 2]).view(own)
        )
        for internal in chosen:
            for dtype in (np.int32, np.uint32, np.int8, np.uint16):
                define(gl, internal.name, WORDS.astype(dtype), "RGBA_INTEGER")
                yield internal.name, read(gl, own, "RGBA_INTEGER").tolist()
                yield internal.name, read(gl, np.int16, "BGR_INTEGER", elements=3).tolist()
            yield internal.name, look_up(gl, centres(8, 4), own).tolist()
            yield internal.name, look_up(gl, OUTSIDE, own).tolist()
            yield internal.name, sizes(gl), types(gl)

    for ours, theirs in zip(*on_both(lambda gl: list(work(gl)), backend=None), strict=True):
        assert ours == theirs


def test_every_depth_format_reads_and_samples_as_on_mesa():
    def work(gl):
        use_probe(gl)
        bind(gl)
        for internal in DEPTHS:
            define(gl, internal.name, NUMBERS[..., :1], "DEPTH_COMPONENT")
            values = read(gl, format="DEPTH_COMPONENT", elements=1), look_up(gl, centres(8, 4))
            yield np.concatenate(values, axis=None), sizes(gl)[-2], types(gl)

    results = on_both(lambda gl: list(work(gl)), backend=None)
    for internal, ours, theirs in zip(DEPTHS, *results, strict=True):
        step = 2.0 ** (-16 if internal.name == "DEPTH_COMPONENT16" else -23)
        np.testing.assert_allclose(ours[0], theirs[0].clip(0, 1), 0, step, err_msg=internal.name)
        assert ours[1:] == theirs[1:], internal.name


@pytest.mark.parametrize("layout", [each for each in Layout if not each.holds_integers], ids=str)
def test_the_host_rounds_a_number_as_a_fragment_is_rounded(layout):
    ties = (np.arange(2048) + 0.5) / np.array([[255], [1023], [65535], [2**24], [2**20], [2**-5]])
    wide = RANDOM.normal(size=8192) * 2.0 ** RANDOM.integers(-28, 20, 8192)
    special = [np.nan, np.inf, -np.inf, -0.0, 65519, 65520, 65024, 64513]
    values = (
        np.concatenate([ties.ravel(), wide, special]).astype(np.float32).repeat(4).reshape(-1, 4)
    )
    numbers, colors = values.astype(np.float64), Float(values.T.copy())
    with np.errstate(all="ignore"):
        if layout in fragments.NORMALISED:
            expected = fragments.from_codes(layout, fragments.to_codes(layout, colors))
        elif layout.words == 4:
            expected = fragments.encode_floats(layout, colors)
        else:
            expected = fragments.encode_depth(layout, colors).T
    numbers = formats.to_srgb(numbers) if layout is Layout.SRGB8 else numbers
    np.testing.assert_array_equal(formats.to_texels(numbers, layout), expected)


@pytest.mark.parametrize(
    ("internal", "dtype"),
    [("R16", np.uint16), ("R16_SNORM", np.int16), ("R16F", np.float16), ("R8_SNORM", np.int8)],
)
def test_every_code_survives_a_round_trip(gl, internal, dtype):
    codes = np.arange(65536, dtype=np.uint16).view(dtype).reshape(256, -1, 1)
    define(gl, internal, codes, "RED")
    expected = np.maximum(codes, -np.iinfo(dtype).max) if "SNORM" in internal else codes
    np.testing.assert_array_equal(read(gl, dtype, "RED", elements=1), expected)


def test_a_new_image_without_pixels_has_an_alpha_of_one(gl):
    for internal, format, dtype in (("RG16F", "RGBA", np.float32), ("R8I", "RGBA_INTEGER", "i4")):
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, enum(internal), 2, 1, 0, enum(format), gl.GL_BYTE, None
        )
        assert read(gl, dtype, format).tolist() == [[[0, 0, 0, 1]] * 2]


MIPMAPPED = "RG16 RGBA16F RGB32F RG8_SNORM R11F_G11F_B10F RGB9_E5 RGB10_A2 SRGB8_ALPHA8"


@pytest.mark.parametrize("name", MIPMAPPED.split())
def test_mipmaps_are_within_a_step_of_mesas(name):
    def work(gl):
        define(gl, name, np.rint(np.abs(NUMBERS[1:3]) * 16).astype(np.float32) / 16)
        gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
        return read(gl, level=1), sizes(gl)

    ours, theirs = on_both(work)
    assert_within_a_step(ours[0], theirs[0], FORMATS[name], theirs[1])


def test_srgb_is_averaged_as_light_and_not_as_codes(either):
    define(either, "SRGB8_ALPHA8", np.uint8([[[0] * 4, [255] * 4]]))
    either.glGenerateMipmap(either.GL_TEXTURE_2D)
    np.testing.assert_allclose(read(either, np.uint8, level=1), [[[188, 188, 188, 128]]], 0, 1)


@pytest.mark.parametrize(
    ("internal", "format", "type"),
    [
        ("R8UI", "RED_INTEGER", "UNSIGNED_INT"),
        ("DEPTH24_STENCIL8", "DEPTH_STENCIL", "UNSIGNED_INT_24_8"),
    ],
)
def test_integers_have_no_mipmap_filter(either, internal, format, type):
    define(either, internal, np.zeros((2, 2, 1), np.uint32), format, type)
    assert error_of(either, either.glGenerateMipmap, either.GL_TEXTURE_2D) == "OPERATION"


def test_an_integer_texture_with_a_linear_filter_is_incomplete(gl):
    use_probe(gl, "usampler2D")
    bind(gl, mag_filter="LINEAR")
    define(gl, "RGBA8UI", np.uint8([[[5, 6, 7, 8]]]), "RGBA_INTEGER")
    assert look_up(gl, centres(1, 1), np.uint32).tolist() == [[0, 0, 0, 1]]
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAG_FILTER, gl.GL_NEAREST)
    assert look_up(gl, centres(1, 1), np.uint32).tolist() == [[5, 6, 7, 8]]
    use_probe(gl)
    assert look_up(gl, centres(1, 1)).tolist() == [[0, 0, 0, 1]]


def test_integer_luminance_is_uploaded_and_integer_colours_clear():
    def work(gl):
        use_probe(gl, "isampler2D")
        texture = bind(gl)
        define(gl, "RGBA16I", np.int16([[[-7, 300]]]), "LUMINANCE_ALPHA_INTEGER_EXT")
        yield read(gl, np.int32, "RGBA_INTEGER").tolist()
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, gl.glGenFramebuffers(1))
        place = gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D
        gl.glFramebufferTexture2D(*place, texture, 0)
        gl.glClearColorIiEXT(-5, 2, 1000, 9)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        yield read(gl, np.int32, "RGBA_INTEGER").tolist()
        yield read(gl, np.int32, "LUMINANCE_ALPHA_INTEGER_EXT", elements=2).tolist()
        yield bool(gl.glGetIntegerv(gl.GL_RGBA_INTEGER_MODE_EXT))

    with glsim.Context(8, 8, backend="reference"):
        found = list(work(glsim.gl))
    assert found == [[[[-7, -7, -7, 300]]], [[[-5, 2, 1000, 9]]], [[[-5, 9]]], True]


def test_abgr_is_rgba_backwards_and_integer_formats_take_no_floats():
    with glsim.Context(8, 8, backend="reference"):
        gl = glsim.gl
        bind(gl)
        define(gl, "RGBA8", np.uint8([[[1, 2, 3, 4]]]), "ABGR_EXT")
        assert read(gl, np.uint8).tolist() == [[[4, 3, 2, 1]]]
        with pytest.raises(glsim.GLError, match="INVALID_ENUM"):
            define(gl, "RGBA8I", NUMBERS, "RGBA_INTEGER")
