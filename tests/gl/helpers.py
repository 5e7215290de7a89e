"""What the tests of several state groups share. The framebuffer is 8×8."""

import numpy as np

from tests.support import harness
from tests.support.drawing import draw, fragment, use_program

TEXTURED = fragment("color = texture(image, value.xy);", "uniform sampler2D image;")
TINTED = fragment("color = tint;", "uniform vec4 tint;")


def frame(gl):
    return harness.read_frame(gl, (8, 8))


def pixel(gl, x=0, y=0):
    return tuple(frame(gl).color[y, x].tolist())


def new_texture(gl, texels=None, format="RGBA", filter="NEAREST"):
    """Binds a texture with one level, from bytes shaped (height, width, components)."""
    texture = gl.glGenTextures(1)
    gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
    for pname in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, pname, getattr(gl, f"GL_{filter}"))
    if texels is not None:
        define(gl, texels, format=format)
    return texture


def define(gl, texels, level=0, format="RGBA", internal=None):
    texels, format = np.asarray(texels, np.uint8), getattr(gl, f"GL_{format}")
    size = texels.shape[1::-1]
    gl.glTexImage2D(
        gl.GL_TEXTURE_2D, level, internal or format, *size, 0, format, gl.GL_UNSIGNED_BYTE, texels
    )


def level_texels(gl, level=0, dtype=np.uint8, format="RGBA"):
    """The bound texture's texels, shaped (height, width, components)."""
    width, height = (
        gl.glGetTexLevelParameteriv(gl.GL_TEXTURE_2D, level, pname)
        for pname in (gl.GL_TEXTURE_WIDTH, gl.GL_TEXTURE_HEIGHT)
    )
    texels = np.zeros((height, width, 4 if format == "RGBA" else 1), dtype)
    type = {np.uint8: gl.GL_UNSIGNED_BYTE, np.uint32: gl.GL_UNSIGNED_INT, np.float32: gl.GL_FLOAT}
    gl.glGetTexImage(gl.GL_TEXTURE_2D, level, getattr(gl, f"GL_{format}"), type[dtype], texels)
    return texels


def sample(gl, s=0.5, t=0.5):
    """What the program in use, or else `TEXTURED`, draws for one texture coordinate."""
    if not gl.glGetIntegerv(gl.GL_CURRENT_PROGRAM):
        use_program(gl, fragment=TEXTURED)
    draw(gl, values=(s, t, 0, 1))
    return pixel(gl)
