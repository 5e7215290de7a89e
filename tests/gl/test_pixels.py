import numpy as np
import pytest

import glsim
from glsim.pipeline.packing import PixelType
from tests.gl.helpers import frame, level_texels, new_texture
from tests.support.drawing import draw, enum, rectangle
from tests.support.mesa import GL, mesa_context


def upload_luminance(gl, size, data, type="UNSIGNED_BYTE", **store):
    for name, value in store.items():
        gl.glPixelStorei(enum(gl, f"UNPACK_{name.upper()}"), value)
    format = gl.GL_LUMINANCE
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, format, *size, 0, format, enum(gl, type), data)
    return level_texels(gl)[..., 0].tolist()


@pytest.mark.parametrize(
    ("store", "rows"),
    [
        ({}, [[0, 1, 2], [4, 5, 6]]),
        ({"alignment": 1}, [[0, 1, 2], [3, 4, 5]]),
        ({"alignment": 8}, [[0, 1, 2], [8, 9, 10]]),
        ({"row_length": 5, "alignment": 2}, [[0, 1, 2], [6, 7, 8]]),
        ({"skip_rows": 2, "skip_pixels": 1}, [[9, 10, 11], [13, 14, 15]]),
        ({"skip_images": 1, "image_height": 9}, [[0, 1, 2], [4, 5, 6]]),
    ],
)
def test_unpacking_follows_the_pixel_store(either, store, rows):
    assert upload_luminance(either, (3, 2), bytes(range(16)), **store) == rows


def test_bytes_are_swapped_on_request(either):
    data = np.array([0x00FF], np.uint16)
    assert upload_luminance(either, (1, 1), data, "UNSIGNED_SHORT", swap_bytes=1) == [[254]]


def test_a_reversed_view_is_uploaded_in_logical_order(either):
    view = np.arange(8, dtype=np.uint8).reshape(2, 4)[::-1, ::-1]
    assert upload_luminance(either, (4, 2), view) == [[7, 6, 5, 4], [3, 2, 1, 0]]


def test_a_texture_does_not_share_the_callers_memory(gl):
    texels = np.full((1, 1, 4), 9, np.uint8)
    new_texture(gl, texels)
    texels[:] = 0
    assert level_texels(gl).tolist() == [[[9, 9, 9, 9]]]


def test_unpadded_rows_get_a_hint_about_alignment(gl):
    with pytest.raises(glsim.GLError, match=r"need 7 bytes, .* holds 6.*GL_UNPACK_ALIGNMENT to 1"):
        upload_luminance(gl, (3, 2), bytes(6))


def test_packing_leaves_padding_untouched(either):
    gl, out = either, np.full(8, 9, np.uint8)
    gl.glClearColor(1, 0, 0.2, 1)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    gl.glReadPixels(0, 0, 1, 2, gl.GL_RGB, gl.GL_UNSIGNED_BYTE, out)
    assert out.tolist() == [255, 0, 51, 9, 255, 0, 51, 9]


def test_pixels_outside_the_framebuffer_are_left_alone(either):
    gl, out = either, np.full((2, 4), 9, np.uint8)
    gl.glClearStencil(0x105)
    gl.glClear(gl.GL_STENCIL_BUFFER_BIT)
    gl.glReadPixels(-1, 7, 4, 2, gl.GL_STENCIL_INDEX, gl.GL_UNSIGNED_BYTE, out)
    assert out.tolist() == [[9, 5, 5, 5], [9, 9, 9, 9]]


def test_the_bottom_row_comes_first_in_pyopengls_forms(either):
    gl = either
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
    gl.glEnable(gl.GL_DEPTH_TEST)
    draw(gl, rectangle(-1, -1, 1, 0))
    color = gl.glReadPixels(0, 3, 3, 2, gl.GL_RGB, gl.GL_UNSIGNED_BYTE)
    depth = gl.glReadPixels(0, 3, 3, 2, gl.GL_DEPTH_COMPONENT, gl.GL_FLOAT)
    assert color == b"\xff" * 9 + b"\0" * 9
    assert depth.shape == (3, 2)
    assert depth.ravel().round(6).tolist() == [0.5] * 3 + [1] * 3


