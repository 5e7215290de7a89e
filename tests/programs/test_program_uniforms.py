import re

import numpy as np
import pytest

import glsim
from glsim.gl.tables import EXTENSIONS
from glsim.state.dispatch import ENTRIES
from tests.programs.helpers import refused
from tests.support.drawing import fragment, use_program

SUFFIXES = [name.removeprefix("glUniform") for name in ENTRIES if re.match(r"glUniform[M\d]", name)]
KINDS = {"f": ("float", "vec", "f4"), "i": ("int", "ivec", "i4"), "ui": ("uint", "uvec", "u4")}


def shape_of(suffix):
    """Its GLSL type, its count of numbers, and their dtype."""
    matrix, columns, rows, kind = re.match(r"(Matrix)?(\d)(?:x(\d))?(f|i|ui)", suffix).groups()
    scalar, vector, dtype = KINDS[kind]
    if matrix:
        return f"mat{columns}x{rows or columns}", int(columns) * int(rows or columns), dtype
    return scalar if columns == "1" else vector + columns, int(columns), dtype


def test_each_spelling_sets_a_program_that_is_not_in_use(either):
    gl = either
    shapes = {suffix: shape_of(suffix) for suffix in SUFFIXES}
    declarations = "".join(f"uniform {shape[0]} u{suffix};" for suffix, shape in shapes.items())
    body = "color = value;" + "".join(f"color.x += float(u{suffix});" for suffix in shapes)
    program = use_program(gl, fragment=fragment(body, declarations))
    gl.glUseProgram(0)
    assert len(shapes) == 33
    for suffix, (type, count, dtype) in shapes.items():
        location = gl.glGetUniformLocation(program, f"u{suffix}")
        values = expected = np.arange(1, count + 1, dtype=dtype)
        arguments = (1, values) if suffix.endswith("v") else values.tolist()
        if type.startswith("mat"):
            arguments, expected = (1, True, values), values.reshape(-1, int(type[3])).T.ravel()
        getattr(gl, f"glProgramUniform{suffix}")(program, location, *arguments)
        stored = np.zeros(16, np.float32)
        gl.glGetUniformfv(program, location, stored)
        assert stored[:count].tolist() == expected.tolist(), suffix
    with refused(gl, "INVALID_OPERATION"):
        gl.glProgramUniform1f(program, location, 1.0)
    with refused(gl, "INVALID_VALUE"):
        gl.glProgramUniform1f(999, 0, 1.0)


@pytest.mark.parametrize("claimed", [True, False])
def test_a_shader_sees_an_extension_only_if_the_context_claims_it(gl, monkeypatch, claimed):
    name = "GL_ARB_uniform_buffer_object"
    if not claimed:
        monkeypatch.setattr(glsim.gl.programs, "EXTENSIONS", set(EXTENSIONS) - {name})
    shader = gl.glCreateShader(gl.GL_FRAGMENT_SHADER)
    gl.glShaderSource(shader, f"#extension {name} : require\nvoid main() {{}}")
    gl.glCompileShader(shader)
    assert gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS) == claimed
