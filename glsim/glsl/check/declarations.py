"""Declarations of variables, and the few redeclarations that GLSL allows."""

from glsim.glsl import tree
from glsim.glsl.check import interface
from glsim.glsl.check.access import undeclared
from glsim.glsl.check.context import Context
from glsim.glsl.check.conversions import coerce
from glsim.glsl.check.expressions import expression
from glsim.glsl.check.operators import require_value
from glsim.glsl.check.qualifiers import Qualifiers, read_qualifiers
from glsim.glsl.check.specifiers import check_precision, declared_type, specified_type
from glsim.glsl.check.variables import SIZED_BY_SHADER
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.front import syntax
from glsim.glsl.language import Feature
from glsim.glsl.lower.evaluate import evaluate
from glsim.glsl.program import Stage
from glsim.glsl.tree import Storage, Symbol
from glsim.glsl.types import Type

_FRAG_COORD_LAYOUTS = ("origin_upper_left", "pixel_center_integer")


def declaration(context: Context, node: syntax.Declaration) -> list[tree.Statement]:
    qualifiers = read_qualifiers(context, node.qualifiers)
    if node.type is None:
        if not node.declarators:
            interface.default_layout(context, node.at, qualifiers)
        for declarator in node.declarators:
            _make_invariant(context, declarator.at, qualifiers)
        return []
    base = specified_type(context, node.type)
    storage = interface.storage_of(context, qualifiers)
    if not node.declarators and "precision" in qualifiers:
        check_precision(context, node.at, base, qualifiers)
    statements: list[tree.Statement] = []
    for declarator in node.declarators:
        at = declarator.at
        symbol = Symbol(at.text, declared_type(context, base, declarator, qualifiers), storage)
        if not declarator.initializer and _redeclare(context, at, symbol, qualifiers):
            continue
        _qualify(context, at, symbol, qualifiers)
        value = _initializer(context, declarator, symbol, "const" in qualifiers)
        if symbol.type.is_unsized and context.language.es:
            raise CompileError(at, f"the array `{at.text}` needs a size")
        # An array that had no size can get one from the initializer of a second declaration.
        sized = value and not symbol.value and _redeclare(context, at, symbol, qualifiers)
        if sized:
            sized.initial, symbol = symbol.initial, sized
        else:
            context.declare(at, symbol)
        if symbol.value or storage is Storage.UNIFORM:
            continue
        if storage is Storage.LOCAL and not sized:
            statements.append(tree.Declare(symbol, value))
        elif value:
            context.effects.used[symbol] = context.effects.assigned[symbol] = None
            target = tree.Read(value.type, False, symbol)
            statements.append(tree.Assign(value.type, False, target, value))
    return statements


def _make_invariant(context: Context, at: Token, qualifiers: Qualifiers) -> None:
    if context.find_type(at) and "invariant" not in qualifiers:
        return  # Such as `const Light;`, which is legal and empty.
    if list(qualifiers.words) != ["invariant"]:
        raise CompileError(at, f"the declaration of `{at.text}` has no type")
    if not context.at_top:
        raise CompileError(at, "`invariant` can be used only outside functions")
    symbol = context.find(at.text)
    if not isinstance(symbol, Symbol):
        raise undeclared(context, at)
    interface.check_invariant(context, at, symbol.storage)
    if symbol.uses:
        raise CompileError(at, f"`{at.text}` cannot be made invariant after it is used")
    symbol.invariant = True


def _qualify(context: Context, at: Token, symbol: Symbol, qualifiers: Qualifiers) -> None:
    storage = symbol.storage
    if symbol.type.has_sampler and storage is not Storage.UNIFORM:
        raise CompileError(at, f"`{at.text}` holds a sampler, so it must be a uniform")
    if storage in (Storage.LOCAL, Storage.GLOBAL):
        qualifiers.allow(f"a {storage.value}", "const", "precision")
    elif storage is Storage.UNIFORM:
        qualifiers.allow("a uniform outside a block", "storage", "precision")
    elif interface.is_port(context.stage, storage):
        interface.check_port(context, at, symbol, qualifiers)
    else:
        interface.check_varying(context, at, symbol.type, qualifiers)
        if context.stage is Stage.GEOMETRY and storage is Storage.INPUT:
            interface.size_geometry_input(context, at, symbol)
    if "invariant" in qualifiers:
        interface.check_invariant(context, at, storage)
    writable_input = storage is Storage.INPUT and context.language.library
    symbol.read_only = "const" in qualifiers or (
        storage in (Storage.UNIFORM, Storage.INPUT) and not writable_input
    )
    copy_qualifiers(symbol, qualifiers)


