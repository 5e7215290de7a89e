import numpy as np
import pytest

import glsim
from glsim import GLError
from tests.immediate.shapes import LINES, MODES, as_list, block, random_blocks
from tests.support.harness import glsim_context, render
from tests.support.mesa import mesa_context

TRIANGLE = [(-0.5, -0.5, -0.5), (0.5, -0.5, 0), (0, 0.5, 0.5)]


def feedback(gl, commands, type="4D_COLOR_TEXTURE"):
    gl.glFeedbackBuffer(1 << 14, getattr(gl, f"GL_{type}"))
    gl.glRenderMode(gl.GL_FEEDBACK)
    commands(gl)
    return gl.glRenderMode(gl.GL_RENDER)


def select(gl, commands):
    gl.glSelectBuffer(1024)
    gl.glRenderMode(gl.GL_SELECT)
    commands(gl)
    return [(hit.near, hit.far, list(hit.names)) for hit in gl.glRenderMode(gl.GL_RENDER)]


def numbers(records):
    values = []
    for token, *rest in records:
        values.append(token)
        for item in rest:
            parts = [item.vertex, item.color, item.texture] if hasattr(item, "vertex") else [[item]]
            values += [value for part in parts if part is not None for value in part]
    return values


def on_both(function):
    with glsim_context(8, 8) as gl, mesa_context(8, 8) as mesa:
        return function(gl), function(mesa)


@pytest.mark.parametrize("type", ["2D", "3D", "3D_COLOR", "3D_COLOR_TEXTURE", "4D_COLOR_TEXTURE"])
def test_feedback_has_mesas_tokens_and_vertices(type):
    def commands(gl):
        gl.glViewport(1, 2, 6, 4)
        gl.glDepthRange(0.25, 0.75)
        gl.glTexCoord2f(3, 4)
        for mode in ("POINTS", *LINES, "TRIANGLES", "TRIANGLE_STRIP"):
            colors = np.linspace(0, 1, 16).reshape(4, 4).tolist()
            block(gl, mode, [*TRIANGLE, (1, 1, 0, 2)], colors)
            gl.glPassThrough(7.5)

    ours, theirs = on_both(lambda gl: numbers(feedback(gl, commands, type)))
    # Mesa gives no reset tokens while the stipple is off, but the specification does.
    ours = [glsim.gl.GL_LINE_TOKEN if n == glsim.gl.GL_LINE_RESET_TOKEN else n for n in ours]
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_feedback_clips_with_the_attributes_and_keeps_the_order(gl):
    def commands(gl):
        gl.glClipPlane(gl.GL_CLIP_PLANE2, (0, -1, 0, 0.5))
        gl.glEnable(gl.GL_CLIP_PLANE2)
        block(gl, "LINE_STRIP", [(-5, 0), (-3, 0), (1, 0), (1, 1)], [(0, 0, 0, 1), (0,) * 4] * 2)
        block(gl, "POINTS", [(0, 0.75), (0, 0, 2), (np.nan, 0), (0, -1)])
        block(gl, "TRIANGLES", [(0, 0), (2, 0), (0, 2)])

    first, second, point, polygon = feedback(gl, commands, "3D_COLOR")
    tokens = [gl.GL_LINE_RESET_TOKEN, gl.GL_LINE_TOKEN, gl.GL_POINT_TOKEN, gl.GL_POLYGON_TOKEN]
    assert [each[0] for each in (first, second, point, polygon)] == tokens
    assert [each.vertex[:2].tolist() for each in (*first[1:], *second[1:], point[1])] == [
        *([0, 4], [8, 4], [8, 4], [8, 6], [4, 0])
    ]
    assert [first[1].color[3], second[2].color[3]] == [0.5, 0.5]
    assert [each.vertex[:2].tolist() for each in polygon[1:]] == [[4, 4], [8, 4], [8, 6], [4, 6]]


def test_feedback_follows_culling_polygon_modes_and_edge_flags(gl):
    square = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]

    def commands(gl):
        block(gl, "QUADS", square + square[::-1], flags=[1, 1, 0, 1] * 2)

    def shapes():
        return sorted(
            [v.vertex.tolist() for v in each[1:]] for each in feedback(gl, commands, "2D")
        )

    gl.glPolygonMode(gl.GL_FRONT, gl.GL_LINE)
    gl.glPolygonMode(gl.GL_BACK, gl.GL_POINT)
    gl.glEnable(gl.GL_CULL_FACE)
    assert shapes() == [[[2, 2], [6, 2]], [[2, 6], [2, 2]], [[6, 2], [6, 6]]]
    gl.glCullFace(gl.GL_FRONT)
    assert shapes() == [[[2, 2]], [[2, 6]], [[6, 6]]]
    gl.glCullFace(gl.GL_FRONT_AND_BACK)
    assert shapes() == []


