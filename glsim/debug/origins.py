"""Which line of the user's Python made a call."""

import os
import sys
from functools import cache
from pathlib import Path
from types import FrameType
from typing import NamedTuple

_PACKAGE = Path(__file__).parent.parent
# Scenes and the viewer are not machinery: they call OpenGL as any program does.
_MACHINERY = (
    "<glsim.gl>",
    "<glsim callback>",
    *(f"{_PACKAGE / folder}{os.sep}" for folder in ("debug", "gl", "state", "scene/meshes")),
    *(str(_PACKAGE / file) for file in ("context.py", "glu.py", "scene/objects.py")),
)


class Origin(NamedTuple):
    call: str  # a GL function, or the method of glsim's that the line called
    file: str
    line: int

    @property
    def place(self) -> str:
        return f"{Path(self.file).name}:{self.line}"

    def __str__(self) -> str:
        return f"{self.call} at {self.place}"


def find_origin(call: str = "") -> Origin:
    """Without `call`, it is named for the outermost of glsim's functions on the stack."""
    frame: FrameType = sys._getframe()
    called = ""
    while _is_machinery(frame.f_code.co_filename) and frame.f_back:
        called, frame = frame.f_code.co_qualname, frame.f_back
    return Origin(call or called, frame.f_code.co_filename, frame.f_lineno)


@cache
def _is_machinery(file: str) -> bool:
    return file.startswith(_MACHINERY)
