"""Names, bindings, completeness and queries."""

import numpy as np
import pytest

import glsim
from tests.framebuffers.helpers import (
    attach,
    clear,
    colors_in,
    fill,
    framebuffer,
    point,
    read,
    refused,
    renderbuffer,
    texture,
)
from tests.support.drawing import enum


def status(gl):
    return gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER)


def parameter(gl, attachment, name):
    out = np.zeros(1, np.int32)
    pname = enum(gl, f"FRAMEBUFFER_ATTACHMENT_{name}")
    gl.glGetFramebufferAttachmentParameteriv(gl.GL_FRAMEBUFFER, attachment, pname, out)
    return out[0]


def test_an_object_exists_from_its_first_binding_until_its_deletion(plainly):
    gl = plainly
    for kind in ("Framebuffer", "Renderbuffer"):
        name, exists = getattr(gl, f"glGen{kind}s")(1), getattr(gl, f"glIs{kind}")
        binding = enum(gl, f"{kind.upper()}_BINDING")
        assert not exists(name)
        getattr(gl, f"glBind{kind}")(enum(gl, kind.upper()), name)
        assert exists(name)
        assert gl.glGetIntegerv(binding) == name
        getattr(gl, f"glDelete{kind}s")(1, [name])
        assert not exists(name)
        assert gl.glGetIntegerv(binding) == 0


def test_the_core_profile_binds_only_generated_names():
    with glsim.Context(4, 4, backend="reference", profile="core"):
        gl = glsim.gl
        with refused(gl, "INVALID_OPERATION", "framebuffer 7 was never generated"):
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 7)
        with refused(gl, "INVALID_OPERATION", "renderbuffer 7 was never generated"):
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, 7)


def test_drawing_and_reading_are_bound_apart(plainly):
    gl = plainly
    clear(gl, 0, 0, 0, 0)
    name = framebuffer(gl, "RGBA8")
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
    clear(gl, 1, 0, 0, 1)
    assert colors_in(read(gl)) == {(0, 0, 0, 0)}
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, name)
    assert colors_in(read(gl)) == {(255, 0, 0, 255)}


def layered(gl, at, target, size):
    gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, point(gl, at), texture(gl, target, size), 0)


def multisample_texture(gl, at, fixed):
    name, target = gl.glGenTextures(1), gl.GL_TEXTURE_2D_MULTISAMPLE
    gl.glBindTexture(target, name)
    gl.glTexImage2DMultisample(target, 4, gl.GL_RGBA8, 8, 8, fixed)
    attach(gl, name, at, "TEXTURE_2D_MULTISAMPLE")


INCOMPLETE = {
    "nothing is attached": ("MISSING_ATTACHMENT", lambda gl: None),
    "has no image": ("ATTACHMENT", lambda gl: renderbuffer(gl, 0, "RGBA8", (0, 4))),
    "level 1 of texture": ("ATTACHMENT", lambda gl: attach(gl, texture(gl), level=1)),
    "has no colour": ("ATTACHMENT", lambda gl: renderbuffer(gl, 0, "DEPTH_COMPONENT24")),
    "has no depth": ("ATTACHMENT", lambda gl: renderbuffer(gl, "DEPTH", "RGBA8")),
    "has no stencil": ("ATTACHMENT", lambda gl: renderbuffer(gl, "STENCIL", "DEPTH_COMPONENT24")),
    "so no layer 3": (
        "ATTACHMENT",
        lambda gl: gl.glFramebufferTextureLayer(
            gl.GL_FRAMEBUFFER, point(gl, 0), texture(gl, "TEXTURE_2D_ARRAY", (8, 8, 3)), 0, 3
        ),
    ),
    "is multisampled, but": (
        "MULTISAMPLE",
        lambda gl: (renderbuffer(gl, 0, "RGBA8", samples=4), renderbuffer(gl, 1, "RGBA8")),
    ),
    "fixed sample locations": (
        "MULTISAMPLE",
        lambda gl: (renderbuffer(gl, 0, "RGBA8", samples=4), multisample_texture(gl, 1, False)),
    ),
    "only some of its attachments are layered": (
        "LAYER_TARGETS",
        lambda gl: (layered(gl, 0, "TEXTURE_3D", (8, 8, 2)), renderbuffer(gl, 1, "RGBA8")),
    ),
    "different targets": (
        "LAYER_TARGETS",
        lambda gl: (
            layered(gl, 0, "TEXTURE_3D", (8, 8, 2)),
            layered(gl, 1, "TEXTURE_2D_ARRAY", (8, 8, 2)),
        ),
    ),
}


@pytest.mark.parametrize("reason", INCOMPLETE)
def test_an_incomplete_framebuffer_says_why_and_refuses_every_use(plainly, reason):
    gl, (expected, build) = plainly, INCOMPLETE[reason]
    framebuffer(gl)
    build(gl)
    assert status(gl) == enum(gl, f"FRAMEBUFFER_INCOMPLETE_{expected}")
    for use in (
        lambda: gl.glClear(gl.GL_COLOR_BUFFER_BIT),
        lambda: gl.glRectf(0, 0, 1, 1),
        lambda: read(gl),
        lambda: gl.glBlitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, 0, gl.GL_NEAREST),
    ):
        with refused(gl, "INVALID_FRAMEBUFFER_OPERATION", reason):
            use()


