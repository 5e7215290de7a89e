"""Each program is run with and without one mistake."""

import numpy as np
import pytest

import glsim
from glsim import gl
from tests.support.drawing import FULL_SCREEN, attribute, fragment, texture, upload, use_program
from tests.support.lines import this_line

TWO_TEXTURES = fragment(
    "color = tint * bias * (texture(base, value.xy) + texture(detail, value.xy)) + lights[1].on;",
    "uniform sampler2D base, detail; uniform vec4 tint; uniform float bias = 0.0;"
    "struct Light { float on; }; uniform Light lights[2];",
)
TEXELS = np.full((2, 2, 4), 255)


def with_shaders(mistake):
    program = use_program(gl, fragment=TWO_TEXTURES)
    texture(gl, TEXELS)
    if mistake != "active texture":
        gl.glActiveTexture(gl.GL_TEXTURE1)
    texture(gl, TEXELS, min_filter="LINEAR_MIPMAP_LINEAR")
    if mistake != "mipmaps":
        gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    if mistake != "sampler":
        gl.glUniform1i(gl.glGetUniformLocation(program, "detail"), 1)
    if mistake != "uniform":
        gl.glUniform4f(gl.glGetUniformLocation(program, "tint"), 0, 0, 0, 0)
    gl.glUniform1f(gl.glGetUniformLocation(program, "lights[0].on"), 1)
    attribute(gl, 0, np.add(FULL_SCREEN, 3 * (mistake == "clipped")) * (mistake != "flat"))
    upload(gl, gl.GL_ARRAY_BUFFER, np.zeros((6, 4), np.float32))
    gl.glVertexAttribPointer(1, 4, gl.GL_FLOAT, False, 0, None)
    if mistake != "attribute":
        gl.glEnableVertexAttribArray(1)


def with_fixed_function(mistake):
    texture(gl, TEXELS)
    gl.glEnable(gl.GL_TEXTURE_2D)
    if mistake != "active texture":
        gl.glActiveTexture(gl.GL_TEXTURE1)
    texture(gl, TEXELS, min_filter="LINEAR_MIPMAP_LINEAR" if mistake == "mipmaps" else "LINEAR")
    gl.glActiveTexture(gl.GL_TEXTURE1)
    gl.glEnable(gl.GL_TEXTURE_2D)
    gl.glTranslatef(3 * (mistake == "clipped"), 0, 0)
    gl.glScalef(mistake != "flat", 1, 1)
    gl.glVertexPointer(2, gl.GL_FLOAT, 0, np.float32(FULL_SCREEN))
    gl.glColorPointer(3, gl.GL_FLOAT, 0, np.ones((6, 3), np.float32))
    if mistake != "positions":
        gl.glEnableClientState(gl.GL_VERTEX_ARRAY)
    if mistake != "attribute":
        gl.glEnableClientState(gl.GL_COLOR_ARRAY)
    gl.glEnable(gl.GL_ALPHA_TEST)
    gl.glAlphaFunc(gl.GL_LESS if mistake == "alpha" else gl.GL_GREATER, 0.5)


def run(set_up, mistake=None):
    """The hints of three frames, and the line that draws."""
    events = []
    with glsim.Context(8, 8, backend="reference", trace=events.append) as context:
        set_up(mistake)
        for cap in (gl.GL_CULL_FACE, gl.GL_DEPTH_TEST, gl.GL_SCISSOR_TEST, gl.GL_STENCIL_TEST):
            gl.glEnable(cap)
        gl.glFrontFace(gl.GL_CW if mistake == "culled" else gl.GL_CCW)
        gl.glScissor(8 * (mistake == "scissor"), 0, 8, 8)
        gl.glStencilFunc(gl.GL_EQUAL, mistake == "stencil", 0xFF)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        for _ in range(3):
            gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT * (mistake != "depth"))
            line = this_line() + 1
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, 2 if mistake == "count" else 6)
            context.swap_buffers()
            context.color()
    return hints(events), line


def hints(events):
    return [event for event in events if event.kind == "hint"]


COMMON = {
    "active texture": "unit 1, which has no 2D texture (texture 2 is on unit 0). Did you forget "
    "glActiveTexture(GL_TEXTURE1)",
    "mipmaps": "texture 2 is incomplete: its filter reads level 1, which has no image",
    "clipped": "Every primitive is clipped",
    "flat": "No primitive covers a pixel",
    "count": "2 vertices are too few for GL_TRIANGLES",
    "culled": "Every polygon is culled: glCullFace is GL_BACK and glFrontFace is GL_CW",
    "scissor": "outside the scissor box, (8, 0, 8, 8)",
    "stencil": "fails the stencil test (GL_EQUAL, reference 1)",
    "depth": "fails the depth test (GL_LESS), and the depth buffer holds 0.5. Did you clear",
}
CASES = {
    with_shaders: COMMON
    | {
        "uniform": "Uniform `tint` of program 1 was never set",
        "sampler": "Sampler `detail` was never set, so it reads unit 0, as `base` does",
        "attribute": "`attribute1` (location 1) is not enabled",
    },
    with_fixed_function: COMMON
    | {
        "attribute": "glEnableClientState(GL_COLOR_ARRAY)",
        "positions": "glEnableClientState(GL_VERTEX_ARRAY)",
        "alpha": "Every fragment is discarded",
    },
}


@pytest.mark.parametrize(("set_up", "mistake"), [(key, x) for key in CASES for x in CASES[key]])
def test_a_mistake_is_named_once_with_the_line_of_its_draw(set_up, mistake):
    (hint,), line = run(set_up, mistake)
    assert CASES[set_up][mistake] in hint.message
    assert hint.origin == ("glDrawArrays", __file__, line)


@pytest.mark.parametrize("set_up", CASES)
def test_a_correct_program_gets_no_hint(set_up):
    assert run(set_up)[0] == []


def test_draws_that_are_lost_in_a_frame_that_shows_something_are_no_mistake(events):
    gl.glEnable(gl.GL_CULL_FACE)
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glEnable(gl.GL_TEXTURE_2D)  # with texture 0, which turns texturing off
    for _ in range(2):
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        for corners in ((1, 0, 0, 1), (2, 2, 3, 3), (0, 0, 1, 1), (0, 0, 1, 1)):
            gl.glRectf(*corners)
            gl.glFinish()
        gl.glReadPixels(0, 0, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
    assert hints(events) == []


def test_a_constant_attribute_is_no_mistake(events):
    use_program(gl)
    attribute(gl, 0, FULL_SCREEN)
    attribute(gl, 1, (0, 0, 0, 1))
    gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)
    assert hints(events) == []


def test_a_frame_that_nothing_reads_is_judged_on_closing():
    events = []
    with glsim.Context(8, 8, backend="reference", trace=events.append):
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glRectf(-1, -1, 1, 1)
    (hint,) = hints(events)
    assert "depth test" in hint.message
