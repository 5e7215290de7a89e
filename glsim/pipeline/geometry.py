"""The vertices of a draw, and how they join. Every read is known to be within its buffer."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from glsim.pipeline.storage import Buffer


class Topology(IntEnum):
    POINTS = 0
    LINES = auto()
    LINE_LOOP = auto()
    LINE_STRIP = auto()
    TRIANGLES = auto()
    TRIANGLE_STRIP = auto()
    TRIANGLE_FAN = auto()
    QUADS = auto()
    QUAD_STRIP = auto()
    POLYGON = auto()


class ComponentType(IntEnum):
    BYTE = 0
    UNSIGNED_BYTE = auto()
    SHORT = auto()
    UNSIGNED_SHORT = auto()
    INT = auto()
    UNSIGNED_INT = auto()
    HALF_FLOAT = auto()
    FLOAT = auto()
    DOUBLE = auto()
    INT_2_10_10_10_REV = auto()
    UNSIGNED_INT_2_10_10_10_REV = auto()


class Conversion(IntEnum):
    """What becomes of an integer component. Floats are always CAST."""

    CAST = 0
    NORMALIZE = auto()
    INTEGER = auto()


class VertexArray(NamedTuple):
    """Element i starts at byte `offset + i × stride`, which need not be aligned."""

    buffer: Buffer
    offset: int
    stride: int
    components: int
    type: ComponentType
    conversion: Conversion = Conversion.CAST
    divisor: int = 0
    bgra: bool = False


@dataclass(frozen=True, eq=False)
class VertexInput:
    """One entry for each of `Program.locations`. None reads `Draw.constants`."""

    arrays: tuple[VertexArray | None, ...]


class Indices(NamedTuple):
    buffer: Buffer
    offset: int  # in bytes, and not always aligned
    size: int  # of one index: 1, 2 or 4 bytes
    lowest: int  # of those that the draw reads
    highest: int


@dataclass(frozen=True, eq=False)
class Geometry:
    """Position i, below `count`, is vertex `first + i`, or `first + indices[i]` when indexed.

    `count` may leave vertices over, or be too small for one primitive. Backends remember what
    they derive from a geometry, so a draw that repeats should reuse the object.
    """

    topology: Topology
    input: VertexInput
    first: int
    count: int
    instances: int = 1
    indices: Indices | None = None
