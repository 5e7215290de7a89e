"""Short ways to say common things to `gl`, which is `glsim.gl` or PyOpenGL."""

import numpy as np

from tests.support.harness import SIZE

VERTEX = """#version 330
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 attribute1;
out vec4 value;
void main() {
    gl_Position = position;
    value = attribute1;
}"""


def fragment(body, declarations=""):
    """A fragment shader for `VERTEX`, whose body reads `value` and writes `color`."""
    head = "#version 330\nin vec4 value;\nout vec4 color;"
    return f"{head}\n{declarations}\nvoid main() {{\n{body}\n}}"


FRAGMENT = fragment("color = value;")
TEXTURED = fragment("color = texture(image, value.xy);", "uniform sampler2D image;")
FULL_SCREEN = [(-1, -1), (1, -1), (-1, 1), (-1, 1), (1, -1), (1, 1)]
WHITE = (1, 1, 1, 1)


def use_program(gl, vertex=VERTEX, fragment=FRAGMENT):
    program = gl.glCreateProgram()
    for kind, source in ((gl.GL_VERTEX_SHADER, vertex), (gl.GL_FRAGMENT_SHADER, fragment)):
        shader = gl.glCreateShader(kind)
        gl.glShaderSource(shader, source)
        gl.glCompileShader(shader)
        assert gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS), gl.glGetShaderInfoLog(shader)
        gl.glAttachShader(program, shader)
    gl.glLinkProgram(program)
    assert gl.glGetProgramiv(program, gl.GL_LINK_STATUS), gl.glGetProgramInfoLog(program)
    gl.glUseProgram(program)
    return program


def upload(gl, target, data):
    """Binds a new buffer that holds an array's bytes."""
    buffer, data = gl.glGenBuffers(1), np.ascontiguousarray(data)
    gl.glBindBuffer(target, buffer)
    gl.glBufferData(target, data.nbytes, data.tobytes(), gl.GL_STATIC_DRAW)
    return buffer


def attribute(gl, location, values):
    """Feeds an attribute with floats: a row for each vertex, or four numbers for all of them."""
    values = np.asarray(values, np.float32)
    if values.ndim == 1:
        gl.glDisableVertexAttribArray(location)
        gl.glVertexAttrib4f(location, *values.tolist())
    else:
        upload(gl, gl.GL_ARRAY_BUFFER, values)
        gl.glVertexAttribPointer(location, values.shape[1], gl.GL_FLOAT, gl.GL_FALSE, 0, None)
        gl.glEnableVertexAttribArray(location)


def draw(gl, positions=FULL_SCREEN, values=WHITE, mode="TRIANGLES"):
    """Draws attributes 0 and 1. With no program in use, the values are colours."""
    if not gl.glGetIntegerv(gl.GL_CURRENT_PROGRAM):
        use_program(gl)
    attribute(gl, 0, positions)
    attribute(gl, 1, values)
    gl.glDrawArrays(enum(gl, mode), 0, len(positions))


def enum(gl, name):
    return getattr(gl, f"GL_{name}")


def window(points, z=0.0, w=1.0, size=SIZE):
    """The clip coordinates of points that are given in pixels."""
    xy = np.asarray(points, np.float64).reshape(-1, 2) * 2 / size - 1
    z, w = (np.broadcast_to(np.ravel(column), len(xy))[:, None] for column in (z, w))
    return np.hstack([xy * w, z * w, w]).astype(np.float32)


def rectangle(left, bottom, right, top):
    """Two counter-clockwise triangles."""
    return [
        (left, bottom),
        (right, bottom),
        (left, top),
        (left, top),
        (right, bottom),
        (right, top),
    ]


def count_hits(gl):
    """From here on, each fragment adds one to the stencil buffer."""
    gl.glEnable(gl.GL_STENCIL_TEST)
    gl.glStencilOp(gl.GL_INCR, gl.GL_INCR, gl.GL_INCR)


def texture(gl, *levels, **parameters):
    """Binds a new 2D texture of RGBA bytes. Parameters are named without `GL_TEXTURE_`."""
    gl.glBindTexture(gl.GL_TEXTURE_2D, gl.glGenTextures(1))
    for level, texels in enumerate(levels):
        height, width, _ = np.shape(texels)
        data = np.asarray(texels, np.uint8).tobytes()
        image = (width, height, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
        gl.glTexImage2D(gl.GL_TEXTURE_2D, level, gl.GL_RGBA8, *image)
    for name, value in ({"min_filter": "NEAREST", "mag_filter": "NEAREST"} | parameters).items():
        name = enum(gl, f"TEXTURE_{name.upper()}")
        if isinstance(value, str):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, name, enum(gl, value))
        else:
            gl.glTexParameterfv(gl.GL_TEXTURE_2D, name, np.float32(value).reshape(-1))
