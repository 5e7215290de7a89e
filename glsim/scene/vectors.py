"""Arithmetic on arrays of 3-vectors, one operator at a time, so that every machine agrees."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim.matrices import Matrix

type Floats = NDArray[np.floating[Any]]
type Integers = NDArray[np.integer[Any]]


def dot(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def length(v: Floats) -> Floats:
    return np.sqrt(dot(v, v))


def normalized(v: Floats) -> Floats:
    """Unit vectors. A zero vector stays zero."""
    lengths = length(v)
    return v / np.where(lengths > 0, lengths, 1)[..., None]


def transform_points(matrix: Matrix, points: Floats) -> Floats:
    """Where an affine matrix takes the points, in float64."""
    rows = np.array(matrix).reshape(4, 4).T
    return np.stack([dot(points, row[None]) + row[3] for row in rows[:3]], axis=-1)