def test_a_format_that_no_draw_can_produce_is_unsupported(gl):
    framebuffer(gl)
    attach(gl, texture(gl, internal="LUMINANCE8"))
    assert status(gl) == gl.GL_FRAMEBUFFER_UNSUPPORTED


def test_new_storage_reaches_a_framebuffer_that_is_bound(plainly):
    gl = plainly
    framebuffer(gl, "RGBA8")
    fill(gl, 1, 0, 0, 1)
    gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_RG8, 8, 8)
    fill(gl, 1, 1, 1, 0)
    assert colors_in(read(gl)) == {(255, 255, 0, 255)}
    attach(gl, texture(gl))
    fill(gl, 1, 0, 0, 1)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_R8, 8, 8, 0, gl.GL_RED, gl.GL_FLOAT, None)
    fill(gl, 0.2, 1, 1, 0)
    assert colors_in(read(gl)) == {(51, 0, 0, 255)}


def test_deletion_detaches_only_from_the_framebuffers_that_are_bound(plainly):
    gl = plainly
    name, unbound = texture(gl), framebuffer(gl)
    attach(gl, name)
    clear(gl, 0, 1, 0, 1)
    framebuffer(gl)
    attach(gl, name)
    depth = renderbuffer(gl, "DEPTH", "DEPTH_COMPONENT24")
    gl.glDeleteTextures([name])
    gl.glDeleteRenderbuffers(1, [depth])
    assert status(gl) == gl.GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, unbound)
    assert colors_in(read(gl)) == {(0, 255, 0, 255)}


def test_attachments_describe_themselves(plainly):
    gl = plainly
    assert parameter(gl, gl.GL_BACK_LEFT, "OBJECT_TYPE") == gl.GL_FRAMEBUFFER_DEFAULT
    assert parameter(gl, gl.GL_DEPTH, "DEPTH_SIZE") == 24
    framebuffer(gl, "RGBA16F", depth="DEPTH32F_STENCIL8")
    cube = texture(gl, "TEXTURE_CUBE_MAP", internal="SRGB8_ALPHA8", levels=2)
    attach(gl, cube, 1, "TEXTURE_CUBE_MAP_NEGATIVE_Y", 1)
    layered(gl, 2, "TEXTURE_3D", (8, 8, 2))
    expected = [
        (0, "OBJECT_TYPE", gl.GL_RENDERBUFFER),
        (0, "COMPONENT_TYPE", gl.GL_FLOAT),
        (0, "GREEN_SIZE", 16),
        (0, "COLOR_ENCODING", gl.GL_LINEAR),
        (1, "OBJECT_NAME", cube),
        (1, "TEXTURE_LEVEL", 1),
        (1, "TEXTURE_CUBE_MAP_FACE", gl.GL_TEXTURE_CUBE_MAP_NEGATIVE_Y),
        (1, "COLOR_ENCODING", gl.GL_SRGB),
        (1, "LAYERED", 0),
        (2, "LAYERED", 1),
        (3, "OBJECT_TYPE", gl.GL_NONE),
        ("DEPTH_STENCIL", "DEPTH_SIZE", 32),
        ("STENCIL", "STENCIL_SIZE", 8),
    ]
    assert [(at, name, parameter(gl, point(gl, at), name)) for at, name, _ in expected] == expected
    with refused(gl, "INVALID_OPERATION", "has no image"):
        parameter(gl, point(gl, 3), "RED_SIZE")
    with refused(gl, "INVALID_ENUM", "TEXTURE_LEVEL"):
        parameter(gl, point(gl, 0), "TEXTURE_LEVEL")


def test_the_queries_of_bits_and_samples_follow_the_binding(plainly):
    gl = plainly
    framebuffer(gl, "RGB10_A2", depth="DEPTH_COMPONENT32F", size=(5, 3), samples=2)
    names = "RED_BITS ALPHA_BITS DEPTH_BITS STENCIL_BITS SAMPLES SAMPLE_BUFFERS ACCUM_RED_BITS"
    assert [gl.glGetIntegerv(enum(gl, name)) for name in names.split()] == [10, 2, 32, 0, 4, 1, 0]
    assert [
        gl.glGetRenderbufferParameteriv(gl.GL_RENDERBUFFER, enum(gl, f"RENDERBUFFER_{name}"))
        for name in ("WIDTH", "HEIGHT", "SAMPLES", "DEPTH_SIZE", "INTERNAL_FORMAT")
    ] == [5, 3, 4, 32, gl.GL_DEPTH_COMPONENT32F]


