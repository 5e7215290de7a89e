from fractions import Fraction
from math import floor

import numpy as np
import pytest

from tests.gl.helpers import TEXTURED, define, level_texels, new_texture, pixel, sample
from tests.support.drawing import draw, enum, fragment, use_program

BLACK, RED, GREEN = (0, 0, 0, 255), (255, 0, 0, 255), (0, 255, 0, 255)


def set_parameter(gl, name, value):
    value = enum(gl, value) if isinstance(value, str) else value
    gl.glTexParameteri(gl.GL_TEXTURE_2D, enum(gl, f"TEXTURE_{name}"), value)


def test_a_sampler_reads_the_unit_that_its_uniform_names(either):
    gl = either
    program = use_program(gl, fragment=TEXTURED)
    new_texture(gl, [[RED]])
    gl.glActiveTexture(gl.GL_TEXTURE2)
    green = new_texture(gl, [[GREEN]])
    seen = []
    for unit in (0, 1, 2):
        gl.glUniform1i(gl.glGetUniformLocation(program, "image"), unit)
        seen.append(sample(gl))
    gl.glActiveTexture(gl.GL_TEXTURE0)
    gl.glDeleteTextures([green])
    assert [*seen, sample(gl)] == [RED, BLACK, GREEN, BLACK]


def test_a_texture_is_black_until_it_has_the_levels_that_its_filter_reads(either):
    gl = either
    new_texture(gl, [[RED] * 4])
    steps = [
        (lambda: set_parameter(gl, "MIN_FILTER", "LINEAR_MIPMAP_NEAREST"), BLACK),
        (lambda: define(gl, [[RED] * 2], 1), BLACK),
        (lambda: set_parameter(gl, "MAX_LEVEL", 1), RED),
        (lambda: define(gl, [[RED] * 3], 1), BLACK),
        (lambda: define(gl, [[RED] * 2], 1, internal=gl.GL_RGB), BLACK),
        (lambda: define(gl, [[GREEN] * 2], 1), RED),
        (lambda: set_parameter(gl, "BASE_LEVEL", 1), GREEN),
        (lambda: set_parameter(gl, "BASE_LEVEL", 2), BLACK),
    ]
    for number, (step, expected) in enumerate(steps):
        step()
        assert sample(gl) == expected, number


@pytest.mark.parametrize(
    ("internal", "expected"),
    [
        ("RED", (10, 0, 0, 255)),
        ("RG8", (10, 20, 0, 255)),
        ("RGB", (10, 20, 30, 255)),
        ("RGB16F", (10, 20, 30, 255)),
        ("RGBA16", (10, 20, 30, 40)),
        ("R32F", (10, 0, 0, 255)),
        ("ALPHA", (0, 0, 0, 40)),
        ("LUMINANCE", (10, 10, 10, 255)),
        ("LUMINANCE_ALPHA", (10, 10, 10, 40)),
        ("INTENSITY", (10, 10, 10, 10)),
        (3, (10, 20, 30, 255)),
    ],
)
def test_an_internal_format_keeps_its_own_channels_of_texels_and_border(either, internal, expected):
    gl, texel = either, (10, 20, 30, 40)
    new_texture(gl)
    define(gl, [[texel]], internal=enum(gl, internal) if isinstance(internal, str) else internal)
    assert sample(gl) == expected
    set_parameter(gl, "WRAP_S", "CLAMP_TO_BORDER")
    gl.glTexParameterfv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_BORDER_COLOR, np.array(texel) * 2 / 255)
    assert sample(gl, s=2) == tuple(value * 2 if value in texel else value for value in expected)


def test_an_image_without_pixels_is_zero_in_the_channels_that_it_has(gl):
    new_texture(gl)
    for internal, expected in ((gl.GL_RGB, BLACK), (gl.GL_RGBA, (0, 0, 0, 0))):
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, internal, 2, 2, 0, gl.GL_RGBA, gl.GL_FLOAT, None)
        assert sample(gl) == expected


def test_float_formats_keep_their_range_and_round_to_their_precision(either):
    gl, values = either, np.array([2, -1, 1 + 2**-12, 0.5], np.float32)
    new_texture(gl)
    for internal, expected in (
        (gl.GL_RGBA32F, values.tolist()),
        (gl.GL_RGBA16F, [2, -1, 1, 0.5]),
    ):
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, internal, 1, 1, 0, gl.GL_RGBA, gl.GL_FLOAT, values)
        assert level_texels(gl, dtype=np.float32).ravel().tolist() == expected
        assert level_texels(gl).ravel().tolist() == [255, 0, 255, 128]


def define_depth(gl, depth):
    format = gl.GL_DEPTH_COMPONENT
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, format, 1, 1, 0, format, gl.GL_FLOAT, np.float32([depth]))


def test_the_swizzle_applies_after_the_depth_texture_mode(gl):
    new_texture(gl)
    define_depth(gl, 0.2)
    assert sample(gl) == (51, 51, 51, 255)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_DEPTH_TEXTURE_MODE, gl.GL_ALPHA)
    assert sample(gl) == (0, 0, 0, 51)
    swizzle = [gl.GL_ALPHA, gl.GL_ONE, gl.GL_RED, gl.GL_ALPHA]
    gl.glTexParameteriv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_SWIZZLE_RGBA, swizzle)
    assert sample(gl) == (51, 255, 0, 51)


def test_a_shadow_sampler_compares(either):
    gl = either
    shader = fragment("color = vec4(texture(map, value.xyx));", "uniform sampler2DShadow map;")
    use_program(gl, fragment=shader)
    new_texture(gl)
    define_depth(gl, 0.5)
    set_parameter(gl, "COMPARE_MODE", "COMPARE_REF_TO_TEXTURE")
    assert [sample(gl, s)[0] for s in (0.4, 0.6)] == [255, 0]
    set_parameter(gl, "COMPARE_FUNC", "GREATER")
    assert [sample(gl, s)[0] for s in (0.4, 0.6)] == [0, 255]


