"""The rest of EGL 1.5, which bindings look up as they are imported. A call raises Unsupported."""

from typing import NoReturn

from glsim.dropin.egl.calls import EXPORTS, POINTER
from glsim.errors import Unsupported

_LACKING = {
    "windows. Let the program use X11 and GLX": "CreateWindowSurface CreatePlatformWindowSurface "
    "CreatePlatformWindowSurfaceEXT SurfaceAttrib",
    "pixmaps": "CreatePixmapSurface CreatePlatformPixmapSurface CreatePlatformPixmapSurfaceEXT "
    "CopyBuffers",
    "pbuffers that serve as textures": "BindTexImage ReleaseTexImage CreatePbufferFromClientBuffer",
    "images": "CreateImage DestroyImage",
    "sync objects": "CreateSync DestroySync ClientWaitSync WaitSync GetSyncAttrib",
}


def _refuse(name: str, feature: str) -> None:
    def call() -> NoReturn:
        raise Unsupported(f"{name}: glsim's EGL has no {feature}.")

    call.__name__ = name
    EXPORTS.add(POINTER)(call)


for _feature, _names in _LACKING.items():
    for _name in _names.split():
        _refuse(f"egl{_name}", _feature)
