"""Uploads and read-backs of any type, and a probe that shows every bit of what a shader samples."""

import ctypes
from types import SimpleNamespace

import numpy as np

import glsim
from glsim.gl import constants
from tests.support import drawing
from tests.support.harness import glsim_context
from tests.support.mesa import mesa_context

from OpenGL.raw.GL.VERSION import GL_1_0, GL_1_1, GL_1_3  # isort: skip  # after its platform is chosen

_RAW = SimpleNamespace(**(vars(GL_1_0) | vars(GL_1_1) | vars(GL_1_3)))

PROBES = 64  # the most coordinates in one look-up
TYPES = {
    "uint8": "UNSIGNED_BYTE",
    "int8": "BYTE",
    "uint16": "UNSIGNED_SHORT",
    "int16": "SHORT",
    "uint32": "UNSIGNED_INT",
    "int32": "INT",
    "float16": "HALF_FLOAT",
    "float32": "FLOAT",
}

_PROBE = """
uint word = uvec4({expression})[int(gl_FragCoord.y)];
color = vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;"""


def enum(name):
    return getattr(constants, f"GL_{name}")


def on_both(work, backend="reference"):
    """What `work(gl)` returns on glsim, and on Mesa. With `backend` None, both backends draw."""
    with glsim_context(PROBES, 4, backend) as gl:
        ours = work(gl)
    with mesa_context(PROBES, 4) as gl:
        return ours, work(gl)


def unwrapped(gl):
    """PyOpenGL's wrappers refuse the later types, and change the pixel store."""
    return gl if gl is glsim.gl else _RAW


def pointer(array):
    return array.ctypes.data_as(ctypes.c_void_p)


def define(gl, internal, pixels, format="RGBA", type=None, target="2D", level=0):
    """`pixels` is shaped (height, width, elements)."""
    pixels = np.ascontiguousarray(pixels)
    kind = (enum(format), enum(type or TYPES[pixels.dtype.name]))
    gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
    head = (enum(f"TEXTURE_{target}"), level, enum(internal), *pixels.shape[1::-1], 0)
    unwrapped(gl).glTexImage2D(*head, *kind, pointer(pixels))


def parameter(gl, name, target="2D", level=0):
    value = np.zeros(1, np.int32)
    query = (enum(f"TEXTURE_{target}"), level, enum(f"TEXTURE_{name}"))
    unwrapped(gl).glGetTexLevelParameteriv(*query, value)
    return int(value[0])


def read(gl, dtype=np.float32, format="RGBA", type=None, elements=4, level=0):
    sides = [parameter(gl, side, level=level) for side in ("HEIGHT", "WIDTH")]
    pixels = np.zeros((*sides, elements), dtype)
    kind = (enum(format), enum(type or TYPES[pixels.dtype.name]))
    gl.glPixelStorei(gl.GL_PACK_ALIGNMENT, 1)
    unwrapped(gl).glGetTexImage(gl.GL_TEXTURE_2D, level, *kind, pointer(pixels))
    return pixels


def use_probe(gl, sampler="sampler2D", expression="texture(image, value.xy)"):
    if sampler.startswith("sampler"):
        expression = f"floatBitsToUint(vec4({expression}))"
    source = drawing.fragment(_PROBE.format(expression=expression), f"uniform {sampler} image;")
    return drawing.use_program(gl, fragment=source)


def look_up(gl, coordinates, dtype=np.float32):
    """The probe's four components at each row of coordinates."""
    count = len(coordinates)
    centres = [(x + 0.5, y + 0.5) for y in range(4) for x in range(count)]
    size = tuple(gl.glGetIntegerv(gl.GL_VIEWPORT)[2:])
    values = np.tile(np.reshape(coordinates, (count, -1)), (4, 1))
    drawing.draw(gl, drawing.window(centres, size=size), values, "POINTS")
    words = np.zeros((4, count), dtype)
    unwrapped(gl).glReadPixels(0, 0, count, 4, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pointer(words))
    return words.T


def centres(width, height):
    return [((x + 0.5) / width, (y + 0.5) / height) for y in range(height) for x in range(width)]
