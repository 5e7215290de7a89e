"""The reference draws for these tests, except where `on_both` is given no backend."""

from tests.gl.conftest import core, either, gl, recorder

__all__ = ["core", "either", "gl", "recorder"]
