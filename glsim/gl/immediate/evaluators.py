"""Points and meshes from the evaluators' maps."""

from functools import lru_cache

import numpy as np

from glsim.errors import OutOfMemory
from glsim.gl import constants as c
from glsim.gl.checks import INT_MAX, check_range, choose
from glsim.gl.entry import Decorator, entry
from glsim.gl.immediate.maps import enabled_maps
from glsim.gl.memory import Data, as_numbers
from glsim.gl.tables import add_field_attributes, add_queries
from glsim.pipeline.formats import to_floats
from glsim.pipeline.geometry import Topology
from glsim.state.dispatch import Effect
from glsim.state.immediate.current import add_vertex, outside_block, set_current, set_floats
from glsim.state.immediate.evaluators import UNIT, Axis, Maps, evaluate
from glsim.state.immediate.meshes import Mesh
from glsim.state.machine import State
from glsim.state.vertex_arrays import POSITION

MAX_MESH_POINTS = 1 << 22
_MOST_REMEMBERED_POINTS = 4096

_CURVE_MODES = {c.GL_POINT: Topology.POINTS, c.GL_LINE: Topology.LINE_STRIP}
_PATCH_MODES = {**_CURVE_MODES, c.GL_FILL: Topology.QUAD_STRIP}


def _add_point(state: State, dimensions: int, u: float, v: float = 0.0) -> None:
    """The evaluated attributes go to this vertex alone, and the current values stay."""
    if not state.immediate.stream.is_open:
        raise outside_block()
    if maps := enabled_maps(state, dimensions):
        values = evaluate(maps, u, v)
        position = values.pop(POSITION)
        saved = {location: state.current_values[location] for location in values}
        for location, components in values.items():
            set_floats(state, location, *components)
        add_vertex(state, *position)
        for location, value in saved.items():
            set_current(state, location, value)


def _coordinate_1(state: State, u: float) -> None:
    _add_point(state, 1, u)


def _coordinate_2(state: State, u: float, v: float) -> None:
    _add_point(state, 2, u, v)


class _Vector:
    def __init__(self, size: int, dtype: str) -> None:
        self.size, self.dtype = size, dtype

    def coordinate(self, state: State, u: Data) -> None:
        _add_point(state, self.size, *as_numbers(u, "u", self.size, self.dtype).tolist())


def _in_block(name: str = "") -> Decorator:
    return entry(name, listable=True, in_primitive=True, effect=Effect.GEOMETRY)


glEvalCoord1f = _in_block("glEvalCoord1f")(_coordinate_1)
glEvalCoord1d = _in_block("glEvalCoord1d")(_coordinate_1)
glEvalCoord2f = _in_block("glEvalCoord2f")(_coordinate_2)
glEvalCoord2d = _in_block("glEvalCoord2d")(_coordinate_2)
glEvalCoord1fv = _in_block("glEvalCoord1fv")(_Vector(1, "f").coordinate)
glEvalCoord1dv = _in_block("glEvalCoord1dv")(_Vector(1, "d").coordinate)
glEvalCoord2fv = _in_block("glEvalCoord2fv")(_Vector(2, "f").coordinate)
glEvalCoord2dv = _in_block("glEvalCoord2dv")(_Vector(2, "d").coordinate)


def _grid_1(state: State, un: int, u1: float, u2: float) -> None:
    check_range(un, 1, INT_MAX, "un")
    state.immediate.evaluators.grid_1 = Axis(un, u1, u2)


def _grid_2(state: State, un: int, u1: float, u2: float, vn: int, v1: float, v2: float) -> None:
    check_range(un, 1, INT_MAX, "un")
    check_range(vn, 1, INT_MAX, "vn")
    state.immediate.evaluators.grid_2 = (Axis(un, u1, u2), Axis(vn, v1, v2))


glMapGrid1f = entry("glMapGrid1f", listable=True)(_grid_1)
glMapGrid1d = entry("glMapGrid1d", listable=True)(_grid_1)
glMapGrid2f = entry("glMapGrid2f", listable=True)(_grid_2)
glMapGrid2d = entry("glMapGrid2d", listable=True)(_grid_2)


