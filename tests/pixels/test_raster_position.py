import numpy as np
import pytest

from glsim.gl.registry import COMMANDS
from tests.pixels.helpers import get, letter, letter_pixels
from tests.support.classic import enable, in_perspective, in_pixels, program_of
from tests.support.harness import glsim_context, read_frame, render
from tests.support.mesa import mesa_context

SPELLINGS = [name for name in COMMANDS if name.startswith(("glRasterPos", "glWindowPos"))]


def raster_state(gl):
    names = ("POSITION", "POSITION_VALID", "COLOR", "SECONDARY_COLOR", "TEXTURE_COORDS", "DISTANCE")
    return [get(gl, f"CURRENT_RASTER_{name}") for name in names]


def plain(gl):
    in_perspective(gl)
    gl.glViewport(3, -2, 21, 40)
    gl.glDepthRange(0.9, 0.2)
    gl.glColor4f(0.25, 0.5, 0.75, 1)
    gl.glSecondaryColor3f(0.5, 0.25, 0)
    gl.glTexCoord3f(1, 2, 3)
    gl.glMatrixMode(gl.GL_TEXTURE)
    gl.glScalef(2, 3, 4)


def lit(gl):
    plain(gl)
    enable(gl, "LIGHTING LIGHT0 TEXTURE_GEN_S")
    gl.glNormal3f(0.6, 0, 0.8)


def with_a_fog_coordinate(gl):
    plain(gl)
    gl.glFogi(gl.GL_FOG_COORD_SRC, gl.GL_FOG_COORD)
    gl.glFogCoordf(7)


@pytest.mark.parametrize("call", ["glRasterPos3f", "glWindowPos3f"])
@pytest.mark.parametrize("set_up", [plain, lit, with_a_fog_coordinate])
def test_the_raster_state_equals_mesas(set_up, call):
    results = []
    for context in (glsim_context, mesa_context):
        with context(32, 32) as gl:
            set_up(gl)
            getattr(gl, call)(0.5, -0.25, 0.75)
            results.append(raster_state(gl))
    np.testing.assert_allclose(*results, atol=1e-5)


def test_every_spelling_sets_the_position(either):
    gl = either
    gl.glOrtho(0, 32, 0, 32, 4, -4)
    assert len(SPELLINGS) == 40
    for name in SPELLINGS:
        count = int(name[11])
        values = (4, 6, 1, 2)[:count]
        gl.glWindowPos2i(0, 0)
        getattr(gl, name)(*([values] if name.endswith("v") else values))
        depth = (0, 1) if "Window" in name else (0.5, 0.625)
        expected = [2, 3, 0.5625, 2] if count == 4 else [4, 6, depth[count - 2], 1]
        assert get(gl, "CURRENT_RASTER_POSITION") == expected, name


def test_pyopengls_short_name_counts_its_arguments(either):
    either.glRasterPos(0.5, 0, 1)
    assert get(either, "CURRENT_RASTER_POSITION") == [24, 16, 1, 1]


@pytest.mark.parametrize(
    "position", [(1.01, 0, 0, 1), (0, 0, -2, 1), (0, 0, 0, -1), (0, -0.5, 0, 1)]
)
def test_nothing_is_drawn_at_a_clipped_position(either, position):
    gl = either
    gl.glClipPlane(gl.GL_CLIP_PLANE0, (0, 1, 0, 0))
    gl.glEnable(gl.GL_CLIP_PLANE0)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    gl.glRasterPos4f(*position)
    letter(gl, 5)
    gl.glDrawPixels(1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, b"\xff" * 4)
    assert not gl.glGetBooleanv(gl.GL_CURRENT_RASTER_POSITION_VALID)
    assert read_frame(gl).drawn == set()


def test_whole_coordinates_land_on_their_pixel_whatever_the_matrix_rounds_to():
    with glsim_context(97, 1, "reference") as gl:
        in_pixels(gl, (97, 1))
        for x in range(97):
            gl.glColor3ub(x, 0, 0)
            gl.glRasterPos2i(x, 0)
            gl.glBitmap(1, 1, 0, 0, 0, 0, b"\x80")
        assert read_frame(gl, (97, 1)).color[0, :, 0].tolist() == list(range(97))


def test_a_label_has_the_depth_of_a_point_at_its_position(gl):
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glDepthRange(0.1, 0.83)
    gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
    position = (0.01, 0.01, 0.3712, 1.37)
    gl.glBegin(gl.GL_POINTS)
    gl.glVertex4f(*position)
    gl.glEnd()
    gl.glDepthFunc(gl.GL_EQUAL)
    gl.glColor3f(1, 0, 0)
    gl.glRasterPos4f(*position)
    letter(gl)
    assert read_frame(gl).color[16, 16].tolist() == [255, 0, 0, 255]


def test_a_vertex_shader_places_the_raster_position():
    def drawing(gl):
        vertex = "void main() { gl_Position = gl_Vertex.yxzw; gl_FrontColor = vec4(0, 1, 0, 1); }"
        program_of(gl, vertex)
        gl.glRasterPos2f(-0.5, 0)
        letter(gl)

    frame = render(drawing)
    assert frame.drawn == letter_pixels(16, 8)
    assert frame.color[8, 16].tolist() == [0, 255, 0, 255]


def test_the_current_bit_restores_the_position(either):
    gl = either
    gl.glWindowPos2i(3, 4)
    gl.glPushAttrib(gl.GL_CURRENT_BIT)
    gl.glRasterPos2f(5, 5)
    gl.glPopAttrib()
    assert raster_state(gl)[:2] == [[3, 4, 0, 1], [1, 0, 0, 0]]


def test_feedback_gives_a_token_for_each_rectangle_and_draws_nothing(gl):
    out = np.zeros(16, np.float32)
    gl.glFeedbackBuffer(16, gl.GL_2D, out)
    gl.glRenderMode(gl.GL_FEEDBACK)
    gl.glWindowPos2i(3, 4)
    letter(gl, 2)
    gl.glDrawPixels(1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, b"\xff" * 4)
    gl.glCopyPixels(0, 0, 1, 1, gl.GL_COLOR)
    gl.glRenderMode(gl.GL_RENDER)
    tokens = [gl.GL_BITMAP_TOKEN, gl.GL_DRAW_PIXEL_TOKEN, gl.GL_COPY_PIXEL_TOKEN]
    assert out[:9].tolist() == [tokens[0], 3, 4, tokens[1], 5, 4, tokens[2], 5, 4]
    assert read_frame(gl).drawn == set()


def test_a_valid_position_is_a_hit_in_selection(gl):
    out = np.zeros(8, np.uint32)
    gl.glSelectBuffer(8, out)
    gl.glRenderMode(gl.GL_SELECT)
    for name, x in ((7, 2.0), (9, 0.0)):
        gl.glPushName(name)
        gl.glRasterPos3f(x, 0, 1)
        gl.glPopName()
    gl.glRenderMode(gl.GL_RENDER)
    assert out.tolist() == [1, 2**32 - 1, 2**32 - 1, 9, 0, 0, 0, 0]
