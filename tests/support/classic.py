"""Short ways to say common fixed-function things to `gl`, which is `glsim.gl` or PyOpenGL."""

import numpy as np

from tests.support.drawing import enum

CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def enable(gl, names):
    for name in names.split():
        gl.glEnable(enum(gl, name))


def disable(gl, names):
    for name in names.split():
        gl.glDisable(enum(gl, name))


def block(gl, mode, positions, **attributes):
    """Between glBegin and glEnd. `Color4fv=rows` calls glColor4fv with a row for each vertex."""
    gl.glBegin(enum(gl, mode))
    for i, position in enumerate(positions):
        for name, rows in attributes.items():
            getattr(gl, f"gl{name}")(rows[i])
        gl.glVertex4f(*position, *(0, 1)[len(position) - 2 :])
    gl.glEnd()


def square(gl, z=0.0, **attributes):
    """From −1 to 1, as a fan, which every implementation splits along the same diagonal."""
    block(gl, "TRIANGLE_FAN", [(x, y, z) for x, y in CORNERS], **attributes)


def cells(gl, cases, side=8, columns=4):
    """Gives each case in turn, with the viewport on a square of its own."""
    for i, case in enumerate(cases):
        gl.glViewport(i % columns * side, i // columns * side, side, side)
        yield case


def in_pixels(gl, size=(32, 32)):
    gl.glMatrixMode(gl.GL_PROJECTION)
    gl.glOrtho(0, size[0], 0, size[1], -1, 1)
    gl.glMatrixMode(gl.GL_MODELVIEW)


def in_perspective(gl, distance=3.0):
    gl.glMatrixMode(gl.GL_PROJECTION)
    gl.glFrustum(-0.5, 0.5, -0.5, 0.5, 1, 20)
    gl.glMatrixMode(gl.GL_MODELVIEW)
    gl.glTranslatef(0, 0, -distance)


def dome(gl, steps=8):
    """A bulging square that faces +z, with unit normals."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, steps + 1)] * 2)
    points = np.stack([x, y, 0.6 - 0.3 * (x * x + y * y)], axis=-1)
    normals = np.stack([0.6 * x, 0.6 * y, np.ones_like(x)], axis=-1)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    for row in range(steps):
        strip = [
            a[[row + 1, row]].swapaxes(0, 1).reshape(-1, 3).tolist() for a in (points, normals)
        ]
        block(gl, "TRIANGLE_STRIP", strip[0], Normal3fv=strip[1])


def program_of(gl, vertex=None, fragment=None):
    """Uses a new program that has the stages given."""
    program = gl.glCreateProgram()
    for kind, source in ((gl.GL_VERTEX_SHADER, vertex), (gl.GL_FRAGMENT_SHADER, fragment)):
        if source:
            shader = gl.glCreateShader(kind)
            gl.glShaderSource(shader, source)
            gl.glCompileShader(shader)
            gl.glAttachShader(program, shader)
    gl.glLinkProgram(program)
    assert gl.glGetProgramiv(program, gl.GL_LINK_STATUS), gl.glGetProgramInfoLog(program)
    gl.glUseProgram(program)
    return program


def image(gl, texels, internal="RGBA", target="TEXTURE_2D"):
    """Binds and enables a new texture of RGBA bytes, with the nearest filter."""
    kind, texels = enum(gl, target), np.ascontiguousarray(texels, np.uint8)
    gl.glBindTexture(kind, gl.glGenTextures(1))
    is_cube = target == "TEXTURE_CUBE_MAP"
    faces = enumerate(texels, gl.GL_TEXTURE_CUBE_MAP_POSITIVE_X) if is_cube else [(kind, texels)]
    for face, data in faces:
        upload = getattr(gl, f"glTexImage{data.ndim - 1}D")
        size = data.shape[-2::-1]
        upload(
            face, 0, enum(gl, internal), *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data.tobytes()
        )
    gl.glTexParameteri(kind, gl.GL_TEXTURE_MIN_FILTER, gl.GL_NEAREST)
    gl.glTexParameteri(kind, gl.GL_TEXTURE_MAG_FILTER, gl.GL_NEAREST)
    gl.glEnable(kind)


def texels(*shape, seed=1):
    return np.random.default_rng(seed).integers(0, 256, (*shape, 4))
