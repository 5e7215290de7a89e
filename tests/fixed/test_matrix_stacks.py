import ctypes
import math

import numpy as np
import pytest

import glsim
from glsim import matrices
from tests.support.classic import block, square
from tests.support.harness import read_frame, render
from tests.support.mesa import GL, mesa_context

GENERAL = np.random.default_rng(3).uniform(-2, 2, (4, 4)).astype(np.float32)
AFFINE = np.where([0, 0, 0, 1], np.eye(4), GENERAL).astype(np.float32)
CALLS = [
    ("glTranslatef", 1, -2, 3.5),
    ("glScaled", 2, -0.5, 3),
    *[("glRotatef", 37, *axis) for axis in (*np.eye(3) * 2, *-np.eye(3), (1, 2, -3), (0, 0, 0))],
    ("glRotated", -1000, 0, 1, 1),
    ("glOrtho", -1, 3, 2, 7, -4, 9),
    ("glFrustum", -1, 3, 2, 7, 0.5, 9),
    ("glMultMatrixf", GENERAL),
    ("glMultMatrixf", AFFINE),
    ("glMultMatrixd", GENERAL.astype(np.float64)),
    ("glMultTransposeMatrixf", AFFINE),
    ("glLoadTransposeMatrixd", AFFINE.astype(np.float64)),
    ("glLoadIdentity",),
]


@pytest.mark.parametrize("mode", ["MODELVIEW", "PROJECTION", "TEXTURE"])
def test_each_matrix_call_gives_mesas_matrix(gl, mode):
    def result(gl, name, *arguments):
        gl.glMatrixMode(getattr(gl, f"GL_{mode}"))
        gl.glLoadMatrixf(GENERAL)
        getattr(gl, name)(*arguments)
        return gl.glGetFloatv(getattr(gl, f"GL_{mode}_MATRIX"))

    with mesa_context(8, 8):
        for call in CALLS:
            ours, theirs = result(gl, *call), result(GL, *call)
            assert ours.shape == theirs.shape
            np.testing.assert_allclose(ours, theirs, atol=2e-5, err_msg=str(call))


def test_a_matrix_is_taken_in_any_form(gl):
    flat = GENERAL.ravel().tolist()
    forms = [flat, tuple(flat), GENERAL.tolist(), GENERAL.astype("f8"), GENERAL.astype(">f4")]
    forms += [np.asfortranarray(GENERAL), GENERAL.tobytes(), (ctypes.c_float * 16)(*flat)]
    for form in forms:
        gl.glLoadIdentity()
        gl.glMultMatrixf(form)
        assert (gl.glGetFloatv(gl.GL_MODELVIEW_MATRIX) == GENERAL).all()
    with pytest.raises(glsim.GLError, match="`m` holds 9 values, but needs 16"):
        gl.glLoadMatrixf(np.eye(3, dtype="f4"))


def test_sines_are_within_an_ulp_or_two():
    for degrees in np.linspace(-180, 180, 721).tolist():
        expected = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        assert matrices.sin_cos(degrees) == pytest.approx(expected, rel=0, abs=5e-16)


def test_an_inverse_undoes_its_matrix():
    inverse = matrices.inverse(tuple(GENERAL.ravel().tolist()))
    np.testing.assert_allclose(np.reshape(inverse, (4, 4)) @ GENERAL, np.eye(4), atol=1e-12)
    assert matrices.inverse(matrices.scaling(1, 0, 1)) is None


def test_each_mode_and_texture_unit_has_its_own_stack(gl):
    gl.glPushMatrix()
    gl.glMatrixMode(gl.GL_TEXTURE)
    gl.glActiveTexture(gl.GL_TEXTURE2)
    gl.glScalef(2, 2, 2)
    gl.glPushMatrix()
    gl.glLoadIdentity()
    gl.glActiveTexture(gl.GL_TEXTURE1)
    with pytest.raises(glsim.GLError, match=r"GL_STACK_UNDERFLOW in glPopMatrix: the GL_TEXTURE"):
        gl.glPopMatrix()
    gl.glActiveTexture(gl.GL_TEXTURE2)
    gl.glPopMatrix()
    assert gl.glGetFloatv(gl.GL_TEXTURE_MATRIX)[0, 0] == 2
    assert gl.glGetIntegerv(gl.GL_MODELVIEW_STACK_DEPTH) == 2


def test_a_push_past_the_stated_depth_is_refused(gl):
    depth = gl.glGetIntegerv(gl.GL_MAX_MODELVIEW_STACK_DEPTH)
    for _ in range(depth - 1):
        gl.glPushMatrix()
    with pytest.raises(glsim.GLError, match=r"GL_STACK_OVERFLOW .* glPopMatrix missing"):
        gl.glPushMatrix()
    assert gl.glGetIntegerv(gl.GL_MODELVIEW_STACK_DEPTH) == depth


def test_each_draw_keeps_the_matrix_of_its_moment():
    def drawing(gl):
        for x in (-0.5, 0.5, -0.5, 0.0):
            gl.glPushMatrix()
            gl.glTranslatef(x, x, 0)
            block(gl, "POINTS", [(1 / 32, 1 / 32)])
            gl.glPopMatrix()

    assert render(drawing).drawn == {(8, 8), (16, 16), (24, 24)}


@pytest.mark.parametrize("value", [1e300, math.inf, math.nan])
def test_a_matrix_beyond_binary32_draws_nothing_and_raises_nothing(gl, value):
    gl.glScaled(value, value, 1)
    gl.glRotated(value, 0, 0, 1)
    gl.glClipPlane(gl.GL_CLIP_PLANE0, (1, 0, 0, value))
    square(gl)
    assert not read_frame(gl).drawn
