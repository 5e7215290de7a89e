import numpy as np
import pytest

import glsim
from tests.pixels.helpers import clear, draw_pixels, get, pixel, pixel_map, store, transfer
from tests.support.classic import texels
from tests.support.drawing import enum
from tests.support.harness import assert_like_mesa, read_frame

IMAGE = texels(8, 8)


def scale_and_bias(gl):
    transfer(gl, red_scale=2, green_scale=-1, green_bias=1, blue_bias=-0.25, alpha_scale=0.5)


def color_maps(gl):
    transfer(gl, map_color=1, red_scale=0.5)
    for name, values in zip("RGBA", ([1, 0.2, 0.6], [0, 1], [0.4], [0, 0.2, 0.4, 1]), strict=True):
        pixel_map(gl, f"{name}_TO_{name}", values)


def index_maps(gl):
    transfer(gl, red_scale=0)  # which does not reach an index
    for name, size in zip("RGBA", (2, 4, 16, 8), strict=True):
        pixel_map(gl, f"I_TO_{name}", np.linspace(0, 1, size))


def by_drawing(gl, settings):
    settings(gl)
    draw_pixels(gl, IMAGE)


def by_copying(gl, settings):
    gl.glWindowPos2i(8, 8)
    draw_pixels(gl, IMAGE)
    settings(gl)
    gl.glWindowPos2i(0, 0)
    gl.glCopyPixels(8, 8, 8, 8, gl.GL_COLOR)


def by_reading(gl, settings):
    draw_pixels(gl, IMAGE)
    settings(gl)
    return gl.glReadPixels(0, 0, 8, 8, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)


def by_uploading(gl, settings):
    settings(gl)
    kind = (gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, 8, 8, 0, *kind, IMAGE.astype(np.uint8))
    return gl.glGetTexImage(gl.GL_TEXTURE_2D, 0, *kind)


def by_copying_to_a_texture(gl, settings):
    draw_pixels(gl, IMAGE)
    settings(gl)
    gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, 0, 0, 8, 8, 0)
    return gl.glGetTexImage(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)


def looked_up(table, values):
    return np.array(table)[np.round(values * (len(table) - 1)).astype(int)]


R, G, B, A = np.moveaxis(IMAGE / 255, -1, 0)
EXPECTED = {
    scale_and_bias: (2 * R, 1 - G, B - 0.25, A / 2),
    color_maps: (
        looked_up([1, 0.2, 0.6], R / 2),
        looked_up([0, 1], G),
        looked_up([0.4], B),
        looked_up([0, 0.2, 0.4, 1], A),
    ),
}


@pytest.mark.parametrize("settings", EXPECTED)
@pytest.mark.parametrize(
    "path", [by_drawing, by_copying, by_reading, by_uploading, by_copying_to_a_texture]
)
def test_colours_are_transferred_once_on_every_path(gl, path, settings):
    gl.glPushAttrib(gl.GL_PIXEL_MODE_BIT)
    result = path(gl, settings)
    gl.glPopAttrib()
    result = np.frombuffer(result, np.uint8) if result else read_frame(gl).color[:8, :8].ravel()
    expected = np.stack(EXPECTED[settings], axis=-1).clip(0, 1) * 255
    np.testing.assert_allclose(result, expected.ravel(), atol=0.501)


@pytest.mark.parametrize("type", ["UNSIGNED_BYTE", "SHORT", "UNSIGNED_INT", "BITMAP"])
def test_colour_indices_become_colours_as_on_mesa(type):
    def drawing(gl):
        gl.glPushAttrib(gl.GL_PIXEL_MODE_BIT)
        index_maps(gl)
        store(gl, unpack_alignment=1)  # Mesa 22.3 takes rows of index bits to have no padding
        gl.glDrawPixels(8, 8, gl.GL_COLOR_INDEX, enum(gl, type), IMAGE.astype(np.uint8).tobytes())
        gl.glPopAttrib()

    assert_like_mesa(drawing)


def test_indices_are_shifted_and_offset_when_drawn(gl):
    """Mesa 22.3 leaves this step out of glDrawPixels."""
    pixel_map(gl, "I_TO_R", np.arange(256) / 255)
    transfer(gl, index_shift=-1, index_offset=-3)
    for format in ("COLOR_INDEX", "STENCIL_INDEX"):
        draw_pixels(gl, [[0, 7, 8, 255]], format)
    transfer(gl, index_shift=0, index_offset=0)
    frame = read_frame(gl)
    assert frame.color[0, :4, 0].tolist() == frame.stencil[0, :4].tolist() == [253, 0, 1, 124]


def test_a_float_index_keeps_its_fraction_through_the_shift(gl):
    pixel_map(gl, "I_TO_R", [0, 0.2, 0.4, 0.6])
    transfer(gl, index_shift=2)
    draw_pixels(gl, np.float32([[0.75, -0.5, np.nan, 1e30]]), "COLOR_INDEX", "FLOAT")
    assert read_frame(gl).color[0, :4, 0].tolist() == [153, 102, 0, 0]


