"""What transform feedback writes, and its queries. Mesa confirms the tests that take `either`."""

import numpy as np
import pytest

from glsim.errors import InvalidEnum, InvalidOperation, InvalidValue
from tests.geometry.helpers import (
    NUMBERED,
    UNTOUCHED,
    build,
    capture,
    capturing,
    contents,
    counting,
    feedback_buffer,
    give_vertices,
    use,
)
from tests.support.drawing import WHITE, attribute, draw, upload
from tests.support.harness import read_frame

MANY = """struct Pair { float first; vec2 second; };
    out float scalar; out vec2 array[3]; out mat2x3 matrix; flat out uint whole; out Pair pair;
    out Block { float member; } block; out Open { float loose; }; out float unused;
    void main() {
        float n = 100.0 * gl_VertexID;
        gl_Position = n + vec4(1, 2, 3, 4);
        gl_PointSize = n + 5;
        scalar = n + 6;
        array = vec2[](n + vec2(7, 8), n + vec2(9, 10), n + vec2(11, 12));
        matrix = mat2x3(13, 14, 15, 16, 17, 18) + n;
        whole = floatBitsToUint(n + 19);
        pair = Pair(n + 20, n + vec2(21, 22));
        block.member = n + 23;
        loose = n + 24;
        gl_ClipDistance[0] = n + 25;
        gl_ClipDistance[1] = n + 26;
    }"""
VALUES = {
    "loose": [24],
    "gl_Position": [1, 2, 3, 4],
    "array[2]": [11, 12],
    "matrix": [13, 14, 15, 16, 17, 18],
    "gl_ClipDistance": [25, 26],
    "whole": [19],
    "pair.second": [21, 22],
    "Block.member": [23],
    "array[0]": [7, 8],
    "gl_PointSize": [5],
}


def points(gl, count, first=0):
    give_vertices(gl)
    gl.glDrawArrays(gl.GL_POINTS, first, count)


def test_every_kind_of_output_is_interleaved_in_the_order_named(either):
    use(either, MANY, captured=list(VALUES))
    written = capture(either, "POINTS", lambda: points(either, 3), dtype=np.float32)
    assert written.tolist() == [100 * n + x for n in range(3) for v in VALUES.values() for x in v]


def test_separate_varyings_each_go_to_their_own_range(either):
    gl = either
    use(gl, MANY, captured=["scalar", "array[1]"], separate=True)
    first, second = feedback_buffer(gl, 3), feedback_buffer(gl, 8, 1)
    gl.glBindBufferRange(gl.GL_TRANSFORM_FEEDBACK_BUFFER, 1, second, 8, 20)
    with counting(gl, "TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN") as written, capturing(gl, "POINTS"):
        points(gl, 3)
    # The third point would fit in the first buffer, but not in the second.
    assert written == [2]
    assert contents(gl, first, np.float32)[:2].tolist() == [6, 106]
    assert contents(gl, second, np.float32)[2:6].tolist() == [9, 10, 109, 110]
    assert {contents(gl, first)[2], *contents(gl, second)[[0, 1, 6, 7]]} == {UNTOUCHED}


def test_draws_append_whole_primitives_until_the_buffer_is_full(either):
    gl = either
    use(gl, NUMBERED, captured=["id"])
    give_vertices(gl)
    buffer = feedback_buffer(gl, 11)
    with (
        counting(gl, "PRIMITIVES_GENERATED") as generated,
        counting(gl, "TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN") as written,
        capturing(gl, "TRIANGLES"),
    ):
        for first in (10, 20, 30):
            gl.glDrawArrays(gl.GL_TRIANGLES, first, 7)
    assert (generated, written) == ([6], [3])
    assert contents(gl, buffer).tolist() == [*range(10, 16), 20, 21, 22, UNTOUCHED, UNTOUCHED]


def test_beginning_again_starts_at_the_start(either):
    use(either, NUMBERED, captured=["id"])
    buffer = feedback_buffer(either, 3)
    for first, count in ((1, 2), (8, 1)):
        with capturing(either, "POINTS"):
            points(either, count, first)
    assert contents(either, buffer).tolist() == [8, 2, UNTOUCHED]


