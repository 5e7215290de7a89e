import pytest

import glsim.gl


def test_a_program_is_built_and_asked_about_through_arb_shader_objects():
    gl = glsim.gl
    with glsim.Context(2, 2, backend="reference") as context:
        program = gl.glCreateProgramObjectARB()
        shader = gl.glCreateShaderObjectARB(gl.GL_FRAGMENT_SHADER_ARB)
        gl.glShaderSourceARB(shader, "void main() { gl_FragColor = missing; }")
        gl.glCompileShaderARB(shader)
        assert gl.glGetObjectParameterivARB(shader, gl.GL_OBJECT_COMPILE_STATUS_ARB) == 0
        assert "missing" in gl.glGetInfoLogARB(shader)

        gl.glShaderSourceARB(shader, "void main() { gl_FragColor = vec4(0, 1, 0, 1); }")
        gl.glCompileShaderARB(shader)
        gl.glAttachObjectARB(program, shader)
        gl.glLinkProgramARB(program)
        gl.glUseProgramObjectARB(program)
        gl.glRectf(-1, -1, 1, 1)
        assert (context.color() == (0, 255, 0, 255)).all()
        assert gl.glGetHandleARB(gl.GL_PROGRAM_OBJECT_ARB) == program
        assert gl.glGetAttachedObjectsARB(program).tolist() == [shader]
        kinds = [gl.glGetObjectParameterfvARB(n, gl.GL_OBJECT_TYPE_ARB) for n in (shader, program)]
        assert kinds == [gl.GL_SHADER_OBJECT_ARB, gl.GL_PROGRAM_OBJECT_ARB]

        gl.glDeleteObjectARB(shader)
        assert gl.glGetObjectParameterivARB(shader, gl.GL_OBJECT_DELETE_STATUS_ARB) == 1
        with pytest.raises(glsim.GLError, match="INVALID_VALUE"):
            gl.glDeleteObjectARB(99)
