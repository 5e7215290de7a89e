"""The draw calls. Arguments are validated when they first meet a layout of arrays, and the
Geometry is remembered under them, so a draw that repeats is a few look-ups."""

from collections.abc import Callable
from typing import Any, Concatenate

import numpy as np

from glsim.errors import InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import INT_MAX, bad_enum, check_range, check_sizes, choose, to_enum
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_bytes, as_numbers, is_bare_address, to_offset
from glsim.gl.tables import EXTENSIONS, add_constants
from glsim.gl.vertex_arrays import bound_vertex_array
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Geometry, Indices, Topology
from glsim.state.draw import executable_for, make_draw
from glsim.state.geometry import buffer_indices, client_indices, frozen, make_geometry
from glsim.state.immediate.meshes import Drawing, FrozenArrays
from glsim.state.machine import State
from glsim.state.memo import remember
from glsim.state.vertex_arrays import POSITION, ArrayLayout

_INDEX_SIZES = {c.GL_UNSIGNED_BYTE: 1, c.GL_UNSIGNED_SHORT: 2, c.GL_UNSIGNED_INT: 4}


def prepare_draw(
    state: State,
    mode: int,
    first: int,
    count: int,
    instances: int = 1,
    index_type: int | None = None,
    indices: Data = None,
) -> Draw | None:
    """None if there is nothing to queue. With an index type, `first` is the base vertex."""
    layout = state.vertex_array.layout or state.vertex_array.find_layout(state.known_layouts)
    immediate = state.immediate
    if immediate.capture is not None or immediate.frozen_draws is not None:
        _divert(state, layout, mode, first, count, instances, index_type, indices)
        return None
    executable = executable_for(state, mode)
    offset = 0 if indices is None else indices if type(indices) is int else to_offset(indices)
    locations = executable.program.locations
    key = (locations, mode, first, count, instances, index_type, offset)
    geometry = layout.geometries.get(key)
    if geometry is None or (state.core and not state.vertex_array.name):
        geometry = _geometry(state, layout, *key[:-1], indices)
        if geometry is None:
            return None
        if not layout.has_client_memory and (index_type is None or layout.elements):
            remember(layout.geometries, key, geometry)
    if state.executable is None and POSITION not in layout.attributes:
        return None  # in fixed function, only the vertex array makes vertices
    return make_draw(state, executable, geometry)


def _geometry(
    state: State,
    layout: ArrayLayout,
    locations: tuple[int, ...],
    mode: int,
    first: int,
    count: int,
    instances: int,
    index_type: int | None,
    indices: Data,
) -> Geometry | None:
    topology = _check_draw(state, mode, first, count, instances, index_type)
    if not (count and instances):
        return None
    found = None if index_type is None else _indices(state, index_type, count, indices)
    return make_geometry(layout, locations, topology, first, count, instances, found, state.queue)


def _divert(state: State, layout: ArrayLayout, *arguments: Any) -> None:
    """To the display list that is recording this call, or else to selection or feedback."""
    arrays = layout.attributes  # one with no pointer is harmless until a program reads it
    locations = tuple(at for at in arrays if arrays[at].pointer.source or at == POSITION)
    if geometry := _geometry(state, layout, locations, *arguments):
        draw = FrozenArrays(frozen(geometry, layout), locations)
        if state.immediate.frozen_draws is None:
            draw.draw(state)
        else:
            state.immediate.frozen_draws.append(draw)


def _listable[**P](handler: Callable[Concatenate[State, P], None]) -> Callable[P, None]:
    """A display list keeps the vertices that the call would draw."""

    def record(state: State, /, *arguments: P.args, **keywords: P.kwargs) -> Drawing:
        draws: list[FrozenArrays] = []
        state.immediate.frozen_draws = draws
        try:
            handler(state, *arguments, **keywords)
        finally:
            state.immediate.frozen_draws = None

        def replay(state: State) -> None:
            for draw in draws:
                draw.draw(state)

        return replay

    return entry(listable=True, record=record)(handler)


def _check_not_recording(state: State) -> None:
    if state.immediate.recording:
        raise InvalidOperation(
            "a display list cannot hold an instanced draw. Call glEndList first."
        )


def to_topology(state: State, mode: int) -> Topology:
    topology = to_enum(Topology, mode, "mode", "PrimitiveType")
    if state.core and topology >= Topology.QUADS:
        raise bad_enum(mode, "mode")
    return topology


def _check_draw(
    state: State, mode: int, first: int, count: int, instances: int, index_type: int | None
) -> Topology:
    topology = to_topology(state, mode)
    check_sizes(count=count, instancecount=instances)
    if index_type is None:
        check_range(first, 0, INT_MAX - count, "first")
    else:
        choose(_INDEX_SIZES, index_type, "type")
        check_range(first, -INT_MAX, INT_MAX, "basevertex")
    bound_vertex_array(state)
    return topology


def _indices(state: State, index_type: int, count: int, indices: Data) -> Indices:
    size, buffer = _INDEX_SIZES[index_type], state.vertex_array.elements
    if buffer is not None:
        offset = to_offset(indices)
        if offset is None:
            raise InvalidOperation(
                f"`indices` is an array, but buffer {buffer.name} is bound to "
                "GL_ELEMENT_ARRAY_BUFFER. Pass an offset into it, or bind 0 first."
            )
        check_sizes(indices=offset)
        return buffer_indices(buffer, offset, size, count)
    if state.core or is_bare_address(indices):
        raise InvalidOperation(
            f"no buffer is bound to GL_ELEMENT_ARRAY_BUFFER in vertex array "
            f"{state.vertex_array.name}. Bind it after the vertex array."
        )
    memory = as_bytes(indices, "indices", count * size, f"u{size}")
    if len(memory) < count * size:
        raise InvalidOperation(f"`count` is {count}, but `indices` holds {len(memory) // size}.")
    return client_indices(memory[: count * size], size, state.queue)


def _submit(state: State, draw: Draw | None) -> None:
    if draw is not None:
        state.queue.add(draw, len(draw.uniforms))


def _submit_all(state: State, draws: list[Draw | None]) -> None:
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
    to_topology(state, mode)
    runs = zip(
        _integers(first, "first", drawcount), _integers(count, "count", drawcount), strict=True
    )
    _submit_all(state, [prepare_draw(state, mode, *run) for run in runs])


def _multi_draw_elements(
    state: State, mode: int, count: Data, type: int, indices: Data, bases: list[int]
) -> None:
    to_topology(state, mode)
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
EXTENSIONS.append("GL_ARB_draw_elements_base_vertex")
