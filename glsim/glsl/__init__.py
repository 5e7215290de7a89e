"""The GLSL front end: preprocess, parse, check, link, and lower to scalar IR.

Its parts are imported when a shader is first compiled. docs/glsl.md is the manual.
"""

from glsim.glsl.api import compile_shader, link
from glsim.glsl.diagnostics import CompileError, LinkError
from glsim.glsl.program import Program, Stage
from glsim.glsl.tree import CompiledShader

__all__ = [
    "CompileError",
    "CompiledShader",
    "LinkError",
    "Program",
    "Stage",
    "compile_shader",
    "link",
]
