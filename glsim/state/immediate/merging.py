"""Makes one Geometry of many glBegin blocks."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from glsim.glsl import ir
from glsim.glsl.program import Program
from glsim.pipeline.geometry import (
    ComponentType,
    Geometry,
    Indices,
    Topology,
    VertexArray,
    VertexInput,
)
from glsim.pipeline.state import DynamicState, RasterState
from glsim.pipeline.storage import Buffer, Words
from glsim.state.immediate.assembly import CORNERS, FAMILIES, Block, assemble
from glsim.state.vertex_arrays import DEFAULT_VALUE, EDGE_FLAG

_NOTHING: frozenset[Topology] = frozenset()
_RELATIVES = {
    topology: frozenset(other for other in Topology if FAMILIES[other] is family)
    for topology, family in FAMILIES.items()
}
_PLACES = frozenset([ir.System.VERTEX_ID, ir.System.PRIMITIVE_ID])  # within a draw
_MOST_REMEMBERED_VERTICES = 1024


class Columns:
    """Attributes in one buffer, with four words for each vertex."""

    def __init__(self, values: Mapping[int, Words]) -> None:
        self.buffer = Buffer(b"".join([column.tobytes() for column in values.values()]))
        words = np.frombuffer(self.buffer.initial, np.uint32).reshape(len(values), -1, 4)
        self.values = dict(zip(values, words, strict=True))
        self._arrays = {
            location: VertexArray(self.buffer, index * words[0].nbytes, 16, 4, ComponentType.FLOAT)
            for index, location in enumerate(values)
        }
        self._inputs: dict[tuple[int | None, ...], VertexInput] = {}

    def input(self, locations: tuple[int | None, ...]) -> VertexInput:
        """None, or a location that has no column, reads the draw's constants."""
        found = self._inputs.get(locations)
        if found is None:
            arrays = [None if each is None else self._arrays.get(each) for each in locations]
            found = self._inputs[locations] = VertexInput(tuple(arrays))
        return found


def joinable(
    program: Program, raster: RasterState, dynamic: DynamicState, topology: Topology
) -> frozenset[Topology]:
    """The topologies that can share a draw with `topology`."""
    if not _PLACES.isdisjoint(system_values(program)):
        return _NOTHING
    family = FAMILIES[topology]
    # Taken apart, a strip would lose its stipple count, and only its last corners stay in place.
    if raster.first_vertex_provokes or (dynamic.stipple_period and family is Topology.LINES):
        return frozenset([family]) if topology is family else _NOTHING
    return _RELATIVES[topology]


@lru_cache(maxsize=256)
def system_values(program: Program) -> frozenset[ir.System]:
    """Those that it reads."""
    return frozenset(
        step.system
        for shader in (program.vertex, program.fragment)
        for step in ir.walk(shader.body)
        if isinstance(step, ir.ReadSystem)
    )


def merge(
    columns: Columns,
    locations: tuple[int | None, ...],
    first: int,
    blocks: Sequence[Block],
    edge_flag: bytes = DEFAULT_VALUE,
) -> Geometry:
    """The blocks, which start at vertex `first` and are joinable.

    A program reads the edge flag only while a polygon mode shows edges. If it has no column, it is
    `edge_flag`.
    """
    topology, count = blocks[0]
    if len(blocks) > 1:
        count = sum([size for _, size in blocks])
        corners = CORNERS.get(topology)
        if not corners or any(kind is not topology or size % corners for kind, size in blocks):
            if EDGE_FLAG in locations and FAMILIES[topology] is Topology.TRIANGLES:
                return _outlines(columns, locations, first, blocks, edge_flag)
            index = _remembered_indices if count <= _MOST_REMEMBERED_VERTICES else _indices
            indices, count = index(tuple(blocks))
            return Geometry(FAMILIES[topology], columns.input(locations), first, count, 1, indices)
    return Geometry(topology, columns.input(locations), first, count)


def _indices(blocks: tuple[Block, ...]) -> tuple[Indices | None, int]:
    corners = assemble(blocks).corners
    if not corners.size:
        return None, 0
    buffer = Buffer(corners.astype(np.uint32).tobytes())
    return Indices(buffer, 0, 4, int(corners.min()), int(corners.max())), corners.size


_remembered_indices = lru_cache(maxsize=256)(_indices)  # a frame repeats the last one's shapes


def _outlines(
    columns: Columns,
    locations: tuple[int | None, ...],
    first: int,
    blocks: Sequence[Block],
    edge_flag: bytes,
) -> Geometry:
    """Triangles with vertices of their own, whose edge flags hide what the topologies would."""
    primitives = assemble(blocks)
    end = first + sum([size for _, size in blocks])
    flags = np.broadcast_to(np.frombuffer(edge_flag, np.uint32), (end - first, 4))
    if EDGE_FLAG in columns.values:
        flags = columns.values[EDGE_FLAG][first:end]
    shown = primitives.shown_edges(flags[:, 0] != 0).reshape(-1, 1)
    rows = primitives.corners.reshape(-1) + first
    values = {each: column[rows] for each, column in columns.values.items() if each in locations}
    values[EDGE_FLAG] = np.repeat(shown, 4, axis=1).astype(np.float32).view(np.uint32)
    return Geometry(Topology.TRIANGLES, Columns(values).input(locations), 0, len(rows))
