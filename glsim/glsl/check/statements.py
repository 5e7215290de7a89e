"""Statements, and the functions that hold them."""

from glsim.glsl import tree
from glsim.glsl.check.blocks import block
from glsim.glsl.check.context import Context
from glsim.glsl.check.conversions import literal
from glsim.glsl.check.declarations import declaration
from glsim.glsl.check.expressions import condition, constant_integer, expression
from glsim.glsl.check.operators import INTEGERS
from glsim.glsl.check.signatures import declare_function
from glsim.glsl.check.specifiers import (
    default_precision,
)
from glsim.glsl.constants import TRUE, to_int
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.front import syntax
from glsim.glsl.ir import Const
from glsim.glsl.program import Stage
from glsim.glsl.tree import Function, Statement, Symbol
from glsim.glsl.types import BOOL, VOID


def statement(context: Context, node: syntax.Node | None) -> list[Statement]:
    if node is None:
        return []
    context.descend(node.at)
    checked = _statement(context, node)
    context.depth -= 1
    return checked


def _statement(context: Context, node: syntax.Node) -> list[Statement]:
    match node:
        case syntax.Declaration():
            return declaration(context, node)
        case syntax.Compound():
            with context.scope():
                return _unscoped(context, node)
        case syntax.If():
            test = condition(context, node.condition, "if")
            return [tree.If(test, _scoped(context, node.then), _scoped(context, node.otherwise))]
        case syntax.Loop():
            with context.scope():
                return _loop(context, node)
        case syntax.Switch():
            return [_switch(context, node)]
        case syntax.Jump():
            return [_return(context, node) if node.at.text == "return" else _jump(context, node.at)]
        case syntax.Label():
            raise CompileError(node.at, f"`{node.at.text}` must be directly within a switch")
        case syntax.Function():
            function = declare_function(context, node)
            if node.body:
                define_function(context, node, function)
        case syntax.Interface():
            block(context, node)
        case syntax.Precision():
            default_precision(context, node)
        case syntax.Name() if context.find_type(node.at):
            pass  # Such as `float;`, which is legal and empty.
        case _:
            return [expression(context, node)]
    return []


def _scoped(context: Context, node: syntax.Node | None) -> list[Statement]:
    with context.scope():
        return statement(context, node)


def _unscoped(context: Context, node: syntax.Node | None) -> list[Statement]:
    """A statement whose braces open no scope of their own."""
    nodes = node.statements if isinstance(node, syntax.Compound) else [node]
    return [checked for inner in nodes for checked in statement(context, inner)]


def _loop(context: Context, node: syntax.Loop) -> list[Statement]:
    keyword, before = node.at.text, statement(context, node.start)
    test: tree.Expression = literal(TRUE)
    with context.recording() as effects:
        with context.recording() as header_effects:
            if isinstance(node.condition, syntax.Declaration):
                test = _declared_condition(context, node.condition, before)
            elif node.condition:
                test = condition(context, node.condition, keyword)
            step = expression(context, node.step) if node.step else None
        context.enclosing.append("loop")
        with context.recording() as body_effects:
            # Before GLSL 1.30, shaders rely on the braces opening a scope of their own.
            own_scope = isinstance(node.body, syntax.Compound) and not context.language.since(
                130, 100
            )
            shares_scope = keyword != "do" and not own_scope
            body = (_unscoped if shares_scope else _scoped)(context, node.body)
        context.enclosing.pop()
    context.effects.declared |= {d.symbol: None for d in before if isinstance(d, tree.Declare)}
    return [
        *before,
        tree.Loop(test, step, body, keyword != "do", header_effects, body_effects, effects),
    ]


def _declared_condition(
    context: Context, node: syntax.Declaration, before: list[Statement]
) -> tree.Expression:
    """`while (bool b = x)` declares `b` before the loop, and assigns it at each test."""
    match declaration(context, node):
        case [tree.Declare(symbol=symbol, value=tree.Expression() as value)] if symbol.type is BOOL:
            before.append(tree.Declare(symbol, None))
            context.effects.assigned[symbol] = context.effects.declared.pop(symbol)
            return tree.Assign(BOOL, False, tree.Read(BOOL, False, symbol), value)
    raise CompileError(node.at, "the condition of a loop must be a bool variable")


def _switch(context: Context, node: syntax.Switch) -> Statement:
    selector = expression(context, node.selector)
    if not selector.type.is_scalar or selector.type.kind not in INTEGERS:
        raise CompileError(node.at, f"`switch` needs a scalar integer, not {selector.type}")
    cases: list[tree.Case] = []
    seen: set[Const | None] = set()
    context.enclosing.append("switch")
    previous: syntax.Node | None = None
    with context.scope():
        for inner in node.body.statements:
            if isinstance(inner, syntax.Label):
                value = inner.value
                label = constant_integer(context, value, "a case label") if value else None
                if label and label.kind is not selector.type.kind:
                    raise CompileError(inner.at, f"this label must be of type {selector.type}")
                if label in seen:
                    shown = f"case {to_int(label)}" if label else "default"
                    raise CompileError(inner.at, f"this switch already has `{shown}`")
                seen.add(label)
                if not isinstance(previous, syntax.Label):
                    cases.append(tree.Case([], []))
                cases[-1].labels.append(label)
            elif cases:
                cases[-1].body += statement(context, inner)
            else:
                raise CompileError(inner.at, "a switch must begin with a label")
            previous = inner
    if isinstance(previous, syntax.Label) and not node.body.ends_empty:
        raise CompileError(previous.at, "the last label of a switch needs a statement")
    context.enclosing.pop()
    return tree.Switch(selector, cases)


def _jump(context: Context, at: Token) -> Statement:
    allowed, place = {
        "break": (bool(context.enclosing), "a loop or a switch"),
        "continue": ("loop" in context.enclosing, "a loop"),
        "discard": (context.stage is Stage.FRAGMENT, "a fragment shader"),
    }[at.text]
    if not allowed:
        raise CompileError(at, f"`{at.text}` can be used only in {place}")
    return tree.Jump[at.text.upper()]


def _return(context: Context, node: syntax.Jump) -> Statement:
    function = context.function
    assert function
    context.returns = True
    value = expression(context, node.value) if node.value else None
    if (value.type if value else VOID) is not function.result or (value and value.type is VOID):
        given = f"gives {value.type}" if value else "has no value"
        raise CompileError(
            node.at, f"`{function.name}` returns {function.result}, but this `return` {given}"
        )
    return tree.Return(value)


def define_function(context: Context, node: syntax.Function, function: Function) -> None:
    if function.body is not None:
        raise CompileError(node.at, f"`{function.signature}` is already defined")
    outer = context.effects
    context.function, context.effects, context.returns = function, function.effects, False
    symbols = []
    with context.scope():
        for parameter, written in zip(function.parameters, node.parameters, strict=False):
            if not written.declarators:
                raise CompileError(written.at, "a parameter of a definition needs a name")
            name = written.declarators[0].at
            symbols.append(Symbol(name.text, parameter.type, read_only=parameter.const))
            context.declare(name, symbols[-1])
        body = _unscoped(context, node.body)
    if function.result is not VOID and not context.returns:
        raise CompileError(
            node.at, f"`{function.name}` returns {function.result}, but has no `return`"
        )
    function.symbols, function.body = tuple(symbols), body
    context.function, context.effects = None, outer
