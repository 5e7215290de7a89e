"""The settings and maps of the pixel transfer."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from glsim.errors import InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import INT_MAX, check_range, choose, clamped, constant, rounded, to_enum
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_numbers, deliver
from glsim.gl.pixel_buffers import pack_destination, packs_to_buffer, unpack_source
from glsim.gl.tables import add_attributes, add_constants, add_queries
from glsim.pipeline import formats
from glsim.state.machine import State
from glsim.state.pixels.transfer import PixelMap, Transfer

MAX_MAP_SIZE = 65536

_CONVERSIONS: dict[object, Any] = {
    bool: lambda value: value != 0,
    int: lambda value: clamped(rounded(value), -INT_MAX - 1, INT_MAX),
    float: lambda value: formats.to_floats(np.array(value)).item(),
}
_FIELDS = {constant(each.name.upper()): each for each in fields(Transfer) if each.name != "maps"}


def _set_transfer(state: State, pname: int, param: float) -> None:
    field = choose(_FIELDS, pname, "pname")
    change = {field.name: _CONVERSIONS[field.type](param)}
    state.pixels.transfer = replace(state.pixels.transfer, **change)


glPixelTransferf = entry("glPixelTransferf", listable=True)(_set_transfer)
glPixelTransferi = entry("glPixelTransferi", listable=True)(_set_transfer)


def _set_map(which: PixelMap, table: formats.Numbers, state: State) -> None:
    transfer = state.pixels.transfer
    state.pixels.transfer = replace(transfer, maps={**transfer.maps, which: table})


class _Maps:
    def __init__(self, dtype: Any) -> None:
        self.dtype = np.dtype(dtype)
        self.one = 1 if self.dtype.kind == "f" else int(np.iinfo(dtype).max)  # as a colour

    def set(self, state: State, map: int, mapsize: int, values: Data) -> None:
        self.record(state, map, mapsize, values)(state)

    def record(self, state: State, map: int, mapsize: int, values: Data) -> Callable[[State], None]:
        which = to_enum(PixelMap, map, "map")
        check_range(mapsize, 1, MAX_MAP_SIZE, "mapsize")
        if which.takes_indices and mapsize.bit_count() != 1:
            raise InvalidValue(f"`mapsize` is {mapsize}, but GL_{which.name} needs a power of two.")
        values = unpack_source(state, values, mapsize * self.dtype.itemsize, self.dtype.itemsize)
        table = formats.to_floats(as_numbers(values, "values", mapsize, self.dtype), np.float64)
        if not which.gives_indices:
            table = formats.clamp(table / self.one)
        elif which is PixelMap.PIXEL_MAP_S_TO_S:
            table = np.rint(np.clip(np.nan_to_num(table), -(2.0**32), 2.0**32))
        return partial(_set_map, which, table)

    def get(self, state: State, map: int, values: Data = None) -> Any:
        """Fills and returns `values`. Without it, returns a number, or an array of several."""
        which = to_enum(PixelMap, map, "map")
        table = state.pixels.transfer.maps[which]
        if self.dtype.kind != "f":
            table = formats.to_fixed(table / self.one if which.gives_indices else table, self.one)
        if not packs_to_buffer(state):
            return deliver(table.tolist(), self.dtype, values, "values")
        size = self.dtype.itemsize
        with pack_destination(state, values, len(table) * size, size) as memory:
            memory.view(self.dtype)[:] = table
        return None


_FLOATS, _INTS, _SHORTS = _Maps(np.float32), _Maps(np.uint32), _Maps(np.uint16)
glPixelMapfv = entry("glPixelMapfv", listable=True, record=_FLOATS.record)(_FLOATS.set)
glPixelMapuiv = entry("glPixelMapuiv", listable=True, record=_INTS.record)(_INTS.set)
glPixelMapusv = entry("glPixelMapusv", listable=True, record=_SHORTS.record)(_SHORTS.set)
glGetPixelMapfv = entry("glGetPixelMapfv")(_FLOATS.get)
glGetPixelMapuiv = entry("glGetPixelMapuiv")(_INTS.get)
glGetPixelMapusv = entry("glGetPixelMapusv")(_SHORTS.get)


def _restore(state: State, saved: Transfer) -> None:
    """No attribute group holds the maps."""
    maps = state.pixels.transfer.maps
    state.pixels.transfer = saved if saved.maps is maps else replace(saved, maps=maps)


def _map_size(which: PixelMap, state: State) -> int:
    return len(state.pixels.transfer.maps[which])


add_attributes(c.GL_PIXEL_MODE_BIT, attrgetter("pixels.transfer"), _restore)
add_queries({pname: attrgetter(f"pixels.transfer.{each.name}") for pname, each in _FIELDS.items()})
add_queries({constant(f"{each.name}_SIZE"): partial(_map_size, each) for each in PixelMap})
add_constants({c.GL_MAX_PIXEL_MAP_TABLE: MAX_MAP_SIZE})
