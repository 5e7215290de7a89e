import pytest

import glsim
from tests.pixels.helpers import draw_pixels, letter, letter_pixels
from tests.support.classic import enable, in_pixels, square


def samples(gl, drawing, name=1):
    gl.glBeginQuery(gl.GL_SAMPLES_PASSED, name)
    drawing()
    gl.glEndQuery(gl.GL_SAMPLES_PASSED)
    return gl.glGetQueryObjectuiv(name, gl.GL_QUERY_RESULT)


def test_samples_are_counted_after_every_test_but_whatever_the_masks(either):
    gl = either
    gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
    gl.glEnable(gl.GL_DEPTH_TEST)
    assert samples(gl, lambda: gl.glRectf(-1, -1, 0, 1)) == 16 * 32
    gl.glColorMask(False, False, False, False)
    gl.glDepthMask(False)
    assert samples(gl, lambda: square(gl, 0.5)) == 16 * 32
    assert samples(gl, lambda: (square(gl, -0.5), square(gl, 0.5))) == 48 * 32
    enable(gl, "ALPHA_TEST")
    gl.glAlphaFunc(gl.GL_LESS, 0.5)
    assert samples(gl, lambda: square(gl, -0.5)) == 0


def test_pixel_fragments_count_but_clears_and_buffer_moves_do_not(gl):
    def moves():
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glAccum(gl.GL_RETURN, 1)
        draw_pixels(gl, [[1]], "STENCIL_INDEX")

    assert samples(gl, moves) == 0
    assert samples(gl, lambda: letter(gl)) == len(letter_pixels(0, 0))
    assert samples(gl, lambda: gl.glCopyPixels(1, 1, 3, 4, gl.GL_COLOR)) == 12


def test_nothing_runs_until_a_result_is_asked_for(context):
    gl = glsim.gl
    in_pixels(gl)
    names = gl.glGenQueries(20)
    for width, name in enumerate(names):
        gl.glBeginQuery(gl.GL_SAMPLES_PASSED, name)
        gl.glRecti(0, 0, width, 2)
        gl.glEndQuery(gl.GL_SAMPLES_PASSED)
        gl.glRecti(0, 0, 9, 9)
        assert gl.glGetQueryObjectiv(name, gl.GL_QUERY_RESULT_AVAILABLE)
    assert context.backend.statistics.draws == 0
    assert [gl.glGetQueryObjectiv(name, gl.GL_QUERY_RESULT) for name in names] == [*range(0, 40, 2)]


def test_a_query_runs_from_a_list_and_across_a_change_of_buffer(gl):
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glBeginQuery(gl.GL_SAMPLES_PASSED, 5)
    square(gl)
    gl.glDrawBuffer(gl.GL_NONE)
    square(gl)
    gl.glEndQuery(gl.GL_SAMPLES_PASSED)
    gl.glEndList()
    assert not gl.glIsQuery(5)
    gl.glCallList(1)
    assert gl.glGetQueryObjectui64v(5, gl.GL_QUERY_RESULT) == 2 * 32 * 32


def test_any_samples_is_a_boolean(either):
    gl = either
    gl.glBeginQuery(gl.GL_ANY_SAMPLES_PASSED, 2)
    assert gl.glGetQueryiv(gl.GL_ANY_SAMPLES_PASSED, gl.GL_CURRENT_QUERY) == 2
    assert gl.glGetQueryiv(gl.GL_SAMPLES_PASSED, gl.GL_CURRENT_QUERY) == 0
    square(gl)
    gl.glEndQuery(gl.GL_ANY_SAMPLES_PASSED)
    assert gl.glGetQueryObjectiv(2, gl.GL_QUERY_RESULT) == 1


def test_deleting_the_active_query_ends_it(gl):
    gl.glBeginQuery(gl.GL_SAMPLES_PASSED, 3)
    gl.glDeleteQueries(1, [3])
    assert not gl.glIsQuery(3)
    assert samples(gl, lambda: square(gl)) == 32 * 32


def test_calls_out_of_order_are_refused_in_words(gl):
    def refused(message):
        return pytest.raises(glsim.GLError, match=f"INVALID_OPERATION.*{message}")

    with refused("Call glBeginQuery first"):
        gl.glEndQuery(gl.GL_SAMPLES_PASSED)
    with refused("names no query"):
        gl.glBeginQuery(gl.GL_SAMPLES_PASSED, 0)
    with refused("never begun"):
        gl.glGetQueryObjectiv(gl.glGenQueries(1), gl.GL_QUERY_RESULT)
    gl.glBeginQuery(gl.GL_SAMPLES_PASSED, 7)
    with refused("7 is still active"):
        gl.glBeginQuery(gl.GL_SAMPLES_PASSED, 8)
    with refused("7 is still active"):
        gl.glGetQueryObjectiv(7, gl.GL_QUERY_RESULT)
    gl.glEndQuery(gl.GL_SAMPLES_PASSED)
    with refused("is a GL_SAMPLES_PASSED query"):
        gl.glBeginQuery(gl.GL_ANY_SAMPLES_PASSED, 7)
