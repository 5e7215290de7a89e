"""Each wrong call gets the error that Mesa gives, and changes nothing."""

import numpy as np
import pytest

import glsim
from glsim.gl.tables import QUERIES
from tests.gl.helpers import TINTED, level_texels, new_texture
from tests.support.drawing import upload, use_program
from tests.support.mesa import GL, mesa_context

WRONG_CALLS = {
    "INVALID_ENUM": """
        glEnable(GL_LESS)
        glIsEnabled(0)
        glGetIntegerv(GL_LESS, out)
        glGetString(GL_BLEND)
        glHint(GL_FOG_HINT, GL_LESS)
        glDepthFunc(GL_KEEP)
        glStencilFunc(GL_KEEP, 5, 7)
        glStencilOp(GL_ZERO, GL_ZERO, GL_LESS)
        glStencilMaskSeparate(GL_CW, 1)
        glBlendFunc(GL_SRC_ALPHA, GL_LESS)
        glBlendEquationSeparate(GL_MAX, GL_ONE)
        glLogicOp(GL_ONE)
        glCullFace(GL_CW)
        glFrontFace(GL_FRONT)
        glPolygonMode(GL_FRONT, GL_LINES)
        glPixelStorei(GL_BLEND, 1)
        glBindBuffer(GL_TEXTURE_2D, 9)
        glBufferData(GL_ARRAY_BUFFER, 4, None, GL_FLOAT)
        glMapBuffer(GL_ARRAY_BUFFER, GL_FLOAT)
        glVertexAttribIPointer(0, 2, GL_FLOAT, 0, None)
        glDrawArrays(GL_LESS, 0, 3)
        glCreateShader(GL_LESS)
        glActiveTexture(1)
        glBindTexture(GL_BLEND, 9)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR_MIPMAP_LINEAR)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, 1)
    """,
    "INVALID_VALUE": """
        glViewport(1, 1, -1, 1)
        glScissor(1, 1, 1, -1)
        glLineWidth(0)
        glPointSize(-1)
        glClear(1)
        glPixelStorei(GL_UNPACK_ALIGNMENT, 3)
        glPixelStorei(GL_PACK_ROW_LENGTH, -1)
        glBufferSubData(GL_ARRAY_BUFFER, 13, 4, b"1234")
        glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 0, 3, 4)
        glMapBufferRange(GL_ARRAY_BUFFER, 8, 9, GL_MAP_READ_BIT)
        glEnableVertexAttribArray(99)
        glVertexAttribPointer(0, 5, GL_FLOAT, False, 0, None)
        glVertexAttribPointer(0, 4, GL_FLOAT, False, -4, None)
        glVertexAttrib1f(99, 1)
        glDrawArrays(GL_TRIANGLES, 0, -1)
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, -1)
        glDrawRangeElements(GL_TRIANGLES, 2, 1, 3, GL_UNSIGNED_BYTE, None)
        glUseProgram(999)
        glGetActiveUniform(program, 1)
        glBindAttribLocation(program, 99, b"a")
        glTexImage2D(GL_TEXTURE_2D, -1, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, None)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 99999, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, None)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_LESS, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, None)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, b"1234")
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, -1)
    """,
    "INVALID_OPERATION": """
        glBufferData(GL_COPY_READ_BUFFER, 4, None, GL_STATIC_DRAW)
        glUnmapBuffer(GL_ARRAY_BUFFER)
        glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT | GL_MAP_INVALIDATE_RANGE_BIT)
        glBindVertexArray(9)
        glVertexAttribPointer(0, GL_BGRA, GL_FLOAT, True, 0, None)
        glVertexAttribPointer(0, GL_BGRA, GL_UNSIGNED_BYTE, False, 0, None)
        glCompileShader(program)
        glUseProgram(shader)
        glAttachShader(program, shader)
        glBindAttribLocation(program, 3, b"gl_Mine")
        glUniform3f(tint, 1, 1, 1)
        glUniform4i(tint, 1, 1, 1, 1)
        glUniform4fv(tint, 2, [1.0] * 8)
        glUniformMatrix2fv(tint, 1, False, [1.0] * 4)
        glUniform4f(77, 1, 1, 1, 1)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, None)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_SHORT_5_6_5, None)
        glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, b"1234")
    """,
}
CASES = [(call.strip(), code) for code, calls in WRONG_CALLS.items() for call in calls.split("\n")]
CASES = [case for case in CASES if case[0]]


def set_up(gl):
    """The names that the calls use."""
    program = use_program(gl, fragment=TINTED)
    upload(gl, gl.GL_ARRAY_BUFFER, np.arange(16, dtype=np.uint8))
    new_texture(gl, [[[1, 2, 3, 4]]])
    return {
        **vars(gl),
        "program": program,
        "shader": gl.glGetAttachedShaders(program)[0],
        "tint": gl.glGetUniformLocation(program, "tint"),
        "out": np.zeros(16, np.int32),
    }


def snapshot(gl, scope):
    return (
        [np.ravel(gl.glGetDoublev(pname)).tolist() for pname in QUERIES.keys() - {gl.GL_TIMESTAMP}],
        gl.glGetBufferSubData(gl.GL_ARRAY_BUFFER, 0, 16).tolist(),
        gl.glGetUniformfv(scope["program"], scope["tint"]).tolist(),
        gl.glGetVertexAttribiv(0, gl.GL_VERTEX_ATTRIB_ARRAY_SIZE),
        level_texels(gl).tolist(),
    )


@pytest.mark.parametrize(("call", "code"), CASES)
def test_a_wrong_call_is_refused_and_changes_nothing(gl, call, code):
    scope = set_up(gl)
    before = snapshot(gl, scope)
    with pytest.raises(glsim.GLError, match=f"^GL_{code} in {call.partition('(')[0]}: "):
        eval(call, scope)
    assert snapshot(gl, scope) == before


def test_mesa_gives_the_same_codes():
    def code_of(call):
        try:
            eval(call, scope)
        except GL.GLError as error:
            return error.err
        except IndexError:  # PyOpenGL checks the index of an active uniform itself.
            return GL.GL_INVALID_VALUE
        return GL.glGetError()

    with mesa_context(1, 1):
        scope = set_up(GL)
        assert [call for call, code in CASES if code_of(call) != getattr(GL, f"GL_{code}")] == []


@pytest.mark.parametrize(
    "call",
    [
        "glDrawArrays(GL_TRIANGLES, 0, 3)",
        "glVertexAttribPointer(0, 2, GL_FLOAT, False, 0, None)",
        "glBindBuffer(GL_ARRAY_BUFFER, 9)",
        "glBindTexture(GL_TEXTURE_2D, 9)",
        "glDrawArrays(GL_QUADS, 0, 4)",
        "glPolygonMode(GL_FRONT, GL_LINE)",
        "glGetString(GL_EXTENSIONS)",
        "glClear(GL_ACCUM_BUFFER_BIT)",
        "glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP)",
        "glTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA, 1, 1, 0, GL_RED, GL_UNSIGNED_BYTE, None)",
    ],
)
def test_the_core_profile_refuses_what_compatibility_takes(gl, call):
    use_program(gl)
    eval(call, dict(vars(gl)))
    with glsim.Context(1, 1, backend="reference", profile="core"):
        use_program(gl)
        with pytest.raises(glsim.GLError):
            eval(call, dict(vars(gl)))
