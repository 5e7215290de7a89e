"""Normals for meshes that come without them: smooth, except across sharp edges."""

import numpy as np

from glsim.matrices import sin_cos
from glsim.scene.vectors import Floats, Integers, dot, length, normalized

# Smooths a prism of nine sides or more, and keeps a 45° chamfer sharp.
CREASE_DEGREES = 42.0
# A mesh with so few creases is a scan or a sculpture, where they would show as ragged specks.
ORGANIC_CREASE_SHARE = 0.01
ORGANIC_CREASE_DEGREES = 80.0


def face_normals(positions: Floats, triangles: Integers) -> Floats:
    a, b, c = (positions[triangles[:, corner]] for corner in range(3))
    return normalized(np.cross(b - a, c - a))


def wound_to_match(positions: Floats, triangles: Integers, normals: Floats) -> Integers:
    """The triangles, each reversed if its front faces away from its vertices' normals."""
    wanted = normals[triangles[:, 0]] + normals[triangles[:, 1]] + normals[triangles[:, 2]]
    backwards = dot(face_normals(positions, triangles), wanted) < 0
    return np.where(backwards[:, None], triangles[:, ::-1], triangles)


def creased_normals(positions: Floats, triangles: Integers) -> tuple[Integers, Integers, Floats]:
    """Splits vertices along creases.

    Returns the new triangles, and for each new vertex the old one that it copies and its normal.
    """
    faces = face_normals(positions, triangles)
    fans = _smooth_fans(_welded(positions)[triangles], faces)

    # A corner counts by its angle, so that the way a face was cut into triangles hardly matters.
    # The chord between its unit edges stands in for the angle, which would need libm.
    points = positions[triangles]
    outgoing = normalized(np.roll(points, -1, axis=1) - points)
    weights = length(outgoing + np.roll(outgoing, 1, axis=1))
    sums = [np.bincount(fans, (weights * faces[:, [axis]]).ravel()) for axis in range(3)]

    vertices = triangles.ravel().astype(np.int64)
    _, corners, renumbered = np.unique(
        vertices * len(fans) + fans, return_index=True, return_inverse=True
    )
    normals = normalized(np.stack(sums, axis=-1)[fans[corners]])
    return renumbered.reshape(-1, 3), vertices[corners], normals


def _welded(positions: Floats) -> Integers:
    """A number for each vertex, equal where the positions are equal."""
    order = np.lexsort(positions.T)
    in_order = positions[order]
    numbers = np.zeros(len(positions), np.int64)
    numbers[order[1:]] = np.cumsum((in_order[1:] != in_order[:-1]).any(axis=1))
    return numbers


def _smooth_fans(triangles: Integers, faces: Floats) -> Integers:
    """A number for each corner, equal where corners of one vertex are joined by smooth edges."""
    corners = np.arange(triangles.size).reshape(-1, 3)
    start, end = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    following = np.roll(corners, -1, axis=1).ravel()

    # Sorting brings the two uses of an edge together. They run in opposite directions.
    edges = np.minimum(start, end) * (start.max() + 1) + np.maximum(start, end)
    order = np.argsort(edges, kind="stable")
    a, b = order[:-1], order[1:]
    shared = (start[a] == end[b]) & (end[a] == start[b])
    a, b = a[shared], b[shared]
    cosines = dot(faces[a // 3], faces[b // 3])
    smooth = cosines > sin_cos(CREASE_DEGREES)[1]
    if np.count_nonzero(~smooth) < ORGANIC_CREASE_SHARE * len(smooth):
        smooth = cosines > sin_cos(ORGANIC_CREASE_DEGREES)[1]
    a, b = a[smooth], b[smooth]
    return _components(
        triangles.size, np.concatenate([a, following[a]]), np.concatenate([following[b], b])
    )


def _components(count: int, a: Integers, b: Integers) -> Integers:
    """For each of `count` items, the lowest one that the links `a[i]`–`b[i]` connect it to."""
    roots = np.arange(count)
    while len(a):
        np.minimum.at(roots, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(above := roots[roots], roots):
            roots = above
        apart = roots[a] != roots[b]
        a, b = roots[a[apart]], roots[b[apart]]
    return roots
