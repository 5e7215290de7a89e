"""The matrix stacks. Matrices are Python floats, and are rounded only when a draw takes them."""

from collections.abc import Callable

import numpy as np

from glsim import matrices
from glsim.errors import InvalidValue, StackOverflow, StackUnderflow, Unsupported
from glsim.gl import constants as c
from glsim.gl.checks import to_enum
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import Spelling, active_unit
from glsim.gl.memory import Data
from glsim.gl.tables import add_attributes, add_constants, add_queries
from glsim.matrices import IDENTITY, product, rotated, scaled, translated, transpose
from glsim.state.fixed.transform import MAX_STACK_DEPTH, MatrixMode, MatrixStack
from glsim.state.machine import State


def _texture_stack(state: State) -> MatrixStack:
    return state.fixed.texture_stacks[active_unit(state)]


def _set_mode(state: State, mode: MatrixMode) -> None:
    fixed = state.fixed
    fixed.matrix_mode = mode
    fixed.stack = (fixed.modelview_stack, fixed.projection_stack, None)[mode]


@entry(listable=True)
def glMatrixMode(state: State, mode: int) -> None:
    if mode == c.GL_COLOR:
        raise Unsupported("glsim lacks the colour matrix, which is part of the imaging subset.")
    _set_mode(state, to_enum(MatrixMode, mode, "mode"))


@entry(listable=True)
def glPushMatrix(state: State) -> None:
    stack = state.fixed.stack or _texture_stack(state)
    if len(stack.below) == MAX_STACK_DEPTH - 1:
        raise StackOverflow(
            f"the GL_{state.fixed.matrix_mode.name} stack already holds {MAX_STACK_DEPTH} "
            "matrices. Is a glPopMatrix missing?"
        )
    stack.below.append(stack.top)


@entry(listable=True)
def glPopMatrix(state: State) -> None:
    stack = state.fixed.stack or _texture_stack(state)
    if not stack.below:
        raise StackUnderflow(
            f"the GL_{state.fixed.matrix_mode.name} stack holds only one matrix. Each pop needs "
            "an earlier glPushMatrix in the same matrix mode."
        )
    stack.top = stack.below.pop()


@entry(listable=True)
def glLoadIdentity(state: State) -> None:
    (state.fixed.stack or _texture_stack(state)).top = IDENTITY


def _translate(state: State, x: float, y: float, z: float) -> None:
    stack = state.fixed.stack or _texture_stack(state)
    stack.top = translated(stack.top, x, y, z)


def _rotate(state: State, angle: float, x: float, y: float, z: float) -> None:
    stack = state.fixed.stack or _texture_stack(state)
    stack.top = rotated(stack.top, angle, x, y, z)


def _scale(state: State, x: float, y: float, z: float) -> None:
    stack = state.fixed.stack or _texture_stack(state)
    stack.top = scaled(stack.top, x, y, z)


def _multiply(state: State, matrix: matrices.Matrix) -> None:
    stack = state.fixed.stack or _texture_stack(state)
    stack.top = product(stack.top, matrix)


def _load(state: State, matrix: matrices.Matrix) -> None:
    (state.fixed.stack or _texture_stack(state)).top = matrix


class _Matrix(Spelling):
    def load(self, state: State, m: Data) -> None:
        _load(state, self.numbers(0, m, 16, "m"))

    def multiply(self, state: State, m: Data) -> None:
        _multiply(state, self.numbers(0, m, 16, "m"))

    def load_transpose(self, state: State, m: Data) -> None:
        _load(state, transpose(self.numbers(0, m, 16, "m")))

    def multiply_transpose(self, state: State, m: Data) -> None:
        _multiply(state, transpose(self.numbers(0, m, 16, "m")))


_F, _D = _Matrix(np.float32), _Matrix(np.float64)

glLoadMatrixf = entry("glLoadMatrixf", listable=True)(_F.load)
glLoadMatrixd = entry("glLoadMatrixd", listable=True)(_D.load)
glMultMatrixf = entry("glMultMatrixf", listable=True)(_F.multiply)
glMultMatrixd = entry("glMultMatrixd", listable=True)(_D.multiply)
glLoadTransposeMatrixf = entry("glLoadTransposeMatrixf", listable=True)(_F.load_transpose)
glLoadTransposeMatrixd = entry("glLoadTransposeMatrixd", listable=True)(_D.load_transpose)
glMultTransposeMatrixf = entry("glMultTransposeMatrixf", listable=True)(_F.multiply_transpose)
glMultTransposeMatrixd = entry("glMultTransposeMatrixd", listable=True)(_D.multiply_transpose)
glTranslatef = entry("glTranslatef", listable=True)(_translate)
glTranslated = entry("glTranslated", listable=True)(_translate)
glRotatef = entry("glRotatef", listable=True)(_rotate)
glRotated = entry("glRotated", listable=True)(_rotate)
glScalef = entry("glScalef", listable=True)(_scale)
glScaled = entry("glScaled", listable=True)(_scale)

# PyOpenGL's short names.
glTranslate, glRotate, glScale = glTranslated, glRotated, glScaled


def _check_volume(*sides: float) -> None:
    names = (("left", "right"), ("bottom", "top"), ("zNear", "zFar"))
    for (first, second), low, high in zip(names, sides[::2], sides[1::2], strict=True):
        if low == high:
            raise InvalidValue(f"`{first}` and `{second}` are both {low:g}, but must differ.")


@entry(listable=True)
def glOrtho(
    state: State, left: float, right: float, bottom: float, top: float, zNear: float, zFar: float
) -> None:
    _check_volume(left, right, bottom, top, zNear, zFar)
    _multiply(state, matrices.orthographic(left, right, bottom, top, zNear, zFar))


@entry(listable=True)
def glFrustum(
    state: State, left: float, right: float, bottom: float, top: float, zNear: float, zFar: float
) -> None:
    _check_volume(left, right, bottom, top, zNear, zFar)
    if zNear <= 0 or zFar <= 0:
        raise InvalidValue(f"`zNear` is {zNear:g} and `zFar` {zFar:g}, but both must be above 0.")
    _multiply(state, matrices.frustum(left, right, bottom, top, zNear, zFar))


def _add_stack_queries(name: str, find: Callable[[State], MatrixStack]) -> None:
    constants = vars(c)
    add_queries(
        {
            constants[f"GL_{name}_MATRIX"]: lambda state: find(state).top,
            constants[f"GL_TRANSPOSE_{name}_MATRIX"]: lambda state: transpose(find(state).top),
            constants[f"GL_{name}_STACK_DEPTH"]: lambda state: len(find(state).below) + 1,
        }
    )
    add_constants({constants[f"GL_MAX_{name}_STACK_DEPTH"]: MAX_STACK_DEPTH})


_add_stack_queries("MODELVIEW", lambda state: state.fixed.modelview_stack)
_add_stack_queries("PROJECTION", lambda state: state.fixed.projection_stack)
_add_stack_queries("TEXTURE", _texture_stack)
add_queries({c.GL_MATRIX_MODE: lambda state: state.fixed.matrix_mode})
add_attributes(c.GL_TRANSFORM_BIT, lambda state: state.fixed.matrix_mode, _set_mode)
