"""A linked program: the IR that backends run, and the names that the API looks up."""

from dataclasses import dataclass
from enum import Enum, auto

from glsim.glsl.ir import Kind, Shader


class Stage(Enum):
    VERTEX = auto()
    FRAGMENT = auto()
    GEOMETRY = auto()  # compiles, but does not link


class Interpolation(Enum):
    SMOOTH = auto()
    NOPERSPECTIVE = auto()
    FLAT = auto()
    SMOOTH_CENTROID = auto()
    NOPERSPECTIVE_CENTROID = auto()


class TextureTarget(Enum):
    """Each value is the GLSL spelling that follows `sampler`."""

    TEXTURE_1D = "1D"
    TEXTURE_2D = "2D"
    TEXTURE_3D = "3D"
    CUBE = "Cube"
    RECTANGLE = "2DRect"
    ARRAY_1D = "1DArray"
    ARRAY_2D = "2DArray"
    BUFFER = "Buffer"
    MULTISAMPLE = "2DMS"
    MULTISAMPLE_ARRAY = "2DMSArray"


@dataclass(frozen=True, slots=True)
class Numeric:
    """A scalar, a vector (`rows` components) or a matrix (stored column by column)."""

    kind: Kind
    rows: int = 1
    columns: int = 1


@dataclass(frozen=True, slots=True)
class SamplerType:
    target: TextureTarget
    kind: Kind = Kind.FLOAT
    shadow: bool = False


@dataclass(frozen=True, slots=True)
class Uniform:
    """An active uniform, with structs taken apart: `lights[1].colour`.

    `length` is None unless it is an array, whose name has no closing subscript. Numbers are
    packed without padding from word `offset`. For samplers, `offset` is the first index in
    `Program.samplers`. Built-in state, such as `gl_DepthRange.near`, is listed like the rest.
    """

    name: str
    type: Numeric | SamplerType
    length: int | None
    offset: int


@dataclass(frozen=True, slots=True)
class Port:
    """An active vertex attribute or fragment output. Each column takes one location.

    The output with index 1 has the location `ir.SECOND_SOURCE`, here and as an argument of `link`.
    """

    name: str
    type: Numeric
    length: int | None
    location: int


@dataclass(frozen=True, slots=True)
class BlockMember:
    """A uniform within a block, named as a `Uniform` is. Offsets and strides are in bytes."""

    name: str
    type: Numeric
    length: int | None
    offset: int
    array_stride: int
    matrix_stride: int
    row_major: bool


@dataclass(frozen=True, slots=True)
class UniformBlock:
    """`size` bytes in std140, which a draw supplies at word `offset` of its uniforms.

    Blocks follow the other uniforms in order and without gaps. One that no stage reads has no
    words there. Each element of an array of blocks is listed, as `Name[1]`.
    """

    name: str
    offset: int
    size: int
    members: tuple[BlockMember, ...]
    stages: frozenset[Stage]


@dataclass(frozen=True, eq=False)
class Program:
    vertex: Shader
    fragment: Shader
    locations: tuple[int, ...]  # the attribute locations that `vertex` reads, in rising order
    varyings: tuple[Interpolation, ...]  # by slot, one scalar each
    samplers: tuple[SamplerType, ...]
    initial_uniforms: bytes  # every uniform word, with its initialiser or zero
    uniforms: tuple[Uniform, ...] = ()
    attributes: tuple[Port, ...] = ()
    outputs: tuple[Port, ...] = ()
    blocks: tuple[UniformBlock, ...] = ()
    sources: tuple[tuple[Stage, str], ...] = ()  # of the user's shaders, for tools that show them
