"""What the core profile refuses, with Mesa's core profile confirming each error."""

import numpy as np
import pytest

import glsim
from tests.programs.helpers import refused
from tests.support.drawing import draw
from tests.support.mesa import mesa_context

POINTS = np.zeros((3, 4), np.float32)

REFUSALS = [
    ("INVALID_ENUM", "glDrawArrays(GL_QUADS, 0, 4)"),
    ("INVALID_ENUM", "glDrawArrays(GL_POLYGON, 0, 3)"),
    ("INVALID_ENUM", "glEnable(GL_LIGHTING)"),
    ("INVALID_ENUM", "glEnable(GL_TEXTURE_2D)"),
    ("INVALID_ENUM", "glGetString(GL_EXTENSIONS)"),
    ("INVALID_ENUM", "glHint(GL_FOG_HINT, GL_NICEST)"),
    ("INVALID_ENUM", "glPolygonMode(GL_FRONT, GL_LINE)"),
    ("INVALID_ENUM", "glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP)"),
    ("INVALID_ENUM", "glObjectLabel(GL_DISPLAY_LIST, 1, -1, b'list')"),
    ("INVALID_VALUE", "glClear(GL_ACCUM_BUFFER_BIT)"),
    ("INVALID_OPERATION", "glPushMatrix()"),
    ("INVALID_OPERATION", "glBindBuffer(GL_ARRAY_BUFFER, 77)"),
    ("INVALID_OPERATION", "glBindBufferBase(GL_UNIFORM_BUFFER, 0, 77)"),
    ("INVALID_OPERATION", "glBindTexture(GL_TEXTURE_2D, 77)"),
    ("INVALID_OPERATION", "glBeginQuery(GL_TIME_ELAPSED, 77)"),
    ("INVALID_OPERATION", "glBindVertexArray(0); glDrawArrays(GL_TRIANGLES, 0, 3)"),
    (
        "INVALID_OPERATION",
        "glBindVertexArray(0); glVertexAttribPointer(0, 4, GL_FLOAT, 0, 0, None)",
    ),
    (
        "INVALID_OPERATION",
        "glBindBuffer(GL_ARRAY_BUFFER, 0); glVertexAttribPointer(0, 4, GL_FLOAT, 0, 0, POINTS)",
    ),
]


@pytest.fixture(params=["glsim", "mesa"])
def either_core(request):
    if request.param == "mesa":
        with mesa_context(8, 8, core=True) as gl:
            yield gl
    else:
        with glsim.Context(8, 8, backend="reference", profile="core"):
            yield glsim.gl


def test_the_core_profile_refuses_what_it_removed(either_core):
    gl = either_core
    array = gl.glGenVertexArrays(1)
    for error, call in REFUSALS:
        gl.glBindVertexArray(array)
        draw(gl)
        with refused(gl, error, call):
            exec(call, {**vars(gl), "POINTS": POINTS})


def test_only_the_core_profile_has_a_current_value_for_attribute_0(either):
    out = np.zeros(4, np.float32)
    with refused(either, "INVALID_OPERATION"):
        either.glGetVertexAttribfv(0, either.GL_CURRENT_VERTEX_ATTRIB, out)
    with glsim.Context(8, 8, backend="reference", profile="core"):
        glsim.gl.glGetVertexAttribfv(0, glsim.gl.GL_CURRENT_VERTEX_ATTRIB, out)
    assert out.tolist() == [0, 0, 0, 1]


def test_a_vertex_array_object_takes_no_client_memory_in_the_compatibility_profile(either):
    gl = either
    gl.glBindVertexArray(gl.glGenVertexArrays(1))
    with refused(gl, "INVALID_OPERATION"):
        gl.glVertexAttribPointer(0, 4, gl.GL_FLOAT, False, 0, POINTS)
