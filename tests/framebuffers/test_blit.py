"""glBlitFramebuffer between framebuffers with one sample."""

import numpy as np
import pytest

import glsim
from tests.framebuffers.helpers import (
    attach,
    blit,
    clear,
    colors_in,
    draw_depth_and_stencil,
    framebuffer,
    noise,
    point,
    read,
    refused,
    texture,
)
from tests.support import classic
from tests.support.harness import assert_like_mesa

PICTURE = noise(8, 8)


def picture(gl, internal="RGBA8"):
    name = framebuffer(gl)
    attach(gl, texture(gl, internal=internal, data=PICTURE))
    return name


@pytest.mark.parametrize("filter", ["NEAREST", "LINEAR"])
def test_moves_flips_and_scales_are_like_mesa_s(filter):
    def drawing(gl):
        source = picture(gl)
        for start, end in [
            ((0, 0, 8, 8), (0, 0, 8, 8)),
            ((1, 2, 7, 5), (9, 1, 15, 4)),
            ((8, 0, 0, 8), (16, 0, 24, 8)),
            ((0, 0, 8, 8), (32, 8, 24, 0)),
            ((0, 0, 8, 8), (0, 8, 16, 32)),
            ((1, 1, 7, 7), (17, 9, 19, 11)),
            ((2, 7, 5, 2), (17, 12, 26, 22)),
            ((0, 0, 8, 8), (24, 24, 40, 40)),
            ((-4, -2, 4, 6), (16, 24, 24, 32)),
        ]:
            blit(gl, source, 0, start, end, filter=filter)

    assert_like_mesa(drawing, color=2 * (filter == "LINEAR"))


def test_a_blit_obeys_the_scissor_box_and_nothing_else(either):
    gl = either
    source, destination = picture(gl), framebuffer(gl, "RGBA8", "RGB8")
    classic.enable(gl, "SCISSOR_TEST BLEND DEPTH_TEST CULL_FACE")
    gl.glScissor(2, 1, 3, 5)
    gl.glBlendFunc(gl.GL_ZERO, gl.GL_ZERO)
    gl.glColorMask(False, False, False, False)
    gl.glViewport(0, 0, 1, 1)
    blit(gl, source, destination)
    expected = np.zeros_like(PICTURE)
    expected[1:6, 2:5] = PICTURE[1:6, 2:5]
    assert (read(gl, at=0) == expected).all()
    expected[..., 3] = 255
    assert (read(gl, at=1) == expected).all()


def test_a_blit_may_stay_within_one_buffer(either):
    name = picture(either)
    blit(either, name, name, (0, 0, 4, 8), (8, 0, 4, 8))
    assert (read(either) == np.hstack([PICTURE[:, :4], PICTURE[:, 3::-1]])).all()


def test_a_blit_goes_from_one_layer_to_another(plainly):
    gl, layers = plainly, noise(3, 8, 8)
    array, names = texture(gl, "TEXTURE_2D_ARRAY", (8, 8, 3), data=layers), []
    for layer in (2, 1):
        names.append(framebuffer(gl))
        gl.glFramebufferTextureLayer(gl.GL_FRAMEBUFFER, point(gl, 0), array, 0, layer)
    blit(gl, *names, (0, 0, 8, 4))
    assert (read(gl) == np.vstack([layers[2, :4], layers[1, 4:]])).all()


@pytest.mark.parametrize("depth", ["DEPTH24_STENCIL8", "DEPTH32F_STENCIL8"])
def test_depth_and_stencil_are_blitted_bit_for_bit(checked, depth):
    gl, words = checked, PICTURE.view(np.uint32)[..., 0]
    source = framebuffer(gl, depth=depth)
    gl.glEnable(gl.GL_DEPTH_TEST)
    draw_depth_and_stencil(gl, words)
    depths = read(gl, "DEPTH_COMPONENT", "f")
    destination = framebuffer(gl, depth=depth)
    gl.glDepthMask(False)
    gl.glStencilMask(0)
    blit(gl, source, destination, end=(0, 8, 8, 0), mask="COLOR DEPTH STENCIL")
    assert np.allclose(depths, (words >> 8) / (2**24 - 1))
    assert (read(gl, "DEPTH_COMPONENT", "f") == depths[::-1]).all()
    assert (read(gl, "STENCIL_INDEX") == (words & 255)[::-1]).all()


