"""The host's own OpenGL: making a context, and the few calls that moderngl lacks."""

import ctypes
import os
import platform
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import glcontext
import moderngl

from glsim.errors import DeviceError

_GL_COPY_WRITE_BUFFER = 0x8F37
_GL_UNSIGNED_INT = 0x1405
_GL_TEXTURE0 = 0x84C0
_GL_TEXTURE_BUFFER = 0x8C2A
_TEXEL_FORMATS = {1: 0x8236, 4: 0x8D70}  # GL_R32UI and GL_RGBA32UI, by words
_TEXEL_LAYOUTS = {1: 0x8D94, 4: 0x8D99}  # GL_RED_INTEGER and GL_RGBA_INTEGER

# Where glibc's fenv_t keeps the flush-to-zero switches: (word, bits).
_FLUSH_BITS = {"aarch64": (0, 1 << 24), "x86_64": (7, 0x8040)}

DRIVER_VARIABLE = "GLSIM_DRIVER"  # set for a compiled program, whose search path leads to glsim

_driver = {"libgl": "libGL.so.1", "libegl": "libEGL.so.1"}
_NEW_NAMESPACE, _RTLD_DI_LINKMAP = -1, 2


class NoSuchDevice(DeviceError):
    """The index is past the end of the host's list."""


class Host:
    """An OpenGL 4.3 context, current on the thread that made it.

    `create_native` makes it current, and returns an object with the methods of glcontext's.
    """

    def __init__(self, create_native: Callable[[], Any]) -> None:
        with threads_flush_denormals():
            self._native = create_native()
            self.context = wrap_native(self._native, 430)
        self._views: dict[int, int] = {}
        uint = ctypes.c_uint
        self._gen_textures = self._function("glGenTextures", uint, ctypes.c_void_p)
        self._active_texture = self._function("glActiveTexture", uint)
        self._bind_texture = self._function("glBindTexture", uint, uint)
        self._tex_buffer = self._function("glTexBuffer", uint, uint, uint)
        self._bind_buffer = self._function("glBindBuffer", uint, uint)
        size = ctypes.c_ssize_t
        self._clear_buffer = self._function(
            "glClearBufferSubData", uint, uint, size, size, uint, uint, ctypes.c_void_p
        )

    def bind_as_texture(self, buffer: moderngl.Buffer, unit: int, words: int) -> None:
        """Lets `texelFetch` read a buffer, in texels of one word or four."""
        self._active_texture(_GL_TEXTURE0 + unit)
        if unit not in self._views:
            name = ctypes.c_uint()
            self._gen_textures(1, ctypes.byref(name))
            self._views[unit] = name.value
        self._bind_texture(_GL_TEXTURE_BUFFER, self._views[unit])
        self._tex_buffer(_GL_TEXTURE_BUFFER, _TEXEL_FORMATS[words], buffer.glo)

    def fill(self, buffer: moderngl.Buffer, offset: int, size: int, words: tuple[int, ...]) -> None:
        """Repeats one word or four over some bytes. moderngl's `clear` would map the buffer."""
        internal, layout = _TEXEL_FORMATS[len(words)], _TEXEL_LAYOUTS[len(words)]
        value = (ctypes.c_uint32 * len(words))(*words)
        self._bind_buffer(_GL_COPY_WRITE_BUFFER, buffer.glo)
        self._clear_buffer(
            _GL_COPY_WRITE_BUFFER, internal, offset, size, layout, _GL_UNSIGNED_INT, value
        )

    def release(self) -> None:
        self.context.release()

    def _function(self, name: str, *parameters: Any) -> Any:
        return ctypes.CFUNCTYPE(None, *parameters)(self._native.load(name))


def create_headless(index: int) -> Any:
    if sys.platform != "linux" and index > 0:
        raise NoSuchDevice(f"There is no device {index}: only Linux lets glsim choose one.")
    try:
        if sys.platform != "linux":
            return glcontext.default_backend()(mode="standalone", glversion=430)
        # glcontext's own wrapper would let an environment variable override the index.
        from glcontext import egl

        return egl.create_context(mode="standalone", glversion=430, device_index=index, **_driver)
    except Exception as error:  # glcontext raises nothing more specific
        if "requested device index" in str(error):
            raise NoSuchDevice(f"There is no device {index}: `glsim info` lists them.") from None
        raise DeviceError(f"Device {index} gives no OpenGL 4.3 context ({error}).") from None


def pin_driver() -> None:
    """Finds the driver by its path, before stand-ins take its name. EGL has GL's functions too."""
    path = find_driver()
    _driver.update(libgl=path, libegl=path)


def find_driver() -> str:
    """The loader makes the search, in a namespace of its own so that the name stays free."""
    if DRIVER_VARIABLE in os.environ:
        return os.environ[DRIVER_VARIABLE]
    libc, pointer = ctypes.CDLL(None), ctypes.c_void_p
    libc.dlmopen.restype, libc.dlmopen.argtypes = pointer, (ctypes.c_long, pointer, ctypes.c_int)
    path = "/usr/lib/libEGL.so.1"  # where there is none, a path that fails to load
    if handle := libc.dlmopen(_NEW_NAMESPACE, b"libEGL.so.1", os.RTLD_LAZY):
        link_map = ctypes.POINTER(ctypes.c_char_p)()  # its second word is the file's name
        libc.dlinfo(pointer(handle), _RTLD_DI_LINKMAP, ctypes.byref(link_map))
        path = os.fsdecode(link_map[1])
        libc.dlclose(pointer(handle))
    return path


def wrap_native(native: Any, version: int) -> moderngl.Context:
    """moderngl makes each new context its default, which belongs to the user's program."""
    store = moderngl._store  # type: ignore[attr-defined]
    users_default = store.default_context
    context = moderngl.create_context(require=version, standalone=True, context=native)
    store.default_context = users_default
    context.gc_mode = "context_gc"
    return context


@contextmanager
def threads_flush_denormals() -> Iterator[None]:
    """Threads that start in here inherit flush-to-zero, which llvmpipe then has for free."""
    place = _FLUSH_BITS.get(platform.machine())
    if place is None or platform.libc_ver()[0] != "glibc":
        yield
        return
    libm = ctypes.CDLL("libm.so.6")
    saved = (ctypes.c_uint32 * 8)()
    libm.fegetenv(saved)
    flushing = (ctypes.c_uint32 * 8)(*saved)
    flushing[place[0]] |= place[1]
    libm.fesetenv(flushing)
    try:
        yield
    finally:
        libm.fesetenv(saved)
