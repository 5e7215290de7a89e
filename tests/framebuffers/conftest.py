import pytest

from tests.support import harness
from tests.support.mesa import mesa_context


def _either(request, backend):
    if request.param == "mesa":
        return mesa_context(*harness.SIZE)
    return harness.glsim_context(*harness.SIZE, backend)


@pytest.fixture(params=["glsim", "mesa"])
def either(request):
    """glsim, and then Mesa through PyOpenGL, which confirms the test's expected values."""
    with _either(request, None) as module:
        yield module


@pytest.fixture(params=["glsim", "mesa"])
def plainly(request):
    """The same with the reference alone, where no kernel is under test."""
    with _either(request, "reference") as module:
        yield module


@pytest.fixture
def checked():
    """Both backends without Mesa, whose blits and copies of 24-bit depth are not exact."""
    with harness.glsim_context(*harness.SIZE) as module:
        yield module


@pytest.fixture
def gl():
    with harness.glsim_context(*harness.SIZE, "reference") as module:
        yield module
