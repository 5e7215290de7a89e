"""Two programs and a few meshes, which the tests share to keep compiles few."""

import numpy as np

from glsim import Mesh, Shader, Texture, VertexAttribute
from tests.support import drawing

VERTEX = """#version 330
in vec3 position;
in vec4 color;
uniform mat4 transform = mat4(1);
out vec4 value;
void main() {
    gl_Position = transform * vec4(position, 1);
    value = color;
}"""
TINTED = drawing.fragment("color = value * tint;", "uniform vec4 tint = vec4(1);")
TEXTURED = drawing.fragment(
    "color = texture(image, value.xy) * texture(mask, value.xy);", "uniform sampler2D image, mask;"
)
LAYOUT = (VertexAttribute.position3, VertexAttribute.color)
CORNERS = np.array([(-1, -1, 0), (1, -1, 0), (-1, 1, 0), (1, 1, 0)])


def tinted():
    return Shader(VERTEX, TINTED)


def textured(image, mask=None):
    shader = Shader(VERTEX, TEXTURED)
    shader["image"] = image
    shader["mask"] = Texture(np.full((1, 1), 255, np.uint8)) if mask is None else mask
    return shader


def screen(color=(255, 255, 255, 255)):
    mesh = Mesh(*LAYOUT, max_vertices=4, max_indices=6)
    mesh.set_vertices(position=CORNERS, color=color)
    mesh.set_indices([0, 1, 2, 2, 1, 3])
    return mesh


def mapped_screen():
    """Its colour is its texture coordinates."""
    return screen([(0, 0, 0, 0), (255, 0, 0, 0), (0, 255, 0, 0), (255, 255, 0, 0)])


def scatter(count=30):
    """Positions and colours."""
    random = np.random.default_rng(7)
    positions = random.uniform(-0.95, 0.95, (count, 3)).astype(np.float32)
    return positions, random.integers(20, 256, (count, 4), np.uint8)


def scattered(count=30):
    positions, colors = scatter(count)
    mesh = Mesh(*LAYOUT, max_vertices=count)
    mesh.set_vertices(position=positions, color=colors)
    return mesh


def set_up_scatter(gl):
    """What `scattered` and `tinted` hold, by OpenGL's calls."""
    program = drawing.use_program(gl, VERTEX, TINTED)
    positions, colors = scatter()
    for name, data, kind in (
        ("position", positions, gl.GL_FLOAT),
        ("color", colors, gl.GL_UNSIGNED_BYTE),
    ):
        location = gl.glGetAttribLocation(program, name)
        drawing.upload(gl, gl.GL_ARRAY_BUFFER, data)
        gl.glVertexAttribPointer(location, data.shape[1], kind, True, 0, None)
        gl.glEnableVertexAttribArray(location)


def assert_same(ours, theirs):
    assert theirs.color.any()
    for mine, other in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(mine, other)
