"""The rest of GLX 1.4. A program that only links against these must still start."""

from typing import NoReturn

from glsim.dropin.glx.choosing import EXPORTS, HANDLE
from glsim.errors import Unsupported

_LACKING = {
    "pixmaps": ("CreatePixmap", "DestroyPixmap", "CreateGLXPixmap", "DestroyGLXPixmap"),
    "X fonts": ("UseXFont",),
    "copying between contexts": ("CopyContext",),
    "events": ("SelectEvent", "GetSelectedEvent"),
}


def _refuse(name: str, feature: str) -> None:
    def call() -> NoReturn:
        raise Unsupported(f"{name}: glsim's GLX has no {feature}.")

    call.__name__ = name
    EXPORTS.add(HANDLE)(call)


for _feature, _names in _LACKING.items():
    for _name in _names:
        _refuse(f"glX{_name}", _feature)
