"""The GLSL that ships with glsim: kernels, their includes, and the library that programs call."""

from functools import cache
from importlib.resources import files


@cache
def source(path: str) -> str:
    """The text of one file in this folder."""
    return files(__name__).joinpath(path).read_text(encoding="utf-8")