def test_every_24_bit_depth_survives_the_trip_through_a_float():
    depths, largest = np.arange(2**24, dtype=np.float32), np.float32(2**24 - 1)
    assert (np.rint(depths / largest * largest) == depths).all()


def test_integers_are_blitted_as_they_are(either):
    gl = either
    source = framebuffer(gl, "RGBA32I")
    gl.glClearBufferiv(gl.GL_COLOR, 0, [-(2**31), 2**31 - 1, 1, -1])
    blit(gl, source, framebuffer(gl, "RGBA32I"), end=(8, 8, 0, 0))
    assert colors_in(read(gl, "RGBA_INTEGER", "i")) == {(-(2**31), 2**31 - 1, 1, -1)}


def test_floats_are_clamped_only_by_a_fixed_point_destination(plainly):
    gl = plainly
    source = framebuffer(gl, "RGBA32F")
    clear(gl, 2, -1, 0.2, 1)
    blit(gl, source, framebuffer(gl, "RG16F", "RGBA8"))
    assert colors_in(read(gl, dtype="f", at=0)) == {(2, -1, 0, 1)}
    assert colors_in(read(gl, at=1)) == {(255, 0, 51, 255)}


def test_srgb_is_decoded_only_while_it_is_enabled(plainly):
    gl = plainly
    source, destination = picture(gl, "SRGB8_ALPHA8"), framebuffer(gl, "RGBA8")
    blit(gl, source, destination)
    assert (read(gl) == PICTURE).all()
    gl.glEnable(gl.GL_FRAMEBUFFER_SRGB)
    blit(gl, source, destination)
    coded = PICTURE[..., :3] / 255
    linear = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    assert np.abs(read(gl)[..., :3] - 255 * linear).max() <= 1


@pytest.mark.parametrize(
    ("words", "ours", "theirs", "options"),
    [
        ("cannot be filtered", "RGBA8", {}, {"mask": "DEPTH", "filter": "LINEAR"}),
        ("GL_R8I cannot be filtered", "R8I", {}, {"filter": "LINEAR"}),
        ("GL_R8UI into GL_R8I", "R8UI", {}, {}),
        ("GL_RGBA8 into GL_R8I", "RGBA8", {}, {}),
        ("into GL_DEPTH_COMPONENT32F", "R8I", {"depth": "DEPTH_COMPONENT32F"}, {"mask": "DEPTH"}),
        ("cannot scale", "R8I", {"samples": 4}, {"end": (0, 0, 4, 4)}),
    ],
)
def test_a_blit_that_cannot_convert_is_refused(plainly, words, ours, theirs, options):
    gl = plainly
    source = framebuffer(gl, ours, depth="DEPTH_COMPONENT24")
    destination = framebuffer(gl, "R8I", **theirs)
    with refused(gl, "INVALID_OPERATION", words):
        blit(gl, source, destination, **options)


def test_blits_and_copies_never_wait_and_a_whole_one_needs_no_draw():
    with glsim.Context(8, 8, backend="reference") as context:
        gl = glsim.gl
        source = framebuffer(gl, "RGBA8", depth="DEPTH24_STENCIL8")
        blit(gl, source, 0, mask="COLOR DEPTH STENCIL")
        texture(gl)
        gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, 0, 0, 8, 8, 0)
        blit(gl, framebuffer(gl, "RGBA8", samples=4), 0)
        assert context.backend.statistics.draws == 0
        assert context.statistics.draws == 1
