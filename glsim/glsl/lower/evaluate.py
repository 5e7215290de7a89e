"""Constant expressions, which are lowered like any other and fold on the way."""

from glsim.glsl import tree
from glsim.glsl.diagnostics import CompileError, LinkError, Token
from glsim.glsl.ir import Const, Operand
from glsim.glsl.lower.expressions import Environment
from glsim.glsl.lower.loops import Lowering


class _Folding(Lowering):
    def values(self, node: tree.Expression) -> list[Operand]:
        # `f().length()` is constant, although its first half cannot run here.
        while isinstance(node, tree.Comma) and node.constant:
            node = node.second
        return super().values(node)


def evaluate(node: tree.Expression, at: Token) -> tuple[Const, ...]:
    if isinstance(node, tree.Constant):
        return node.values
    try:
        values = _Folding(Environment()).values(node)
    except LinkError as error:
        raise CompileError(at, error.args[0]) from None
    constants = tuple(value for value in values if isinstance(value, Const))
    assert len(constants) == len(values)
    return constants
