from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import glsim
from glsim import gl
from glsim.debug.recording import Recorder
from glsim.reference.backend import ReferenceBackend
from glsim.state.queue import Queue
from tests.support.drawing import (
    FULL_SCREEN,
    TEXTURED,
    attribute,
    count_hits,
    draw,
    fragment,
    rectangle,
    texture,
    use_program,
    window,
)
from tests.support.lines import this_line

RED, GREEN, BLUE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)


def square(left, color, z=0.0):
    draw(gl, window(rectangle(left, 0, left + 16, 16), z), color)


def set_texel(*rgba):
    gl.glTexSubImage2D(
        gl.GL_TEXTURE_2D, 0, 0, 0, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, bytes(rgba)
    )


def test_each_draw_has_its_call_its_line_and_its_primitives(context):
    square(0, RED)
    with context.record() as frame:
        first = this_line() + 1
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)
        gl.glFinish()
        gl.glDrawArraysInstanced(gl.GL_POINTS, 0, 5, 3)
    assert [(d.number, d.call, d.file, d.line, d.primitives) for d in frame.draws] == [
        (0, "glDrawArrays", __file__, first, 2),
        (1, "glDrawArraysInstanced", __file__, first + 2, 15),
    ]


def test_blocks_merge_only_when_they_come_from_one_line(context):
    with context.record() as frame:
        first = this_line() + 2
        for _ in range(3):
            gl.glBegin(gl.GL_POINTS)
            gl.glVertex2f(0, 0)
            gl.glEnd()
        gl.glBegin(gl.GL_POINTS)
        gl.glVertex2f(0, 0)
        gl.glEnd()
    assert [(d.call, d.line, d.primitives) for d in frame.draws] == [
        ("glBegin", first, 3),
        ("glBegin", first + 3, 1),
    ]


def test_a_display_lists_draws_belong_to_the_call_that_ran_it(context):
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glRectf(0, 0, 1, 1)
    gl.glEndList()
    with context.record() as frame:
        line = this_line() + 1
        gl.glCallList(1)
    assert [(d.call, d.line) for d in frame.draws] == [("glCallList", line)]
    assert np.array_equal(frame.replay(), context.color())


def test_a_replay_stops_at_any_draw_and_starts_from_what_was_there(context):
    square(0, RED)
    with context.record() as frame:
        square(8, GREEN)
        square(16, BLUE)
    rows = [frame.replay(stop=stop)[-1, [0, 8, 16, 24], :3] // 255 for stop in (0, 1, 2, 99)]
    red, green, blue, black = [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]
    assert rows[0].tolist() == [red, red, black, black]
    assert rows[1].tolist() == [red, green, green, black]
    assert rows[2].tolist() == rows[3].tolist() == [red, green, blue, blue]


def test_a_recording_keeps_what_was_written_before_and_during_it_but_not_after():
    with glsim.Context(32, 32, backend="reference") as context:
        use_program(gl, fragment=TEXTURED)
        texture(gl, [[(1, 1, 1, 1)]])
        attribute(gl, 0, np.zeros((6, 2)))
        set_texel(10, 20, 30, 40)
        gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, np.float32(rectangle(-1, -1, 0, 1)))
        with context.record() as frame:
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)
            set_texel(50, 60, 70, 80)
            gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, np.float32(rectangle(0, -1, 1, 1)))
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)
        set_texel(0, 0, 0, 0)
        gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, bytes(48))
        gl.glFinish()
        pictures = [frame.replay(context.backend) for _ in range(2)]
    pictures.append(ThreadPoolExecutor(1).submit(frame.replay).result())
    for picture in pictures:
        assert picture[0, [0, 31]].tolist() == [[10, 20, 30, 40], [50, 60, 70, 80]]
    assert [[(name, texels.tolist()) for name, texels in d.textures()] for d in frame.draws] == [
        [("image (unit 0, texture 1)", [[[10, 20, 30, 40]]])],
        [("image (unit 0, texture 1)", [[[50, 60, 70, 80]]])],
    ]


def test_every_view_is_the_same_on_the_live_device_which_it_leaves_alone():
    with glsim.Context(32, 32, backend="compute") as context:
        gl.glEnable(gl.GL_DEPTH_TEST)
        count_hits(gl)
        with context.record() as frame:
            gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
            square(0, RED, 0.5)
            square(8, GREEN, -0.5)
        square(16, BLUE, -0.9)
        live = context.color()
        for view in ("color", "depth", "stencil", "wireframe", "overdraw"):
            for stop in (None, 1):
                ours = frame.replay(context.backend, stop, view)
                assert np.array_equal(ours, frame.replay(None, stop, view)), view
        assert frame.check().pixels == frame.check(context.backend).pixels == 0
        assert np.array_equal(context.color(), live)


