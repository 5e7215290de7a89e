"""Geometry made from formulas, for the built-in scenes."""

import itertools
import math

import numpy as np

from glsim.matrices import sin_cos
from glsim.scene.model import Geometry
from glsim.scene.normals import face_normals, wound_to_match
from glsim.scene.vectors import Floats, length, normalized


def arc(steps: int, start: float = 0.0, stop: float = 360.0) -> tuple[Floats, Floats]:
    """The sines and the cosines of `steps + 1` evenly spaced angles."""
    angles = (start + (stop - start) * step / steps for step in range(steps + 1))
    sines, cosines = np.array([sin_cos(angle) for angle in angles]).T
    return sines, cosines


def sheet(positions: Floats, normals: Floats) -> Geometry:
    """Triangles over a grid of vertices, shaped (rows, columns, 3).

    From the front, columns run to the right and rows upwards. So do the texture coordinates.
    """
    rows, columns, _ = positions.shape
    corner = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)[:-1, :-1]
    offsets = np.array([0, 1, columns + 1, 0, columns + 1, columns], np.uint32)
    s, t = np.meshgrid(np.arange(columns) / (columns - 1), np.arange(rows) / (rows - 1))
    return Geometry(
        (corner[..., None] + offsets).reshape(-1, 3),
        positions.reshape(-1, 3),
        normals.reshape(-1, 3),
        np.stack([s, t], axis=-1).reshape(-1, 2),
    )


def joined(shapes: list[Geometry]) -> Geometry:
    """The triangles, positions and normals of several shapes in one."""
    starts = itertools.accumulate((len(shape.positions) for shape in shapes[:-1]), initial=0)
    return Geometry(
        np.concatenate([shape.triangles + at for shape, at in zip(shapes, starts, strict=True)]),
        np.concatenate([shape.positions for shape in shapes]),
        np.concatenate([shape.normals for shape in shapes]),
    )


def revolved(radii: Floats, heights: Floats, steps: int) -> Floats:
    """The grid that a profile sweeps out around the y axis."""
    sines, cosines = arc(steps)
    x, z = radii[:, None] * sines, radii[:, None] * cosines
    return np.stack([x, np.broadcast_to(heights[:, None], x.shape), z], axis=-1)


def sphere(around: int, up: int) -> Geometry:
    """Of radius 1, with `2 × around × up` triangles."""
    heights, radii = arc(up, -90.0, 90.0)
    points = revolved(radii, heights, around)
    return sheet(points, points)


def torus_knot(turns: int, windings: int, thickness: float, along: int, around: int) -> Geometry:
    """A tube that circles the z axis at radius 1, with `2 × along × around` triangles."""
    turn_sin, turn_cos = arc(along, 90.0, 90.0 + 360.0 * turns)
    wind_sin, wind_cos = arc(along, 0.0, 360.0 * windings)
    outward = np.stack([turn_cos, turn_sin, np.zeros(along + 1)], axis=-1)
    off_core = outward * wind_cos[:, None] + wind_sin[:, None] * [0.0, 0.0, 1.0]
    path = outward + off_core * 0.45
    forward = np.roll(path[:-1], -1, axis=0) - np.roll(path[:-1], 1, axis=0)
    # The path lies on a torus, whose normal gives the tube a frame that closes up.
    side = normalized(np.cross(np.concatenate([forward, forward[:1]]), off_core))
    sines, cosines = arc(around)
    normals = off_core[:, None] * cosines[:, None] + side[:, None] * sines[:, None]
    return sheet(path[:, None] + normals * thickness, normals)


def icosahedron() -> Geometry:
    """Flat-shaded, with its corners at radius 1."""
    golden = (1.0 + math.sqrt(5.0)) / 2.0
    rectangle = np.array(list(itertools.product([0.0], [-1.0, 1.0], [-golden, golden])))
    corners = normalized(np.concatenate([np.roll(rectangle, axis, axis=1) for axis in range(3)]))
    # An edge is 1.05 long, and any other two corners are at least 1.7 apart.
    triples = np.array(list(itertools.combinations(range(12), 3)))
    sides = length(corners[triples] - corners[np.roll(triples, 1, axis=1)])
    faces = wound_to_match(corners, triples[sides.max(axis=1) < 1.2], corners)
    normals = np.repeat(face_normals(corners, faces), 3, axis=0)
    return Geometry(np.arange(faces.size).reshape(-1, 3), corners[faces.ravel()], normals)
