"""Validates a draw's arguments, and finds the vertices that they name."""

from glsim.errors import InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import INT_MAX, bad_enum, check_range, check_sizes, choose
from glsim.gl.memory import Data, as_bytes, is_bare_address, to_offset
from glsim.gl.vertex_arrays import bound_vertex_array
from glsim.pipeline.geometry import Geometry, Indices, Topology
from glsim.state.array_draw import ArrayDraw, choosing_from
from glsim.state.geometry import (
    IndexValues,
    frozen,
    make_geometry,
    new_indices,
    read_indices,
    stored_indices,
)
from glsim.state.machine import State
from glsim.state.modes import MODES, MakeGeometry, Mode
from glsim.state.restart import split_runs
from glsim.state.vertex_arrays import POSITION, ArrayLayout

_INDEX_SIZES = {c.GL_UNSIGNED_BYTE: 1, c.GL_UNSIGNED_SHORT: 2, c.GL_UNSIGNED_INT: 4}
_NOT_IN_CORE = (Topology.QUADS, Topology.QUAD_STRIP, Topology.POLYGON)


def check_mode(state: State, mode: int) -> Mode:
    if mode not in MODES or (state.core and mode in _NOT_IN_CORE):
        raise bad_enum(mode, "mode")
    return MODES[mode]


def find_vertices(
    state: State,
    layout: ArrayLayout,
    locations: tuple[int, ...] | None,
    mode: int,
    first: int,
    count: int,
    instances: int,
    index_type: int | None,
    indices: Data,
    freeze: bool = False,
) -> Geometry | ArrayDraw | None:
    """None if there are none. A Geometry needs the `locations` of the program that will draw it.

    With `freeze`, later writes to the arrays do not reach the result.
    """
    kind = check_mode(state, mode)
    _check_counts(first, count, instances, index_type)
    bound_vertex_array(state)
    if not (count and instances):
        return None
    found, runs = None, None
    if index_type is not None:
        found, runs = _indices(state, _INDEX_SIZES[index_type], count, indices)
        if found is None:
            return None
        count = sum(runs) if runs else count
    topology, queue = kind if isinstance(kind, Topology) else Topology.POINTS, state.queue

    def geometry_at(locations: tuple[int, ...]) -> Geometry:
        return make_geometry(layout, locations, topology, first, count, instances, found, queue)

    make: MakeGeometry = geometry_at
    arrays = layout.attributes
    if freeze:  # an array with no pointer is harmless until a program reads it
        every = tuple(at for at in arrays if arrays[at].pointer.source or at == POSITION)
        make = choosing_from(frozen(geometry_at(every), layout), every)
    elif locations is not None:
        geometry = geometry_at(locations)
        if runs is None:
            return geometry
    return ArrayDraw(kind, count, instances, runs, make, POSITION in arrays)


def _check_counts(first: int, count: int, instances: int, index_type: int | None) -> None:
    check_sizes(count=count, instancecount=instances)
    if index_type is None:
        check_range(first, 0, INT_MAX - count, "first")
    else:
        choose(_INDEX_SIZES, index_type, "type")
        check_range(first, -INT_MAX, INT_MAX, "basevertex")


def _indices(
    state: State, size: int, count: int, indices: Data
) -> tuple[Indices | None, list[int] | None]:
    """Without those that restart, and then with the sizes of the runs between them."""
    buffer, offset = state.vertex_array.elements, to_offset(indices)
    if buffer is None:
        values = _client_indices(state, size, count, indices)
    elif offset is None:
        raise InvalidOperation(
            f"`indices` is an array, but buffer {buffer.name} is bound to "
            "GL_ELEMENT_ARRAY_BUFFER. Pass an offset into it, or bind 0 first."
        )
    else:
        check_sizes(indices=offset)
        values = read_indices(buffer, offset, size, count)
    restart, runs = state.active_restart_index, None
    if restart is not None and (split := split_runs(values, restart)):
        values, runs = split
    elif buffer is not None:
        return stored_indices(values, buffer.storage, offset or 0), None
    state.queue.charge(values.nbytes)
    return new_indices(values) if len(values) else None, runs


def _client_indices(state: State, size: int, count: int, indices: Data) -> IndexValues:
    if state.core or is_bare_address(indices):
        raise InvalidOperation(
            f"no buffer is bound to GL_ELEMENT_ARRAY_BUFFER in vertex array "
            f"{state.vertex_array.name}. Bind it after the vertex array."
        )
    memory = as_bytes(indices, "indices", count * size, f"u{size}")
    if len(memory) < count * size:
        raise InvalidOperation(f"`count` is {count}, but `indices` holds {len(memory) // size}.")
    return memory[: count * size].view(f"u{size}")
