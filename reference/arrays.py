"""Tables of items, and ways to go through many items in order with bounded memory."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.reference.floats import Float

CHUNK = 2**15


class Table:
    """A base for dataclasses of arrays, floats and tables, which have items along the last axis."""

    def map(self, function: Callable[[Array], Array]) -> Self:
        mapped: Self = _combine(function, self)
        return mapped

    def take(self, items: Array) -> Self:
        return self.map(lambda array: array.take(items, axis=-1))

    def where(self, keep: Array) -> Self:
        return self if keep.all() else self.take(np.flatnonzero(keep))

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        joined: Self = _combine(lambda *arrays: np.concatenate(arrays, axis=-1), *tables)
        return joined


def _combine(function: Callable[..., Array], *alike: Any) -> Any:
    """Calls a function on the matching arrays of some tables, and makes a table of the results."""
    first = alike[0]
    if isinstance(first, Table):
        columns = zip(*(vars(table).values() for table in alike), strict=True)
        return type(first)(*(_combine(function, *column) for column in columns))
    if isinstance(first, Float):
        return Float(function(*(floats.array for floats in alike)))
    return function(*alike)


def expand(counts: Array) -> Iterator[tuple[Array, Array]]:
    """Every pair (i, j) with j below `counts[i]`, in order, a chunk at a time."""
    ends = np.cumsum(counts)
    starts = ends - counts
    for start in range(0, int(counts.sum()), CHUNK):
        stop = min(start + CHUNK, ends[-1])
        items = np.arange(np.searchsorted(ends, start, "right"), np.searchsorted(starts, stop))
        i = np.repeat(items, np.minimum(ends[items], stop) - np.maximum(starts[items], start))
        yield i, np.arange(start, stop) - starts[i]


def run_starts(keys: Array) -> Array:
    """For each of some sorted keys, the position of the first one that equals it."""
    new = np.ones(len(keys), np.bool_)
    new[1:] = keys[1:] != keys[:-1]
    return np.maximum.accumulate(np.arange(len(keys)) * new)


def layers(pixels: Array) -> list[Array]:
    """Splits fragments into each pixel's first, each pixel's second, and so on.

    No pixel comes twice in a layer, so a layer's fragments can be applied all at once.
    """
    by_pixel = np.argsort(pixels, kind="stable")
    rank = np.arange(len(pixels)) - run_starts(pixels[by_pixel])
    by_rank = by_pixel[np.argsort(rank, kind="stable")]
    ends = np.cumsum(np.bincount(rank)).tolist()
    return [by_rank[start:end] for start, end in zip([0, *ends], ends, strict=False)]
