"""Timers, conditional rendering and fences. tests/pixels has the occlusion queries."""

import time

import numpy as np
import pytest

import glsim
from tests.programs.helpers import integers, new_query, pixel, refused
from tests.support.drawing import draw


def counted(gl, target, drawing):
    query = new_query(gl)
    gl.glBeginQuery(target, query)
    gl.glColorMask(False, False, False, False)
    drawing()
    gl.glColorMask(True, True, True, True)
    gl.glEndQuery(target)
    return query


def call_list(gl):
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glRectf(-1, -1, 1, 1)
    gl.glEndList()
    gl.glCallList(1)


def clear(gl):
    gl.glClearColor(1, 1, 1, 1)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)


def draw_pixels(gl):
    gl.glWindowPos2i(4, 4)
    gl.glDrawPixels(1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, b"\xff" * 4)


def bitmap(gl):
    gl.glWindowPos2i(4, 4)
    gl.glBitmap(1, 1, 0, 0, 0, 0, b"\xff" * 4)


@pytest.mark.parametrize("passes", [False, True])
@pytest.mark.parametrize(
    "drawing", [draw, lambda gl: gl.glRectf(-1, -1, 1, 1), call_list, clear, draw_pixels, bitmap]
)
def test_a_condition_decides_whether_anything_draws(either, drawing, passes):
    gl = either
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    query = counted(gl, gl.GL_ANY_SAMPLES_PASSED, lambda: gl.glRectf(0, 0, passes, 1))
    gl.glBeginConditionalRender(query, gl.GL_QUERY_WAIT)
    drawing(gl)
    gl.glFlush()  # or Mesa would draw its waiting blocks after the condition has ended
    gl.glEndConditionalRender()
    assert pixel(gl) == [255 * passes] * 4
    drawing(gl)
    assert pixel(gl) == [255] * 4


def test_blocks_around_a_failed_condition_still_draw(gl):
    query = counted(gl, gl.GL_SAMPLES_PASSED, lambda: None)
    gl.glGetQueryObjectiv(query, gl.GL_QUERY_RESULT)
    gl.glRectf(-1, -1, -0.5, 1)
    gl.glBeginConditionalRender(query, gl.GL_QUERY_NO_WAIT)
    gl.glColor3f(0, 1, 0)
    gl.glRectf(-1, -1, 1, 1)
    gl.glEndConditionalRender()
    gl.glRectf(0.5, -1, 1, 1)
    assert [pixel(gl, x) for x in (0, 4, 7)] == [[255] * 4, [0] * 4, [0, 255, 0, 255]]


def test_queries_and_conditions_refuse_what_the_specification_does(either):
    gl = either
    ended = counted(gl, gl.GL_SAMPLES_PASSED, lambda: None)
    timer = counted(gl, gl.GL_TIME_ELAPSED, lambda: None)
    active, spare = new_query(gl), new_query(gl)
    gl.glBeginQuery(gl.GL_SAMPLES_PASSED, active)
    for error, function, *arguments in [
        ("INVALID_OPERATION", gl.glBeginQuery, gl.GL_ANY_SAMPLES_PASSED, spare),
        ("INVALID_OPERATION", gl.glBeginQuery, gl.GL_TIME_ELAPSED, active),
        ("INVALID_OPERATION", gl.glBeginQuery, gl.GL_TIME_ELAPSED, ended),
        ("INVALID_ENUM", gl.glBeginQuery, gl.GL_TIMESTAMP, spare),
        ("INVALID_OPERATION", gl.glEndQuery, gl.GL_TIME_ELAPSED),
        ("INVALID_OPERATION", gl.glQueryCounter, active, gl.GL_TIMESTAMP),
        ("INVALID_ENUM", gl.glQueryCounter, spare, gl.GL_TIME_ELAPSED),
        ("INVALID_OPERATION", gl.glBeginConditionalRender, active, gl.GL_QUERY_WAIT),
        ("INVALID_OPERATION", gl.glBeginConditionalRender, timer, gl.GL_QUERY_WAIT),
        ("INVALID_VALUE", gl.glBeginConditionalRender, 999, gl.GL_QUERY_WAIT),
        ("INVALID_ENUM", gl.glBeginConditionalRender, ended, gl.GL_LESS),
        ("INVALID_OPERATION", gl.glEndConditionalRender),
    ]:
        with refused(gl, error):
            function(*arguments)
    gl.glBeginQuery(gl.GL_TIME_ELAPSED, timer)
    current = [
        integers(gl.glGetQueryiv, target, gl.GL_CURRENT_QUERY)
        for target in (gl.GL_SAMPLES_PASSED, gl.GL_TIME_ELAPSED, gl.GL_TIMESTAMP)
    ]
    assert current == [active, timer, 0]


