"""Pinhole cameras, one or many, in OpenGL's and OpenCV's conventions."""

import math
import operator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glsim import matrices
from glsim.scene import stacked

type Axes = Literal["opengl", "opencv"]
type Array = NDArray[np.float64]

# What takes each convention's x, y, z and w to OpenGL's, and back.
_SIGNS = {"opengl": np.ones(4), "opencv": np.array([1.0, -1.0, -1.0, 1.0])}

_NEAR, _FAR = 0.01, 1000.0
_RIGID = 0.01  # how far from orthonormal a pose may be: enough for one printed with three decimals


@dataclass(frozen=True, eq=False)
class Camera:
    """Make one with `from_fov` or `from_intrinsics`.

    Each matrix acts on columns, as in `m @ point`, and has a leading axis of N if what it comes
    from has. A camera with "opengl" axes looks along −z with y up, and one with "opencv" axes
    along +z with y down. Angles are in degrees.
    """

    width: int
    height: int
    intrinsics: Array  # OpenCV's K: the centre of the top left pixel is (0, 0)
    projection: Array  # from OpenGL's eye coordinates to clip coordinates
    pose: Array  # from the camera's coordinates, with its `axes`, to the world's
    axes: Axes
    near: float
    far: float

    @classmethod
    def from_fov(
        cls,
        width: int,
        height: int,
        fov_y: ArrayLike,
        pose: ArrayLike | None = None,
        *,
        near: float = _NEAR,
        far: float = _FAR,
        axes: Axes = "opengl",
    ) -> Self:
        """With the projection of `gluPerspective`."""
        _check_volume(width, height, near, far)
        degrees = _checked("fov_y", fov_y, ())
        _require("fov_y", (degrees > 0) & (degrees < 180), "must be between 0 and 180 degrees")
        slope = stacked.tangent(degrees / 2.0)
        top, aspect = near * slope, width / height
        projection = matrices.frustum(-top * aspect, top * aspect, -top, top, near, far)
        k = np.zeros((*degrees.shape, 3, 3))
        k[..., 0, 0] = k[..., 1, 1] = height / 2.0 / slope
        k[..., 2] = (width - 1) / 2.0, (height - 1) / 2.0, 1.0
        pose = _checked_pose(pose, axes, "fov_y", k)
        return cls(width, height, k, stacked.to_array(projection), pose, axes, near, far)

    @classmethod
    def from_intrinsics(
        cls,
        width: int,
        height: int,
        intrinsics: ArrayLike,
        pose: ArrayLike | None = None,
        *,
        near: float = _NEAR,
        far: float = _FAR,
        axes: Axes = "opencv",
    ) -> Self:
        """From K = [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], in pixels."""
        _check_volume(width, height, near, far)
        k = _checked("intrinsics", intrinsics, (3, 3))
        fx, skew, cx, fy, cy = k[..., 0, 0], k[..., 0, 1], k[..., 0, 2], k[..., 1, 1], k[..., 1, 2]
        _require(
            "intrinsics",
            (fx > 0) & (fy > 0) & (k[..., 1, 0] == 0) & (k[..., 2, :] == (0, 0, 1)).all(axis=-1),
            "must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0",
        )
        projection = stacked.to_array(
            (
                *(2.0 * fx / width, 0.0, 0.0, 0.0),
                *(0.0 - 2.0 * skew / width, 2.0 * fy / height, 0.0, 0.0),
                *(1.0 - (2.0 * cx + 1.0) / width, (2.0 * cy + 1.0) / height - 1.0),
                *matrices.frustum(-1.0, 1.0, -1.0, 1.0, near, far)[10:],
            )
        )
        pose = _checked_pose(pose, axes, "intrinsics", k)
        return cls(width, height, k, projection, pose, axes, near, far)

    @staticmethod
    def look_at(
        eye: ArrayLike,
        target: ArrayLike = (0.0, 0.0, 0.0),
        up: ArrayLike = (0.0, 1.0, 0.0),
        *,
        axes: Axes = "opengl",
    ) -> Array:
        """The pose of a camera at `eye` that faces `target`. Each vector is (3,) or (N, 3)."""
        given = {"eye": eye, "target": target, "up": up}
        vectors = {name: _checked(name, value, (3,)) for name, value in given.items()}
        _check_counts({name: vector.shape[:-1] for name, vector in vectors.items()})
        origin, goal, above = np.broadcast_arrays(*vectors.values())
        _require("eye", (origin != goal).any(axis=-1), "is at `target`")
        back: Any = stacked.normalized(tuple((origin - goal).T))
        side = matrices.cross(stacked.normalized(tuple(above.T)), back)
        _require("up", np.asarray(matrices.dot(side, side)) > 1e-24, "is along the line of sight")
        right: Any = stacked.normalized(side)
        pose = matrices.from_columns(right, matrices.cross(back, right), back, tuple(origin.T))
        return stacked.to_array(pose) * _signs(axes) + 0.0

    @cached_property
    def view(self) -> Array:
        """From the world to OpenGL's eye coordinates."""
        pose = stacked.from_array(self.pose * _signs(self.axes))
        view = stacked.to_array(stacked.inverse_or_identity(pose)) + 0.0
        view[..., 3, :] = 0.0, 0.0, 0.0, 1.0
        return view

    @property
    def extrinsics(self) -> Array:
        """From the world to OpenCV's camera coordinates: [R | t] over (0, 0, 0, 1)."""
        return self.view * _signs("opencv")[:, None] + 0.0


