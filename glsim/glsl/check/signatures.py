"""The headers of functions."""

from glsim.glsl.check import prototypes
from glsim.glsl.check.context import Context
from glsim.glsl.check.qualifiers import read_qualifiers
from glsim.glsl.check.specifiers import (
    check_precision,
    declared_type,
    specified_type,
)
from glsim.glsl.diagnostics import CompileError
from glsim.glsl.front import syntax
from glsim.glsl.language import Feature
from glsim.glsl.tree import Function, Parameter
from glsim.glsl.types import VOID


def _parameters(context: Context, nodes: list[syntax.Declaration]) -> tuple[Parameter, ...]:
    parameters = []
    for node in nodes:
        qualifiers = read_qualifiers(context, node.qualifiers)
        qualifiers.allow("a parameter", "const", "storage", "precision")
        assert node.type
        base = specified_type(context, node.type, may_define=False)
        if base is VOID and len(nodes) == 1 and not node.declarators and not node.qualifiers:
            break
        declarator = (node.declarators or [syntax.Declarator(node.at, [])])[0]
        at, direction = declarator.at, qualifiers.storage or "in"
        type_ = declared_type(context, base, declarator, qualifiers)
        if direction not in ("in", "out", "inout"):
            raise CompileError(node.at, f"`{direction}` cannot qualify a parameter")
        if direction != "in" and ("const" in qualifiers or type_.has_sampler):
            raise CompileError(at, f"a const or sampler parameter cannot be `{direction}`")
        if direction != "in" and type_.element and not context.language.es:
            context.language.require(Feature.ARRAY_VALUES, at, f"an `{direction}` array")
        if type_.is_unsized or declarator.initializer:
            raise CompileError(at, "a parameter must have a size, and no initializer")
        parameters.append(Parameter(type_, direction, "const" in qualifiers))
    return tuple(parameters)


def signature(context: Context, node: syntax.Function) -> Function:
    at = node.at
    qualifiers = read_qualifiers(context, node.qualifiers)
    qualifiers.allow("the result of a function", "precision")
    result = specified_type(context, node.result)
    check_precision(context, at, result, qualifiers)
    if result.is_unsized or result.has_sampler:
        raise CompileError(at, f"a function cannot return {result}")
    return Function(at.text, result, _parameters(context, node.parameters))


def declare_function(context: Context, node: syntax.Function) -> Function:
    at, language = node.at, context.language
    if not context.at_top and language.since(120, 100):
        raise CompileError(at, "a function cannot be declared within another")
    function = signature(context, node)
    if at.text in ("main", "__main") and (function.result is not VOID or function.parameters):
        raise CompileError(at, f"`{at.text}` must take no parameters and return void")
    if language.es and any(
        not overload.why_hidden(language, context.stage)
        and (language.version == 300 or overload.function.signature == function.signature)
        for overload in prototypes.overloads(at.text)
    ):
        raise CompileError(at, f"GLSL ES does not let a shader define its own `{at.text}`")
    if at.text not in context.overloads:
        context.declare(at, context.overloads.setdefault(at.text, []))
    earlier = context.shader.functions.setdefault(function.signature, function)
    if earlier is function:
        context.overloads[at.text].append(function)
    elif earlier.result is not function.result or earlier.parameters != function.parameters:
        raise CompileError(
            at, f"`{function.signature}` was declared with another result or other qualifiers"
        )
    return earlier
