"""Runs a shader test on any OpenGL that has PyOpenGL's calling habits."""

import re

from tools.piglit import drawing, probes, textures, uniforms  # noqa: F401 (they fill COMMANDS)
from tools.piglit.outcomes import Failure, Skip
from tools.piglit.script import GL, Script
from tools.piglit.session import Session, text

# Requirements that name no extension, though they need one.
_IMPLIED = {
    "SSO": "GL_ARB_separate_shader_objects",
    "GL_NUM_PROGRAM_BINARY_FORMATS": "GL_ARB_get_program_binary",
}
_DIRECTIVE = re.compile(r"^#extension +(\w+) *: *require", re.MULTILINE)


def run_shader_test(gl: GL, script: Script) -> None:
    """In a new context of the script's size and profile. Raises Failure or Skip."""
    _check_requirements(gl, script)
    session = Session(gl, script)
    for line in script.commands:
        try:
            session.run(line)
        except Failure as failure:
            raise Failure(f"`{line}`: {failure}") from None
    if session.link_error is not None and not session.expects_link_error:
        raise Failure(f"the program did not link: {session.link_error}")


def _check_requirements(gl: GL, script: Script) -> None:
    """A limit that is too low fails the test, where piglit would skip it."""
    needed = [name for _, source in script.shaders for name in _DIRECTIVE.findall(source)]
    for line in script.requirements:
        first = line.split()[0]
        if limit := re.fullmatch(r"(GL_MAX_\w+) >= (\d+)", line):
            if (value := gl.glGetIntegerv(getattr(gl, limit[1]))) < int(limit[2]):
                raise Failure(f"it needs {line}, and that is {value}")
        elif first in _IMPLIED or first.startswith("GL_"):
            needed.append(_IMPLIED.get(first, first))
    indices = range(int(gl.glGetIntegerv(gl.GL_NUM_EXTENSIONS)) if needed else 0)
    if lacking := set(needed) - {text(gl.glGetStringi(gl.GL_EXTENSIONS, i)) for i in indices}:
        raise Skip(f"it needs {' and '.join(sorted(lacking))}")