MISUSES = {
    "has no GL_BACK buffer": ("OPERATION", lambda gl: gl.glDrawBuffer(gl.GL_BACK)),
    "has no GL_FRONT buffer": ("OPERATION", lambda gl: gl.glReadBuffer(gl.GL_FRONT)),
    "more than once": ("OPERATION", lambda gl: gl.glDrawBuffers(2, [point(gl, 1)] * 2)),
    "has 8 for colour": ("OPERATION", lambda gl: attach(gl, texture(gl), 8)),
    "texture 99 does not exist": ("OPERATION", lambda gl: attach(gl, 99)),
    "names no 2D image": ("OPERATION", lambda gl: attach(gl, texture(gl, "TEXTURE_CUBE_MAP"))),
    "`level` is 20": ("VALUE", lambda gl: attach(gl, texture(gl), level=20)),
    "neither a 3D nor an array": (
        "OPERATION",
        lambda gl: gl.glFramebufferTextureLayer(gl.GL_FRAMEBUFFER, point(gl, 0), texture(gl), 0, 0),
    ),
    "`width` is -1": (
        "VALUE",
        lambda gl: gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_RGBA8, -1, 4),
    ),
    "can be drawn to": (
        "ENUM",
        lambda gl: gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_COMPRESSED_RED_RGTC1, 4, 4),
    ),
    "accumulation buffer": ("OPERATION", lambda gl: gl.glAccum(gl.GL_LOAD, 1)),
    "no buffer to read GL_DEPTH": ("OPERATION", lambda gl: read(gl, "DEPTH_COMPONENT", "f")),
    "hold integers": ("OPERATION", lambda gl: read(gl, "RGBA_INTEGER", "i")),
    "no buffer to draw GL_STENCIL": (
        "OPERATION",
        lambda gl: gl.glDrawPixels(1, 1, gl.GL_STENCIL_INDEX, gl.GL_UNSIGNED_BYTE, bytes(4)),
    ),
    "`drawbuffer` is 1": ("VALUE", lambda gl: gl.glClearBufferfv(gl.GL_DEPTH, 1, [1.0])),
    "`buffer` cannot be GL_STENCIL": ("ENUM", lambda gl: gl.glClearBufferfv(gl.GL_STENCIL, 0, [1])),
    "`index` is 8": ("VALUE", lambda gl: gl.glEnablei(gl.GL_BLEND, 8)),
    "GL_DEPTH_TEST": ("ENUM", lambda gl: gl.glEnablei(gl.GL_DEPTH_TEST, 0)),
}


@pytest.mark.parametrize("words", MISUSES)
def test_a_misuse_is_named_and_changes_nothing(plainly, words):
    gl, (code, misuse) = plainly, MISUSES[words]
    framebuffer(gl, "RGBA8")
    with refused(gl, f"INVALID_{code}", words):
        misuse(gl)
    fill(gl, 0, 0, 1, 1)
    assert colors_in(read(gl)) == {(0, 0, 255, 255)}


def test_the_default_framebuffer_takes_no_attachment(plainly):
    with refused(plainly, "INVALID_OPERATION", "glBindFramebuffer first"):
        renderbuffer(plainly, 0, "RGBA8")


def test_storage_past_the_limit_is_refused_before_it_is_made(gl):
    framebuffer(gl)
    with pytest.raises(glsim.Error, match="needs 17,179,869,184 bytes"):
        renderbuffer(gl, 0, "RGB32F", (16384, 16384), samples=4)


def test_a_display_list_keeps_clears_but_not_bindings(plainly):
    gl = plainly
    name, color = framebuffer(gl, "RGBA8", "RGBA8"), np.array([0, 1, 0, 1], np.float32)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, name)
    gl.glColorMaski(1, True, True, True, False)
    gl.glClearBufferfv(gl.GL_COLOR, 1, color)
    gl.glEndList()
    color[:] = 1
    assert gl.glGetIntegerv(gl.GL_FRAMEBUFFER_BINDING) == name
    assert colors_in(read(gl, at=1)) == {(0, 0, 0, 0)}
    gl.glCallList(1)
    assert colors_in(read(gl, at=1)) == {(0, 255, 0, 0)}


def test_the_attribute_stack_keeps_each_location_s_mask_and_blending(plainly):
    gl = plainly
    gl.glEnablei(gl.GL_BLEND, 2)
    gl.glColorMaski(3, True, False, True, False)
    for bit in (gl.GL_ENABLE_BIT, gl.GL_COLOR_BUFFER_BIT):
        gl.glPushAttrib(bit)
        gl.glEnable(gl.GL_BLEND)
        gl.glPopAttrib()
        assert [bool(gl.glIsEnabledi(gl.GL_BLEND, i)) for i in range(4)] == [0, 0, 1, 0]
    gl.glPushAttrib(gl.GL_COLOR_BUFFER_BIT)
    gl.glColorMask(False, False, False, False)
    gl.glPopAttrib()
    assert list(gl.glGetIntegeri_v(gl.GL_COLOR_WRITEMASK, 3, np.zeros(4, "i"))) == [1, 0, 1, 0]
