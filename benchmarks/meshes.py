"""The `draw-call` frame, through a Shader and through a Pipeline. The driver makes the GL calls."""

from functools import partial

import glsim
from benchmarks import props
from benchmarks.calls import draw_with_two_uniforms
from benchmarks.registry import Frame, Size, benchmark
from glsim.scene.objects import GL


def draw_meshes(gl: GL, size: Size, count: int, *, pipeline: bool) -> Frame:
    if gl is not glsim.gl:
        return draw_with_two_uniforms(gl, size, count)
    shader = glsim.Shader(props.source("placed.vert"), props.source("uniform.frag"))
    mesh = glsim.Mesh(glsim.VertexAttribute.position3, max_vertices=3)
    mesh.set_vertices(position=[(-1, -1, 0), (1, -1, 0), (1, 1, 0)])
    rows = props.placements(count)
    tests = glsim.DepthStencilState(depth_test=True)
    drawer = glsim.Pipeline(shader, mesh.layout, depth_stencil=tests) if pipeline else shader
    gl.glEnable(gl.GL_DEPTH_TEST)

    def frame() -> None:
        props.clear(gl)
        for x, y, z, red in rows:
            shader["placement"] = (x, y, z, 0.05)
            shader["tint"] = (red, 0.5, 0.5, 1.0)
            mesh.render(drawer)

    return frame


for _name, _pipeline in (("mesh-shader", False), ("mesh-pipeline", True)):
    benchmark(_name, "draws", (2_000, 2_000, 200), table="calls", fixed_size=(64, 64))(
        partial(draw_meshes, pipeline=_pipeline)
    )
