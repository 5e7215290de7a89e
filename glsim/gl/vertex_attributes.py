"""The current values of vertex attributes, in every spelling, and the queries of attributes."""

from struct import Struct
from typing import Any

import numpy as np

from glsim.errors import InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import choose
from glsim.gl.entry import Decorator, entry
from glsim.gl.immediate.spellings import unpack_word, vertex_entry
from glsim.gl.memory import Data, as_numbers, deliver
from glsim.gl.tables import answer
from glsim.gl.vertex_arrays import check_attribute_index
from glsim.pipeline.geometry import Conversion
from glsim.state.buffers import BufferObject, ClientMemory
from glsim.state.immediate.current import add_position, add_vertex, set_current, set_floats
from glsim.state.machine import State
from glsim.state.vertex_arrays import POSITION

_pack_words = Struct("<4I").pack


def _set_floats(
    state: State, index: int, x: float, y: float = 0.0, z: float = 0.0, w: float = 1.0
) -> None:
    """Between glBegin and glEnd, attribute 0 is the vertex."""
    check_attribute_index(index)
    if index == POSITION and state.immediate.stream.is_open:
        add_vertex(state, x, y, z, w)
    else:
        set_floats(state, index, x, y, z, w)


def _set_words(state: State, index: int, x: int, y: int = 0, z: int = 0, w: int = 1) -> None:
    check_attribute_index(index)
    value = _pack_words(*[value & 0xFFFFFFFF for value in (x, y, z, w)])
    if index == POSITION and state.immediate.stream.is_open:
        add_position(state, value)
    else:
        set_current(state, index, value)


def _set_1(state: State, index: int, x: float) -> None:
    _set_floats(state, index, x)


def _set_2(state: State, index: int, x: float, y: float) -> None:
    _set_floats(state, index, x, y)


def _set_3(state: State, index: int, x: float, y: float, z: float) -> None:
    _set_floats(state, index, x, y, z)


def _set_4(state: State, index: int, x: float, y: float, z: float, w: float) -> None:
    _set_floats(state, index, x, y, z, w)


def _set_4_bytes(state: State, index: int, x: int, y: int, z: int, w: int) -> None:
    _set_floats(state, index, *[(value & 0xFF) / 255 for value in (x, y, z, w)])


def _set_integer_1(state: State, index: int, x: int) -> None:
    _set_words(state, index, x)


def _set_integer_2(state: State, index: int, x: int, y: int) -> None:
    _set_words(state, index, x, y)


def _set_integer_3(state: State, index: int, x: int, y: int, z: int) -> None:
    _set_words(state, index, x, y, z)


def _set_integer_4(state: State, index: int, x: int, y: int, z: int, w: int) -> None:
    _set_words(state, index, x, y, z, w)


class _Vector:
    """The spellings that take `size` values of one type from an array, or from one packed word."""

    def __init__(self, size: int, dtype: str = "u4") -> None:
        self.size, self.dtype = size, dtype

    def cast(self, state: State, index: int, v: Data) -> None:
        _set_floats(state, index, *as_numbers(v, "v", self.size, self.dtype).tolist())

    def normalized(self, state: State, index: int, v: Data) -> None:
        values = as_numbers(v, "v", self.size, self.dtype) / float(np.iinfo(self.dtype).max)
        _set_floats(state, index, *np.maximum(values, -1.0).tolist())

    def integer(self, state: State, index: int, v: Data) -> None:
        _set_words(state, index, *as_numbers(v, "v", self.size, self.dtype).tolist())

    def packed(self, state: State, index: int, type: int, normalized: int, value: int) -> None:
        _set_floats(state, index, *unpack_word(value, type, self.size, bool(normalized)))

    def packed_v(self, state: State, index: int, type: int, normalized: int, value: Data) -> None:
        self.packed(state, index, type, normalized, as_numbers(value, "value", 1, "u4").item())


def _attrib(suffix: str) -> Decorator:
    return vertex_entry(f"VertexAttrib{suffix}")


