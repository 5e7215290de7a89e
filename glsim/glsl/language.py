"""The versions of GLSL, as tables of what each one has."""

from dataclasses import dataclass, field
from enum import Enum

from glsim.glsl.diagnostics import CompileError, Token

DESKTOP_VERSIONS = (110, 120, 130, 140, 150, 330)
ES_VERSIONS = (100, 300)
DESKTOP_EXTENSIONS = (
    "GL_ARB_draw_buffers",
    "GL_ARB_draw_instanced",
    "GL_ARB_explicit_attrib_location",
    "GL_ARB_fragment_coord_conventions",
    "GL_ARB_shader_bit_encoding",
    "GL_ARB_shader_texture_lod",
    "GL_ARB_texture_rectangle",
    "GL_ARB_uniform_buffer_object",
    "GL_EXT_texture_array",
)
ES_EXTENSIONS = ("GL_EXT_draw_buffers", "GL_OES_standard_derivatives")
EXTENSIONS = frozenset(DESKTOP_EXTENSIONS + ES_EXTENSIONS)
NEVER = 1000


class Feature(Enum):
    """A description, the first desktop and ES versions that have it, and an extension that does."""

    ALWAYS = "GLSL", 110, 100
    DESKTOP = "desktop GLSL", 110, NEVER
    LIBRARY = "glsim's own library", NEVER, NEVER
    ATTRIBUTE_ARRAYS = "a vertex input that is an array", 150, NEVER
    CONVERSIONS = "implicit conversion", 120, NEVER
    FLOAT_SUFFIX = "the suffix `f`", 120, 300
    ARRAY_VALUES = "using a whole array", 120, 300
    MATRICES = "this use of matrices", 120, 300
    UNIFORM_INITIALIZERS = "initializing a uniform", 120, NEVER
    CONSTANT_CALLS = "a built-in function in a constant expression", 120, 100
    INVARIANT = "`invariant`", 120, 100
    CENTROID = "`centroid`", 120, 300
    PRECISION = "a precision qualifier", 130, 100
    INTEGERS = "this use of integers", 130, 300
    INTEGER_FUNCTIONS = "min() on integers", 110, 300  # not in 1.10 or 1.20, but drivers have it
    IN_OUT = "`in` or `out` on a global variable", 130, 300
    SWITCH = "`switch`", 130, 300
    INTERPOLATION = "an interpolation qualifier", 130, 300
    NOPERSPECTIVE = "`noperspective`", 130, NEVER
    CLIP_DISTANCE = "gl_ClipDistance", 130, NEVER
    TEXTURE = "this texture function", 130, 300
    TEXTURE_3D = "a 3D or shadow sampler", 110, 300
    TEXTURE_ARRAYS = "an array texture", 130, 300, "GL_EXT_texture_array"
    OLD_TEXTURE_ARRAYS = "texture2DArray", NEVER, NEVER, "GL_EXT_texture_array"
    OLD_TEXTURE_LOD = "a level of detail here", 130, 300, "GL_ARB_shader_texture_lod"
    OLD_TEXTURE_GRAD = "texture2DGradARB", NEVER, NEVER, "GL_ARB_shader_texture_lod"
    DERIVATIVES = "a derivative", 110, 300, "GL_OES_standard_derivatives"
    FRAG_DEPTH = "gl_FragDepth", 110, 300
    RECTANGLES = "a rectangle texture", 140, NEVER, "GL_ARB_texture_rectangle"
    INVERSE = "inverse()", 140, 300
    INSTANCE_ID = "gl_InstanceID", 140, 300, "GL_ARB_draw_instanced"
    INSTANCE_ID_ARB = "gl_InstanceIDARB", NEVER, NEVER, "GL_ARB_draw_instanced"
    BUFFER_TEXTURES = "a buffer or integer rectangle texture", 140, NEVER
    UNIFORM_BLOCKS = "a uniform block", 140, 300, "GL_ARB_uniform_buffer_object"
    DETERMINANT = "determinant()", 150, 300
    BLOCK_INSTANCES = "an instance name on a block", 150, 300
    IN_OUT_BLOCKS = "an input or output block", 150, NEVER
    STRUCT_VARYINGS = "a struct between stages", 150, 300
    GEOMETRY = "a geometry shader", 150, NEVER
    MULTISAMPLE_TEXTURES = "a multisample texture", 150, NEVER
    FRAG_COORD_LAYOUT = "a layout on gl_FragCoord", 150, NEVER, "GL_ARB_fragment_coord_conventions"
    LOCATIONS = "`location`", 330, 300, "GL_ARB_explicit_attrib_location"
    BIT_ENCODING = "floatBitsToInt()", 330, 300, "GL_ARB_shader_bit_encoding"
    PACKING = "packUnorm2x16()", NEVER, 300
    VECTOR_LIMITS = "a limit that counts vectors", NEVER, 100

    def __init__(self, description: str, desktop: int, es: int, extension: str = "") -> None:
        self.description = description
        self.desktop = desktop
        self.es = es
        self.extension = extension


def version_name(version: int) -> str:
    return f"GLSL {'ES ' * (version in ES_VERSIONS)}{version // 100}.{version % 100:02}"


@dataclass(frozen=True, slots=True)
class Options:
    """What the caller of `compile_shader` decides."""

    defines: tuple[tuple[str, str], ...] = ()
    library: bool = False
    core: bool = False
    extensions: frozenset[str] = EXTENSIONS


@dataclass(slots=True)
class Language:
    """The dialect of one shader. A library shader has every feature."""

    version: int = 110
    compatibility: bool = True
    library: bool = False
    offered: frozenset[str] = EXTENSIONS
    extensions: set[str] = field(default_factory=set)  # those that the shader enables

    @property
    def es(self) -> bool:
        return self.version in ES_VERSIONS

    @property
    def known_extensions(self) -> frozenset[str]:
        return self.offered.intersection(ES_EXTENSIONS if self.es else DESKTOP_EXTENSIONS)

    def since(self, desktop: int, es: int) -> bool:
        return self.version >= (es if self.es else desktop)

    def has(self, feature: Feature) -> bool:
        return (
            self.since(feature.desktop, feature.es)
            or self.library
            or feature.extension in self.extensions
        )

    def require(self, feature: Feature, at: Token, what: str = "") -> None:
        if not self.has(feature):
            raise CompileError(at, self.lack(feature, what))

    def lack(self, feature: Feature, what: str = "") -> str:
        """The sentence that says how to get a feature."""
        first = feature.es if self.es else feature.desktop
        ways = [version_name(first)] if first != NEVER else []
        if feature.extension in self.known_extensions:
            ways.append(f"`#extension {feature.extension} : enable`")
        what, name = what or feature.description, version_name(self.version)
        if not ways:
            return f"{what} is not part of {name}"
        return f"{what} needs {' or '.join(ways)}, and this shader is {name}"