def copy_qualifiers(symbol: Symbol, qualifiers: Qualifiers) -> None:
    symbol.interpolation = qualifiers.interpolation
    symbol.centroid = "centroid" in qualifiers
    symbol.invariant |= "invariant" in qualifiers


def _initializer(
    context: Context, node: syntax.Declarator, symbol: Symbol, const: bool
) -> tree.Expression | None:
    at, language, storage = node.at, context.language, symbol.storage
    if node.initializer is None:
        if const:
            raise CompileError(at, f"the constant `{at.text}` needs an initializer")
        return None
    if storage in (Storage.INPUT, Storage.OUTPUT):
        raise CompileError(at, f"a {storage.value} cannot have an initializer")
    if storage is Storage.UNIFORM:
        language.require(Feature.UNIFORM_INITIALIZERS, at)
    value = expression(context, node.initializer)
    if symbol.type.is_unsized and value.type.element is symbol.type.element:
        symbol.type = value.type
    value = coerce(value, symbol.type, language, at, f"the initializer of `{at.text}`")
    require_value(symbol.type, language, at, "initialized")
    must_fold = const or storage is Storage.UNIFORM or (language.es and context.at_top)
    if must_fold and not value.constant:
        raise CompileError(at, f"the initializer of `{at.text}` must be a constant expression")
    if const:
        symbol.value = evaluate(value, at)
    if context.at_top:
        symbol.initial = symbol.value or (evaluate(value, at) if value.constant else ())
    return value


def resize(at: Token, symbol: Symbol, type_: Type) -> None:
    """Gives a size to an array that was declared without one."""
    greatest = SIZED_BY_SHADER.get(symbol.name, type_.length)
    if type_.length > greatest:
        raise CompileError(at, f"`{symbol.name}` can have at most {greatest} elements")
    if 0 < type_.length < symbol.extent:
        raise CompileError(at, f"`{symbol.name}` is already used with index {symbol.extent - 1}")
    symbol.type = type_


def _redeclare(context: Context, at: Token, new: Symbol, qualifiers: Qualifiers) -> Symbol | None:
    """The earlier variable, if this declaration only adds a size or qualifiers to it."""
    name = new.name
    old = context.find(name) if context.at_top else context.scopes[-1].names.get(name)
    if not isinstance(old, Symbol) or old.storage is not new.storage or old.block:
        return None
    if old.type.is_unsized and old.type.element is new.type.element:
        resize(at, old, new.type)
        if context.stage is Stage.GEOMETRY and old.storage is Storage.INPUT:
            interface.size_geometry_input(context, at, old)
        if old.builtin:
            copy_qualifiers(old, qualifiers)
    elif not old.builtin or old.type is not new.type:
        return None
    elif name == "gl_FragCoord":
        context.language.require(Feature.FRAG_COORD_LAYOUT, at, "redeclaring gl_FragCoord")
        qualifiers.allow(name, "storage", "precision", layout=_FRAG_COORD_LAYOUTS)
        if old.uses and not old.redeclared:
            raise CompileError(at, "gl_FragCoord must be redeclared before it is used")
        if old.redeclared and old.layout != set(qualifiers.layout):
            raise CompileError(at, "gl_FragCoord is already redeclared with another layout")
        old.layout = frozenset(qualifiers.layout)
    elif name.endswith("Color") and not interface.is_port(context.stage, old.storage):
        context.language.require(Feature.INTERPOLATION, at, f"redeclaring {name}")
        interface.check_varying(context, at, old.type, qualifiers)
        copy_qualifiers(old, qualifiers)
    else:
        return None
    old.redeclared = old.builtin
    return old
