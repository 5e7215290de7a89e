"""Programs with any stages, and transform feedback, for `glsim.gl` or PyOpenGL."""

import ctypes
from contextlib import contextmanager

import numpy as np

import glsim
from tests.support.drawing import enum, upload
from tests.support.mesa import mesa_context

HEAD = "#version 330 compatibility\n"
UNTOUCHED = -7  # what a feedback buffer holds at first

NUMBERED = "flat out int id; void main() { id = gl_VertexID + 1000 * gl_InstanceID; }"
INPUTS = {
    "POINTS": "points",
    **dict.fromkeys(["LINES", "LINE_STRIP", "LINE_LOOP"], "lines"),
    **dict.fromkeys(["TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN"], "triangles"),
    **dict.fromkeys(["LINES_ADJACENCY", "LINE_STRIP_ADJACENCY"], "lines_adjacency"),
    **dict.fromkeys(["TRIANGLES_ADJACENCY", "TRIANGLE_STRIP_ADJACENCY"], "triangles_adjacency"),
}


def build(gl, vertex, geometry=None, fragment=None, captured=(), separate=False):
    """Links shaders that lack their `#version`. A list is several shaders of one stage."""
    program = gl.glCreateProgram()
    for stage, sources in (("VERTEX", vertex), ("GEOMETRY", geometry), ("FRAGMENT", fragment)):
        for source in [sources] if isinstance(sources, str) else sources or []:
            shader = gl.glCreateShader(enum(gl, f"{stage}_SHADER"))
            gl.glShaderSource(shader, HEAD + source)
            gl.glCompileShader(shader)
            assert gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS), gl.glGetShaderInfoLog(shader)
            gl.glAttachShader(program, shader)
    texts = (ctypes.c_char_p * len(captured))(*map(str.encode, captured))
    names = ctypes.cast(texts, ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))
    mode = gl.GL_SEPARATE_ATTRIBS if separate else gl.GL_INTERLEAVED_ATTRIBS
    gl.glTransformFeedbackVaryings(program, len(captured), names, mode)
    gl.glLinkProgram(program)
    return program


def use(gl, *stages, **options):
    program = build(gl, *stages, **options)
    assert gl.glGetProgramiv(program, gl.GL_LINK_STATUS), gl.glGetProgramInfoLog(program)
    gl.glUseProgram(program)
    return program


def feedback_buffer(gl, words, index=0):
    buffer = upload(gl, gl.GL_TRANSFORM_FEEDBACK_BUFFER, np.full(words, UNTOUCHED, np.int32))
    gl.glBindBufferBase(gl.GL_TRANSFORM_FEEDBACK_BUFFER, index, buffer)
    return buffer


def contents(gl, buffer, dtype=np.int32):
    gl.glBindBuffer(gl.GL_COPY_READ_BUFFER, buffer)
    size = np.zeros(1, np.int32)
    gl.glGetBufferParameteriv(gl.GL_COPY_READ_BUFFER, gl.GL_BUFFER_SIZE, size)
    data = np.zeros(size[0], np.uint8)
    gl.glGetBufferSubData(gl.GL_COPY_READ_BUFFER, 0, len(data), data)
    return data.view(dtype)


@contextmanager
def counting(gl, target):
    """Gives a list that holds the query's result afterwards."""
    query, result = int(np.ravel(gl.glGenQueries(1))[0]), []
    gl.glBeginQuery(enum(gl, target), query)
    yield result
    gl.glEndQuery(enum(gl, target))
    result.append(int(gl.glGetQueryObjectuiv(query, gl.GL_QUERY_RESULT)))


@contextmanager
def capturing(gl, primitive):
    gl.glBeginTransformFeedback(enum(gl, primitive))
    yield
    gl.glEndTransformFeedback()


def capture(gl, primitive, drawing, words=4096, dtype=np.int32):
    """The words that some draws write, with the rasterizer off."""
    buffer = feedback_buffer(gl, words)
    gl.glEnable(gl.GL_RASTERIZER_DISCARD)
    with capturing(gl, primitive):
        drawing()
    gl.glDisable(gl.GL_RASTERIZER_DISCARD)
    written = contents(gl, buffer)
    return written[: np.flatnonzero(written != UNTOUCHED).max(initial=-1) + 1].view(dtype)


def give_vertices(gl, count=64):
    """Mesa's compatibility profile draws nothing without attribute 0."""
    upload(gl, gl.GL_ARRAY_BUFFER, np.zeros(count, np.float32))
    gl.glVertexAttribPointer(0, 1, gl.GL_FLOAT, gl.GL_FALSE, 0, None)
    gl.glEnableVertexAttribArray(0)


def on_both(work, backend="reference"):
    """What `work(gl)` returns on glsim, and then on Mesa."""
    with glsim.Context(8, 8, backend=backend):
        ours = work(glsim.gl)
    with mesa_context(8, 8) as gl:
        return ours, work(gl)
