"""The draw calls. Arguments are validated when they first meet a layout of arrays, and the
Geometry is remembered under them, so a draw that repeats is a few look-ups."""

from collections.abc import Callable, Iterable
from typing import Concatenate

import numpy as np

from glsim.errors import InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import INT_MAX, check_sizes
from glsim.gl.draw_arguments import check_mode, find_vertices
from glsim.gl.entry import entry
from glsim.gl.memory import Address, Data, as_numbers, to_offset
from glsim.gl.tables import EXTENSIONS, add_constants
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Geometry
from glsim.state.array_draw import ArrayDraw
from glsim.state.draw import executable_for, make_draw
from glsim.state.immediate.meshes import Drawing
from glsim.state.machine import State
from glsim.state.memo import remember
from glsim.state.modes import FIRST_ADJACENCY, Detour
from glsim.state.vertex_arrays import POSITION

type _Pending = list[Draw | ArrayDraw]


def _draw(
    state: State,
    mode: int,
    first: int,
    count: int,
    instances: int,
    index_type: int | None,
    indices: Data,
    pending: _Pending | None,
) -> None:
    """With an index type, `first` is the base vertex. A call that makes several draws collects
    them in `pending`, so that an error leaves none. No argument has a default, because Python
    calls such a function more slowly."""
    layout = state.vertex_array.layout or state.vertex_array.find_layout(state.known_layouts)
    if state.detours or mode >= FIRST_ADJACENCY:
        if state.immediate.frozen_draws is not None:
            arguments = (mode, first, count, instances, index_type, indices)
            kept = find_vertices(state, layout, None, *arguments, freeze=True)
            if isinstance(kept, ArrayDraw):
                state.immediate.frozen_draws.append(kept)
            return
        locations = None
    else:
        executable = executable_for(state, mode)
        locations = executable.program.locations
    offset = 0 if indices is None else indices if type(indices) is int else to_offset(indices)
    key = (locations, mode, first, count, instances, index_type, offset, state.active_restart_index)
    found = layout.geometries.get(key)
    if found is None or (state.core and not state.vertex_array.name):
        found = find_vertices(state, layout, *key[:6], indices)
        if found is None:
            return
        if not layout.has_client_memory and (index_type is None or layout.elements):
            remember(layout.geometries, key, found)
    if not isinstance(found, Geometry):
        found(state) if pending is None else pending.append(found)
    elif state.executable or POSITION in layout.attributes:  # or fixed function has no vertices
        draw = make_draw(state, executable, found, None)
        state.queue.add(draw, len(draw.uniforms)) if pending is None else pending.append(draw)


def _listable[**P](handler: Callable[Concatenate[State, P], None]) -> Callable[P, None]:
    """A display list keeps the vertices that the call would draw."""

    def record(state: State, /, *arguments: P.args, **keywords: P.kwargs) -> Drawing:
        draws: list[ArrayDraw] = []
        state.immediate.frozen_draws = draws
        state.detours.add(Detour.RECORDING)
        try:
            handler(state, *arguments, **keywords)
        finally:
            state.immediate.frozen_draws = None
            state.detours.remove(Detour.RECORDING)

        def replay(state: State) -> None:
            for draw in draws:
                draw(state)

        return replay

    return entry(listable=True, record=record)(handler)


def _check_not_recording(state: State) -> None:
    if state.immediate.recording:
        raise InvalidOperation(
            "a display list cannot hold an instanced draw. Call glEndList first."
        )


def _draw_all(state: State, calls: Iterable[tuple[int, int, int, int, int | None, Data]]) -> None:
    pending: _Pending = []
    for arguments in calls:
        _draw(state, *arguments, pending)
    for draw in pending:
        state.queue.add(draw, len(draw.uniforms)) if isinstance(draw, Draw) else draw(state)


@_listable
def glDrawArrays(state: State, mode: int, first: int, count: int) -> None:
    _draw(state, mode, first, count, 1, None, None, None)


@entry()
def glDrawArraysInstanced(
    state: State, mode: int, first: int, count: int, instancecount: int
) -> None:
    _check_not_recording(state)
    _draw(state, mode, first, count, instancecount, None, None, None)


