"""glsim.glu, beside the real libGLU on Mesa."""

from contextlib import contextmanager

import numpy as np
import pytest

import glsim
import glsim.glu
from tests.support.mesa import mesa_context
from tests.textures.helpers import fetch, level_size, noise


@contextmanager
def real():
    from OpenGL import GLU

    with mesa_context(8, 8) as gl:
        yield gl, GLU


def on_both(calls):
    with glsim.Context(8, 8, backend="reference"), real() as theirs:
        return calls(glsim.gl, glsim.glu), calls(*theirs)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("gluPerspective", (50, 1.5, 0.25, 80)),
        ("gluPerspective", (np.float32(120), 0.5, 0, 10)),
        ("gluOrtho2D", (-3, 5, 7, 2)),
        ("gluLookAt", (1, 2, 3, -4, 0.5, 0, 0.2, 3, 0)),
        ("gluLookAt", (0, 5, 0, 0, 0, 0, 0, 1, 0)),
        ("gluPickMatrix", (30, 40.5, 5, 3, (10, 20, 640, 480))),
    ],
)
def test_a_camera_call_multiplies_the_matrix_as_glu_does(name, arguments):
    def calls(gl, glu):
        gl.glRotatef(30, 1, 2, 3)
        gl.glNewList(1, gl.GL_COMPILE)
        getattr(glu, name)(*arguments)
        gl.glEndList()
        gl.glCallList(1)
        return gl.glGetDoublev(gl.GL_MODELVIEW_MATRIX)

    np.testing.assert_allclose(*on_both(calls), rtol=1e-5, atol=1e-6)


def test_points_map_to_the_window_and_back_as_in_glu():
    def calls(gl, glu):
        gl.glViewport(5, 10, 300, 200)
        glu.gluLookAt(1, 2, 9, 0, 0, 0, 0, 1, 0)
        gl.glMatrixMode(gl.GL_PROJECTION)
        glu.gluPerspective(40, 1.5, 2, 50)
        given = (np.diag([2.0, 3, 4, 1]), gl.glGetDoublev(gl.GL_PROJECTION_MATRIX), (0, 0, 9, 7))
        window = glu.gluProject(0.5, -1, 2)
        assert glu.gluUnProject(*window) == pytest.approx((0.5, -1, 2))
        return window, glu.gluProject(1, 2, -3, *given), glu.gluUnProject(3, 4, 0.5, *given)

    np.testing.assert_allclose(*on_both(calls), rtol=1e-5)


def test_mapping_needs_no_context_and_fails_as_in_pyopengl():
    one, zero, view = np.eye(4), np.zeros((4, 4)), (0, 0, 8, 8)
    assert glsim.glu.gluProject(0.5, 0, -1, one, one, view) == (6, 4, 0)
    assert glsim.glu.gluUnProject(6, 4, np.float32([[0]]), one, one, view) == (0.5, 0, -1)
    for call in (glsim.glu.gluProject, glsim.glu.gluUnProject):
        with pytest.raises(ValueError, match=r"no coordinates|no inverse"):
            call(1, 2, 3, one, zero, view)


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("gluPerspective", (45, 0, 1, 2), "`aspect` is 0"),
        ("gluPerspective", (45, 1, 2, 2), "must differ"),
        ("gluOrtho2D", (1, 1, 0, 1), "left"),
        ("gluPickMatrix", (1, 1, 0, 1), "above 0"),
        ("gluBuild2DMipmaps", (0x0DE1, 4, 0, 1, 0x1908, 0x1401, b""), "at least 1"),
        ("gluBuild2DMipmaps", (0x0DE1, 4, 2, 2, 0x1908, 0x1401, bytes(4)), "`data` holds 4"),
    ],
)
def test_a_bad_call_is_refused_under_its_own_name(gl, name, arguments, words):
    with pytest.raises(glsim.GLError, match=f"in {name}: .*{words}"):
        getattr(glsim.glu, name)(*arguments)


@pytest.mark.parametrize(
    ("size", "type", "steps"),
    [
        ((8, 8), "UNSIGNED_BYTE", 0),
        ((16, 2), "UNSIGNED_BYTE", 2),
        ((11, 5), "UNSIGNED_BYTE", 2),
        ((6, 13), "UNSIGNED_BYTE", 2),
        ((4, 8), "FLOAT", 1),
    ],
)
def test_mipmaps_have_glus_sizes_and_texels(size, type, steps):
    """GLU rounds down where it scales, and where a level is one texel wide."""
    data = noise(*size)[..., :3].copy()
    data = (data / 255).astype(np.float32) if type == "FLOAT" else data

    def calls(gl, glu):
        target, pixels = gl.GL_TEXTURE_2D, (gl.GL_RGB, getattr(gl, f"GL_{type}"), data)
        gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
        assert glu.gluBuild2DMipmaps(target, gl.GL_RGB8, *size, *pixels) == 0
        assert gl.glGetIntegerv(gl.GL_UNPACK_ALIGNMENT) == 1
        return [fetch(gl, level=n).astype(int) for n in range(6) if level_size(gl, target, n)[0]]

    for ours, theirs in zip(*on_both(calls), strict=True):
        assert ours.shape == theirs.shape
        assert np.abs(ours - theirs).max() <= steps
