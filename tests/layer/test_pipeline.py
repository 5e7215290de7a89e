from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest

import glsim
from glsim import (
    BlendState,
    DepthStencilState,
    Mesh,
    Pipeline,
    RasterState,
    Shader,
    StencilFace,
    Texture,
    VertexAttribute,
    gl,
)
from glsim.errors import NoContext
from glsim.gl.entry import current
from tests.layer import props
from tests.support import harness

DEPTH = DepthStencilState(depth_test=True)
COUNTING = StencilFace(depth_pass="incr")
OVER = {"enabled": True, "source_rgb": "src_alpha", "destination_rgb": "one_minus_src_alpha"}


def depth_calls():
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glEnable(gl.GL_CULL_FACE)
    gl.glFrontFace(gl.GL_CW)


def blend_calls():
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ONE, gl.GL_ZERO)
    gl.glColorMask(True, False, True, True)


def stencil_calls():
    gl.glEnable(gl.GL_STENCIL_TEST)
    gl.glStencilOpSeparate(gl.GL_FRONT, gl.GL_KEEP, gl.GL_KEEP, gl.GL_INCR)
    gl.glEnable(gl.GL_COLOR_LOGIC_OP)
    gl.glLogicOp(gl.GL_XOR)


def wireframe_calls():
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)
    gl.glEnable(gl.GL_POLYGON_OFFSET_LINE)
    gl.glPolygonOffset(2, 300)


EQUIVALENTS = {
    depth_calls: {
        "raster": RasterState(cull=glsim.Faces.BACK, front_is_clockwise=True),
        "depth_stencil": DEPTH,
    },
    blend_calls: {"blend": BlendState(**OVER, color_mask=0b1101)},
    stencil_calls: {
        "depth_stencil": DepthStencilState(stencil_test=True, front=COUNTING),
        "blend": BlendState(logic_op=gl.GL_XOR),
    },
    wireframe_calls: {
        "raster": RasterState(front_mode="line", back_mode="line"),
        "depth_stencil": DEPTH,
        "polygon_offset": (2, 300),
    },
}


@pytest.mark.parametrize("calls", EQUIVALENTS)
def test_a_pipeline_is_the_state_and_draws_the_bytes_of_its_gl_calls(calls):
    states = []

    def by_pipeline(gl):
        pipeline = Pipeline(props.tinted(), props.LAYOUT, **EQUIVALENTS[calls])
        props.scattered().render(pipeline)
        states.append(pipeline.state)

    def by_calls(gl):
        props.set_up_scatter(gl)
        calls()
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 30)
        states.append(current.state.queue.commands[-1].pipeline)

    props.assert_same(harness.render(by_pipeline), harness.render(by_calls))
    assert states[0][1:] == states[1][1:]


@pytest.mark.parametrize("samples", [1, 4])
def test_smooth_lines_are_those_of_the_gl_call(samples):
    with glsim.Context(32, 32, backend="reference", samples=samples) as context:
        shader, raster = props.tinted(), RasterState(smooth_lines=True)
        pipeline = Pipeline(shader, props.LAYOUT, raster, topology="lines", samples=samples)
        shader["tint"] = (1, 0, 1, 1)
        props.scattered().render(pipeline)
        ours = context.color()

        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        props.set_up_scatter(gl)
        program = gl.glGetIntegerv(gl.GL_CURRENT_PROGRAM)
        gl.glUniform4f(gl.glGetUniformLocation(program, "tint"), 1, 0, 1, 1)
        gl.glEnable(gl.GL_LINE_SMOOTH)
        gl.glDrawArrays(gl.GL_LINES, 0, 30)
        assert ours.any()
        np.testing.assert_array_equal(ours, context.color())


@pytest.mark.parametrize(
    "fields",
    [
        {"depth_stencil": DEPTH},
        {"raster": RasterState(front_mode="line", back_mode="point"), "blend": BlendState(**OVER)},
        {"topology": "line_strip", "depth_stencil": DEPTH},
    ],
)
def test_a_draw_never_compiles(fields):
    pixels, small, large = np.full((4, 4), 200, np.uint8), props.scattered(6), props.scattered(900)
    shader = props.textured(Texture(pixels))
    with glsim.Context(32, 32, backend="compute") as context:
        context.backend.device.compile.cache_clear()  # of the kernels that other tests compiled
        pipeline = Pipeline(shader, props.LAYOUT, **fields)
        built = context.statistics.compiles
        assert built > 0

        for capability in (gl.GL_LINE_STIPPLE, gl.GL_ALPHA_TEST, gl.GL_CLIP_PLANE0):
            gl.glEnable(capability)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        for flush in (gl.glFlush, lambda: None):
            for options in ({}, {"mipmaps": False}, {"filter": "nearest", "mipmaps": False}):
                shader["image"] = Texture(pixels, **options)
                for mesh in (small, large):
                    mesh.render(pipeline)
                    flush()
        gl.glBeginQuery(gl.GL_SAMPLES_PASSED, gl.glGenQueries(1))
        large.render(pipeline)
        assert context.color().any()
        assert context.statistics.compiles == built

    with glsim.Context(32, 32, backend="compute") as context:
        large.render(pipeline)
        assert context.statistics.compiles == 0


