import itertools

import numpy as np
import pytest

from tests.support.classic import (
    cells,
    disable,
    dome,
    enable,
    image,
    in_perspective,
    program_of,
    square,
    texels,
)
from tests.support.drawing import enum
from tests.support.harness import assert_like_mesa, render

WHOLE = [(0, 0), (1, 0), (1, 1), (0, 1)]
FORMATS = ["ALPHA", "LUMINANCE", "LUMINANCE_ALPHA", "INTENSITY", "RGB", "RGBA"]
COMBINERS = [
    "REPLACE",
    "MODULATE",
    "ADD",
    "ADD_SIGNED",
    "INTERPOLATE",
    "SUBTRACT",
    "DOT3_RGB",
    "DOT3_RGBA",
]
SOURCES = ["TEXTURE", "CONSTANT", "PRIMARY_COLOR", "PREVIOUS", "TEXTURE0", "TEXTURE2"]
OPERANDS = ["SRC_ALPHA", "ONE_MINUS_SRC_ALPHA", "SRC_COLOR", "ONE_MINUS_SRC_COLOR"]
SAMPLING_SHADER = (
    "uniform sampler2D s; void main() { gl_FragColor = texture2D(s, gl_TexCoord[0].st); }"
)


def environment(gl, **parameters):
    for name, value in parameters.items():
        value = enum(gl, value) if isinstance(value, str) else value
        gl.glTexEnvfv(gl.GL_TEXTURE_ENV, enum(gl, name.upper()), np.float32(value).reshape(-1))


def generate(gl, mode, coordinates):
    for letter in coordinates:
        gl.glTexGeni(enum(gl, letter), gl.GL_TEXTURE_GEN_MODE, enum(gl, mode))
        enable(gl, f"TEXTURE_GEN_{letter}")


@pytest.mark.parametrize("mode", ["REPLACE", "MODULATE", "DECAL", "BLEND", "ADD"])
def test_each_classic_mode_treats_each_base_format_as_on_mesa(mode):
    def drawing(gl):
        gl.glColor4f(0.8, 0.3, 0.5, 0.4)
        environment(gl, texture_env_mode=mode, texture_env_color=(0.2, 0.9, 0.6, 0.7))
        for internal in cells(gl, FORMATS[4:] if mode == "DECAL" else FORMATS):
            image(gl, texels(4, 4), internal)
            square(gl, TexCoord2fv=WHOLE)

    assert_like_mesa(drawing)


def two_units(gl):
    gl.glColor4f(0.8, 0.3, 0.5, 0.4)
    for unit in (0, 2):
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glMultiTexCoord2f(gl.GL_TEXTURE0 + unit, 0.3, 0.6)
        image(gl, texels(4, 4, seed=unit))
        environment(gl, texture_env_mode="COMBINE", texture_env_color=(0.2, 0.9, unit / 3, 0.7))


def test_random_combiners_on_two_units_equal_mesas():
    def drawing(gl):
        random = np.random.default_rng(7)
        two_units(gl)
        for functions in cells(gl, itertools.product(COMBINERS, repeat=2), 4, 8):
            for unit, function in zip((0, 2), functions, strict=True):
                gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
                environment(gl, combine_rgb=function, combine_alpha=random.choice(COMBINERS[:6]))
                for part, operands in (("rgb", OPERANDS), ("alpha", OPERANDS[:2])):
                    environment(gl, **{f"{part}_scale": random.choice([1, 1, 2, 4])})
                    for i in range(3):
                        environment(gl, **{f"src{i}_{part}": random.choice(SOURCES)})
                        environment(gl, **{f"operand{i}_{part}": random.choice(operands)})
            square(gl, TexCoord2fv=WHOLE)

    assert_like_mesa(drawing)


def test_a_combiner_that_reads_a_disabled_unit_passes_the_color_on():
    def drawing(gl):
        two_units(gl)
        environment(gl, src0_rgb="TEXTURE1")
        gl.glActiveTexture(gl.GL_TEXTURE0)
        environment(gl, src1_alpha="TEXTURE5", rgb_scale=4)
        gl.glColor4ub(10, 20, 30, 40)
        square(gl)

    assert (render(drawing).color == (10, 20, 30, 40)).all()


