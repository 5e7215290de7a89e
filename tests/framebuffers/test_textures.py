"""Drawing into textures."""

import numpy as np
import pytest

import glsim
from tests.framebuffers.helpers import (
    attach,
    bits,
    blit,
    clear,
    colors_in,
    contents,
    fill,
    framebuffer,
    noise,
    point,
    read,
    renderbuffer,
    texture,
    triangle,
)
from tests.support import classic
from tests.support.drawing import enum

RED, GREEN, NOTHING = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 0, 0)


def layer(gl, name, index, at=0):
    gl.glFramebufferTextureLayer(gl.GL_FRAMEBUFFER, point(gl, at), name, 0, index)


def show(gl, corners=((0, 0), (1, 0), (1, 1), (0, 1))):
    gl.glEnable(gl.GL_TEXTURE_2D)
    gl.glColor4f(1, 1, 1, 1)
    classic.square(gl, TexCoord2fv=corners)
    gl.glDisable(gl.GL_TEXTURE_2D)


def test_what_is_drawn_into_a_texture_can_be_sampled(either):
    gl = either
    framebuffer(gl)
    attach(gl, texture(gl))
    triangle(gl, 1, 0, 0, 1)
    drawn = read(gl)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
    show(gl)
    assert colors_in(drawn) == {RED, NOTHING}
    assert (read(gl) == drawn).all()


def test_only_the_attached_level_of_the_attached_face_changes(plainly):
    gl = plainly
    framebuffer(gl)
    attach(gl, texture(gl, "TEXTURE_CUBE_MAP", levels=4), 0, "TEXTURE_CUBE_MAP_NEGATIVE_Y", 1)
    fill(gl, 1, 0, 0, 1)
    for face, level, expected in (
        ("NEGATIVE", 1, RED),
        ("NEGATIVE", 0, NOTHING),
        ("POSITIVE", 1, NOTHING),
    ):
        found = contents(gl, f"TEXTURE_CUBE_MAP_{face}_Y", (8 >> level,) * 2, level)
        assert colors_in(found) == {expected}


@pytest.mark.parametrize(
    ("target", "size"),
    [("TEXTURE_2D_ARRAY", (8, 8, 3)), ("TEXTURE_3D", (8, 8, 3)), ("TEXTURE_1D_ARRAY", (8, 3))],
)
def test_a_layer_keeps_what_a_draw_misses_and_its_neighbours_keep_all(either, target, size):
    gl, expected = either, noise(*size[::-1])
    framebuffer(gl)
    layer(gl, texture(gl, target, size, data=expected), 1)
    gl.glViewport(0, 0, 4, 8)
    fill(gl, 1, 0, 0, 1)
    expected[1, ..., :4, :] = RED
    assert (read(gl, size=(8, 1))[0] == expected[1].reshape(-1, 8, 4)[0]).all()
    assert (contents(gl, target, size) == expected).all()


def test_uploads_and_draws_reach_an_attached_layer_in_their_order(plainly):
    gl = plainly
    framebuffer(gl)
    layer(gl, texture(gl, "TEXTURE_2D_ARRAY", (8, 8, 2)), 1)
    fill(gl, 1, 0, 0, 1)
    green = bytes(GREEN) * 32
    gl.glTexSubImage3D(
        gl.GL_TEXTURE_2D_ARRAY, 0, 0, 0, 1, 8, 4, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, green
    )
    gl.glColorMask(False, False, True, False)
    fill(gl, 1, 1, 1, 1)
    gl.glGenerateMipmap(gl.GL_TEXTURE_2D_ARRAY)
    smaller = contents(gl, "TEXTURE_2D_ARRAY", (4, 4, 2), 1)
    assert colors_in(smaller[1, :2]) == {(0, 255, 255, 255)}
    assert colors_in(smaller[1, 2:]) == {(255, 0, 255, 255)}


def test_one_layer_can_be_sampled_while_another_is_drawn(plainly):
    gl = plainly
    framebuffer(gl)
    name = texture(gl, "TEXTURE_2D_ARRAY", (8, 8, 3))
    layer(gl, name, 0)
    fill(gl, 0.2, 0, 0, 1)
    source = """#version 130
    uniform sampler2DArray image; uniform int layer;
    void main() { gl_FragColor = 2.0 * texelFetch(image, ivec3(gl_FragCoord.xy, layer), 0); }"""
    program = classic.program_of(gl, fragment=source)
    for index in (1, 2):
        layer(gl, name, index)
        gl.glUniform1i(gl.glGetUniformLocation(program, "layer"), index - 1)
        classic.square(gl)
    assert contents(gl, "TEXTURE_2D_ARRAY", (8, 8, 3))[:, 3, 3, 0].tolist() == [51, 102, 204]


@pytest.mark.parametrize("is_oversized", [False, True])
def test_a_draw_that_samples_its_own_target_sees_it_as_it_was(is_oversized):
    with glsim.Context(8, 8, backend="checked"):
        gl, before = glsim.gl, noise(8, 8)
        framebuffer(gl)
        attach(gl, texture(gl, data=before))
        if is_oversized:
            renderbuffer(gl, "DEPTH", "DEPTH_COMPONENT24", (8, 4))
        rows = slice(4 if is_oversized else 8)
        for expected in (before[:, ::-1], before):
            show(gl, ((1, 0), (0, 0), (0, 1), (1, 1)))
            assert (contents(gl)[rows] == expected[rows]).all()