def test_making_a_pipeline_draws_nothing(context):
    props.screen((1, 2, 3, 4)).render(props.tinted())
    Pipeline(props.tinted(), props.LAYOUT, depth_stencil=DEPTH)
    assert (context.color() == (1, 2, 3, 4)).all()
    assert context.statistics.draws == 1


def test_a_pipeline_is_immutable(context):
    formats = ["rgba8"]
    pipeline = Pipeline(props.tinted(), list(props.LAYOUT), color_formats=formats)
    formats.clear()
    assert (pipeline.color_formats, pipeline.layout) == (("rgba8",), props.LAYOUT)
    with pytest.raises(FrozenInstanceError):
        pipeline.samples = 4


def test_a_pipeline_needs_a_context():
    with pytest.raises(NoContext, match="A Pipeline needs a current context"):
        Pipeline(props.tinted(), props.LAYOUT)


def test_a_binding_belongs_to_its_context(context):
    mesh = props.screen((1, 2, 3, 4))
    Pipeline(props.tinted(), mesh.layout, blend=BlendState(color_mask=0b0110)).bind()
    with glsim.Context(1, 1, backend="reference"), pytest.raises(TypeError, match="is bound"):
        mesh.render()
    mesh.render()
    assert (context.color() == (0, 2, 3, 0)).all()


def with_input(declaration, use):
    vertex = f"#version 330\nin {declaration} color; void main() {{ gl_Position = vec4({use}); }}"
    return Shader(vertex, "#version 330\nvoid main() {}")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"depth_stencil": DEPTH, "depth_format": None}, "depth_test` .* `depth_format` is None"),
        (
            {"depth_stencil": DepthStencilState(stencil_test=True), "depth_format": "depth24"},
            "stencil_test` .* `depth_format` is 'depth24'",
        ),
        (
            {"blend": BlendState(**OVER), "color_formats": ["rgba8", "r32i"]},
            r"`blend.enabled` .* `color_formats\[1\]` .* holds integers",
        ),
        ({"color_formats": ["rgba8ui"]}, r"`shader` writes floats .* `color_formats\[0\]`"),
        ({"layout": [VertexAttribute.position]}, "`shader` has the input `color`, which `layout`"),
        (
            {"shader": with_input("ivec4", "color")},
            "`shader` .* ivec4, but `layout` gives it floats",
        ),
        (
            {"shader": with_input("mat4", "color[1]")},
            "`shader` .* mat4, but an attribute of `layout`",
        ),
        (
            {"blend": BlendState(source_rgb="zero")},
            "`blend.source_rgb` is set, but `blend.enabled`",
        ),
        ({"depth_stencil": DepthStencilState(compare="equal")}, "compare` is set, .*depth_test`"),
        ({"depth_stencil": DepthStencilState(back=COUNTING)}, "back` is set, .*stencil_test`"),
        (
            {"blend": BlendState(enabled=True, logic_op="xor")},
            "`blend.enabled` .* `blend.logic_op`",
        ),
        ({"blend": BlendState(alpha_to_coverage=True)}, "alpha_to_coverage` .* `samples` is 1"),
        ({"blend": BlendState(enabled=True, source_rgb="src1_color")}, "source_rgb` .* `shader`"),
        ({"texture_formats": {"image": "rgba8"}}, "`texture_formats` .* `shader` uses no such"),
        (
            {"raster": RasterState(cull="rear")},
            "`raster.cull` is 'rear', .* 'none', 'front', 'back'",
        ),
        ({"raster": RasterState(cull=glsim.Compare.LESS)}, "`raster.cull` is <Compare.LESS"),
        ({"raster": RasterState(depth_clamp="no")}, "`raster.depth_clamp` is 'no'"),
        ({"raster": DEPTH}, "`raster` must be a RasterState"),
        ({"blend": BlendState(color_mask=16)}, "`blend.color_mask` is 16"),
        ({"color_formats": "rgba8"}, "`color_formats` must be a list"),
        ({"color_formats": ["bgra"]}, r"`color_formats\[0\]` is 'bgra'"),
        ({"depth_format": "depth8"}, "`depth_format` is 'depth8'"),
        ({"samples": 2}, "`samples` is 2"),
        ({"topology": "polygon"}, "`topology` is 'polygon'"),
        ({"polygon_offset": 1}, "`polygon_offset` is 1"),
    ],
)
def test_an_error_names_the_fields_that_conflict(context, fields, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Pipeline(**{"shader": props.tinted(), "layout": props.LAYOUT, **fields})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"color_formats": ["rgba32f"]}, r"`color_formats` is \['rgba32f'\], .* has \['rgba8'\]"),
        ({"depth_format": None}, "`depth_format` is None, .* has 'depth24_stencil8'"),
        ({"samples": 4}, "`samples` is 4, but the target that is bound has 1"),
        ({"layout": props.LAYOUT[::-1]}, "pipeline's `layout` .* the mesh's `layout`"),
        ({"topology": "lines"}, "`primitive` is 'triangles', but the pipeline's `topology`"),
    ],
)
def test_a_draw_is_refused_unless_it_is_the_one_declared(fields, message):
    with glsim.Context(2, 2, backend="reference") as context:
        pipeline = Pipeline(**{"shader": props.tinted(), "layout": props.LAYOUT, **fields})
        for _ in range(2):
            with pytest.raises(ValueError, match=message):
                props.screen().render(pipeline, "triangles")
        assert context.statistics.draws == 0


