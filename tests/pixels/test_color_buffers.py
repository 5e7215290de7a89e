import pytest

import glsim
from glsim import gl
from tests.pixels.helpers import clear, get, pixel
from tests.support.classic import program_of
from tests.support.drawing import draw, enum

RED, GREEN, BLACK = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 0, 0]

pytestmark = pytest.mark.usefixtures("context")


def paint(color):
    gl.glColor4ub(*color)
    gl.glRectf(-1, -1, 1, 1)


def front_and_back():
    colors = []
    for buffer in (gl.GL_FRONT, gl.GL_BACK):
        gl.glReadBuffer(buffer)
        colors.append(pixel(gl))
    return colors


@pytest.mark.parametrize(
    ("steps", "shown"),
    [
        ("red", RED),
        ("red swap", RED),
        ("red swap green", GREEN),
        ("red swap green swap", GREEN),
        ("FRONT red", RED),
        ("FRONT red BACK", RED),
        ("FRONT red BACK depth", RED),
        ("FRONT red BACK green FRONT", GREEN),
        ("red FRONT", RED),
        ("red swap FRONT green BACK", GREEN),
        ("FRONT_AND_BACK red", RED),
        ("red NONE green", RED),
    ],
)
def test_the_contexts_picture_is_what_was_drawn_last(context, steps, shown):
    actions = {
        "red": lambda: paint(RED),
        "green": lambda: clear(gl, 0, 1, 0, 1),
        "depth": lambda: gl.glClear(gl.GL_DEPTH_BUFFER_BIT),
        "swap": context.swap_buffers,
    }
    for step in steps.split():
        actions[step]() if step in actions else gl.glDrawBuffer(enum(gl, step))
    assert context.color()[0, 0].tolist() == shown


@pytest.mark.parametrize(
    ("buffer", "expected"),
    [
        ("NONE", [RED, RED]),
        ("FRONT", [GREEN, RED]),
        ("FRONT_LEFT", [GREEN, RED]),
        ("BACK", [RED, GREEN]),
        ("BACK_LEFT", [RED, GREEN]),
        ("LEFT", [GREEN, GREEN]),
        ("FRONT_AND_BACK", [GREEN, GREEN]),
    ],
)
@pytest.mark.parametrize("how", ["clear", "fixed function", "program"])
def test_a_draw_reaches_just_the_chosen_buffers(context, buffer, expected, how):
    clear(gl, 1, 0, 0, 1)
    context.swap_buffers()
    gl.glDrawBuffer(enum(gl, buffer))
    if how == "program":
        draw(gl, values=(0, 1, 0, 1))
    else:
        clear(gl, 0, 1, 0, 1) if how == "clear" else paint(GREEN)
    assert front_and_back() == expected
    assert get(gl, "DRAW_BUFFER", 1) == [enum(gl, buffer)]


def test_a_swap_keeps_the_frame_while_the_next_is_drawn(context):
    paint(RED)
    context.swap_buffers()
    paint(GREEN)
    assert front_and_back() == [RED, GREEN]


def test_a_program_for_a_single_buffer_reads_what_it_drew():
    gl.glReadBuffer(gl.GL_FRONT)
    paint(RED)
    assert pixel(gl) == RED


def test_each_buffer_blends_with_its_own_contents_and_a_sample_counts_once(context):
    paint(RED)
    context.swap_buffers()
    clear(gl, 0, 0, 0, 0)
    gl.glDrawBuffer(gl.GL_FRONT_AND_BACK)
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE)
    gl.glBeginQuery(gl.GL_SAMPLES_PASSED, 1)
    paint(GREEN)
    gl.glEndQuery(gl.GL_SAMPLES_PASSED)
    assert front_and_back() == [[255, 255, 0, 255], GREEN]
    assert gl.glGetQueryObjectiv(1, gl.GL_QUERY_RESULT) == 32 * 32


def test_pixels_are_copied_from_back_to_front(context):
    context.swap_buffers()
    paint(RED)
    gl.glDrawBuffer(gl.GL_FRONT)
    gl.glCopyPixels(5, 5, 1, 1, gl.GL_COLOR)
    assert context.color()[-1, :2].tolist() == [RED, BLACK]


def test_each_output_goes_to_its_own_buffer():
    body = "gl_FragData[0] = vec4(1, 0, 0, 1); gl_FragData[1] = vec4(0, 1, 0, 1);"
    program_of(gl, None, f"void main() {{ {body} }}")
    gl.glDrawBuffers(2, [gl.GL_BACK_LEFT, gl.GL_FRONT_LEFT])
    paint(BLACK)
    assert front_and_back() == [GREEN, RED]


def test_the_attribute_stack_restores_both_choices():
    gl.glPushAttrib(gl.GL_COLOR_BUFFER_BIT | gl.GL_PIXEL_MODE_BIT)
    gl.glDrawBuffer(gl.GL_FRONT)
    gl.glReadBuffer(gl.GL_FRONT)
    gl.glPopAttrib()
    paint(RED)
    assert get(gl, "READ_BUFFER", 1) == [gl.GL_BACK]
    assert front_and_back() == [BLACK, RED]


def test_a_resized_framebuffer_keeps_its_choices(context):
    gl.glDrawBuffer(gl.GL_FRONT)
    context.state.draw_framebuffer.resize(5, 3)
    paint(RED)
    assert context.color().tolist() == [[RED] * 5] * 3
    assert front_and_back() == [RED, BLACK]


def test_a_buffer_that_is_absent_differs_from_a_name_that_is_wrong():
    for call in (gl.glDrawBuffer, gl.glReadBuffer):
        for absent in (gl.GL_RIGHT, gl.GL_AUX0, gl.GL_COLOR_ATTACHMENT0):
            with pytest.raises(glsim.GLError, match=r"INVALID_OPERATION.*only GL_FRONT and"):
                call(absent)
        with pytest.raises(glsim.GLError, match="INVALID_ENUM"):
            call(gl.GL_COLOR)
    with pytest.raises(glsim.GLError, match=r"INVALID_ENUM.*GL_FRONT_AND_BACK"):
        gl.glDrawBuffers(1, [gl.GL_FRONT_AND_BACK])
    with pytest.raises(glsim.GLError, match=r"INVALID_OPERATION.*more than once"):
        gl.glDrawBuffers(2, [gl.GL_BACK_LEFT] * 2)
    assert get(gl, "DRAW_BUFFER", 1) == [gl.GL_BACK]
