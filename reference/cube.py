"""Cube maps. Directions are shaped (3, n)."""

from collections.abc import Sequence

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.reference.floats import Float, select

# Where sc, tc and ma come from on the faces +x, −x, +y, −y, +z, −z: ±1 is x, ±2 is y and ±3 is z.
_FACES = np.array([(-3, -2, 1), (3, -2, -1), (1, 3, 2), (1, -3, -2), (1, -2, 3), (-1, -2, -3)]).T


def project(direction: Float, gradients: Sequence[Float]) -> tuple[Array, Float, list[Float]]:
    """The face that a direction points at, and the coordinates and gradients on it."""
    face = _face_of(direction)
    sc, ma = _on_face(direction, face)
    r = 1 / ma
    on_face = (_on_face(gradient, face) for gradient in gradients)
    return face, sc * r * 0.5 + 0.5, [(dsc - sc * r * dma) * r * 0.5 for dsc, dma in on_face]


def across_seams(face: int, i: Array, j: Array, size: int) -> tuple[Array, list[Array]]:
    """The faces and the indices of texels that may be one step off a face."""
    j = np.where((i < 0) | (i >= size), np.clip(j, 0, size - 1), j)
    sources = _FACES[:, face]
    direction = np.empty((3, len(i)), np.int64)
    local = np.array([2 * i + 1 - size, 2 * j + 1 - size, np.full_like(i, size)])
    direction[np.abs(sources) - 1] = np.sign(sources)[:, None] * local
    faces = _face_of(Float.of(direction))
    sc, _ = _on_face(Float.of(direction), faces)
    return faces, list(np.clip((sc.round() + size) >> 1, 0, size - 1))


def _face_of(direction: Float) -> Array:
    x, y, z = (abs(direction[axis]) for axis in range(3))
    major = np.where((x >= y) & (x >= z), 0, np.where(y >= z, 1, 2))
    face: Array = 2 * major + (direction[major, np.arange(len(major))] < 0)
    return face


def _on_face(vector: Float, face: Array) -> tuple[Float, Float]:
    """(sc, tc), and ma."""
    sources = _FACES[:, face]
    picked = vector[np.abs(sources) - 1, np.arange(len(face))]
    signed = select(sources < 0, -picked, picked)
    return signed[:2], signed[2]
