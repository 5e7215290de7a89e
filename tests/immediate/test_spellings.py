import ctypes
import re

import numpy as np
import pytest

from glsim import GLError, errors
from glsim import gl as glsim_gl
from glsim.gl.registry import COMMANDS
from tests.immediate.shapes import current
from tests.support.mesa import mesa_context

DTYPES = {"b": "i1", "ub": "u1", "s": "i2", "us": "u2", "i": "i4", "ui": "u4", "f": "f", "d": "d"}
QUERIES = {
    "Color": "COLOR",
    "SecondaryColor": "SECONDARY_COLOR",
    "Normal": "NORMAL",
    "TexCoord": "TEXTURE_COORDS",
    "MultiTexCoord": "TEXTURE_COORDS",
    "FogCoord": "FOG_COORD",
    "Index": "INDEX",
    "Vertex": None,
}


def spellings(attribute):
    """Each function's name, with arguments that differ in every component."""
    for name in COMMANDS:
        found = re.fullmatch(rf"gl{attribute}(P?)(\d?)(u?[bsi]|[fd])(v?)", name)
        if not found:
            continue
        packed, size, suffix, vector = found.groups()
        values = np.array([100, -50, 25, 120][: int(size or 1)]).astype(DTYPES[suffix])
        if suffix in "fd":
            values /= 128
        elif attribute in ("Color", "SecondaryColor", "Normal"):
            values <<= 8 * values.itemsize - 8
        before = [glsim_gl.GL_TEXTURE2] * (attribute == "MultiTexCoord")
        if packed:
            before.append(glsim_gl.GL_INT_2_10_10_10_REV)
            values = np.array([1 << 30 | 25 << 20 | 974 << 10 | 100], np.uint32)
        yield name, [*before, *([values] if vector else values.tolist())]


def observe(gl, attribute, name, arguments):
    if attribute != "Vertex":
        gl.glActiveTexture(gl.GL_TEXTURE2 if attribute == "MultiTexCoord" else gl.GL_TEXTURE0)
        gl.glColor4f(0, 0, 0, 1)
        getattr(gl, name)(*arguments)
        values = np.zeros(4, np.float32)
        gl.glGetFloatv(getattr(gl, f"GL_CURRENT_{QUERIES[attribute]}"), values)
        return values
    gl.glLoadIdentity()
    gl.glScalef(1 / 128, 1 / 128, 1 / 128)
    buffer = gl.glFeedbackBuffer(13, gl.GL_4D_COLOR_TEXTURE)
    gl.glRenderMode(gl.GL_FEEDBACK)
    gl.glBegin(gl.GL_POINTS)
    getattr(gl, name)(*arguments)
    gl.glEnd()
    gl.glRenderMode(gl.GL_RENDER)
    return buffer[:5]


@pytest.mark.parametrize("attribute", QUERIES)
def test_every_spelling_gives_mesas_value(gl, attribute):
    calls = list(spellings(attribute))
    assert len(calls) >= 4
    with mesa_context(8, 8) as mesa:
        for name, arguments in calls:
            ours, theirs = (observe(each, attribute, name, arguments) for each in (gl, mesa))
            # Mesa keeps the rule from before OpenGL 4.2 for signed integers: (2c + 1) / (2ᵇ − 1).
            tolerance = 0.006 if re.search(r"\dbv?$", name) else 3e-5
            np.testing.assert_allclose(ours, theirs, atol=tolerance, err_msg=name)
            assert ours.any(), name


@pytest.mark.parametrize(
    "value",
    [
        (0.5, 1, 0.25),
        [0.5, 1, 0.25, 9],
        [[0.5, 1, 0.25]],
        [np.float32(0.5), True, 0.25],
        np.array([0.5, 1, 0.25]),
        np.array([0.25, 1, 0.5], np.float32)[::-1],
        (ctypes.c_float * 3)(0.5, 1, 0.25),
        np.array([0.5, 1, 0.25], np.float32).tobytes(),
    ],
)
def test_a_vector_comes_in_any_form(gl, value):
    gl.glColor3fv(value)
    assert current(gl, "COLOR") == [0.5, 1, 0.25, 1]


def test_pyopengls_short_names_count_their_components(either):
    either.glColor(0.5, 0.25, 1)
    assert current(either, "COLOR") == [0.5, 0.25, 1, 1]
    either.glColor((1, 0, 1, 0.5))
    either.glNormal(0, 1, 0)
    either.glTexCoord(2, 3)
    assert current(either, "COLOR") == [1, 0, 1, 0.5]
    assert current(either, "NORMAL") == [0, 1, 0]
    assert current(either, "TEXTURE_COORDS") == [2, 3, 0, 1]


def test_numbers_out_of_range_do_as_in_c(gl):
    gl.glColor4ub(256 + 255, -1, 0, 256)
    gl.glNormal3b(-128, 128 + 1, 127)
    gl.glSecondaryColor3ubv([np.uint8(255), np.uint8(0), 255])
    assert current(gl, "SECONDARY_COLOR") == [1, 0, 1, 1]
    gl.glTexCoord2d(1e300, -1e300)
    assert current(gl, "COLOR") == [1, 1, 0, 0]
    assert current(gl, "NORMAL") == [-1, -1, 1]
    assert current(gl, "TEXTURE_COORDS") == [np.inf, -np.inf, 0, 1]


def test_bad_arguments_are_named_and_change_nothing(gl):
    with pytest.raises(GLError, match="`v` holds 2 values, but needs 3"):
        gl.glColor3fv((0, 0))
    with pytest.raises(GLError, match="`v` holds values that do not fit in uint8"):
        gl.glColor3ubv((0, 0, 256))
    with pytest.raises(errors.ArgumentError, match="`v` must hold numbers"):
        gl.glColor3fv(("0", "0", "0"))
    with pytest.raises(errors.ArgumentError, match="glColor takes 3 or 4 components, not 2"):
        gl.glColor(0, 0)
    with pytest.raises(GLError, match=r"cannot be GL_TEXTURE8\. Use GL_TEXTURE0 to GL_TEXTURE7"):
        gl.glMultiTexCoord2f(gl.GL_TEXTURE8, 1, 1)
    assert current(gl, "COLOR") == [1, 1, 1, 1]
