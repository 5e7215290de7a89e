import numpy as np
import pytest

from tests.support.classic import block, cells, enable, in_perspective, square
from tests.support.drawing import enum
from tests.support.harness import assert_like_mesa, render

COMPARISONS = {
    "NEVER": lambda a, b: np.zeros_like(a, bool),
    "LESS": np.less,
    "EQUAL": np.equal,
    "LEQUAL": np.less_equal,
    "GREATER": np.greater,
    "NOTEQUAL": np.not_equal,
    "GEQUAL": np.greater_equal,
    "ALWAYS": lambda a, b: np.ones_like(a, bool),
}


def fog(gl, mode):
    enable(gl, "FOG")
    gl.glFogi(gl.GL_FOG_MODE, enum(gl, mode))
    gl.glFogfv(gl.GL_FOG_COLOR, (0.1, 0.6, 2, 0))
    gl.glFogf(gl.GL_FOG_DENSITY, 0.3)
    gl.glFogf(gl.GL_FOG_START, 2.5)
    gl.glFogf(gl.GL_FOG_END, 4)
    gl.glColor4f(1, 0.2, 0, 0.5)


@pytest.mark.parametrize("mode", ["LINEAR", "EXP", "EXP2"])
def test_fog_thickens_with_distance_as_on_mesa(mode):
    def drawing(gl):
        fog(gl, mode)
        in_perspective(gl)
        block(gl, "TRIANGLE_FAN", [(-1, -1, 1), (1, -1, 1), (3, 3, -3), (-3, 3, -3)])

    assert_like_mesa(drawing, depth=256)


def test_fog_is_right_on_a_floor_that_passes_behind_the_eye():
    def floor(near):
        def drawing(gl):
            fog(gl, "EXP")
            in_perspective(gl, 0)
            block(gl, "QUADS", [(-16, -1, near), (16, -1, near), (16, -1, -16), (-16, -1, -16)])

        return render(drawing).color

    assert floor(-1.5).any()
    assert np.abs(floor(16) - floor(-1.5)).max() <= 1


def test_a_fog_coordinate_fogs_the_sum_of_both_colors():
    def drawing(gl):
        fog(gl, "LINEAR")
        enable(gl, "COLOR_SUM")
        gl.glFogi(gl.GL_FOG_COORD_SRC, gl.GL_FOG_COORD)
        secondary = [
            (0, 0, 0),
            (0, 0.8, 0),
            (0, 0.5, 1),
            (0, 0, 0.5),
        ]  # Mesa would not clamp the sum
        square(gl, FogCoordf=[2, 3, 5, 3], SecondaryColor3fv=secondary)

    assert_like_mesa(drawing)


@pytest.mark.parametrize("name", COMPARISONS)
def test_the_alpha_test_keeps_fragments_from_color_and_depth(name):
    alphas = np.array([0, 101, 102, 103])

    def drawing(gl):
        enable(gl, "ALPHA_TEST DEPTH_TEST")
        gl.glAlphaFunc(enum(gl, name), 0.4)
        for alpha in cells(gl, alphas.tolist()):
            gl.glColor4ub(255, 0, 0, alpha)
            square(gl)

    frame, passes = render(drawing), COMPARISONS[name](alphas, 102)
    assert ((frame.color[0, ::8, 0] == 255) == passes).all()
    assert ((frame.depth[0, ::8] < 2**24 - 1) == passes).all()


def two_planes(gl):
    in_perspective(gl)
    gl.glRotatef(20, 0, 0, 1)
    gl.glClipPlane(gl.GL_CLIP_PLANE1, (1, 0.3, 0, 0.4))
    gl.glRotatef(30, 1, 0, 0)
    gl.glClipPlane(gl.GL_CLIP_PLANE5, (0, -1, 1, 0.2))
    gl.glClipPlane(gl.GL_CLIP_PLANE2, (0, 0, 0, -1))
    enable(gl, "CLIP_PLANE1 CLIP_PLANE5")
    gl.glTranslatef(0.1, 0.1, 0)


def test_clip_planes_stay_where_the_modelview_matrix_put_them():
    def drawing(gl):
        two_planes(gl)
        square(gl)

    assert 100 < len(assert_like_mesa(drawing, depth=1024, outliers=2).drawn) < 250


def test_clip_planes_drop_whole_points_and_cut_lines():
    def drawing(gl):
        gl.glClipPlane(gl.GL_CLIP_PLANE1, (1, 0, 0, 0))
        enable(gl, "CLIP_PLANE1 CLIP_PLANE5")
        gl.glPointSize(2)
        block(gl, "POINTS", [(-0.01, 0.5), (0.01, -0.5)])
        block(gl, "LINES", [(-1, 1 / 32), (1, 1 / 32)])

    point = {(x, y) for x in (15, 16) for y in (7, 8)}
    assert render(drawing).drawn == point | {(x, 16) for x in range(16, 32)}
