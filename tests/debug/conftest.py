"""The tools see only commands, so the reference draws wherever it can, and nothing compiles."""

import pytest

import glsim
from glsim import gl

SIZE = (32, 32)


@pytest.fixture
def context():
    with glsim.Context(*SIZE, backend="reference") as context:
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        yield context


@pytest.fixture
def events():
    """The log of a new context, which is current. Its depth has not been cleared."""
    events = []
    with glsim.Context(*SIZE, backend="reference", trace=events.append):
        yield events
