"""Cuts a flat polygon, which may be concave, into triangles."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from glsim.matrices import Vector, cross
from glsim.scene.model import ModelError
from glsim.scene.vectors import Floats, dot

MAX_CONCAVE_CORNERS = 4096  # the search for ears takes quadratic time or more

type _Point = tuple[float, float]


def folded_quads(corners: Floats) -> NDArray[np.bool]:
    """Which of (n, 4, 3) quads fold over if cut from their first corner, but not the other way."""
    a, b, c, d = np.moveaxis(corners, 1, 0)
    first = dot(np.cross(b - a, c - a), np.cross(c - a, d - a))
    other = dot(np.cross(c - b, d - b), np.cross(d - b, a - b))
    return (first < 0) & (other >= 0)


def triangulate(corners: Sequence[Vector]) -> list[tuple[int, int, int]] | None:
    """Triples of corner numbers, wound like the polygon. None if it is convex, so a fan will do."""
    points = _flattened(corners)
    left = list(range(len(points)))
    reflex = [points[i - 1] for i in left if _turn(points[i - 2], points[i - 1], points[i]) < 0]
    if not reflex:
        return None
    if len(points) > MAX_CONCAVE_CORNERS:
        raise ModelError(f"a concave face has more than {MAX_CONCAVE_CORNERS:,} corners")

    triangles, at, misses = [], 0, 0
    while len(left) > 3 and misses < len(left):
        at %= len(left)
        ear = left[at - 1], left[at], left[(at + 1) % len(left)]
        a, b, c = (points[i] for i in ear)
        # A corner may come twice, where a cut leads to a hole.
        if _turn(a, b, c) >= 0 and not any(
            _turn(a, b, p) >= 0 and _turn(b, c, p) >= 0 and _turn(c, a, p) >= 0
            for p in reflex
            if p not in (a, b, c)
        ):
            triangles.append(ear)
            del left[at]
            misses = 0
        else:
            misses += 1
        at += 1
    # More than three corners are left only if the outline crosses itself.
    return triangles + [(left[0], left[i], left[i + 1]) for i in range(1, len(left) - 1)]


def _flattened(corners: Sequence[Vector]) -> list[_Point]:
    """Seen along the axis nearest to its normal, so that it runs counter-clockwise."""
    x, y, z = corners[0]
    spokes = [(a - x, b - y, c - z) for a, b, c in corners]
    normal = [sum(areas) for areas in zip(*map(cross, spokes, spokes[1:]), strict=True)]
    axis = max(range(3), key=lambda axis: abs(normal[axis]))
    u, v = (axis - 2, axis - 1) if normal[axis] > 0 else (axis - 1, axis - 2)
    return [(spoke[u], spoke[v]) for spoke in spokes]


def _turn(a: _Point, b: _Point, c: _Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
