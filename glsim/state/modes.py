"""Why vertices may not go straight to the rasterizer, and the form in which they go instead."""

from collections.abc import Callable, Sequence
from enum import Enum, IntEnum, auto
from typing import Any, NamedTuple

from glsim.pipeline.geometry import Geometry, Topology


class Detour(Enum):
    """A draw tests only that `State.detours` is empty, so these cost nothing while they are off."""

    RECORDING = auto()  # a display list is taking the present call's arrays
    CONDITION = auto()  # conditional rendering, with a query that counted no sample
    RENDER_MODE = auto()  # selection or feedback
    RASTERIZER_DISCARD = auto()
    TRANSFORM_FEEDBACK = auto()
    PRIMITIVE_QUERY = auto()
    GEOMETRY_SHADER = auto()


DISCARDING = frozenset([Detour.CONDITION, Detour.RENDER_MODE, Detour.RASTERIZER_DISCARD])


class Adjacency(IntEnum):
    """The modes that no backend assembles. Like a Topology, each has the value of its GL enum."""

    LINES_ADJACENCY = max(Topology) + 1
    LINE_STRIP_ADJACENCY = auto()
    TRIANGLES_ADJACENCY = auto()
    TRIANGLE_STRIP_ADJACENCY = auto()


type Mode = Topology | Adjacency
type MakeGeometry = Callable[[tuple[int, ...]], Geometry]

MODES: dict[int, Mode] = {int(mode): mode for mode in (*Topology, *Adjacency)}
FIRST_ADJACENCY = int(min(Adjacency))


class Vertices(NamedTuple):
    """`blocks` divide the positions of one instance, in order. Given the attribute locations of a
    program, `make_geometry` gives all positions of all instances. `draw(state)` draws them
    as if there were no detour, unless they have adjacency."""

    blocks: Sequence[tuple[Mode, int]]
    instances: int
    make_geometry: MakeGeometry
    draw: Callable[[Any], None]
    material_arrays: bool = False
    separate: bool = False  # whether each block is a draw of its own, or a run between restarts
