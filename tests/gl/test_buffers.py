import array
import ctypes

import numpy as np
import pytest

import glsim
from tests.gl.helpers import pixel
from tests.support.drawing import FULL_SCREEN, attribute, upload, use_program

FLOATS = np.array([1, 2, 3], np.float32)


def contents(gl, target=None):
    target = target or gl.GL_ARRAY_BUFFER
    size = gl.glGetBufferParameteriv(target, gl.GL_BUFFER_SIZE)
    return gl.glGetBufferSubData(target, 0, size).tobytes()


def test_a_name_becomes_a_buffer_when_bound_and_is_unbound_when_deleted(either):
    gl = either
    first, second = gl.glGenBuffers(2)
    assert first != second and not gl.glIsBuffer(first)
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, first)
    gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, first)
    assert gl.glIsBuffer(first)
    gl.glDeleteBuffers(3, [first, 0, 999])
    assert not gl.glIsBuffer(first)
    assert gl.glGetIntegerv(gl.GL_ARRAY_BUFFER_BINDING) == 0
    assert gl.glGetIntegerv(gl.GL_ELEMENT_ARRAY_BUFFER_BINDING) == 0


def test_a_name_that_the_user_chose_is_not_generated(gl):
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, 2)
    assert 2 not in gl.glGenBuffers(4)


@pytest.mark.parametrize(
    "data",
    [
        FLOATS,
        FLOATS.tobytes(),
        bytearray(FLOATS.tobytes()),
        [1.0, 2, 3],
        array.array("f", FLOATS),
        (ctypes.c_float * 3)(*FLOATS),
        np.array([3, 0, 2, 0, 1], np.float32)[::-2],
        np.array([(1, (2, 3))], [("a", "f4"), ("b", "f4", 2)]),
    ],
    ids=lambda data: type(data).__name__,
)
def test_data_comes_in_any_form_with_or_without_its_size(gl, data):
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, 1)
    gl.glBufferData(gl.GL_ARRAY_BUFFER, data, gl.GL_STATIC_DRAW)
    assert contents(gl) == FLOATS.tobytes()
    gl.glBufferData(gl.GL_ARRAY_BUFFER, 8, data, gl.GL_STATIC_DRAW)
    assert contents(gl) == FLOATS[:2].tobytes()


def test_data_is_taken_as_its_bytes_and_from_behind_a_pointer(either):
    gl, doubles = either, np.array([1.0, 2.0])
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, 1)
    gl.glBufferData(gl.GL_ARRAY_BUFFER, doubles, gl.GL_STATIC_DRAW)
    assert contents(gl) == doubles.tobytes()
    gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 4, 12, FLOATS.ctypes.data_as(ctypes.c_void_p))
    assert contents(gl) == doubles.tobytes()[:4] + FLOATS.tobytes()


def test_data_that_is_ambiguous_or_too_short_is_refused(gl):
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, 1)
    with pytest.raises(glsim.Error, match="does not say which type"):
        gl.glBufferData(gl.GL_ARRAY_BUFFER, [0, 1, 2], gl.GL_STATIC_DRAW)
    with pytest.raises(glsim.GLError, match="`size` is 13, but `data` holds 12"):
        gl.glBufferData(gl.GL_ARRAY_BUFFER, 13, FLOATS, gl.GL_STATIC_DRAW)


def test_a_copy_moves_a_range_between_buffers(either):
    gl = either
    upload(gl, gl.GL_COPY_READ_BUFFER, np.frombuffer(b"abcdef", np.uint8))
    upload(gl, gl.GL_COPY_WRITE_BUFFER, np.frombuffer(b"......", np.uint8))
    gl.glCopyBufferSubData(gl.GL_COPY_READ_BUFFER, gl.GL_COPY_WRITE_BUFFER, 1, 2, 3)
    assert contents(gl, gl.GL_COPY_WRITE_BUFFER) == b"..bcd."


def test_a_mapping_reads_and_writes_the_buffer(either):
    gl, target = either, either.GL_ARRAY_BUFFER
    upload(gl, target, np.frombuffer(b"abcdef", np.uint8))
    address = gl.glMapBuffer(target, gl.GL_READ_WRITE)
    assert ctypes.string_at(address, 6) == b"abcdef"
    assert gl.glGetBufferParameteriv(target, gl.GL_BUFFER_MAPPED)
    ctypes.memmove(address, b"X", 1)
    assert gl.glUnmapBuffer(target)
    address = gl.glMapBufferRange(target, 2, 4, gl.GL_MAP_WRITE_BIT | gl.GL_MAP_FLUSH_EXPLICIT_BIT)
    ctypes.memmove(address + 1, b"YZ", 2)
    gl.glFlushMappedBufferRange(target, 1, 2)
    gl.glUnmapBuffer(target)
    assert contents(gl) == b"XbcYZf"


@pytest.mark.parametrize("whole", [False, True])
def test_each_draw_sees_the_contents_of_its_own_moment(either, whole):
    gl = either
    use_program(gl)
    attribute(gl, 0, FULL_SCREEN)
    attribute(gl, 1, [(1, 0, 0, 1)] * 6)
    gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)
    green = np.array([(0, 1, 0, 1)] * 6, np.float32)
    if whole:
        gl.glBufferData(gl.GL_ARRAY_BUFFER, green, gl.GL_STREAM_DRAW)
    else:
        gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, green)
    green[:] = 0
    gl.glDrawArrays(gl.GL_TRIANGLES, 3, 3)
    assert (pixel(gl, 0, 0), pixel(gl, 7, 7)) == ((255, 0, 0, 255), (0, 255, 0, 255))


def test_a_deleted_buffer_lives_on_in_a_vertex_array_that_is_not_bound(either):
    gl = either
    use_program(gl)
    vertex_array = gl.glGenVertexArrays(1)
    gl.glBindVertexArray(vertex_array)
    attribute(gl, 0, FULL_SCREEN)
    gl.glVertexAttrib4f(1, 0, 0, 1, 1)
    gl.glBindVertexArray(0)
    gl.glDeleteBuffers(1, [gl.glGetIntegerv(gl.GL_ARRAY_BUFFER_BINDING)])
    gl.glBindVertexArray(vertex_array)
    gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)
    assert pixel(gl) == (0, 0, 255, 255)
