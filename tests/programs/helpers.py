"""What lets one test run on glsim and, through PyOpenGL, on Mesa."""

from contextlib import contextmanager

import numpy as np
import pytest

import glsim
from tests.support.mesa import GL


@contextmanager
def refused(gl, error, call=""):
    """`error` is named without `GL_`."""
    if gl is glsim.gl:
        with pytest.raises(glsim.GLError, match=f"^GL_{error}"):
            yield
        return
    code = None
    try:
        yield
    except GL.GLError as raised:
        code = raised.err
    assert (code or gl.glGetError()) == getattr(gl, f"GL_{error}"), call


def integers(function, *arguments, count=1):
    """What a glGet*iv writes: a number, or a list of `count`."""
    out = np.full(count, -77, np.int32)
    function(*arguments, out)
    return out.item() if count == 1 else out.tolist()


def new_query(gl):
    return int(np.ravel(gl.glGenQueries(1))[0])


def pixel(gl, x=4, y=4):
    out = np.zeros(4, np.uint8)
    gl.glReadPixels(x, y, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, out)
    return out.tolist()
