"""Compiles a display list, and runs one.

Per-vertex calls run at once, against a scratch State whose stream keeps them. Any other call cuts
the stream: its whole blocks become meshes, and what is left is kept to be added to the real stream.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from copy import copy
from itertools import accumulate, groupby
from typing import NoReturn

from glsim.errors import CallError
from glsim.pipeline.geometry import Topology
from glsim.state.immediate.assembly import FAMILIES, Block
from glsim.state.immediate.blocks import begin, end, inside_block, restart
from glsim.state.immediate.current import outside_block, set_current, set_material
from glsim.state.immediate.group import Immediate
from glsim.state.immediate.lists import MAX_LIST_NESTING, Step
from glsim.state.immediate.meshes import Drawing, InheritingMesh, Mesh
from glsim.state.immediate.stream import UNSET, Stream
from glsim.state.machine import State
from glsim.state.modes import Mode
from glsim.state.vertex_arrays import MATERIALS, POSITION, CurrentValues

type _Part = tuple[dict[int, bytes], Drawing]  # the attributes that are constant, and the mesh
type _Change = tuple[int, int, bytes]  # the vertex that it comes before, a location, and a value


class _Unset(CurrentValues):
    def __missing__(self, location: int) -> bytes:
        return UNSET


class Recording:
    """The list between glNewList and glEndList."""

    def __init__(self, state: State, name: int, executes: bool) -> None:
        self.name, self.executes = name, executes
        self.scratch = copy(state)
        self.scratch.immediate = Immediate()
        self.scratch.active_restart_index = None  # `restart` is called instead
        self.in_block = False
        self._steps: list[Step] = []
        self._new_stream()

    def _new_stream(self) -> None:
        stream = self._stream = self.scratch.immediate.stream = Stream()
        stream.is_open = True  # the glBegin may be another list's
        self.scratch.current_values = _Unset()
        self._blocks: list[Block] = []
        self._end = 0  # of the whole blocks' vertices
        self._topology: Topology | None = None  # of a block that has begun since the last cut

    def begin(self, topology: Mode) -> None:
        # A second glBegin is an error, unless a list that was called has ended the block.
        if self.in_block or not isinstance(topology, Topology):
            self.add(Step("glBegin", False, begin, (topology,)))
            self.in_block = True
            return
        if len(self._stream.positions) > self._end:
            self._cut()
        self._topology, self.in_block = topology, True

    def end(self) -> None:
        self.in_block = False
        if self._topology is None:
            self.add(Step("glEnd", True, end))
            return
        if count := len(self._stream.positions) - self._end:
            self._blocks.append((self._topology, count))
        self._end, self._topology = self._end + count, None

    def restart(self) -> None:
        if (topology := self._topology) is None:
            self.add(Step("glArrayElement", True, restart))
        else:
            self.end()
            self.begin(topology)

    def add(self, step: Step) -> None:
        self._cut()
        self._steps.append(step)

    def hold(self, name: str, error: CallError) -> None:
        """A list's errors come when it runs."""
        self.add(Step(name, True, _fail, (type(error), error.reason)))

    def finish(self) -> list[Step]:
        self._cut()
        return self._steps

    def _cut(self) -> None:
        stream = self._stream
        if not (stream.positions or stream.tracks or self._topology is not None):
            return
        if self._blocks:
            self._steps.append(Step("glBegin", False, _draw, (list(_parts(stream, self._blocks)),)))
        if self._topology is not None:
            self._steps.append(Step("glBegin", False, begin, (self._topology,)))
        rest = (stream.positions[self._end :], _changes_from(stream, self._end))
        if any(rest):
            self._steps.append(Step("glVertex", True, _add_to_stream, rest))
        self._new_stream()


def _parts(stream: Stream, blocks: list[Block]) -> Iterator[_Part]:
    """Blocks share a mesh while their family, and the attributes that the list has set, stay."""
    tracks = stream.tracks
    columns = {location: stream.column(location) for location in (POSITION, *tracks)}
    set_from = {each: next(n for n in track if track[n]) for each, track in tracks.items()}
    thresholds = sorted(set_from.values())
    firsts = list(accumulate([count for _, count in blocks], initial=0))
    material_changes = sorted({n for each in MATERIALS & tracks.keys() for n in tracks[each]})
    if not set(material_changes) <= set(firsts):  # then materials are columns, and split nothing
        material_changes = []

    def kind(index: int) -> tuple[object, ...]:
        first, last = firsts[index], firsts[index + 1]
        return (
            FAMILIES[blocks[index][0]],
            bisect_right(thresholds, first),
            bisect_left(thresholds, last),
            bisect_right(material_changes, first),
        )

    for _, group in groupby(range(len(blocks)), kind):
        indices = list(group)
        first, last = firsts[indices[0]], firsts[indices[-1] + 1]
        heirs = {each: n - first for each, n in set_from.items() if first < n < last}
        constants, values = {}, {}
        for location, whole in columns.items():
            column = whole[first:last]
            if set_from.get(location, 0) >= last:
                continue
            if location != POSITION and location not in heirs and (column == column[0]).all():
                constants[location] = column[0].tobytes()
            else:
                values[location] = column
        own = blocks[indices[0] : indices[-1] + 1]
        mesh = InheritingMesh(own[0], values, heirs) if heirs else Mesh(own, values)
        yield constants, mesh.draw


def _changes_from(stream: Stream, first: int) -> list[_Change]:
    """The values that hold at vertex `first`, and then the later ones."""
    changes = []
    for location, track in stream.tracks.items():
        for vertex in reversed(track):
            if track[vertex]:
                changes.append((max(vertex - first, 0), location, track[vertex]))
            if vertex <= first:
                break
    return sorted(changes)


def _draw(state: State, parts: list[_Part]) -> None:
    for constants, draw in parts:
        state.current_values.update(constants)
        draw(state)


def _add_to_stream(state: State, positions: list[bytes], changes: list[_Change]) -> None:
    stream, added = state.immediate.stream, 0
    for vertex, location, value in changes:
        if vertex > added and stream.is_open:
            stream.positions += positions[added:vertex]
            added = vertex
        (set_material if location in MATERIALS else set_current)(state, location, value)
    if stream.is_open:
        stream.positions += positions[added:]
    elif positions:
        raise outside_block()


def _fail(state: State, kind: type[CallError], reason: str) -> NoReturn:
    raise kind(reason)


def call_lists(state: State, names: list[int] | tuple[int]) -> None:
    """As in C, a call that fails does not stop the rest. The first error is raised at the end.

    The specification has no error for a name without a list, or for nesting past the limit.
    """
    lists, stream = state.immediate.lists, state.immediate.stream
    if lists.depth >= MAX_LIST_NESTING:
        return
    failure = None
    lists.depth += 1
    try:
        for name in names:
            for call, in_primitive, run, arguments in lists.steps.get(name, ()):
                stream.run = None
                try:
                    if stream.is_open and not in_primitive:
                        raise inside_block()
                    run(state, *arguments)
                except CallError as error:
                    place = "" if call.startswith("glCallList") else f"{call} in list {name}: "
                    failure = failure or type(error)(place + error.reason)
    finally:
        lists.depth -= 1
    if failure:
        raise failure
