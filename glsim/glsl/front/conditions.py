"""The 64-bit integer expressions of `#if` and `#line`."""

import operator
from collections.abc import Callable

from glsim.glsl import limits
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.front.scan import integer_value
from glsim.glsl.front.syntax import PRECEDENCE


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_UNARY: dict[str, Callable[[int], int]] = {
    "+": operator.pos,
    "-": operator.neg,
    "~": operator.invert,
    "!": operator.not_,
}
_BINARY: dict[str, Callable[[int, int], int]] = {
    "||": lambda a, b: bool(a or b),
    "&&": lambda a, b: bool(a and b),
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "<<": lambda a, b: a << (b & 63),
    ">>": lambda a, b: a >> (b & 63),
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda a, b: a - _quotient(a, b) * b,
}


class Evaluator:
    """Reads expressions from a directive's expanded tokens. In ES an unknown name is an error."""

    def __init__(self, directive: Token, tokens: list[Token], es: bool) -> None:
        self._directive = directive
        self._es = es
        self.pending = tokens[::-1]

    def expression(self, floor: int = 0, live: bool = True, depth: int = 0) -> int:
        value = self._operand(live, depth)
        while self.pending and (text := self.pending[-1].text) in _BINARY:
            if PRECEDENCE[text] <= floor:
                break
            at = self.pending.pop()
            decided = text == ("||" if value else "&&")
            right = self.expression(PRECEDENCE[text], live and not decided, depth + 1)
            if text in ("/", "%") and right == 0:
                if live:
                    raise CompileError(at, f"division by zero in #{self._directive.text}")
                right = 1
            value = (_BINARY[text](value, right) + 2**63) % 2**64 - 2**63
        return value

    def finish(self) -> None:
        if self.pending:
            raise self._unexpected(self.pending[-1])

    def _operand(self, live: bool, depth: int) -> int:
        if not self.pending:
            raise CompileError(self._directive, f"#{self._directive.text} lacks an operand")
        token = self.pending.pop()
        if depth > limits.MAX_NESTING:
            raise CompileError(token, f"this nests more than {limits.MAX_NESTING} deep")
        if token.text in _UNARY:
            return _UNARY[token.text](self._operand(live, depth + 1))
        if token.text == "(":
            inner = self.expression(0, live, depth + 1)
            if not self.pending or self.pending.pop().text != ")":
                raise CompileError(token, "this `(` has no closing `)`")
            return inner
        if token.type == "NAME":
            if live and (self._es or self._directive.text == "line"):
                raise CompileError(token, f"macro `{token.text}` is not defined")
            return 0
        value = integer_value(token.text)
        if value is None:
            raise self._unexpected(token)
        return value

    def _unexpected(self, token: Token) -> CompileError:
        return CompileError(token, f"unexpected `{token.text}` in #{self._directive.text}")