def test_a_unit_is_off_while_its_texture_is_incomplete():
    def drawing(gl):
        image(gl, np.full((2, 2, 4), 100))
        for min_filter in cells(gl, ["NEAREST", "NEAREST_MIPMAP_LINEAR", "LINEAR"]):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, enum(gl, min_filter))
            square(gl)

    assert render(drawing).color[0, :24:8, 0].tolist() == [100, 255, 100]


def test_the_highest_enabled_target_applies():
    shapes = {"CUBE_MAP": (6, 2, 2), "3D": (2, 2, 2), "RECTANGLE": (2, 2), "2D": (2, 2), "1D": (2,)}

    def drawing(gl):
        for seed, (target, shape) in enumerate(shapes.items()):
            image(gl, texels(*shape, seed=seed), target=f"TEXTURE_{target}")
        for target in cells(gl, shapes):
            square(gl, TexCoord4fv=[(4 * s, 4.1 * t, 1.35, 2) for s, t in WHOLE])
            disable(gl, f"TEXTURE_{target}")

    assert_like_mesa(drawing)


def smooth_image(gl):
    ramp = np.abs(np.linspace(-255, 255, 16))
    image(gl, np.stack(np.broadcast_arrays(ramp, ramp[:, None], 60, 255), axis=-1))
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAG_FILTER, gl.GL_LINEAR)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)


@pytest.mark.parametrize(
    ("mode", "coordinates"),
    [
        ("OBJECT_LINEAR", "STQ"),
        ("OBJECT_LINEAR", "T"),
        ("EYE_LINEAR", "STRQ"),
        ("SPHERE_MAP", "ST"),
        ("REFLECTION_MAP", "STR"),
        ("NORMAL_MAP", "STR"),
    ],
)
def test_generated_coordinates_go_through_the_texture_matrix_as_on_mesa(mode, coordinates):
    def drawing(gl):
        smooth_image(gl)
        gl.glTexCoord2f(0.3, 0.1)
        gl.glMatrixMode(gl.GL_TEXTURE)
        gl.glRotatef(30, 1, 1, 0)
        in_perspective(gl)
        planes = [(0.5, 0.1, 0, 0.2), (0, 0.7, 0.2, 0), (0.1, 0, 0.3, 0), (0.2, 0, 0.1, 1.5)]
        for letter, plane in zip("STRQ", planes, strict=True):
            gl.glTexGenfv(enum(gl, letter), gl.GL_OBJECT_PLANE, plane)
            gl.glTexGendv(enum(gl, letter), gl.GL_EYE_PLANE, plane)
        generate(gl, mode, coordinates)
        gl.glRotatef(25, 1, 0, 1)
        dome(gl)

    assert_like_mesa(drawing, color=2, depth=1024, outliers=2)


def test_a_depth_texture_is_compared_and_follows_its_depth_mode():
    def drawing(gl):
        image(gl, texels(1, 1))
        depths = np.float32([[0.2, 0.4], [0.6, 0.8]])
        depth = gl.GL_DEPTH_COMPONENT
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, depth, 2, 2, 0, depth, gl.GL_FLOAT, depths)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_R_TO_TEXTURE)
        gl.glColor4f(0.8, 0.3, 0.5, 0.4)
        for mode in cells(gl, ["LUMINANCE", "INTENSITY", "ALPHA"]):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_DEPTH_TEXTURE_MODE, enum(gl, mode))
            square(gl, TexCoord4fv=[(2 * s, 2 * t, 1, 2) for s, t in WHOLE])

    assert_like_mesa(drawing)


@pytest.mark.parametrize("shader", [None, SAMPLING_SHADER], ids=["fixed function", "program"])
def test_a_units_bias_moves_the_level_of_detail(shader):
    def drawing(gl):
        if shader:
            program_of(gl, fragment=shader)
        image(gl, np.zeros((8, 8, 4)))
        for level in (1, 2, 3):
            data, size = bytes([50 * level] * 256), (8 >> level, 8 >> level)
            gl.glTexImage2D(
                gl.GL_TEXTURE_2D, level, gl.GL_RGBA, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data
            )
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_NEAREST_MIPMAP_NEAREST)
        for bias in cells(gl, range(4)):
            gl.glTexEnvf(gl.GL_TEXTURE_FILTER_CONTROL, gl.GL_TEXTURE_LOD_BIAS, bias)
            square(gl, TexCoord2fv=WHOLE)

    assert render(drawing).color[0, ::8, 0].tolist() == [0, 50, 100, 150]
