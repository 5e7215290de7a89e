"""Four samples to a pixel."""

import numpy as np
import pytest

import glsim
from tests.framebuffers.helpers import (
    TRIANGLE,
    attach,
    bits,
    blit,
    clear,
    colors_in,
    fill,
    framebuffer,
    read,
    refused,
    triangle,
)
from tests.support import classic, harness
from tests.support.drawing import enum
from tests.support.harness import SIZE, assert_like_mesa

WHOLE = (0, 0, *SIZE)


def resolve(gl, name, internal="RGBA8", **options):
    blit(gl, name, framebuffer(gl, internal))
    pixels = read(gl, **options)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, name)
    return pixels


def crossing_triangles(gl):
    gl.glEnable(gl.GL_DEPTH_TEST)
    triangle(gl, 1, 0.5, 0, 1)
    gl.glColor4f(0, 0.5, 1, 1)
    classic.block(gl, "TRIANGLES", [(-x, y, -z) for x, y, z in TRIANGLE])


def through_samples(drawing, depth="DEPTH24_STENCIL8", mask="COLOR STENCIL"):
    def wrapped(gl):
        name = framebuffer(gl, "RGBA8", depth=depth, size=SIZE, samples=4)
        drawing(gl)
        blit(gl, name, 0, WHOLE, mask=mask)

    return wrapped


def test_edges_and_intersections_resolve_as_on_mesa():
    frame = assert_like_mesa(through_samples(crossing_triangles), outliers=2)
    assert set(frame.color[..., 3].ravel().tolist()) == {0, 64, 128, 191, 255}


def test_with_multisampling_off_every_sample_gets_what_a_plain_pixel_would():
    def drawing(gl):
        gl.glDisable(gl.GL_MULTISAMPLE)
        crossing_triangles(gl)

    ours = harness.render(through_samples(drawing, mask="COLOR DEPTH"))
    plain = harness.render(crossing_triangles)
    assert (ours.color == plain.color).all()
    assert (ours.depth == plain.depth).all()


def test_reversed_float_depth_resolves_to_the_first_sample(either):
    gl = either
    name = framebuffer(gl, "RGBA8", depth="DEPTH32F_STENCIL8", samples=4)
    gl.glClipControl(gl.GL_LOWER_LEFT, gl.GL_ZERO_TO_ONE)
    gl.glClearDepth(0)
    gl.glClear(bits(gl))
    classic.enable(gl, "DEPTH_TEST STENCIL_TEST SAMPLE_MASK")
    gl.glDepthFunc(gl.GL_GEQUAL)
    gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_REPLACE)
    for sample, z in enumerate((2.0**-30, 0.25, 0.5, 0.75)):
        gl.glSampleMaski(0, 1 << sample)
        gl.glStencilFunc(gl.GL_ALWAYS, 10 + sample, 255)
        fill(gl, z, 0, 0, 1, z=z)
    gl.glDisable(gl.GL_SAMPLE_MASK)
    plain = framebuffer(gl, "RGBA8", depth="DEPTH32F_STENCIL8")
    blit(gl, name, plain, mask="COLOR DEPTH STENCIL")
    assert colors_in(read(gl)) == {(96, 0, 0, 255)}
    assert (read(gl, "DEPTH_COMPONENT", "f") == 2.0**-30).all()
    assert (read(gl, "STENCIL_INDEX") == 10).all()


def test_the_largest_float_survives_a_resolve(gl):
    largest = float(np.finfo(np.float32).max)
    name = framebuffer(gl, "RGBA32F", samples=4)
    clear(gl, largest, -largest, 0.25, 1)
    assert colors_in(resolve(gl, name, "RGBA32F", dtype="f")) == {(largest, -largest, 0.25, 1)}


