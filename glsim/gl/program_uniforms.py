"""glProgramUniform*, of OpenGL 4.1, which clients call in any version where they find it."""

from glsim.gl.entry import Decorator, entry
from glsim.gl.memory import Data
from glsim.gl.programs import linked_executable
from glsim.gl.uniforms import Setter
from glsim.glsl.ir import Kind
from glsim.state.machine import State


class _Named:
    """The spellings for one type."""

    def __init__(self, kind: Kind, rows: int, columns: int = 1) -> None:
        self.setter = Setter(kind, rows, columns)

    def _set(self, state: State, program: int, location: int, *values: float) -> None:
        self.setter.set_scalars(linked_executable(state, program), location, values)

    def floats_1(self, state: State, program: int, location: int, v0: float) -> None:
        self._set(state, program, location, v0)

    def floats_2(self, state: State, program: int, location: int, v0: float, v1: float) -> None:
        self._set(state, program, location, v0, v1)

    def floats_3(
        self, state: State, program: int, location: int, v0: float, v1: float, v2: float
    ) -> None:
        self._set(state, program, location, v0, v1, v2)

    def floats_4(
        self, state: State, program: int, location: int, v0: float, v1: float, v2: float, v3: float
    ) -> None:
        self._set(state, program, location, v0, v1, v2, v3)

    def ints_1(self, state: State, program: int, location: int, v0: int) -> None:
        self._set(state, program, location, v0)

    def ints_2(self, state: State, program: int, location: int, v0: int, v1: int) -> None:
        self._set(state, program, location, v0, v1)

    def ints_3(self, state: State, program: int, location: int, v0: int, v1: int, v2: int) -> None:
        self._set(state, program, location, v0, v1, v2)

    def ints_4(
        self, state: State, program: int, location: int, v0: int, v1: int, v2: int, v3: int
    ) -> None:
        self._set(state, program, location, v0, v1, v2, v3)

    def vectors(self, state: State, program: int, location: int, count: int, value: Data) -> None:
        self.matrices(state, program, location, count, False, value)

    def matrices(
        self, state: State, program: int, location: int, count: int, transpose: int, value: Data
    ) -> None:
        setter, executable = self.setter, linked_executable(state, program)
        data = setter.to_bytes(value, count)
        setter.store(executable, location, count, setter.transposed(data) if transpose else data)


def _uniform(suffix: str) -> Decorator:
    return entry(f"glProgramUniform{suffix}", listable=True)


glProgramUniform1f = _uniform("1f")(_Named(Kind.FLOAT, 1).floats_1)
glProgramUniform2f = _uniform("2f")(_Named(Kind.FLOAT, 2).floats_2)
glProgramUniform3f = _uniform("3f")(_Named(Kind.FLOAT, 3).floats_3)
glProgramUniform4f = _uniform("4f")(_Named(Kind.FLOAT, 4).floats_4)
glProgramUniform1fv = _uniform("1fv")(_Named(Kind.FLOAT, 1).vectors)
glProgramUniform2fv = _uniform("2fv")(_Named(Kind.FLOAT, 2).vectors)
glProgramUniform3fv = _uniform("3fv")(_Named(Kind.FLOAT, 3).vectors)
glProgramUniform4fv = _uniform("4fv")(_Named(Kind.FLOAT, 4).vectors)
glProgramUniform1i = _uniform("1i")(_Named(Kind.INT, 1).ints_1)
glProgramUniform2i = _uniform("2i")(_Named(Kind.INT, 2).ints_2)
glProgramUniform3i = _uniform("3i")(_Named(Kind.INT, 3).ints_3)
glProgramUniform4i = _uniform("4i")(_Named(Kind.INT, 4).ints_4)
glProgramUniform1iv = _uniform("1iv")(_Named(Kind.INT, 1).vectors)
glProgramUniform2iv = _uniform("2iv")(_Named(Kind.INT, 2).vectors)
glProgramUniform3iv = _uniform("3iv")(_Named(Kind.INT, 3).vectors)
glProgramUniform4iv = _uniform("4iv")(_Named(Kind.INT, 4).vectors)
glProgramUniform1ui = _uniform("1ui")(_Named(Kind.UINT, 1).ints_1)
glProgramUniform2ui = _uniform("2ui")(_Named(Kind.UINT, 2).ints_2)
glProgramUniform3ui = _uniform("3ui")(_Named(Kind.UINT, 3).ints_3)
glProgramUniform4ui = _uniform("4ui")(_Named(Kind.UINT, 4).ints_4)
glProgramUniform1uiv = _uniform("1uiv")(_Named(Kind.UINT, 1).vectors)
glProgramUniform2uiv = _uniform("2uiv")(_Named(Kind.UINT, 2).vectors)
glProgramUniform3uiv = _uniform("3uiv")(_Named(Kind.UINT, 3).vectors)
glProgramUniform4uiv = _uniform("4uiv")(_Named(Kind.UINT, 4).vectors)
glProgramUniformMatrix2fv = _uniform("Matrix2fv")(_Named(Kind.FLOAT, 2, 2).matrices)
glProgramUniformMatrix2x3fv = _uniform("Matrix2x3fv")(_Named(Kind.FLOAT, 3, 2).matrices)
glProgramUniformMatrix2x4fv = _uniform("Matrix2x4fv")(_Named(Kind.FLOAT, 4, 2).matrices)
glProgramUniformMatrix3x2fv = _uniform("Matrix3x2fv")(_Named(Kind.FLOAT, 2, 3).matrices)
glProgramUniformMatrix3fv = _uniform("Matrix3fv")(_Named(Kind.FLOAT, 3, 3).matrices)
glProgramUniformMatrix3x4fv = _uniform("Matrix3x4fv")(_Named(Kind.FLOAT, 4, 3).matrices)
glProgramUniformMatrix4x2fv = _uniform("Matrix4x2fv")(_Named(Kind.FLOAT, 2, 4).matrices)
glProgramUniformMatrix4x3fv = _uniform("Matrix4x3fv")(_Named(Kind.FLOAT, 3, 4).matrices)
glProgramUniformMatrix4fv = _uniform("Matrix4fv")(_Named(Kind.FLOAT, 4, 4).matrices)
