"""Takes geometry as far as the rasterizer, and hands it to selection or feedback instead."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from glsim.pipeline.geometry import Geometry, Topology
from glsim.pipeline.state import Faces, PolygonMode
from glsim.state.fixed.raster import shade_for_feedback
from glsim.state.immediate import capture
from glsim.state.immediate.assembly import Block, Flags, Integers, assemble
from glsim.state.immediate.capture import Floats, Records
from glsim.state.immediate.clipping import Shapes, clip
from glsim.state.immediate.merging import Columns
from glsim.state.machine import State
from glsim.state.vertex_arrays import MATERIALS

type MakeGeometry = Callable[[tuple[int, ...]], Geometry]

_COLOR = slice(capture.COLOR.start, capture.COLOR.stop)
_VERTEX_COLUMNS = capture.TEXTURE.stop


class _Group(NamedTuple):
    """Shapes with one number of corners. Primitive i owns the numbers 3i to 3i + 2."""

    corners: Floats
    numbers: Integers


def capture_blocks(state: State, columns: Columns, blocks: Sequence[Block]) -> None:
    count = sum([size for _, size in blocks])

    def make_geometry(locations: tuple[int, ...]) -> Geometry:
        return Geometry(Topology.POINTS, columns.input(locations), 0, count)

    _capture(state, blocks, make_geometry, not MATERIALS.isdisjoint(columns.values))


def capture_arrays(state: State, blocks: Sequence[Block], make_geometry: MakeGeometry) -> None:
    """There is a block for each instance."""
    _capture(state, blocks, make_geometry, False)


@np.errstate(all="ignore")
def _capture(
    state: State, blocks: Sequence[Block], make_geometry: MakeGeometry, material_arrays: bool
) -> None:
    assert state.immediate.capture is not None
    shaded = shade_for_feedback(state, blocks[0][0], make_geometry, material_arrays)
    parts = (shaded.clip, shaded.front, shaded.texture_coordinates, shaded.clip_distances)
    primitives = assemble(blocks)
    rows = primitives.corners
    corners = np.hstack(parts, dtype=np.float64)[rows]
    numbers = 3 * np.arange(len(rows))
    color_rows = rows[:, -1:] if state.fixed.switches.flat else rows
    corners[:, :, _COLOR] = shaded.front[color_rows]
    if rows.shape[1] < 3:
        groups = [_Group(corners, numbers)]
        stipples = np.cumsum(primitives.restarts)
    else:
        is_back = _faces_back(state, _clipped(state, _Group(corners, numbers)), len(rows))
        corners[is_back, :, _COLOR] = shaded.back[color_rows[is_back]]
        shown = primitives.shown_edges(shaded.edge_flags)
        groups = list(_by_polygon_mode(state, _Group(corners, numbers), is_back, shown))
        stipples = np.arange(len(rows))
    if groups:
        state.immediate.capture.add(_records(state, groups, stipples))


def _clipped(state: State, group: _Group) -> Shapes:
    """With x, y and z in the window."""
    vertices, owners = clip(*group, user_planes=group.corners.shape[2] - _VERTEX_COLUMNS)
    x, y, width, height = state.dynamic.viewport
    near, far = state.dynamic.depth_range
    half = np.array([width, height, far - near]) / 2
    vertices = vertices[:, :_VERTEX_COLUMNS].copy()
    normalized = np.nan_to_num(vertices[:, :3] / vertices[:, 3:4])
    vertices[:, :3] = normalized * half + (half + np.array([x, y, near]))
    return Shapes(vertices, owners)


def _faces_back(state: State, polygons: Shapes, count: int) -> Flags:
    (x, y), following = polygons.vertices.T[:2], polygons.following()
    areas = np.bincount(polygons.owners // 3, x * y[following] - x[following] * y, count)
    return np.asarray((areas > 0) == state.raster.front_is_clockwise)


def _by_polygon_mode(
    state: State, triangles: _Group, is_back: Flags, shown: Flags
) -> Iterator[_Group]:
    raster = state.raster
    sides = ((Faces.FRONT, raster.front_mode, ~is_back), (Faces.BACK, raster.back_mode, is_back))
    for face, mode, chosen in sides:
        if raster.cull & face:
            continue
        if mode is PolygonMode.FILL:
            yield _Group(triangles.corners[chosen], triangles.numbers[chosen])
            continue
        triangle, edge = np.nonzero(shown & chosen[:, None])
        ends = (edge[:, None] + np.arange(2 if mode is PolygonMode.LINE else 1)) % 3
        yield _Group(triangles.corners[triangle[:, None], ends], triangles.numbers[triangle] + edge)


def _records(state: State, groups: list[_Group], stipples: Integers) -> Records:
    """In the order of submission. Primitives share a stipple until it restarts."""
    shapes = [_clipped(state, group) for group in groups]
    owners = np.concatenate([each.owners for each in shapes])
    order = np.argsort(owners, kind="stable")
    numbers, counts = np.unique(owners, return_counts=True)
    choices = [capture.POINT_TOKEN, capture.LINE_TOKEN, capture.POLYGON_TOKEN]
    tokens = np.array(choices)[np.minimum(counts, 3) - 1]
    restarts = np.diff(stipples[numbers // 3], prepend=-1) != 0
    tokens[restarts & (counts == 2)] = capture.LINE_RESET_TOKEN
    return Records(tokens, counts, np.concatenate([each.vertices for each in shapes])[order])
