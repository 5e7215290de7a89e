"""The settings and maps of the pixel transfer."""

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


class _Maps:
    def __init__(self, dtype: Any) -> None:
        self.dtype = np.dtype(dtype)
        self.one = 1 if self.dtype.kind == "f" else int(np.iinfo(dtype).max)  # as a colour

    def set(self, state: State, map: int, mapsize: int, values: Data) -> None:
        which = to_enum(PixelMap, map, "map")
        check_range(mapsize, 1, MAX_MAP_SIZE, "mapsize")
        if which.takes_indices and mapsize.bit_count() != 1:
            raise InvalidValue(f"`mapsize` is {mapsize}, but GL_{which.name} needs a power of two.")
        table = formats.to_floats(as_numbers(values, "values", mapsize, self.dtype), np.float64)
        if not which.gives_indices:
            table = formats.clamp(table / self.one)
        elif which is PixelMap.PIXEL_MAP_S_TO_S:
            table = np.rint(np.clip(np.nan_to_num(table), -(2.0**32), 2.0**32))
        transfer = state.pixels.transfer
        state.pixels.transfer = replace(transfer, maps={**transfer.maps, which: table})

    def get(self, state: State, map: int, values: Data = None) -> Any:
        """Fills and returns `values`. Without it, returns a number, or an array of several."""
        which = to_enum(PixelMap, map, "map")
        table = state.pixels.transfer.maps[which]
        if self.dtype.kind != "f":
            table = formats.to_fixed(table / self.one if which.gives_indices else table, self.one)
        return deliver(table.tolist(), self.dtype, values, "values")


glPixelMapfv = entry("glPixelMapfv", listable=True)(_Maps(np.float32).set)
glPixelMapuiv = entry("glPixelMapuiv", listable=True)(_Maps(np.uint32).set)
glPixelMapusv = entry("glPixelMapusv", listable=True)(_Maps(np.uint16).set)
glGetPixelMapfv = entry("glGetPixelMapfv")(_Maps(np.float32).get)
glGetPixelMapuiv = entry("glGetPixelMapuiv")(_Maps(np.uint32).get)
glGetPixelMapusv = entry("glGetPixelMapusv")(_Maps(np.uint16).get)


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
