"""Vertices that arrive one call at a time.

glVertex appends a position, and every other attribute notes the vertex from which its new value
holds. Nothing more is done for a vertex until the queue is flushed: then all that arrived become
one buffer, and each run of blocks with equal state becomes one draw from it.
"""

from dataclasses import dataclass

import numpy as np

from glsim.pipeline.commands import Command, Draw
from glsim.pipeline.geometry import Topology
from glsim.pipeline.storage import Words
from glsim.state.immediate.assembly import Block
from glsim.state.immediate.merging import Columns, merge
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
        self.topology = Topology.POINTS  # of the open block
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
        runs, self.runs, self.run = self.runs, [], None
        read = {location for run in runs for location in run.draw.pipeline.program.locations}
        values = {location: self.column(location) for location in read | {POSITION}}
        if not self.is_open:
            self.clear()

        firsts, lasts = np.array([(run.first, run.end - 1) for run in runs]).T
        varies, constants = {}, {}
        for location, column in values.items():
            changes = np.cumsum(_differs_from_previous(column))
            varies[location] = (changes[firsts] != changes[lasts]).tolist()
            constants[location] = column[firsts].view("V16").ravel().tolist()
        varies[POSITION] = [True] * len(runs)
        columns = Columns({each: values[each] for each in values if any(varies[each])})

        for number, run in enumerate(runs):
            draw = run.draw
            locations = draw.pipeline.program.locations
            edge_flag = constants[EDGE_FLAG][number] if EDGE_FLAG in locations else DEFAULT_VALUE
            arrays = tuple(
                [each if varies[each][number] or each == EDGE_FLAG else None for each in locations]
            )
            geometry = merge(columns, arrays, run.first, run.blocks, edge_flag)
            commands[run.index] = Draw(
                *draw[:3],
                geometry,
                draw.textures,
                draw.uniforms,
                b"".join([constants[each][number] for each in locations]),
            )

    def clear(self) -> None:
        self.positions, self.tracks, self.material_change = [], {}, 0


def _differs_from_previous(column: Words) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    halves, differs = column.view(np.uint64), np.zeros(len(column), np.bool_)
    differs[1:] = (halves[1:, 0] != halves[:-1, 0]) | (halves[1:, 1] != halves[:-1, 1])
    return differs