def test_a_lookup_that_gives_one_float_compares_in_every_depth_mode(either):
    gl = either
    shader = fragment("color = vec4(texture(map, value.xyx));", "uniform sampler2DShadow map;")
    use_program(gl, fragment=shader)
    new_texture(gl)
    define_depth(gl, 0.5)
    set_parameter(gl, "COMPARE_MODE", "COMPARE_REF_TO_TEXTURE")
    for mode in (gl.GL_ALPHA, gl.GL_INTENSITY, gl.GL_RED):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_DEPTH_TEXTURE_MODE, mode)
        assert [sample(gl, s)[0] for s in (0.4, 0.6)] == [255, 0]


def test_parameters_start_as_the_specification_says_and_read_back(either):
    gl = either

    def get(name):
        return np.ravel(gl.glGetTexParameterfv(gl.GL_TEXTURE_2D, enum(gl, f"TEXTURE_{name}")))[0]

    for name, initial, changed in (
        ("MIN_FILTER", gl.GL_NEAREST_MIPMAP_LINEAR, gl.GL_LINEAR_MIPMAP_NEAREST),
        ("MAG_FILTER", gl.GL_LINEAR, gl.GL_NEAREST),
        ("WRAP_S", gl.GL_REPEAT, gl.GL_CLAMP),
        ("WRAP_T", gl.GL_REPEAT, gl.GL_MIRRORED_REPEAT),
        ("WRAP_R", gl.GL_REPEAT, gl.GL_CLAMP_TO_BORDER),
        ("MIN_LOD", -1000, 1.5),
        ("MAX_LOD", 1000, 2.5),
        ("LOD_BIAS", 0, -0.5),
        ("BASE_LEVEL", 0, 2),
        ("MAX_LEVEL", 1000, 3),
        ("COMPARE_MODE", gl.GL_NONE, gl.GL_COMPARE_REF_TO_TEXTURE),
        ("COMPARE_FUNC", gl.GL_LEQUAL, gl.GL_NEVER),
        ("SWIZZLE_G", gl.GL_GREEN, gl.GL_ZERO),
    ):
        assert get(name) == initial
        gl.glTexParameterf(gl.GL_TEXTURE_2D, enum(gl, f"TEXTURE_{name}"), float(changed))
        assert get(name) == changed


def test_a_sub_image_is_seen_only_by_later_draws(either):
    gl = either
    use_program(gl, fragment=TEXTURED)
    new_texture(gl, [[RED, RED], [RED, RED]])
    draw(gl, values=(0.75, 0.25, 0, 1))
    gl.glTexSubImage2D(
        gl.GL_TEXTURE_2D, 0, 1, 0, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, bytes(GREEN)
    )
    gl.glViewport(4, 0, 4, 8)
    draw(gl, values=(0.75, 0.25, 0, 1))
    assert (pixel(gl, 0), pixel(gl, 7)) == (RED, GREEN)
    assert np.array_equal(level_texels(gl), [[RED, GREEN], [RED, RED]])


def test_mipmaps_of_one_colour_keep_it_at_odd_sizes(either):
    gl, color = either, [7, 99, 200, 255]
    new_texture(gl, np.tile(color, (3, 5, 1)))
    gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    assert [level_texels(gl, level).tolist() for level in (1, 2)] == [[[color] * 2], [[color]]]
    assert gl.glGetTexLevelParameteriv(gl.GL_TEXTURE_2D, 3, gl.GL_TEXTURE_WIDTH) == 0


def area_means(texels):
    """Each texel of the next level, as the exact mean over its area, rounded with ties up."""

    def weights(old):
        step = Fraction(old, max(old // 2, 1))
        spans = [(i * step, (i + 1) * step) for i in range(max(old // 2, 1))]
        return np.array(
            [
                [max(0, min(end, j + 1) - max(start, j)) / step for j in range(old)]
                for start, end in spans
            ]
        )

    rows, columns = weights(texels.shape[0]), weights(texels.shape[1])
    means = np.stack(
        [rows @ plane @ columns.T for plane in np.moveaxis(texels.astype(object), 2, 0)], 2
    )
    return np.vectorize(lambda mean: floor(mean + Fraction(1, 2)))(means)


@pytest.mark.parametrize("shape", [(4, 8), (7, 5), (1, 9), (6, 3), (19, 17)])
def test_a_mipmap_texel_is_the_rounded_mean_over_its_area(gl, shape):
    texels = np.random.default_rng(1).integers(0, 256, (*shape, 4))
    new_texture(gl, np.zeros_like(texels))
    gl.glTexSubImage2D(
        gl.GL_TEXTURE_2D, 0, 0, 0, *shape[::-1], gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, texels
    )
    gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    for level in range(1, max(shape).bit_length()):
        texels = area_means(texels)
        assert level_texels(gl, level).tolist() == texels.tolist()


@pytest.mark.parametrize(
    ("format", "internal", "values", "mean"),
    [("RED", "R32F", [-3, 6, 9], 4), ("DEPTH_COMPONENT", "DEPTH_COMPONENT", [1, 1, 1], 1)],
)
def test_float_and_depth_textures_get_mipmaps(gl, format, internal, values, mean):
    new_texture(gl)
    gl.glTexImage2D(
        gl.GL_TEXTURE_2D, 0, enum(gl, internal), 3, 1, 0, enum(gl, format), gl.GL_FLOAT, values
    )
    gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    assert level_texels(gl, 1, np.float32, format).item() == mean
