"""These tests are of what lies above the backends, so the reference draws for them."""

from contextlib import contextmanager

import pytest

import glsim
from glsim.pipeline.commands import Draw
from glsim.reference.backend import ReferenceBackend
from tests.support.mesa import mesa_context

SIZE = (8, 8)


@contextmanager
def _glsim_context(**options):
    with glsim.Context(*SIZE, **{"backend": "reference", **options}):
        yield glsim.gl


@pytest.fixture
def gl():
    with _glsim_context() as module:
        yield module


@pytest.fixture
def core():
    with _glsim_context(profile="core") as module:
        yield module


@pytest.fixture(params=["glsim", "mesa"])
def either(request):
    """glsim, and then Mesa through PyOpenGL, which confirms the test's expected values."""
    with _glsim_context() if request.param == "glsim" else mesa_context(*SIZE) as module:
        yield module


class Recorder(ReferenceBackend):
    """Keeps the lists of commands that it is given. It runs them only while `runs` is true."""

    def __init__(self):
        super().__init__()
        self.batches, self.runs = [], True

    def execute(self, commands):
        self.batches.append(list(commands))
        if self.runs:
            super().execute(commands)

    def take_draws(self):
        glsim.gl.glFlush()
        batches, self.batches = self.batches, []
        return [command for batch in batches for command in batch if isinstance(command, Draw)]


@pytest.fixture
def recorder():
    backend = Recorder()
    with _glsim_context(backend=backend):
        yield backend
