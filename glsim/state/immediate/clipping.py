"""Clips points, lines and polygons on the host, for selection and feedback."""

from typing import NamedTuple

import numpy as np

from glsim.pipeline.state import RasterState
from glsim.state.immediate.assembly import Integers
from glsim.state.immediate.capture import Floats


class Shapes(NamedTuple):
    """Each shape's vertices are consecutive rows, and `owners` numbers the shape of each."""

    vertices: Floats  # the clip position first, and the user's clip distances last
    owners: Integers

    def following(self) -> Integers:
        """The row of each vertex's successor, around its shape."""
        rows = np.arange(len(self.owners))
        is_last = np.diff(self.owners, append=-1) != 0
        return np.where(is_last, np.searchsorted(self.owners, self.owners), rows + 1)


def clip(corners: Floats, owners: Integers, user_planes: int, raster: RasterState) -> Shapes:
    """`corners` is shaped (shapes, 1, 2 or 3, columns), and `owners` rises."""
    _, size, columns = corners.shape
    is_finite = np.isfinite(corners[:, :, :4]).all(axis=(1, 2))
    shapes = Shapes(corners[is_finite].reshape(-1, columns), np.repeat(owners[is_finite], size))
    for axis in range(2 if raster.depth_clamp else 3):
        for sign in (1.0, -1.0):
            vertices = shapes.vertices
            w = 0.0 if (axis, sign) == (2, 1.0) and raster.depth_zero_to_one else vertices[:, 3]
            shapes = _cut(shapes, w + sign * vertices[:, axis], is_closed=size == 3)
    for column in range(columns - user_planes, columns):
        shapes = _cut(shapes, shapes.vertices[:, column], is_closed=size == 3)
    return shapes


def _cut(shapes: Shapes, distances: Floats, is_closed: bool) -> Shapes:
    """Keeps each vertex that is inside, and after it the crossing on the way to the next."""
    inside = distances >= 0
    if inside.all():
        return shapes
    vertices, rows, following = shapes.vertices, np.arange(len(inside)), shapes.following()
    crosses = (inside != inside[following]) & (is_closed | (following > rows))
    near = np.where(inside, rows, following)[crosses]
    far = np.where(inside, following, rows)[crosses]
    t = distances[near] / (distances[near] - distances[far])

    counts = inside.astype(np.int64) + crosses
    kept = np.repeat(vertices, counts, axis=0)
    crossings = vertices[near] + t[:, None] * (vertices[far] - vertices[near])
    kept[np.cumsum(counts)[crosses] - 1] = crossings
    return Shapes(kept, np.repeat(shapes.owners, counts))