@pytest.mark.parametrize(
    ("target", "size"), [("TEXTURE_2D_ARRAY", (8, 8, 3)), ("TEXTURE_CUBE_MAP", (8, 8))]
)
def test_a_layered_clear_reaches_every_layer_and_a_plain_draw_the_first(plainly, target, size):
    gl = plainly
    framebuffer(gl)
    gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, point(gl, 0), texture(gl, target, size), 0)
    clear(gl, 0, 1, 0, 1)
    fill(gl, 1, 0, 0, 1)
    if "CUBE" in target:
        names = [f"{target}_{sign}_{axis}" for axis in "XYZ" for sign in ("POSITIVE", "NEGATIVE")]
        first, *others = [contents(gl, name) for name in names]
    else:
        first, *others = contents(gl, target, size)
    assert colors_in(first) == colors_in(read(gl)) == {RED}
    assert colors_in(np.array(others)) == {GREEN}


@pytest.mark.parametrize("samples", [0, 4])
def test_attachments_of_different_sizes_are_drawn_in_their_intersection(plainly, samples):
    gl = plainly
    name = framebuffer(gl, "RGBA8", depth="DEPTH24_STENCIL8", samples=samples)
    gl.glClearColor(0, 1, 0, 1)
    gl.glClearDepth(0.75)
    gl.glClearStencil(6)
    gl.glClear(bits(gl))
    triangle(gl, 0, 0, 1, 1)
    plain = framebuffer(gl, "RGBA8", depth="DEPTH24_STENCIL8")
    blit(gl, name, plain)
    before = read(gl)

    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, name)
    renderbuffer(gl, 1, "RGBA8", (5, 12), samples)
    gl.glDrawBuffers(2, [point(gl, 0), point(gl, 1)])
    classic.enable(gl, "DEPTH_TEST STENCIL_TEST")
    gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_INCR)
    gl.glColorMask(True, False, False, False)
    fill(gl, 1, 0, 0, 1)
    gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, point(gl, 1), gl.GL_RENDERBUFFER, 0)
    blit(gl, name, plain, mask="COLOR DEPTH STENCIL")
    before[:, :5, 0] = 255
    assert (read(gl) == before).all()
    assert read(gl, "STENCIL_INDEX").tolist() == [[7] * 5 + [6] * 3] * 8
    assert np.allclose(read(gl, "DEPTH_COMPONENT", "f"), [0.5] * 5 + [0.75] * 3)


def test_a_depth_only_framebuffer_makes_a_shadow_map(either):
    gl = either
    framebuffer(gl)
    attach(gl, texture(gl, internal="DEPTH_COMPONENT32F"), "DEPTH")
    gl.glDrawBuffer(gl.GL_NONE)
    gl.glReadBuffer(gl.GL_NONE)
    gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glRectf(-1, -1, 0, 1)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
    gl.glDisable(gl.GL_DEPTH_TEST)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_REF_TO_TEXTURE)
    gl.glEnable(gl.GL_TEXTURE_2D)
    classic.square(gl, TexCoord3fv=[(0, 0, 0.6), (1, 0, 0.6), (1, 1, 0.6), (0, 1, 0.6)])
    assert read(gl)[..., 0].tolist() == [[0] * 4 + [255] * 4] * 8


def test_an_occlusion_query_follows_the_binding(plainly):
    gl = plainly
    name, query = framebuffer(gl, "RGBA8", size=(4, 4)), int(np.ravel(gl.glGenQueries(1))[0])
    fill(gl, 1, 1, 1, 1)
    gl.glBeginQuery(gl.GL_SAMPLES_PASSED, query)
    fill(gl, 1, 1, 1, 1)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
    fill(gl, 1, 1, 1, 1)
    gl.glEndQuery(gl.GL_SAMPLES_PASSED)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, name)
    fill(gl, 1, 1, 1, 1)
    assert gl.glGetQueryObjectuiv(query, gl.GL_QUERY_RESULT) == 32


@pytest.mark.parametrize("internal", ["RGBA8", "RGB8", "RGBA16F", "LUMINANCE8"])
def test_a_copy_goes_from_an_attached_layer_to_a_layer(plainly, internal):
    gl, source = plainly, noise(2, 8, 8)
    framebuffer(gl)
    layer(gl, texture(gl, "TEXTURE_2D_ARRAY", (8, 8, 2), data=source), 1)
    texture(gl, "TEXTURE_3D", (8, 8, 2), internal)
    expected = contents(gl, "TEXTURE_3D", (8, 8, 2))
    gl.glCopyTexSubImage3D(gl.GL_TEXTURE_3D, 0, 1, 2, 1, 3, 4, 5, 3)
    channels = slice({"RGB8": 3, "LUMINANCE8": 1}.get(internal, 4))
    expected[1, 2:5, 1:6, channels] = source[1, 4:7, 3:8, channels]
    assert (contents(gl, "TEXTURE_3D", (8, 8, 2)) == expected).all()


def test_a_copy_takes_depth_with_stencil(plainly):
    gl = plainly
    framebuffer(gl, depth="DEPTH24_STENCIL8")
    gl.glClearBufferfi(gl.GL_DEPTH_STENCIL, 0, 0.25, 9)
    name = texture(gl)
    gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, enum(gl, "DEPTH24_STENCIL8"), 0, 0, 8, 8, 0)
    framebuffer(gl)
    attach(gl, name, "DEPTH_STENCIL")
    assert (read(gl, "STENCIL_INDEX") == 9).all()
    assert np.allclose(read(gl, "DEPTH_COMPONENT", "f"), 0.25)
