"""Uniform, input and output blocks."""

from glsim.glsl import limits
from glsim.glsl.check import interface
from glsim.glsl.check.context import Context
from glsim.glsl.check.declarations import resize
from glsim.glsl.check.expressions import limit_size
from glsim.glsl.check.qualifiers import Qualifiers, read_qualifiers
from glsim.glsl.check.specifiers import (
    add_field,
    declared_type,
    member_declarators,
    specified_type,
)
from glsim.glsl.check.variables import SIZED_BY_SHADER, per_vertex_fields
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.front import syntax
from glsim.glsl.language import Feature
from glsim.glsl.program import Stage
from glsim.glsl.tree import Interface, Storage, Symbol
from glsim.glsl.types import Field, struct


def block(context: Context, node: syntax.Interface) -> None:
    at, language = node.at, context.language
    qualifiers = read_qualifiers(context, node.qualifiers)
    storage = _storage(context, at, qualifiers)
    fields, places = _members(context, node, qualifiers)
    declared = Interface(storage, limit_size(at, struct(at.text, fields)))
    symbol = None
    if node.instance:
        name = node.instance.at
        language.require(Feature.BLOCK_INSTANCES, name)
        type_ = declared_type(context, declared.type, node.instance, Qualifiers())
        if node.instance.initializer:
            raise CompileError(name, "a block cannot have an initializer")
        symbol = Symbol(name.text, type_, storage, storage is not Storage.OUTPUT, block=declared)
        declared.instance, declared.length = name.text, type_.length if type_.element else None
    if context.stage is Stage.GEOMETRY and storage is Storage.INPUT:
        if not symbol:
            raise CompileError(at, "an input block of a geometry shader must be a named array")
        interface.size_geometry_input(context, at, symbol)
    if at.text == "gl_PerVertex" and storage is not Storage.UNIFORM:
        _redeclare_per_vertex(context, at, declared, symbol)
        return
    context.check_name(at)
    if any(b.storage is storage and b.type.name == at.text for b in context.shader.blocks):
        raise CompileError(at, f"the block `{at.text}` is already declared")
    if at.text in context.scopes[0].names:
        raise CompileError(at, f"`{at.text}` is already declared in this scope")
    if storage is Storage.UNIFORM and declared.length == 0:
        raise CompileError(at, "an array of uniform blocks needs a size")
    context.shader.blocks.append(declared)
    context.block_names.add(at.text)
    for field, place in zip(fields, places, strict=True):
        context.check_name(place)
        if not symbol:
            member = Symbol(field.name, field.type, storage, storage is not Storage.OUTPUT)
            member.block, member.interpolation = declared, field.interpolation
            member.centroid = field.centroid
            context.declare(place, member)
    if symbol and node.instance:
        context.declare(node.instance.at, symbol)


def _storage(context: Context, at: Token, qualifiers: Qualifiers) -> Storage:
    if not context.at_top:
        raise CompileError(at, "a block can be declared only outside functions")
    if qualifiers.storage not in ("uniform", "in", "out"):
        raise CompileError(at, "a block must be `uniform`, `in` or `out`")
    storage = interface.storage_of(context, qualifiers)
    uniform = storage is Storage.UNIFORM
    context.language.require(Feature.UNIFORM_BLOCKS if uniform else Feature.IN_OUT_BLOCKS, at)
    qualifiers.allow("this block", "storage", layout=interface.BLOCK_LAYOUTS if uniform else ())
    if interface.is_port(context.stage, storage):
        raise CompileError(at, "vertex inputs and fragment outputs cannot be in a block")
    return storage


def _members(
    context: Context, node: syntax.Interface, outer: Qualifiers
) -> tuple[list[Field], list[Token]]:
    fields: dict[str, Field] = {}
    places = []
    for member in node.members:
        qualifiers = read_qualifiers(context, member.qualifiers)
        if qualifiers.storage not in ("", outer.storage):
            raise CompileError(
                member.at,
                f"a member of an `{outer.storage}` block cannot be `{qualifiers.storage}`",
            )
        assert member.type
        base = specified_type(context, member.type, may_define=False)
        row_major = qualifiers.row_major(outer.row_major(context.row_major))
        for declarator in member_declarators(member):
            at = declarator.at
            type_ = declared_type(context, base, declarator, qualifiers)
            if outer.storage != "uniform":
                interface.check_varying(context, at, type_, qualifiers)
                if type_.is_unsized and node.instance:
                    type_ = type_.innermost.open_array(limits.MAX_VARYING_COMPONENTS)
                field = Field(
                    at.text, type_, qualifiers.interpolation, centroid="centroid" in qualifiers
                )
            elif type_.has_sampler or type_.is_unsized:
                raise CompileError(at, f"a uniform block cannot hold {type_}")
            else:
                layout = interface.MATRIX_LAYOUTS
                qualifiers.allow(
                    "a member of a uniform block", "storage", "precision", layout=layout
                )
                field = Field(at.text, type_, row_major=row_major)
            add_field(at, fields, field)
            places.append(at)
    return list(fields.values()), places


def _redeclare_per_vertex(
    context: Context, at: Token, declared: Interface, instance: Symbol | None
) -> None:
    storage, shader = declared.storage, context.shader
    wanted = "gl_in" if storage is Storage.INPUT else None
    if context.stage is Stage.FRAGMENT:
        raise CompileError(at, "a fragment shader has no gl_PerVertex")
    if declared.instance != wanted:
        raise CompileError(at, f"this gl_PerVertex must have {wanted or 'no'} instance name")
    originals = {field.name: field.type for field in per_vertex_fields(context.language)}
    names = ["gl_in"] if instance else list(originals)
    seen = [shader.globals[name] for name in names if name in shader.globals]
    if storage in shader.per_vertex or any(s.uses or s.redeclared for s in seen):
        raise CompileError(at, "gl_PerVertex can be redeclared only once, before it is used")
    for field in declared.type.fields:
        original = originals.get(field.name)
        if not original or not (
            original is field.type or (original.element and original.element is field.type.element)
        ):
            raise CompileError(at, f"gl_PerVertex has no member `{field.type} {field.name}`")
        if field.type.length > SIZED_BY_SHADER.get(field.name, 0):
            raise CompileError(at, f"`{field.name}` has too many elements")
        if not instance and isinstance(symbol := context.find(field.name), Symbol):
            resize(at, symbol, field.type)
            symbol.interpolation, symbol.block = field.interpolation, declared
    shader.per_vertex[storage] = frozenset(field.name for field in declared.type.fields)
    if instance:
        context.scopes[0].names["gl_in"] = shader.globals["gl_in"] = instance
