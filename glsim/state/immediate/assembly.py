"""Takes glBegin blocks apart into points, lines or triangles, as docs/exactness.md does a draw.

So blocks that are drawn as one list of primitives give the pixels that they would one by one.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glsim.glsl.program import Primitive
from glsim.pipeline.geometry import Topology
from glsim.state.modes import Adjacency, Mode

type Block = tuple[Topology, int]  # and its count of vertices, which follow the previous block's
type Integers = NDArray[np.int64]
type Flags = NDArray[np.bool_]
type _Formula = Callable[[Integers, Integers], tuple[Any, ...]]


class _Rule(NamedTuple):
    """How many primitives `n` vertices make, and what primitive `i` of them is."""

    family: Topology
    total: Callable[[Integers], Integers]
    corners: _Formula
    hidden: _Formula = lambda i, n: ()
    has_edge_flags: bool = False
    first_provoking: Callable[[Integers], Any] = lambda i: 0  # the corner, by that convention


def _strip_with_adjacency(i: Integers, n: Integers) -> tuple[Integers, ...]:
    """The strip is of the even vertices. Across an inner edge lies a corner of the next or the
    previous triangle, and across an outer one an odd vertex."""
    first, odd = 2 * i, i % 2 == 1
    before = np.where(i == 0, 1, first - 2)
    after, outer = np.where(first + 7 < n, first + 6, first + 5), first + 3
    second, third = np.where(odd, outer, after), np.where(odd, after, outer)
    return first + 2 * odd, before, first + 2 * ~odd, second, first + 4, third


_RULES: dict[Mode, _Rule] = {
    Topology.POINTS: _Rule(Topology.POINTS, lambda n: n, lambda i, n: (i,)),
    Topology.LINES: _Rule(Topology.LINES, lambda n: n // 2, lambda i, n: (2 * i, 2 * i + 1)),
    Topology.LINE_STRIP: _Rule(Topology.LINES, lambda n: n - 1, lambda i, n: (i, i + 1)),
    Topology.LINE_LOOP: _Rule(Topology.LINES, lambda n: n * (n > 1), lambda i, n: (i, (i + 1) % n)),
    Topology.TRIANGLES: _Rule(
        Topology.TRIANGLES,
        lambda n: n // 3,
        lambda i, n: (3 * i, 3 * i + 1, 3 * i + 2),
        has_edge_flags=True,
    ),
    Topology.TRIANGLE_STRIP: _Rule(
        Topology.TRIANGLES,
        lambda n: n - 2,
        lambda i, n: (i + i % 2, i + 1 - i % 2, i + 2),
        first_provoking=lambda i: i % 2,
    ),
    Topology.TRIANGLE_FAN: _Rule(
        Topology.TRIANGLES,
        lambda n: n - 2,
        lambda i, n: (0, i + 1, i + 2),
        first_provoking=lambda i: 1,
    ),
    Topology.QUADS: _Rule(
        Topology.TRIANGLES,
        lambda n: n // 4 * 2,
        lambda i, n: (2 * i - i % 2, 2 * i - i % 2 + 1, i // 2 * 4 + 3),
        lambda i, n: (False, i % 2 == 0, i % 2 == 1),
        has_edge_flags=True,
        first_provoking=lambda i: 2,
    ),
    Topology.QUAD_STRIP: _Rule(
        Topology.TRIANGLES,
        lambda n: n // 2 * 2 - 2,
        lambda i, n: (i + i % 2, i + 1 - i % 2 * 2, i // 2 * 2 + 3),
        lambda i, n: (False, i % 2 == 1, i % 2 == 0),
        first_provoking=lambda i: 2,
    ),
    Topology.POLYGON: _Rule(
        Topology.TRIANGLES,
        lambda n: n - 2,
        lambda i, n: (i + 1, i + 2, 0),
        lambda i, n: (False, i != n - 3, i != 0),
        has_edge_flags=True,
        first_provoking=lambda i: 2,
    ),
    Adjacency.LINES_ADJACENCY: _Rule(
        Topology.LINES, lambda n: n // 4, lambda i, n: tuple(4 * i + k for k in range(4))
    ),
    Adjacency.LINE_STRIP_ADJACENCY: _Rule(
        Topology.LINES, lambda n: n - 3, lambda i, n: tuple(i + k for k in range(4))
    ),
    Adjacency.TRIANGLES_ADJACENCY: _Rule(
        Topology.TRIANGLES, lambda n: n // 6, lambda i, n: tuple(6 * i + k for k in range(6))
    ),
    Adjacency.TRIANGLE_STRIP_ADJACENCY: _Rule(
        Topology.TRIANGLES,
        lambda n: n // 2 - 2,
        _strip_with_adjacency,
        first_provoking=lambda i: i % 2 * 2,
    ),
}

FAMILIES = {topology: rule.family for topology, rule in _RULES.items()}
CORNERS = {Topology.POINTS: 1, Topology.LINES: 2, Topology.TRIANGLES: 3, Topology.QUADS: 4}
_OWN_CORNERS = {
    Primitive.LINES_ADJACENCY: slice(1, 3),
    Primitive.TRIANGLES_ADJACENCY: slice(0, 6, 2),
}


class Primitives(NamedTuple):
    """Each array has a row for each primitive. Flat varyings come from the last corner."""

    corners: Integers  # numbered from the first block's first vertex
    hidden: Flags  # for the edge that starts at each corner
    has_edge_flags: Flags
    restarts: Flags  # whether the line stipple starts again here
    first_provoking: Integers  # the corner that takes the last one's place, by that convention
    number: Integers  # within its block

    def ordered(self, first_provokes: bool) -> Integers:
        """The corners, turned so that a list of them has the same provoking vertices."""
        if not first_provokes:
            return self.corners
        count = self.corners.shape[1]
        turned = (self.first_provoking[:, None] + np.arange(count)) % count
        return np.take_along_axis(self.corners, turned, axis=1)

    def shown_edges(self, edge_flags: Flags) -> Flags:
        """`edge_flags` has one for each vertex."""
        return ~self.hidden & (edge_flags[self.corners] | ~self.has_edge_flags[:, None])


def primitive_of(mode: Mode) -> Primitive:
    """An adjacent vertex goes with each corner."""
    return Primitive(CORNERS[FAMILIES[mode]] * (2 if isinstance(mode, Adjacency) else 1))


def without_neighbours(corners: Integers) -> Integers:
    return corners[:, _OWN_CORNERS.get(Primitive(corners.shape[1]), slice(None))]


def count_primitives(blocks: Sequence[tuple[Mode, int]]) -> int:
    return int(_counts(blocks)[-1].sum())


def _counts(blocks: Sequence[tuple[Mode, int]]) -> tuple[Integers, Integers, Integers]:
    """The mode of each block, and its numbers of vertices and of primitives."""
    modes, sizes = np.array(blocks, np.int64).T
    counts = np.zeros_like(sizes)
    for mode in {block[0] for block in blocks}:
        counts = np.where(modes == mode, np.maximum(_RULES[mode].total(sizes), 0), counts)
    return modes, sizes, counts


def assemble(blocks: Sequence[tuple[Mode, int]], part: range | None = None) -> Primitives:
    """The blocks make one kind of primitive, and `part` picks some of those by their numbers.

    The work is a few array operations for each mode.
    """
    modes, sizes, counts = _counts(blocks)
    ends = np.cumsum(counts)
    first, last = (0, int(ends[-1])) if part is None else (part.start, part.stop)
    block = np.repeat(np.arange(len(blocks)), np.diff(ends.clip(first, last), prepend=first))
    number = np.arange(first, last) - (ends - counts)[block]
    corners = np.zeros((len(block), primitive_of(blocks[0][0])), np.int64)
    hidden, has_edge_flags = np.zeros(corners.shape, np.bool_), np.zeros(len(block), np.bool_)
    first_provoking = np.zeros_like(number)
    present = {block[0] for block in blocks}
    for mode in present:
        rule = _RULES[mode]
        rows = np.flatnonzero(modes[block] == mode) if len(present) > 1 else slice(None)
        i, n = number[rows], sizes[block[rows]]
        for table, formula in ((corners, rule.corners), (hidden, rule.hidden)):
            for corner, values in enumerate(formula(i, n)):
                table[rows, corner] = values
        has_edge_flags[rows] = rule.has_edge_flags
        first_provoking[rows] = rule.first_provoking(i)
    corners += (np.cumsum(sizes) - sizes)[block, None]
    restarts = (number == 0) | (modes[block] == Topology.LINES)
    return Primitives(corners, hidden, has_edge_flags, restarts, first_provoking, number)
