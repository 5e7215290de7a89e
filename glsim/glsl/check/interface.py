"""The rules for what crosses a shader's edge: inputs, outputs and their layouts."""

from glsim.glsl import limits
from glsim.glsl.check.context import Context
from glsim.glsl.check.qualifiers import Qualifiers
from glsim.glsl.check.variables import INPUT_VERTICES
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.ir import Kind
from glsim.glsl.language import Feature
from glsim.glsl.program import Interpolation, Stage
from glsim.glsl.tree import Storage, Symbol
from glsim.glsl.types import Type

MATRIX_LAYOUTS = ("row_major", "column_major")
BLOCK_LAYOUTS = ("shared", "packed", "std140", *MATRIX_LAYOUTS)
_OUTPUT_PRIMITIVES = ("points", "line_strip", "triangle_strip")
_STORAGES = {"uniform": Storage.UNIFORM, "in": Storage.INPUT, "out": Storage.OUTPUT}


def storage_of(context: Context, qualifiers: Qualifiers) -> Storage:
    word, stage = qualifiers.storage, context.stage
    if not word:
        return Storage.GLOBAL if context.at_top else Storage.LOCAL
    at = qualifiers.words["storage"]
    if not context.at_top:
        raise CompileError(at, f"`{word}` cannot qualify a local variable")
    if word == "inout":
        raise CompileError(at, "`inout` can qualify only a parameter")
    if word == "attribute" and stage is Stage.VERTEX:
        return Storage.INPUT
    if word == "varying" and (stage is not Stage.GEOMETRY or context.language.compatibility):
        return Storage.INPUT if stage is Stage.FRAGMENT else Storage.OUTPUT
    if word not in _STORAGES:
        raise CompileError(at, f"`{word}` cannot be used in a {stage.name.lower()} shader")
    if word != "uniform" and Feature.LOCATIONS.extension not in context.language.extensions:
        context.language.require(Feature.IN_OUT, at, f"`{word}` on a global variable")
    return _STORAGES[word]


def is_port(stage: Stage, storage: Storage) -> bool:
    """Whether a variable is an attribute or a fragment output."""
    return (stage, storage) in ((Stage.VERTEX, Storage.INPUT), (Stage.FRAGMENT, Storage.OUTPUT))


def check_invariant(context: Context, at: Token, storage: Storage) -> None:
    language = context.language
    if context.stage is Stage.FRAGMENT and storage is Storage.OUTPUT:
        allowed = language.since(130, 100)
    else:
        varying_input = storage is Storage.INPUT and context.stage is not Stage.VERTEX
        allowed = storage is Storage.OUTPUT or (varying_input and language.version != 300)
    if not allowed:
        raise CompileError(
            at, f"`{at.text}` does not pass between stages, so it cannot be invariant"
        )


def check_port(context: Context, at: Token, symbol: Symbol, qualifiers: Qualifiers) -> None:
    language, type_, inner = context.language, symbol.type, symbol.type.innermost
    vertex = context.stage is Stage.VERTEX
    what = "a vertex input" if vertex else "a fragment output"
    layout = ("location",) if vertex or language.es else ("location", "index")
    qualifiers.allow(what, "storage", "precision", "invariant", layout=layout)
    if inner.kind in (None, Kind.BOOL) or (inner.is_matrix and not vertex):
        raise CompileError(at, f"{what} cannot be of type {type_}")
    if inner.kind is not Kind.FLOAT:
        language.require(Feature.INTEGERS, at, f"{what} of type {type_}")
    if type_.element and vertex:
        language.require(Feature.ATTRIBUTE_ARRAYS, at)
    if "location" in qualifiers.layout:
        where, symbol.location = qualifiers.layout["location"]
        language.require(Feature.LOCATIONS, where)
    if "index" in qualifiers.layout:
        where, symbol.blend_index = qualifiers.layout["index"]
        if symbol.location is None or symbol.blend_index > 1:
            raise CompileError(where, "`index` must be 0 or 1, and needs a `location`")


def check_varying(context: Context, at: Token, type_: Type, qualifiers: Qualifiers) -> None:
    """For a variable or a block's member that passes between stages."""
    language = context.language
    qualifiers.allow(
        "a variable that passes between stages",
        *("storage", "precision", "invariant", "interpolation", "centroid"),
    )
    if qualifiers.storage == "varying" and "interpolation" in qualifiers:
        raise CompileError(at, "an interpolation qualifier goes with `in` or `out`, not `varying`")
    if type_.has_sampler or type_.has_kind(Kind.BOOL):
        raise CompileError(at, f"a value of type {type_} cannot pass between stages")
    if type_.innermost.fields:
        language.require(Feature.STRUCT_VARYINGS, at)
    if type_.has_kind(Kind.INT, Kind.UINT):
        language.require(Feature.INTEGERS, at, "an integer between stages")
        interpolated = context.stage is Stage.FRAGMENT or language.es
        if interpolated and qualifiers.interpolation is not Interpolation.FLAT:
            raise CompileError(at, f"`{at.text}` holds integers, so it must be `flat`")


def size_geometry_input(context: Context, at: Token, symbol: Symbol) -> None:
    """Makes an input of a geometry shader as long as the primitive, or checks that it is."""
    type_, layout = symbol.type, context.shader.layout
    if not type_.element:
        raise CompileError(at, f"`{symbol.name}` is a geometry input, so it must be an array")
    wanted = INPUT_VERTICES.get(str(layout.get("input")), 0)
    if type_.length:
        wanted = wanted or int(layout.setdefault("input_length", type_.length))
    if wanted and (type_.length not in (0, wanted) or symbol.extent > wanted):
        raise CompileError(
            at,
            f"`{symbol.name}` has {type_.length or symbol.extent} elements, "
            f"but the input primitive has {wanted} vertices",
        )
    if wanted:
        symbol.type = type_.element.array(wanted)


def default_layout(context: Context, at: Token, qualifiers: Qualifiers) -> None:
    """A declaration such as `layout(points) in;`."""
    word, layout = qualifiers.storage, context.shader.layout
    if not context.at_top or not qualifiers.layout:
        raise CompileError(at, "this declaration declares nothing")
    if word == "uniform":
        qualifiers.allow("`uniform`", "storage", layout=BLOCK_LAYOUTS)
        context.row_major = qualifiers.row_major(context.row_major)
        return
    names = {"in": tuple(INPUT_VERTICES), "out": (*_OUTPUT_PRIMITIVES, "max_vertices")}
    allowed = names.get(word, ()) if context.stage is Stage.GEOMETRY else ()
    qualifiers.allow(f"`{word}` in this shader", "storage", layout=allowed)
    for name, (where, number) in qualifiers.layout.items():
        key, value = (name, number) if name == "max_vertices" else (f"{word}put", name)
        if layout.setdefault(key, value) != value:
            raise CompileError(where, f"this contradicts the earlier `{layout[key]}`")
        if number > limits.MAX_GEOMETRY_OUTPUT_VERTICES:
            raise CompileError(where, f"`{name}` is above {limits.MAX_GEOMETRY_OUTPUT_VERTICES}")
    for symbol in context.shader.globals.values():
        if word == "in" and symbol.storage is Storage.INPUT and symbol.type.element:
            size_geometry_input(context, at, symbol)