def test_the_views_show_nearness_counts_and_only_the_edges_that_are_not_hidden(context):
    gl.glEnable(gl.GL_DEPTH_TEST)
    with context.record() as frame:
        draw(gl, window(rectangle(2.5, 2.5, 20.5, 20.5), -0.5))
        draw(gl, window(rectangle(12.5, 4.5, 28.5, 18.5), 0.5))

    def brightness(view, *xs):
        return frame.replay(view=view)[31 - 15, xs, :3].sum(axis=-1).tolist()

    near, far, nothing = brightness("depth", 4, 24, 30)
    assert near > far > nothing == 0
    twice, once, never = brightness("overdraw", 15, 4, 30)
    assert twice > once > never == 0
    near_edge, far_edge, hidden_edge, surface = brightness("wireframe", 20, 28, 12, 4)
    assert near_edge == far_edge > hidden_edge == surface > 0


def test_a_check_counts_the_pixels_that_differ_in_any_buffer():
    class SkipsPoints(ReferenceBackend):
        def _draw(self, draw):
            if draw.geometry.topology:
                super()._draw(draw)

    with glsim.Context(32, 32, backend=SkipsPoints()) as context, context.record() as frame:
        square(0, RED)
        count_hits(gl)
        draw(gl, window([(1.5, 1.5), (30.5, 31.5)]), RED, "POINTS")
    result = frame.check()
    assert result.pixels == 2  # the first differs only in stencil
    assert (result.actual[0, 30, 0], result.expected[0, 30, 0]) == (0, 255)
    magenta = (result.difference == (255, 0, 200, 255)).all(axis=-1)
    assert np.argwhere(magenta).tolist() == [[0, 30], [30, 1]]


def test_a_draw_describes_its_state_its_uniforms_and_its_shaders(context):
    source = fragment("color = value * tint[1];", "uniform vec4 tint[2];")
    program = use_program(gl, fragment=source)
    gl.glUniform4f(gl.glGetUniformLocation(program, "tint[1]"), 0.25, 0.5, 1, 2)
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glDepthFunc(gl.GL_GEQUAL)
    with context.record() as frame:
        draw(gl, FULL_SCREEN, RED)
    sections = {title: dict(rows) for title, rows in frame.draws[0].describe()}
    assert sections["Draw"]["program"] == str(program)
    assert sections["Uniforms"]["tint[1]"] == "vec4 (0.25, 0.5, 1, 2)"
    assert sections["Attributes"] == {
        "position (0)": "2 × GL_FLOAT, stride 8, offset 0",
        "attribute1 (1)": "constant (1, 0, 0, 1)",
    }
    assert sections["Depth and stencil"]["compare"] == "GL_GEQUAL"
    assert sections["Fragment shader"] == {"source": source}


@pytest.mark.parametrize("fails", [False, True])
def test_recording_leaves_nothing_in_the_way_of_later_calls(context, fails):
    state = context.state
    dispatch = state.dispatch
    try:
        with context.record(), context.record():
            square(0, RED)
            if fails:
                raise KeyError
    except KeyError:
        pass
    assert state.dispatch is dispatch
    assert type(state.queue) is Queue
    assert state.queue.backend is context.backend
    assert context.color()[-1, 0].tolist() == [255, 0, 0, 255]


def test_misuse_is_refused_in_words(context):
    with context.record() as frame, pytest.raises(glsim.Error, match="still being recorded"):
        frame.replay()
    with pytest.raises(glsim.Error, match="not been started"):
        Recorder(context.state).stop()
    with pytest.raises(ValueError, match="`view` is 'normals'"):
        frame.replay(view="normals")
    with pytest.raises(ValueError, match="`stop` is -1"):
        frame.replay(stop=-1)
    with pytest.raises(ValueError, match="outside the 32×32 frame"):
        frame.pixel_history(32, 0)


def test_a_recorded_frame_is_batched_as_any_other():
    def dispatches():
        before = context.statistics.dispatches
        square(0, RED)
        square(16, GREEN)
        return context.statistics.dispatches - before

    with glsim.Context(32, 32, backend="compute") as context:
        plain = dispatches()
        with context.record():
            assert dispatches() == plain
