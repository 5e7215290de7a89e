"""Sampler objects, and the sampling parameters of OpenGL 3."""

import numpy as np
import pytest

from tests.formats.helpers import centres, define, enum, look_up, on_both, use_probe
from tests.textures.helpers import FACES, bind, error_of

TEXELS = np.float32([[[0, 0.25, 0, 1], [1, 0.5, 0, 1]]])
BETWEEN = [(0.375, 0.5)]  # a quarter of the way from the first texel to the second


def sampler(gl, unit=0, **parameters):
    name = int(np.ravel(gl.glGenSamplers(1))[0])
    for key, value in parameters.items():
        gl.glSamplerParameteri(name, enum(f"TEXTURE_{key.upper()}"), enum(value))
    gl.glBindSampler(unit, name)
    return name


def red(gl):
    return look_up(gl, BETWEEN)[0, 0]


@pytest.fixture
def probing(either):
    use_probe(either)
    bind(either)
    define(either, "RGBA32F", TEXELS)
    return either


def test_a_sampler_overrides_the_texture_until_it_is_unbound_or_deleted(probing):
    gl = probing
    name = sampler(gl, min_filter="LINEAR")
    assert (red(gl), gl.glGetIntegerv(gl.GL_SAMPLER_BINDING)) == (0.25, name)
    assert gl.glGetTexParameteriv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAG_FILTER) == gl.GL_NEAREST
    gl.glBindSampler(0, 0)
    gl.glBindSampler(1, name)
    assert red(gl) == 0
    gl.glBindSampler(0, name)
    gl.glDeleteSamplers(1, [name])
    assert (red(gl), gl.glGetIntegerv(gl.GL_SAMPLER_BINDING), gl.glIsSampler(name)) == (0, 0, False)


def test_draws_follow_changes_of_the_sampler_and_of_the_texture(probing):
    gl = probing
    name = sampler(gl, min_filter="LINEAR")
    seen = [red(gl)]
    define(gl, "RGBA32F", TEXELS * 2)
    seen.append(red(gl))
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_SWIZZLE_R, gl.GL_GREEN)
    seen.append(red(gl))
    gl.glSamplerParameteri(name, gl.GL_TEXTURE_MAG_FILTER, gl.GL_NEAREST)
    assert [*seen, red(gl)] == [0.25, 0.5, 0.625, 0.5]


def test_a_sampler_decides_whether_a_texture_is_complete(probing):
    sampler(probing)
    assert look_up(probing, BETWEEN).tolist() == [[0, 0, 0, 1]]


def test_fixed_function_samples_through_a_sampler(either):
    gl, pixel = either, np.zeros(4, np.uint8)
    define(gl, "RGBA8", np.uint8([[[10, 20, 30, 255]] * 2]))  # incomplete, as it lacks mipmaps
    sampler(gl, min_filter="NEAREST")
    gl.glEnable(gl.GL_TEXTURE_2D)
    gl.glRectf(-1, -1, 1, 1)
    gl.glReadPixels(0, 0, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixel)
    assert pixel.tolist() == [10, 20, 30, 255]


def test_a_sampler_compares_float_depth(either):
    use_probe(either, "sampler2DShadow", "texture(image, value.xyz)")
    define(either, "DEPTH32F_STENCIL8", np.float32([[[0.5]]]), "DEPTH_COMPONENT")
    sampler(either, compare_mode="COMPARE_REF_TO_TEXTURE", compare_func="GREATER")
    assert look_up(either, [(0, 0, 0.5), (0, 0, 0.5000001)])[:, 0].tolist() == [0, 1]


def test_a_new_sampler_has_mesas_parameters():
    names = "MIN_FILTER MAG_FILTER WRAP_S WRAP_T WRAP_R MIN_LOD MAX_LOD LOD_BIAS BORDER_COLOR"
    names += " COMPARE_MODE COMPARE_FUNC MAX_ANISOTROPY"

    def work(gl):
        name, values = sampler(gl), np.zeros((len(names.split()), 4), np.float32)
        for key, row in zip(names.split(), values, strict=True):
            gl.glGetSamplerParameterfv(name, enum(f"TEXTURE_{key}"), row)
        return values

    np.testing.assert_array_equal(*on_both(work))


@pytest.mark.parametrize(("suffix", "dtype"), [("Iiv", np.int32), ("Iuiv", np.uint32)])
@pytest.mark.parametrize("owner", ["Tex", "Sampler"])
def test_a_pure_border_colour_keeps_every_bit(either, owner, suffix, dtype):
    gl, color, back = either, np.int32([-1, 2**31 - 1, -(2**31), 7]).view(dtype), np.zeros(4, dtype)
    head = (gl.GL_TEXTURE_2D if owner == "Tex" else sampler(gl), gl.GL_TEXTURE_BORDER_COLOR)
    getattr(gl, f"gl{owner}Parameter{suffix}")(*head, color)
    getattr(gl, f"glGet{owner}Parameter{suffix}")(*head, back)
    assert back.tolist() == color.tolist()


