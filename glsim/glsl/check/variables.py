"""The built-in variables, each made when a shader first names it."""

from dataclasses import dataclass

from glsim.glsl import limits
from glsim.glsl.constants import integer
from glsim.glsl.language import Feature, Language
from glsim.glsl.program import Stage
from glsim.glsl.tree import CompiledShader, Storage, Symbol
from glsim.glsl.types import INT, TYPES, Field, Type, struct

_V, _G, _F = Stage.VERTEX, Stage.GEOMETRY, Stage.FRAGMENT
_IN, _OUT = Storage.INPUT, Storage.OUTPUT

# The arrays that a shader sizes itself, and their greatest lengths.
SIZED_BY_SHADER = {
    "gl_TexCoord": limits.MAX_TEXTURE_COORDS,
    "gl_ClipDistance": limits.MAX_CLIP_PLANES,
}
INPUT_VERTICES = {
    "points": 1,
    "lines": 2,
    "lines_adjacency": 4,
    "triangles": 3,
    "triangles_adjacency": 6,
}

_STRUCTS: dict[str, Type] = {}


def _fields(declarations: str) -> list[Field]:
    """Reads `vec4 a b; float[8] c`."""
    fields = []
    for declaration in declarations.split(";"):
        spelling, *names = declaration.split()
        name, bracket, length = spelling.rstrip("]").partition("[")
        type_ = TYPES.get(name) or _STRUCTS[name]
        type_ = type_.array(int(length or 0)) if bracket else type_
        fields += [Field(name, type_) for name in names]
    return fields


_STRUCTS |= {
    name: struct(name, _fields(members))
    for name, members in {
        "gl_DepthRangeParameters": "float near far diff",
        "gl_PointParameters": """float size sizeMin sizeMax fadeThresholdSize
            distanceConstantAttenuation distanceLinearAttenuation distanceQuadraticAttenuation""",
        "gl_MaterialParameters": "vec4 emission ambient diffuse specular; float shininess",
        "gl_LightSourceParameters": """vec4 ambient diffuse specular position halfVector;
            vec3 spotDirection; float spotExponent spotCutoff spotCosCutoff constantAttenuation
            linearAttenuation quadraticAttenuation""",
        "gl_LightModelParameters": "vec4 ambient",
        "gl_LightModelProducts": "vec4 sceneColor",
        "gl_LightProducts": "vec4 ambient diffuse specular",
        "gl_FogParameters": "vec4 color; float density start end scale",
    }.items()
}


def _matrices(*names: str) -> str:
    forms = ("", "Inverse", "Transpose", "InverseTranspose")
    return " ".join(f"gl_{name}Matrix{form}" for name in names for form in forms)


_COORDS, _LIGHTS = limits.MAX_TEXTURE_COORDS, limits.MAX_LIGHTS
_STATE = f"""
    mat4 {_matrices("ModelView", "Projection", "ModelViewProjection")};
    mat4[{_COORDS}] {_matrices("Texture")}; mat3 gl_NormalMatrix; float gl_NormalScale;
    vec4[{limits.MAX_CLIP_PLANES}] gl_ClipPlane; gl_PointParameters gl_Point;
    gl_MaterialParameters gl_FrontMaterial gl_BackMaterial; gl_FogParameters gl_Fog;
    gl_LightSourceParameters[{_LIGHTS}] gl_LightSource; gl_LightModelParameters gl_LightModel;
    gl_LightModelProducts gl_FrontLightModelProduct gl_BackLightModelProduct;
    gl_LightProducts[{_LIGHTS}] gl_FrontLightProduct gl_BackLightProduct;
    vec4[{limits.MAX_TEXTURE_UNITS}] gl_TextureEnvColor;
    vec4[{_COORDS}] {" ".join(f"gl_{s}Plane{c}" for s in ("Eye", "Object") for c in "STRQ")}"""
_ATTRIBUTES = f"""vec3 gl_Normal; float gl_FogCoord; vec4 gl_Vertex gl_Color gl_SecondaryColor
    {" ".join(f"gl_MultiTexCoord{unit}" for unit in range(_COORDS))}"""
_MATERIALS = "vec4 " + " ".join(f"__material_in{index}" for index in range(10))
_SIDED_COLORS = "vec4 gl_FrontColor gl_BackColor gl_FrontSecondaryColor gl_BackSecondaryColor"
_OLD_VARYINGS = "vec4[] gl_TexCoord; float gl_FogFragCoord"
_PER_VERTEX = "vec4 gl_Position; float gl_PointSize"
_CLIP_DISTANCE = "float[] gl_ClipDistance"
_OLD_PER_VERTEX = f"vec4 gl_ClipVertex; {_SIDED_COLORS}; {_OLD_VARYINGS}"


