"""Bytes on their way into and out of images and buffers."""

import gc
import tracemalloc
from contextlib import closing

import numpy as np
import pytest

from glsim.pipeline.commands import Clear, Evict, WriteImage
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Box, Image, Layout, Target
from glsim.reference.backend import ReferenceBackend
from tests.support.commands import execute
from tests.support.drawing import (
    FRAGMENT,
    FULL_SCREEN,
    TEXTURED,
    VERTEX,
    draw,
    texture,
    use_program,
)
from tests.support.harness import assert_like_mesa, render
from tests.support.noise import Noise

WHOLE_TEXTURE = np.add(FULL_SCREEN, 1) / 2


@pytest.mark.parametrize("layout", [Layout.UNORM8, Layout.FLOAT32])
def test_writes_and_clears_change_only_their_own_bits(layout):
    noise = Noise(24)
    initial, patch = noise.words(1, 5, 7, layout.words), noise.words(1, 2, 3, layout.words)
    image = Image(layout, 7, 5, initial=initial)
    commands = [
        WriteImage(image, Box(1, 2, 0, 3, 2, 1), patch),
        Evict(image),
        Clear(
            image, Rect(3, 1, 4, 2), (0x1234_5678,) * layout.words, (0x00FF_FF00,) * layout.words
        ),
    ]
    expected = initial[0].copy()
    expected[2:4, 1:4] = patch[0]
    expected[1:3, 3:] = expected[1:3, 3:] & 0xFF00_00FF | 0x0034_5600
    assert (execute(commands, Target(7, 5, (image,)))["color 0"] == expected).all()


def test_the_reference_frees_an_image_with_its_handle():
    with closing(ReferenceBackend()) as backend:
        tracemalloc.start()
        for _ in range(8):
            backend.execute([Clear(Image(Layout.UINT, 512, 512), Rect(0, 0, 1, 1), (1,), (1,))])
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert held < 512 * 512 * 4


def test_a_write_to_a_texture_is_seen_only_by_later_draws():
    def drawing(gl):
        use_program(gl, fragment=TEXTURED)
        texture(gl, [[(1, 2, 3, 4)]])
        draw(gl, [(-0.5, 0)], mode="POINTS")
        gl.glTexSubImage2D(
            gl.GL_TEXTURE_2D, 0, 0, 0, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, b"abcd"
        )
        draw(gl, [(0.5, 0)], mode="POINTS")

    assert assert_like_mesa(drawing, (2, 1)).color[0].tolist() == [[1, 2, 3, 4], [*b"abcd"]]


@pytest.mark.parametrize(("alignment", "second_row"), [(None, [4, 5, 6]), (1, [3, 4, 5])])
def test_rows_of_a_texture_start_at_the_unpack_alignment(alignment, second_row):
    def drawing(gl):
        use_program(gl, fragment=TEXTURED)
        texture(gl)
        if alignment:
            gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, alignment)
        pixels = (gl.GL_LUMINANCE, gl.GL_UNSIGNED_BYTE, bytes(range(8)))
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_LUMINANCE, 3, 2, 0, *pixels)
        draw(gl, FULL_SCREEN, WHOLE_TEXTURE)

    assert render(drawing, (3, 2)).color[..., 0].tolist() == [[0, 1, 2], second_row]


def test_reading_pixels_leaves_the_padding_of_rows_untouched(gl):
    draw(gl)
    pixels = np.full(8, 9, np.uint8)
    gl.glReadPixels(0, 0, 1, 2, gl.GL_RGB, gl.GL_UNSIGNED_BYTE, pixels)
    assert pixels.tolist() == [255, 255, 255, 9] * 2


@pytest.mark.parametrize("level", [1, 2])
def test_mipmaps_of_an_odd_size_keep_their_colour(level):
    def drawing(gl):
        use_program(gl, fragment=TEXTURED)
        plain = np.broadcast_to([10, 120, 255, 77], (3, 5, 4))
        texture(gl, plain, min_filter="NEAREST_MIPMAP_NEAREST", min_lod=level)
        gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
        names = (gl.GL_TEXTURE_WIDTH, gl.GL_TEXTURE_HEIGHT)
        size = [gl.glGetTexLevelParameteriv(gl.GL_TEXTURE_2D, level, name) for name in names]
        assert size == [3 - level, 1]
        draw(gl, FULL_SCREEN, WHOLE_TEXTURE)

    assert (assert_like_mesa(drawing).color == [10, 120, 255, 77]).all()


def test_arrays_of_another_type_or_order_are_converted():
    texels = Noise(25).bytes(4, 4, 4)[::-1, ::-1]

    def drawing(gl):
        use_program(gl, fragment=TEXTURED)
        texture(gl)
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, 4, 4, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, texels
        )
        for location, doubles in enumerate([np.float64(FULL_SCREEN), WHOLE_TEXTURE]):
            gl.glVertexAttribPointer(location, 2, gl.GL_FLOAT, gl.GL_FALSE, 0, doubles)
            gl.glEnableVertexAttribArray(location)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)

    assert (render(drawing, (4, 4)).color == texels).all()


def test_a_buffer_takes_the_bytes_of_an_array_as_they_are():
    def drawing(gl):
        use_program(gl)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, gl.glGenBuffers(1))
        gl.glBufferData(gl.GL_ARRAY_BUFFER, np.float64(FULL_SCREEN), gl.GL_STATIC_DRAW)
        gl.glVertexAttribPointer(0, 2, gl.GL_DOUBLE, gl.GL_FALSE, 0, None)
        gl.glEnableVertexAttribArray(0)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)

    assert (assert_like_mesa(drawing).color == [0, 0, 0, 255]).all()


@pytest.mark.parametrize("newline", ["\r\n", "\r", " // déjà vu\n"])
def test_shaders_draw_the_same_however_their_lines_end(newline):
    def drawing(gl):
        use_program(gl, VERTEX.replace("\n", newline), FRAGMENT.replace("\n", newline))
        draw(gl)

    assert (render(drawing).color == 255).all()
