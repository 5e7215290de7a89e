"""Pictures from geometry shaders, on both backends and against Mesa."""

import numpy as np
import pytest

from glsim.state.stages import shading
from tests.geometry.helpers import counting, use
from tests.support.drawing import attribute, draw, enum, texture, upload, use_program, window
from tests.support.harness import assert_like_mesa, render

VERTEX = """layout(location = 0) in vec4 position; layout(location = 1) in vec4 shade;
    out Given { vec4 color; } given;
    void main() { gl_Position = position; given.color = shade; }"""
# Each point becomes a ladder of `2 * rungs` vertices, in two strips. The count is data, so the
# loop stays, and emitted vertices go through memory.
LADDER = """layout(points) in; layout(%s, max_vertices = 10) out;
    in Given { vec4 color; } given[]; uniform int rungs; uniform float margin;
    out vec4 smooth_; flat out vec4 flat_;
    void main() {
        for (int i = 0; i < 2 * rungs; i++) {
            gl_Position = gl_in[0].gl_Position + vec4(i %% 2 * 0.37, i / 2 * 0.19, 0, 0);
            smooth_ = given[0].color;
            smooth_.g = i * 0.1;
            flat_ = vec4(0, 0, i * 0.1, 0);
            gl_PrimitiveID = 3 * gl_PrimitiveIDIn;
            gl_ClipDistance[1] = gl_Position.x + gl_Position.y + margin;
            gl_PointSize = 1 + i %% 3;
            EmitVertex();
            if (i == 5) EndPrimitive();
        }
    }"""
FRAGMENT = """in vec4 smooth_; flat in vec4 flat_; out vec4 color;
    void main() { color = vec4((smooth_ + flat_).rgb, 1 - gl_PrimitiveID * 0.1); }"""
POINTS = window([(2.3, 2.2), (12.4, 6.3), (22.3, 12.2)])
COLORS = [(1, 0, 0, 1), (0.6, 0, 0, 1), (0.3, 0, 0, 1)]


def ladders(gl, output="triangle_strip", rungs=5, margin=9, points=POINTS):
    program = use(gl, VERTEX, LADDER % output, FRAGMENT)
    gl.glUniform1i(gl.glGetUniformLocation(program, "rungs"), rungs)
    gl.glUniform1f(gl.glGetUniformLocation(program, "margin"), margin)
    draw(gl, points, COLORS, "POINTS")


@pytest.mark.parametrize("convention", ["LAST", "FIRST"])
def test_strips_keep_their_winding_and_their_provoking_vertices(convention):
    def drawing(gl):
        gl.glProvokingVertex(enum(gl, f"{convention}_VERTEX_CONVENTION"))
        gl.glEnable(gl.GL_CULL_FACE)
        ladders(gl)

    assert_like_mesa(drawing)


def test_vertices_beyond_max_vertices_are_dropped():
    ten = render(ladders)
    assert (render(lambda gl: ladders(gl, rungs=9)).color == ten.color).all()


def test_a_geometry_shader_that_emits_too_little_draws_nothing():
    assert not render(lambda gl: ladders(gl, rungs=1)).drawn


def test_chunks_are_drawn_in_order(monkeypatch):
    monkeypatch.setattr(shading, "CHUNK_WORDS", 1)
    assert_like_mesa(lambda gl: ladders(gl, points=window([(5.3, 5.2), (6.4, 6.3), (7.3, 7.2)])))


def test_enabled_clip_distances_come_from_the_geometry_shader():
    def drawing(gl):
        gl.glEnable(gl.GL_CLIP_DISTANCE1)
        ladders(gl, margin=0.6)

    whole = render(ladders).drawn
    assert assert_like_mesa(drawing, outliers=2).drawn < whole
    assert render(lambda gl: ladders(gl, margin=0.6)).drawn == whole


def test_point_sizes_come_from_the_geometry_shader():
    def drawing(gl):
        gl.glEnable(gl.GL_PROGRAM_POINT_SIZE)
        ladders(gl, "points")

    assert len(assert_like_mesa(drawing).drawn) > 100


def test_a_stipple_runs_on_through_an_emitted_strip():
    path = window([(1.5, 4.5), (6.5, 4.5), (13.5, 4.5), (30.5, 4.5)])
    geometry = """layout(lines_adjacency) in; layout(line_strip, max_vertices = 8) out;
        void main() {
            for (int i = 0; i < 8; i++) {
                gl_Position = gl_in[i % 4].gl_Position + vec4(0, i / 4, 0, 0);
                EmitVertex();
                if (i == 3) EndPrimitive();
            }
        }"""

    def drawing(gl):
        use(gl, VERTEX, geometry, "out vec4 color; void main() { color = vec4(1); }")
        gl.glEnable(gl.GL_LINE_STIPPLE)
        gl.glLineStipple(1, 0x00FF)
        draw(gl, path, mode="LINES_ADJACENCY")

    expected = {(1 + i, y) for i in range(29) for y in (4, 20) if i % 16 < 8}
    assert render(drawing).drawn == expected