@dataclass(frozen=True, slots=True)
class _Group:
    stages: tuple[Stage, ...]
    storage: Storage
    declarations: str
    feature: Feature = Feature.ALWAYS
    compatibility: bool = False


_GROUPS = (
    _Group((_V, _G, _F), Storage.UNIFORM, "gl_DepthRangeParameters gl_DepthRange"),
    _Group((_V, _G, _F), Storage.UNIFORM, _STATE, compatibility=True),
    _Group((_V,), _IN, _ATTRIBUTES, compatibility=True),
    _Group((_V,), _IN, "int gl_VertexID", Feature.INTEGERS),
    _Group((_V,), _IN, "int gl_InstanceID", Feature.INSTANCE_ID),
    _Group((_V,), _IN, "int gl_InstanceIDARB", Feature.INSTANCE_ID_ARB),
    _Group((_V,), _IN, f"float __edge_flag_in; {_MATERIALS}", Feature.LIBRARY),
    _Group((_V,), _OUT, "bool __edge_flag", Feature.LIBRARY),
    _Group((_V, _G), _OUT, _PER_VERTEX),
    _Group((_V, _G), _OUT, _CLIP_DISTANCE, Feature.CLIP_DISTANCE),
    _Group((_V, _G), _OUT, _OLD_PER_VERTEX, compatibility=True),
    _Group((_G,), _IN, "int gl_PrimitiveIDIn"),
    _Group((_G,), _OUT, "int gl_PrimitiveID gl_Layer"),
    _Group((_F,), _IN, "vec4 gl_FragCoord; bool gl_FrontFacing; vec2 gl_PointCoord"),
    _Group((_F,), _IN, "int gl_PrimitiveID", Feature.GEOMETRY),
    _Group((_F,), _IN, _CLIP_DISTANCE, Feature.CLIP_DISTANCE),
    _Group((_F,), _IN, f"vec4 gl_Color gl_SecondaryColor; {_OLD_VARYINGS}", compatibility=True),
    _Group((_F,), _IN, f"vec2 __shape; {_SIDED_COLORS}", Feature.LIBRARY),
    _Group((_F,), _OUT, f"vec4 gl_FragColor; vec4[{limits.MAX_DRAW_BUFFERS}] gl_FragData"),
    _Group((_F,), _OUT, "float gl_FragDepth", Feature.FRAG_DEPTH),
    _Group((_F,), _OUT, f"vec4[{limits.MAX_DRAW_BUFFERS}] __color; int __stencil", Feature.LIBRARY),
)
_VARIABLES = {
    (stage, member.name): (member.type, group)
    for group in _GROUPS
    for member in _fields(group.declarations)
    for stage in group.stages
}

_VARYINGS = limits.MAX_VARYING_COMPONENTS
_CONSTANTS: dict[Feature, dict[str, int]] = {
    Feature.ALWAYS: {
        "gl_MaxVertexAttribs": limits.MAX_VERTEX_ATTRIBS,
        "gl_MaxVertexTextureImageUnits": limits.MAX_TEXTURE_IMAGE_UNITS,
        "gl_MaxTextureImageUnits": limits.MAX_TEXTURE_IMAGE_UNITS,
        "gl_MaxCombinedTextureImageUnits": limits.MAX_COMBINED_TEXTURE_IMAGE_UNITS,
        "gl_MaxDrawBuffers": limits.MAX_DRAW_BUFFERS,
    },
    Feature.DESKTOP: {
        "gl_MaxVertexUniformComponents": limits.MAX_UNIFORM_COMPONENTS,
        "gl_MaxFragmentUniformComponents": limits.MAX_UNIFORM_COMPONENTS,
        "gl_MaxVaryingFloats": _VARYINGS,
    },
    Feature.VECTOR_LIMITS: {
        "gl_MaxVertexUniformVectors": limits.MAX_UNIFORM_COMPONENTS // 4,
        "gl_MaxFragmentUniformVectors": limits.MAX_UNIFORM_COMPONENTS // 4,
        "gl_MaxVaryingVectors": _VARYINGS // 4,
        "gl_MaxVertexOutputVectors": _VARYINGS // 4,
        "gl_MaxFragmentInputVectors": _VARYINGS // 4,
    },
    Feature.TEXTURE: {
        "gl_MinProgramTexelOffset": limits.MIN_PROGRAM_TEXEL_OFFSET,
        "gl_MaxProgramTexelOffset": limits.MAX_PROGRAM_TEXEL_OFFSET,
    },
    Feature.CLIP_DISTANCE: {
        "gl_MaxClipDistances": limits.MAX_CLIP_PLANES,
        "gl_MaxVaryingComponents": _VARYINGS,
    },
    Feature.GEOMETRY: {
        "gl_MaxVertexOutputComponents": _VARYINGS,
        "gl_MaxGeometryInputComponents": _VARYINGS,
        "gl_MaxGeometryOutputComponents": _VARYINGS,
        "gl_MaxGeometryVaryingComponents": _VARYINGS,
        "gl_MaxFragmentInputComponents": _VARYINGS,
        "gl_MaxGeometryTextureImageUnits": limits.MAX_TEXTURE_IMAGE_UNITS,
        "gl_MaxGeometryOutputVertices": limits.MAX_GEOMETRY_OUTPUT_VERTICES,
        "gl_MaxGeometryTotalOutputComponents": limits.MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS,
        "gl_MaxGeometryUniformComponents": limits.MAX_UNIFORM_COMPONENTS,
    },
}
_OLD_CONSTANTS = {
    "gl_MaxLights": limits.MAX_LIGHTS,
    "gl_MaxClipPlanes": limits.MAX_CLIP_PLANES,
    "gl_MaxTextureUnits": limits.MAX_TEXTURE_UNITS,
    "gl_MaxTextureCoords": limits.MAX_TEXTURE_COORDS,
}


