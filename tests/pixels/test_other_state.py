"""State that changes no pixel in an RGBA framebuffer with one sample."""

import numpy as np
import pytest

import glsim
from tests.pixels.helpers import get
from tests.support.classic import disable, enable, square
from tests.support.harness import render

COVERAGE = "SAMPLE_COVERAGE SAMPLE_ALPHA_TO_COVERAGE SAMPLE_ALPHA_TO_ONE"
NAMES = "SAMPLE_COVERAGE_VALUE SAMPLE_COVERAGE_INVERT INDEX_CLEAR_VALUE LOGIC_OP DITHER " + COVERAGE


def change(gl):
    enable(gl, f"{COVERAGE} INDEX_LOGIC_OP")
    disable(gl, "DITHER")
    gl.glSampleCoverage(7, True)
    gl.glLogicOp(gl.GL_CLEAR)
    gl.glClearIndex(3)
    gl.glIndexMask(0)
    gl.glHint(gl.GL_PERSPECTIVE_CORRECTION_HINT, gl.GL_FASTEST)


def test_it_changes_no_pixel():
    def drawing(gl):
        square(gl, Color4fv=[(1, 0, 0, 0), (0, 1, 0, 0.5), (0, 0, 1, 1), (1, 1, 1, 0.2)])

    changed = render(lambda gl: (change(gl), drawing(gl)))
    assert np.array_equal(changed.color, render(drawing).color)


def test_it_is_kept_and_its_attribute_groups_restore_it(either):
    gl = either
    gl.glPushAttrib(gl.GL_MULTISAMPLE_BIT | gl.GL_COLOR_BUFFER_BIT)
    change(gl)
    assert [get(gl, name)[0] for name in NAMES.split()] == [1, 1, 3, 1, 0, 1, 1, 1]
    assert gl.glGetIntegerv(gl.GL_INDEX_WRITEMASK) == 0
    gl.glPopAttrib()
    assert [get(gl, name)[0] for name in NAMES.split()] == [1, 0, 0, 0, 1, 0, 0, 0]
    assert gl.glGetIntegerv(gl.GL_INDEX_WRITEMASK) == -1


def test_the_core_profile_has_no_pixel_rectangles_or_accumulation():
    gl = glsim.gl
    with glsim.Context(4, 4, backend="reference", profile="core"):
        for call, arguments in (
            (gl.glRasterPos2i, (0, 0)),
            (gl.glBitmap, (0, 0, 0, 0, 0, 0, None)),
            (gl.glCopyPixels, (0, 0, 1, 1, gl.GL_COLOR)),
            (gl.glAccum, (gl.GL_ADD, 1)),
            (gl.glGetFloatv, (gl.GL_ZOOM_X,)),
        ):
            with pytest.raises(glsim.GLError, match="core profile"):
                call(*arguments)
        with pytest.raises(glsim.GLError, match="never generated"):
            gl.glBeginQuery(gl.GL_SAMPLES_PASSED, 1)
