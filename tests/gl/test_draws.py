import ctypes
import re

import numpy as np
import pytest

import glsim
from glsim.state.dispatch import ENTRIES
from tests.gl.helpers import frame, pixel
from tests.support.drawing import FULL_SCREEN, attribute, upload, use_program, window

POINTS = window([(x + 0.5, 0.5) for x in range(8)], size=(8, 8))
INDICES = np.array([6, 0, 2, 3], np.uint16)


def set_up_points(gl):
    """Vertex i is a white point at pixel (i, 0)."""
    use_program(gl)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    attribute(gl, 0, POINTS)
    attribute(gl, 1, (1, 1, 1, 1))


def lit(gl):
    return {x for x, _ in frame(gl).drawn}


def offsets(*values):
    return (ctypes.c_void_p * len(values))(*values)


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("glDrawArrays(GL_POINTS, 2, 3)", {2, 3, 4}),
        ("glDrawArrays(GL_POINTS, 2, 0)", set()),
        ("glDrawArraysInstanced(GL_POINTS, 2, 3, 0)", set()),
        ("glDrawElements(GL_POINTS, 2, SHORT, None)", {6, 0}),
        ("glDrawElements(GL_POINTS, 2, SHORT, c_void_p(4))", {2, 3}),
        ("glDrawElements(GL_POINTS, 3, GL_UNSIGNED_BYTE, c_void_p(2))", {0, 2}),
        ("glDrawElementsInstanced(GL_POINTS, 1, SHORT, None, 2)", {6}),
        ("glDrawElementsBaseVertex(GL_POINTS, 2, SHORT, c_void_p(4), -1)", {1, 2}),
        ("glDrawElementsInstancedBaseVertex(GL_POINTS, 2, SHORT, None, 2, 1)", {7, 1}),
        ("glDrawRangeElements(GL_POINTS, 0, 6, 3, SHORT, None)", {6, 0, 2}),
        ("glDrawRangeElementsBaseVertex(GL_POINTS, 0, 6, 3, SHORT, None, 1)", {7, 1, 3}),
        ("glMultiDrawArrays(GL_POINTS, [0, 5], [2, 1], 2)", {0, 1, 5}),
        ("glMultiDrawElements(GL_POINTS, [1, 2], SHORT, offsets(0, 4), 2)", {6, 2, 3}),
        (
            "glMultiDrawElementsBaseVertex(GL_POINTS, [1, 1], SHORT, offsets(0, 4), 2, [1, 3])",
            {7, 5},
        ),
    ],
)
def test_each_draw_call_picks_its_vertices(either, call, expected):
    set_up_points(either)
    upload(either, either.GL_ELEMENT_ARRAY_BUFFER, INDICES)
    names = {"SHORT": either.GL_UNSIGNED_SHORT, "c_void_p": ctypes.c_void_p, "offsets": offsets}
    eval(call, {**vars(either), **names})
    assert lit(either) == expected


def test_client_arrays_are_converted_and_read_at_each_draw(either):
    gl = either
    use_program(gl)
    colors = np.array([(1, 0, 0, 1)] * 6, np.float32)
    gl.glVertexAttribPointer(0, 2, gl.GL_FLOAT, False, 0, np.array(FULL_SCREEN, np.float64))
    gl.glVertexAttribPointer(1, 4, gl.GL_FLOAT, False, 0, colors)
    gl.glEnableVertexAttribArray(0)
    gl.glEnableVertexAttribArray(1)
    gl.glDrawElements(gl.GL_TRIANGLES, 6, gl.GL_UNSIGNED_SHORT, [0, 1, 2, 3, 4, 5])
    colors[:] = (0, 1, 0, 1)
    gl.glDrawElements(gl.GL_TRIANGLES, 3, gl.GL_UNSIGNED_BYTE, bytes([3, 4, 5]))
    colors[:] = 0
    assert (pixel(gl, 0, 0), pixel(gl, 7, 7)) == ((255, 0, 0, 255), (0, 255, 0, 255))


