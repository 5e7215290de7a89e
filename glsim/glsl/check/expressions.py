"""Expressions, and the names of types, which hold expressions as their sizes."""

import re

from glsim.glsl import limits, tree
from glsim.glsl.check import access, calls, operators
from glsim.glsl.check.context import Context
from glsim.glsl.check.conversions import coerce, construct, literal
from glsim.glsl.constants import FALSE, ONES, TRUE, integer, real, to_int
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.front import syntax
from glsim.glsl.front.scan import integer_value
from glsim.glsl.ir import Const, Kind
from glsim.glsl.language import Feature
from glsim.glsl.lower.evaluate import evaluate
from glsim.glsl.tree import Expression
from glsim.glsl.types import BOOL, VOID, Type

_FLOAT = re.compile(r"((?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)([fF]?)")


def expression(context: Context, node: syntax.Node) -> Expression:
    context.descend(node.at)
    checked = _expression(context, node)
    context.depth -= 1
    return checked


def _expression(context: Context, node: syntax.Node) -> Expression:
    at = node.at
    match node:
        case syntax.Name():
            return access.variable(context, at)
        case syntax.Literal():
            return literal(_literal(context, at))
        case syntax.Binary():
            return _binary(context, node)
        case syntax.Call():
            return _call(context, node)
        case syntax.Member(base=base, args=None):
            return access.member(at, expression(context, base))
        case syntax.Member(base=base, args=list(args)):
            return access.method(context, at, expression(context, base), len(args))
        case syntax.Index(base=base, index=syntax.Node() as index):
            array = expression(context, base)
            return access.subscript(context, at, array, expression(context, index))
        case syntax.Unary() if at.type == "STEP":
            target = expression(context, node.operand)
            one = literal(ONES[target.type.kind or Kind.INT])
            return _assign(context, at, target, one, gives_previous=node.postfix)
        case syntax.Unary():
            return operators.unary(at, expression(context, node.operand), context.language)
        case syntax.Conditional():
            return _conditional(context, node)
    raise CompileError(at, "this subscript has no index")


def condition(context: Context, node: syntax.Node, owner: str) -> Expression:
    value = expression(context, node)
    return coerce(value, BOOL, context.language, node.at, f"the condition of `{owner}`")


def constant_integer(context: Context, node: syntax.Node, what: str) -> Const:
    value = expression(context, node)
    if not value.type.is_scalar or value.type.kind not in operators.INTEGERS:
        raise CompileError(node.at, f"{what} must be a scalar integer, not {value.type}")
    if not value.constant:
        raise CompileError(node.at, f"{what} must be a constant expression")
    return evaluate(value, node.at)[0]


def array_of(context: Context, at: Token, element: Type, size: syntax.Node | None) -> Type:
    if element.element:
        raise CompileError(at, "arrays of arrays need GLSL 4.30")
    if element is VOID:
        raise CompileError(at, "there are no arrays of void")
    if size is None:
        return element.array(0)
    length = to_int(constant_integer(context, size, "the size of an array"))
    if length <= 0:
        raise CompileError(size.at, f"the size of an array must be above 0, not {length}")
    return limit_size(at, element.array(length))


def limit_size(at: Token, type_: Type) -> Type:
    if type_.size > limits.MAX_TYPE_SCALARS:
        raise CompileError(at, f"{type_} has more than {limits.MAX_TYPE_SCALARS} components")
    return type_


def _literal(context: Context, at: Token) -> Const:
    text, language = at.text, context.language
    if text in ("true", "false"):
        return TRUE if text == "true" else FALSE
    if match := _FLOAT.fullmatch(text):
        if match[2] and language.es:
            language.require(Feature.FLOAT_SUFFIX, at)
        elif match[2] and not language.has(Feature.FLOAT_SUFFIX):
            context.warn(at, language.lack(Feature.FLOAT_SUFFIX))
        return real(match[1])
    value = integer_value(text)
    if value is None:
        raise CompileError(at, f"`{text}` is not a number")
    if value >> 32:
        if language.has(Feature.INTEGERS):
            raise CompileError(at, f"`{text}` does not fit in 32 bits")
        context.warn(at, f"`{text}` does not fit in 32 bits")
    if text[-1] in "uU":
        language.require(Feature.INTEGERS, at, "an unsigned integer")
        return integer(value, Kind.UINT)
    return integer(value)


def _binary(context: Context, node: syntax.Binary) -> Expression:
    at = node.at
    left, right = expression(context, node.left), expression(context, node.right)
    if at.type in ("EQUALS", "UPDATE"):
        return _assign(context, at, left, right)
    if at.text == ",":
        constant = left.constant and right.constant and not context.language.since(120, 300)
        return tree.Comma(right.type, constant, left, right)
    return operators.binary(at, at.text, left, right, context.language)


def _assign(
    context: Context, at: Token, target: Expression, value: Expression, gives_previous: bool = False
) -> Expression:
    type_, language, compound = target.type, context.language, at.text != "="
    access.assign_to(context, at, target, f"the target of `{at.text}`")
    if compound:
        value = operators.binary(at, at.text[:-1], tree.Previous(type_, False), value, language)
    operators.require_value(type_, language, at, "assigned")
    value = coerce(value, type_, language, at, "the value that is assigned")
    return tree.Assign(type_, False, target, value, compound, gives_previous)


def _conditional(context: Context, node: syntax.Conditional) -> Expression:
    test = condition(context, node.condition, "?:")
    a, b = expression(context, node.then), expression(context, node.otherwise)
    a, b = operators.balance(a, b, context.language)
    if a.type is not b.type:
        raise CompileError(node.at, f"the results of `?:` differ in type: {a.type} and {b.type}")
    if a.type is not VOID:
        operators.require_value(a.type, context.language, node.at, "chosen by `?:`")
    return tree.Conditional(a.type, test.constant and a.constant and b.constant, test, a, b)


def _constructed_type(context: Context, node: syntax.Node) -> Type | None:
    if not isinstance(node, syntax.Index):
        return context.find_type(node.at)
    context.descend(node.at)
    element = _constructed_type(context, node.base)
    context.depth -= 1
    if element is None:
        raise CompileError(node.at, "only a function or a type can be called")
    return array_of(context, node.at, element, node.index)


def _call(context: Context, node: syntax.Call) -> Expression:
    type_ = _constructed_type(context, node.callee)
    args = [expression(context, arg) for arg in node.args]
    if type_:
        value = construct(type_, args, context.language, node.at)
        limit_size(node.at, value.type)
        return value
    return calls.call(context, node.at, args)