def test_a_timer_holds_the_running_of_its_own_commands_and_no_others(recorder, monkeypatch):
    gl = glsim.gl

    def clock():
        """Each command that has run took a microsecond."""
        return 2**40 + 1000 * sum(map(len, recorder.batches))

    monkeypatch.setattr(time, "monotonic_ns", clock)
    timer, stamp = gl.glGenQueries(2)
    draw(gl)
    gl.glBeginQuery(gl.GL_TIME_ELAPSED, timer)
    draw(gl)
    draw(gl)
    gl.glEndQuery(gl.GL_TIME_ELAPSED)
    draw(gl)
    assert gl.glGetInteger64v(gl.GL_TIMESTAMP) == 2**40 + 3000
    gl.glQueryCounter(stamp, gl.GL_TIMESTAMP)
    results = [gl.glGetQueryObjectui64v(query, gl.GL_QUERY_RESULT) for query in (timer, stamp)]
    assert results == [2000, 2**40 + 4000]
    assert gl.glGetQueryObjectiv(stamp, gl.GL_QUERY_RESULT) == 2**31 - 1


def test_only_a_fence_that_is_not_yet_passed_runs_the_queue(recorder):
    gl = glsim.gl
    draw(gl)
    first, second = (gl.glFenceSync(gl.GL_SYNC_GPU_COMMANDS_COMPLETE, 0) for _ in range(2))
    gl.glWaitSync(first, 0, gl.GL_TIMEOUT_IGNORED)
    assert recorder.batches == []
    assert gl.glClientWaitSync(first, 0, 10**9) == gl.GL_CONDITION_SATISFIED
    draw(gl)
    assert gl.glClientWaitSync(gl.GLsync(second), 0, 10**9) == gl.GL_ALREADY_SIGNALED
    assert len(recorder.batches) == 1
    third = gl.glFenceSync(gl.GL_SYNC_GPU_COMMANDS_COMPLETE, 0)
    assert gl.glGetSynciv(third, gl.GL_SYNC_STATUS) == gl.GL_SIGNALED
    assert len(recorder.batches) == 2


def test_a_fence_is_described_checked_and_deleted(either):
    gl = either
    fence = gl.glFenceSync(gl.GL_SYNC_GPU_COMMANDS_COMPLETE, 0)
    gl.glFinish()
    length = np.zeros(1, np.int32)
    names = (gl.GL_OBJECT_TYPE, gl.GL_SYNC_STATUS, gl.GL_SYNC_CONDITION, gl.GL_SYNC_FLAGS)
    found = [integers(gl.glGetSynciv, fence, name, 1, length) for name in names]
    assert found == [gl.GL_SYNC_FENCE, gl.GL_SIGNALED, gl.GL_SYNC_GPU_COMMANDS_COMPLETE, 0]
    assert length == 1
    for error, function, *arguments in [
        ("INVALID_ENUM", gl.glFenceSync, gl.GL_LESS, 0),
        ("INVALID_VALUE", gl.glFenceSync, gl.GL_SYNC_GPU_COMMANDS_COMPLETE, 1),
        ("INVALID_VALUE", gl.glClientWaitSync, fence, 2, 0),
        ("INVALID_VALUE", gl.glWaitSync, fence, 0, 5),
    ]:
        with refused(gl, error):
            function(*arguments)
    assert gl.glIsSync(fence)
    gl.glDeleteSync(fence)
    assert not gl.glIsSync(fence)
    with refused(gl, "INVALID_VALUE"):
        gl.glDeleteSync(fence)