def test_the_target_is_checked_again_when_it_changes(context):
    mesh, pipeline = props.screen(), Pipeline(props.tinted(), props.LAYOUT)
    mesh.render(pipeline)
    gl.glDrawBuffer(gl.GL_NONE)
    with pytest.raises(ValueError, match=r"has \[\]"):
        mesh.render(pipeline)
    mesh.render(replace(pipeline, color_formats=[]))


def test_a_texture_needs_the_format_that_was_declared():
    shader, mesh = props.textured(Texture(np.full((1, 1), 0.2))), props.screen()
    with glsim.Context(1, 1, backend="reference") as context:
        pipeline = Pipeline(shader, mesh.layout)
        with pytest.raises(ValueError, match=r"has 'rgba8' for `image`, .* of 'rgba32f'"):
            mesh.render(pipeline)
        mesh.render(replace(pipeline, texture_formats={"image": "rgba32f"}))
        assert (context.color() == (51, 51, 51, 255)).all()


def test_a_layout_may_have_attributes_that_the_shader_ignores(context):
    mesh = Mesh(VertexAttribute.mix_color, *props.LAYOUT, max_vertices=4)
    mesh.set_vertices(mix_color=(9, 9, 9, 9), position=props.CORNERS, color=(1, 2, 3, 4))
    mesh.render(Pipeline(props.tinted(), mesh.layout, topology="triangle_strip"))
    assert (context.color() == (1, 2, 3, 4)).all()


def test_a_multisampled_pipeline_covers_samples_without_compiling():
    mesh = props.screen()
    with glsim.Context(2, 2, backend="compute", samples=4) as context:
        pipeline = Pipeline(props.tinted(), mesh.layout, samples=4)
        built = context.statistics.compiles
        mesh.render(pipeline, count=3)
        assert context.statistics.compiles == built
        assert context.color()[..., 0].tolist() == [[128, 0], [255, 128]]


def test_a_pipeline_draws_to_the_framebuffer_object_that_it_declared(context):
    fragment = "#version 330\nout ivec2 pair; void main() { pair = ivec2(-7, 100000); }"
    mesh, shader, target = props.screen(), Shader(props.VERTEX, fragment), gl.GL_RENDERBUFFER
    pipeline = Pipeline(shader, mesh.layout, color_formats=["rg32i"], depth_format=None)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, gl.glGenFramebuffers(1))
    gl.glBindRenderbuffer(target, buffer := gl.glGenRenderbuffers(1))
    gl.glRenderbufferStorage(target, gl.GL_RG32I, 4, 4)
    gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, target, buffer)
    built = context.statistics.compiles
    mesh.render(pipeline)
    assert context.statistics.compiles == built
    pixel = gl.glReadPixels(1, 1, 1, 1, gl.GL_RGBA_INTEGER, gl.GL_INT)
    assert pixel.ravel().tolist() == [-7, 100000, 0, 1]
