import numpy as np
import pytest

import glsim
from glsim import GLError
from glsim.state.draw import make_draw
from tests.immediate.shapes import (
    LINES,
    MODES,
    POLYGONS,
    as_list,
    assert_same,
    block,
    random_blocks,
)
from tests.support.drawing import use_program
from tests.support.harness import assert_like_mesa, render

SQUARE = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
HEXAGON = [(-0.83, -0.31), (-0.11, -0.87), (0.69, -0.62), (0.86, 0.33), (0.2, 0.88), (-0.63, 0.57)]
COLORS = [(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 0, 1), (0, 1, 1, 1), (1, 0, 1, 1)]


@pytest.mark.parametrize("mode", MODES)
def test_each_primitive_covers_mesas_pixels_in_the_provoking_vertexs_colour(mode):
    order = [0, 1, 5, 2, 4, 3] if "STRIP" in mode else range(6)

    def drawing(gl):
        gl.glShadeModel(gl.GL_FLAT)
        block(gl, mode, [HEXAGON[i] for i in order], COLORS)

    assert_like_mesa(drawing, color=0)


def blend(gl):
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)


def flat(gl):
    gl.glShadeModel(gl.GL_FLAT)
    gl.glEnable(gl.GL_CULL_FACE)


def outlined(gl):
    gl.glPolygonMode(gl.GL_FRONT, gl.GL_LINE)
    gl.glPolygonMode(gl.GL_BACK, gl.GL_POINT)


def stippled(gl):
    gl.glLineStipple(2, 0x0C3F)
    gl.glEnable(gl.GL_LINE_STIPPLE)


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize(
    ("setting", "modes"),
    [
        *[(blend, modes) for modes in (MODES, POLYGONS, LINES, ["QUADS"])],
        *[(flat, modes) for modes in (POLYGONS, LINES)],
        *[(outlined, modes) for modes in (POLYGONS, ["QUADS"])],
        *[(stippled, modes) for modes in (LINES, ["LINES"])],
    ],
)
def test_merged_blocks_give_the_bytes_that_they_give_one_by_one(setting, modes, listed):
    blocks = random_blocks(len(modes), modes, 24)

    def commands(gl):
        for each in blocks:
            block(gl, *each)

    def together(gl):
        setting(gl)
        (as_list(commands) if listed else commands)(gl)

    def apart(gl):
        setting(gl)
        for each in blocks:
            block(gl, *each)
            gl.glFlush()

    assert_same(together, apart)


@pytest.mark.parametrize("setting", [blend, outlined])
def test_blocks_with_equal_state_are_one_draw(recorder, setting):
    gl = glsim.gl
    for each in random_blocks(1, POLYGONS):
        setting(gl)
        block(gl, *each)
        gl.glRectf(0, 0, 1, 1)
    assert len(recorder.take_draws()) == 1


def test_draws_share_a_buffer_and_what_does_not_vary_in_one_is_a_constant(recorder):
    gl = glsim.gl
    block(gl, "QUADS", SQUARE, [COLORS[1]] * 4)
    gl.glTranslatef(0.1, 0, 0)
    block(gl, "QUADS", SQUARE, COLORS)
    plain, shaded = recorder.take_draws()
    assert [array is None for array in plain.geometry.input.arrays] == [False, True]
    assert np.frombuffer(plain.constants, np.float32)[4:].tolist() == [0, 1, 0, 1]
    arrays = [plain.geometry.input.arrays[0], *shaded.geometry.input.arrays]
    assert len({array.buffer for array in arrays}) == 1