COVERAGE = {  # red and alpha after a resolve
    "SAMPLE_COVERAGE": (191, 48),
    "SAMPLE_MASK": (128, 32),
    "SAMPLE_ALPHA_TO_COVERAGE": (64, 16),
    "SAMPLE_ALPHA_TO_ONE": (255, 255),
    "SAMPLE_ALPHA_TO_COVERAGE SAMPLE_ALPHA_TO_ONE": (64, 64),
}


def test_coverage_operations_act_only_while_multisampling(plainly):
    gl = plainly
    gl.glSampleCoverage(0.25, True)
    gl.glSampleMaski(0, 0b0101)
    for enabled, expected in COVERAGE.items():
        name = framebuffer(gl, "RGBA8", samples=4)
        classic.enable(gl, enabled)
        fill(gl, 1, 0, 0, 0.25)
        assert np.abs(resolve(gl, name)[..., ::3] - np.array(expected)).max() <= 1, enabled
        gl.glDisable(gl.GL_MULTISAMPLE)
        fill(gl, 1, 0, 0, 0.25)
        assert colors_in(resolve(gl, name)) == {(255, 0, 0, 64)}, enabled
        gl.glEnable(gl.GL_MULTISAMPLE)
        framebuffer(gl, "RGBA8")
        fill(gl, 1, 0, 0, 0.25)
        assert colors_in(read(gl)) == {(255, 0, 0, 64)}, enabled
        classic.disable(gl, enabled)


def test_a_shader_reads_each_sample_of_a_texture_at_its_stated_position(either):
    gl, target = either, either.GL_TEXTURE_2D_MULTISAMPLE
    name = gl.glGenTextures(1)
    gl.glBindTexture(target, name)
    gl.glTexImage2DMultisample(target, 3, gl.GL_RGBA8, 8, 8, True)
    assert gl.glGetTexLevelParameteriv(target, 0, gl.GL_TEXTURE_SAMPLES) == 4
    framebuffer(gl)
    attach(gl, name, 0, "TEXTURE_2D_MULTISAMPLE")
    clear(gl, 0, 0, 0, 0)
    gl.glRectf(-1, -1, 0.75 / 4, 0.5 / 4)  # to (0.75, 0.5) within pixel (4, 4)
    positions = np.zeros((4, 2), np.float32)
    for index, position in enumerate(positions):
        gl.glGetMultisamplefv(gl.GL_SAMPLE_POSITION, index, position)
    framebuffer(gl, "RGBA8")
    source = """#version 150
    uniform sampler2DMS image; out vec4 color;
    void main() {
        for (int i = 0; i < 4; i++) color[i] = texelFetch(image, ivec2(gl_FragCoord.xy), i).r;
    }"""
    classic.program_of(gl, fragment=source)
    classic.square(gl)
    samples = read(gl) == 255
    assert (samples[0, 4] == (positions[:, 0] < 0.75)).all()
    assert (samples[4, 0] == (positions[:, 1] < 0.5)).all()


def test_a_centroid_varying_stays_within_its_triangle(gl):
    for qualifier, strays in (("", True), ("centroid", False)):
        name = framebuffer(gl, "RGBA8", samples=4)
        classic.program_of(
            gl,
            f"""#version 130
            {qualifier} out vec3 weights;
            void main() {{ gl_Position = gl_Vertex; weights = gl_Normal; }}""",
            f"""#version 130
            {qualifier} in vec3 weights;
            void main() {{ gl_FragColor = vec4(lessThan(weights, vec3(-1e-3)), 1); }}""",
        )
        classic.block(gl, "TRIANGLES", TRIANGLE, Normal3fv=np.eye(3).tolist())
        assert resolve(gl, name)[..., :3].any() == strays


def test_a_blit_between_multisampled_buffers_keeps_each_sample(checked):
    gl = checked
    source = framebuffer(gl, "RGBA8", samples=4)
    triangle(gl, 1, 1, 1, 1)
    destination = framebuffer(gl, "RGBA8", samples=4)
    blit(gl, source, destination, (0, 0, 4, 8), (4, 0, 8, 8))
    for name in (source, destination):  # this erases the first sample, and leaves the others
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, name)
        gl.glEnable(gl.GL_SAMPLE_MASK)
        gl.glSampleMaski(0, 1)
        fill(gl, 0, 0, 0, 0)
    assert (resolve(gl, destination)[:, 4:] == resolve(gl, source)[:, :4]).all()
    assert len(colors_in(resolve(gl, destination))) == 4


