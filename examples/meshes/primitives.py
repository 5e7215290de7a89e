"""Six vertices, joined as each of the seven primitive types. The last tile is the fan's edges."""

import glsim
from glsim import Mesh, Shader, VertexAttribute, gl

TILE = 160
PRIMITIVES = [
    *("points", "lines", "line_strip", "line_loop"),
    *("triangles", "triangle_strip", "triangle_fan"),
]

VERTEX = """#version 330
in vec2 position;
in vec4 color;
flat out vec4 shade;  // a primitive takes the colour of its last vertex
void main() {
    gl_Position = vec4(position, 0, 1);
    shade = color;
}"""

FRAGMENT = """#version 330
flat in vec4 shade;
out vec4 fragment;
void main() { fragment = shade; }"""

CORNERS = [(-0.8, 0), (-0.4, -0.7), (0.4, -0.7), (0.8, 0), (0.4, 0.7), (-0.4, 0.7)]
COLORS = [
    *((240, 90, 90, 255), (245, 165, 70, 255), (235, 220, 90, 255)),
    *((100, 205, 130, 255), (90, 165, 240, 255), (180, 130, 235, 255)),
]
ROUND, ZIGZAG = [0, 1, 2, 3, 4, 5], [0, 1, 5, 2, 4, 3]


def draw():
    mesh = Mesh(VertexAttribute.position, VertexAttribute.color, max_vertices=6, max_indices=12)
    mesh.set_vertices(position=CORNERS, color=COLORS)
    mesh.set_indices(ROUND + ZIGZAG)
    shader = Shader(VERTEX, FRAGMENT)

    gl.glClearColor(0.08, 0.09, 0.12, 1)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    gl.glPointSize(9)
    gl.glLineWidth(3)
    for tile, primitive in enumerate([*PRIMITIVES, "triangle_fan"]):
        gl.glViewport(tile % 4 * TILE, TILE - tile // 4 * TILE, TILE, TILE)
        if tile == len(PRIMITIVES):
            gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)
        mesh.render(shader, primitive, first=6 if primitive == "triangle_strip" else 0, count=6)


if __name__ == "__main__":
    with glsim.Context(4 * TILE, 2 * TILE) as context:
        draw()
        context.save("primitives.png")