def test_feedback_colours_are_lit_by_face_and_flat_from_the_provoking_vertex(gl):
    gl.glShadeModel(gl.GL_FLAT)
    colors = [(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)]
    records = feedback(gl, lambda gl: [block(gl, m, TRIANGLE, colors) for m in MODES[4::5]])
    assert [{tuple(v.color) for v in each[1:]} for each in records] == [{colors[2]}, {colors[0]}]
    gl.glEnable(gl.GL_LIGHTING)
    gl.glLightModeli(gl.GL_LIGHT_MODEL_TWO_SIDE, 1)
    gl.glMaterialfv(gl.GL_BACK, gl.GL_EMISSION, (0.5, 0, 0, 1))
    records = feedback(gl, lambda gl: block(gl, "TRIANGLES", TRIANGLE + TRIANGLE[::-1]))
    np.testing.assert_allclose([each[1].color[0] for each in records], [0.04, 0.54], 1e-6)


def test_lists_and_arrays_give_the_feedback_of_their_blocks(gl):
    blocks = random_blocks(3, MODES, 20)

    def immediate(gl):
        for mode, positions, colors, _ in blocks:
            block(gl, mode, positions, colors)

    def arrays(gl):
        gl.glEnableClientState(gl.GL_VERTEX_ARRAY)
        gl.glEnableClientState(gl.GL_COLOR_ARRAY)
        for mode, positions, colors, _ in blocks:
            gl.glVertexPointer(3, gl.GL_FLOAT, 0, positions[::-1])
            gl.glColorPointer(4, gl.GL_FLOAT, 0, colors[::-1])
            gl.glDrawElementsub(getattr(gl, f"GL_{mode}"), range(len(positions))[::-1])

    expected = numbers(feedback(gl, immediate))
    assert len(expected) > 1000
    for commands in (as_list(immediate), arrays, as_list(arrays)):
        assert numbers(feedback(gl, commands)) == expected


def test_selection_has_mesas_hits():
    def commands(gl):
        gl.glInitNames()
        gl.glPushName(1000)
        gl.glPushName(0)
        for name, (mode, positions, *_) in enumerate(random_blocks(5, MODES[:7], 40)):
            gl.glLoadName(name)
            block(gl, mode, (np.reshape(positions, (-1, 3)) * (2.5, 2.5, 1)).tolist())
        gl.glPopName()
        block(gl, "TRIANGLES", TRIANGLE)
        gl.glInitNames()
        gl.glRasterPos3f(0, 0, 0.5)

    ours, theirs = on_both(lambda gl: select(gl, commands))
    assert 15 < len(ours) < 40
    assert [hit[2] for hit in ours] == [hit[2] for hit in theirs]
    np.testing.assert_allclose([hit[:2] for hit in ours], [hit[:2] for hit in theirs], atol=1e-5)


def test_selection_fills_the_callers_buffer_and_draws_nothing():
    buffer = np.zeros(6, np.uint32)

    def drawing(gl):
        gl.glRectf(-1, -1, 0, 0)
        gl.glSelectBuffer(6, buffer)
        assert gl.glRenderMode(gl.GL_SELECT) == 0
        gl.glPushName(42)
        block(gl, "TRIANGLES", [(-1, -1, -1), (1, -1, 1), (0, 1, 0)])
        assert gl.glRenderMode(gl.GL_RENDER) == [(0, 1, [42])]

    assert render(drawing, (2, 2)).drawn == {(0, 0)}
    assert buffer.tolist() == [1, 0, 2**32 - 1, 42, 0, 0]


def test_a_full_buffer_is_an_error_that_leaves_the_mode(gl):
    buffer = gl.glFeedbackBuffer(2, gl.GL_2D)
    gl.glRenderMode(gl.GL_FEEDBACK)
    block(gl, "POINTS", [(0, 0)])
    with pytest.raises(GLError, match=r"STACK_OVERFLOW in glRenderMode: .* buffer's 2 values"):
        gl.glRenderMode(gl.GL_RENDER)
    assert buffer.tolist() == [gl.GL_POINT_TOKEN, 4]
    assert gl.glGetIntegerv(gl.GL_RENDER_MODE) == gl.GL_RENDER


def test_the_name_stack_has_its_errors_only_in_selection(gl):
    gl.glPopName()
    with pytest.raises(GLError, match=r"INVALID_OPERATION.*Call glSelectBuffer first"):
        gl.glRenderMode(gl.GL_SELECT)
    with pytest.raises(GLError, match="`buffer` holds 8 bytes"):
        gl.glSelectBuffer(4, (glsim.gl.GLuint * 2)())
    gl.glSelectBuffer(4)
    gl.glRenderMode(gl.GL_SELECT)
    with pytest.raises(GLError, match=r"INVALID_OPERATION.*the buffer is in use"):
        gl.glSelectBuffer(4)
    with pytest.raises(GLError, match=r"INVALID_OPERATION.*Call glPushName first"):
        gl.glLoadName(1)
    with pytest.raises(GLError, match="STACK_UNDERFLOW"):
        gl.glPopName()
    for name in range(gl.glGetIntegerv(gl.GL_MAX_NAME_STACK_DEPTH)):
        gl.glPushName(name)
    with pytest.raises(GLError, match=r"STACK_OVERFLOW.*full, with 64 names"):
        gl.glPushName(0)
    assert gl.glGetIntegerv(gl.GL_NAME_STACK_DEPTH) == 64