glVertexAttrib1s = _attrib("1s")(_set_1)
glVertexAttrib1f = _attrib("1f")(_set_1)
glVertexAttrib1d = _attrib("1d")(_set_1)
glVertexAttrib1sv = _attrib("1sv")(_Vector(1, "i2").cast)
glVertexAttrib1fv = _attrib("1fv")(_Vector(1, "f4").cast)
glVertexAttrib1dv = _attrib("1dv")(_Vector(1, "f8").cast)
glVertexAttrib2s = _attrib("2s")(_set_2)
glVertexAttrib2f = _attrib("2f")(_set_2)
glVertexAttrib2d = _attrib("2d")(_set_2)
glVertexAttrib2sv = _attrib("2sv")(_Vector(2, "i2").cast)
glVertexAttrib2fv = _attrib("2fv")(_Vector(2, "f4").cast)
glVertexAttrib2dv = _attrib("2dv")(_Vector(2, "f8").cast)
glVertexAttrib3s = _attrib("3s")(_set_3)
glVertexAttrib3f = _attrib("3f")(_set_3)
glVertexAttrib3d = _attrib("3d")(_set_3)
glVertexAttrib3sv = _attrib("3sv")(_Vector(3, "i2").cast)
glVertexAttrib3fv = _attrib("3fv")(_Vector(3, "f4").cast)
glVertexAttrib3dv = _attrib("3dv")(_Vector(3, "f8").cast)
glVertexAttrib4s = _attrib("4s")(_set_4)
glVertexAttrib4f = _attrib("4f")(_set_4)
glVertexAttrib4d = _attrib("4d")(_set_4)
glVertexAttrib4sv = _attrib("4sv")(_Vector(4, "i2").cast)
glVertexAttrib4fv = _attrib("4fv")(_Vector(4, "f4").cast)
glVertexAttrib4dv = _attrib("4dv")(_Vector(4, "f8").cast)
glVertexAttrib4bv = _attrib("4bv")(_Vector(4, "i1").cast)
glVertexAttrib4ubv = _attrib("4ubv")(_Vector(4, "u1").cast)
glVertexAttrib4usv = _attrib("4usv")(_Vector(4, "u2").cast)
glVertexAttrib4iv = _attrib("4iv")(_Vector(4, "i4").cast)
glVertexAttrib4uiv = _attrib("4uiv")(_Vector(4, "u4").cast)
glVertexAttrib4Nub = _attrib("4Nub")(_set_4_bytes)
glVertexAttrib4Nbv = _attrib("4Nbv")(_Vector(4, "i1").normalized)
glVertexAttrib4Nubv = _attrib("4Nubv")(_Vector(4, "u1").normalized)
glVertexAttrib4Nsv = _attrib("4Nsv")(_Vector(4, "i2").normalized)
glVertexAttrib4Nusv = _attrib("4Nusv")(_Vector(4, "u2").normalized)
glVertexAttrib4Niv = _attrib("4Niv")(_Vector(4, "i4").normalized)
glVertexAttrib4Nuiv = _attrib("4Nuiv")(_Vector(4, "u4").normalized)
glVertexAttribI1i = _attrib("I1i")(_set_integer_1)
glVertexAttribI1ui = _attrib("I1ui")(_set_integer_1)
glVertexAttribI1iv = _attrib("I1iv")(_Vector(1, "i4").integer)
glVertexAttribI1uiv = _attrib("I1uiv")(_Vector(1, "u4").integer)
glVertexAttribI2i = _attrib("I2i")(_set_integer_2)
glVertexAttribI2ui = _attrib("I2ui")(_set_integer_2)
glVertexAttribI2iv = _attrib("I2iv")(_Vector(2, "i4").integer)
glVertexAttribI2uiv = _attrib("I2uiv")(_Vector(2, "u4").integer)
glVertexAttribI3i = _attrib("I3i")(_set_integer_3)
glVertexAttribI3ui = _attrib("I3ui")(_set_integer_3)
glVertexAttribI3iv = _attrib("I3iv")(_Vector(3, "i4").integer)
glVertexAttribI3uiv = _attrib("I3uiv")(_Vector(3, "u4").integer)
glVertexAttribI4i = _attrib("I4i")(_set_integer_4)
glVertexAttribI4ui = _attrib("I4ui")(_set_integer_4)
glVertexAttribI4iv = _attrib("I4iv")(_Vector(4, "i4").integer)
glVertexAttribI4uiv = _attrib("I4uiv")(_Vector(4, "u4").integer)
glVertexAttribI4bv = _attrib("I4bv")(_Vector(4, "i1").integer)
glVertexAttribI4ubv = _attrib("I4ubv")(_Vector(4, "u1").integer)
glVertexAttribI4sv = _attrib("I4sv")(_Vector(4, "i2").integer)
glVertexAttribI4usv = _attrib("I4usv")(_Vector(4, "u2").integer)
glVertexAttribP1ui = _attrib("P1ui")(_Vector(1).packed)
glVertexAttribP1uiv = _attrib("P1uiv")(_Vector(1).packed_v)
glVertexAttribP2ui = _attrib("P2ui")(_Vector(2).packed)
glVertexAttribP2uiv = _attrib("P2uiv")(_Vector(2).packed_v)
glVertexAttribP3ui = _attrib("P3ui")(_Vector(3).packed)
glVertexAttribP3uiv = _attrib("P3uiv")(_Vector(3).packed_v)
glVertexAttribP4ui = _attrib("P4ui")(_Vector(4).packed)
glVertexAttribP4uiv = _attrib("P4uiv")(_Vector(4).packed_v)