def test_stencil_values_are_shifted_and_mapped_when_read(either):
    gl, out = either, np.zeros(4, np.uint8)
    draw_pixels(gl, [[0, 1, 2, 130]], "STENCIL_INDEX")
    transfer(gl, index_shift=1, index_offset=1, map_stencil=1)
    pixel_map(gl, "S_TO_S", [10, 11, 12, 13, 14, 15, 16, 17])
    gl.glReadPixels(0, 0, 4, 1, gl.GL_STENCIL_INDEX, gl.GL_UNSIGNED_BYTE, out)
    assert out.tolist() == [11, 13, 15, 15]


def test_depths_are_scaled_and_clamped_both_ways(either):
    gl, out = either, np.zeros(3, np.float32)
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glDepthFunc(gl.GL_ALWAYS)
    transfer(gl, depth_scale=2, depth_bias=-0.25)
    draw_pixels(gl, np.float32([[0, 0.25, 0.75]]), "DEPTH_COMPONENT", "FLOAT")
    transfer(gl, depth_scale=0.5, depth_bias=0.125)
    gl.glReadPixels(0, 0, 3, 1, gl.GL_DEPTH_COMPONENT, gl.GL_FLOAT, out)
    np.testing.assert_allclose(out, [0.125, 0.25, 0.625], atol=1e-6)


def test_luminance_is_summed_after_the_transfer(gl):
    clear(gl, 1, 1, 1, 1)
    transfer(gl, red_scale=0.2, green_scale=0.4, blue_scale=-1)
    assert gl.glReadPixels(0, 0, 1, 1, gl.GL_LUMINANCE, gl.GL_UNSIGNED_BYTE) == bytes([153])


@pytest.mark.parametrize(("lsb_first", "expected"), [(0, [0xFA, 0x7F]), (1, [0x5F, 0xFE])])
def test_stencil_bits_are_packed_between_bits_that_stay(gl, lsb_first, expected):
    out = np.full(8, 0xFF, np.uint8)
    draw_pixels(gl, [[3, 2, 5, 0, 4]], "STENCIL_INDEX")
    store(gl, pack_lsb_first=lsb_first, pack_skip_pixels=4, pack_skip_rows=1)
    gl.glReadPixels(0, 0, 5, 1, gl.GL_STENCIL_INDEX, gl.GL_BITMAP, out)
    assert out.tolist() == [0xFF] * 4 + expected + [0xFF] * 2


def test_every_pack_setting_places_a_read(either):
    gl, out = either, np.zeros(16, np.uint16)
    draw_pixels(gl, [[1, 2], [3, 4]], "STENCIL_INDEX")
    store(gl, pack_row_length=3, pack_alignment=8, pack_skip_rows=1, pack_skip_pixels=1)
    store(gl, pack_swap_bytes=1, pack_skip_images=0)
    gl.glReadPixels(0, 0, 2, 2, gl.GL_STENCIL_INDEX, gl.GL_UNSIGNED_SHORT, out)
    assert (out / 256).tolist() == [0] * 5 + [1, 2, 0, 0, 3, 4] + [0] * 5


def test_maps_convert_between_their_three_types(either):
    gl, floats, shorts = either, np.zeros(2, np.float32), np.zeros(2, np.uint16)
    gl.glPixelMapuiv(gl.GL_PIXEL_MAP_I_TO_G, 2, np.uint32([2**32 - 1, 2**30]))
    gl.glGetPixelMapfv(gl.GL_PIXEL_MAP_I_TO_G, floats)
    assert floats.tolist() == [1, 0.25]
    gl.glPixelMapusv(gl.GL_PIXEL_MAP_S_TO_S, 2, np.uint16([7, 300]))
    gl.glGetPixelMapusv(gl.GL_PIXEL_MAP_S_TO_S, shorts)
    assert shorts.tolist() == [7, 300]
    pixel_map(gl, "A_TO_A", [2, 0.2])
    gl.glGetPixelMapusv(gl.GL_PIXEL_MAP_A_TO_A, shorts)
    assert shorts.tolist() == [65535, 13107]
    assert get(gl, "PIXEL_MAP_A_TO_A_SIZE", 1) == [2]


def test_the_pixel_mode_bit_restores_the_settings_but_not_the_maps(either):
    gl = either
    gl.glPushAttrib(gl.GL_PIXEL_MODE_BIT)
    color_maps(gl)
    gl.glPixelZoom(2, 3)
    gl.glPopAttrib()
    names = ("MAP_COLOR", "RED_SCALE", "ZOOM_Y", "PIXEL_MAP_R_TO_R_SIZE")
    assert [get(gl, name)[0] for name in names] == [0, 1, 1, 3]


def test_bad_settings_are_refused_in_words(gl):
    with pytest.raises(glsim.GLError, match=r"INVALID_VALUE.*I_TO_R needs a power of two"):
        pixel_map(gl, "I_TO_R", [0, 0, 0])
    with pytest.raises(glsim.GLError, match=r"`values` holds 1 values, but needs 2"):
        gl.glPixelMapfv(gl.GL_PIXEL_MAP_R_TO_R, 2, [1])
    with pytest.raises(glsim.GLError, match=r"INVALID_ENUM.*GL_ZOOM_X"):
        gl.glPixelTransferi(gl.GL_ZOOM_X, 1)
    with pytest.raises(glsim.GLError, match=r"INVALID_OPERATION.*GL_COLOR_INDEX"):
        gl.glReadPixels(0, 0, 1, 1, gl.GL_COLOR_INDEX, gl.GL_UNSIGNED_BYTE)
    assert pixel(gl) == [0, 0, 0, 0]