@_in_block()
def glEvalPoint1(state: State, i: int) -> None:
    _add_point(state, 1, state.immediate.evaluators.grid_1.step(i))


@_in_block()
def glEvalPoint2(state: State, i: int, j: int) -> None:
    u, v = state.immediate.evaluators.grid_2
    _add_point(state, 2, u.step(i), v.step(j))


def _mesh(maps: Maps, topology: Topology, u: Axis, along_u: range, v: Axis, along_v: range) -> Mesh:
    """The blocks that the specification gives for glEvalMesh2. A curve has one row."""
    grid = np.arange(len(along_v) * len(along_u)).reshape(len(along_v), -1)
    if topology is Topology.QUAD_STRIP:
        strips = list(np.stack([grid[:-1], grid[1:]], axis=-1).reshape(-1, 2 * len(along_u)))
    elif topology is Topology.LINE_STRIP:
        strips = [*grid, *grid.T] if len(along_v) > 1 else list(grid)
    else:
        strips = [grid.reshape(-1)]
    us, vs = np.array([u.step(i) for i in along_u]), np.array([[v.step(j)] for j in along_v])
    rows, columns = np.concatenate(strips), {}
    for location, components in evaluate(maps, us, vs).items():
        values = np.tile([0.0, 0.0, 0.0, 1.0], (*grid.shape, 1))
        for index, component in enumerate(components):
            values[..., index] = component
        columns[location] = to_floats(values).reshape(-1, 4).view(np.uint32)[rows]
    return Mesh([(topology, len(strip)) for strip in strips], columns)


_remembered_mesh = lru_cache(maxsize=256)(_mesh)  # so a patch that each frame repeats stays put


def _draw_mesh(
    state: State, maps: Maps | None, topology: Topology, *axes: tuple[Axis, int, int]
) -> None:
    (u, i1, i2), (v, j1, j2) = axes
    points = max(i2 - i1 + 1, 0) * max(j2 - j1 + 1, 0)
    if maps is None or not points or (topology is Topology.QUAD_STRIP and j1 == j2):
        return
    if points > MAX_MESH_POINTS:
        raise OutOfMemory(f"A mesh has at most {MAX_MESH_POINTS} points, not {points}.")
    make = _remembered_mesh if points <= _MOST_REMEMBERED_POINTS else _mesh
    make(maps, topology, u, range(i1, i2 + 1), v, range(j1, j2 + 1)).draw(state)


@entry(listable=True)
def glEvalMesh1(state: State, mode: int, i1: int, i2: int) -> None:
    topology, grid = choose(_CURVE_MODES, mode, "mode"), state.immediate.evaluators.grid_1
    _draw_mesh(state, enabled_maps(state, 1), topology, (grid, i1, i2), (UNIT, 0, 0))


@entry(listable=True)
def glEvalMesh2(state: State, mode: int, i1: int, i2: int, j1: int, j2: int) -> None:
    topology, (u, v) = choose(_PATCH_MODES, mode, "mode"), state.immediate.evaluators.grid_2
    _draw_mesh(state, enabled_maps(state, 2), topology, (u, i1, i2), (v, j1, j2))


add_queries(
    {
        c.GL_MAP1_GRID_SEGMENTS: lambda state: state.immediate.evaluators.grid_1.n,
        c.GL_MAP1_GRID_DOMAIN: lambda state: state.immediate.evaluators.grid_1[1:],
        c.GL_MAP2_GRID_SEGMENTS: lambda state: [
            axis.n for axis in state.immediate.evaluators.grid_2
        ],
        c.GL_MAP2_GRID_DOMAIN: lambda state: [
            end for axis in state.immediate.evaluators.grid_2 for end in axis[1:]
        ],
    }
)
add_field_attributes(c.GL_EVAL_BIT, "immediate.evaluators.grid_1", "immediate.evaluators.grid_2")
