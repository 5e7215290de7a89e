"""Colour buffers of every kind, several at once, and their clears."""

import numpy as np
import pytest

from tests.framebuffers.helpers import (
    clear,
    colors_in,
    draw_depth_and_stencil,
    fill,
    framebuffer,
    noise,
    point,
    read,
    read_depth_and_stencil,
    refused,
    texture,
)
from tests.support import classic

WILD = (2.0, -1.0, 0.5, 1.0)
TAMED = (1.0, 0.0, 0.5, 1.0)


def floats(gl):
    return colors_in(read(gl, dtype="f"))


def test_a_float_target_keeps_its_clear_colour_until_it_is_read_as_bytes(either):
    gl = either
    framebuffer(gl, "RGBA32F")
    clear(gl, *WILD)
    assert floats(gl) == {WILD}
    assert colors_in(read(gl)) == {(255, 0, 128, 255)}
    gl.glClampColor(gl.GL_CLAMP_READ_COLOR, gl.GL_TRUE)
    assert floats(gl) == {TAMED}


@pytest.mark.parametrize(
    ("vertex", "fragment", "expected"),
    [
        ("TRUE", "FIXED_ONLY", TAMED),
        ("FALSE", "FIXED_ONLY", WILD),
        ("FIXED_ONLY", "FALSE", WILD),
        ("FALSE", "TRUE", TAMED),
    ],
)
def test_colours_are_clamped_where_glclampcolor_says(plainly, vertex, fragment, expected):
    gl = plainly
    framebuffer(gl, "RGBA16F")
    gl.glClampColor(gl.GL_CLAMP_VERTEX_COLOR, getattr(gl, f"GL_{vertex}"))
    gl.glClampColor(gl.GL_CLAMP_FRAGMENT_COLOR, getattr(gl, f"GL_{fragment}"))
    fill(gl, *WILD)
    assert floats(gl) == {expected}


def textured(gl):
    texture(gl)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA32F, 1, 1, 0, gl.GL_RGBA, gl.GL_FLOAT, WILD)
    gl.glEnable(gl.GL_TEXTURE_2D)
    fill(gl, 1, 1, 1, 1)


def shaded(gl):
    classic.program_of(gl, fragment=f"void main() {{ gl_FragColor = vec4{WILD}; }}")
    classic.square(gl)


def as_pixels(gl):
    gl.glDrawPixels(8, 8, gl.GL_RGBA, gl.GL_FLOAT, np.tile(np.float32(WILD), 64))


@pytest.mark.parametrize("drawing", [textured, shaded, as_pixels])
def test_fragments_are_not_clamped_for_a_float_target_unless_asked(plainly, drawing):
    gl = plainly
    framebuffer(gl, "RGBA32F")
    drawing(gl)
    assert floats(gl) == {WILD}
    gl.glClampColor(gl.GL_CLAMP_FRAGMENT_COLOR, gl.GL_TRUE)
    drawing(gl)
    assert floats(gl) == {TAMED}


@pytest.mark.parametrize(("alpha", "reference"), [(0.5001, 0.5), (3.0, 2.0), (-1.0, -2.0)])
def test_the_alpha_test_of_a_float_target_compares_floats(plainly, alpha, reference):
    gl = plainly
    framebuffer(gl, "RGBA32F")
    gl.glClampColor(gl.GL_CLAMP_VERTEX_COLOR, gl.GL_FALSE)
    gl.glEnable(gl.GL_ALPHA_TEST)
    gl.glAlphaFunc(gl.GL_LEQUAL, reference)
    fill(gl, 0, 1, 0, alpha)
    assert not read(gl, dtype="f").any()
    gl.glAlphaFunc(gl.GL_GREATER, reference)
    fill(gl, 1, 0, 0, alpha)
    assert (read(gl, dtype="f")[..., 0] == 1).all()


@pytest.mark.parametrize(
    ("internal", "expected"),
    [
        ("R8", (51, 0, 0, 255)),
        ("RG16", (51, 102, 0, 255)),
        ("RGB8", (51, 102, 153, 255)),
        ("RGB10_A2", (51, 102, 153, 85)),
        ("R11F_G11F_B10F", (51, 102, 153, 255)),
        ("RGBA16F", (51, 102, 153, 102)),
        ("ALPHA8", (0, 0, 0, 102)),
    ],
)
@pytest.mark.parametrize("paint", [clear, fill])
def test_a_format_keeps_only_its_own_channels(plainly, internal, expected, paint):
    framebuffer(plainly, internal)
    paint(plainly, 0.2, 0.4, 0.6, 0.4)
    tolerance = 2 if "11F" in internal else 0  # for five bits of fraction
    assert np.abs(read(plainly) - np.array(expected)).max() <= tolerance


def test_blending_takes_a_missing_alpha_for_one(either):
    gl = either
    framebuffer(gl, "RGB8")
    fill(gl, 0, 0, 0, 0)
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_DST_ALPHA, gl.GL_ZERO)
    fill(gl, 1, 0.2, 0, 0)
    assert colors_in(read(gl)) == {(255, 51, 0, 255)}


