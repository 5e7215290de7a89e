"""Setting and reading uniforms."""

from struct import Struct
from struct import error as StructError
from typing import Any

import numpy as np

from glsim.errors import InvalidOperation, InvalidValue
from glsim.gl.checks import check_sizes
from glsim.gl.entry import Decorator, entry
from glsim.gl.introspection import type_name
from glsim.gl.memory import Data, as_numbers
from glsim.gl.programs import linked_executable
from glsim.gl.tables import answer
from glsim.glsl.ir import Kind
from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS
from glsim.glsl.program import Numeric, SamplerType
from glsim.pipeline.formats import to_floats
from glsim.state.executable import Executable, Location, element_size, signature_of
from glsim.state.machine import State

_DTYPES = {Kind.FLOAT: "f", Kind.INT: "i", Kind.UINT: "I", Kind.BOOL: "I"}


class Setter:
    """The spellings of glUniform* for one type."""

    __slots__ = ("dtype", "pack", "signature", "size", "type")

    def __init__(self, kind: Kind, rows: int, columns: int = 1) -> None:
        self.type = Numeric(kind, rows, columns)
        self.signature, self.size = signature_of(self.type), element_size(self.type)
        self.dtype: np.dtype[Any] = np.dtype(_DTYPES[kind])
        self.pack = Struct(f"<{rows}{_DTYPES[kind]}").pack

    def floats_1(self, state: State, location: int, v0: float) -> None:
        self.set_scalars(state.executable, location, (v0,))

    def floats_2(self, state: State, location: int, v0: float, v1: float) -> None:
        self.set_scalars(state.executable, location, (v0, v1))

    def floats_3(self, state: State, location: int, v0: float, v1: float, v2: float) -> None:
        self.set_scalars(state.executable, location, (v0, v1, v2))

    def floats_4(
        self, state: State, location: int, v0: float, v1: float, v2: float, v3: float
    ) -> None:
        self.set_scalars(state.executable, location, (v0, v1, v2, v3))

    def ints_1(self, state: State, location: int, v0: int) -> None:
        self.set_scalars(state.executable, location, (v0,))

    def ints_2(self, state: State, location: int, v0: int, v1: int) -> None:
        self.set_scalars(state.executable, location, (v0, v1))

    def ints_3(self, state: State, location: int, v0: int, v1: int, v2: int) -> None:
        self.set_scalars(state.executable, location, (v0, v1, v2))

    def ints_4(self, state: State, location: int, v0: int, v1: int, v2: int, v3: int) -> None:
        self.set_scalars(state.executable, location, (v0, v1, v2, v3))

    def vectors(self, state: State, location: int, count: int, value: Data) -> None:
        self.store(state.executable, location, count, self.to_bytes(value, count))

    def matrices(
        self, state: State, location: int, count: int, transpose: int, value: Data
    ) -> None:
        data = self.to_bytes(value, count)
        self.store(state.executable, location, count, self.transposed(data) if transpose else data)

    def transposed(self, data: bytes) -> bytes:
        """Reading rows of the given matrices as columns is a matter of strides."""
        rows, columns = self.type.rows, self.type.columns
        shape, strides = (len(data) // self.size, columns, rows), (self.size, 4, 4 * columns)
        return np.ndarray(shape, self.dtype, data, 0, strides).tobytes()

    def to_bytes(self, value: Data, count: int) -> bytes:
        size = count * self.size
        if type(value) is np.ndarray and value.dtype is self.dtype and value.nbytes == size:
            return value.tobytes()
        check_sizes(count=count)
        return as_numbers(value, "value", size // 4, self.dtype).tobytes()

    def set_scalars(
        self, executable: Executable | None, location: int, values: tuple[Any, ...]
    ) -> None:
        try:
            data = self.pack(*values)
        except (OverflowError, StructError):  # as in C, floats become infinite and integers wrap
            if self.type.kind is Kind.FLOAT:
                data = to_floats(np.array(values)).tobytes()
            else:
                data = np.array([value & 0xFFFFFFFF for value in values], np.uint32).tobytes()
        self.store(executable, location, 1, data)

    def store(self, executable: Executable | None, location: int, count: int, data: bytes) -> None:
        if executable is None:
            raise InvalidOperation("no program is in use. Call glUseProgram first.")
        place = executable.locations.get(location)
        if place is not None and place.signature == self.signature and count == 1:
            executable.values[place.where] = data
        elif location != -1:
            self._convert_and_store(executable, _place(executable, location), count, data)

    def _convert_and_store(
        self, executable: Executable, place: Location, count: int, data: bytes
    ) -> None:
        """Arrays, booleans and samplers. Elements past the end of an array are ignored."""
        uniform, start = place.uniform, place.where.start
        wanted = uniform.type
        if isinstance(wanted, SamplerType):
            fits = self.type == Numeric(Kind.INT)
        else:
            fits = wanted in (self.type, Numeric(Kind.BOOL, self.type.rows, self.type.columns))
        if not fits:
            raise InvalidOperation(
                f"`{uniform.name}` has type {type_name(wanted)}, "
                f"but this function sets {type_name(self.type)}."
            )
        if count > 1 and uniform.length is None:
            raise InvalidOperation(f"`count` is {count}, but `{uniform.name}` is not an array.")
        data = data[: ((uniform.length or 1) - place.element) * self.size]
        if isinstance(wanted, SamplerType):
            executable.set_units(start, _checked_units(memoryview(data).cast("i").tolist()))
            return
        if wanted.kind is Kind.BOOL:
            data = (np.frombuffer(data, self.dtype) != 0).astype(np.uint32).tobytes()
        executable.values[start : start + len(data)] = data


def _place(executable: Executable, location: int) -> Location:
    if location not in executable.locations:
        raise InvalidOperation(f"the program has no uniform at location {location}.")
    return executable.locations[location]


def _checked_units(units: list[int]) -> list[int]:
    for unit in units:
        if not 0 <= unit < MAX_COMBINED_TEXTURE_IMAGE_UNITS:
            raise InvalidValue(
                f"a sampler takes a texture unit from 0 to {MAX_COMBINED_TEXTURE_IMAGE_UNITS - 1}, "
                f"not {unit}. Pass the unit's number, not GL_TEXTUREi or a texture's name."
            )
    return units


def _uniform(suffix: str) -> Decorator:
    return entry(f"glUniform{suffix}", listable=True)


glUniform1f = _uniform("1f")(Setter(Kind.FLOAT, 1).floats_1)
glUniform2f = _uniform("2f")(Setter(Kind.FLOAT, 2).floats_2)
glUniform3f = _uniform("3f")(Setter(Kind.FLOAT, 3).floats_3)
glUniform4f = _uniform("4f")(Setter(Kind.FLOAT, 4).floats_4)
glUniform1fv = _uniform("1fv")(Setter(Kind.FLOAT, 1).vectors)
glUniform2fv = _uniform("2fv")(Setter(Kind.FLOAT, 2).vectors)
glUniform3fv = _uniform("3fv")(Setter(Kind.FLOAT, 3).vectors)
glUniform4fv = _uniform("4fv")(Setter(Kind.FLOAT, 4).vectors)
glUniform1i = _uniform("1i")(Setter(Kind.INT, 1).ints_1)
glUniform2i = _uniform("2i")(Setter(Kind.INT, 2).ints_2)
glUniform3i = _uniform("3i")(Setter(Kind.INT, 3).ints_3)
glUniform4i = _uniform("4i")(Setter(Kind.INT, 4).ints_4)
glUniform1iv = _uniform("1iv")(Setter(Kind.INT, 1).vectors)
glUniform2iv = _uniform("2iv")(Setter(Kind.INT, 2).vectors)
glUniform3iv = _uniform("3iv")(Setter(Kind.INT, 3).vectors)
glUniform4iv = _uniform("4iv")(Setter(Kind.INT, 4).vectors)
glUniform1ui = _uniform("1ui")(Setter(Kind.UINT, 1).ints_1)
glUniform2ui = _uniform("2ui")(Setter(Kind.UINT, 2).ints_2)
glUniform3ui = _uniform("3ui")(Setter(Kind.UINT, 3).ints_3)
glUniform4ui = _uniform("4ui")(Setter(Kind.UINT, 4).ints_4)
glUniform1uiv = _uniform("1uiv")(Setter(Kind.UINT, 1).vectors)
glUniform2uiv = _uniform("2uiv")(Setter(Kind.UINT, 2).vectors)
glUniform3uiv = _uniform("3uiv")(Setter(Kind.UINT, 3).vectors)
glUniform4uiv = _uniform("4uiv")(Setter(Kind.UINT, 4).vectors)
glUniformMatrix2fv = _uniform("Matrix2fv")(Setter(Kind.FLOAT, 2, 2).matrices)
glUniformMatrix2x3fv = _uniform("Matrix2x3fv")(Setter(Kind.FLOAT, 3, 2).matrices)
glUniformMatrix2x4fv = _uniform("Matrix2x4fv")(Setter(Kind.FLOAT, 4, 2).matrices)
glUniformMatrix3x2fv = _uniform("Matrix3x2fv")(Setter(Kind.FLOAT, 2, 3).matrices)
glUniformMatrix3fv = _uniform("Matrix3fv")(Setter(Kind.FLOAT, 3, 3).matrices)
glUniformMatrix3x4fv = _uniform("Matrix3x4fv")(Setter(Kind.FLOAT, 4, 3).matrices)
glUniformMatrix4x2fv = _uniform("Matrix4x2fv")(Setter(Kind.FLOAT, 2, 4).matrices)
glUniformMatrix4x3fv = _uniform("Matrix4x3fv")(Setter(Kind.FLOAT, 3, 4).matrices)
glUniformMatrix4fv = _uniform("Matrix4fv")(Setter(Kind.FLOAT, 4, 4).matrices)


class _UniformGetter:
    def __init__(self, dtype: type) -> None:
        self.dtype = dtype

    def get(self, state: State, program: int, location: int, params: Data = None) -> Any:
        """Fills and returns `params`. Without it, returns a number, or an array of several."""
        executable = linked_executable(state, program)
        place = _place(executable, location)
        if isinstance(place.uniform.type, SamplerType):
            return answer(executable.units[place.where], self.dtype, params)
        values = np.frombuffer(executable.values[place.where], _DTYPES[place.uniform.type.kind])
        return answer(values.tolist(), self.dtype, params)


glGetUniformfv = entry("glGetUniformfv")(_UniformGetter(np.float32).get)
glGetUniformiv = entry("glGetUniformiv")(_UniformGetter(np.int32).get)
glGetUniformuiv = entry("glGetUniformuiv")(_UniformGetter(np.uint32).get)
