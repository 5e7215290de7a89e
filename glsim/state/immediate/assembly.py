"""Takes glBegin blocks apart into points, lines or triangles, as docs/exactness.md does a draw.

So blocks that are drawn as one list of primitives give the pixels that they would one by one.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glsim.pipeline.geometry import Topology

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


_RULES = {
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
}

FAMILIES = {topology: rule.family for topology, rule in _RULES.items()}
CORNERS = {Topology.POINTS: 1, Topology.LINES: 2, Topology.TRIANGLES: 3, Topology.QUADS: 4}


class Primitives(NamedTuple):
    """Each array has a row for each primitive. Flat varyings come from the last corner."""

    corners: Integers  # numbered from the first block's first vertex
    hidden: Flags  # for the edge that starts at each corner
    has_edge_flags: Flags
    restarts: Flags  # whether the line stipple starts again here
    first_provoking: Integers  # the corner that takes the last one's place, by that convention

    def shown_edges(self, edge_flags: Flags) -> Flags:
        """`edge_flags` has one for each vertex."""
        return ~self.hidden & (edge_flags[self.corners] | ~self.has_edge_flags[:, None])


def assemble(blocks: Sequence[Block]) -> Primitives:
    """The blocks are of one family. The work is a few array operations for each topology."""
    topologies, sizes = np.array(blocks, np.int64).T
    rules = {topology: _RULES[topology] for topology in {block[0] for block in blocks}}
    counts = np.zeros_like(sizes)
    for topology, rule in rules.items():
        counts = np.where(topologies == topology, np.maximum(rule.total(sizes), 0), counts)

    block = np.repeat(np.arange(len(blocks)), counts)
    number = np.arange(len(block)) - (np.cumsum(counts) - counts)[block]
    corners = np.zeros((len(block), CORNERS[FAMILIES[blocks[0][0]]]), np.int64)
    hidden, has_edge_flags = np.zeros(corners.shape, np.bool_), np.zeros(len(block), np.bool_)
    first_provoking = np.zeros_like(number)
    for topology, rule in rules.items():
        rows = np.flatnonzero(topologies[block] == topology)
        i, n = number[rows], sizes[block[rows]]
        for table, formula in ((corners, rule.corners), (hidden, rule.hidden)):
            for corner, values in enumerate(formula(i, n)):
                table[rows, corner] = values
        has_edge_flags[rows] = rule.has_edge_flags
        first_provoking[rows] = rule.first_provoking(i)
    corners += (np.cumsum(sizes) - sizes)[block, None]
    restarts = (number == 0) | (topologies[block] == Topology.LINES)
    return Primitives(corners, hidden, has_edge_flags, restarts, first_provoking)
