"""Mesa's EGL surfaces have no accumulation buffer, so the values here are the specification's."""

import numpy as np
import pytest

import glsim
from tests.pixels.helpers import clear, draw_pixels, get, pixel
from tests.support.classic import enable, texels
from tests.support.harness import read_frame


def test_the_mean_of_many_frames_loses_no_precision(gl):
    frames = [texels(32, 32, seed=seed) for seed in range(23)]
    gl.glClear(gl.GL_ACCUM_BUFFER_BIT)
    for frame in frames:
        draw_pixels(gl, frame)
        gl.glAccum(gl.GL_ACCUM, 1 / len(frames))
    gl.glAccum(gl.GL_RETURN, 1)
    assert np.array_equal(read_frame(gl).color, np.mean(frames, axis=0).round())


def test_each_operation_follows_its_formula(gl):
    gl.glClearAccum(0.5, 0.5, 0.5, 0.5)
    gl.glClear(gl.GL_ACCUM_BUFFER_BIT)
    clear(gl, 1, 0.6, 0.2, 0)
    gl.glAccum(gl.GL_LOAD, -0.5)  # −0.5, −0.3, −0.1, 0
    gl.glAccum(gl.GL_ADD, 0.2)  # −0.3, −0.1, 0.1, 0.2
    gl.glAccum(gl.GL_MULT, -2)  # 0.6, 0.2, −0.2, −0.4
    gl.glAccum(gl.GL_RETURN, 2)
    assert pixel(gl) == [255, 102, 0, 0]
    gl.glAccum(gl.GL_RETURN, -1)
    assert pixel(gl) == [0, 0, 51, 102]


def test_only_the_scissor_and_on_return_the_colour_mask_apply(gl):
    enable(gl, "BLEND DEPTH_TEST STENCIL_TEST ALPHA_TEST FOG COLOR_LOGIC_OP")
    gl.glDepthFunc(gl.GL_NEVER)
    gl.glAlphaFunc(gl.GL_NEVER, 0)
    gl.glLogicOp(gl.GL_NOOP)
    gl.glViewport(0, 0, 1, 1)
    gl.glColorMask(False, False, False, False)
    gl.glClearAccum(0.2, 0.2, 0.2, 0.2)
    gl.glClear(gl.GL_ACCUM_BUFFER_BIT)
    gl.glEnable(gl.GL_SCISSOR_TEST)
    gl.glScissor(1, 0, 1, 1)
    gl.glAccum(gl.GL_ADD, 0.4)
    gl.glScissor(0, 0, 2, 1)
    gl.glColorMask(True, False, True, False)
    gl.glAccum(gl.GL_RETURN, 1)
    assert [pixel(gl, x) for x in range(3)] == [[51, 0, 51, 0], [153, 0, 153, 0], [0] * 4]


def test_colours_come_from_the_read_buffer_and_return_to_the_draw_buffers(gl):
    gl.glDrawBuffer(gl.GL_FRONT)
    clear(gl, 1, 0, 0, 1)
    gl.glReadBuffer(gl.GL_FRONT)
    gl.glAccum(gl.GL_LOAD, 0.2)
    gl.glDrawBuffer(gl.GL_FRONT_AND_BACK)
    gl.glAccum(gl.GL_RETURN, 1)
    front = pixel(gl)
    gl.glReadBuffer(gl.GL_BACK)
    assert front == pixel(gl) == [51, 0, 0, 51]


def test_the_clear_value_is_clamped_and_has_its_attribute_group(either):
    gl = either
    gl.glClearAccum(-3, -0.5, 0.25, 3)
    gl.glPushAttrib(gl.GL_ACCUM_BUFFER_BIT)
    gl.glClearAccum(0, 0, 0, 0)
    gl.glPopAttrib()
    assert get(gl, "ACCUM_CLEAR_VALUE") == [-1, -0.5, 0.25, 1]


def test_a_bad_operation_is_refused_in_words(gl):
    with pytest.raises(glsim.GLError, match=r"INVALID_ENUM.*Use one of GL_ACCUM, GL_LOAD"):
        gl.glAccum(gl.GL_REPLACE, 1)
    gl.glReadBuffer(gl.GL_NONE)
    with pytest.raises(glsim.GLError, match=r"INVALID_OPERATION.*glReadBuffer"):
        gl.glAccum(gl.GL_LOAD, 1)
