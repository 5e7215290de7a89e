"""The types that each operator takes and gives."""

from glsim.glsl import tree
from glsim.glsl.check.conversions import convert, converts, literal
from glsim.glsl.constants import FALSE, TRUE
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.ir import Kind, Op
from glsim.glsl.language import Feature, Language
from glsim.glsl.tree import Expression
from glsim.glsl.types import BOOL, VOID, Type, numeric

NUMBERS = (Kind.FLOAT, Kind.INT, Kind.UINT)
INTEGERS = (Kind.INT, Kind.UINT)

_ARITHMETIC = {"+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE}
_INTEGER = {"%": Op.REMAINDER, "&": Op.AND, "|": Op.OR, "^": Op.XOR}
_SHIFTS = {"<<": Op.SHIFT_LEFT, ">>": Op.SHIFT_RIGHT}
_ORDER = {"<": Op.LESS, ">": Op.LESS, "<=": Op.LESS_EQUAL, ">=": Op.LESS_EQUAL}


def require_value(type_: Type, language: Language, at: Token, use: str) -> None:
    """Refuses a type that cannot be copied or compared as a whole."""
    if type_ is VOID or type_.has_sampler or type_.is_unsized:
        raise CompileError(at, f"a value of type {type_} cannot be {use}")
    if type_.element:
        language.require(Feature.ARRAY_VALUES, at)


def balance(a: Expression, b: Expression, language: Language) -> tuple[Expression, Expression]:
    """Converts an integer operand to float, if the other one is and the version allows."""
    if a.type.kind and b.type.kind and a.type.kind is not b.type.kind:
        if b.type.kind is Kind.FLOAT and converts(a.type, a.type.with_kind(Kind.FLOAT), language):
            return convert(a, Kind.FLOAT), b
        if a.type.kind is Kind.FLOAT and converts(b.type, b.type.with_kind(Kind.FLOAT), language):
            return a, convert(b, Kind.FLOAT)
    return a, b


def unary(at: Token, operand: Expression, language: Language) -> Expression:
    type_ = operand.type
    if at.text == "~":
        language.require(Feature.INTEGERS, at, "the operator `~`")
    if not {"!": type_ is BOOL, "~": type_.kind in INTEGERS}.get(at.text, type_.kind in NUMBERS):
        raise CompileError(at, f"the operator `{at.text}` cannot be applied to {type_}")
    if at.text == "+":
        return tree.Concatenate(type_, operand.constant, (operand,))
    op = Op.NEGATE if at.text == "-" else Op.NOT
    return tree.Operation(type_, operand.constant, op, (operand,))


def binary(at: Token, text: str, a: Expression, b: Expression, language: Language) -> Expression:
    """`text` is the operator, which for a compound assignment differs from `at`."""
    if text in _INTEGER or text in _SHIFTS:
        language.require(Feature.INTEGERS, at, f"the operator `{at.text}`")
    result = _binary(at, text, *balance(a, b, language), language)
    if isinstance(result, str):
        raise CompileError(
            at, f"the operator `{at.text}` needs {result}, but has {a.type} and {b.type}"
        )
    return result


def _binary(
    at: Token, text: str, a: Expression, b: Expression, language: Language
) -> Expression | str:
    """The operation, or else what it needs."""
    x, y, constant = a.type, b.type, a.constant and b.constant
    if text in ("&&", "||", "^^"):
        if x is not BOOL or y is not BOOL:
            return "two scalar bools"
        if text == "^^":
            return tree.Operation(BOOL, constant, Op.XOR, (a, b))
        arms = (b, literal(FALSE)) if text == "&&" else (literal(TRUE), b)
        return tree.Conditional(BOOL, constant, a, *arms)
    if text in ("==", "!="):
        if x is not y:
            return "operands of one type"
        require_value(x, language, at, "compared")
        return tree.Equal(BOOL, constant, a, b, text == "!=")
    if text in _ORDER:
        if x is not y or not x.is_scalar or x.kind not in NUMBERS:
            return "two scalar numbers of one type"
        return tree.Operation(BOOL, constant, _ORDER[text], (a, b), swapped=">" in text)
    integral = text not in _ARITHMETIC
    if not {x.kind, y.kind} <= set(INTEGERS if integral else NUMBERS):
        return "integers" if integral else "numbers"
    if text in _SHIFTS:
        if y.rows not in (1, x.rows):
            return "a count that is a scalar or as long as its first operand"
        return tree.Operation(x, constant, _SHIFTS[text], (a, b))
    if x.kind is not y.kind:
        return "operands with one base type"
    if text == "*" and (x.is_matrix or y.is_matrix) and not (x.is_scalar or y.is_scalar):
        if (x.columns if x.is_matrix else x.rows) != y.rows:
            return "as many columns on its left as rows on its right"
        shape = (x.rows, y.columns) if x.is_matrix else (y.columns, 1)
        return tree.Product(numeric(Kind.FLOAT, *shape), constant, a, b)
    if x is not y and not (x.is_scalar or y.is_scalar):
        return "operands of one size, or a scalar"
    op = _INTEGER[text] if integral else _ARITHMETIC[text]
    return tree.Operation(y if x.is_scalar else x, constant, op, (a, b))