class _AttributeGetter:
    def __init__(self, dtype: type, stored: type = np.float32) -> None:
        self.dtype, self.stored = dtype, stored

    def get(self, state: State, index: int, pname: int, params: Data = None) -> Any:
        check_attribute_index(index)
        if pname == c.GL_CURRENT_VERTEX_ATTRIB and index == POSITION and not state.core:
            raise InvalidOperation("attribute 0 is the vertex, which has no current value.")
        pointer, divisor, enabled = state.vertex_array.attribute(index)
        source = pointer.source
        current: list[float] = np.frombuffer(state.current_values[index], self.stored).tolist()
        values: dict[int, Any] = {
            c.GL_VERTEX_ATTRIB_ARRAY_ENABLED: enabled,
            c.GL_VERTEX_ATTRIB_ARRAY_SIZE: c.GL_BGRA if pointer.bgra else pointer.components,
            c.GL_VERTEX_ATTRIB_ARRAY_STRIDE: pointer.stride,
            c.GL_VERTEX_ATTRIB_ARRAY_TYPE: pointer.type,
            c.GL_VERTEX_ATTRIB_ARRAY_NORMALIZED: pointer.conversion is Conversion.NORMALIZE,
            c.GL_VERTEX_ATTRIB_ARRAY_INTEGER: pointer.conversion is Conversion.INTEGER,
            c.GL_VERTEX_ATTRIB_ARRAY_DIVISOR: divisor,
            c.GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING: (
                source.name if isinstance(source, BufferObject) else 0
            ),
            c.GL_CURRENT_VERTEX_ATTRIB: current,
        }
        return answer(choose(values, pname, "pname"), self.dtype, params)


glGetVertexAttribiv = entry("glGetVertexAttribiv")(_AttributeGetter(np.int32).get)
glGetVertexAttribfv = entry("glGetVertexAttribfv")(_AttributeGetter(np.float32).get)
glGetVertexAttribdv = entry("glGetVertexAttribdv")(_AttributeGetter(np.float64).get)
glGetVertexAttribIiv = entry("glGetVertexAttribIiv")(_AttributeGetter(np.int32, np.int32).get)
glGetVertexAttribIuiv = entry("glGetVertexAttribIuiv")(_AttributeGetter(np.uint32, np.uint32).get)


@entry()
def glGetVertexAttribPointerv(state: State, index: int, pname: int, pointer: Data = None) -> Any:
    check_attribute_index(index)
    source, offset, *_ = state.vertex_array.attribute(index).pointer
    address = source.start if isinstance(source, ClientMemory) else offset
    found = choose({c.GL_VERTEX_ATTRIB_ARRAY_POINTER: address}, pname, "pname")
    return deliver([found], np.uintp, pointer, "pointer")
