"""A linked program: the IR that backends run, and the names that the API looks up."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from glsim.glsl.ir import Kind, Shader


class Stage(Enum):
    VERTEX = auto()
    FRAGMENT = auto()
    GEOMETRY = auto()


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


class Primitive(IntEnum):
    """Each value is a number of vertices."""

    POINTS = 1
    LINES = 2
    TRIANGLES = 3
    LINES_ADJACENCY = 4
    TRIANGLES_ADJACENCY = 6


class GeometryLayout(NamedTuple):
    input: Primitive
    output: Primitive  # which its strips are made of
    max_vertices: int


@dataclass(frozen=True, eq=False)
class GeometryStage:
    """A geometry shader, as a `program` that only shades vertices: one for each primitive.

    Its first attribute is gl_PrimitiveIDIn. From location 1 on, they are the words that
    `Program.vertex_alone` gave for each of the primitive's vertices in turn.

    Its position and varyings together are `slots` rows, one for each vertex that it may emit. A
    row's last word counts the vertices of its strip so far, and is 0 if it was not emitted.
    """

    layout: GeometryLayout
    program: "Program"
    layer: int | None  # the word of a row that is gl_Layer

    @property
    def slots(self) -> int:
        return max(self.layout.max_vertices, 1)


class FeedbackNames(NamedTuple):
    """What glTransformFeedbackVaryings was given."""

    names: tuple[str, ...] = ()
    separate: bool = False


NO_FEEDBACK = FeedbackNames()


@dataclass(frozen=True, slots=True)
class Captured:
    """An output for transform feedback. `words` are its places in a vertex of the last stage."""

    name: str
    type: Numeric
    length: int | None
    words: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Feedback:
    varyings: tuple[Captured, ...] = ()
    separate: bool = False

    @property
    def names(self) -> FeedbackNames:
        return FeedbackNames(tuple(varying.name for varying in self.varyings), self.separate)

    @property
    def buffers(self) -> list[tuple[int, ...]]:
        """The words of a vertex that go to each binding point."""
        each = [varying.words for varying in self.varyings]
        return each if self.separate or not each else [sum(each, ())]


@dataclass(frozen=True, eq=False)
class Program:
    """With a `geometry` stage, the attributes that `vertex` reads are the words of an emitted
    vertex, and those in `attributes` are read by `vertex_alone`. All share their uniforms."""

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
    vertex_alone: "Program | None" = None  # with the outputs that the next two need, as varyings
    geometry: GeometryStage | None = None
    feedback: Feedback = Feedback()