OLD_VERTEX = """void main() {
        gl_Position = gl_Vertex;
        gl_FrontColor = gl_Color;
        gl_TexCoord[1] = gl_Vertex * 2;
    }"""
OLD_GEOMETRY = """layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
    uniform sampler2D tint;
    void main() {
        for (int i = 0; i < 3; i++) {
            gl_ClipVertex = gl_in[i].gl_Position;
            gl_Position = gl_ModelViewProjectionMatrix * gl_in[i].gl_Position;
            gl_FrontColor = gl_in[i].gl_FrontColor * 2;
            gl_BackColor = texelFetch(tint, ivec2(i % 2, 0), 0);
            gl_TexCoord[0] = gl_in[i].gl_TexCoord[1];
            EmitVertex();
        }
    }"""


def old_triangles(gl):
    gl.glUniform1i(gl.glGetUniformLocation(use(gl, OLD_VERTEX, OLD_GEOMETRY), "tint"), 1)
    for unit in (gl.GL_TEXTURE1, gl.GL_TEXTURE0):
        gl.glActiveTexture(unit)
        texture(gl, [[(255, 200, 100, 255), (90, 255, 255, 255)]])
    gl.glScalef(0.9, 0.9, 1)
    gl.glBegin(gl.GL_TRIANGLES)
    for i, vertex in enumerate([(-1, -1), (0.1, -0.9), (-0.9, 1), (1, -1), (0.1, 0.9), (0.9, 1)]):
        gl.glColor3f(0.2 * i, 0.7, 0.4)
        gl.glVertex2f(*vertex)
    gl.glEnd()


def test_fixed_function_colours_textures_and_clips_what_is_emitted():
    def drawing(gl):
        gl.glEnable(gl.GL_VERTEX_PROGRAM_TWO_SIDE)
        gl.glEnable(gl.GL_TEXTURE_2D)
        gl.glClipPlane(gl.GL_CLIP_PLANE0, (0, -1, 0, 0.5))
        gl.glEnable(gl.GL_CLIP_PLANE0)
        old_triangles(gl)

    assert_like_mesa(drawing, color=2, outliers=2)


def test_flat_shading_applies_to_what_is_emitted():
    def drawing(gl):
        gl.glShadeModel(gl.GL_FLAT)
        old_triangles(gl)

    ours = render(drawing, backend="reference").color.reshape(-1, 4)
    assert np.unique(ours, axis=0)[1:].tolist() == [[204, 255, 204, 255], [255, 255, 204, 255]]


def test_edge_flags_do_not_reach_emitted_triangles():
    def outlines(flag):
        def drawing(gl):
            gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)
            gl.glEdgeFlag(flag)
            old_triangles(gl)

        return render(drawing, backend="reference").drawn

    assert outlines(False) == outlines(True) != set()


def test_a_bitmap_passes_the_geometry_shader_by():
    def drawing(gl):
        use(gl, OLD_VERTEX, OLD_GEOMETRY)
        gl.glRasterPos2f(0, 0)
        gl.glBitmap(1, 1, 0, 0, 0, 0, b"\x80\0\0\0")

    assert render(drawing, backend="reference").drawn == {(16, 16)}


ADJACENT = ["LINES", "LINE_STRIP", "TRIANGLES", "TRIANGLE_STRIP"]


@pytest.mark.parametrize("mode", ADJACENT)
def test_without_a_geometry_shader_adjacent_vertices_are_skipped(mode):
    random = np.random.default_rng(1)
    points, colors = window(random.uniform(0, 32, (12, 2))), random.uniform(0.2, 1, (12, 4))
    own = {"LINES": [1, 2, 5, 6, 9, 10], "LINE_STRIP": range(1, 11)}.get(mode, range(0, 12, 2))

    def drawing(name, indices):
        def run(gl):
            use_program(gl)
            attribute(gl, 0, points)
            attribute(gl, 1, colors)
            upload(gl, gl.GL_ELEMENT_ARRAY_BUFFER, np.zeros(12, np.uint16))
            gl.glBufferSubData(gl.GL_ELEMENT_ARRAY_BUFFER, 0, 11 - np.uint16(indices))
            gl.glDrawElements(enum(gl, name), len(indices), gl.GL_UNSIGNED_SHORT, None)

        return render(run).color

    expected = drawing(mode, own)
    assert expected.any()
    assert (drawing(f"{mode}_ADJACENCY", range(12)) == expected).all()


def test_queries_count_what_is_emitted(either):
    with counting(either, "PRIMITIVES_GENERATED") as generated:
        ladders(either)
        ladders(either, "line_strip")
    assert generated == [3 * (4 + 2) + 3 * (5 + 3)]


def test_rasterizer_discard_stops_draws_and_clears():
    def drawing(gl):
        gl.glEnable(gl.GL_RASTERIZER_DISCARD)
        gl.glClearColor(1, 1, 1, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glRectf(-1, -1, 1, 1)
        draw(gl)
        ladders(gl)

    assert not render(drawing, backend="reference").drawn
