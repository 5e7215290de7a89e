from tests.gl.conftest import core, either, gl, recorder  # noqa: F401
