"""Joins a draw's vertices into primitives of three corners."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Geometry, Topology
from glsim.reference import vertex_fetch
from glsim.reference.arrays import CHUNK
from glsim.reference.storage import Storage

LINES = (Topology.LINES, Topology.LINE_STRIP, Topology.LINE_LOOP)
_EDGE_FLAGGED = (Topology.TRIANGLES, Topology.QUADS, Topology.POLYGON)

type _Triple = tuple[Array | int, Array | int, Array | int]


class _Rule(NamedTuple):
    """How many primitives `n` vertices make, and what primitive `i` of them is."""

    count: Callable[[int], int]
    corners: Callable[[Array, int], _Triple]
    hidden: Callable[[Array, int], _Triple] = lambda i, n: (False, False, False)
    id: Callable[[Array], Array] = lambda i: i
    first_provoking: Callable[[Array], Array | int] = lambda i: 0  # the corner, by that convention


def _segment(i: Array, n: int) -> _Triple:
    return i, (i + 1) % n, (i + 1) % n


_RULES = {
    Topology.POINTS: _Rule(lambda n: n, lambda i, n: (i, i, i)),
    Topology.LINES: _Rule(lambda n: n // 2, lambda i, n: (2 * i, 2 * i + 1, 2 * i + 1)),
    Topology.LINE_STRIP: _Rule(lambda n: n - 1, _segment),
    Topology.LINE_LOOP: _Rule(lambda n: n if n > 1 else 0, _segment),
    Topology.TRIANGLES: _Rule(lambda n: n // 3, lambda i, n: (3 * i, 3 * i + 1, 3 * i + 2)),
    Topology.TRIANGLE_STRIP: _Rule(
        lambda n: n - 2,
        lambda i, n: (i + i % 2, i + 1 - i % 2, i + 2),
        first_provoking=lambda i: i % 2,
    ),
    Topology.TRIANGLE_FAN: _Rule(
        lambda n: n - 2, lambda i, n: (0, i + 1, i + 2), first_provoking=lambda i: 1
    ),
    Topology.QUADS: _Rule(
        lambda n: n // 4 * 2,
        lambda i, n: (i // 2 * 4 + i % 2, i // 2 * 4 + 1 + i % 2, i // 2 * 4 + 3),
        lambda i, n: (False, i % 2 == 0, i % 2 == 1),
        lambda i: i // 2,
        lambda i: 2,
    ),
    Topology.QUAD_STRIP: _Rule(
        lambda n: n // 2 * 2 - 2,
        lambda i, n: (i // 2 * 2 + i % 2 * 2, i // 2 * 2 + 1 - i % 2, i // 2 * 2 + 3),
        lambda i, n: (False, i % 2 == 1, i % 2 == 0),
        lambda i: i // 2,
        lambda i: 2,
    ),
    Topology.POLYGON: _Rule(
        lambda n: n - 2,
        lambda i, n: (i + 1, i + 2, 0),
        lambda i, n: (False, i != n - 3, i != 0),
        np.zeros_like,
        lambda i: 2,
    ),
}


@dataclass(frozen=True)
class Primitives:
    """Consecutive primitives of a draw."""

    vertices: vertex_fetch.Vertices
    corners: Array  # (3, primitives), into `vertices`
    hidden: Array  # (3, primitives), for the edge that starts at each corner
    id: Array
    instance: Array
    provoking: Array  # into `vertices`


def count(geometry: Geometry) -> int:
    """The number of primitives in one instance."""
    return max(_RULES[geometry.topology].count(geometry.count), 0)


def assemble(storage: Storage, draw: Draw) -> Iterator[Primitives]:
    """All of a draw's primitives, in order, a chunk at a time."""
    geometry = draw.geometry
    rule, each = _RULES[geometry.topology], count(geometry)
    total = each * geometry.instances
    for start in range(0, total, CHUNK):
        instance, i = np.divmod(np.arange(start, min(start + CHUNK, total)), each)
        vertex = vertex_fetch.vertex_ids(storage, geometry, _rows(rule.corners, i, geometry.count))

        # Corners that are the same vertex of the same instance are shaded once.
        keys = ((instance - instance[0]) << 34) + vertex
        _, first, corners = np.unique(keys, return_index=True, return_inverse=True)
        vertices = vertex_fetch.shade(storage, draw, vertex.flat[first], instance[first % len(i)])

        hidden = _rows(rule.hidden, i, geometry.count) != 0
        if geometry.topology in _EDGE_FLAGGED:
            hidden |= ~vertices.edge_flag[corners]
        corner = rule.first_provoking(i) if draw.pipeline.raster.first_vertex_provokes else 2
        provoking = corners[corner, np.arange(len(i))]
        yield Primitives(vertices, corners, hidden, rule.id(i), instance, provoking)


def _rows(formula: Callable[[Array, int], _Triple], i: Array, n: int) -> Array:
    rows = np.empty((3, len(i)), np.int64)
    rows[0], rows[1], rows[2] = formula(i, n)
    return rows
