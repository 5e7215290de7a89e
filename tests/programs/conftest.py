"""Most of these tests are of what lies above the backends, like those of tests/gl."""

from tests.gl.conftest import core, either, gl, recorder

__all__ = ["core", "either", "gl", "recorder"]
