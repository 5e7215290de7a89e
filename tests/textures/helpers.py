"""Textures of any target, from arrays shaped (depth, height, width, 4)."""

import numpy as np

from tests.support.drawing import enum

DIMENSIONS = {
    "1D": 1,
    "2D": 2,
    "3D": 3,
    "RECTANGLE": 2,
    "1D_ARRAY": 2,
    "2D_ARRAY": 3,
    "CUBE_MAP": 2,
}
FACES = [f"CUBE_MAP_{side}_{axis}" for axis in "XYZ" for side in ("POSITIVE", "NEGATIVE")]


def noise(*size, seed=0):
    """The size is the width, and then any height and depth."""
    shape = (1, 1, *size[::-1])[-3:]
    return np.random.default_rng(seed).integers(0, 256, (*shape, 4), np.uint8)


def target_of(gl, name):
    return enum(gl, f"TEXTURE_{name}")


def bind(gl, name="2D", **parameters):
    """A new texture, with nearest filters unless `parameters` say otherwise."""
    texture = int(gl.glGenTextures(1))
    gl.glBindTexture(target_of(gl, name), texture)
    for key, value in ({"min_filter": "NEAREST", "mag_filter": "NEAREST"} | parameters).items():
        value = enum(gl, value) if isinstance(value, str) else value
        gl.glTexParameterf(target_of(gl, name), target_of(gl, key.upper()), float(value))
    return texture


def define(gl, name, texels, level=0, border=0, internal="RGBA8", proxy=False):
    dimensions = DIMENSIONS.get(name, 2)
    target = enum(gl, f"PROXY_TEXTURE_{name}") if proxy else target_of(gl, name)
    size, pixels = texels.shape[2::-1][:dimensions], (gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
    call = getattr(gl, f"glTexImage{dimensions}D")
    call(target, level, enum(gl, internal), *size, border, *pixels, None if proxy else texels)


def write(gl, name, offset, texels, level=0):
    dimensions = len(offset)
    size, pixels = texels.shape[2::-1][:dimensions], (gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, texels)
    getattr(gl, f"glTexSubImage{dimensions}D")(target_of(gl, name), level, *offset, *size, *pixels)


def level_size(gl, target, level=0):
    sides = (gl.GL_TEXTURE_WIDTH, gl.GL_TEXTURE_HEIGHT, gl.GL_TEXTURE_DEPTH)
    return tuple(int(gl.glGetTexLevelParameteriv(target, level, side)) for side in sides)


def fetch(gl, name="2D", level=0):
    target = target_of(gl, name)
    texels = np.zeros((*level_size(gl, target, level)[::-1], 4), np.uint8)
    gl.glGetTexImage(target, level, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, texels)
    return texels


def error_of(gl, call, *arguments):
    """The name of the error that a call gives, on glsim or through PyOpenGL."""
    try:
        call(*arguments)
        code = gl.glGetError()
    except gl.GLError as error:
        code = getattr(error, "code", None) or error.err
    return {0: None, 0x500: "ENUM", 0x501: "VALUE", 0x502: "OPERATION"}[code]
