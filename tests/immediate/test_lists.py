import ctypes
from itertools import pairwise

import numpy as np
import pytest

import glsim
from glsim import GLError
from glsim.gl.control import ERROR_FLAGS
from tests.immediate.shapes import as_list, assert_same, block, compiled, current
from tests.support.harness import assert_like_mesa, render

TRIANGLE = [(-0.9, -0.9), (-0.1, -0.8), (-0.7, 0.3)]
RED, GREEN, BLUE = np.eye(3).tolist()


def offset(gl):
    """How far the modelview matrix has moved along x."""
    return np.ravel(gl.glGetFloatv(gl.GL_MODELVIEW_MATRIX))[12]


def moving(gl, distance):
    return compiled(gl, lambda gl: gl.glTranslatef(distance, 0, 0))


def test_names_are_consecutive_and_avoid_those_in_use(either):
    gl = either
    gl.glNewList(2, gl.GL_COMPILE)
    assert not gl.glIsList(2)
    gl.glEndList()
    first = gl.glGenLists(3)
    assert 2 not in range(first, first + 3)
    assert [bool(gl.glIsList(first + i)) for i in range(4)] == [True, True, True, False]
    gl.glDeleteLists(first + 1, 1000)
    assert [bool(gl.glIsList(first + i)) for i in range(3)] == [True, False, False]
    assert gl.glGenLists(0) == 0


def test_compiling_runs_only_what_a_list_cannot_hold(either):
    gl = either

    def commands(gl):
        gl.glColor3f(*RED)
        gl.glTranslatef(1, 0, 0)
        gl.glPixelStorei(gl.GL_PACK_ALIGNMENT, 2)
        assert gl.glGetIntegerv(gl.GL_LIST_MODE) == gl.GL_COMPILE

    name = compiled(gl, commands)
    assert (current(gl, "COLOR"), offset(gl)) == ([1, 1, 1, 1], 0)
    assert gl.glGetIntegerv(gl.GL_PACK_ALIGNMENT) == 2
    gl.glCallList(name)
    assert (current(gl, "COLOR"), offset(gl)) == ([1, 0, 0, 1], 1)


def test_compile_and_execute_does_both_and_keeps_a_call_as_a_call():
    def drawing(gl):
        inner = moving(gl, 0.5)

        def commands(gl):
            block(gl, "TRIANGLES", TRIANGLE)
            gl.glCallList(inner)
            gl.glColor3f(*GREEN)

        outer = compiled(gl, commands, "COMPILE_AND_EXECUTE")
        gl.glNewList(inner, gl.GL_COMPILE)
        gl.glTranslatef(0.5, 0.5, 0)
        gl.glEndList()
        gl.glCallList(outer)
        gl.glCallList(outer)

    assert_like_mesa(drawing, color=0)


def test_what_a_list_has_not_yet_set_comes_from_the_caller():
    def commands(gl):
        block(gl, "TRIANGLES", TRIANGLE)
        gl.glBegin(gl.GL_TRIANGLES)
        gl.glVertex2f(-0.9, 0.4)
        gl.glColor3f(*BLUE)
        gl.glVertex2f(-0.1, 0.4)
        gl.glVertex2f(-0.5, 0.7)
        gl.glEnd()
        gl.glRectf(-0.9, 0.8, -0.1, 0.9)
        gl.glColor3f(1, 1, 0)

    def twice(gl, call):
        for color in (RED, GREEN):
            gl.glColor3f(*color)
            call()
            assert current(gl, "COLOR") == [1, 1, 0, 1]
            gl.glTranslatef(1, 0, 0)

    def listed(gl):
        name = compiled(gl, commands)
        twice(gl, lambda: gl.glCallList(name))

    assert_same(listed, lambda gl: twice(gl, lambda: commands(gl)))


def strips(gl, count):
    for y in np.linspace(-1, 0.9, count).tolist():
        gl.glColor3f(1, y, 0)
        block(gl, "QUAD_STRIP", [(x, y + step) for x in (-1, 0, 1) for step in (0, 0.1)])


