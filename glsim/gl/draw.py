"""The draw calls. Arguments are validated when they first meet a layout of arrays, and the
Geometry is remembered under them, so a draw that repeats is a few look-ups."""

from collections.abc import Callable
from typing import Concatenate

import numpy as np

from glsim.errors import InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import INT_MAX, check_sizes
from glsim.gl.draw_arguments import check_mode, find_vertices
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_numbers, to_offset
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

type _Prepared = Draw | ArrayDraw | None


def prepare_draw(
    state: State,
    mode: int,
    first: int,
    count: int,
    instances: int = 1,
    index_type: int | None = None,
    indices: Data = None,
) -> _Prepared:
    """None if there is nothing to draw. With an index type, `first` is the base vertex."""
    layout = state.vertex_array.layout or state.vertex_array.find_layout(state.known_layouts)
    if state.detours or mode >= FIRST_ADJACENCY:
        if state.immediate.frozen_draws is not None:
            arguments = (mode, first, count, instances, index_type, indices)
            if kept := find_vertices(state, layout, None, *arguments, freeze=True):
                assert isinstance(kept, ArrayDraw)
                state.immediate.frozen_draws.append(kept)
            return None
        locations = None
    else:
        executable = executable_for(state, mode)
        locations = executable.program.locations
    offset = 0 if indices is None else indices if type(indices) is int else to_offset(indices)
    key = (locations, mode, first, count, instances, index_type, offset, state.active_restart_index)
    found = layout.geometries.get(key)
    if found is None or (state.core and not state.vertex_array.name):
        found = find_vertices(state, layout, *key[:6], indices)
        if found and not layout.has_client_memory and (index_type is None or layout.elements):
            remember(layout.geometries, key, found)
    if type(found) is not Geometry:
        return found  # type: ignore[return-value]
    if state.executable is None and POSITION not in layout.attributes:
        return None  # in fixed function, only the vertex array makes vertices
    return make_draw(state, executable, found)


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


def _submit(state: State, draw: _Prepared) -> None:
    if type(draw) is Draw:
        state.queue.add(draw, len(draw.uniforms))
    elif isinstance(draw, ArrayDraw):
        draw(state)


def _submit_all(state: State, draws: list[_Prepared]) -> None:
    for draw in draws:
        _submit(state, draw)


@_listable
def glDrawArrays(state: State, mode: int, first: int, count: int) -> None:
    _submit(state, prepare_draw(state, mode, first, count))


@entry()
def glDrawArraysInstanced(
    state: State, mode: int, first: int, count: int, instancecount: int
) -> None:
    _check_not_recording(state)
    _submit(state, prepare_draw(state, mode, first, count, instancecount))


@_listable
def glDrawElements(state: State, mode: int, count: int, type: int, indices: Data) -> None:
    """`indices` is an offset (None, an int or a c_void_p), or an array if no buffer is bound."""
    _submit(state, prepare_draw(state, mode, 0, count, 1, type, indices))


@_listable
def glDrawElementsBaseVertex(
    state: State, mode: int, count: int, type: int, indices: Data, basevertex: int
) -> None:
    _submit(state, prepare_draw(state, mode, basevertex, count, 1, type, indices))


@entry()
def glDrawElementsInstanced(
    state: State, mode: int, count: int, type: int, indices: Data, instancecount: int
) -> None:
    _check_not_recording(state)
    _submit(state, prepare_draw(state, mode, 0, count, instancecount, type, indices))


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
    _submit(state, prepare_draw(state, mode, basevertex, count, instancecount, type, indices))


def _check_index_range(start: int, end: int) -> None:
    """The range is only a hint: glsim finds the true one."""
    if end < start:
        raise InvalidValue(f"`end` is {end}, which is below `start`, {start}.")


@_listable
def glDrawRangeElements(
    state: State, mode: int, start: int, end: int, count: int, type: int, indices: Data
) -> None:
    _check_index_range(start, end)
    _submit(state, prepare_draw(state, mode, 0, count, 1, type, indices))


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
    _submit(state, prepare_draw(state, mode, basevertex, count, 1, type, indices))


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
    _submit_all(state, [prepare_draw(state, mode, *run) for run in runs])


def _multi_draw_elements(
    state: State, mode: int, count: Data, type: int, indices: Data, bases: list[int]
) -> None:
    check_mode(state, mode)
    counts = _integers(count, "count", len(bases))
    if not isinstance(indices, list | tuple):
        indices = as_numbers(indices, "indices", len(bases), np.uintp).tolist()
    if len(indices) < len(bases):
        raise InvalidValue(f"`indices` holds {len(indices)} values, but needs {len(bases)}.")
    runs = zip(bases, counts, indices, strict=False)
    _submit_all(state, [prepare_draw(state, mode, *run[:2], 1, type, run[2]) for run in runs])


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