def test_a_draw_past_the_index_buffer_guesses_the_cause(gl):
    set_up_points(gl)
    buffer = upload(gl, gl.GL_ELEMENT_ARRAY_BUFFER, np.zeros(36, np.uint8))
    with pytest.raises(glsim.GLError) as caught:
        gl.glDrawElements(gl.GL_TRIANGLES, 36, gl.GL_UNSIGNED_SHORT, None)
    assert str(caught.value) == (
        "GL_INVALID_OPERATION in glDrawElements: indices 0..35 need 72 bytes, but buffer "
        f"{buffer} (GL_ELEMENT_ARRAY_BUFFER) holds 36. Did you upload GL_UNSIGNED_BYTE indices?"
    )


@pytest.mark.parametrize(
    ("calls", "message"),
    [
        ("glDrawArrays(GL_POINTS, 1, 8)", "vertices 1..8 of attribute 0 need 144 bytes"),
        ("glDrawElements(GL_POINTS, 2, GL_UNSIGNED_BYTE, [1, 8])", "vertices 1..8 of attribute 0"),
        ("glDrawElements(GL_POINTS, 3, GL_UNSIGNED_BYTE, [1, 2])", "`indices` holds 2"),
        ("glDrawElements(GL_POINTS, 1, GL_UNSIGNED_BYTE, [256])", "do not fit in uint8"),
        ("glDrawElements(GL_POINTS, 3, GL_UNSIGNED_BYTE, None)", "no buffer is bound"),
        ("glDrawElementsBaseVertex(GL_POINTS, 1, GL_UNSIGNED_BYTE, [1], -2)", "before vertex 0"),
        ("glMultiDrawArrays(GL_POINTS, [0, 7], [2, 2], 2)", "vertices 7..8"),
        (
            "glVertexAttribDivisor(0, 2); glDrawArraysInstanced(GL_POINTS, 0, 1, 17)",
            "elements 0..8",
        ),
        ("glEnableVertexAttribArray(1); glDrawArrays(GL_POINTS, 0, 1)", "attribute 1 is enabled"),
        ("glVertexAttribPointer(1, 1, GL_FLOAT, False, 0, [1.0])", "`pointer` is an array"),
        (
            "glBindBuffer(GL_ARRAY_BUFFER, 0); glVertexAttribPointer(1, 1, GL_FLOAT, 0, 0, 8)",
            "offset 8",
        ),
        ("glEnableVertexAttribArray(-1)", "glGetAttribLocation gives for an unused name"),
    ],
)
def test_a_draw_that_would_read_outside_its_arrays_draws_nothing(gl, calls, message):
    set_up_points(gl)
    with pytest.raises(glsim.GLError, match=re.escape(message)):
        exec(calls, dict(vars(gl)))
    assert lit(gl) == set()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("glBufferData(GL_ARRAY_BUFFER, 16, None, GL_STATIC_DRAW)", "holds 16"),
        ("glBufferData(GL_ELEMENT_ARRAY_BUFFER, 2, None, GL_STATIC_DRAW)", "holds 2"),
        ("glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, bytes([9]))", "vertices 0..9"),
        ("glVertexAttribPointer(0, 4, GL_FLOAT, False, 32, None)", "stride 32"),
        ("glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY)", "is mapped"),
        ("glMapBuffer(GL_ELEMENT_ARRAY_BUFFER, GL_READ_ONLY)", "is mapped"),
        ("glDeleteBuffers([glGetIntegerv(GL_ARRAY_BUFFER_BINDING)])", "has no buffer"),
        ("glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0)", "no buffer is bound"),
    ],
)
def test_a_draw_that_was_valid_is_checked_again_after_a_change(gl, change, message):
    set_up_points(gl)
    upload(gl, gl.GL_ELEMENT_ARRAY_BUFFER, INDICES)
    gl.glDrawElements(gl.GL_POINTS, 4, gl.GL_UNSIGNED_SHORT, 0)
    exec(change, dict(vars(gl)))
    with pytest.raises(glsim.GLError, match=re.escape(message)):
        gl.glDrawElements(gl.GL_POINTS, 4, gl.GL_UNSIGNED_SHORT, 0)