@pytest.mark.parametrize("mode", ["FILL", "LINE"])
def test_a_thousand_strips_are_one_draw_of_the_same_geometry_at_each_call(recorder, mode):
    gl, recorder.runs = glsim.gl, False
    name = compiled(gl, lambda gl: strips(gl, 1000))
    gl.glPolygonMode(gl.GL_FRONT_AND_BACK, getattr(gl, f"GL_{mode}"))
    gl.glCallList(name)
    (first,) = recorder.take_draws()
    gl.glColor3f(*BLUE)
    gl.glCallList(name)
    (second,) = recorder.take_draws()
    assert second.geometry is first.geometry


def test_a_list_is_uploaded_once():
    with glsim.Context(8, 8, backend="compute") as context:
        gl = glsim.gl
        gl.glCallList(name := compiled(gl, lambda gl: strips(gl, 20)))
        uploaded = context.statistics.uploaded_bytes
        gl.glRotatef(10, 0, 0, 1)
        gl.glCallList(name)
        assert context.statistics.uploaded_bytes == uploaded > 20 * 6 * 16


def test_lists_may_hold_parts_of_a_block():
    def opening(gl):
        gl.glRectf(0.5, 0.5, 1, 1)
        gl.glBegin(gl.GL_TRIANGLES)
        gl.glColor3f(*RED)
        gl.glVertex2f(*TRIANGLE[0])

    def middle(gl):
        gl.glVertex2f(*TRIANGLE[1])
        gl.glColor3f(*GREEN)

    def closing(gl):
        gl.glVertex2f(*TRIANGLE[2])
        gl.glEnd()
        gl.glColor3f(*BLUE)
        gl.glRectf(0, -1, 0.5, 0)

    def direct(gl):
        for part in (opening, middle, closing):
            part(gl)

    def in_turn(gl):
        gl.glCallLists([compiled(gl, part) for part in (opening, middle, closing)])

    def nested(gl):
        name = compiled(gl, middle)
        as_list(lambda gl: (opening(gl), gl.glCallList(name), closing(gl)))(gl)

    assert_same(in_turn, direct)
    assert_same(nested, direct)


def test_lists_nest_to_the_limit_and_deeper_calls_are_skipped(either):
    gl = either
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glTranslatef(1, 0, 0)
    gl.glCallList(1)
    gl.glCallList(99)
    gl.glEndList()
    gl.glCallList(1)
    assert offset(gl) == gl.glGetIntegerv(gl.GL_MAX_LIST_NESTING) == 64


@pytest.mark.parametrize(
    ("type", "data", "base"),
    [
        ("BYTE", np.array([-3, -2], np.int8), 261),
        ("UNSIGNED_BYTE", bytes([200, 201]), 58),
        ("SHORT", np.array([-1000, -999], np.int16), 1258),
        ("UNSIGNED_SHORT", np.array([258, 259], np.uint16), 0),
        ("INT", np.array([-70000, -69999], np.int32), 70258),
        ("UNSIGNED_INT", np.array([1, 2], np.uint32), 257),
        ("FLOAT", np.array([1.5, 2], np.float32), 257),
        ("2_BYTES", bytes([1, 2, 1, 3]), 0),
        ("3_BYTES", bytes([0, 1, 1, 0, 1, 2]), 1),
        ("4_BYTES", bytes([0, 0, 1, 2, 0, 0, 1, 3]), 0),
    ],
)
def test_call_lists_takes_every_type_and_the_base_of_the_moment(either, type, data, base):
    gl = either
    for name, distance in ((258, 1), (259, 10)):
        gl.glNewList(name, gl.GL_COMPILE)
        gl.glTranslatef(distance, 0, 0)
        gl.glEndList()
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glCallLists(2, getattr(gl, f"GL_{type}"), data)
    gl.glEndList()
    gl.glListBase(base)
    gl.glCallLists(2, getattr(gl, f"GL_{type}"), data)
    gl.glCallList(1)
    assert offset(gl) == 22


