"""One program and a few shapes, which the tests of many views share."""

import numpy as np

import glsim
from glsim import matrices
from glsim.scene import shapes
from tests.support import drawing

SIZE = (32, 24)
ALL = ("color", "depth", "segmentation")

VERTEX = """#version 330
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 attribute1;
uniform mat4 projection = mat4(1), view = mat4(1), model = mat4(1);
uniform vec4 tint = vec4(1);
out vec4 value;
void main() {
    gl_Position = projection * (view * (model * position));
    value = attribute1 * tint;
}"""

SOLID = shapes.icosahedron()


def array(matrix):
    return np.reshape(matrix, (4, 4)).T


def set_uniforms(gl, **values):
    program = gl.glGetIntegerv(gl.GL_CURRENT_PROGRAM)
    for name, value in values.items():
        location = gl.glGetUniformLocation(program, name)
        if np.shape(value) == (4, 4):
            gl.glUniformMatrix4fv(location, 1, True, np.float32(value))
        else:
            gl.glUniform4fv(location, 1, np.float32(value))


def clear(gl):
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)


def solid(gl):
    """Of radius 1, with a colour for each face."""
    drawing.draw(gl, SOLID.positions, np.pad(abs(SOLID.normals), ((0, 0), (0, 1)), "maximum"))


def wall(gl, z, color=drawing.WHITE, left=-99, right=99, bottom=-99, top=99):
    corners = drawing.rectangle(left, bottom, right, top)
    drawing.draw(gl, [(x, y, z) for x, y in corners], color)


def circling(count, size=SIZE):
    """Cameras that look at the origin from about four units away."""
    angles = np.arange(count) * 2.4
    eyes = np.stack([4 * np.sin(angles), np.cos(1.7 * angles), 4 * np.cos(angles)], axis=-1)
    return glsim.Camera.from_fov(*size, 50, glsim.Camera.look_at(eyes), near=0.5, far=50)


def tumbling(count):
    """Poses near the origin."""
    poses = [
        matrices.rotated(matrices.translation(0.3 * i - 0.6, 0.4, 0.5), 37.5 * i, 1, 2, i)
        for i in range(count)
    ]
    return np.array([array(pose) for pose in poses])
