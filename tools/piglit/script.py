"""Reads a .shader_test file: its requirements, shaders, vertex data and commands."""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tools.piglit.outcomes import Failure

type GL = Any  # glsim.gl, or PyOpenGL's OpenGL.GL

DEFAULT_SIZE = (250, 250)
STAGES = {
    "vertex shader": "GL_VERTEX_SHADER",
    "vertex shader passthrough": "GL_VERTEX_SHADER",
    "geometry shader": "GL_GEOMETRY_SHADER",
    "fragment shader": "GL_FRAGMENT_SHADER",
}
_PASSTHROUGH = "{qualifier} vec4 piglit_vertex;\nvoid main() {{ gl_Position = piglit_vertex; }}\n"


@dataclass(frozen=True)
class Script:
    requirements: list[str]
    shaders: list[tuple[str, str]]  # the name of the stage's enum, and the source
    vertex_data: list[str]
    commands: list[str]
    size: tuple[int, int]
    core: bool

    @classmethod
    def parse(cls, text: str) -> Self:
        _, *parts = re.split(r"^\[([a-z ]+)\].*\n?", text, flags=re.MULTILINE)
        sections = list(zip(parts[::2], parts[1::2], strict=True))
        plain = {name: _lines(body) for name, body in sections if name not in STAGES}
        if unknown := plain.keys() - {"require", "vertex data", "test"}:
            raise Failure(f"the runner does not know the section [{min(unknown)}]")
        required = "\n".join(plain.get("require", []))
        glsl = _version("GLSL", required) or 110
        size = re.search(r"^SIZE (\d+) (\d+)", required, re.MULTILINE)
        # piglit asks for a core context wherever one can run the test.
        modern = glsl >= 140 or _version("GL(?: CORE)?", required) >= 310
        return cls(
            required.splitlines(),
            [
                (STAGES[name], _source(name, body, glsl))
                for name, body in sections
                if name in STAGES
            ],
            plain.get("vertex data", []),
            plain.get("test", []),
            (int(size[1]), int(size[2])) if size else DEFAULT_SIZE,
            core=modern and "GL COMPAT" not in required,
        )


def numbers(words: list[str], dtype: type[np.generic]) -> NDArray[Any]:
    """Values of 32 bits. Hexadecimal gives a float's bits, and integers wrap as they do in C."""
    if dtype is np.float32:
        return np.array([_float(word) for word in words], dtype)
    return np.array([_integer(word) for word in words], np.int64).astype(dtype)


def _float(word: str) -> np.float32:
    return np.uint32(int(word, 16)).view(np.float32) if "0x" in word else np.float32(word)


def _integer(word: str) -> int:
    return int(word, 16) if "0x" in word else int(float(word))


def _lines(body: str) -> list[str]:
    lines = (" ".join(line.partition("#")[0].split()) for line in body.splitlines())
    return [line for line in lines if line]


def _version(of: str, required: str) -> int:
    """In hundredths, or 0 if none is asked for."""
    found = re.search(rf"^{of} >= (\d\.\d+)", required, re.MULTILINE)
    return round(float(found[1]) * 100) if found else 0


def _source(section: str, body: str, glsl: int) -> str:
    if section.endswith("passthrough"):
        body = _PASSTHROUGH.format(qualifier="in" if glsl >= 130 else "attribute")
    return body if "#version " in body else f"#version {glsl}\n{body}"