def test_a_block_keeps_the_state_and_the_order_that_it_was_given_in():
    def drawing(gl):
        gl.glColor3f(1, 0, 0)
        gl.glRectf(-1, -1, 1, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glRectf(-1, -1, 0, 0)
        gl.glPushAttrib(gl.GL_CURRENT_BIT)
        gl.glColor3f(0, 1, 0)
        gl.glRecti(0, 0, 1, 1)
        gl.glColor3f(0, 0, 1)
        gl.glPopAttrib()
        gl.glRectfv((0, -1), (0.5, -0.5))
        gl.glTranslatef(-1, 1, 0)
        block(gl, "QUADS", SQUARE)
        gl.glColor3f(1, 1, 0)

    assert_like_mesa(drawing, color=0)


def test_reading_the_image_inside_a_block_loses_nothing():
    with glsim.Context(4, 4, backend="reference") as context:
        gl = glsim.gl
        gl.glRectf(-1, -1, 0, 1)
        gl.glBegin(gl.GL_QUADS)
        gl.glColor3f(1, 0, 0)
        gl.glVertex2f(0, -1)
        assert context.color()[0].tolist() == [[255] * 4] * 2 + [[0] * 4] * 2
        for corner in ((1, -1), (1, 1), (0, 1)):
            gl.glVertex2f(*corner)
        gl.glEnd()
        assert context.color()[0].tolist() == [[255] * 4] * 2 + [[255, 0, 0, 255]] * 2


def test_materials_may_change_between_blocks_and_between_vertices():
    def commands(gl):
        for x, color in ((-1, COLORS[0]), (-0.5, COLORS[1])):
            gl.glBegin(gl.GL_TRIANGLES)
            gl.glMaterialfv(gl.GL_FRONT, gl.GL_EMISSION, color)
            for corner in ((x, -1), (x + 0.5, -1), (x, 1)):
                gl.glVertex2f(*corner)
            gl.glEnd()
        gl.glBegin(gl.GL_TRIANGLES)
        for corner, color in zip(((0, -1), (1, -1), (0, 1)), COLORS[2:], strict=False):
            gl.glVertex2f(*corner)
            gl.glMaterialfv(gl.GL_FRONT, gl.GL_EMISSION, color)
        gl.glEnd()

    def lit(commands):
        def drawing(gl):
            gl.glEnable(gl.GL_LIGHTING)
            commands(gl)
            gl.glRectf(0.75, 0.5, 1, 1)

        return drawing

    assert_like_mesa(lit(commands))
    assert_same(lit(as_list(commands)), lit(commands))


def test_primitive_numbers_start_again_in_each_block_and_attribute_0_is_the_vertex():
    def drawing(gl):
        use_program(
            gl,
            "#version 330\nlayout(location = 0) in vec4 p; layout(location = 3) in ivec4 k;\n"
            "flat out int n; void main() { gl_Position = p; n = k.x; }",
            "#version 330\nflat in int n; out vec4 color;\n"
            "void main() { color = vec4(gl_PrimitiveID, n, 0, 255) / 255.0; }",
        )
        for y in (-0.5, 0.5):
            gl.glBegin(gl.GL_POINTS)
            for x, number in ((-0.5, 7), (0.5, 9)):
                gl.glVertexAttribI1i(3, number)
                gl.glVertexAttrib2f(0, x, y)
            gl.glEnd()

    assert render(drawing, (2, 2)).color[..., :2].tolist() == [[[0, 7], [1, 9]]] * 2


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("glBegin", (0,)),
        ("glLineWidth", (3,)),
        ("glRectf", (0, 0, 1, 1)),
        ("glGetIntegerv", (0x0BA2,)),
        ("glDrawArrays", (0, 0, 1)),
        ("glNewList", (1, 0x1300)),
        ("glFlush", ()),
    ],
)
def test_a_call_inside_a_block_is_refused_and_the_block_goes_on(recorder, name, arguments):
    gl = glsim.gl
    gl.glBegin(gl.GL_LINES)
    gl.glVertex2f(0, 0)
    with pytest.raises(GLError, match=f"INVALID_OPERATION in {name}: .* between glBegin and glEnd"):
        getattr(gl, name)(*arguments)
    gl.glVertex2f(1, 1)
    gl.glEnd()
    (draw,) = recorder.take_draws()
    assert (draw.geometry.count, draw.dynamic.line_width) == (2, 1)


def test_a_block_must_be_begun_with_a_primitive(gl):
    with pytest.raises(GLError, match="INVALID_ENUM in glBegin: `mode` cannot be GL_LINE"):
        gl.glBegin(gl.GL_LINE)
    with pytest.raises(GLError, match="INVALID_OPERATION in glEnd: there is no glBegin"):
        gl.glEnd()
    with pytest.raises(GLError, match="in glVertex3f: a vertex must come between glBegin"):
        gl.glVertex3f(0, 0, 0)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("glBegin", (0,)), ("glColor3f", (0, 0, 0)), ("glGenLists", (1,)), ("glRenderMode", (0,))],
)
def test_the_core_profile_has_none_of_it(core, name, arguments):
    with pytest.raises(GLError, match=f"INVALID_OPERATION in {name}: the core profile lacks"):
        getattr(core, name)(*arguments)


@pytest.mark.parametrize("setting", [blend, outlined])
def test_blocks_too_short_for_a_primitive_draw_nothing(setting):
    def drawing(gl):
        setting(gl)
        for mode in POLYGONS:
            block(gl, mode, SQUARE[:2])

    assert render(drawing).drawn == set()


def test_a_flush_while_a_block_looks_at_the_state_loses_no_vertex(monkeypatch):
    def flushing(state, *arguments):
        state.queue.flush()
        return make_draw(state, *arguments)

    def drawing(gl):
        gl.glRectf(-1, -1, 0, 0)
        gl.glTranslatef(1, 1, 0)
        gl.glRectf(-1, -1, 0, 0)

    monkeypatch.setattr("glsim.state.immediate.blocks.make_draw", flushing)
    assert render(drawing, (2, 2)).drawn == {(0, 0), (1, 1)}


@pytest.mark.parametrize("mode", POLYGONS)
def test_merged_outlines_show_the_edges_that_mesa_shows(mode):
    order = [0, 1, 5, 2, 4, 3] if "STRIP" in mode else range(6)

    def drawing(gl):
        gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)
        for scale, flags in ((1, [1, 0, 1, 1, 0, 1]), (0.55, [0, 1, 1, 1, 1, 1])):
            # By the specification, strips and fans ignore the flags. Mesa does not.
            if gl is not glsim.gl and mode.endswith(("STRIP", "FAN")):
                flags = None
            block(gl, mode, [np.multiply(HEXAGON[i], scale) for i in order], flags=flags)

    assert_like_mesa(drawing, color=0)
