import numpy as np
import pytest

import glsim
from glsim import GLError, OutOfMemory
from tests.immediate.shapes import as_list, assert_same, current
from tests.support.harness import assert_like_mesa

CURVE = [(-0.8, -0.7, 0), (-0.4, 0.9, 0), (0.4, -0.9, 0), (0.8, 0.7, 0)]
PATCH = np.array(
    [
        [(x + 0.1 * y, y, 0.9 * x * y * y - x * x) for y in (-0.8, 0.1, 0.7)]
        for x in (-0.8, -0.3, 0.3, 0.8)
    ]
)
WEIGHTS = np.linspace(1, 2, 12).reshape(4, 3, 1)
RATIONAL = np.concatenate([PATCH * WEIGHTS, WEIGHTS], axis=-1)
CORNER_COLORS = [[(1, 0, 0, 1), (0, 1, 0, 1)], [(0, 0, 1, 1), (1, 1, 0, 1)]]


def patch(gl, points=PATCH):
    vertices = gl.GL_MAP2_VERTEX_3 if points.shape[-1] == 3 else gl.GL_MAP2_VERTEX_4
    gl.glMap2d(vertices, 0, 1, 2, 5, points)
    gl.glMap2f(gl.GL_MAP2_COLOR_4, 0, 1, 2, 5, CORNER_COLORS)
    gl.glEnable(vertices)
    gl.glEnable(gl.GL_MAP2_COLOR_4)
    gl.glMapGrid2f(7, 0, 1, 6, 2, 5)


def lit(gl):
    for cap in (gl.GL_AUTO_NORMAL, gl.GL_LIGHTING, gl.GL_LIGHT0, gl.GL_COLOR_MATERIAL):
        gl.glEnable(cap)


def test_a_cubic_has_its_bernstein_values_and_leaves_the_current_ones(either):
    gl = either
    gl.glMap1f(gl.GL_MAP1_VERTEX_3, 2, 4, CURVE)
    gl.glMap1f(gl.GL_MAP1_TEXTURE_COORD_1, 2, 4, [[9], [9]])
    gl.glMap1f(gl.GL_MAP1_TEXTURE_COORD_2, 2, 4, [[0, 8], [4, 0]])
    for name in ("VERTEX_3", "TEXTURE_COORD_1", "TEXTURE_COORD_2"):
        gl.glEnable(getattr(gl, f"GL_MAP1_{name}"))
    gl.glFeedbackBuffer(64, gl.GL_3D_COLOR_TEXTURE)
    gl.glRenderMode(gl.GL_FEEDBACK)
    gl.glBegin(gl.GL_POINTS)
    gl.glEvalCoord1f(2.5)
    gl.glVertex2f(0, 0)
    gl.glEnd()
    (_, evaluated), (_, plain) = gl.glRenderMode(gl.GL_RENDER)
    expected = np.array([27, 27, 9, 1]) / 64 @ np.array(CURVE)
    np.testing.assert_allclose(evaluated.vertex[:2], 4 + 4 * expected[:2], 1e-6)
    assert evaluated.texture.tolist() == [1, 6, 0, 1]
    assert plain.texture.tolist() == current(gl, "TEXTURE_COORDS") == [0, 0, 0, 1]


@pytest.mark.parametrize("mode", ["POINT", "LINE"])
def test_a_curves_mesh_is_like_mesas(mode):
    def drawing(gl):
        gl.glMap1d(gl.GL_MAP1_VERTEX_3, 0, 1, CURVE)
        gl.glEnable(gl.GL_MAP1_VERTEX_3)
        gl.glMapGrid1f(11, 0, 1)
        gl.glEvalMesh1(getattr(gl, f"GL_{mode}"), 1, 11)

    assert_like_mesa(drawing)


