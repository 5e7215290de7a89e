import numpy as np

from glsim import gl
from tests.support.drawing import FULL_SCREEN, draw, fragment, rectangle, use_program, window
from tests.support.lines import this_line

RED, GREEN = (1, 0, 0, 1), (0, 1, 0, 1)
TRIANGLE = [(0, 0), (32, 0), (0, 32)]


def cover(color=RED, z=0.0):
    draw(gl, window(TRIANGLE, z), color)


def outcomes(frame):
    return [(event.rejected_by, event.outcome) for event in frame.pixel_history(2, 29)]


def test_each_test_that_rejects_is_named_with_its_values(context):
    gl.glEnable(gl.GL_DEPTH_TEST)
    with context.record() as frame:
        gl.glClearDepth(0.25)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        cover(z=1.0)
        gl.glEnable(gl.GL_STENCIL_TEST)
        gl.glStencilFunc(gl.GL_EQUAL, 3, 0x0F)
        cover(z=-1.0)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glScissor(8, 8, 4, 4)
        cover()
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glFrontFace(gl.GL_CW)
        cover()
    assert outcomes(frame) == [
        (None, "depth cleared to 0.25000001"),  # 2²² ÷ (2²⁴ − 1)
        ("depth", "depth test: 1 is not GL_LESS 0.25000001"),
        ("stencil", "stencil test: 3 is not GL_EQUAL 0 under mask 0xf"),
        ("scissor", "outside the scissor box (8, 8, 4, 4)"),
        ("cull", "culled: it is a back face"),
    ]


def test_the_alpha_test_is_told_from_a_discard(context):
    with context.record() as frame:
        gl.glEnable(gl.GL_ALPHA_TEST)
        gl.glAlphaFunc(gl.GL_GREATER, 0.5)
        gl.glColor4f(1, 1, 1, 0.25)
        gl.glRectf(-1, -1, 1, 0.5)
        use_program(gl, fragment=fragment("color = value; if (value.r > 0.5) discard;"))
        cover()
    (alpha, reason), (discard, _) = outcomes(frame)
    assert (alpha, reason, discard) == (
        "alpha",
        "alpha test: 0.25 is not GL_GREATER 0.5",
        "discard",
    )


def test_blending_shows_the_output_and_the_colour_before_and_after(context):
    cover(RED)
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
    gl.glVertexAttrib4f(1, 0, 0, 2, 0.25)
    with context.record() as frame:
        line = this_line() + 1
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)
    (event,) = history = frame.pixel_history(2, 29)
    assert (event.draw, event.origin.line) == (frame.draws[0], line)
    assert event.output == (0, 0, 2, 0.25)
    assert (event.before, event.after) == ((255, 0, 0, 255), (191, 0, 64, 207))
    assert f"glDrawArrays at test_history.py:{line}" in str(history)
    assert "(255, 0, 0, 255) → (191, 0, 64, 207)" in str(history)


def test_primitives_of_one_draw_are_tested_against_each_other_in_order(context):
    gl.glEnable(gl.GL_DEPTH_TEST)
    elsewhere = [(30, 30), (32, 30), (30, 32)]
    corners = [*TRIANGLE, *elsewhere, *TRIANGLE, *TRIANGLE]
    with context.record() as frame:
        draw(gl, window(corners, np.repeat([0, 0, 0.5, -0.5], 3)))
    history = frame.pixel_history(2, 29)
    assert [(e.primitive, e.rejected_by) for e in history] == [(0, None), (2, "depth"), (3, None)]
    assert [round(event.depth, 6) for event in history] == [0.5, 0.75, 0.25]
    assert str(frame.pixel_history(31, 10)) == "Nothing touched this pixel."


def test_the_last_colour_is_the_pixels_own_through_derivatives_and_blending(context):
    random = np.random.default_rng(1)
    use_program(gl, fragment=fragment("color = value + 4.0 * dFdx(value);"))
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
    gl.glEnable(gl.GL_DEPTH_TEST)
    with context.record() as frame:
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        for mode in ("TRIANGLES", "LINES", "QUADS"):
            draw(gl, random.uniform(-1.5, 1.5, (24, 3)), random.random((24, 4)), mode)
    color = context.color()
    for x, y in random.integers(0, 32, (12, 2)):
        assert frame.pixel_history(x, y)[-1].after == tuple(color[y, x])


def test_a_pixel_copied_from_elsewhere_in_the_frame_has_the_copied_colour(context):
    with context.record() as frame:
        draw(gl, window(rectangle(16, 16, 32, 32)), GREEN)
        gl.glUseProgram(0)
        gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, 20, 20, 1, 1, 0)
        gl.glEnable(gl.GL_TEXTURE_2D)
        gl.glRectf(*FULL_SCREEN[0], 0, 0.5)
    assert frame.pixel_history(2, 29)[-1].after == (0, 255, 0, 255)
    assert frame.draws[-1].textures()[0][1].tolist() == [[[0, 255, 0, 255]]]


def test_a_frame_that_ends_with_a_swap_still_shows_its_draws(context):
    with context.record() as frame:
        cover(RED)
        context.swap_buffers()
    (event,) = frame.pixel_history(2, 29)
    assert (event.origin.call, event.after) == ("glDrawArrays", (255, 0, 0, 255))
    assert np.array_equal(frame.replay(), context.color())
