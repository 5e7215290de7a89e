"""The tables behind glGet*, glEnable, glPushAttrib and glGetString. Each state group adds its own
rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from functools import reduce
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from glsim.gl.checks import clamped, from_enum, rounded
from glsim.gl.memory import Data, deliver
from glsim.state.machine import State


class Normalized(tuple[float, ...]):
    """Values for which an integer query maps [−1, 1] onto the whole range, as for colours."""

    __slots__ = ()


type Value = float | Enum | Sequence[float | Enum]


class Capability(NamedTuple):
    get: Callable[[State], bool]
    set: Callable[[State, bool], None]
    in_enable_bit: bool


class Attributes(NamedTuple):
    """State that glPushAttrib saves when its mask has any of `bits`."""

    bits: int
    save: Callable[[State], Any]
    restore: Callable[[State, Any], None]


QUERIES: dict[int, Callable[[State], Value]] = {}
INDEXED_QUERIES: dict[int, tuple[int, Callable[[State, int], Value]]] = {}  # with their counts
POINTERS: dict[int, Callable[[State], int]] = {}  # for glGetPointerv
CAPABILITIES: dict[int, Capability] = {}
EXTENSIONS: list[str] = []
SERVER_ATTRIBUTES: list[Attributes] = []
CLIENT_ATTRIBUTES: list[Attributes] = []


def add_queries(rows: Mapping[int, Callable[[State], Value]]) -> None:
    """A row reads only the host's state, so a query never waits for the queue."""
    if repeated := QUERIES.keys() & rows.keys():
        raise ValueError(f"the queries {sorted(map(hex, repeated))} are defined twice")
    QUERIES.update(rows)


def add_indexed_queries(count: int, rows: Mapping[int, Callable[[State, int], Value]]) -> None:
    """For glGet*i_v, with indices below `count`."""
    INDEXED_QUERIES.update({name: (count, row) for name, row in rows.items()})


def add_constants(rows: Mapping[int, Value]) -> None:
    """Queries whose answer never changes."""

    def answering(value: Value) -> Callable[[State], Value]:
        return lambda state: value

    add_queries({name: answering(value) for name, value in rows.items()})


def add_capability(
    cap: int,
    get: Callable[[State], bool],
    set: Callable[[State, bool], None],
    in_enable_bit: bool = True,
) -> None:
    """GL_ENABLE_BIT saves it through `get` and `set`, which cannot reach every texture unit."""
    add_queries({cap: get})
    CAPABILITIES[cap] = Capability(get, set, in_enable_bit)


def add_block_capability(cap: int, block: str, field: str) -> None:
    """A capability that is a flag in one of the State's blocks."""

    def set(state: State, on: bool) -> None:
        setattr(state, block, getattr(state, block).changed(**{field: on}))

    add_capability(cap, attrgetter(f"{block}.{field}"), set)


def add_switch(cap: int, default: bool = False) -> None:
    """A capability that lives in `State.switches`."""

    def set(state: State, on: bool) -> None:
        state.switches[cap] = on

    add_capability(cap, lambda state: state.switches.get(cap, default), set)


def add_attributes(
    bits: int,
    save: Callable[[State], Any],
    restore: Callable[[State, Any], None],
    client: bool = False,
) -> None:
    """What `save` returns must not change afterwards. Rows are restored in the order added."""
    (CLIENT_ATTRIBUTES if client else SERVER_ATTRIBUTES).append(Attributes(bits, save, restore))


def add_field_attributes(bits: int, *paths: str, client: bool = False) -> None:
    """Immutable values, by their dotted paths from the State."""
    for path in paths:
        *owners, field = path.split(".")
        add_attributes(bits, attrgetter(path), _field_setter(owners, field), client)


def _field_setter(owners: list[str], field: str) -> Callable[[State, Any], None]:
    return lambda state, value: setattr(reduce(getattr, owners, state), field, value)


def add_block_attributes(bits: int, block: str, *fields: str) -> None:
    """Some fields of one of the State's blocks, or of `dynamic`."""

    def save(state: State) -> Any:
        return getattr(state, block)

    def restore(state: State, saved: Any) -> None:
        if (now := getattr(state, block)) is not saved:
            values = {field: getattr(saved, field) for field in fields}
            if block == "dynamic":
                state.change_dynamic(**values)
            else:
                setattr(state, block, now.changed(**values))

    add_attributes(bits, save, restore)


def add_capability_attributes(bits: int, *caps: int) -> None:
    """Capabilities that a group saves as well as GL_ENABLE_BIT. They may be added later."""
    add_attributes(bits, lambda state: save_capabilities(state, caps), restore_capabilities)


def save_capabilities(state: State, caps: Iterable[int]) -> list[tuple[Capability, bool]]:
    return [(row := CAPABILITIES[cap], row.get(state)) for cap in caps]


def restore_capabilities(state: State, saved: list[tuple[Capability, bool]]) -> None:
    for row, on in saved:
        if row.get(state) != on:
            row.set(state, on)


def answer(value: Value, dtype: Any, out: Data) -> Any:
    """Converts a value as the glGet* of that type does. `np.uint8` stands for GLboolean."""
    items = value if isinstance(value, Sequence) else (value,)
    numbers = [from_enum(item) if isinstance(item, Enum) else item for item in items]
    if dtype is np.uint8:
        numbers = [number != 0 for number in numbers]
    elif np.dtype(dtype).kind == "f":
        with np.errstate(over="ignore"):
            numbers = np.array(numbers, np.float64).astype(dtype).tolist()
    else:
        if isinstance(value, Normalized):
            numbers = [clamped(number, -1.0, 1.0) * (2**31 - 1) for number in numbers]
        limits = np.iinfo(dtype)
        numbers = [clamped(rounded(number), limits.min, limits.max) for number in numbers]
    return deliver(numbers, dtype, out)
