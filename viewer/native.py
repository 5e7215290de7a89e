"""glfw's windows and their contexts. glfw is never terminated, as the program may use it too."""

import ctypes
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import glfw

from glsim.compute.host import threads_flush_denormals
from glsim.errors import Error, NoDisplay

type Handle = Any  # glfw's pointer to a window

_HEADLESS = (
    "To draw without one, use glsim.Context and its save(), or `glsim render` or `glsim demo`."
)
_EGL_DRAW, _EGL_READ = 0x3059, 0x305A


class WindowContext:
    """Makes a window's context current on this thread. moderngl takes it for glcontext's."""

    def __init__(self, window: Handle) -> None:
        glfw.make_context_current(window)

    def load(self, name: str) -> int:
        return cast("int | None", glfw.get_proc_address(name)) or 0

    load_opengl_function = load

    def __enter__(self) -> None:
        """It is current until it is released."""

    def __exit__(self, *exception: object) -> None:
        pass

    def release(self) -> None:
        glfw.make_context_current(cast("Handle", None))


def create_window(width: int, height: int, title: str) -> Handle:
    """A hidden window with OpenGL 3.3. Its size is in points, which HiDPI makes several pixels."""
    if threading.current_thread() is not threading.main_thread():
        raise Error("Window systems let only the main thread open a window.")
    with _creating():
        if not glfw.init():
            raise NoDisplay(f"There is no display to open a window on: {_cause()}. {_HEADLESS}")
        window = _create(width, height, title, (3, 3), None)
        if not window:
            raise NoDisplay(f"The display has no OpenGL 3.3 window: {_cause()}. {_HEADLESS}")
    return window


def create_companion(window: Handle) -> Handle | None:
    """A window that stays hidden, and shares the other's objects. None without OpenGL 4.3."""
    with _creating():
        return _create(1, 1, "", (4, 3), window) or None


def _create(
    width: int, height: int, title: str, version: tuple[int, int], share: Handle | None
) -> Handle:
    hints = {
        glfw.CONTEXT_VERSION_MAJOR: version[0],
        glfw.CONTEXT_VERSION_MINOR: version[1],
        glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
        glfw.OPENGL_FORWARD_COMPAT: True,
        glfw.VISIBLE: False,
        glfw.SCALE_TO_MONITOR: True,
        glfw.ALPHA_BITS: 0,
        glfw.DEPTH_BITS: 0,
        glfw.STENCIL_BITS: 0,
    }
    glfw.default_window_hints()
    for hint, value in hints.items():
        glfw.window_hint(hint, value)
    window = glfw.create_window(width, height, title, None, share)
    glfw.default_window_hints()
    return window


def _cause() -> str:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        return "neither DISPLAY nor WAYLAND_DISPLAY is set"
    return os.fsdecode(glfw.get_error()[1] or "glfw names no cause")


@contextmanager
def _creating() -> Iterator[None]:
    """glfw loads the driver in here, and for a moment makes each new context current."""
    reporting, glfw.ERROR_REPORTING = glfw.ERROR_REPORTING, "ignore"
    try:
        with threads_flush_denormals(), _egl_set_aside(), _glx_set_aside():
            yield
    finally:
        glfw.ERROR_REPORTING = reporting


@contextmanager
def _egl_set_aside() -> Iterator[None]:
    """Making a GLX context current over the program's own EGL context would end the process."""
    egl = _Loaded("libEGL.so.1")
    if not (context := egl("eglGetCurrentContext")):
        yield
        return
    display = egl("eglGetCurrentDisplay")
    draw, read = egl("eglGetCurrentSurface", _EGL_DRAW), egl("eglGetCurrentSurface", _EGL_READ)
    egl("eglMakeCurrent", display, None, None, None)
    try:
        yield
    finally:
        egl("eglMakeCurrent", display, draw, read, context)


@contextmanager
def _glx_set_aside() -> Iterator[None]:
    """glfw restores a context only if it is glfw's."""
    glx = _Loaded("libGL.so.1")
    if not (context := glx("glXGetCurrentContext")):
        yield
        return
    display = glx("glXGetCurrentDisplay")
    draw, read = glx("glXGetCurrentDrawable"), glx("glXGetCurrentReadDrawable")
    glx("glXMakeContextCurrent", display, None, None, None)
    try:
        yield
    finally:
        glx("glXMakeContextCurrent", display, draw, read, context)


class _Loaded:
    """Calls a library's functions of pointers. Where it is not loaded, they all give None."""

    def __init__(self, name: str) -> None:
        try:
            self._library = ctypes.CDLL(name, os.RTLD_NOLOAD) if sys.platform == "linux" else None
        except OSError:
            self._library = None

    def __call__(self, name: str, *arguments: int | None) -> int | None:
        if self._library is None:
            return None
        signature = ctypes.CFUNCTYPE(ctypes.c_void_p, *[ctypes.c_void_p] * len(arguments))
        result: int | None = signature((name, self._library))(*arguments)
        return result