def test_mistakes_get_the_specifications_errors(either):
    gl, name = either, sampler(either)
    set = gl.glSamplerParameterf
    assert error_of(gl, gl.glBindSampler, 0, name + 1) == "OPERATION"
    assert error_of(gl, gl.glBindSampler, 1000, name) == "VALUE"
    assert error_of(gl, set, name + 1, gl.GL_TEXTURE_MIN_LOD, 0) == "OPERATION"
    assert error_of(gl, set, name, gl.GL_TEXTURE_BASE_LEVEL, 0) == "ENUM"
    assert error_of(gl, set, name, gl.GL_TEXTURE_WRAP_S, gl.GL_LINEAR) == "ENUM"
    assert error_of(gl, set, name, enum("TEXTURE_MAX_ANISOTROPY"), 0.5) == "VALUE"
    for target in (gl.GL_TEXTURE_BUFFER, gl.GL_TEXTURE_2D_MULTISAMPLE):
        assert error_of(gl, gl.glTexParameteri, target, gl.GL_TEXTURE_MIN_LOD, 0) == "ENUM"
        assert error_of(gl, gl.glGenerateMipmap, target) == "ENUM"


def test_a_display_list_sets_and_binds_a_sampler(probing):
    gl = probing
    name = sampler(gl, unit=1)
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glSamplerParameteri(name, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)
    gl.glBindSampler(0, name)
    gl.glEndList()
    before = red(gl)
    gl.glCallList(1)
    assert (before, red(gl)) == (0, 0.25)


def test_a_swizzle_of_one_is_an_integer_in_an_integer_texture(either):
    use_probe(either, "isampler2D")
    bind(either, swizzle_r="ALPHA", swizzle_g="ONE", swizzle_b="ZERO", swizzle_a="RED")
    define(either, "RGBA16I", np.int16([[[-5, 6, 7, 8]]]), "RGBA_INTEGER")
    assert look_up(either, centres(1, 1), np.int32).tolist() == [[8, 1, 0, -5]]


def test_a_seamless_cube_map_filters_across_every_edge_as_on_mesa():
    random = np.random.default_rng(3)
    faces = random.uniform(0, 1, (6, 4, 4, 4)).astype(np.float32)
    near_edges = random.uniform((1, 0.8, -0.7), (1, 0.99, 0.7), (64, 3))
    directions = random.permuted(near_edges * random.choice([-1, 1], (64, 3)), axis=1)

    def work(gl):
        use_probe(gl, "samplerCube", "texture(image, value.xyz)")
        edge = dict.fromkeys(("wrap_s", "wrap_t"), "CLAMP_TO_EDGE")
        bind(gl, "CUBE_MAP", min_filter="LINEAR", mag_filter="LINEAR", **edge)
        for face, texels in zip(FACES, faces, strict=True):
            define(gl, "RGBA32F", texels, target=face)
        with_seams = look_up(gl, directions)
        gl.glEnable(gl.GL_TEXTURE_CUBE_MAP_SEAMLESS)
        return with_seams, look_up(gl, directions)

    ours, theirs = on_both(work, backend=None)
    np.testing.assert_allclose(ours, theirs, 0, 1e-5)
    assert (ours[0] != ours[1]).all()


def test_anisotropy_keeps_stripes_that_run_along_the_footprint(gl):
    """The footprint is 1×8 texels. Without anisotropy, level 3 is read, where the stripes merge."""
    use_probe(gl, expression="textureGrad(image, value.xy, vec2(1, 0) / 16.0, vec2(0, 8) / 16.0)")
    bind(gl, min_filter="LINEAR_MIPMAP_LINEAR", mag_filter="LINEAR")
    define(gl, "R32F", np.tile(np.float32([[0], [1]]), (16, 8, 1)), "RED")
    gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    assert look_up(gl, centres(16, 1)[:2])[:, 0].tolist() == [0.5, 0.5]
    gl.glTexParameterf(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAX_ANISOTROPY, 1000)
    assert look_up(gl, centres(16, 1)[:2])[:, 0].tolist() == [0, 1]
    most = gl.glGetFloatv(gl.GL_MAX_TEXTURE_MAX_ANISOTROPY)
    assert gl.glGetTexParameterfv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAX_ANISOTROPY) == most == 16
