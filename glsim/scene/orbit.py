"""A camera that circles a target, with y up."""

import math
from dataclasses import dataclass, replace

import numpy as np

from glsim import matrices
from glsim.matrices import Matrix, Vector
from glsim.scene.model import Model
from glsim.scene.vectors import length

_FILL = 0.9  # how much of the picture's width or height a framed model takes
_NEAREST = 0.01  # the near plane's least distance, as a share of the target's


@dataclass(frozen=True)
class Orbit:
    """Angles are in degrees. With no yaw or pitch, the camera looks along −z."""

    target: Vector
    distance: float
    reach: float  # nothing to be drawn is farther than this from the target
    yaw: float = 0.0
    pitch: float = 0.0
    field_of_view: float = 30.0  # vertical
    lowest_pitch: float = -90.0  # that `turned` goes to

    @property
    def eye(self) -> Vector:
        to_world = matrices.multiply(
            matrices.translation(*self.target), _turn(self.yaw, self.pitch)
        )
        return matrices.transform_point(to_world, (0.0, 0.0, self.distance))

    def view(self) -> Matrix:
        x, y, z = self.target
        return matrices.multiply(
            matrices.translation(0.0, 0.0, -self.distance),
            _turn_back(self.yaw, self.pitch),
            matrices.translation(-x, -y, -z),
        )

    def projection(self, aspect: float) -> Matrix:
        near = max(self.distance - self.reach, self.distance * _NEAREST)
        return matrices.perspective(self.field_of_view, aspect, near, self.distance + self.reach)

    def turned(self, yaw: float, pitch: float) -> "Orbit":
        pitch = min(max(self.pitch + pitch, self.lowest_pitch), 90.0)
        return replace(self, yaw=(self.yaw + yaw) % 360.0, pitch=pitch)

    def panned(self, right: float, up: float) -> "Orbit":
        """Moves the target by shares of the picture's height. The reach grows to keep it true."""
        height = 2.0 * self.distance * matrices.tangent(self.field_of_view / 2)
        step = matrices.transform_point(
            _turn(self.yaw, self.pitch), (right * height, up * height, 0.0)
        )
        x, y, z = (start + moved for start, moved in zip(self.target, step, strict=True))
        return replace(self, target=(x, y, z), reach=self.reach + matrices.length(step))


def framing(model: Model, aspect: float, yaw: float = 30.0, pitch: float = 20.0) -> Orbit:
    """The camera at these angles that shows the whole model, centred and as large as fits."""
    turn_back = _turn_back(yaw, pitch)
    slopes = np.array([aspect, 1.0]) * (matrices.tangent(Orbit.field_of_view / 2) * _FILL)

    # Slide each side of the view's pyramid inwards until it touches a vertex. A pair of opposite
    # sides then meets on a line, and the eye goes back to the farther of the two lines.
    low, high = np.full(3, math.inf), np.full(3, -math.inf)
    for points in model.points(turn_back):
        spread = points[:, 2:] * [*slopes, 0.0]
        low = np.minimum(low, (points - spread).min(axis=0))
        high = np.maximum(high, (points + spread).max(axis=0))
    center = (low + high) / 2
    eye_z = float(((high - low)[:2] / (2 * slopes)).max())
    radius = max(float(length(points - center).max()) for points in model.points(turn_back))

    reach = radius * 1.01 or 1.0
    distance = max(eye_z - float(center[2]), reach * 1.05)
    target = matrices.transform_point(_turn(yaw, pitch), center.tolist())
    return Orbit(target, distance, reach, yaw, pitch)


def _turn(yaw: float, pitch: float) -> Matrix:
    """From the camera's axes to the world's."""
    return matrices.multiply(matrices.rotation(yaw, 0, 1, 0), matrices.rotation(-pitch, 1, 0, 0))


def _turn_back(yaw: float, pitch: float) -> Matrix:
    return matrices.multiply(matrices.rotation(pitch, 1, 0, 0), matrices.rotation(-yaw, 0, 1, 0))
