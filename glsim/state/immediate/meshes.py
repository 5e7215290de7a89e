"""Geometry that stays on the device: a display list's, or an evaluator's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from glsim.pipeline.geometry import Geometry, Topology
from glsim.pipeline.storage import Words
from glsim.state.detours import take_detour
from glsim.state.draw import executable_for, make_draw
from glsim.state.immediate.assembly import Block
from glsim.state.immediate.merging import Columns, joinable, merge
from glsim.state.machine import State
from glsim.state.memo import remember
from glsim.state.modes import Mode, Vertices
from glsim.state.vertex_arrays import EDGE_FLAG, MATERIALS

type Drawing = Callable[[State], None]


class Mesh:
    """Blocks of one family. An attribute with no column has its current value."""

    def __init__(self, blocks: Sequence[Block], values: Mapping[int, Words]) -> None:
        self.blocks, self.columns = blocks, Columns(values)
        self._topologies = frozenset(topology for topology, _ in blocks)
        self._has_materials = not MATERIALS.isdisjoint(values)
        self._merged = merge(self.columns, (), 0, blocks)
        self._geometries: dict[tuple[object, ...], list[Geometry]] = {}

    def draw(self, state: State) -> None:
        if state.detours:
            take_detour(state, self.vertices(self.blocks))
        else:
            self._draw(state)

    def vertices(self, blocks: Sequence[tuple[Mode, int]]) -> Vertices:
        """For a detour, which may take them as other blocks."""
        count = sum([size for _, size in blocks])

        def make_geometry(locations: tuple[int, ...]) -> Geometry:
            return Geometry(Topology.POINTS, self.columns.input(locations), 0, count)

        return Vertices(blocks, 1, make_geometry, self._draw, self._has_materials, separate=True)

    def _draw(self, state: State) -> None:
        topology = self.blocks[0][0]
        executable = executable_for(state, topology, self._has_materials)
        program = executable.program
        joins = self._topologies <= joinable(program, state.raster, state.dynamic, topology)
        key = (program.locations, joins, state.current_values[EDGE_FLAG])
        for geometry in self._geometries.get(key) or self._find_geometries(*key):
            draw = make_draw(state, executable, geometry)
            state.queue.add(draw, len(draw.uniforms))

    def _find_geometries(
        self, locations: tuple[int, ...], joins: bool, edge_flag: bytes
    ) -> list[Geometry]:
        vertex_input = self.columns.input(locations)
        if not joins:
            firsts = accumulate([count for _, count in self.blocks], initial=0)
            found = [
                Geometry(topology, vertex_input, first, count)
                for (topology, count), first in zip(self.blocks, firsts, strict=False)
            ]
        elif EDGE_FLAG in locations:
            found = [merge(self.columns, locations, 0, self.blocks, edge_flag)]
        else:
            found = [replace(self._merged, input=vertex_input)]
        self._geometries[locations, joins, edge_flag] = found
        return found


class InheritingMesh:
    """One block that sets some attributes only after its first vertices, which inherit them."""

    def __init__(self, block: Block, values: Mapping[int, Words], heirs: Mapping[int, int]) -> None:
        """`heirs` counts those vertices, by location."""
        self._block, self._heirs = block, heirs
        self._values = {location: column.copy() for location, column in values.items()}
        self._meshes: dict[tuple[bytes, ...], Mesh] = {}

    def draw(self, state: State) -> None:
        inherited = tuple([state.current_values[location] for location in self._heirs])
        mesh = self._meshes.get(inherited)
        if mesh is None:
            for (location, count), value in zip(self._heirs.items(), inherited, strict=True):
                self._values[location][:count] = np.frombuffer(value, np.uint32)
            mesh = remember(self._meshes, inherited, Mesh([self._block], self._values), limit=16)
        mesh.draw(state)
