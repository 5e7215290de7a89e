"""Primitive restart. The backends have none, so the runs between restarts become one list of
primitives, or a draw each where a list would lose something."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from glsim.errors import Unsupported
from glsim.glsl.ir import System
from glsim.glsl.program import Program
from glsim.pipeline.geometry import Geometry, Topology
from glsim.state.geometry import IndexValues, new_indices
from glsim.state.immediate.assembly import FAMILIES, assemble
from glsim.state.immediate.merging import system_values

_STRIPS = (Topology.TRIANGLE_STRIP, Topology.TRIANGLE_FAN, Topology.QUAD_STRIP)


def split_runs(values: IndexValues, restart: int) -> tuple[IndexValues, list[int]] | None:
    """The other indices, and the sizes of the runs that have any. None if nothing restarts."""
    ends = np.flatnonzero(values == restart)
    if not len(ends):
        return None
    sizes = np.diff(ends, prepend=-1, append=len(values)) - 1
    return np.delete(values, ends), sizes[sizes > 0].tolist()


def need_a_draw_each(
    topology: Topology, program: Program, stippled: bool, outlined: bool, flagged: bool
) -> bool:
    """`outlined` is whether a polygon mode shows edges, and `flagged` whether flags hide any."""
    if topology in (Topology.LINE_STRIP, Topology.LINE_LOOP):
        return stippled
    if topology is Topology.POLYGON:
        return outlined or System.PRIMITIVE_ID in system_values(program)
    return flagged and topology in _STRIPS


def separate_runs(whole: Geometry, sizes: Sequence[int], program: Program) -> list[Geometry]:
    """`whole` has the indices of all the runs."""
    if len(sizes) > 1 and (whole.instances > 1 or System.PRIMITIVE_ID in system_values(program)):
        raise Unsupported(
            "glsim restarts stippled lines, polygons and strips under edge flags as separate "
            "draws, which cannot be instanced or read gl_PrimitiveID."
        )
    assert whole.indices
    indices, starts = whole.indices, accumulate(sizes, initial=0)
    values = np.frombuffer(indices.buffer.initial, f"u{indices.size}")
    found = []
    for start, size in zip(starts, sizes, strict=False):
        run = values[start : start + size]
        own = indices._replace(
            offset=start * indices.size, lowest=int(run.min()), highest=int(run.max())
        )
        found.append(replace(whole, count=size, indices=own))
    return found


def join_runs(whole: Geometry, sizes: Sequence[int], first_provokes: bool) -> list[Geometry]:
    """One list of the same primitives in the same order, so gl_PrimitiveID runs on. It is empty
    if the runs are all too short."""
    assert whole.indices
    primitives = assemble([(whole.topology, size) for size in sizes])
    topology, corners = FAMILIES[whole.topology], primitives.corners
    if whole.topology is Topology.QUADS:  # both halves of a quad have one number
        topology, corners = Topology.QUADS, corners.reshape(-1, 6)[:, [0, 1, 4, 5]]
    elif whole.topology is Topology.QUAD_STRIP:
        topology, corners = Topology.QUADS, corners.reshape(-1, 6)[:, [3, 0, 1, 2]]
    else:
        corners = primitives.ordered(first_provokes)
    if not corners.size:
        return []
    values = np.frombuffer(whole.indices.buffer.initial, f"u{whole.indices.size}")
    indices = new_indices(values[corners.reshape(-1)])
    return [replace(whole, topology=topology, count=corners.size, indices=indices)]
