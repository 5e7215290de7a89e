"""One shader and one cube, through an opaque, a wireframe and a transparent pipeline."""

from dataclasses import replace

import numpy as np

import glsim
from glsim import (
    BlendState,
    DepthStencilState,
    Mesh,
    Pipeline,
    RasterState,
    Shader,
    VertexAttribute,
    gl,
    matrices,
)

SIZE = (560, 320)

VERTEX = """#version 330
uniform mat4 projection, model;
in vec3 position, normal;
out float light;
void main() {
    gl_Position = projection * model * vec4(position, 1);
    light = 0.65 + 0.35 * dot(mat3(model) * normal, vec3(0.36, 0.8, 0.48));
}"""

FRAGMENT = """#version 330
uniform vec4 tint;
in float light;
out vec4 fragment;
void main() { fragment = vec4(tint.rgb * light, tint.a); }"""


def cube():
    face = np.array([(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)])
    faces = [np.roll(side, turn, axis=1) for side in (face, -face[::-1]) for turn in range(3)]
    mesh = Mesh(VertexAttribute.position3, VertexAttribute.normal, max_vertices=24, max_indices=36)
    mesh.set_vertices(position=np.vstack(faces), normal=np.mean(faces, axis=1).repeat(4, axis=0))
    mesh.set_indices(4 * np.arange(6)[:, None] + (0, 1, 2, 2, 3, 0))
    return mesh


def draw():
    mesh, shader = cube(), Shader(VERTEX, FRAGMENT)

    # Everything compiles here, and nothing in the draws below.
    opaque = Pipeline(
        shader,
        mesh.layout,
        raster=RasterState(cull="back"),
        depth_stencil=DepthStencilState(depth_test=True),
    )
    wireframe = replace(opaque, raster=RasterState(front_mode="line", back_mode="line"))
    transparent = replace(
        opaque,
        depth_stencil=DepthStencilState(depth_test=True, depth_write=False),
        blend=BlendState(
            enabled=True,
            source_rgb="src_alpha",
            destination_rgb="one_minus_src_alpha",
            destination_alpha="one_minus_src_alpha",
        ),
    )

    gl.glClearColor(0.08, 0.09, 0.12, 1)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
    shader["projection"] = matrices.perspective(32, SIZE[0] / SIZE[1], 1, 20)
    for pipeline, x, z, tint in (
        (opaque, -2.2, -11, (1.0, 0.6, 0.25, 1)),
        (wireframe, 2.2, -11, (0.6, 1.0, 0.7, 1)),
        (transparent, 0, -8.5, (0.35, 0.65, 1.0, 0.55)),
    ):
        tilted = matrices.rotated(matrices.translation(x, 0, z), 25, 1, 0, 0)
        shader["model"] = matrices.rotated(tilted, 35, 0, 1, 0)
        shader["tint"] = tint
        pipeline.bind()
        mesh.render()


if __name__ == "__main__":
    with glsim.Context(*SIZE) as context:
        draw()
        context.save("pipelines.png")