def test_text_calls_a_list_for_each_letter(gl):
    gl.glListBase(moving(gl, 1) - ord("a"))
    moving(gl, 10)
    gl.glCallLists(b"abb")
    gl.glCallLists("ba")
    assert offset(gl) == 32
    with pytest.raises(GLError, match="beyond ASCII"):
        gl.glCallLists("é")


def faulty(gl):
    gl.glDepthFunc(0)
    gl.glLineWidth(-1)
    gl.glTranslatef(1, 0, 0)


def test_the_first_error_comes_when_the_list_has_run(gl):
    name = compiled(gl, faulty)
    with pytest.raises(GLError, match=f"ENUM in glCallList: glDepthFunc in list {name}: `func`"):
        gl.glCallList(compiled(gl, lambda gl: gl.glCallList(name)))
    assert offset(gl) == 1


@pytest.mark.parametrize(
    ("commands", "code"),
    [
        (faulty, "ENUM"),
        (lambda gl: gl.glBegin(99), "ENUM"),
        (lambda gl: gl.glMultiTexCoord1f(0, 0), "ENUM"),
        (lambda gl: gl.glDrawArrays(0, 0, -1), "VALUE"),
        (lambda gl: gl.glEnd(), "OPERATION"),
        (lambda gl: (gl.glBegin(0), gl.glBegin(0), gl.glEnd()), "OPERATION"),
        (lambda gl: (gl.glBegin(0), gl.glRectf(0, 0, 1, 1), gl.glEnd()), "OPERATION"),
        (lambda gl: (gl.glBegin(0), gl.glLineWidth(2), gl.glEnd()), "OPERATION"),
    ],
)
def test_a_list_holds_its_errors_for_the_error_flag(commands, code):
    with glsim.Context(1, 1, backend="reference") as context:
        gl = glsim.gl
        context.state.dispatch = context.state.dispatch.adding(ERROR_FLAGS)
        name = compiled(gl, commands)
        assert gl.glGetError() == gl.GL_NO_ERROR
        gl.glCallList(name)
        assert gl.glGetError() == getattr(gl, f"GL_INVALID_{code}")


def test_lists_are_opened_and_closed_in_turn(gl):
    with pytest.raises(GLError, match="INVALID_OPERATION in glEndList: there is no glNewList"):
        gl.glEndList()
    with pytest.raises(GLError, match="INVALID_VALUE in glNewList: `list` is 0"):
        gl.glNewList(0, gl.GL_COMPILE)
    gl.glNewList(5, gl.GL_COMPILE)
    with pytest.raises(GLError, match="list 5 is still open"):
        gl.glNewList(6, gl.GL_COMPILE)
    with pytest.raises(GLError, match="cannot hold an instanced draw"):
        gl.glDrawArraysInstanced(gl.GL_POINTS, 0, 1, 2)
    assert gl.glGetIntegerv(gl.GL_LIST_INDEX) == 5


@pytest.mark.parametrize(
    "form",
    [
        lambda array: array,
        memoryview,
        np.ctypeslib.as_ctypes,
        lambda array: array.ctypes.data_as(ctypes.POINTER(ctypes.c_float)),
    ],
)
def test_arguments_are_kept_by_value(gl, form):
    matrix, color = np.arange(16, dtype=np.float32), np.array([0.5, 0, 1, 0.25], np.float32)

    def commands(gl):
        gl.glFogfv(gl.GL_FOG_COLOR, form(color))
        gl.glColor4fv(form(color))
        gl.glLoadMatrixf(form(matrix))

    name = compiled(gl, commands)
    matrix[:], color[:] = 0, 0
    gl.glCallList(name)
    assert gl.glGetFloatv(gl.GL_FOG_COLOR).tolist() == current(gl, "COLOR") == [0.5, 0, 1, 0.25]
    assert np.ravel(gl.glGetFloatv(gl.GL_MODELVIEW_MATRIX)).tolist() == list(range(16))


