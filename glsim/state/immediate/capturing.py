"""Takes geometry as far as the rasterizer, and hands it to selection or feedback instead."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from glsim.errors import Unsupported
from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import Faces, PolygonMode
from glsim.state.fixed.raster import shade_for_feedback
from glsim.state.immediate import capture
from glsim.state.immediate.assembly import Flags, Integers, assemble
from glsim.state.immediate.capture import Floats, Records
from glsim.state.immediate.clipping import Shapes, clip
from glsim.state.machine import State
from glsim.state.modes import Detour, Vertices

_COLOR = slice(capture.COLOR.start, capture.COLOR.stop)
_VERTEX_COLUMNS = capture.TEXTURE.stop


class _Group(NamedTuple):
    """Shapes with one number of corners. Primitive i owns the numbers 3i to 3i + 2."""

    corners: Floats
    numbers: Integers


@np.errstate(all="ignore")
def capture_vertices(state: State, vertices: Vertices) -> None:
    assert state.immediate.capture is not None
    blocks = [(mode, size) for mode, size in vertices.blocks if isinstance(mode, Topology)]
    if state.detours != {Detour.RENDER_MODE} or not blocks:
        raise Unsupported(
            "glsim has no selection or feedback with adjacency, a geometry shader, transform "
            "feedback, a query of primitives or GL_RASTERIZER_DISCARD."
        )
    blocks *= vertices.instances
    make_geometry, material_arrays = vertices.make_geometry, vertices.material_arrays
    shaded = shade_for_feedback(state, blocks[0][0], make_geometry, material_arrays)
    parts = (shaded.clip, shaded.front, shaded.texture_coordinates, shaded.clip_distances)
    primitives = assemble(blocks)
    rows = primitives.corners
    corners = np.hstack(parts, dtype=np.float64)[rows]
    numbers = 3 * np.arange(len(rows))
    color_rows = rows[:, -1:] if state.fixed.switches.flat else rows
    if state.fixed.switches.flat and state.raster.first_vertex_provokes:
        color_rows = np.take_along_axis(rows, primitives.first_provoking[:, None], axis=1)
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
    raster = state.raster
    vertices, owners = clip(*group, group.corners.shape[2] - _VERTEX_COLUMNS, raster)
    x, y, width, height = state.dynamic.viewport
    near, far = state.dynamic.depth_range
    half = np.array([width, height, 0 if raster.depth_zero_to_one else far - near]) / 2
    scale = [half[0], -half[1] if raster.flip_y else half[1], far - near - half[2]]
    vertices = vertices[:, :_VERTEX_COLUMNS].copy()
    normalized = np.nan_to_num(vertices[:, :3] / vertices[:, 3:4])
    vertices[:, :3] = normalized * scale + (half + np.array([x, y, near]))
    if raster.depth_clamp:
        vertices[:, 2] = vertices[:, 2].clip(min(near, far), max(near, far))
    return Shapes(vertices, owners)


def _faces_back(state: State, polygons: Shapes, count: int) -> Flags:
    (x, y), following = polygons.vertices.T[:2], polygons.following()
    areas = np.bincount(polygons.owners // 3, x * y[following] - x[following] * y, count)
    return np.asarray((areas > 0) == (state.raster.front_is_clockwise != state.raster.flip_y))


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