def _signs(axes: str) -> Array:
    if axes not in _SIGNS:
        raise ValueError(f"`axes` is {axes!r}, but must be 'opengl' or 'opencv'.")
    return _SIGNS[axes]


def _check_volume(width: int, height: int, near: float, far: float) -> None:
    if operator.index(width) < 1 or operator.index(height) < 1:
        raise ValueError(f"The size is {width}×{height}, but each side must be at least 1.")
    if not 0 < near < far < math.inf:
        raise ValueError(f"`near` is {near} and `far` {far}, but 0 < near < far < ∞ must hold.")


def _checked(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Array:
    array = np.array(value, np.float64)
    if shape not in (array.shape, array.shape[1:]):
        many = ", ".join(["N", *map(str, shape)])
        raise ValueError(f"`{name}` has the shape {array.shape}, but must be {shape} or ({many}).")
    _require(name, np.isfinite(array).all(axis=tuple(range(-len(shape), 0))), "is not finite")
    return array


def _checked_pose(pose: ArrayLike | None, axes: Axes, lens: str, intrinsics: Array) -> Array:
    _signs(axes)
    array = _checked("pose", np.eye(4) if pose is None else pose, (4, 4))
    _check_counts({lens: intrinsics.shape[:-2], "pose": array.shape[:-2]})
    _require(
        "pose",
        (np.abs(array[..., 3, :] - (0, 0, 0, 1)) < 1e-6).all(axis=-1),
        "must have the last row (0, 0, 0, 1). Is it transposed?",
    )
    m = stacked.from_array(array)
    columns = m[0:3], m[4:7], m[8:11]
    errors = [
        matrices.dot(columns[i], columns[j]) - (i == j) for i in range(3) for j in range(i + 1)
    ]
    _require(
        "pose",
        (np.abs(errors) < _RIGID).all(axis=0) & (matrices.determinant(m) > 0),
        "scales, shears or mirrors, but may only turn and move",
    )
    return array


def _check_counts(leading: dict[str, tuple[int, ...]]) -> None:
    counts = {name: shape[0] for name, shape in leading.items() if shape}
    if len(set(counts.values())) > 1:
        each = " and ".join(f"`{name}` has {count}" for name, count in counts.items())
        raise ValueError(f"{each} cameras, but the numbers must be equal.")


def _require(name: str, holds: Any, complaint: str) -> None:
    if not np.all(holds):
        which = f"[{np.argmin(holds)}]" if np.ndim(holds) else ""
        raise ValueError(f"`{name}{which}` {complaint}" + ("" if complaint[-1] == "?" else "."))
