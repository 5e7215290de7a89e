import signal
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from tests.support import harness

_PATIENT = settings(database=None, deadline=None, suppress_health_check=list(HealthCheck))
settings.register_profile("quick", _PATIENT, derandomize=True, max_examples=25)
settings.register_profile("thorough", _PATIENT, derandomize=False, max_examples=250)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption(
        "--backend",
        choices=["checked", "compute", "reference"],
        default=harness.default_backend,
        help="what draws for the tests that name no backend",
    )


def pytest_configure(config):
    # A shell starts background jobs with Ctrl-C ignored, which the tests' programs would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    harness.default_backend = config.getoption("--backend")
    # Neither the suite nor a process that it starts sees the user's cache.
    folder, patch = tempfile.TemporaryDirectory(prefix="glsim-cache-"), pytest.MonkeyPatch()
    patch.setenv("GLSIM_CACHE_DIR", folder.name)
    patch.delenv("GLSIM_CACHE_MB", raising=False)
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(patch.undo)


@pytest.fixture
def gl():
    """`glsim.gl`, with a new 32×32 context that checks each backend against the other."""
    with harness.glsim_context(*harness.SIZE) as module:
        yield module
