from fractions import Fraction

import numpy as np
import pytest

import glsim
from glsim.pipeline.packing import PixelType
from tests.pixels.helpers import draw_pixels, pixel, store, transfer
from tests.support.classic import enable, image, texels
from tests.support.drawing import enum
from tests.support.harness import DEPTH_MAX, assert_like_mesa, read_frame, render

IMAGE = texels(5, 7) | 1
DEPTHS = np.random.default_rng(4).integers(0, 2**32, (32, 32), np.uint32)


def owners(start, zoom, count):
    """The specification's rule in exact numbers: the source pixel of each window pixel."""
    edges = [Fraction(start) + Fraction(zoom) * n for n in range(count + 1)]
    spans = [sorted(edges[n : n + 2]) for n in range(count)]
    return {x: n for x in range(32) for n, (low, high) in enumerate(spans) if low <= x + 0.5 < high}


@pytest.mark.parametrize("corner", [(4, 9), (16.5, 15.5), (-2.25, 29.75)], ids=str)
@pytest.mark.parametrize(
    "zoom", [(1, 1), (3, 2), (1, -1), (-1.5, -2.5), (0.5, 0.25), (2.375, -0.75), (0, 1)], ids=str
)
def test_zoom_follows_the_specifications_rule(corner, zoom):
    def drawing(gl):
        gl.glWindowPos2f(*corner)
        gl.glPixelZoom(*zoom)
        draw_pixels(gl, IMAGE)

    expected = np.zeros((32, 32, 4))
    for y, row in owners(corner[1], zoom[1], 5).items():
        for x, column in owners(corner[0], zoom[0], 7).items():
            expected[y, x] = IMAGE[row, column]
    assert np.array_equal(render(drawing).color, expected)


@pytest.mark.parametrize("type", list(PixelType)[:20], ids=lambda t: t.name)
def test_every_format_and_type_is_drawn_as_on_mesa(type):
    random = np.random.default_rng(2)
    data = random.integers(0, 256, 1024, np.uint8)
    if type.dtype.kind == "f":
        data = random.uniform(0, 1, 256).astype(type.dtype)
    formats = {0: "RED GREEN BLUE ALPHA RGB BGR RGBA BGRA LUMINANCE LUMINANCE_ALPHA", 3: "RGB"}

    def drawing(gl):
        store(gl, unpack_row_length=7, unpack_skip_pixels=1, unpack_skip_rows=2)
        for i, format in enumerate(formats.get(len(type.masks), "RGBA BGRA").split()):
            gl.glWindowPos2i(i % 4 * 8, i // 4 * 8)
            gl.glDrawPixels(5, 4, enum(gl, format), enum(gl, type.name), data.tobytes())

    assert_like_mesa(drawing)


def test_a_rectangle_meets_the_alpha_depth_and_stencil_tests_and_blends():
    def drawing(gl):
        enable(gl, "ALPHA_TEST DEPTH_TEST STENCIL_TEST BLEND")
        gl.glAlphaFunc(gl.GL_GREATER, 0.3)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_INVERT, gl.GL_INCR)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glPixelZoom(2, 3)
        for i, z in enumerate((0.5, 0.25, 0.75)):
            gl.glWindowPos3f(5 * i, 4 * i, z)
            draw_pixels(gl, IMAGE)

    assert_like_mesa(drawing, color=2)


def test_a_rectangle_is_textured_at_the_raster_coordinates():
    def drawing(gl):
        image(gl, [[(255, 0, 0, 255), (0, 255, 128, 255)]])
        gl.glTexCoord2f(0.75, 0)
        gl.glWindowPos2i(1, 1)
        draw_pixels(gl, IMAGE)

    expected = np.round(IMAGE * (0, 1, 128 / 255, 1))
    assert np.array_equal(render(drawing).color[1:6, 1:8], expected)


def test_depths_are_tested_and_take_the_raster_colour():
    def drawing(gl):
        gl.glClearDepth(0.5)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glColor3f(0, 1, 0)
        gl.glWindowPos2i(0, 0)
        draw_pixels(gl, DEPTHS, "DEPTH_COMPONENT", "UNSIGNED_INT")

    assert np.array_equal(assert_like_mesa(drawing, depth=2).color[..., 1] > 0, DEPTHS < 2**31)


@pytest.mark.parametrize(("type", "dtype"), [("UNSIGNED_INT", np.uint32), ("FLOAT", np.float32)])
def test_a_depth_buffer_that_is_saved_and_drawn_back_is_the_same(gl, type, dtype):
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glDepthFunc(gl.GL_ALWAYS)
    draw_pixels(gl, DEPTHS, "DEPTH_COMPONENT", "UNSIGNED_INT")
    before, saved = read_frame(gl).depth, np.zeros((32, 32), dtype)
    gl.glReadPixels(0, 0, 32, 32, gl.GL_DEPTH_COMPONENT, enum(gl, type), saved)
    gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
    draw_pixels(gl, saved, "DEPTH_COMPONENT", type)
    assert np.array_equal(read_frame(gl).depth, before)


