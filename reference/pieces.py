"""The triangles in the window that every kind of primitive ends up as."""

from dataclasses import dataclass, replace

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.reference.arrays import Table
from glsim.reference.floats import Float
from glsim.reference.projection import FARTHEST, Projected


@dataclass(frozen=True)
class Parents(Table):
    """What a primitive hands down to all that is drawn for it."""

    primitive: Array  # into `Primitives`
    front_facing: Array
    offset: Float

    @classmethod
    def plain(cls, count: int) -> "Parents":
        """For points and lines, which face the front and have no offset."""
        return cls(np.arange(count), np.ones(count, np.bool_), Float.of(np.zeros(count)))


@dataclass(frozen=True)
class Pieces(Table):
    parents: Parents
    vertices: Projected
    winding: Array  # 1 for counter-clockwise, and −1 for clockwise
    unclipped: Array

    def wound_correctly(self) -> "Pieces":
        """Without those that snapping has flattened or turned over."""
        return self.where(self.winding * area(self.vertices) > 0)


def area(vertices: Projected) -> Array:
    """Twice the signed area. Coordinates stay within ±2²³, so it needs 50 bits at most."""
    x, y = vertices.x, vertices.y
    doubled: Array = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    return doubled


def from_quadrilaterals(parents: Parents, outlines: Projected) -> Pieces:
    """The pieces of the four-sided shapes that points and lines become."""
    x, y = (np.clip(coordinate, -FARTHEST, FARTHEST) for coordinate in (outlines.x, outlines.y))
    shape, k = np.divmod(np.arange(2 * len(parents.primitive)), 2)
    fan = np.array([0 * k, k + 1, k + 2])
    vertices = replace(outlines, x=x, y=y).map(lambda array: array[fan, shape])
    pieces = Pieces(parents.take(shape), vertices, np.ones_like(k), np.zeros(len(k), np.bool_))
    return pieces.wound_correctly()
