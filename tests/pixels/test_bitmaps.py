import math

import numpy as np
import pytest

import glsim
from tests.pixels.helpers import LETTER_F, get, letter, letter_pixels, store
from tests.support import harness
from tests.support.classic import enable, image, program_of, texels
from tests.support.harness import assert_like_mesa, read_frame, render

NOISE = np.random.default_rng(3).integers(0, 256, 1024, np.uint8).tobytes()


def test_a_bitmap_is_placed_by_its_origin_and_moves_the_position():
    def drawing(gl):
        gl.glColor3f(1, 0.5, 0)
        gl.glWindowPos2f(3.75, 6.25)
        gl.glColor3f(0, 0, 1)  # too late for the raster colour
        store(gl, unpack_alignment=1)
        for _ in range(2):
            gl.glBitmap(10, 12, 1.5, -2, 11.5, 3, LETTER_F)
        assert get(gl, "CURRENT_RASTER_POSITION", 2) == [26.75, 12.25]

    assert assert_like_mesa(drawing, color=0).drawn == letter_pixels(2, 8) | letter_pixels(13, 11)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"unpack_alignment": 1},
        {"unpack_alignment": 8, "unpack_lsb_first": 1},
        {"unpack_row_length": 70, "unpack_skip_pixels": 11, "unpack_skip_rows": 3},
        {"unpack_row_length": 64, "unpack_skip_pixels": 5, "unpack_lsb_first": 1},
        {"unpack_swap_bytes": 1},
    ],
    ids=str,
)
def test_bits_are_unpacked_as_on_mesa(settings):
    def drawing(gl):
        store(gl, **settings)
        gl.glWindowPos2i(-9, 2)
        gl.glBitmap(39, 21, 0, 0, 0, 0, NOISE)

    assert_like_mesa(drawing, color=0)


def test_an_empty_bitmap_moves_the_position_off_the_window():
    def drawing(gl):
        gl.glRasterPos2f(-1, -1)
        gl.glBitmap(0, 0, 0, 0, -1, -5, None)
        letter(gl)

    visible = {(x, y) for x, y in letter_pixels(-1, -5) if x >= 0 and y >= 0}
    assert assert_like_mesa(drawing).drawn == visible


def test_polygon_state_zoom_and_the_viewport_do_not_reach_a_bitmap():
    def drawing(gl):
        enable(gl, "CULL_FACE POLYGON_STIPPLE POLYGON_OFFSET_FILL DEPTH_TEST POLYGON_SMOOTH")
        gl.glCullFace(gl.GL_FRONT_AND_BACK)
        gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_POINT)
        gl.glPolygonStipple(bytes(128))
        gl.glPolygonOffset(0, 10000)
        gl.glPixelZoom(2, 2)
        gl.glViewport(0, 0, 2, 2)
        gl.glWindowPos3f(5, 5, 0.25)
        letter(gl)

    frame = render(drawing)
    assert frame.drawn == letter_pixels(5, 5)
    assert frame.depth[5, 5] == 2**22


def test_a_bitmap_meets_every_fragment_test():
    def drawing(gl):
        enable(gl, "DEPTH_TEST STENCIL_TEST SCISSOR_TEST BLEND")
        gl.glStencilOp(gl.GL_KEEP, gl.GL_INVERT, gl.GL_INCR)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE)
        gl.glScissor(3, 2, 20, 25)
        for i, z in enumerate((0.5, 0.25, 0.75)):
            gl.glColor4f(1 - i / 2, i / 2, 0.5, 0.5)
            gl.glWindowPos3f(i, i, z)
            gl.glBitmap(30, 30, 0, 0, 0, 0, NOISE)

    assert_like_mesa(drawing)


def test_a_bitmap_is_textured_and_fogged_with_the_raster_positions_values():
    def drawing(gl):
        image(gl, [[(255, 0, 0, 255), (0, 200, 100, 255)]])
        enable(gl, "FOG")
        gl.glFogi(gl.GL_FOG_MODE, gl.GL_LINEAR)
        gl.glFogfv(gl.GL_FOG_COLOR, (1, 0, 0, 0))
        gl.glTexCoord2f(0.75, 0)
        gl.glRasterPos3f(0, 0, -0.25)
        gl.glTexCoord2f(0.25, 0)
        letter(gl)

    assert render(drawing).color[16, 16].tolist() == [64, 150, 75, 255]


