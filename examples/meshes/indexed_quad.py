"""Four vertices and six indices, with a colour packed into one float of each vertex."""

import numpy as np

import glsim
from glsim import Mesh, Shader, Texture, VertexAttribute, gl, pack_color

VERTEX = """#version 330
in vec2 position;
in vec4 color;
in vec2 tex_coords;
out vec4 tint;
out vec2 place;
void main() {
    gl_Position = vec4(position, 0, 1);
    tint = color;
    place = tex_coords;
}"""

FRAGMENT = """#version 330
uniform sampler2D image;
in vec4 tint;
in vec2 place;
out vec4 fragment;
void main() { fragment = tint * texture(image, place); }"""


def draw():
    quad = Mesh(
        VertexAttribute.position,
        VertexAttribute.color,
        VertexAttribute.tex_coords,
        max_vertices=4,
        max_indices=6,
    )
    quad.set_vertices(
        [
            *(-0.8, -0.8, pack_color(1.0, 0.3, 0.3), 0, 0),
            *(+0.8, -0.8, pack_color(1.0, 0.85, 0.3), 1, 0),
            *(+0.8, +0.8, pack_color(0.3, 0.9, 0.6), 1, 1),
            *(-0.8, +0.8, pack_color(0.4, 0.5, 1.0), 0, 1),
        ]
    )
    quad.set_indices([0, 1, 2, 2, 3, 0])

    shader = Shader(VERTEX, FRAGMENT)
    checks = np.indices((8, 8)).sum(axis=0) % 2
    shader["image"] = Texture(np.array([255, 190], np.uint8)[checks], filter="nearest")

    gl.glClearColor(0.08, 0.09, 0.12, 1)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    quad.render(shader)


if __name__ == "__main__":
    with glsim.Context(320, 320) as context:
        draw()
        context.save("indexed_quad.png")
