"""The host's cost of single calls. The pictures are small, so that pixels cost next to nothing."""

import numpy as np

from benchmarks import props
from benchmarks.registry import Frame, Size, benchmark
from glsim.scene.objects import GL, VertexArray


@benchmark("draw-call", "draws", (2_000, 2_000, 200), table="calls", fixed_size=(64, 64))
def draw_with_two_uniforms(gl: GL, size: Size, count: int) -> Frame:
    """`glUniform4f` twice, then `glDrawArrays` of a triangle of a few pixels."""
    program = props.use_program(gl, "placed.vert", "uniform.frag")
    placement, tint = program.location("placement"), program.location("tint")
    VertexArray(gl, props.quads(np.zeros((1, 2)), (1, 1), np.ones((4, 4))))
    rows = props.placements(count)
    set_uniform, draw, triangles = gl.glUniform4f, gl.glDrawArrays, gl.GL_TRIANGLES
    gl.glEnable(gl.GL_DEPTH_TEST)

    def frame() -> None:
        props.clear(gl)
        for x, y, z, red in rows:
            set_uniform(placement, x, y, z, 0.05)
            set_uniform(tint, red, 0.5, 0.5, 1.0)
            draw(triangles, 0, 3)

    return frame


@benchmark("block-draw", "draws", (2_000, 2_000, 200), table="calls", fixed_size=(64, 64))
def draw_with_a_range(gl: GL, size: Size, count: int) -> Frame:
    """The same triangles, with `glBindBufferRange` in place of the two uniforms."""
    props.use_program(gl, "block.vert", "block.frag")
    VertexArray(gl, props.quads(np.zeros((1, 2)), (1, 1), np.ones((4, 4))))
    stride = max(int(gl.glGetIntegerv(gl.GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT)), 32)
    rows = np.zeros((count, stride // 4), np.float32)
    rows[:, :8] = [(x, y, z, 0.05, red, 0.5, 0.5, 1.0) for x, y, z, red in props.placements(count)]
    target, buffer = gl.GL_UNIFORM_BUFFER, int(gl.glGenBuffers(1))
    gl.glBindBuffer(target, buffer)
    gl.glBufferData(target, rows.nbytes, rows, gl.GL_STATIC_DRAW)
    bind, draw, triangles = gl.glBindBufferRange, gl.glDrawArrays, gl.GL_TRIANGLES
    gl.glEnable(gl.GL_DEPTH_TEST)

    def frame() -> None:
        props.clear(gl)
        for offset in range(0, rows.nbytes, stride):
            bind(target, 0, buffer, offset, 32)
            draw(triangles, 0, 3)

    return frame
