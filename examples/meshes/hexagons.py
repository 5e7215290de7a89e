"""A tiling in which three hexagons share each corner. One set of vertices serves two meshes."""

import numpy as np

import glsim
from glsim import Mesh, Shader, VertexAttribute, gl

RINGS = 5

VERTEX = """#version 330
uniform vec2 scale;
in vec2 position;
in vec4 color;
out vec4 shade;
void main() {
    gl_Position = vec4(position * scale, 0, 1);
    shade = color;
}"""

FRAGMENT = """#version 330
uniform float brightness;
in vec4 shade;
out vec4 fragment;
void main() { fragment = vec4(shade.rgb * brightness, 1); }"""

# In units of half a hexagon's width and half its side, every point has whole coordinates.
CENTRE_AND_CORNERS = np.array([(0, 0), (1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1)])
UNITS = (3**0.5 / 2, 0.5)


def tiling():
    """The distinct points, and for each hexagon the numbers of its centre and six corners."""
    steps = range(-RINGS, RINGS + 1)
    centres = np.array([(2 * q + r, 3 * r) for q in steps for r in steps if abs(q + r) <= RINGS])
    every = (centres[:, None] + CENTRE_AND_CORNERS).reshape(-1, 2)
    points, numbers = np.unique(every, axis=0, return_inverse=True)
    return points * UNITS, numbers.reshape(-1, 7)


def draw():
    points, hexagons = tiling()
    x, y = points.T / (2 * RINGS)
    colors = np.stack([0.6 + 0.35 * x, 0.6 + 0.35 * y, 0.65 - 0.3 * x, np.ones_like(x)], axis=1)
    colors[hexagons[:, 0], :3] **= 0.4
    sides = [(corner, corner % 6 + 1) for corner in range(1, 7)]

    shader = Shader(VERTEX, FRAGMENT)
    shader["scale"] = (0.098, 0.098 * 480 / 440)
    gl.glClearColor(0.08, 0.09, 0.12, 1)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    for primitive, indices, brightness in (
        ("triangles", hexagons[:, [(0, *side) for side in sides]], 1.0),
        ("lines", hexagons[:, sides], 0.3),
    ):
        mesh = Mesh(
            VertexAttribute.position,
            VertexAttribute.color,
            max_vertices=len(points),
            max_indices=indices.size,
        )
        mesh.set_vertices(position=points, color=colors)
        mesh.set_indices(indices)
        shader["brightness"] = brightness
        mesh.render(shader, primitive)


if __name__ == "__main__":
    with glsim.Context(480, 440) as context:
        draw()
        context.save("hexagons.png")
