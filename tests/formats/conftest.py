"""The reference draws for these tests, except where they ask `on_both` for the checked backend."""

from tests.gl.conftest import core, either, gl, recorder

__all__ = ["core", "either", "gl", "recorder"]
