"""Cuts primitives to the near and far planes and the guard band.

Vertices in clip space are shaped (6, corners, primitives): x, y, z, w and the weights W₁ and W₂.
"""

from typing import NamedTuple

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.pipeline.commands import Draw
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.reference.floats import Float, select

X, Y, Z, W, W1, W2 = range(6)
_MOST_VERTICES = 9


class Plane(NamedTuple):
    """On it, the coordinate `axis` is `side × scale × w`."""

    axis: int
    side: int
    scale: int

    def bound(self, vertices: Float) -> Float:
        return vertices[W] * self.scale if self.scale else Float.of(0)

    def distance(self, vertices: Float) -> Float:
        bound, coordinate = self.bound(vertices), vertices[self.axis]
        return bound + coordinate if self.side < 0 else bound - coordinate

    def crossing(self, a: Float, b: Float) -> Float:
        """Where edges that have just one end inside meet the plane."""
        a_is_inside = self.distance(a) >= 0
        inside, outside = select(a_is_inside, a, b), select(a_is_inside, b, a)
        t = self.distance(inside) / (self.distance(inside) - self.distance(outside))
        crossing = inside + t * (outside - inside)
        crossing[self.axis] = self.bound(crossing) * self.side
        return crossing


def _sides(draw: Draw, guard: int) -> list[Plane]:
    raster = draw.pipeline.raster
    near = Plane(Z, -1, 0 if raster.depth_zero_to_one else 1)
    in_depth = [] if raster.depth_clamp else [near, Plane(Z, 1, 1)]
    return in_depth + [Plane(axis, side, guard) for axis in (X, Y) for side in (-1, 1)]


def planes(draw: Draw) -> list[Plane]:
    viewport = draw.dynamic.viewport
    room = MAX_TARGET_SIZE // max(viewport.width, viewport.height, 1)
    return _sides(draw, guard=1 << room.bit_length() - 1)


def with_weights(positions: Float) -> Float:
    """Positions shaped (4, 3, primitives), as vertices in clip space."""
    weights = np.zeros((2, *positions.array.shape[1:]), np.float32)
    weights[0, 1] = weights[1, 2] = 1
    return Float(np.concatenate([positions.array, weights]))


def may_be_seen(corners: Float, draw: Draw) -> Array:
    """False for primitives that are not finite, or lie outside one plane of the view volume."""
    seen: Array = np.isfinite(corners.array).all(axis=(0, 1))
    for plane in _sides(draw, guard=1):
        seen &= ~(corners[plane.axis] * plane.side > plane.bound(corners)).all(axis=0)
    return seen


def lines(ends: Float, draw: Draw) -> tuple[Float, Array]:
    """The ends of lines once they are cut, and which of the lines are left."""
    left = may_be_seen(ends, draw)
    for plane in planes(draw):
        inside = plane.distance(ends) >= 0
        if not inside.all():
            left &= inside.any(axis=0)
            ends = select(inside, ends, plane.crossing(ends[:, :1], ends[:, 1:]))
    return ends, left


def triangles(corners: Float, draw: Draw) -> tuple[Float, Array, Array]:
    """The pieces of triangles, in order, each with its triangle and whether that is unclipped."""
    seen = may_be_seen(corners, draw)
    unclipped = (corners[W] > 0).all(axis=0)
    for plane in planes(draw):
        unclipped &= (plane.distance(corners) >= 0).all(axis=0)
    whole, cut = np.flatnonzero(seen & unclipped), np.flatnonzero(seen & ~unclipped)
    if len(cut) == 0:
        return corners.take(whole), whole, unclipped[whole]

    polygons, counts = corners.take(cut), np.full(len(cut), 3)
    for plane in planes(draw):
        polygons, counts = _cut(polygons, counts, plane)
    polygon, k = np.nonzero(np.arange(_MOST_VERTICES) + 2 < counts[:, None])
    fans = polygons[:, np.array([0 * k, k + 1, k + 2]), polygon]

    pieces = Float(np.concatenate([corners.take(whole).array, fans.array], axis=-1))
    triangle = np.concatenate([whole, cut[polygon]])
    order = np.argsort(triangle, kind="stable")
    return pieces.take(order), triangle[order], unclipped[triangle[order]]


def _cut(a: Float, counts: Array, plane: Plane) -> tuple[Float, Array]:
    """One step of Sutherland and Hodgman's method. Polygon i has `counts[i]` real vertices."""
    slot, polygon = np.arange(a.array.shape[1])[:, None], np.arange(len(counts))
    real, inside = slot < counts, plane.distance(a) >= 0
    if (inside | ~real).all():
        return a, counts
    following = np.where(slot + 1 < counts, slot + 1, 0)
    crossings = plane.crossing(a, a[:, following, polygon])

    # Each vertex is followed by its edge's crossing. Those that are wanted then move to the front.
    candidates = np.stack([a.array, crossings.array], axis=2).reshape(6, -1, len(counts))
    crossed = inside != inside[following, polygon]
    wanted = np.stack([real & inside, real & crossed], axis=1).reshape(-1, len(counts))
    counts = np.minimum(np.count_nonzero(wanted, axis=0), _MOST_VERTICES)
    kept = np.argsort(~wanted, axis=0, kind="stable")[: counts.max()]
    return Float(candidates[:, kept, polygon]), counts
