import numpy as np
import pytest

from tests.support.classic import block, cells, enable, image, in_pixels, square, texels
from tests.support.drawing import enum
from tests.support.harness import assert_like_mesa, render

STIPPLE = np.random.default_rng(4).integers(0, 256, 128, np.uint8)


def test_polygon_stipple_is_fixed_to_the_window_and_spares_lines():
    def drawing(gl):
        enable(gl, "POLYGON_STIPPLE")
        gl.glPolygonStipple(STIPPLE)
        gl.glViewport(3, 5, 45, 35)
        square(gl)
        block(gl, "LINES", [(-1, 0), (1, 0)])

    expected = np.tile(np.unpackbits(STIPPLE).reshape(32, 32), (2, 2))[:40, :48]
    expected[22] = 1
    expected[:5] = expected[:, :3] = 0
    assert (render(drawing, (48, 40)).color[..., 0] == 255 * expected).all()


def test_a_list_keeps_a_stipple_as_it_was_unpacked(gl):
    gl.glPixelStorei(gl.GL_UNPACK_LSB_FIRST, True)
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glPolygonStipple(STIPPLE)
    gl.glEndList()
    gl.glPixelStorei(gl.GL_UNPACK_LSB_FIRST, False)
    assert set(gl.glGetPolygonStipple()) == {255}
    gl.glCallList(1)
    expected = np.packbits(np.unpackbits(STIPPLE, bitorder="little"))
    assert bytes(gl.glGetPolygonStipple()) == expected.tobytes()


@pytest.mark.parametrize("factor", [0, 1, 3])
@pytest.mark.parametrize("mode", ["LINES", "LINE_STRIP"])
def test_line_stipple_runs_on_through_a_strip_and_restarts_for_each_line(mode, factor):
    def drawing(gl):
        in_pixels(gl)
        enable(gl, "LINE_STIPPLE")
        gl.glLineStipple(factor, 0x1C47)
        corners = [(1.5, 1.5), (28.5, 1.5), (28.5, 22.5)]
        block(gl, mode, corners if mode == "LINE_STRIP" else corners[:2] + corners[1:])

    path = [(x, 1) for x in range(1, 28)] + [(28, y) for y in range(1, 22)]
    steps = range(48) if mode == "LINE_STRIP" else [*range(27), *range(21)]
    shown = [0x1C47 >> step // max(factor, 1) % 16 & 1 for step in steps]
    assert render(drawing).drawn == {pixel for pixel, on in zip(path, shown, strict=True) if on}


def test_each_face_takes_the_stipple_of_its_own_polygon_mode():
    def drawing(gl):
        enable(gl, "POLYGON_STIPPLE LINE_STIPPLE")
        gl.glPolygonMode(gl.GL_BACK, gl.GL_LINE)
        gl.glScalef(13 / 16, 13 / 16, 1)
        for front_face, pattern in cells(
            gl, [("CCW", 0), ("CCW", 255), ("CW", 0), ("CW", 255)], 16, 2
        ):
            gl.glFrontFace(enum(gl, front_face))
            gl.glPolygonStipple(bytes([pattern] * 128))
            gl.glLineStipple(1, (255 - pattern) * 257)
            gl.glRectf(-1, -1, 1, 1)

    counts = render(drawing).color[..., 0].reshape(2, 16, 2, 16).sum(axis=(1, 3)) // 255
    assert counts.tolist() == [[0, 13 * 13], [4 * 13, 0]]


@pytest.mark.parametrize("size", [2, 5.5, 20])
def test_a_smooth_point_covers_the_area_of_its_disc(size):
    def drawing(gl):
        in_pixels(gl)
        enable(gl, "POINT_SMOOTH")
        gl.glPointSize(size)
        block(gl, "POINTS", [(15.3, 16.6)])

    frame = render(drawing)
    assert frame.color[..., 3].sum() / 255 == pytest.approx(np.pi * size**2 / 4, abs=0.5)
    assert max(np.hypot(x - 14.8, y - 16.1) for x, y in frame.drawn) < size / 2 + 0.5


@pytest.mark.parametrize("width", [1, 2.5, 6])
def test_a_smooth_line_covers_the_area_of_its_rectangle(width):
    def drawing(gl):
        in_pixels(gl)
        enable(gl, "LINE_SMOOTH")
        gl.glLineWidth(width)
        block(gl, "LINES", [(5.2, 6.1), (26.2, 26.1)])

    alpha = render(drawing).color[..., 3]
    assert alpha.sum() / 255 == pytest.approx(29 * width, rel=0.03)
    assert len(np.unique(alpha)) > 10


def test_sprites_replace_only_the_coordinates_that_ask():
    def drawing(gl):
        enable(gl, "POINT_SPRITE POINT_SMOOTH")
        image(gl, texels(4, 4))
        gl.glPointSize(8)
        for replace, origin in cells(gl, [(1, "UPPER_LEFT"), (1, "LOWER_LEFT"), (0, "UPPER_LEFT")]):
            gl.glTexEnvi(gl.GL_POINT_SPRITE, gl.GL_COORD_REPLACE, replace)
            gl.glPointParameteri(gl.GL_POINT_SPRITE_COORD_ORIGIN, enum(gl, origin))
            block(gl, "POINTS", [(0, 0)])

    color, whole = render(drawing).color, texels(4, 4).repeat(2, 0).repeat(2, 1)
    assert (color[:8, :24] == np.hstack([whole[::-1], whole, whole * 0 + whole[0, 0]])).all()


def test_points_shrink_with_distance_within_their_limits():
    def drawing(gl):
        gl.glMatrixMode(gl.GL_PROJECTION)
        gl.glOrtho(-1, 1, -1, 1, 0, 20)
        gl.glPointSize(12)
        gl.glPointParameterfv(gl.GL_POINT_DISTANCE_ATTENUATION, (0, 0, 1))
        gl.glPointParameterf(gl.GL_POINT_SIZE_MIN, 2)
        gl.glPointParameterf(gl.GL_POINT_SIZE_MAX, 7)
        for distance in cells(gl, [1, 2, 3, 12]):
            block(gl, "POINTS", [(0.01, 0.01, -distance)])

    areas = assert_like_mesa(drawing).color[:8, :, 0].reshape(8, 4, 8).sum(axis=(0, 2)) // 255
    assert areas.tolist() == [49, 36, 16, 4]
