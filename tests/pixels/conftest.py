import pytest

import glsim
from tests.support import harness
from tests.support.mesa import mesa_context


@pytest.fixture(params=["glsim", "mesa"])
def either(request):
    """glsim, and then Mesa through PyOpenGL, which confirms the test's expected values."""
    context = harness.glsim_context if request.param == "glsim" else mesa_context
    with context(*harness.SIZE) as module:
        yield module


@pytest.fixture
def context():
    with glsim.Context(*harness.SIZE, backend=harness.default_backend) as opened:
        yield opened
