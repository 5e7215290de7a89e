import ctypes

import numpy as np
import pytest

import glsim
from glsim.errors import ArgumentError
from glsim.gl.control import ERROR_FLAGS
from glsim.state.dispatch import Layer


def test_a_call_with_no_context_says_how_to_get_one():
    with pytest.raises(glsim.Error, match=r"glClear: no context is current.*glsim\.Context"):
        glsim.gl.glClear(0)


def test_an_error_has_its_code_and_names_the_function_and_argument(gl):
    with pytest.raises(glsim.GLError) as caught:
        gl.glDepthFunc(gl.GL_BLEND)
    assert caught.value.code == gl.GL_INVALID_ENUM
    assert str(caught.value).startswith("GL_INVALID_ENUM in glDepthFunc: `func` cannot be GL_BLEND")
    assert "GL_LEQUAL" in str(caught.value)
    assert gl.glGetError() == gl.GL_NO_ERROR


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("glViewport", (0, 0, 4.5, 4), "glViewport: `width` must be an integer, not float"),
        ("glLineWidth", ("2",), "glLineWidth: `width` must be a number, not str"),
        ("glBindTexture", (0x0DE1, None), "`texture` must be an integer, not NoneType"),
        ("glVertexAttrib2fv", (1, "ab"), "`v` must be an array, not str"),
        ("glVertexAttrib2fv", (1, ["a", "b"]), "`v` must hold numbers"),
        ("glVertexAttrib2fv", (1, [[1], [2, 3]]), "rows of `v` differ"),
        ("glGetIntegerv", (0x0BA2, b"sixteen bytes..."), "must be a writable array, not bytes"),
        ("glGetIntegerv", (0x0BA2, [0] * 4), "must be a writable array, not list"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(gl, name, arguments, message):
    with pytest.raises(ArgumentError, match=message):
        getattr(gl, name)(*arguments)


def test_a_missing_argument_is_named(gl):
    with pytest.raises(TypeError, match=r"glViewport\(\) missing .* 'height'"):
        gl.glViewport(0, 0, 4)


def test_scalars_come_as_numpy_and_ctypes_values_and_by_keyword(gl):
    gl.glViewport(np.uint8(1), ctypes.c_int(2), height=np.array([4]), width=True)
    gl.glClearColor(np.float32(0.5), ctypes.c_float(0.25), np.int64(1), np.True_)
    assert gl.glGetIntegerv(gl.GL_VIEWPORT).tolist() == [1, 2, 1, 4]
    assert gl.glGetFloatv(gl.GL_COLOR_CLEAR_VALUE).tolist() == [0.5, 0.25, 1, 1]


def test_with_error_flags_the_first_error_waits_for_glGetError():
    with glsim.Context(1, 1, backend="reference") as context:
        gl = glsim.gl
        context.state.dispatch = context.state.dispatch.adding(ERROR_FLAGS)
        gl.glLineWidth(-1)
        gl.glDepthFunc(0)
        assert [gl.glGetError(), gl.glGetError()] == [gl.GL_INVALID_VALUE, gl.GL_NO_ERROR]


def test_layers_wrap_in_order_and_leave_nothing_behind():
    seen = []

    def watching(label):
        def wrap(entry, inner):
            def call(state, *arguments):
                seen.append((label, entry.name, arguments))
                return inner(state, *arguments)

            return call if entry.listable else inner

        return wrap

    inner, outer = Layer(1, watching("inner")), Layer(2, watching("outer"))
    with glsim.Context(1, 1, backend="reference") as context:
        state, plain = context.state, context.state.dispatch
        state.dispatch = plain.adding(outer).adding(inner)
        glsim.gl.glLineWidth(3)
        assert glsim.gl.glGetFloatv(glsim.gl.GL_LINE_WIDTH) == 3
        assert seen == [("outer", "glLineWidth", (3.0,)), ("inner", "glLineWidth", (3.0,))]
        assert state.dispatch.removing(inner).removing(outer) is plain
