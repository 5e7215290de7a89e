"""OSMesa is a whole driver in one library, so a program that loaded it would bypass glsim."""

from ctypes import c_void_p
from typing import NoReturn

from glsim.dropin.callbacks import Exports
from glsim.errors import Unsupported

NAMES = ("libOSMesa.so.8", "libOSMesa.so.6", "libOSMesa.so")
EXPORTS = Exports()


@EXPORTS.add(c_void_p)
def OSMesaCreateContext() -> NoReturn:
    raise Unsupported("glsim lacks OSMesa. Use EGL: set MUJOCO_GL and PYOPENGL_PLATFORM to egl.")


for _name in ("OSMesaCreateContextExt", "OSMesaCreateContextAttribs"):
    EXPORTS[_name] = EXPORTS["OSMesaCreateContext"]
