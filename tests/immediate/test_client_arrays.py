import numpy as np
import pytest

import glsim
from glsim import GLError
from tests.immediate.shapes import assert_same, block, current
from tests.support.harness import assert_like_mesa
from tests.support.mesa import mesa_context

from OpenGL.raw.GL.VERSION import GL_1_1  # isort: skip

TRIANGLE = np.array([(-0.9, -0.9), (0.8, -0.7), (-0.2, 0.9)])
FORMATS = (
    *("V2F", "V3F", "C4UB_V2F", "C4UB_V3F", "C3F_V3F", "N3F_V3F", "C4F_N3F_V3F", "T2F_V3F"),
    *("T4F_V4F", "T2F_C4UB_V3F", "T2F_C3F_V3F", "T2F_N3F_V3F", "T2F_C4F_N3F_V3F"),
    "T4F_C4F_N3F_V4F",
)


def enable(gl, *names):
    for name in names:
        gl.glEnableClientState(getattr(gl, f"GL_{name}_ARRAY"))


def elements(gl, count=3):
    gl.glBegin(gl.GL_TRIANGLES)
    for index in range(count):
        gl.glArrayElement(index)
    gl.glEnd()


@pytest.mark.parametrize(
    ("size", "type", "colors"),
    [
        (3, "UNSIGNED_BYTE", np.array([255, 9, 0, 0, 200, 30, 70, 0, 255], np.uint8)),
        (3, "SHORT", np.array([32767, -9, 0, 0, 20000, 300, 7000, 0, 30000], np.int16)),
        (4, "DOUBLE", np.linspace(0, 1, 12)),
        (4, "UNSIGNED_INT_2_10_10_10_REV", np.array([0xC00003FF, 0x400FFC00, 0x3FF00000], "u4")),
        (glsim.gl.GL_BGRA, "UNSIGNED_BYTE", np.arange(12, dtype=np.uint8) * 77),
    ],
)
def test_an_array_draws_as_on_mesa_and_as_its_elements_do(size, type, colors):
    def arrays(gl):
        gl.glVertexPointer(2, gl.GL_DOUBLE, 0, TRIANGLE)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, gl.glGenBuffers(1))
        gl.glBufferData(gl.GL_ARRAY_BUFFER, colors, gl.GL_STATIC_DRAW)
        # PyOpenGL's wrapper does not know the packed types.
        pointer = gl.glColorPointer if gl is glsim.gl else GL_1_1.glColorPointer
        pointer(size, getattr(glsim.gl, f"GL_{type}"), 0, None)
        enable(gl, "VERTEX", "COLOR")

    def drawing(gl):
        arrays(gl)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)

    assert_like_mesa(drawing)
    assert_same(lambda gl: (arrays(gl), elements(gl)), drawing)


def test_float64_and_lists_are_converted_to_the_declared_type():
    def drawing(gl):
        gl.glVertexPointer(2, gl.GL_FLOAT, 0, TRIANGLE[::-1])
        gl.glColorPointerf([(1, 0, 0), (0, 1, 0), (0, 0, 1)])
        enable(gl, "VERTEX", "COLOR")
        gl.glDrawElementsui(gl.GL_TRIANGLES, [2, 1, 0])

    assert_like_mesa(drawing)


def test_an_edge_flag_array_hides_edges_as_the_current_flag_does():
    def arrays(gl):
        gl.glPolygonMode(gl.GL_FRONT, gl.GL_LINE)
        gl.glVertexPointerd(TRIANGLE)
        gl.glEdgeFlagPointer(0, np.array([1, 0, 1], np.uint8))
        enable(gl, "VERTEX", "EDGE_FLAG")
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)

    def immediate(gl):
        gl.glPolygonMode(gl.GL_FRONT, gl.GL_LINE)
        block(gl, "TRIANGLES", TRIANGLE, flags=[1, 0, 1])

    assert_like_mesa(arrays)
    assert_same(immediate, arrays)


