"""OpenGL in Python and compute shaders, with the same bytes on every device."""

from importlib import import_module
from typing import TYPE_CHECKING

from glsim.errors import DeviceError, Error, GLError, OutOfMemory, Unsupported

# pytest imports this package for its plug-in in every run, so these wait until they are used.
_HOMES = {
    "Context": "glsim.context",
    "Mismatch": "glsim.debug.mismatch",
}

if TYPE_CHECKING:
    from glsim import gl
    from glsim.context import Context
    from glsim.debug.mismatch import Mismatch
else:

    def __getattr__(name: str) -> object:
        if name == "gl":
            return import_module("glsim.gl")
        if name not in _HOMES:
            raise AttributeError(f"module 'glsim' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Context",
    "DeviceError",
    "Error",
    "GLError",
    "Mismatch",
    "OutOfMemory",
    "Unsupported",
    "gl",
]
