"""Identities that hold in every bit, for every input.

Operands are never denormal and all NaNs are one NaN, so x × 1 is x. But x + 0 is not x when x is
−0, and x × 0 is not 0, so those stay.
"""

from collections.abc import Callable, Mapping

from glsim.glsl.constants import ONES
from glsim.glsl.ir import Const, Kind, Op, Operand

_NEGATIVE_ZERO = 0x8000_0000
_COMMUTATIVE = (Op.ADD, Op.MULTIPLY, Op.AND, Op.OR, Op.XOR, Op.EQUAL, Op.NOT_EQUAL)

type Emit = Callable[..., Operand]


def simplify(
    emit: Emit, negated: Mapping[Operand, Operand], op: Op, kind: Kind, args: tuple[Operand, ...]
) -> Operand | None:
    """Something cheaper that equals the operation, if there is one. `negated` undoes each NOT."""
    if op is Op.SELECT:
        return _select(emit, negated, kind, *args)
    if len(args) == 1:
        return negated.get(args[0]) if op is Op.NOT else None
    a, b = args
    if isinstance(b, Const):
        return _with_constant(emit, op, a, b)
    if isinstance(a, Const):
        return emit(op, kind, b, a) if op in _COMMUTATIVE else None
    if kind is Kind.BOOL and op in (Op.AND, Op.OR):
        if negated.get(a) is b or negated.get(b) is a:
            return Const(kind, int(op is Op.OR))
        return a if a is b else None
    return None


def _with_constant(emit: Emit, op: Op, a: Operand, b: Const) -> Operand | None:
    kind, bits = a.kind, b.bits
    if op in (Op.MULTIPLY, Op.DIVIDE) and b == ONES[kind]:
        return a
    if kind is Kind.FLOAT:
        if (op is Op.ADD and bits == _NEGATIVE_ZERO) or (op is Op.SUBTRACT and bits == 0):
            return a
        exponent = bits >> 23 & 0xFF
        if op is Op.DIVIDE and not bits & 0x7F_FFFF and 0 < exponent < 254:
            # A power of two has an exact reciprocal, and an exact divide is dear on a GPU.
            reciprocal = Const(kind, bits & _NEGATIVE_ZERO | (254 - exponent) << 23)
            return emit(Op.MULTIPLY, kind, a, reciprocal)
    elif kind is Kind.BOOL:
        if op in (Op.AND, Op.OR):
            return a if bits == (op is Op.AND) else b
        return a if bits == (op is Op.EQUAL) else emit(Op.NOT, kind, a)
    elif bits == 0:
        if op in (Op.ADD, Op.SUBTRACT, Op.OR, Op.XOR, Op.SHIFT_LEFT, Op.SHIFT_RIGHT):
            return a
        if op in (Op.MULTIPLY, Op.AND):
            return b
    return None


def _select(
    emit: Emit,
    negated: Mapping[Operand, Operand],
    kind: Kind,
    test: Operand,
    a: Operand,
    b: Operand,
) -> Operand | None:
    if isinstance(test, Const):
        return a if test.bits else b
    if a == b:
        return a
    if test in negated:
        return emit(Op.SELECT, kind, negated[test], b, a)
    if kind is Kind.BOOL and isinstance(a, Const):
        return (
            emit(Op.OR, kind, test, b)
            if a.bits
            else emit(Op.AND, kind, emit(Op.NOT, kind, test), b)
        )
    if kind is Kind.BOOL and isinstance(b, Const):
        return (
            emit(Op.OR, kind, emit(Op.NOT, kind, test), a)
            if b.bits
            else emit(Op.AND, kind, test, a)
        )
    return None