def test_samples_take_the_place_of_a_line_s_smoothing(gl):
    pictures = []
    for switch in (gl.glDisable, gl.glEnable):
        name = framebuffer(gl, "RGBA8", samples=4)
        switch(gl.GL_LINE_SMOOTH)
        classic.block(gl, "LINES", TRIANGLE[:2])
        pictures.append(resolve(gl, name))
    assert pictures[0].any()
    assert (pictures[0] == pictures[1]).all()


@pytest.mark.parametrize(("samples", "side", "alpha"), [(4, 4, 64), (0, 2, 255)])
def test_a_point_below_the_threshold_fades_only_while_multisampling(gl, samples, side, alpha):
    name = framebuffer(gl, "RGBA8", samples=samples)
    gl.glPointSize(2)
    gl.glPointParameterf(gl.GL_POINT_FADE_THRESHOLD_SIZE, 4)
    classic.block(gl, "POINTS", [(0, 0)])
    pixels = resolve(gl, name)
    assert pixels[pixels[..., 0] > 0].tolist() == [[255, 255, 255, alpha]] * side**2


def test_a_multisampled_object_must_be_resolved_before_it_is_read(plainly):
    framebuffer(plainly, "RGBA8", samples=4)
    with refused(plainly, "INVALID_OPERATION", "Resolve it with glBlitFramebuffer"):
        read(plainly)


def test_a_proxy_says_whether_a_multisample_texture_would_fit(plainly):
    gl, proxy = plainly, enum(plainly, "PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY")
    for samples, width in ((4, 8), (64, 0)):
        gl.glTexImage3DMultisample(proxy, samples, gl.GL_RGBA8, 8, 8, 2, True)
        assert gl.glGetTexLevelParameteriv(proxy, 0, gl.GL_TEXTURE_WIDTH) == width


def test_a_multisampled_context_reads_as_a_resolved_framebuffer_object_does():
    def drawing(gl):
        gl.glEnable(gl.GL_STENCIL_TEST)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_INCR)
        crossing_triangles(gl)

    expected = harness.render(through_samples(drawing, mask="COLOR DEPTH STENCIL"))
    with glsim.Context(*SIZE, backend=harness.default_backend, samples=4) as context:
        gl = glsim.gl
        assert gl.glGetIntegerv(gl.GL_SAMPLES) == 4
        gl.glClear(bits(gl))
        drawing(gl)
        context.swap_buffers()
        assert all(map(np.array_equal, harness.read_frame(gl), expected))
        assert (context.color() == expected.color[::-1]).all()
        assert (context.stencil() == expected.stencil[::-1]).all()
        assert np.allclose(context.depth(), expected.depth[::-1] / harness.DEPTH_MAX)


def test_pixel_operations_take_resolved_colours_from_a_multisampled_context():
    with glsim.Context(8, 8, backend="reference", samples=4) as context:
        gl = glsim.gl
        triangle(gl, 1, 1, 1, 1)
        before = context.color()
        gl.glAccum(gl.GL_LOAD, 1)
        gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, 0, 0, 8, 8, 0)
        gl.glWindowPos2i(4, 0)
        gl.glCopyPixels(0, 0, 4, 8, gl.GL_COLOR)
        assert (context.color() == np.tile(before[:, :4], (1, 2, 1))).all()
        gl.glAccum(gl.GL_RETURN, 1)
        assert (context.color() == before).all()
        copied = gl.glGetTexImage(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
        assert bytes(copied) == before[::-1].tobytes()
        context.resize(3, 2)
        assert context.color().shape == (2, 3, 4)
