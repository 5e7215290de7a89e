"""A device's own OpenGL, through PyOpenGL over EGL, set up to be as fast as it can."""

import os
from typing import Any

import moderngl
import numpy as np

from glsim.scene.model import Pixels

os.environ["PYOPENGL_PLATFORM"] = "egl"
# Most programs leave PyOpenGL's error checks on. Set this to 1 to compare with those.
os.environ.setdefault("PYOPENGL_ERROR_CHECKING", "0")

from OpenGL import GL as gl  # which reads the variables above

__all__ = ["DriverContext", "gl"]


class DriverContext:
    """A context with glsim's default framebuffer. It is current on the thread that made it."""

    def __init__(self, width: int, height: int, device: int = 0) -> None:
        self._size = width, height
        settings: dict[str, Any] = {"backend": "egl", "device_index": device}
        # Asking for a version from before profiles gives the newest compatibility context.
        self._context = moderngl.create_context(require=210, standalone=True, **settings)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, gl.glGenFramebuffers(1))
        for attachment, storage in (
            (gl.GL_COLOR_ATTACHMENT0, gl.GL_RGBA8),
            (gl.GL_DEPTH_STENCIL_ATTACHMENT, gl.GL_DEPTH24_STENCIL8),
        ):
            name = gl.glGenRenderbuffers(1)
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, name)
            gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, storage, width, height)
            gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, name)
        gl.glViewport(0, 0, width, height)

    def color(self) -> Pixels:
        """Top row first, like `glsim.Context.color`."""
        width, height = self._size
        data = gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
        if error := gl.glGetError():
            raise RuntimeError(f"The driver reported GL error {error:#06x}.")
        return np.frombuffer(data, np.uint8).reshape(height, width, 4)[::-1]

    def close(self) -> None:
        self._context.release()