def test_a_fragment_shader_colours_a_bitmap():
    def drawing(gl):
        body = "gl_FragColor = texture2D(t, gl_FragCoord.xy / 32.0) * gl_Color;"
        program_of(gl, None, f"uniform sampler2D t; void main() {{ {body} }}")
        image(gl, texels(32, 32))
        gl.glColor3f(1, 0, 1)
        gl.glWindowPos2i(4, 4)
        letter(gl)

    assert assert_like_mesa(drawing).drawn == letter_pixels(4, 4)


def test_a_list_keeps_the_bits_as_they_were_unpacked(either):
    gl, bits = either, np.frombuffer(LETTER_F, np.uint8).copy()
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    store(gl, unpack_alignment=1)
    gl.glNewList(65, gl.GL_COMPILE)
    gl.glBitmap(10, 12, 0, 0, 12, 0, bits)
    gl.glEndList()
    bits[:] = 0
    store(gl, unpack_alignment=8, unpack_lsb_first=1)
    gl.glCallLists(b"AA")
    assert read_frame(gl).drawn == letter_pixels(0, 0) | letter_pixels(12, 0)


def test_an_array_that_changes_gives_a_new_glyph(gl):
    bits = np.array([0x80], np.uint8)
    gl.glBitmap(2, 1, 0, 0, 0, 1, bits)
    bits[0] = 0x40
    gl.glBitmap(2, 1, 0, 0, 0, 1, bits)
    store(gl, unpack_skip_pixels=1)
    gl.glBitmap(2, 1, 0, 0, 0, 1, bits)
    assert read_frame(gl).drawn == {(0, 0), (1, 1), (0, 2)}


@pytest.mark.parametrize("listed", [False, True])
def test_a_line_of_text_is_one_batch_and_uploads_each_glyph_once(listed):
    if harness.default_backend == "reference":
        pytest.skip("The reference has no dispatches or uploads.")
    gl, glyphs = glsim.gl, [NOISE[i : i + 32] for i in range(8)]

    def cost_of(text):
        before = context.statistics.dispatches, context.statistics.uploaded_bytes
        for i in text:
            gl.glRasterPos2f(i / 10, 0)
            gl.glCallList(i + 1) if listed else gl.glBitmap(8, 8, 0, 0, 1, 0, list(glyphs[i]))
        assert len(context.state.queue.commands) == len(text)
        after = context.statistics.dispatches, context.statistics.uploaded_bytes
        return np.subtract(after, before).tolist()

    with glsim.Context(32, 32, backend="compute") as context:
        for i, glyph in enumerate(glyphs):
            gl.glNewList(i + 1, gl.GL_COMPILE)
            gl.glBitmap(8, 8, 0, 0, 1, 0, glyph)
            gl.glEndList()
        assert cost_of(range(8))[1] == 8 * 32
        assert cost_of([*range(8)] * 5) == [cost_of([0])[0], 0]


@pytest.mark.parametrize("far", [1e30, math.inf, -math.inf, math.nan])
def test_a_position_or_zoom_out_of_all_range_draws_nothing(gl, far):
    gl.glWindowPos2f(far, 0)
    letter(gl)
    gl.glDrawPixels(1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, b"\xff" * 4)
    gl.glWindowPos2f(0, 40)
    gl.glPixelZoom(far, 1)
    gl.glDrawPixels(1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, b"\xff" * 4)
    assert read_frame(gl).drawn == set()


def test_a_refused_bitmap_leaves_the_position(gl):
    with pytest.raises(glsim.GLError, match=r"10×12 bits need 46 .* holds 24.*ALIGNMENT to 1"):
        gl.glBitmap(10, 12, 0, 0, 5, 5, LETTER_F)
    with pytest.raises(glsim.GLError, match=r"INVALID_VALUE.*`width` is -1"):
        gl.glBitmap(-1, 12, 0, 0, 5, 5, LETTER_F)
    gl.glBegin(gl.GL_POINTS)
    with pytest.raises(glsim.GLError, match=r"INVALID_OPERATION.*glBegin"):
        gl.glBitmap(0, 0, 0, 0, 5, 5, None)
    gl.glEnd()
    assert get(gl, "CURRENT_RASTER_POSITION", 2) == [0, 0]