def test_each_target_has_its_own_output_mask_and_blending(either):
    gl = either
    framebuffer(gl, "RGBA8", "RGBA32F", "RGBA16I", "RGBA8")
    gl.glDrawBuffers(4, [point(gl, 3), point(gl, 1), point(gl, 2), point(gl, 0)])
    gl.glClearBufferfv(gl.GL_COLOR, 0, [0.2] * 4)
    gl.glClearBufferfv(gl.GL_COLOR, 1, [10] * 4)
    gl.glClearBufferiv(gl.GL_COLOR, 2, [-7] * 4)
    gl.glClearBufferfv(gl.GL_COLOR, 3, [0.2] * 4)
    source = """#version 330
    layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;
    layout(location = 2) out ivec4 c; layout(location = 3) out vec4 d;
    void main() { a = d = vec4(0.4); b = vec4(-3); c = ivec4(1, -2, 300, 4); }"""
    classic.program_of(gl, fragment=source)
    gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE)
    gl.glEnable(gl.GL_BLEND)
    gl.glDisablei(gl.GL_BLEND, 0)
    gl.glColorMaski(1, True, False, True, True)
    gl.glColorMaski(2, True, True, True, False)
    classic.square(gl)
    assert colors_in(read(gl, at=3)) == {(102,) * 4}
    assert colors_in(read(gl, dtype="f", at=1)) == {(7, 10, 7, 7)}
    assert colors_in(read(gl, "RGBA_INTEGER", "i", at=2)) == {(1, -2, 300, -7)}
    assert colors_in(read(gl, at=0)) == {(153,) * 4}


def test_a_clear_of_one_buffer_obeys_its_mask_and_the_scissor_box(either):
    gl = either
    framebuffer(gl, "RGBA8", "RGBA32UI", depth="DEPTH32F_STENCIL8")
    gl.glClearBufferuiv(gl.GL_COLOR, 1, [0] * 4)
    gl.glEnable(gl.GL_SCISSOR_TEST)
    gl.glScissor(0, 0, 8, 3)
    gl.glColorMaski(1, True, False, True, True)
    gl.glStencilMask(0x0F)
    gl.glClearBufferuiv(gl.GL_COLOR, 1, [2**32 - 1, 2, 3, 4])
    gl.glClearBufferfv(gl.GL_DEPTH, 0, [0.25])
    gl.glClearBufferiv(gl.GL_STENCIL, 0, [0x37])
    integers = read(gl, "RGBA_INTEGER", "I", at=1)
    assert colors_in(integers[:3]) == {(2**32 - 1, 0, 3, 4)}
    assert not integers[3:].any()
    assert not read(gl, at=0).any()
    assert read(gl, "DEPTH_COMPONENT", "f")[:, 0].tolist() == [0.25] * 3 + [1] * 5
    assert read(gl, "STENCIL_INDEX")[:, 0].tolist() == [7] * 3 + [0] * 5


@pytest.mark.parametrize("paint", [clear, fill])
def test_srgb_is_encoded_only_while_it_is_enabled(either, paint):
    gl = either
    framebuffer(gl, "SRGB8_ALPHA8")
    paint(gl, 0.2, 0.2, 0.2, 0.2)
    assert colors_in(read(gl)) == {(51,) * 4}
    gl.glEnable(gl.GL_FRAMEBUFFER_SRGB)
    paint(gl, 0.2, 0.2, 0.2, 0.2)
    gl.glDisable(gl.GL_FRAMEBUFFER_SRGB)
    assert np.abs(read(gl) - np.array([124, 124, 124, 51])).max() <= 1


@pytest.mark.parametrize("internal", ["RGBA8", "SRGB8_ALPHA8", "RGBA32F"])
def test_pixels_are_drawn_and_copied_in_a_framebuffer_object(plainly, internal):
    gl, picture = plainly, noise(8, 8)
    framebuffer(gl, internal)
    gl.glDrawPixels(8, 8, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, picture.tobytes())
    gl.glWindowPos2i(4, 0)
    gl.glCopyPixels(0, 0, 4, 8, gl.GL_COLOR)
    assert (read(gl) == np.tile(picture[:, :4], (1, 2, 1))).all()


def test_depth_and_stencil_are_drawn_copied_and_read_together(checked):
    gl, words = checked, noise(8, 8).view(np.uint32)[..., 0]
    framebuffer(gl, "RGBA8", depth="DEPTH24_STENCIL8")
    gl.glEnable(gl.GL_DEPTH_TEST)
    draw_depth_and_stencil(gl, words)
    gl.glWindowPos2i(4, 0)
    gl.glCopyPixels(0, 0, 4, 8, gl.GL_DEPTH_STENCIL)
    assert (read_depth_and_stencil(gl) == np.tile(words[:, :4], 2)).all()


def test_integers_are_no_pixel_rectangle(plainly):
    gl = plainly
    with refused(gl, "INVALID_OPERATION", "cannot be integers"):
        gl.glDrawPixels(1, 1, gl.GL_RGBA_INTEGER, gl.GL_UNSIGNED_BYTE, bytes(4))
