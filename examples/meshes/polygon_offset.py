"""A disc in the plane of a floor. On the left, rounding decides which of the two is in front.
On the right, a polygon offset pulls the disc's depth towards the eye."""

from dataclasses import replace

import numpy as np

import glsim
from glsim import DepthStencilState, Mesh, Pipeline, Shader, VertexAttribute, gl, matrices

SIDE = 300

VERTEX = """#version 330
uniform mat4 to_clip;
in vec2 position;
void main() { gl_Position = to_clip * vec4(position.x, 0, -position.y, 1); }"""

FRAGMENT = """#version 330
uniform vec3 tint;
out vec4 fragment;
void main() { fragment = vec4(tint, 1); }"""


def polygon(sides, radius):
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    mesh = Mesh(VertexAttribute.position, max_vertices=sides)
    mesh.set_vertices(position=radius * np.stack([np.cos(angles), np.sin(angles)], axis=1))
    return mesh


def draw():
    floor, disc, shader = polygon(4, 1.4), polygon(48, 0.8), Shader(VERTEX, FRAGMENT)
    plain = Pipeline(
        shader,
        floor.layout,
        depth_stencil=DepthStencilState(depth_test=True),
        topology="triangle_fan",
    )
    decal = replace(plain, polygon_offset=(-1, -1))

    view = matrices.rotated(matrices.translation(0, 0.1, -4.6), 42, 1, 0, 0)
    view = matrices.rotated(view, -22, 0, 1, 0)
    shader["to_clip"] = matrices.product(matrices.perspective(36, 1, 0.1, 100), view)
    gl.glClearColor(0.08, 0.09, 0.12, 1)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
    for left, pipeline in ((0, plain), (SIDE, decal)):
        gl.glViewport(left, 0, SIDE, SIDE)
        shader["tint"] = (0.3, 0.4, 0.55)
        floor.render(plain)
        shader["tint"] = (1.0, 0.75, 0.25)
        disc.render(pipeline)


if __name__ == "__main__":
    with glsim.Context(2 * SIDE, SIDE) as context:
        draw()
        context.save("polygon_offset.png")
