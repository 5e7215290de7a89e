"""A draw from vertex arrays that is more than one Geometry can say: it restarts, has adjacency,
takes a detour, or is kept in a display list."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from glsim.glsl.program import Program
from glsim.pipeline.geometry import Geometry, Topology, VertexInput
from glsim.state.detours import take_detour
from glsim.state.draw import executable_for, make_draw
from glsim.state.machine import State
from glsim.state.modes import MakeGeometry, Mode, Vertices
from glsim.state.restart import join_runs, need_a_draw_each, separate_runs
from glsim.state.vertex_arrays import EDGE_FLAG, default_value

_EDGE_SHOWN = default_value(EDGE_FLAG)


class ArrayDraw:
    """`runs` has the sizes of the runs between restarts, if the indices had a restart."""

    def __init__(
        self,
        mode: Mode,
        count: int,
        instances: int,
        runs: Sequence[int] | None,
        make_geometry: MakeGeometry,
        has_positions: bool,
    ) -> None:
        self._mode, self._runs, self._has_positions = mode, runs, has_positions
        self._blocks = [(mode, size) for size in runs or [count]]
        self._instances, self._make_geometry = instances, make_geometry
        self._wholes: dict[tuple[int, ...], Geometry] = {}
        self._parts: dict[tuple[object, ...], list[Geometry]] = {}

    def __call__(self, state: State) -> None:
        if state.executable is None and not self._has_positions:
            return  # in fixed function, only the vertex array makes vertices
        if state.detours or not isinstance(self._mode, Topology):
            take_detour(state, Vertices(self._blocks, self._instances, self._whole, self._draw))
        else:
            self._draw(state)

    def _draw(self, state: State) -> None:
        executable = executable_for(state, self._mode)
        for geometry in self._geometries(state, executable.program):
            draw = make_draw(state, executable, geometry)
            state.queue.add(draw, len(draw.uniforms))

    def _whole(self, locations: tuple[int, ...]) -> Geometry:
        found = self._wholes.get(locations)
        if found is None:
            found = self._wholes[locations] = self._make_geometry(locations)
        return found

    def _geometries(self, state: State, program: Program) -> list[Geometry]:
        whole = self._whole(program.locations)
        if self._runs is None:
            return [whole]
        first_provokes = state.raster.first_vertex_provokes
        stippled, flag = state.dynamic.stipple_period != 0, state.current_values[EDGE_FLAG]
        key = (program, first_provokes, stippled, flag)
        found = self._parts.get(key)
        if found is None:
            arrays = dict(zip(program.locations, whole.input.arrays, strict=True))
            outlined = EDGE_FLAG in arrays
            flagged = outlined and (arrays[EDGE_FLAG] is not None or flag != _EDGE_SHOWN)
            if need_a_draw_each(whole.topology, program, stippled, outlined, flagged):
                found = separate_runs(whole, self._runs, program)
            else:
                found = join_runs(whole, self._runs, first_provokes)
            self._parts[key] = found
        return found


def choosing_from(geometry: Geometry, locations: tuple[int, ...]) -> MakeGeometry:
    """For a geometry that has every array that a program could read, at `locations`."""
    return partial(_choose_arrays, geometry, locations)


def _choose_arrays(geometry: Geometry, has: tuple[int, ...], wanted: tuple[int, ...]) -> Geometry:
    arrays = dict(zip(has, geometry.input.arrays, strict=True))
    return replace(geometry, input=VertexInput(tuple(map(arrays.get, wanted))))
