"""Puts stand-ins in the place of the system's OpenGL libraries."""

import ctypes
import os
import platform
import sys
from functools import cache

from glsim.errors import Error, Unsupported

GL_NAMES = ("libGL.so.1", "libGL.so", "libOpenGL.so.0", "libOpenGL.so", "libGLX.so.0", "libGLX.so")
EGL_NAMES = ("libEGL.so.1", "libEGL.so")

_OTHER_DRIVERS = ("libOSMesa.so.8", "libGLESv2.so.2", "libGLESv1_CM.so.1")
_OLDEST_GLIBC = (2, 28)  # the first whose loader leaves absolute symbols as they are

_exported: dict[str, int] = {}


def proc_address(name: bytes | None) -> int:
    """For eglGetProcAddress and glXGetProcAddress, each of which knows every function."""
    return _exported.get((name or b"").decode(errors="replace"), 0)


def check_platform() -> None:
    library, version = platform.libc_ver()
    if sys.platform != "linux" or library != "glibc" or sys.maxsize < 2**32:
        problem = "64-bit Linux with glibc"
    elif tuple(map(int, version.split(".")[:2])) < _OLDEST_GLIBC:
        problem = "glibc 2.28 or later"
    else:
        return
    raise Unsupported(
        f"Running unchanged programs needs {problem}. `from glsim import gl` works everywhere."
    )


def symbols() -> dict[str, int]:
    """Of all the libraries together."""
    from glsim.dropin import abi, egl, glx

    return abi.symbols() | glx.EXPORTS | egl.EXPORTS


@cache
def load() -> None:
    check_platform()
    from glsim.compute.host import pin_driver
    from glsim.dropin import abi, egl, failures, glx, native, osmesa
    from glsim.dropin.elf import load_stand_in

    compiled = native.loaded()
    for name in _OTHER_DRIVERS if compiled else (*GL_NAMES, *EGL_NAMES, *_OTHER_DRIVERS):
        if _is_loaded(name):
            raise Error(
                f"{name} is already loaded, so calls would bypass glsim. Call glsim.install() "
                "before anything imports or uses OpenGL, or start the program with `glsim run`."
            )
    pin_driver()
    failures.watch()
    _exported.update(symbols())
    load_stand_in(osmesa.NAMES, osmesa.EXPORTS)
    if compiled:
        native.fill(compiled, _exported)
    else:
        load_stand_in(GL_NAMES, abi.symbols() | glx.EXPORTS)
        load_stand_in(EGL_NAMES, egl.EXPORTS)


def _is_loaded(name: str) -> bool:
    try:
        ctypes.CDLL(name, os.RTLD_NOLOAD)
    except OSError:
        return False
    return True
