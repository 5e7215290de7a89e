"""Cameras on a ring around a model's upward axis."""

import math
from dataclasses import replace

import numpy as np

from glsim import matrices
from glsim.scene import stacked
from glsim.scene.camera import Camera
from glsim.scene.model import Model
from glsim.scene.orbit import Orbit, framing
from glsim.scene.vectors import length

_FIRST_YAW = 30.0
_FILL = 0.9  # of the picture's width or height, in the view that needs most


def turntable(model: Model, aspect: float, count: int, pitch: float) -> list[Orbit]:
    """Evenly spaced, and at the least distance that shows the whole model from every side."""
    if count == 1:
        return [framing(model, aspect, _FIRST_YAW, pitch)]
    low, high = np.full(3, math.inf), np.full(3, -math.inf)
    for points in model.points(matrices.IDENTITY):
        low, high = np.minimum(low, points.min(axis=0)), np.maximum(high, points.max(axis=0))
    x, y, z = ((low + high) / 2).tolist()

    # A vertex sweeps a circle. For each side of the view's pyramid, the distance that keeps the
    # circle inside is a weighted sum of its height and its radius.
    sine, cosine = matrices.sin_cos(pitch)
    up = 1 / (matrices.tangent(Orbit.field_of_view / 2) * _FILL)
    across = up / aspect
    weights = (
        (sine, math.sqrt(cosine * cosine + across * across)),
        (sine + cosine * up, abs(cosine - sine * up)),
        (sine - cosine * up, abs(cosine + sine * up)),
    )
    distance = radius = 0.0
    for points in model.points(matrices.translation(-x, -y, -z)):
        heights, radii = points[:, 1], length(points * [1.0, 0.0, 1.0])
        distance = max(distance, *(float((a * heights + b * radii).max()) for a, b in weights))
        radius = max(radius, float(length(points).max()))
    reach = radius * 1.01 or 1.0
    first = Orbit((x, y, z), max(distance, reach * 1.05), reach, _FIRST_YAW, pitch)
    return [replace(first, yaw=_FIRST_YAW + 360 * index / count) for index in range(count)]


def cameras_in_file(model: Model, orbits: list[Orbit], width: int, height: int) -> Camera:
    """Placed in the coordinates of the model's file, whichever of its axes points up."""
    views = tuple(np.transpose([orbit.view() for orbit in orbits]))
    poses = stacked.inverse_or_identity(stacked.product(views, model.from_file))
    poses = (*poses[0:3], 0.0, *poses[4:7], 0.0, *poses[8:11], 0.0, *poses[12:15], 1.0)
    return Camera.from_fov(width, height, orbits[0].field_of_view, stacked.to_array(poses))
