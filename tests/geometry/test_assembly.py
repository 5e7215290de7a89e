"""Which vertices reach a geometry shader and transform feedback, and in which order."""

import numpy as np
import pytest

from glsim.state.stages import shading
from tests.geometry.helpers import INPUTS, NUMBERED, capture, give_vertices, on_both, use
from tests.support.drawing import enum, upload

RESTART = 99
RESTARTING = np.uint8([*range(9), RESTART, 20, RESTART, RESTART, *range(30, 42), RESTART, 3, 2, 1])
FAMILIES = {
    "POINTS": ["POINTS"],
    "LINES": ["LINES", "LINE_STRIP", "LINE_LOOP"],
    "TRIANGLES": ["TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN", "POLYGON"],
}


def reporter(mode):
    """Emits a point for each input vertex, with its number and its primitive's."""
    return f"""layout({INPUTS[mode]}) in; layout(points, max_vertices = 6) out;
        flat in int id[]; flat out ivec2 seen;
        void main() {{
            for (int i = 0; i < gl_in.length(); i++) {{
                seen = ivec2(id[i], gl_PrimitiveIDIn);
                EmitVertex();
            }}
        }}"""


def seen(gl, mode, drawing):
    use(gl, NUMBERED, reporter(mode), captured=["seen"])
    give_vertices(gl)
    return capture(gl, "POINTS", drawing).reshape(-1, 2).tolist()


def draw_restarting(gl, mode, instances=1):
    upload(gl, gl.GL_ELEMENT_ARRAY_BUFFER, RESTARTING)
    gl.glEnable(gl.GL_PRIMITIVE_RESTART)
    gl.glPrimitiveRestartIndex(RESTART)
    gl.glDrawElementsInstanced(
        enum(gl, mode), len(RESTARTING), gl.GL_UNSIGNED_BYTE, None, instances
    )


@pytest.mark.parametrize("convention", ["LAST", "FIRST"])
@pytest.mark.parametrize("mode", INPUTS)
def test_a_geometry_shader_sees_the_primitives_that_it_does_on_mesa(mode, convention):
    def work(gl):
        def drawing():
            gl.glProvokingVertex(enum(gl, f"{convention}_VERTEX_CONVENTION"))
            for count in (0, 1, 2, 3, 5, 6, 7, 8, 10, 13):
                gl.glDrawArrays(enum(gl, mode), 3, count)
            gl.glDrawArraysInstanced(enum(gl, mode), 0, 12, 3)

        return seen(gl, mode, drawing)

    ours, theirs = on_both(work)
    assert ours == theirs != []


@pytest.mark.parametrize("mode", INPUTS)
def test_a_restart_begins_a_new_strip_and_primitive_numbers_run_on(mode):
    ours, theirs = on_both(lambda gl: seen(gl, mode, lambda: draw_restarting(gl, mode)))
    assert [vertex for vertex, _ in ours] == [vertex for vertex, _ in theirs] != []
    corners = sum(number == 0 for _, number in ours)
    assert [number for _, number in ours] == [i // corners for i in range(len(ours))]


def test_a_strip_with_adjacency_follows_the_table_of_the_specification(gl):
    mode = "TRIANGLE_STRIP_ADJACENCY"
    points = seen(gl, mode, lambda: gl.glDrawArrays(enum(gl, mode), 1, 12))
    assert np.reshape(points, (-1, 6, 2))[..., 0].tolist() == [
        [1, 2, 3, 7, 5, 4],
        [5, 1, 3, 6, 7, 9],
        [5, 3, 7, 11, 9, 8],
        [9, 5, 7, 10, 11, 12],
    ]


@pytest.mark.parametrize("convention", ["LAST", "FIRST"])
@pytest.mark.parametrize("family", FAMILIES)
def test_feedback_takes_strips_apart_as_mesa_does(family, convention):
    def work(gl):
        def drawing():
            for mode in FAMILIES[family]:
                gl.glDrawArraysInstanced(enum(gl, mode), 2, 7, 2)
                draw_restarting(gl, mode)

        use(gl, NUMBERED, captured=["id"])
        give_vertices(gl)
        gl.glProvokingVertex(enum(gl, f"{convention}_VERTEX_CONVENTION"))
        return capture(gl, family, drawing).tolist()

    ours, theirs = on_both(work)
    assert ours == theirs != []


@pytest.mark.parametrize(
    ("mode", "family", "expected"),
    [
        ("QUADS", "TRIANGLES", [0, 1, 3, 1, 2, 3, 4, 5, 7, 5, 6, 7]),
        ("LINES_ADJACENCY", "LINES", [1, 2, 5, 6]),
        ("LINE_STRIP_ADJACENCY", "LINES", [1, 2, 2, 3, 3, 4, 4, 5, 5, 6]),
        ("TRIANGLES_ADJACENCY", "TRIANGLES", [0, 2, 4]),
        ("TRIANGLE_STRIP_ADJACENCY", "TRIANGLES", [0, 2, 4, 4, 2, 6]),
    ],
)
def test_feedback_splits_quads_and_drops_adjacent_vertices(gl, mode, family, expected):
    use(gl, NUMBERED, captured=["id"])
    assert capture(gl, family, lambda: gl.glDrawArrays(enum(gl, mode), 0, 8)).tolist() == expected


@pytest.mark.parametrize("words", [1, 90, 700])
@pytest.mark.parametrize("mode", ["LINE_LOOP", "TRIANGLE_FAN", "TRIANGLE_STRIP_ADJACENCY"])
def test_the_size_of_a_chunk_changes_nothing(gl, monkeypatch, mode, words):
    def drawing():
        gl.glDrawArraysInstanced(enum(gl, mode), 1, 15, 3)
        draw_restarting(gl, mode, 2)

    whole = seen(gl, mode, drawing)
    monkeypatch.setattr(shading, "CHUNK_WORDS", words)
    assert seen(gl, mode, drawing) == whole


@pytest.mark.parametrize("words", [1, 70, 150, 1 << 22])
def test_instanced_arrays_keep_their_place_from_chunk_to_chunk(gl, monkeypatch, words):
    monkeypatch.setattr(shading, "CHUNK_WORDS", words)
    vertex = """layout(location = 1) in int a; layout(location = 2) in int b; flat out ivec3 all_;
        void main() { all_ = ivec3(a, b, gl_InstanceID); }"""
    use(gl, vertex, captured=["all_"])
    for location, divisor in ((1, 2), (2, 7)):
        upload(gl, gl.GL_ARRAY_BUFFER, np.arange(20, dtype=np.int32))
        gl.glVertexAttribIPointer(location, 1, gl.GL_INT, 0, None)
        gl.glVertexAttribDivisor(location, divisor)
        gl.glEnableVertexAttribArray(location)
    written = capture(gl, "POINTS", lambda: gl.glDrawArraysInstanced(gl.GL_POINTS, 0, 2, 40))
    assert written.reshape(40, 2, 3).tolist() == [[[i // 2, i // 7, i]] * 2 for i in range(40)]


@pytest.mark.parametrize("listed", [False, True])
def test_each_glBegin_numbers_its_own_primitives(gl, listed):
    def drawing():
        if listed:
            gl.glNewList(1, gl.GL_COMPILE)
        for mode, count in ((gl.GL_LINE_STRIP, 3), (gl.GL_LINES, 4)):
            gl.glBegin(mode)
            for _ in range(count):
                gl.glVertex2f(0, 0)
            gl.glEnd()
        if listed:
            gl.glEndList()
            gl.glCallList(1)

    assert [number for _, number in seen(gl, "LINES", drawing)] == [0, 0, 1, 1] * 2
