import numpy as np
import pytest

import glsim
from tests.programs.helpers import pixel
from tests.support.drawing import attribute, enum, upload, use_program, window
from tests.support.harness import assert_like_mesa, render

MODES = [
    "POINTS",
    "LINES",
    "LINE_STRIP",
    "LINE_LOOP",
    "TRIANGLES",
    "TRIANGLE_STRIP",
    "TRIANGLE_FAN",
    "QUADS",
    "QUAD_STRIP",
    "POLYGON",
]
RESTART = 99
RUNS = [range(7), range(0), range(8, 10), range(16, 24), range(24, 25), range(10, 15)]

FLAT = (
    """#version 330
layout(location = 0) in vec4 position;
flat out int vertex;
void main() { gl_Position = position; vertex = gl_VertexID; }""",
    """#version 330
flat in int vertex;
out vec4 color;
void main() { color = vec4(vertex, 0, gl_FrontFacing, 255) / 255.0; }""",
)
NUMBERED = (FLAT[0], FLAT[1].replace("vertex, 0", "vertex, gl_PrimitiveID"))


def scatter(gl, shaders=FLAT):
    use_program(gl, *shaders)
    attribute(gl, 0, window(np.random.default_rng(5).integers(0, 128, (32, 2)) / 4 + 1 / 16))


def restarted(gl, mode, runs=RUNS, dtype="u2"):
    indices = np.array([index for run in runs for index in (*run, RESTART)], dtype)
    upload(gl, gl.GL_ELEMENT_ARRAY_BUFFER, indices)
    gl.glEnable(gl.GL_PRIMITIVE_RESTART)
    gl.glPrimitiveRestartIndex(RESTART)
    type = {"u1": gl.GL_UNSIGNED_BYTE, "u2": gl.GL_UNSIGNED_SHORT, "u4": gl.GL_UNSIGNED_INT}[dtype]
    gl.glDrawElements(enum(gl, mode), len(indices), type, None)


def one_by_one(gl, mode):
    for run in RUNS:
        gl.glDrawArrays(enum(gl, mode), run.start, len(run))


def first_provokes(gl):
    gl.glProvokingVertex(gl.GL_FIRST_VERTEX_CONVENTION)


def stipple(gl):
    gl.glEnable(gl.GL_LINE_STIPPLE)
    gl.glLineStipple(1, 0x0F33)


def outline(gl):
    gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)


def hide_edges(gl):
    outline(gl)
    gl.glEdgeFlag(False)


@pytest.mark.parametrize("setting", [lambda gl: None, first_provokes, stipple, outline, hide_edges])
@pytest.mark.parametrize("mode", MODES)
def test_runs_draw_what_they_would_one_by_one(mode, setting):
    def frame(how):
        return render(lambda gl: (scatter(gl), setting(gl), how(gl, mode)), backend="reference")

    ours, expected = frame(restarted), frame(one_by_one)
    assert expected.drawn or setting is hide_edges
    # The halves of a strip's quad may come in either order, which shows where a quad is twisted.
    channels = slice(1 if mode == "QUAD_STRIP" else 4)
    assert (ours.color[..., channels] == expected.color[..., channels]).all()


@pytest.mark.parametrize("provoke", [lambda gl: None, first_provokes])
@pytest.mark.parametrize("mode", ["POINTS", "TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN"])
def test_the_provoking_vertex_and_the_facing_are_mesas(mode, provoke):
    assert_like_mesa(lambda gl: (scatter(gl), provoke(gl), restarted(gl, mode)), color=0)


@pytest.mark.parametrize(
    ("mode", "corners", "numbers"),
    [
        ("TRIANGLE_STRIP", [0, 1, 2, 3], [0, 1, 2, 3]),
        ("TRIANGLE_FAN", [2, 0, 1, 3], [0, 1, 2, 3]),
        ("QUADS", [0, 1, 3, 2], [0, 0, 1, 1]),
        ("QUAD_STRIP", [0, 1, 2, 3], [0, 0, 1, 1]),
    ],
)
def test_primitives_are_numbered_on_across_a_restart(gl, mode, corners, numbers):
    use_program(gl, *NUMBERED)
    attribute(gl, 0, [(x + left, y) for left in (-1, 0) for y in (-1, 1) for x in (0, 1)])
    restarted(gl, mode, [corners, [0], [4 + corner for corner in corners]])
    found = [pixel(gl, x, y)[1:3] for x, y in ((0, 0), (3, 7), (4, 0), (7, 7))]
    assert found == [[number, 1] for number in numbers]


