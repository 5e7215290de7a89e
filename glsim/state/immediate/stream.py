"""Vertices that arrive one call at a time.

glVertex appends a position, and every other attribute notes the vertex from which its new value
holds. Nothing more is done for a vertex until the queue is flushed: then all that arrived become
one buffer, and each run of blocks with equal state becomes one draw from it.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from glsim.pipeline.commands import Command, Draw
from glsim.pipeline.geometry import Topology
from glsim.pipeline.storage import Words
from glsim.state.immediate.assembly import Block, Integers
from glsim.state.immediate.merging import Columns, merge
from glsim.state.modes import Mode
from glsim.state.vertex_arrays import DEFAULT_VALUE, EDGE_FLAG, POSITION

type Track = dict[int, bytes]  # values, by the first vertex that has each; in order, from 0

UNSET = b""  # in a display list, the value that is current when the list is called


@dataclass(slots=True, eq=False)
class Run:
    """Consecutive blocks that make one draw."""

    draw: Draw  # waits in the queue, without its geometry and its constants
    index: int  # in the queue
    joinable: frozenset[Topology]
    first: int
    end: int
    blocks: list[Block]


class Stream:
    __slots__ = (
        "first",
        "is_open",
        "material_change",
        "positions",
        "run",
        "runs",
        "topology",
        "tracks",
    )

    def __init__(self) -> None:
        self.positions: list[bytes] = []
        self.tracks: dict[int, Track] = {}  # by location; one with none has its current value
        self.is_open = False  # between glBegin and glEnd
        self.topology: Mode = Topology.POINTS  # of the open block
        self.first = 0  # the open block's first vertex
        self.material_change = 0  # the vertex at which a material was last set
        self.runs: list[Run] = []
        self.run: Run | None = None  # the last one, while the state is known to be its state

    def column(self, location: int) -> Words:
        """Four words for each vertex."""
        if location == POSITION:
            return np.frombuffer(b"".join(self.positions), np.uint32).reshape(-1, 4)
        track = self.tracks[location]
        values = b"".join(track.values() if track[0] else [DEFAULT_VALUE, *track.values()])
        starts = np.fromiter(track, np.int64, len(track))
        lengths = np.diff(starts, append=len(self.positions))
        return np.repeat(np.frombuffer(values, np.uint32).reshape(-1, 4), lengths, axis=0)

    def complete(self, commands: list[Command]) -> None:
        """Gives the runs' draws their vertices."""
        groups: defaultdict[tuple[int, ...], list[Run]] = defaultdict(list)
        for run in self.runs:
            groups[run.draw.pipeline.program.locations].append(run)
        values = {location: self.column(location) for location in {POSITION}.union(*groups)}
        self.runs, self.run = [], None
        if not self.is_open:
            self.clear()

        changes = {location: _count_changes(column) for location, column in values.items()}
        plans = [_plan(locations, runs, values, changes) for locations, runs in groups.items()]
        varying = {POSITION}.union(*{arrays for plan in plans for _, arrays, _ in plan})
        columns = Columns({each: column for each, column in values.items() if each in varying})
        for plan in plans:
            for run, arrays, constants in plan:
                geometry = merge(columns, arrays, run.first, run.blocks)
                pipeline, dynamic, target, _, textures, uniforms, _ = run.draw
                fields = (pipeline, dynamic, target, geometry, textures, uniforms, constants)
                commands[run.index] = Draw._make(fields)

    def clear(self) -> None:
        self.positions, self.tracks, self.material_change = [], {}, 0


def _count_changes(column: Words) -> Integers:
    """For each vertex, how many up to it differ from the one before."""
    halves = column.view(np.uint64)
    differs = (halves[1:, 0] != halves[:-1, 0]) | (halves[1:, 1] != halves[:-1, 1])
    return np.cumulative_sum(differs, include_initial=True)


def _plan(
    locations: tuple[int, ...],
    runs: list[Run],
    values: dict[int, Words],
    changes: dict[int, Integers],
) -> list[tuple[Run, tuple[int | None, ...], bytes]]:
    """Each run, with the locations that it reads from arrays, and its constants."""
    if not locations:
        return [(run, (), b"") for run in runs]
    firsts, lasts = np.array([run.first for run in runs]), np.array([run.end - 1 for run in runs])
    arrays = [
        [each if varies else None for varies in changes[each][firsts] != changes[each][lasts]]
        if each not in (POSITION, EDGE_FLAG)  # `merge` needs the edge flags
        else [each] * len(runs)
        for each in locations
    ]
    constants = np.hstack([values[each][firsts] for each in locations])
    rows = constants.view(f"V{16 * len(locations)}").reshape(-1).tolist()
    return list(zip(runs, zip(*arrays, strict=True), rows, strict=True))