def test_a_vertex_array_holds_its_attributes_and_index_buffer(either):
    gl = either

    def describe():
        names = ("ENABLED", "SIZE", "STRIDE", "TYPE", "NORMALIZED", "DIVISOR", "BUFFER_BINDING")
        pnames = [getattr(gl, f"GL_VERTEX_ATTRIB_ARRAY_{name}") for name in names]
        values = [np.ravel(gl.glGetVertexAttribiv(2, pname))[0] for pname in pnames]
        return [*values, gl.glGetIntegerv(gl.GL_ELEMENT_ARRAY_BUFFER_BINDING)]

    vertex_array = gl.glGenVertexArrays(1)
    gl.glBindVertexArray(vertex_array)
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, 4)
    gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, 5)
    gl.glVertexAttribPointer(2, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, True, 12, None)
    gl.glVertexAttribDivisor(2, 3)
    gl.glEnableVertexAttribArray(2)
    assert describe() == [1, gl.GL_BGRA, 12, gl.GL_UNSIGNED_BYTE, 1, 3, 4, 5]
    gl.glDeleteVertexArrays(1, [vertex_array])
    assert describe() == [0, 4, 0, gl.GL_FLOAT, 0, 0, 0, 0]
    assert gl.glGetIntegerv(gl.GL_VERTEX_ARRAY_BINDING) == 0


@pytest.mark.parametrize("name", [name for name in ENTRIES if re.match(r"glVertexAttrib\d", name)])
def test_each_spelling_of_a_float_attribute_sets_its_value(gl, name):
    size, normalized, type, vector = re.fullmatch(r"\D+(\d)(N?)(u?.)(v?)", name).groups()
    values = [3, 5, 7, 127][: int(size)]
    getattr(gl, name)(1, *([values] if vector else values))
    largest = (
        2 ** ({"b": 8, "s": 16, "i": 32}[type[-1]] - (type[0] != "u")) - 1 if normalized else 1
    )
    expected = np.float32([value / largest for value in values] + [0, 0, 0, 1][len(values) :])
    assert gl.glGetVertexAttribfv(1, gl.GL_CURRENT_VERTEX_ATTRIB).tolist() == expected.tolist()


@pytest.mark.parametrize("name", [name for name in ENTRIES if re.match(r"glVertexAttribI\d", name)])
def test_each_spelling_of_an_integer_attribute_sets_its_value(gl, name):
    values = [3 if "u" in name[15:] else -3, 5, 7, 9][: int(name[15])]
    getattr(gl, name)(1, *([values] if name.endswith("v") else values))
    expected = values + [0, 0, 0, 1][len(values) :]
    assert gl.glGetVertexAttribIiv(1, gl.GL_CURRENT_VERTEX_ATTRIB).tolist() == expected


def test_a_packed_attribute_is_taken_apart(either):
    gl, word = either, 2 << 30 | 0x200 << 20 | 0x1FF << 10 | 0x3FF
    gl.glVertexAttribP4ui(1, gl.GL_INT_2_10_10_10_REV, False, word)
    assert gl.glGetVertexAttribfv(1, gl.GL_CURRENT_VERTEX_ATTRIB).tolist() == [-1, 511, -512, -2]
    gl.glVertexAttribP1ui(1, gl.GL_UNSIGNED_INT_2_10_10_10_REV, True, word)
    assert gl.glGetVertexAttribfv(1, gl.GL_CURRENT_VERTEX_ATTRIB).tolist() == [1, 0, 0, 1]