def test_what_separate_draws_would_number_wrongly_is_refused(gl):
    scatter(gl, NUMBERED)
    with pytest.raises(glsim.Unsupported, match="gl_PrimitiveID"):
        restarted(gl, "POLYGON")


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4"])
def test_a_repeated_draw_is_one_geometry_until_the_index_changes(recorder, dtype):
    gl, recorder.runs = glsim.gl, False
    scatter(gl)
    restarted(gl, "TRIANGLE_STRIP", dtype=dtype)
    type = {"u1": gl.GL_UNSIGNED_BYTE, "u2": gl.GL_UNSIGNED_SHORT, "u4": gl.GL_UNSIGNED_INT}[dtype]
    gl.glDrawElements(gl.GL_TRIANGLE_STRIP, 29, type, None)
    first, second = recorder.take_draws()
    assert first.geometry is second.geometry
    assert first.geometry.count == 3 * (5 + 6 + 3)
    gl.glPrimitiveRestartIndex(-1)
    with pytest.raises(glsim.GLError, match=r"vertices 0\.\.99"):
        gl.glDrawElements(gl.GL_TRIANGLE_STRIP, 29, type, None)


def test_the_index_is_compared_before_the_base_vertex_and_never_in_gldrawarrays():
    def drawing(gl):
        scatter(gl)
        gl.glEnable(gl.GL_PRIMITIVE_RESTART)
        gl.glPrimitiveRestartIndex(3)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)
        upload(gl, gl.GL_ELEMENT_ARRAY_BUFFER, np.uint8([3, 0, 1, 2, 3, 3, 4, 5, 6, 7]))
        type = gl.GL_UNSIGNED_BYTE
        gl.glDrawElementsInstancedBaseVertex(gl.GL_TRIANGLE_FAN, 10, type, None, 2, 2)
        gl.glDrawElements(gl.GL_TRIANGLE_FAN, 1, type, None)

    assert_like_mesa(drawing, color=0)


def test_a_display_list_keeps_the_restarts_of_client_indices(gl):
    corners = np.float32([(x + left, y) for left in (-1, 0.5) for y in (-1, 1) for x in (0, 0.5)])
    gl.glEnableClientState(gl.GL_VERTEX_ARRAY)
    gl.glVertexPointer(2, gl.GL_FLOAT, 0, corners)
    gl.glEnable(gl.GL_PRIMITIVE_RESTART)
    gl.glPrimitiveRestartIndex(255)
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glDrawElements(gl.GL_TRIANGLE_STRIP, 9, gl.GL_UNSIGNED_BYTE, [0, 1, 2, 3, 255, 4, 5, 6, 7])
    gl.glEndList()
    gl.glDisable(gl.GL_PRIMITIVE_RESTART)
    corners[:] = 0
    gl.glCallList(1)
    assert [pixel(gl, x)[0] for x in range(8)] == [255, 255, 0, 0, 0, 0, 255, 255]


@pytest.mark.parametrize("listed", [False, True])
def test_glarrayelement_restarts_a_block(gl, listed):
    corners = np.float32([(x + left, y) for left in (-1, 0.5) for y in (-1, 1) for x in (0, 0.5)])
    gl.glEnableClientState(gl.GL_VERTEX_ARRAY)
    gl.glVertexPointer(2, gl.GL_FLOAT, 0, corners)
    gl.glEnable(gl.GL_PRIMITIVE_RESTART)
    gl.glPrimitiveRestartIndex(255)
    if listed:
        gl.glNewList(1, gl.GL_COMPILE)
    gl.glBegin(gl.GL_TRIANGLE_STRIP)
    for index in [0, 1, 2, 3, 255, 4, 5, 6, 7]:
        gl.glArrayElement(index)
    gl.glEnd()
    if listed:
        gl.glEndList()
        gl.glCallList(1)
    assert [pixel(gl, x)[0] for x in range(8)] == [255, 255, 0, 0, 0, 0, 255, 255]


def test_selection_sees_no_primitive_across_a_restart(gl):
    def hits(indices):
        gl.glRenderMode(gl.GL_SELECT)
        gl.glDrawElements(gl.GL_LINE_STRIP, len(indices), gl.GL_UNSIGNED_BYTE, indices)
        return len(gl.glRenderMode(gl.GL_RENDER))

    gl.glSelectBuffer(16)
    gl.glEnableClientState(gl.GL_VERTEX_ARRAY)
    gl.glVertexPointer(2, gl.GL_FLOAT, 0, np.float32([(-3, 0), (-2, 0), (2, 0), (3, 0)]))
    gl.glEnable(gl.GL_PRIMITIVE_RESTART)
    gl.glPrimitiveRestartIndex(9)
    assert (hits([0, 1, 2, 3]), hits([0, 1, 9, 2, 3])) == (1, 0)