def test_stencil_values_meet_only_the_scissor_and_the_write_mask():
    values = (DEPTHS >> 20).astype(np.uint16)

    def drawing(gl):
        enable(gl, "STENCIL_TEST DEPTH_TEST SCISSOR_TEST ALPHA_TEST")
        gl.glStencilFunc(gl.GL_NEVER, 0, 0xFF)
        gl.glDepthFunc(gl.GL_NEVER)
        gl.glAlphaFunc(gl.GL_NEVER, 0)
        gl.glStencilMask(0x7E)
        gl.glScissor(0, 0, 32, 20)
        draw_pixels(gl, values, "STENCIL_INDEX", "UNSIGNED_SHORT")

    frame = render(drawing)
    assert np.array_equal(frame.stencil[:20], values[:20] & 0x7E)
    assert not frame.stencil[20:].any() and not frame.drawn and (frame.depth == DEPTH_MAX).all()


def fill_every_buffer(gl):
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glDepthFunc(gl.GL_ALWAYS)
    draw_pixels(gl, DEPTHS, "DEPTH_COMPONENT", "UNSIGNED_INT")
    gl.glDisable(gl.GL_DEPTH_TEST)
    draw_pixels(gl, texels(32, 32))
    draw_pixels(gl, texels(32, 32)[..., 1], "STENCIL_INDEX")
    return read_frame(gl)


@pytest.mark.parametrize("buffer", ["color", "depth", "stencil"])
def test_an_overlapping_copy_reads_every_pixel_before_it_writes(gl, buffer):
    expected = getattr(fill_every_buffer(gl), buffer)
    expected[3:23, 2:22] = expected[1:21, 1:11].repeat(2, axis=1)
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glWindowPos2i(2, 3)
    gl.glPixelZoom(2, 1)
    gl.glCopyPixels(1, 1, 10, 20, enum(gl, buffer.upper()))
    assert np.array_equal(getattr(read_frame(gl), buffer), expected)


def test_a_copy_from_past_the_edge_keeps_the_rest_in_place(gl):
    expected = fill_every_buffer(gl).color
    expected[12:15, 13:15] = expected[:3, :2]
    gl.glWindowPos2i(10, 10)
    gl.glCopyPixels(-3, -2, 5, 5, gl.GL_COLOR)
    assert np.array_equal(read_frame(gl).color, expected)


def test_a_copy_is_blended_as_on_mesa():
    def drawing(gl):
        draw_pixels(gl, texels(32, 32))
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glWindowPos2i(4, 30)
        gl.glPixelZoom(1, -2)
        gl.glCopyPixels(0, 0, 20, 10, gl.GL_COLOR)

    assert_like_mesa(drawing)


def test_copying_colours_and_depths_waits_for_nothing(context):
    gl = glsim.gl
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    first = context.state.queue.commands[0]
    gl.glCopyPixels(1, 1, 4, 4, gl.GL_COLOR)
    gl.glCopyPixels(1, 1, 4, 4, gl.GL_DEPTH)
    assert context.state.queue.commands[0] is first


def test_a_list_keeps_its_pixels_but_takes_the_transfer_of_the_moment(either):
    gl, data = either, np.array([[[200, 100, 50, 255]]], np.uint8)
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glDrawPixels(1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
    gl.glEndList()
    data[:] = 0
    store(gl, unpack_skip_rows=9)
    for scale in (1, 0.5, 0.25, 1):
        transfer(gl, red_scale=scale)
        gl.glCallList(1)
        transfer(gl, red_scale=1)
        assert pixel(gl) == [200 * scale, 100, 50, 255]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((2, 2, "RGB", "UNSIGNED_BYTE", bytes(12)), r"INVALID_OPERATION.*need 14 bytes"),
        ((1, 1, "RGB", "BITMAP", bytes(4)), r"INVALID_ENUM.*GL_BITMAP holds"),
        ((1, 1, "RGBA", "UNSIGNED_SHORT_5_6_5", bytes(4)), r"INVALID_OPERATION.*cannot hold"),
        ((1, -1, "RGBA", "UNSIGNED_BYTE", bytes(4)), r"INVALID_VALUE.*`height` is -1"),
        ((1, 1, "RGBA", "UNSIGNED_BYTE", None), r"`pixels` must be an array"),
    ],
)
def test_bad_pixels_are_refused_in_words(gl, arguments, message):
    width, height, format, type, data = arguments
    with pytest.raises(glsim.Error, match=message):
        gl.glDrawPixels(width, height, enum(gl, format), enum(gl, type), data)