def test_primitives_are_counted_without_transform_feedback(either):
    gl = either
    give_vertices(gl)
    use(gl, NUMBERED)
    with counting(gl, "PRIMITIVES_GENERATED") as generated:
        gl.glDrawArraysInstanced(gl.GL_TRIANGLE_FAN, 0, 6, 3)
        gl.glDrawArrays(gl.GL_LINE_LOOP, 0, 5)
    assert generated == [17]


def test_emitted_strips_are_captured_as_separate_primitives(either):
    geometry = """layout(points) in; layout(triangle_strip, max_vertices = 12) out;
        flat in int id[]; flat out int number; int last;
        void strip(int count) {
            while (count-- > 0) { number = ++last; EmitVertex(); }
            EndPrimitive();
        }
        void main() {
            last = 10 * id[0];
            strip(2);
            strip(id[0]);
            if (id[0] == 3) return;
            strip(3);
        }"""
    use(either, NUMBERED, geometry, captured=["number"])
    written = capture(either, "TRIANGLES", lambda: points(either, 2, 3))
    assert written.reshape(-1, 3).tolist() == [
        [33, 34, 35],
        [43, 44, 45],
        [45, 44, 46],
        [47, 48, 49],
    ]


@pytest.mark.parametrize(("clamp", "expected"), [(1, [0, 0.5, 1, 1]), (0, [-1, 0.5, 2, 1])])
def test_captured_colours_follow_the_vertex_clamp(either, clamp, expected):
    gl = either
    gl.glClampColor(gl.GL_CLAMP_VERTEX_COLOR, clamp)
    use(gl, "void main() { gl_FrontColor = vec4(-1, 0.5, 2, 1); }", captured=["gl_FrontColor"])
    written = capture(gl, "POINTS", lambda: points(gl, 1), dtype=np.float32)
    assert written.tolist() == expected


def test_a_draw_that_is_refused_neither_draws_nor_captures(gl):
    vertex = """layout(location = 1) in float given; out float copy;
        void main() { gl_Position = vec4(0, 0, 0, 1); gl_FrontColor = vec4(1); copy = given; }"""
    use(gl, vertex, captured=["copy"])
    buffer = feedback_buffer(gl, 2)
    attribute(gl, 1, [[5]])
    with capturing(gl, "POINTS"), pytest.raises(InvalidOperation, match="attribute 1"):
        points(gl, 2)
    assert contents(gl, buffer).tolist() == [UNTOUCHED] * 2
    assert not read_frame(gl).drawn


def test_a_captured_buffer_feeds_the_next_step_of_a_simulation(gl):
    vertex = "layout(location = 0) in vec2 old; out vec2 new; void main() { new = 2 * old.yx; }"
    use(gl, vertex, captured=["new"])
    buffers = [upload(gl, gl.GL_ARRAY_BUFFER, np.float32([[1, 2], [3, 4]])) for _ in range(2)]
    gl.glEnableVertexAttribArray(0)
    gl.glEnable(gl.GL_RASTERIZER_DISCARD)
    for step in range(5):
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffers[step % 2])
        gl.glVertexAttribPointer(0, 2, gl.GL_FLOAT, False, 0, None)
        gl.glBindBufferBase(gl.GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1 - step % 2])
        with capturing(gl, "POINTS"):
            gl.glDrawArrays(gl.GL_POINTS, 0, 2)
    assert contents(gl, buffers[1], np.float32).tolist() == [64, 32, 128, 96]


@pytest.mark.parametrize("has_geometry", [False, True])
def test_what_is_captured_is_also_drawn_under_fixed_function(gl, has_geometry):
    vertex = "void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(1); }"
    geometry = """layout(points) in; layout(points, max_vertices = 1) out;
        void main() {
            gl_Position = gl_in[0].gl_Position;
            gl_FrontColor = vec4(1);
            EmitVertex();
        }"""
    use(gl, vertex, geometry if has_geometry else None, captured=["gl_Position"])
    buffer = feedback_buffer(gl, 4)
    with capturing(gl, "POINTS"):
        draw(gl, [(1 / 32, 3 / 32)], WHITE, "POINTS")
    assert contents(gl, buffer, np.float32).tolist() == [1 / 32, 3 / 32, 0, 1]
    assert read_frame(gl).drawn == {(16, 17)}


