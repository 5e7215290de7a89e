"""Naming variables and their parts, and assigning to them."""

import difflib

from glsim.glsl import tree
from glsim.glsl.check.context import Context
from glsim.glsl.check.conversions import literal
from glsim.glsl.check.operators import INTEGERS
from glsim.glsl.check.variables import SIZED_BY_SHADER, why_hidden
from glsim.glsl.constants import integer, to_int
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.front.terminals import missing_feature
from glsim.glsl.language import Feature
from glsim.glsl.limits import MAX_TYPE_SCALARS
from glsim.glsl.lower.evaluate import evaluate
from glsim.glsl.program import Stage
from glsim.glsl.tree import Expression, Storage, Symbol
from glsim.glsl.types import numeric


def undeclared(context: Context, at: Token, what: str = "") -> CompileError:
    name = at.text
    if feature := missing_feature(name, context.language):
        return CompileError(at, context.language.lack(feature, f"`{name}`"))
    if reason := why_hidden(name, context.shader):
        return CompileError(at, reason)
    known = [known for scope in context.scopes for known in scope.names if known != name]
    close = difflib.get_close_matches(name, known[-200:], 1, 0.75)
    hint = f": did you mean `{close[0]}`?" if close else ""
    return CompileError(at, f"{what}`{name}` is not declared{hint}")


def variable(context: Context, at: Token) -> Expression:
    symbol = context.find(at.text)
    if not isinstance(symbol, Symbol):
        if at.type == "TYPE" or symbol:
            what = "function" if isinstance(symbol, list) else "type"
            raise CompileError(at, f"`{at.text}` is a {what}, not a value")
        raise undeclared(context, at)
    symbol.uses += 1
    context.effects.used[symbol] = None
    return tree.Read(symbol.type, symbol.value is not None, symbol)


def member(at: Token, base: Expression) -> Expression:
    type_, name = base.type, at.text
    for field, start in type_.members():
        if field.name == name:
            slots = range(start, start + field.type.size)
            return tree.Pick(field.type, base.constant, base, slots, field)
    if not type_.kind or not type_.is_vector:
        raise CompileError(at, f"{type_} has no member `{name}`")
    for letters in ("xyzw", "rgba", "stpq"):
        if len(name) <= 4 and all(letter in letters[: type_.rows] for letter in name):
            components = [letters.index(letter) for letter in name]
            return tree.Pick(numeric(type_.kind, len(name)), base.constant, base, components)
    raise CompileError(at, f"`.{name}` is not a swizzle of {type_}")


def method(context: Context, at: Token, base: Expression, arguments: int) -> Expression:
    type_ = base.type
    if at.text != "length" or arguments:
        raise CompileError(at, "the only method is `length()`, which takes no arguments")
    context.language.require(Feature.ARRAY_VALUES, at, "`length()`")
    if type_.kind and context.language.library:
        return literal(integer(type_.columns if type_.is_matrix else type_.rows))
    if not type_.length:
        raise CompileError(at, f"`length()` needs an array that has a size, not {type_}")
    length = literal(integer(type_.length))
    return length if _is_path(base) else tree.Comma(length.type, True, base, length)


def _is_path(value: Expression) -> bool:
    """Whether evaluating an expression plainly does nothing."""
    while isinstance(value, tree.Pick) or (
        isinstance(value, tree.Subscript) and value.index.constant
    ):
        value = value.base
    return isinstance(value, tree.Read)


def subscript(context: Context, at: Token, base: Expression, index: Expression) -> Expression:
    type_ = base.type
    if type_.element:
        element, length = type_.element, type_.length
    elif type_.kind and type_.is_matrix:
        element, length = numeric(type_.kind, type_.rows), type_.columns
    elif type_.kind and type_.is_vector:
        element, length = numeric(type_.kind), type_.rows
    else:
        raise CompileError(at, f"only an array, a matrix or a vector has elements, not {type_}")
    if not index.type.is_scalar or index.type.kind not in INTEGERS:
        raise CompileError(at, f"an index must be a scalar integer, not {index.type}")
    symbol = base.symbol if isinstance(base, tree.Read) else None
    field = base.member if isinstance(base, tree.Pick) else None
    name = symbol.name if symbol else field.name if field else ""
    if index.constant:
        value = to_int(evaluate(index, at)[0])
        bound = (
            length or SIZED_BY_SHADER.get(name) or (type_.size or MAX_TYPE_SCALARS) // element.size
        )
        if not 0 <= value < bound:
            raise CompileError(at, f"index {value} is outside {element.array(bound)}")
        if symbol:
            symbol.indices.append(value)
        elif type_.is_unsized and type_.size:
            type_.extent = max(type_.extent, value + 1)
        index = literal(integer(value))
    elif type_.is_unsized and not context.language.library:
        raise CompileError(
            at, "an array needs a size before it takes an index that is not constant"
        )
    elif element.sampler and context.language.since(130, 300) and not context.language.library:
        raise CompileError(at, "the index of an array of samplers must be constant")
    elif symbol and symbol.block and symbol.block.instance and symbol.storage is Storage.UNIFORM:
        raise CompileError(at, "the index of an array of uniform blocks must be constant")
    return tree.Subscript(element, base.constant and index.constant, base, index)


def assign_to(context: Context, at: Token, target: Expression, what: str) -> None:
    """Checks that `target` can be written, and records that it is."""
    while isinstance(target, tree.Pick | tree.Subscript):
        if isinstance(target, tree.Pick) and len(set(target.slots)) < len(target.slots):
            raise CompileError(at, f"{what} cannot be a swizzle that repeats a component")
        target = target.base
    if not isinstance(target, tree.Read):
        raise CompileError(at, f"{what} must be a variable, or a part of one")
    symbol = target.symbol
    if symbol.read_only:
        own = symbol.storage in (Storage.LOCAL, Storage.GLOBAL)
        role = "constant" if own else symbol.storage.value
        raise CompileError(at, f"`{symbol.name}` is a {role}, and cannot be assigned")
    context.effects.assigned[symbol] = None
    if symbol.storage is Storage.OUTPUT:
        context.shader.assigned.setdefault(symbol.name, at)
        if context.stage is Stage.FRAGMENT and not context.language.library:
            _check_one_way_out(context, at)


def _check_one_way_out(context: Context, at: Token) -> None:
    ways = {
        name if name.startswith("gl_") else "an `out` variable"
        for name in context.shader.assigned
        if name != "gl_FragDepth"
    }
    if len(ways) > 1:
        raise CompileError(at, f"a shader cannot write both {' and '.join(sorted(ways))}")