def per_vertex_fields(language: Language) -> list[Field]:
    """The members of gl_PerVertex."""
    old = _fields(_OLD_PER_VERTEX) if language.compatibility else []
    return _fields(f"{_PER_VERTEX}; {_CLIP_DISTANCE}") + old


def _with_room(member: Field) -> Field:
    """A member of a struct has its scalars even while it has no size."""
    if not (element := member.type.element):
        return member
    return Field(member.name, element.open_array(SIZED_BY_SHADER[member.name] * element.size))


def builtin_struct(name: str, language: Language) -> Type | None:
    visible = language.compatibility or name == "gl_DepthRangeParameters"
    return _STRUCTS.get(name) if visible else None


def _constant(name: str, language: Language) -> int | None:
    tables = [table for feature, table in _CONSTANTS.items() if language.has(feature)]
    tables += [_OLD_CONSTANTS] * language.compatibility
    return next((table[name] for table in tables if name in table), None)


def builtin_variable(name: str, shader: CompiledShader) -> Symbol | None:
    if not name.startswith(("gl_", "__")):
        return None
    language = shader.language
    if (value := _constant(name, language)) is not None:
        return Symbol(name, INT, Storage.GLOBAL, True, (integer(value),), builtin=True)
    if name == "gl_in" and shader.stage is _G:
        length = INPUT_VERTICES.get(str(shader.layout.get("input")), 0)
        type_ = struct("gl_PerVertex", list(map(_with_room, per_vertex_fields(language))))
        type_ = type_.array(length)
        return Symbol(name, type_, _IN, read_only=True, builtin=True)
    if why_hidden(name, shader) != "" or (
        _OUT in shader.per_vertex
        and name not in shader.per_vertex[_OUT]
        and any(member.name == name for member in per_vertex_fields(language))
    ):
        return None
    type_, group = _VARIABLES[shader.stage, name]
    writable = group.storage is _OUT or (group.storage is _IN and language.library)
    if name == "gl_FragData" and language.es and "GL_EXT_draw_buffers" not in language.extensions:
        type_ = type_.innermost.array(1)
    return Symbol(name, type_, group.storage, not writable, builtin=True)


def why_hidden(name: str, shader: CompiledShader) -> str | None:
    """Why a shader cannot see a built-in variable: "" if it can, and None if there is none."""
    language = shader.language
    if (shader.stage, name) not in _VARIABLES:
        if name.startswith("gl_") and any((stage, name) in _VARIABLES for stage in Stage):
            return f"`{name}` does not exist in a {shader.stage.name.lower()} shader"
        return None
    _, group = _VARIABLES[shader.stage, name]
    if not language.has(group.feature):
        return language.lack(group.feature, f"`{name}`")
    if group.compatibility and not language.compatibility:
        return f"`{name}` belongs to the compatibility profile"
    if name in ("gl_FragColor", "gl_FragData") and language.version == 300 and not language.library:
        return f"`{name}` is not part of GLSL ES 3.00: declare an `out` variable"
    return ""