def test_a_display_list_holds_the_begin_and_the_end(gl):
    use(gl, NUMBERED, captured=["id"])
    buffer = feedback_buffer(gl, 2)
    gl.glNewList(1, gl.GL_COMPILE)
    with capturing(gl, "POINTS"):
        points(gl, 2, 4)
    gl.glEndList()
    assert contents(gl, buffer).tolist() == [UNTOUCHED] * 2
    gl.glCallList(1)
    assert contents(gl, buffer).tolist() == [4, 5]


def test_a_program_describes_the_varyings_of_its_last_link(gl):
    program = build(gl, MANY, captured=["array", "gl_ClipDistance[1]", "matrix"], separate=True)
    gl.glTransformFeedbackVaryings(program, ["whole"], gl.GL_INTERLEAVED_ATTRIBS)

    def described():
        count = gl.glGetProgramiv(program, gl.GL_TRANSFORM_FEEDBACK_VARYINGS)
        return (
            [gl.glGetTransformFeedbackVarying(program, index) for index in range(count)],
            gl.glGetProgramiv(program, gl.GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH),
            gl.glGetProgramiv(program, gl.GL_TRANSFORM_FEEDBACK_BUFFER_MODE),
        )

    expected = [
        (b"array", 3, gl.GL_FLOAT_VEC2),
        (b"gl_ClipDistance[1]", 1, gl.GL_FLOAT),
        (b"matrix", 1, gl.GL_FLOAT_MAT2x3),
    ]
    assert described() == (expected, 19, gl.GL_SEPARATE_ATTRIBS)
    gl.glLinkProgram(program)
    assert described() == ([(b"whole", 1, gl.GL_UNSIGNED_INT)], 6, gl.GL_INTERLEAVED_ATTRIBS)


def test_feedback_cannot_begin_without_varyings_and_buffers(gl):
    with pytest.raises(InvalidOperation, match="no glBeginTransformFeedback"):
        gl.glEndTransformFeedback()
    use(gl, NUMBERED)
    with pytest.raises(InvalidOperation, match="glTransformFeedbackVaryings"):
        gl.glBeginTransformFeedback(gl.GL_POINTS)
    program = use(gl, MANY, captured=["scalar", "whole"], separate=True)
    feedback_buffer(gl, 1)
    with pytest.raises(InvalidOperation, match="binding 1, which has no buffer"):
        gl.glBeginTransformFeedback(gl.GL_POINTS)
    with pytest.raises(InvalidEnum, match="primitiveMode"):
        gl.glBeginTransformFeedback(gl.GL_LINE_STRIP)
    with pytest.raises(InvalidValue, match="4 buffers"):
        gl.glTransformFeedbackVaryings(program, list("abcde"), gl.GL_SEPARATE_ATTRIBS)


def test_active_feedback_refuses_what_would_change_its_layout(gl):
    program = use(gl, NUMBERED, captured=["id"])
    buffer = feedback_buffer(gl, 4)
    gl.glBeginTransformFeedback(gl.GL_LINES)
    for call in (
        lambda: gl.glBeginTransformFeedback(gl.GL_LINES),
        lambda: gl.glUseProgram(0),
        lambda: gl.glLinkProgram(program),
        lambda: gl.glBindBufferBase(gl.GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0),
    ):
        with pytest.raises(InvalidOperation, match="transform feedback is active"):
            call()
    with pytest.raises(InvalidOperation, match=r"makes points, but .* began with GL_LINES"):
        points(gl, 2)
    gl.glMapBuffer(gl.GL_TRANSFORM_FEEDBACK_BUFFER, gl.GL_READ_ONLY)
    with pytest.raises(InvalidOperation, match="is mapped"):
        gl.glDrawArrays(gl.GL_LINES, 0, 2)
    gl.glUnmapBuffer(gl.GL_TRANSFORM_FEEDBACK_BUFFER)
    gl.glDrawArrays(gl.GL_LINES, 5, 2)
    assert contents(gl, buffer).tolist() == [5, 6, UNTOUCHED, UNTOUCHED]
