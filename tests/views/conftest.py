import pytest

import glsim
from tests.support import drawing, harness
from tests.views import props


@pytest.fixture
def context():
    with glsim.Context(*props.SIZE, backend=harness.default_backend) as context:
        yield context


@pytest.fixture
def gl(context):
    """With the shared program, a perspective projection and the depth test."""
    gl = glsim.gl
    drawing.use_program(gl, props.VERTEX)
    props.set_uniforms(gl, projection=props.circling(1).projection)
    gl.glEnable(gl.GL_DEPTH_TEST)
    return gl