@pytest.mark.parametrize("points", [PATCH, RATIONAL])
def test_a_patch_is_lit_by_its_own_normals_as_on_mesa(points):
    def drawing(gl):
        patch(gl, points)
        lit(gl)
        # Mesa's tangents are by the unit square, which gives the same normals for rising domains.
        gl.glEvalMesh2(gl.GL_POINT, 0, 7, 0, 6)

    assert_like_mesa(drawing)


@pytest.mark.parametrize("mode", ["POINT", "LINE", "FILL"])
def test_a_mesh_gives_the_bytes_of_the_blocks_that_the_specification_lists(mode):
    rows = [[(i, j) for i in range(1, 8)] for j in range(7)]
    blocks = {
        "POINT": [("POINTS", [point for row in rows for point in row])],
        "LINE": [("LINE_STRIP", line) for line in (*rows, *zip(*rows, strict=True))],
        "FILL": [("QUAD_STRIP", [(i, j + k) for i, j in r for k in (0, 1)]) for r in rows[:-1]],
    }

    def by_points(gl):
        patch(gl)
        lit(gl)
        for primitive, points in blocks[mode]:
            gl.glBegin(getattr(gl, f"GL_{primitive}"))
            for point in points:
                gl.glEvalPoint2(*point)
            gl.glEnd()

    def by_mesh(gl):
        patch(gl)
        lit(gl)
        gl.glEvalMesh2(getattr(gl, f"GL_{mode}"), 1, 7, 0, 6)

    assert_same(as_list(by_mesh), as_list(by_points))


def test_a_patch_that_is_given_again_is_not_evaluated_again(recorder):
    for _ in range(2):
        patch(glsim.gl)
        glsim.gl.glEvalMesh2(glsim.gl.GL_FILL, 0, 7, 0, 6)
    first, second = recorder.take_draws()
    assert first.geometry is second.geometry


def test_a_map_is_read_through_its_strides_and_given_back_packed(gl):
    assert gl.glGetMapfv(gl.GL_MAP2_NORMAL, gl.GL_COEFF).tolist() == [0, 0, 1]
    gl.glMap2f(gl.GL_MAP2_TEXTURE_COORD_2, -1, 1, 2, 2, 0, 2.6, 5, 3, range(14))
    target = gl.GL_MAP2_TEXTURE_COORD_2
    assert gl.glGetMapdv(target, gl.GL_COEFF).tolist() == [0, 1, 5, 6, 10, 11, 2, 3, 7, 8, 12, 13]
    assert gl.glGetMapiv(target, gl.GL_ORDER).tolist() == [2, 3]
    assert gl.glGetMapiv(target, gl.GL_DOMAIN).tolist() == [-1, 1, 0, 3]


def test_the_attribute_stack_keeps_the_grid_and_the_enables(either):
    gl = either
    gl.glPushAttrib(gl.GL_EVAL_BIT)
    patch(gl)
    gl.glPopAttrib()
    assert not gl.glIsEnabled(gl.GL_MAP2_VERTEX_3)
    assert list(gl.glGetIntegerv(gl.GL_MAP2_GRID_SEGMENTS)) == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((1, 1, 3, 4, CURVE), "`u1` and `u2` are both 1.0"),
        ((0, 1, 2, 4, CURVE), "`stride` is 2, but must be from 3"),
        ((0, 1, 3, 31, CURVE), "`order` is 31, but must be from 1 to 30"),
        ((0, 1, 3, 5, CURVE), "`points` holds 12 values, but needs 15"),
    ],
)
def test_a_bad_map_is_refused(gl, arguments, message):
    with pytest.raises(GLError, match=f"INVALID_VALUE in glMap1f: {message}"):
        gl.glMap1f(gl.GL_MAP1_VERTEX_3, *arguments)
    assert gl.glGetMapiv(gl.GL_MAP1_VERTEX_3, gl.GL_ORDER) == 1


def test_a_mesh_has_a_limit(gl):
    patch(gl)
    with pytest.raises(OutOfMemory, match="at most 4194304 points"):
        gl.glEvalMesh2(gl.GL_FILL, 0, 10**6, 0, 10**6)
