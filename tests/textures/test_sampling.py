"""Each target, as both backends sample it."""

import numpy as np
import pytest

from tests.support.drawing import FULL_SCREEN, draw, fragment, use_program
from tests.support.harness import assert_like_mesa, render
from tests.textures.helpers import DIMENSIONS, FACES, bind, define, noise, target_of

SIZE = (8, 8)
BLACK = [0, 0, 0, 255]
LOOKUPS = {
    "1D": ("1D", "value.x"),
    "2D": ("2D", "value.xy"),
    "3D": ("3D", "value.xyz"),
    "CUBE_MAP": ("Cube", "value.xyz * 2.0 - 1.0"),
    "RECTANGLE": ("2DRect", "value.xy * 4.0"),
    "1D_ARRAY": ("1DArray", "value.xy * vec2(1, 3)"),
    "2D_ARRAY": ("2DArray", "value.xyz * vec3(1, 1, 3)"),
}
SLANTED = [(0.51 + 0.7 * x, 0.47 + 0.6 * y, 0.52 + 0.4 * x - 0.3 * y, 1) for x, y in FULL_SCREEN]


def sample(gl, name, values=SLANTED):
    kind, coordinates = LOOKUPS[name]
    body = f"color = texture(image, {coordinates});"
    use_program(gl, fragment=fragment(body, f"uniform sampler{kind} image;"))
    draw(gl, values=values)


def sampled_at(name, prepare, *points):
    def drawing(gl):
        prepare(gl)
        for x, point in enumerate(points):
            gl.glViewport(x, 0, 1, 1)
            sample(gl, name, (*point, 0, 0, 0)[:4])

    return render(drawing, SIZE).color[0, : len(points)].tolist()


@pytest.mark.parametrize("name", LOOKUPS)
def test_a_target_filters_like_mesa(name):
    def drawing(gl):
        wrap = "REPEAT" if name in ("1D", "2D", "3D") else "CLAMP_TO_EDGE"  # Mesa's cubes always do
        bind(gl, name, min_filter="LINEAR", mag_filter="LINEAR", wrap_s=wrap, wrap_t=wrap)
        for seed, image in enumerate(FACES if name == "CUBE_MAP" else [name]):
            define(gl, image, noise(*(4,) * DIMENSIONS[name], seed=seed))
        sample(gl, name)

    assert_like_mesa(drawing, SIZE, color=3)  # Mesa filters with 8-bit weights


def flat(value, *size):
    return np.full_like(noise(*size), value)


@pytest.mark.parametrize(
    ("parameters", "level"),
    [
        ({}, 1),
        ({"lod_bias": 1}, 2),
        ({"min_lod": 3}, 3),
        ({"max_lod": 0}, 0),
        ({"base_level": 2}, 2),
        ({"max_level": 0}, 0),
        ({"base_level": 1, "min_lod": 2}, 3),
    ],
    ids=str,
)
def test_the_level_of_detail_controls_pick_a_level(parameters, level):
    def drawing(gl):
        bind(gl, min_filter="NEAREST_MIPMAP_NEAREST", **parameters)
        for number in range(5):
            define(gl, "2D", flat(10 + number, 16 >> number, 16 >> number), number)
        sample(gl, "2D", [(x / 2, y / 2, 0, 1) for x, y in FULL_SCREEN])

    assert (assert_like_mesa(drawing, SIZE, color=0).color == 10 + level).all()


@pytest.mark.parametrize(
    ("wrap", "value"), [("CLAMP_TO_EDGE", 200), ("REPEAT", 150), ("CLAMP", 100)]
)
def test_a_wrap_mode_decides_what_the_edge_blends_with(wrap, value):
    def prepare(gl):
        bind(gl, "1D", mag_filter="LINEAR", wrap_s=wrap)
        define(gl, "1D", np.uint8([[[[200] * 4, [100] * 4]]]))

    assert sampled_at("1D", prepare, [0]) == [[value] * 4]


@pytest.mark.parametrize(
    ("wrap", "values"),
    [
        ("CLAMP", [110, 200, 70]),
        ("CLAMP_TO_BORDER", [20, 200, 40]),
        ("CLAMP_TO_EDGE", [200, 200, 100]),
        ("REPEAT", [150, 200, 150]),
    ],
)
def test_border_texels_take_the_place_of_the_border_color(wrap, values):
    def prepare(gl):
        bind(gl, "1D", mag_filter="LINEAR", wrap_s=wrap)
        define(gl, "1D", np.uint8([20, 200, 100, 40]).repeat(4).reshape(1, 1, 4, 4), border=1)

    assert [texel[0] for texel in sampled_at("1D", prepare, [-1], [0.25], [2])] == values


@pytest.mark.parametrize("last", [None, flat(9, 4, 4), flat(9, 2, 2)], ids=["no", "large", "like"])
def test_a_cube_is_black_unless_its_six_faces_match(last):
    def prepare(gl):
        bind(gl, "CUBE_MAP")
        for face in FACES[:5]:
            define(gl, face, flat(9, 2, 2))
        if last is not None:
            define(gl, FACES[5], last)

    expected = [9] * 4 if np.shape(last) == (1, 2, 2, 4) else BLACK
    assert sampled_at("CUBE_MAP", prepare, [1, 0.5, 0.5]) == [expected]


@pytest.mark.parametrize(("border", "expected"), [(1, [9] * 4), (0, BLACK)])
def test_every_level_needs_the_base_levels_border(border, expected):
    def prepare(gl):
        bind(gl, "1D", min_filter="LINEAR_MIPMAP_LINEAR")
        define(gl, "1D", flat(9, 4), border=1)
        define(gl, "1D", flat(9, 3), level=1, border=border)

    assert sampled_at("1D", prepare, [0.5]) == [expected]


def test_a_copy_of_the_framebuffer_can_be_drawn_back_into_it():
    def drawing(gl):
        bind(gl)
        define(gl, "2D", noise(8, 8))
        for _ in range(2):
            sample(gl, "2D", [(0.5 + y / 2, 0.5 - x / 2, 0, 1) for x, y in FULL_SCREEN])
            gl.glCopyTexSubImage2D(target_of(gl, "2D"), 0, 0, 0, 0, 0, 8, 8)

    frame = assert_like_mesa(drawing, SIZE, color=0)
    assert np.array_equal(frame.color, noise(8, 8)[0, ::-1, ::-1])


def test_a_shadow_map_is_copied_from_the_depth_buffer_and_compared_by_fixed_function():
    def drawing(gl):
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glRectf(-1, -1, 0, 1)
        bind(gl, compare_mode="COMPARE_R_TO_TEXTURE")
        gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_DEPTH_COMPONENT, 0, 0, 8, 8, 0)
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_TEXTURE_2D)
        gl.glBegin(gl.GL_TRIANGLES)
        for x, y in FULL_SCREEN:
            gl.glTexCoord3f(0.5 + x / 2, 0.5, 0.5 + y / 4)
            gl.glVertex2f(x, y)
        gl.glEnd()

    lit = np.full(SIZE, 255)
    lit[4:, :4] = 0
    assert np.array_equal(assert_like_mesa(drawing, SIZE, color=0).color[..., 0], lit)
