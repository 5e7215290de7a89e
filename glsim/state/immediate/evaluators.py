"""Bézier curves and patches.

A coordinate is a Python float or an array of float64. Both go through the same operations in the
same order, so glEvalMesh and glEvalCoord give the same bits, on every machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from glsim.state.vertex_arrays import NORMAL, POSITION

MAX_EVAL_ORDER = 30

type Coordinate = Any  # a float, or an array


class Axis(NamedTuple):
    """A map's domain and its order `n`, or a grid's ends and its `n` steps."""

    n: int = 1
    start: float = 0.0
    end: float = 1.0

    def step(self, i: int) -> float:
        """A grid's last step lands exactly on its end."""
        return self.end if i == self.n else i * ((self.end - self.start) / self.n) + self.start


UNIT = Axis()


class Map(NamedTuple):
    """A curve is a patch of order 1 along v."""

    size: int  # components of a point
    points: tuple[float, ...]  # by u, then v, then component
    u: Axis = UNIT
    v: Axis = UNIT


class Maps(NamedTuple):
    """The maps that take effect, by the location that each one feeds."""

    items: tuple[tuple[int, Map], ...]
    auto_normal: bool


@dataclass(slots=True, eq=False)
class Evaluators:
    maps: dict[int, Map] = field(default_factory=dict)  # by target, where not the initial one
    enabled: frozenset[int] = frozenset()
    grid_1: Axis = UNIT
    grid_2: tuple[Axis, Axis] = (UNIT, UNIT)


@np.errstate(all="ignore")
def evaluate(maps: Maps, u: Coordinate, v: Coordinate) -> dict[int, list[Coordinate]]:
    """The components of each attribute."""
    values = {}
    for location, item in maps.items:
        (along_u, slope_u), (along_v, slope_v) = _basis(item.u, u), _basis(item.v, v)
        point = values[location] = _combine(item, along_u, along_v)
        if location == POSITION and maps.auto_normal:
            tangents = _combine(item, slope_u, along_v), _combine(item, along_u, slope_v)
            values[NORMAL] = _normal(point, *tangents)
    return values


def _basis(axis: Axis, coordinate: Coordinate) -> tuple[list[Coordinate], list[Coordinate]]:
    """The Bernstein polynomials, and their derivatives by the coordinate."""
    length = axis.end - axis.start
    t = (coordinate - axis.start) / length
    weights: list[Coordinate] = [1.0]
    pairs: list[tuple[Coordinate, Coordinate]] = [(0.0, 0.0)]
    for _ in range(axis.n - 1):
        pairs = list(zip([0.0, *weights], [*weights, 0.0], strict=True))
        weights = [t * left + (1 - t) * right for left, right in pairs]
    return weights, [(left - right) * ((axis.n - 1) / length) for left, right in pairs]


def _combine(item: Map, along_u: list[Coordinate], along_v: list[Coordinate]) -> list[Coordinate]:
    row = item.size * item.v.n
    rows = [item.points[start : start + row] for start in range(0, len(item.points), row)]
    return [
        _dot(along_u, [_dot(along_v, points[component :: item.size]) for points in rows])
        for component in range(item.size)
    ]


def _dot(weights: Sequence[Coordinate], values: Sequence[Coordinate]) -> Coordinate:
    """Not `sum`, which compensates for rounding in floats and not in arrays."""
    total = 0.0
    for weight, value in zip(weights, values, strict=True):
        total = total + weight * value
    return total


def _normal(point: list[Coordinate], a: list[Coordinate], b: list[Coordinate]) -> list[Coordinate]:
    if len(point) == 4:  # the tangents of the projected patch, times w²
        a, b = ([each[k] * point[3] - point[k] * each[3] for k in range(3)] for each in (a, b))
    cross = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
    length = np.sqrt(_dot(cross, cross))
    return [component / (length + (length == 0)) for component in cross]
