"""Short ways to make and read framebuffers with `gl`, which is `glsim.gl` or PyOpenGL."""

import re
from contextlib import contextmanager

import numpy as np
import pytest
from OpenGL.raw.GL.VERSION import GL_1_0

import glsim
from tests.support import classic
from tests.support.drawing import enum

SIDE = 8
TRIANGLE = [(-0.9, -0.8, -0.5), (0.95, -0.3, 0.1), (-0.2, 0.9, 0.7)]
_TYPES = {"B": "UNSIGNED_BYTE", "I": "UNSIGNED_INT", "i": "INT", "f": "FLOAT"}


def bits(gl, names="COLOR DEPTH STENCIL"):
    return sum(enum(gl, f"{name}_BUFFER_BIT") for name in names.split())


def point(gl, name):
    """Of 0 to 7, "DEPTH", "STENCIL" or "DEPTH_STENCIL"."""
    return enum(gl, f"COLOR_ATTACHMENT{name}" if isinstance(name, int) else f"{name}_ATTACHMENT")


def renderbuffer(gl, at, internal, size=(SIDE, SIDE), samples=0):
    name = gl.glGenRenderbuffers(1)
    gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, name)
    gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, samples, enum(gl, internal), *size)
    gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, point(gl, at), gl.GL_RENDERBUFFER, name)
    return name


def framebuffer(gl, *colors, depth=None, size=(SIDE, SIDE), samples=0):
    """Binds a new one, which has a cleared renderbuffer for each format that is named."""
    name = gl.glGenFramebuffers(1)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, name)
    gl.glViewport(0, 0, *size)
    for at, internal in enumerate(colors):
        renderbuffer(gl, at, internal, size, samples)
    if depth:
        renderbuffer(gl, "DEPTH_STENCIL" if "STENCIL" in depth else "DEPTH", depth, size, samples)
    if len(colors) > 1:
        gl.glDrawBuffers(len(colors), [point(gl, at) for at in range(len(colors))])
    if colors or depth:
        gl.glClear(bits(gl))
    return name


def texture(gl, target="TEXTURE_2D", size=(SIDE, SIDE), internal="RGBA8", data=None, levels=1):
    """Binds a new one, with the nearest filter. Its colours are zeros, or the bytes of `data`."""
    kind, name = enum(gl, target), gl.glGenTextures(1)
    gl.glBindTexture(kind, name)
    format = gl.GL_DEPTH_COMPONENT if "DEPTH" in internal else gl.GL_RGBA
    first = gl.GL_TEXTURE_CUBE_MAP_POSITIVE_X
    for face in range(first, first + 6) if "CUBE" in target else [kind]:
        for level in range(levels):
            sides = [side >> level for side in size]
            pixels = bytes(4 * int(np.prod(sides))) if data is None else data.tobytes()
            upload = getattr(gl, f"glTexImage{len(size)}D")
            upload(face, level, enum(gl, internal), *sides, 0, format, gl.GL_UNSIGNED_BYTE, pixels)
    gl.glTexParameteri(kind, gl.GL_TEXTURE_MIN_FILTER, gl.GL_NEAREST)
    gl.glTexParameteri(kind, gl.GL_TEXTURE_MAG_FILTER, gl.GL_NEAREST)
    return name


def attach(gl, name, at=0, target="TEXTURE_2D", level=0):
    gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, point(gl, at), enum(gl, target), name, level)


def read(gl, format="RGBA", dtype=np.uint8, size=(SIDE, SIDE), at=None):
    """Indexed [y, x]. `at` is the number of a colour attachment."""
    if at is not None:
        gl.glReadBuffer(point(gl, at))
    pixels = np.zeros((size[1], size[0], *[4] * format.startswith("RGBA")), dtype)
    gl.glPixelStorei(gl.GL_PACK_ALIGNMENT, 1)
    gl.glReadPixels(0, 0, *size, enum(gl, format), enum(gl, _TYPES[pixels.dtype.char]), pixels)
    return pixels


def contents(gl, target="TEXTURE_2D", size=(SIDE, SIDE), level=0):
    pixels = np.zeros((*size[::-1], 4), np.uint8)
    gl.glGetTexImage(enum(gl, target), level, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
    return pixels


def colors_in(pixels):
    return {tuple(each) for each in pixels.reshape(-1, 4).tolist()}


def fill(gl, *color, z=0.0):
    gl.glColor4f(*color)
    classic.square(gl, z)


def clear(gl, *color):
    gl.glClearColor(*color)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)


def triangle(gl, *color):
    gl.glColor4f(*color)
    classic.block(gl, "TRIANGLES", TRIANGLE)


def blit(gl, source, destination, start=None, end=None, mask="COLOR", filter="NEAREST"):
    """Afterwards the destination is bound for reading too."""
    start = start or (0, 0, SIDE, SIDE)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source)
    gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, destination)
    gl.glBlitFramebuffer(*start, *(end or start), bits(gl, mask), enum(gl, filter))
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, destination)


def noise(*shape):
    return classic.texels(*shape).astype(np.uint8)


@contextmanager
def refused(gl, code, words):
    """Both give the error's code, and glsim gives the words."""
    if gl is glsim.gl:
        with pytest.raises(glsim.GLError, match=f"{code}.*{re.escape(words)}"):
            yield
        return
    assert gl.glGetError() == gl.GL_NO_ERROR
    try:
        yield
        found = gl.glGetError()
    except gl.GLError as error:  # PyOpenGL asks after only some calls
        found = error.err
    assert found == enum(gl, code)


def draw_depth_and_stencil(gl, words):
    """PyOpenGL's own wrapper does not know the type."""
    function = gl.glDrawPixels if gl is glsim.gl else GL_1_0.glDrawPixels
    function(SIDE, SIDE, gl.GL_DEPTH_STENCIL, gl.GL_UNSIGNED_INT_24_8, words.tobytes())


def read_depth_and_stencil(gl):
    function, words = (
        gl.glReadPixels if gl is glsim.gl else GL_1_0.glReadPixels,
        np.zeros((SIDE, SIDE), "I"),
    )
    function(0, 0, SIDE, SIDE, gl.GL_DEPTH_STENCIL, gl.GL_UNSIGNED_INT_24_8, words)
    return words