def test_vertex_arrays_and_buffers_are_kept_by_value():
    def drawing(gl):
        positions, indices = np.array(TRIANGLE, np.float32), np.arange(3, dtype=np.uint8)
        gl.glVertexPointer(2, gl.GL_FLOAT, 0, positions)
        gl.glEnableClientState(gl.GL_VERTEX_ARRAY)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, gl.glGenBuffers(1))
        gl.glBufferData(gl.GL_ARRAY_BUFFER, np.eye(3, dtype=np.float32), gl.GL_STATIC_DRAW)
        gl.glColorPointer(3, gl.GL_FLOAT, 0, None)

        def commands(gl):
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)
            gl.glEnableClientState(gl.GL_COLOR_ARRAY)
            positions[:, 0] += 1
            gl.glDrawElements(gl.GL_TRIANGLES, 3, gl.GL_UNSIGNED_BYTE, indices)
            positions[:, 1] += 1
            gl.glBegin(gl.GL_TRIANGLES)
            for index in range(3):
                gl.glArrayElement(index)
            gl.glEnd()

        name = compiled(gl, commands)
        positions[:], indices[:] = 0, 0
        gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, 36, bytes(36))
        gl.glDisableClientState(gl.GL_VERTEX_ARRAY)
        gl.glColor3f(1, 1, 0)
        gl.glCallList(name)

    assert_like_mesa(drawing)


def random_calls(seed):
    """Blocks of any size, with attributes and changes of state wherever they are legal."""
    random, gl = np.random.default_rng(seed), glsim.gl
    calls = []

    def attributes():
        choices = [
            (gl.glColor3fv, random.random(3)),
            (gl.glNormal3fv, random.random(3)),
            (gl.glEdgeFlag, random.integers(2)),
            (gl.glMaterialfv, gl.GL_FRONT_AND_BACK, gl.GL_EMISSION, random.random(4) / 2),
        ]
        calls.extend(call for call in choices if random.random() < 0.15)

    for _ in range(30):
        changes = [
            (gl.glRotatef, 20, 0, 0, 1),
            (gl.glPolygonMode, gl.GL_FRONT, gl.GL_POINT + random.integers(3)),
            (random.choice([gl.glEnable, gl.glDisable]), gl.GL_LIGHTING),
        ]
        calls.extend(call for call in changes if random.random() < 0.1)
        attributes()
        calls.append((gl.glBegin, random.integers(10)))
        for _ in range(random.choice([0, 1, 2, 3, 4, 7])):
            attributes()
            calls.append((gl.glVertex3fv, random.uniform(-1, 1, 3)))
        attributes()
        calls.append((gl.glEnd,))
    return calls


@pytest.mark.parametrize("seed", range(6))
def test_calls_give_the_same_bytes_however_they_are_cut_into_lists(seed):
    calls = random_calls(seed)
    cuts = sorted(np.random.default_rng(seed).integers(len(calls), size=seed))

    def run(part, flush=False):
        for function, *arguments in part:
            function(*arguments)
            if flush and function is glsim.gl.glEnd:
                glsim.gl.glFlush()

    def listed(gl):
        parts = [calls[start:end] for start, end in pairwise([0, *cuts, None])]
        gl.glCallLists([compiled(gl, lambda gl, part=part: run(part)) for part in parts])

    def frame(drawing):
        def lit(gl):
            gl.glEnable(gl.GL_LIGHT0)
            drawing(gl)
            gl.glRectf(0.8, 0.8, 1, 1)

        return render(lit, backend="reference").color

    expected = frame(lambda gl: run(calls, flush=True))
    np.testing.assert_array_equal(frame(lambda gl: run(calls)), expected)
    np.testing.assert_array_equal(frame(listed), expected)
