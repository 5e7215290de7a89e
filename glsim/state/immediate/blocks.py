"""glBegin and glEnd.

Looking at the state costs more than a small block's vertices do. So a block leaves a layer behind,
which the first call that may change the state takes away. While it is still there, the next block
joins the same draw without a look.
"""

from typing import Any

from glsim.errors import InvalidOperation
from glsim.pipeline.geometry import Geometry, Topology, VertexInput
from glsim.state.detours import take_detour
from glsim.state.dispatch import Effect, Entry, Handler, Layer
from glsim.state.draw import executable_for, make_draw
from glsim.state.immediate.merging import joinable
from glsim.state.immediate.meshes import Mesh
from glsim.state.immediate.stream import Run, Stream
from glsim.state.machine import State
from glsim.state.modes import FIRST_ADJACENCY, Mode
from glsim.state.vertex_arrays import POSITION

_VERTEX_BYTES = 128  # about what a waiting vertex with a few attributes holds

_NO_VERTICES = {topology: Geometry(topology, VertexInput(()), 0, 0) for topology in Topology}


def begin(state: State, topology: Mode) -> None:
    stream = state.immediate.stream
    stream.is_open, stream.topology = True, topology
    first = stream.first = len(stream.positions)
    if stream.run is None:  # glPopAttrib, for one, changes current values and no track
        current = state.current_values
        for location, track in stream.tracks.items():
            track[first] = current[location]
    state.dispatch = state.dispatch.toggled[_IN_BLOCK]


def end(state: State) -> None:
    stream, queue = state.immediate.stream, state.queue
    if not stream.is_open:
        raise InvalidOperation("there is no glBegin to end.")
    stream.is_open = False
    state.dispatch = state.dispatch.toggled[_IN_BLOCK]
    run, last = stream.run, len(stream.positions)
    if last == stream.first:
        return
    if (
        run is None
        or stream.topology not in run.joinable
        or queue.commands[-1] is not run.draw
        or state.draw_framebuffer.target is not run.draw.target  # Context.swap_buffers is no call
    ):
        if state.detours or stream.topology >= FIRST_ADJACENCY:
            _divert(state, stream)
            return
        run = _find_run(state, stream)
    run.blocks.append((stream.topology, last - stream.first))  # type: ignore[arg-type]
    run.end = last
    queue.charge(_VERTEX_BYTES * (last - stream.first))


def restart(state: State) -> None:
    """Primitive restart, which means nothing outside a block."""
    stream = state.immediate.stream
    if stream.is_open:
        end(state)
        begin(state, stream.topology)


def _find_run(state: State, stream: Stream) -> Run:
    """The last run, if the calls since it left the state as it was, or else a new one."""
    topology, first, queue = stream.topology, stream.first, state.queue
    assert isinstance(topology, Topology)
    stream.run, stream.is_open = None, True  # so that a flush on the way keeps the block's vertices
    try:
        executable = executable_for(state, topology, stream.material_change > first)
        draw = make_draw(state, executable, _NO_VERTICES[topology])
    finally:
        stream.is_open = False
    run = stream.runs[-1] if stream.runs else None
    if not (
        run
        and run.draw.uniforms == draw.uniforms
        and run.draw[:3] == draw[:3]
        and run.draw.textures == draw.textures
        and topology in run.joinable
        and run.end == first
        and queue.commands[-1] is run.draw
    ):
        tracks = stream.tracks
        for location in executable.program.locations:
            if location not in tracks:
                tracks[location] = {0: state.current_values[location]}
        index = queue.defer(draw, len(draw.uniforms), stream.complete)
        joins = joinable(executable.program, state.raster, state.dynamic, topology)
        run = Run(draw, index, joins, first, first, [])
        stream.runs.append(run)
    stream.run = run
    if _UNCHANGED not in state.dispatch.layers:
        state.dispatch = state.dispatch.toggled[_UNCHANGED]
    return run


def _divert(state: State, stream: Stream) -> None:
    """The block leaves the stream, whose earlier runs still wait for their vertices."""
    mode, count = stream.topology, len(stream.positions) - stream.first
    if stream.runs:
        stream.is_open = True  # so that the block's vertices stay
        try:
            state.queue.complete_now()
        finally:
            stream.is_open = False
    values = {each: stream.column(each)[stream.first :] for each in (POSITION, *stream.tracks)}
    stream.clear()
    mesh = Mesh([(mode if isinstance(mode, Topology) else Topology.POINTS, count)], values)
    take_detour(state, mesh.vertices([(mode, count)]))


def inside_block() -> InvalidOperation:
    return InvalidOperation("this function cannot be called between glBegin and glEnd.")


def _refuse(state: State, *arguments: Any) -> None:
    raise inside_block()


def _notice_changes(entry: Entry, inner: Handler) -> Handler:
    def call(state: State, *arguments: Any) -> Any:
        state.immediate.stream.run = None
        state.dispatch = state.dispatch.toggled[_UNCHANGED]
        return inner(state, *arguments)

    return call if entry.effect is Effect.STATE else inner


_UNCHANGED = Layer(10, _notice_changes)
_IN_BLOCK = Layer(20, lambda entry, inner: inner if entry.in_primitive else _refuse)
