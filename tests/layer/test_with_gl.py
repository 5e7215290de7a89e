"""What the layer reads of OpenGL's state, and that it leaves all of it alone."""

import inspect

import numpy as np
import pytest

import glsim
from glsim import BlendState, Mesh, Pipeline, RasterState, Shader, Texture, VertexAttribute, gl
from tests.layer import props
from tests.support import drawing, harness


def test_a_shader_draws_under_the_contexts_state_and_a_pipeline_under_its_own(context):
    mesh, shader = props.screen((10, 20, 30, 40)), props.tinted()
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE)
    mesh.render(shader)
    mesh.render(shader)
    assert (context.color() == (20, 40, 60, 80)).all()
    gl.glEnable(gl.GL_ALPHA_TEST)
    gl.glAlphaFunc(gl.GL_NEVER, 0)
    mesh.render(Pipeline(shader, mesh.layout))
    assert (context.color() == (10, 20, 30, 40)).all()


def test_a_pipeline_follows_the_viewport_scissor_and_blend_colour(context):
    mesh, blend = props.screen(), BlendState(enabled=True, source_rgb="constant_color")
    pipeline = Pipeline(props.tinted(), mesh.layout, blend=blend)
    gl.glEnable(gl.GL_SCISSOR_TEST)
    gl.glScissor(0, 0, 4, 1)
    for x, red in ((1, 0.2), (2, 0.4)):
        gl.glViewport(x, 0, 1, 4)
        gl.glBlendColor(red, 0, 0, 0)
        mesh.render(pipeline)
    assert context.color()[::-1, :, 0].tolist() == [[0, 51, 102, 0], *[[0] * 4] * 3]


def test_gl_draws_are_the_same_after_the_layers_draws_and_errors():
    def draw(gl, disturb):
        props.set_up_scatter(gl)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_POLYGON_OFFSET_FILL)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 15)
        if disturb:
            unseen = props.screen()
            unseen.set_indices([0, 0, 0])
            shader = props.tinted()
            shader["tint"] = (0, 0, 0, 0)
            raster, blend = RasterState(cull="front_and_back"), BlendState(color_mask=0)
            pipeline = Pipeline(shader, props.LAYOUT, raster, blend=blend, polygon_offset=(9, 9))
            pipeline.bind()
            unseen.render()
            unseen.render(props.textured(Texture(np.zeros((1, 1), np.uint8))))
            with pytest.raises(ValueError, match="has no texture"):
                unseen.render(Pipeline(Shader(props.VERTEX, props.TEXTURED), props.LAYOUT, raster))
        gl.glDrawArrays(gl.GL_TRIANGLES, 15, 15)

    frames = [
        harness.render(lambda gl, disturb=disturb: draw(gl, disturb), backend="reference")
        for disturb in (True, False)
    ]
    props.assert_same(*frames)


def test_a_mesh_keeps_its_place_between_blocks_that_would_merge():
    mesh, shader = props.screen((0, 255, 0, 255)), props.tinted()
    with glsim.Context(2, 1, backend="reference") as context:
        gl.glRectf(-1, -1, 1, 1)
        mesh.render(shader)
        gl.glRectf(0, -1, 1, 1)
        assert context.color()[0, :, 0].tolist() == [0, 255]


def test_a_shader_reads_the_built_in_inputs_and_matrices():
    mesh = Mesh(VertexAttribute("gl_Vertex", 3), max_vertices=4)
    mesh.set_vertices(gl_Vertex=props.CORNERS)
    shader = Shader(
        "void main() { gl_Position = ftransform(); }", "void main() { gl_FragColor = vec4(1); }"
    )
    with glsim.Context(2, 1, backend="reference") as context:
        gl.glTranslatef(1, 0, 0)
        mesh.render(Pipeline(shader, mesh.layout, topology="triangle_strip"))
        assert context.color()[0, :, 0].tolist() == [0, 255]


@pytest.mark.parametrize(
    ("enter", "message"),
    [
        (lambda: gl.glBegin(gl.GL_POINTS), "between glBegin and glEnd"),
        (lambda: gl.glNewList(1, gl.GL_COMPILE), "display list"),
        (lambda: (gl.glSelectBuffer(8), gl.glRenderMode(gl.GL_SELECT)), "GL_RENDER"),
    ],
)
def test_a_mode_that_cannot_take_a_mesh_says_so(enter, message):
    with glsim.Context(1, 1, backend="reference"):
        enter()
        with pytest.raises(glsim.Error, match=message):
            props.screen().render(props.tinted())


def test_a_recording_gives_the_line_that_drew_a_mesh(context):
    mesh, shader = props.screen(), props.textured(Texture(np.ones((1, 1), np.uint8)))
    with context.record() as frame:
        mesh.render(shader)
        line = inspect.currentframe().f_lineno - 1
    (draw,) = frame.draws
    assert (draw.call, draw.file, draw.line) == ("Mesh.render", __file__, line)
    assert "fixed function" not in str(draw.describe())


def test_a_mesh_obeys_conditional_rendering(context):
    mesh, shader, query = props.screen(), props.tinted(), gl.glGenQueries(1)
    for count, expected in ((0, 0), (6, 255)):
        gl.glBeginQuery(gl.GL_SAMPLES_PASSED, query)
        mesh.render(shader, count=count)
        gl.glEndQuery(gl.GL_SAMPLES_PASSED)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glBeginConditionalRender(query, gl.GL_QUERY_WAIT)
        mesh.render(shader)
        gl.glEndConditionalRender()
        assert (context.color() == expected).all()


def test_a_uniform_block_reads_the_binding_point_that_it_is_given():
    fragment = drawing.fragment("color = tint;", "layout(std140) uniform Look { vec4 tint; };")
    shader = Shader(props.VERTEX, fragment)
    with glsim.Context(1, 1, backend="reference") as context:
        pipeline = Pipeline(shader, props.LAYOUT)
        for point, shade in ((2, 0.2), (5, 0.4)):
            gl.glBindBufferBase(gl.GL_UNIFORM_BUFFER, point, gl.glGenBuffers(1))
            gl.glBufferData(gl.GL_UNIFORM_BUFFER, [shade] * 4, gl.GL_STATIC_DRAW)
        for point, expected in ((2, 51), (5, 102)):
            shader["Look"] = point
            props.screen().render(pipeline)
            assert (context.color() == expected).all()


def test_a_scene_draws_a_mesh_in_each_view(context):
    mesh, shader = props.screen(), props.tinted()
    with glsim.Scene() as scene:
        mesh.render(Pipeline(shader, mesh.layout))
    views = scene.render({"tint": np.array([[0.2] * 4, [0.4] * 4])}, outputs=("color",))
    assert np.unique(views.color.reshape(2, -1), axis=1).tolist() == [[51], [102]]
