"""Mesa's own OpenGL through PyOpenGL: the outside check on what the two backends share."""

import ctypes
import os
from contextlib import contextmanager
from functools import cache

os.environ["PYOPENGL_PLATFORM"] = "egl"  # PyOpenGL reads this when it is first imported.

from OpenGL import EGL, GL

_PLATFORM_SURFACELESS_MESA = 0x31DD


def _attributes(*values):
    return (EGL.EGLint * (len(values) + 1))(*values, EGL.EGL_NONE)


@cache
def _display():
    """Mesa's surfaceless display, which shares no driver threads with the compute backend's."""
    display = EGL.eglGetPlatformDisplay(_PLATFORM_SURFACELESS_MESA, EGL.EGL_DEFAULT_DISPLAY, None)
    EGL.eglInitialize(display, None, None)
    wanted = _attributes(
        *(EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT, EGL.EGL_RENDERABLE_TYPE, EGL.EGL_OPENGL_BIT),
        *(EGL.EGL_RED_SIZE, 8, EGL.EGL_ALPHA_SIZE, 8, EGL.EGL_BUFFER_SIZE, 32),
        *(EGL.EGL_DEPTH_SIZE, 24, EGL.EGL_STENCIL_SIZE, 8),
    )
    config, found = EGL.EGLConfig(), EGL.EGLint()
    EGL.eglChooseConfig(display, wanted, ctypes.pointer(config), 1, ctypes.pointer(found))
    assert found.value == 1, "Mesa has no RGBA8 pbuffer with 24-bit depth and 8-bit stencil."
    return display, config


@contextmanager
def mesa_context(width, height, core=False):
    """A new context, as `OpenGL.GL`. Whatever was current is put back afterwards."""
    display, config = _display()
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    previous = (
        EGL.eglGetCurrentDisplay() or display,
        EGL.eglGetCurrentSurface(EGL.EGL_DRAW),
        EGL.eglGetCurrentSurface(EGL.EGL_READ),
        EGL.eglGetCurrentContext(),
    )
    size = _attributes(EGL.EGL_WIDTH, width, EGL.EGL_HEIGHT, height)
    surface = EGL.eglCreatePbufferSurface(display, config, size)
    version = _attributes(EGL.EGL_CONTEXT_MAJOR_VERSION, 3, EGL.EGL_CONTEXT_MINOR_VERSION, 3)
    context = EGL.eglCreateContext(display, config, EGL.EGL_NO_CONTEXT, version if core else None)
    EGL.eglMakeCurrent(display, surface, surface, context)
    try:
        yield GL
    finally:
        EGL.eglMakeCurrent(*previous)
        EGL.eglDestroyContext(display, context)
        EGL.eglDestroySurface(display, surface)
