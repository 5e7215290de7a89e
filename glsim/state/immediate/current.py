"""The two things that a per-vertex call can do: set a current value, or add a vertex."""

from struct import Struct

import numpy as np

from glsim.errors import InvalidOperation
from glsim.pipeline.formats import to_floats
from glsim.state.machine import State

pack = Struct("<4f").pack


def pack_large(x: float, y: float, z: float, w: float) -> bytes:
    """As in C, a value beyond binary32's range becomes infinite."""
    try:
        return pack(x, y, z, w)
    except OverflowError:
        return to_floats(np.array([x, y, z, w], np.float64)).tobytes()


def set_current(state: State, location: int, value: bytes) -> None:
    stream, current = state.immediate.stream, state.current_values
    try:
        track = stream.tracks[location]
    except KeyError:
        track = stream.tracks[location] = {0: current[location]}
    track[len(stream.positions)] = current[location] = value


def set_floats(
    state: State, location: int, x: float, y: float = 0.0, z: float = 0.0, w: float = 1.0
) -> None:
    set_current(state, location, pack_large(x, y, z, w))


def set_material(state: State, location: int, value: bytes) -> None:
    """A material is an attribute, but goes as a uniform unless it changes within a block."""
    stream = state.immediate.stream
    stream.run, stream.material_change = None, len(stream.positions)
    set_current(state, location, value)


def add_vertex(state: State, x: float, y: float, z: float = 0.0, w: float = 1.0) -> None:
    add_position(state, pack_large(x, y, z, w))


def add_position(state: State, value: bytes) -> None:
    stream = state.immediate.stream
    if not stream.is_open:
        raise outside_block()
    stream.positions.append(value)


def outside_block() -> InvalidOperation:
    return InvalidOperation("a vertex must come between glBegin and glEnd.")
