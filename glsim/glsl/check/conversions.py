"""Implicit conversions, and constructors, which are the explicit ones."""

from collections.abc import Sequence

from glsim.glsl import tree
from glsim.glsl.constants import ONES, ZEROS, fold
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.ir import Const, Kind, Op
from glsim.glsl.language import Feature, Language
from glsim.glsl.tree import Expression
from glsim.glsl.types import Type, numeric


def literal(value: Const) -> tree.Constant:
    return tree.Constant(numeric(value.kind), True, (value,))


def converts(source: Type, target: Type, language: Language) -> bool:
    """Whether a value of one type can stand where the other is wanted."""
    return source is target or (
        source.kind in (Kind.INT, Kind.UINT)
        and source.with_kind(Kind.FLOAT) is target
        and language.has(Feature.CONVERSIONS)
    )


def convert(value: Expression, kind: Kind | None) -> Expression:
    """The same components in another kind. A matrix gives a flat array."""
    source = value.type
    if kind is None or source.kind is kind:
        return value
    type_ = numeric(kind).array(source.size) if source.is_matrix else source.with_kind(kind)
    if isinstance(value, tree.Constant):
        return tree.Constant(type_, True, tuple(fold(Op.CONVERT, kind, v) for v in value.values))
    return tree.Operation(type_, value.constant, Op.CONVERT, (value,))


def coerce(value: Expression, target: Type, language: Language, at: Token, what: str) -> Expression:
    if not converts(value.type, target, language):
        raise CompileError(at, f"{what} must be of type {target}, but this is {value.type}")
    return convert(value, target.kind)


def _join(type_: Type, parts: Sequence[Expression]) -> Expression:
    return tree.Concatenate(type_, all(part.constant for part in parts), parts)


def construct(type_: Type, args: list[Expression], language: Language, at: Token) -> Expression:
    if not args:
        raise CompileError(at, f"the constructor of {type_} needs arguments")
    if type_.has_sampler or not type_.innermost.size:
        raise CompileError(at, f"a value of type {type_} cannot be constructed")
    if type_.kind:
        return _construct_numeric(type_, type_.kind, args, language, at)
    if type_.element:
        language.require(Feature.ARRAY_VALUES, at, "an array constructor")
        type_ = type_.element.array(type_.length or len(args))
    wanted = [member.type for member in type_.fields] or [type_.innermost] * type_.length
    if len(args) != len(wanted):
        raise CompileError(
            at, f"the constructor of {type_} takes {len(wanted)} arguments, not {len(args)}"
        )
    parts = [
        coerce(arg, target, language, at, f"argument {number} of the constructor of {type_}")
        for number, (arg, target) in enumerate(zip(args, wanted, strict=True), 1)
    ]
    return _join(type_, parts)


def _construct_numeric(
    type_: Type, kind: Kind, args: list[Expression], language: Language, at: Token
) -> Expression:
    given = 0
    for arg in args:
        if not arg.type.kind:
            raise CompileError(at, f"a {type_} cannot be constructed from {arg.type}")
        if given >= type_.size:
            raise CompileError(at, f"the constructor of {type_} has too many arguments")
        given += arg.type.size
    parts, source = [convert(arg, kind) for arg in args], args[0].type
    cells = [(column, row) for column in range(type_.columns) for row in range(type_.rows)]
    from_matrix = type_.is_matrix and any(arg.type.is_matrix for arg in args)
    if from_matrix and len(args) > 1:
        raise CompileError(at, "a matrix that is constructed from a matrix takes nothing else")
    if from_matrix:
        if not language.es:
            language.require(Feature.MATRICES, at, "constructing a matrix from a matrix")
        # The rest comes from the identity, whose 0 and 1 follow the argument.
        parts += [literal(ZEROS[kind]), literal(ONES[kind])]
        slots = [
            c * source.rows + r if c < source.columns and r < source.rows else given + (c == r)
            for c, r in cells
        ]
    elif given == 1 and type_.is_matrix:
        parts.append(literal(ZEROS[kind]))
        slots = [int(c != r) for c, r in cells]
    elif given == type_.size:
        return _join(type_, parts)
    elif given == 1 or given > type_.size:
        slots = [i % given for i in range(type_.size)]
    else:
        raise CompileError(
            at, f"the constructor of {type_} needs {type_.size} components, and has {given}"
        )
    whole = _join(numeric(kind).array(sum(part.type.size for part in parts)), parts)
    return tree.Pick(type_, whole.constant, whole, slots)