@_listable
def glDrawElements(state: State, mode: int, count: int, type: int, indices: Data) -> None:
    """`indices` is an offset (None, an int or a c_void_p), or an array if no buffer is bound."""
    _draw(state, mode, 0, count, 1, type, indices, None)


@_listable
def glDrawElementsBaseVertex(
    state: State, mode: int, count: int, type: int, indices: Data, basevertex: int
) -> None:
    _draw(state, mode, basevertex, count, 1, type, indices, None)


@entry()
def glDrawElementsInstanced(
    state: State, mode: int, count: int, type: int, indices: Data, instancecount: int
) -> None:
    _check_not_recording(state)
    _draw(state, mode, 0, count, instancecount, type, indices, None)


@entry()
def glDrawElementsInstancedBaseVertex(
    state: State,
    mode: int,
    count: int,
    type: int,
    indices: Data,
    instancecount: int,
    basevertex: int,
) -> None:
    _check_not_recording(state)
    _draw(state, mode, basevertex, count, instancecount, type, indices, None)


def _check_index_range(start: int, end: int) -> None:
    """The range is only a hint: glsim finds the true one."""
    if end < start:
        raise InvalidValue(f"`end` is {end}, which is below `start`, {start}.")


@_listable
def glDrawRangeElements(
    state: State, mode: int, start: int, end: int, count: int, type: int, indices: Data
) -> None:
    _check_index_range(start, end)
    _draw(state, mode, 0, count, 1, type, indices, None)


@_listable
def glDrawRangeElementsBaseVertex(
    state: State,
    mode: int,
    start: int,
    end: int,
    count: int,
    type: int,
    indices: Data,
    basevertex: int,
) -> None:
    _check_index_range(start, end)
    _draw(state, mode, basevertex, count, 1, type, indices, None)


def _integers(values: Data, argument: str, drawcount: int) -> list[int]:
    check_sizes(drawcount=drawcount)
    integers: list[int] = as_numbers(values, argument, drawcount, np.int32).tolist()
    return integers


@_listable
def glMultiDrawArrays(state: State, mode: int, first: Data, count: Data, drawcount: int) -> None:
    check_mode(state, mode)
    runs = zip(
        _integers(first, "first", drawcount), _integers(count, "count", drawcount), strict=True
    )
    _draw_all(state, [(mode, *run, 1, None, None) for run in runs])


def _multi_draw_elements(
    state: State, mode: int, count: Data, type: int, indices: Data, bases: list[int]
) -> None:
    check_mode(state, mode)
    counts = _integers(count, "count", len(bases))
    if not isinstance(indices, list | tuple):
        words = as_numbers(indices, "indices", len(bases), np.uintp).tolist()
        indices = [*map(Address, words)] if isinstance(indices, Address) else words
    if len(indices) < len(bases):
        raise InvalidValue(f"`indices` holds {len(indices)} values, but needs {len(bases)}.")
    runs = zip(bases, counts, indices, strict=False)
    _draw_all(state, [(mode, base, size, 1, type, each) for base, size, each in runs])


@_listable
def glMultiDrawElements(
    state: State, mode: int, count: Data, type: int, indices: Data, drawcount: int
) -> None:
    """`indices` holds an offset or an array for each draw."""
    bases = [0] * len(_integers(count, "count", drawcount))
    _multi_draw_elements(state, mode, count, type, indices, bases)


@_listable
def glMultiDrawElementsBaseVertex(
    state: State, mode: int, count: Data, type: int, indices: Data, drawcount: int, basevertex: Data
) -> None:
    bases = _integers(basevertex, "basevertex", drawcount)
    _multi_draw_elements(state, mode, count, type, indices, bases)


add_constants({c.GL_MAX_ELEMENTS_VERTICES: INT_MAX, c.GL_MAX_ELEMENTS_INDICES: INT_MAX})
EXTENSIONS.extend(["GL_ARB_draw_elements_base_vertex", "GL_ARB_draw_instanced"])
