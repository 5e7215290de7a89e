"""Finds the pixels that pieces cover.

Along a row, an edge function is linear in x, so each edge bounds the row from one side. Solving for
those bounds in integers costs a piece its rows and its fragments, however thin or large it is.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.pipeline.commands import Draw
from glsim.pipeline.limits import SAMPLE_POSITIONS
from glsim.pipeline.state import Rect
from glsim.reference.arrays import Table, expand
from glsim.reference.pieces import Pieces

type Position = tuple[Array | int, Array | int]  # within a pixel, in 256ths

CENTRE = (128, 128)


def is_multisampling(draw: Draw) -> bool:
    return draw.target.samples > 1 and draw.pipeline.raster.multisample


def sample_positions(draw: Draw) -> list[tuple[int, int]]:
    return [*SAMPLE_POSITIONS] if is_multisampling(draw) else [CENTRE] * draw.target.samples


@dataclass(frozen=True)
class Fragments(Table):
    piece: Array
    x: Array
    y: Array


@dataclass(frozen=True)
class Edges(Table):
    """The edges opposite each corner, from (x, y) along (dx, dy). All are shaped (3, pieces)."""

    x: Array
    y: Array
    dx: Array
    dy: Array

    @classmethod
    def of(cls, pieces: Pieces) -> "Edges":
        x, y, a, b = pieces.vertices.x, pieces.vertices.y, [1, 2, 0], [2, 0, 1]
        return cls(x[a], y[a], pieces.winding * (x[b] - x[a]), pieces.winding * (y[b] - y[a]))

    def at(self, x: Array | int, y: Array, position: Position = CENTRE) -> Array:
        """The edge functions at one place in each of some pixels."""
        x, y = 256 * x + position[0], 256 * y + position[1]
        values: Array = self.dx * (y - self.y) - self.dy * (x - self.x)
        return values

    def slack(self, x: Array | int, y: Array, position: Position) -> Array:
        """Not negative where an edge lets the sample through."""
        owns_ties = (self.dy < 0) | ((self.dy == 0) & (self.dx > 0))
        return self.at(x, y, position) - np.where(owns_ties, 0, 1)


def cover(pieces: Pieces, region: Rect, position: Position = CENTRE) -> Iterator[Fragments]:
    """One sample's fragments within a region, in the order of their pieces, a chunk at a time."""
    edges, y = Edges.of(pieces), pieces.vertices.y
    bottom = np.maximum((y.min(axis=0) + 255 - position[1]) >> 8, region.y)
    top = np.minimum((y.max(axis=0) - position[1]) >> 8, region.y + region.height - 1)
    for piece, row in expand(np.maximum(top - bottom + 1, 0)):
        y = bottom[piece] + row
        left, right = _span(edges.take(piece), y, region, position)
        for span, column in expand(np.maximum(right - left + 1, 0)):
            yield Fragments(piece[span], left[span] + column, y[span])


def _span(edges: Edges, y: Array, region: Rect, position: Position) -> tuple[Array, Array]:
    """The first and last covered pixel of each row. An empty row's first is after its last."""
    # An edge lets pixel x through if `slack − 256 × dy × x ≥ 0`.
    slack = edges.slack(0, y, position)
    pixels = slack // np.maximum(256 * np.abs(edges.dy), 1)
    first, last = region.x, region.x + region.width - 1
    left = np.where(edges.dy < 0, -pixels, first).max(axis=0, initial=first)
    right = np.where(edges.dy > 0, pixels, last).min(axis=0, initial=last)
    shut_out = ((edges.dy == 0) & (slack < 0)).any(axis=0)
    return left, np.where(shut_out, left - 1, right)
