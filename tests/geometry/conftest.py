from tests.gl.conftest import core, either  # noqa: F401