@pytest.mark.parametrize("stride", [0, 64])
def test_each_interleaved_format_lays_out_its_arrays_as_mesa_does(gl, stride):
    data = np.linspace(0.1, 0.9, 32, dtype=np.float32)

    def layout(gl, name):
        enable(gl, "INDEX", "EDGE_FLAG", "COLOR")
        gl.glInterleavedArrays(getattr(gl, f"GL_{name}"), stride, data)
        arrays = ("VERTEX", "COLOR", "NORMAL", "TEXTURE_COORD", "INDEX", "EDGE_FLAG")
        enabled = [bool(gl.glIsEnabled(getattr(gl, f"GL_{each}_ARRAY"))) for each in arrays]
        gl.glFeedbackBuffer(13, gl.GL_4D_COLOR_TEXTURE)
        gl.glRenderMode(gl.GL_FEEDBACK)
        gl.glBegin(gl.GL_POINTS)
        gl.glArrayElement(1)
        gl.glEnd()
        ((_, point),) = gl.glRenderMode(gl.GL_RENDER)
        return [*enabled, *point.vertex, *point.color, *point.texture, *current(gl, "NORMAL")]

    with mesa_context(8, 8) as mesa:
        for name in FORMATS:
            np.testing.assert_allclose(layout(gl, name), layout(mesa, name), 1e-5, err_msg=name)


def test_each_unit_has_its_own_array_of_coordinates(either):
    gl, data = either, np.array([3, 4], np.float32)
    gl.glClientActiveTexture(gl.GL_TEXTURE1)
    gl.glTexCoordPointer(2, gl.GL_FLOAT, 0, data)
    enable(gl, "TEXTURE_COORD")
    gl.glClientActiveTexture(gl.GL_TEXTURE0)
    assert not gl.glIsEnabled(gl.GL_TEXTURE_COORD_ARRAY)
    gl.glArrayElement(0)
    assert current(gl, "TEXTURE_COORDS") == [0, 0, 0, 1]
    gl.glActiveTexture(gl.GL_TEXTURE1)
    assert current(gl, "TEXTURE_COORDS") == [3, 4, 0, 1]


def test_the_client_attribute_stack_restores_the_arrays(either):
    gl = either
    gl.glVertexPointer(2, gl.GL_DOUBLE, 16, TRIANGLE)
    gl.glPushClientAttrib(gl.GL_CLIENT_VERTEX_ARRAY_BIT)
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, gl.glGenBuffers(1))
    gl.glVertexPointer(3, gl.GL_SHORT, 0, None)
    gl.glClientActiveTexture(gl.GL_TEXTURE3)
    enable(gl, "VERTEX")
    gl.glPopClientAttrib()
    expected = {
        gl.GL_VERTEX_ARRAY: 0,
        gl.GL_VERTEX_ARRAY_SIZE: 2,
        gl.GL_VERTEX_ARRAY_TYPE: gl.GL_DOUBLE,
        gl.GL_VERTEX_ARRAY_STRIDE: 16,
        gl.GL_ARRAY_BUFFER_BINDING: 0,
        gl.GL_CLIENT_ACTIVE_TEXTURE: gl.GL_TEXTURE0,
    }
    assert {name: gl.glGetIntegerv(name) for name in expected} == expected


def test_without_a_vertex_array_fixed_function_has_no_vertices(recorder):
    glsim.gl.glDrawArrays(glsim.gl.GL_POINTS, 0, 3)
    assert recorder.take_draws() == []


def test_a_pointer_is_given_back(gl):
    gl.glNormalPointer(gl.GL_DOUBLE, 0, TRIANGLE)
    assert gl.glGetPointerv(gl.GL_NORMAL_ARRAY_POINTER) == TRIANGLE.ctypes.data
    assert gl.glGetPointerv(gl.GL_COLOR_ARRAY_POINTER) == 0


def test_mistakes_with_arrays_are_named(gl):
    with pytest.raises(GLError, match=r"INVALID_VALUE.*`size` is 1, but must be 2 or 3 or 4"):
        gl.glVertexPointer(1, gl.GL_FLOAT, 0, TRIANGLE)
    with pytest.raises(GLError, match=r"INVALID_ENUM.*`type` cannot be GL_UNSIGNED_BYTE"):
        gl.glNormalPointer(gl.GL_UNSIGNED_BYTE, 0, bytes(9))
    with pytest.raises(GLError, match="`array` cannot be GL_BLEND"):
        gl.glEnableClientState(gl.GL_BLEND)
    gl.glVertexPointer(2, gl.GL_FLOAT, 0, TRIANGLE)
    enable(gl, "VERTEX", "COLOR")
    with pytest.raises(GLError, match="GL_COLOR_ARRAY is enabled, but has no pointer"):
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)
    gl.glColorPointer(3, gl.GL_FLOAT, 0, [0, 0, 0])
    with pytest.raises(GLError, match=r"vertices 1\.\.1 of GL_COLOR_ARRAY need 24 .* holds 12"):
        gl.glArrayElement(1)
    assert current(gl, "COLOR") == [1, 1, 1, 1]
