"""OpenGL in Python and compute shaders, with the same bytes on every device."""

from glsim import gl
from glsim.context import Context
from glsim.debug.mismatch import Mismatch
from glsim.errors import DeviceError, Error, GLError, OutOfMemory, Unsupported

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
