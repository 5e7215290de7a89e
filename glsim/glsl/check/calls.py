"""Choosing an overload, and checking a call's arguments against it."""

from collections.abc import Sequence

from glsim.glsl import limits, tree
from glsim.glsl.check import access, operators, prototypes
from glsim.glsl.check.context import Context
from glsim.glsl.check.conversions import convert, converts, literal
from glsim.glsl.constants import to_int
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.ir import Kind, Op
from glsim.glsl.language import Feature, Language
from glsim.glsl.lower.evaluate import evaluate
from glsim.glsl.tree import Expression, Function, Symbol
from glsim.glsl.types import BOOL, VOID


def call(context: Context, at: Token, args: list[Expression]) -> Expression:
    if at.text == "__writes" and context.language.library:
        match args:
            case [tree.Read(symbol=symbol)]:
                return tree.Writes(BOOL, False, symbol.name)
    function = _resolve(context, at, args)
    for i, parameter in enumerate(function.parameters):
        if parameter.direction == "in":
            args[i] = convert(args[i], parameter.type.kind)
        else:
            what = f"argument {i + 1} of `{at.text}` is `{parameter.direction}`, so it"
            access.assign_to(context, at, args[i], what)
            operators.require_value(parameter.type.innermost, context.language, at, "assigned")
    if function.builtin:
        return _builtin_call(context, at, function, args)
    context.effects.calls[function] = None
    return tree.Call(function.result, False, function, args)


def _accepts(function: Function, args: Sequence[Expression], language: Language) -> bool:
    return len(function.parameters) == len(args) and all(
        (parameter.direction == "out" or converts(arg.type, parameter.type, language))
        and (parameter.direction == "in" or converts(parameter.type, arg.type, language))
        for parameter, arg in zip(function.parameters, args, strict=True)
    )


def _resolve(context: Context, at: Token, args: list[Expression]) -> Function:
    name, language = at.text, context.language
    if isinstance(context.find(name), Symbol) and language.version != 110:
        raise CompileError(at, f"`{name}` is a variable here, not a function")
    candidates = list(context.overloads.get(name, ()))
    # Before GLSL 1.30, a shader's own function hides every built-in one of its name.
    hides = bool(candidates) and not language.since(130, 100)
    builtins = () if hides else prototypes.overloads(name)
    types = [arg.type for arg in args]
    for function in candidates:
        if [parameter.type for parameter in function.parameters] == types:
            return function
    for overload in builtins:
        exact = [parameter.type for parameter in overload.function.parameters] == types
        if exact and not overload.why_hidden(language, context.stage):
            return overload.function
    matches = [function for function in candidates if _accepts(function, args, language)]
    near = [overload for overload in builtins if _accepts(overload.function, args, language)]
    reasons = [overload.why_hidden(language, context.stage) for overload in near]
    matches = matches or [o.function for o, why in zip(near, reasons, strict=True) if not why]
    if len(matches) > 1 and matches[0].builtin:
        matches = _least_converted(matches, args)
    if len(matches) == 1:
        return matches[0]
    wanted = f"{name}({', '.join(map(str, types))})"
    if matches:
        raise CompileError(at, f"the call `{wanted}` is ambiguous: {_list(matches)}")
    if reasons:
        raise CompileError(at, reasons[0])
    candidates += [o.function for o in builtins if not o.why_hidden(language, context.stage)]
    if candidates:
        raise CompileError(at, f"no overload matches the call `{wanted}`: {_list(candidates)}")
    if builtins:
        raise CompileError(at, builtins[0].why_hidden(language, context.stage))
    raise access.undeclared(context, at, "the function ")


def _least_converted(matches: list[Function], args: list[Expression]) -> list[Function]:
    def conversions(function: Function) -> int:
        return sum(p.type is not arg.type for p, arg in zip(function.parameters, args, strict=True))

    fewest = min(map(conversions, matches))
    return [function for function in matches if conversions(function) == fewest]


def _list(functions: list[Function]) -> str:
    shown = ", ".join(function.signature for function in functions[:12])
    return f"the candidates are {shown}{', ...' * (len(functions) > 12)}"


def _builtin_call(
    context: Context, at: Token, function: Function, args: list[Expression]
) -> Expression:
    name, result = function.name, function.result
    if name == "ftransform":
        matrix, vertex = (
            access.variable(context, Token("NAME", text, at.line, at.column))
            for text in ("gl_ModelViewProjectionMatrix", "gl_Vertex")
        )
        return tree.Product(result, False, matrix, vertex)
    if function.lookup and "offset" in function.lookup.roles:
        number = function.lookup.roles.index("offset") + 1
        args[number] = _texel_offset(at, args[number])
    constant = (
        context.language.has(Feature.CONSTANT_CALLS)
        and all(arg.constant for arg in args)
        and result is not VOID
        and not name.startswith("noise")
    )
    if name in prototypes.OPERATIONS:
        op, swapped = prototypes.OPERATIONS[name]
        return tree.Operation(result, constant, op, args, swapped)
    if name == "abs" and result.kind is Kind.FLOAT:
        return tree.Operation(result, constant, Op.ABS, args)
    return tree.Call(result, constant, function, args)


def _texel_offset(at: Token, offset: Expression) -> Expression:
    if not offset.constant:
        raise CompileError(at, f"the offset of `{at.text}` must be a constant expression")
    values = evaluate(offset, at)
    low, high = limits.MIN_PROGRAM_TEXEL_OFFSET, limits.MAX_PROGRAM_TEXEL_OFFSET
    if not all(low <= to_int(value) <= high for value in values):
        raise CompileError(at, f"the offset of `{at.text}` must be from {low} to {high}")
    return tree.Concatenate(offset.type, True, [literal(value) for value in values])
