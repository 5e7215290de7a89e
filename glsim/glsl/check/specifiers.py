"""The types that declarations give, structs and precisions among them."""

from glsim.glsl import limits
from glsim.glsl.check.access import undeclared
from glsim.glsl.check.context import Context
from glsim.glsl.check.expressions import array_of, limit_size
from glsim.glsl.check.qualifiers import Qualifiers, read_qualifiers
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.front import syntax
from glsim.glsl.ir import Kind
from glsim.glsl.language import Feature
from glsim.glsl.program import Stage
from glsim.glsl.types import FLOAT, INT, VOID, Field, Type, struct


def specified_type(context: Context, node: syntax.Node, may_define: bool = True) -> Type:
    if isinstance(node, syntax.Index):
        context.language.require(Feature.ARRAY_VALUES, node.at, "a size after the type")
        context.descend(node.at)
        element = specified_type(context, node.base, may_define)
        context.depth -= 1
        return array_of(context, node.at, element, node.index)
    if isinstance(node, syntax.Struct):
        if not may_define:
            raise CompileError(node.at, "a struct cannot be defined here")
        return _struct(context, node)
    type_ = context.find_type(node.at)
    if type_ is None:
        if context.find(node.at.text):
            raise CompileError(node.at, f"`{node.at.text}` is not a type")
        raise undeclared(context, node.at, "the type ")
    return type_


def declared_type(
    context: Context, base: Type, declarator: syntax.Declarator, qualifiers: Qualifiers
) -> Type:
    if base is VOID:
        raise CompileError(declarator.at, f"`{declarator.at.text}` cannot be void")
    check_precision(context, declarator.at, base, qualifiers)
    for size in declarator.sizes:
        base = array_of(context, declarator.at, base, size)
    return base


def check_precision(context: Context, at: Token, type_: Type, qualifiers: Qualifiers) -> None:
    """Precision changes no result, but the rules about writing it hold."""
    inner = type_.innermost
    if "precision" in qualifiers:
        if not inner.sampler and inner.kind in (None, Kind.BOOL):
            raise CompileError(qualifiers.words["precision"], f"{inner} has no precision")
    elif context.language.es and not context.language.library:
        key = FLOAT if inner.kind is Kind.FLOAT and context.stage is Stage.FRAGMENT else inner
        needed = key is FLOAT and context.stage is Stage.FRAGMENT
        needed |= bool(inner.sampler) and inner.name not in ("sampler2D", "samplerCube")
        if needed and not any(key in scope.precisions for scope in context.scopes):
            raise CompileError(
                at, f"`{at.text}` needs a precision: write `precision highp {key};` above it"
            )


def default_precision(context: Context, node: syntax.Precision) -> None:
    read_qualifiers(context, [syntax.Qualifier(node.at, [])]).allow("`precision`", "precision")
    type_ = specified_type(context, node.type, may_define=False)
    if type_ not in (FLOAT, INT) and not type_.sampler:
        raise CompileError(node.at, f"only float, int and samplers have a precision, not {type_}")
    context.scopes[-1].precisions.add(type_)


def add_field(at: Token, fields: dict[str, Field], field: Field) -> None:
    if field.name in fields:
        raise CompileError(at, f"there are two members named `{field.name}`")
    fields[field.name] = field


def member_declarators(member: syntax.Declaration) -> list[syntax.Declarator]:
    for declarator in member.declarators:
        if declarator.initializer:
            raise CompileError(declarator.at, "a member cannot have an initializer")
    return member.declarators


def _struct(context: Context, node: syntax.Struct) -> Type:
    context.descend(node.at)
    fields: dict[str, Field] = {}
    for member in node.members:
        qualifiers = read_qualifiers(context, member.qualifiers)
        qualifiers.allow("a member of a struct", "precision")
        assert member.type
        base = specified_type(context, member.type, may_define=context.language.version == 110)
        for declarator in member_declarators(member):
            at = declarator.at
            context.check_name(at)
            type_ = declared_type(context, base, declarator, qualifiers)
            if type_.is_unsized:
                raise CompileError(at, f"the member `{at.text}` needs a size")
            add_field(at, fields, Field(at.text, type_))
    type_ = struct(node.name.text if node.name else "an unnamed struct", list(fields.values()))
    if type_.depth > limits.MAX_STRUCT_NESTING:
        raise CompileError(node.at, f"structs nest more than {limits.MAX_STRUCT_NESTING} deep")
    if node.name:
        context.declare(node.name, type_)
    context.depth -= 1
    return limit_size(node.at, type_)