def test_a_read_fills_a_strided_array_and_refuses_a_small_one(gl):
    draw(gl, rectangle(-1, -1, 1, 0))
    flipped = np.zeros((8, 8, 4), np.uint8)
    gl.glReadPixels(0, 0, 8, 8, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, flipped[::-1])
    assert flipped[:, 0, 0].tolist() == [0] * 4 + [255] * 4
    with pytest.raises(glsim.GLError, match="holds 256 bytes, but the result has 1024"):
        gl.glReadPixels(0, 0, 8, 8, gl.GL_RGBA, gl.GL_FLOAT, flipped)


def test_luminance_is_read_as_the_sum_of_the_colours(either):
    gl = either
    gl.glClearColor(0.2, 0.4, 0.2, 0.4)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    assert gl.glReadPixels(0, 0, 1, 1, gl.GL_LUMINANCE_ALPHA, gl.GL_UNSIGNED_BYTE) == bytes(
        [204, 102]
    )


def formats_for(type):
    if type.masks:
        return ["RGB"] if len(type.masks) == 3 else ["RGBA", "BGRA"]
    return ["RED", "GREEN", "ALPHA", "RG", "BGR", "BGRA", "LUMINANCE", "LUMINANCE_ALPHA"]


COLOR_TYPES = list(PixelType)[:20]  # those of OpenGL 1.2 and halves. tests/formats has the rest.


@pytest.mark.parametrize("type", COLOR_TYPES, ids=lambda type: type.name)
def test_every_type_unpacks_and_packs_as_on_mesa(gl, type):
    random = np.random.default_rng(2)
    data = random.integers(0, 256, 64 * type.dtype.itemsize, np.uint8).view(type.dtype)
    if type.dtype.kind == "f":
        data = random.uniform(-0.5, 1.5, 64).astype(type.dtype)

    def through(gl, format):
        size, kind = (4, 4), (enum(gl, format), enum(gl, type.name))
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA32F, *size, 0, *kind, data.tobytes())
        return level_texels(gl, dtype=np.float32)

    with mesa_context(1, 1):
        for format in formats_for(type):
            np.testing.assert_allclose(through(gl, format), through(GL, format), atol=2e-7)
            back = np.zeros_like(data)
            gl.glGetTexImage(gl.GL_TEXTURE_2D, 0, enum(gl, format), enum(gl, type.name), back)
            # A float keeps 24 bits of a 32-bit integer, and the lowest integer also means −1.
            slack = 0 if type.masks or type.dtype.kind == "f" else 256 if data.itemsize == 4 else 1
            np.testing.assert_allclose(back[:16].astype(float), data[:16].astype(float), 0, slack)


def test_a_clear_obeys_the_scissor_and_the_masks(either):
    gl, everything = either, 0x4500
    gl.glClear(everything)
    gl.glClearColor(1, 1, 2, 1)
    gl.glClearDepth(0)
    gl.glClearStencil(0xFF)
    gl.glScissor(-2, 6, 3, 99)
    gl.glEnable(gl.GL_SCISSOR_TEST)
    gl.glColorMask(False, True, True, False)
    gl.glDepthMask(False)
    gl.glStencilMask(0x0F)
    gl.glStencilMaskSeparate(gl.GL_BACK, 0xF0)
    gl.glClear(everything)
    result = frame(gl)
    assert result.drawn == {(0, 6), (0, 7)}
    assert result.color[7, 0].tolist() == [0, 255, 255, 0]
    assert (result.depth == 2**24 - 1).all()
    assert (result.stencil[7, 0], result.stencil.sum()) == (0x0F, 2 * 0x0F)


def test_a_clear_stores_the_same_bits_as_a_draw_of_that_value(gl):
    color = (0.3, 0.5, 0.7, 0.1)
    gl.glClearColor(*color)
    gl.glClearDepth(0.7)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
    cleared = frame(gl)
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glDepthFunc(gl.GL_ALWAYS)
    gl.glDepthRange(0.7, 0.7)
    draw(gl, values=color)
    assert np.array_equal(frame(gl).color, cleared.color)
    assert np.array_equal(frame(gl).depth, cleared.depth)
