"""The handlers behind the many spellings of the per-vertex calls.

An object stands for an attribute and a C type, and each of its methods for one list of parameters.
The five that make up most of a program's calls spell out the usual case of `add_vertex` or
`set_floats`, because calling those would add a third to their time.
"""

from collections.abc import Sequence
from struct import Struct
from struct import error as StructError
from typing import Any

import numpy as np

from glsim.errors import InvalidEnum
from glsim.gl import constants as c
from glsim.gl.checks import choose, enum_name
from glsim.gl.entry import Decorator, entry
from glsim.gl.memory import Address, Data, as_numbers
from glsim.glsl.limits import MAX_TEXTURE_COORDS
from glsim.state.dispatch import Effect
from glsim.state.immediate.current import (
    add_position,
    add_vertex,
    outside_block,
    pack,
    pack_large,
    set_current,
    set_floats,
)
from glsim.state.machine import State
from glsim.state.vertex_arrays import COLOR, NORMAL, POSITION, SECONDARY_COLOR, TEXTURE_COORDINATE

_DTYPES = {"b": "i1", "ub": "u1", "s": "i2", "us": "u2", "i": "i4", "ui": "u4", "f": "f", "d": "d"}
_NORMALIZED = (NORMAL, COLOR, SECONDARY_COLOR)
_PACKED_IS_SIGNED = {c.GL_INT_2_10_10_10_REV: True, c.GL_UNSIGNED_INT_2_10_10_10_REV: False}


def vertex_entry(name: str) -> Decorator:
    return entry(f"gl{name}", listable=True, in_primitive=True, effect=Effect.VERTEX)


def unpack_word(word: int, type: int, size: int, normalized: bool) -> list[float]:
    """The first `size` components of a value of 10, 10, 10 and 2 bits."""
    signed = choose(_PACKED_IS_SIGNED, type, "type")
    values: list[float] = []
    for position, bits in enumerate((10, 10, 10, 2)[:size]):
        largest = (1 << bits - signed) - 1
        field = word >> 10 * position & (1 << bits) - 1
        field -= (field > largest) << bits
        values.append(max(field / largest, -1.0) if normalized else field)
    return values


def texture_unit(value: int, argument: str) -> int:
    if not 0 <= value - c.GL_TEXTURE0 < MAX_TEXTURE_COORDS:
        last = f"GL_TEXTURE{MAX_TEXTURE_COORDS - 1}"
        raise InvalidEnum(f"`{argument}` cannot be {enum_name(value)}. Use GL_TEXTURE0 to {last}.")
    return value - c.GL_TEXTURE0


def vertex_2(state: State, x: float, y: float) -> None:
    stream = state.immediate.stream
    if not stream.is_open:
        raise outside_block()
    try:
        stream.positions.append(pack(x, y, 0.0, 1.0))
    except OverflowError:
        add_vertex(state, x, y)


def vertex_3(state: State, x: float, y: float, z: float) -> None:
    stream = state.immediate.stream
    if not stream.is_open:
        raise outside_block()
    try:
        stream.positions.append(pack(x, y, z, 1.0))
    except OverflowError:
        add_vertex(state, x, y, z)


def vertex_4(state: State, x: float, y: float, z: float, w: float) -> None:
    add_vertex(state, x, y, z, w)


class Spelling:
    """`size` components of the C type that `suffix` names, for the attribute at `location`."""

    __slots__ = ("dtype", "fractions", "is_float", "layout", "location", "rest", "size")

    def __init__(self, location: int, size: int, suffix: str = "f") -> None:
        self.location, self.size, self.dtype = location, size, np.dtype(_DTYPES[suffix])
        self.is_float = self.dtype.kind == "f"
        self.layout, self.rest = Struct(f"{size}{self.dtype.char}"), (0.0, 0.0, 0.0, 1.0)[size:]
        self.fractions = None  # the lowest and highest integers, where the highest stands for 1
        if location in _NORMALIZED and not self.is_float:
            self.fractions = (np.iinfo(self.dtype).min, np.iinfo(self.dtype).max)

    def rgb(self, state: State, red: float, green: float, blue: float) -> None:
        stream = state.immediate.stream
        try:
            value = stream.tracks[self.location][len(stream.positions)] = pack(
                red, green, blue, 1.0
            )
            state.current_values[self.location] = value
        except (KeyError, OverflowError):
            set_floats(state, self.location, red, green, blue, 1.0)

    def rgba(self, state: State, red: float, green: float, blue: float, alpha: float) -> None:
        set_floats(state, self.location, red, green, blue, alpha)

    def integer_rgb(self, state: State, red: int, green: int, blue: int) -> None:
        set_floats(state, self.location, *self._normalized((red, green, blue)))

    def integer_rgba(self, state: State, red: int, green: int, blue: int, alpha: int) -> None:
        set_floats(state, self.location, *self._normalized((red, green, blue, alpha)))

    def normal(self, state: State, nx: float, ny: float, nz: float) -> None:
        stream = state.immediate.stream
        try:
            value = stream.tracks[NORMAL][len(stream.positions)] = pack(nx, ny, nz, 1.0)
            state.current_values[NORMAL] = value
        except (KeyError, OverflowError):
            set_floats(state, NORMAL, nx, ny, nz, 1.0)

    def integer_normal(self, state: State, nx: int, ny: int, nz: int) -> None:
        set_floats(state, NORMAL, *self._normalized((nx, ny, nz)))

    def s(self, state: State, s: float) -> None:
        set_floats(state, TEXTURE_COORDINATE, s)

    def st(self, state: State, s: float, t: float) -> None:
        stream = state.immediate.stream
        try:
            value = stream.tracks[TEXTURE_COORDINATE][len(stream.positions)] = pack(s, t, 0.0, 1.0)
            state.current_values[TEXTURE_COORDINATE] = value
        except (KeyError, OverflowError):
            set_floats(state, TEXTURE_COORDINATE, s, t, 0.0, 1.0)

    def str_(self, state: State, s: float, t: float, r: float) -> None:
        set_floats(state, TEXTURE_COORDINATE, s, t, r)

    def strq(self, state: State, s: float, t: float, r: float, q: float) -> None:
        set_floats(state, TEXTURE_COORDINATE, s, t, r, q)

    def unit_s(self, state: State, target: int, s: float) -> None:
        set_floats(state, TEXTURE_COORDINATE + texture_unit(target, "target"), s)

    def unit_st(self, state: State, target: int, s: float, t: float) -> None:
        set_floats(state, TEXTURE_COORDINATE + texture_unit(target, "target"), s, t)

    def unit_str(self, state: State, target: int, s: float, t: float, r: float) -> None:
        set_floats(state, TEXTURE_COORDINATE + texture_unit(target, "target"), s, t, r)

    def unit_strq(self, state: State, target: int, s: float, t: float, r: float, q: float) -> None:
        set_floats(state, TEXTURE_COORDINATE + texture_unit(target, "target"), s, t, r, q)

    def coord(self, state: State, coord: float) -> None:
        set_floats(state, self.location, coord)

    def coord_vector(self, state: State, coord: Data) -> None:
        set_current(state, self.location, self._value(coord, "coord"))

    def index(self, state: State, c: float) -> None:
        set_floats(state, self.location, c)

    def index_vector(self, state: State, c: Data) -> None:
        set_current(state, self.location, self._value(c, "c"))

    def flag(self, state: State, flag: int) -> None:
        set_floats(state, self.location, float(flag != 0))

    def flag_vector(self, state: State, flag: Data) -> None:
        self.flag(state, int(as_numbers(flag, "flag", 1, self.dtype)[0]))

    def vector(self, state: State, v: Data) -> None:
        set_current(state, self.location, self._value(v, "v"))

    def unit_vector(self, state: State, target: int, v: Data) -> None:
        location = TEXTURE_COORDINATE + texture_unit(target, "target")
        set_current(state, location, self._value(v, "v"))

    def vertex_vector(self, state: State, v: Data) -> None:
        add_position(state, self._value(v, "v"))

    def packed_value(self, state: State, type: int, value: int) -> None:
        self._packed(state, self.location, type, value)

    def packed_value_vector(self, state: State, type: int, value: Data) -> None:
        self._packed(state, self.location, type, _word(value, "value"))

    def packed_color(self, state: State, type: int, color: int) -> None:
        self._packed(state, self.location, type, color)

    def packed_color_vector(self, state: State, type: int, color: Data) -> None:
        self._packed(state, self.location, type, _word(color, "color"))

    def packed_coords(self, state: State, type: int, coords: int) -> None:
        self._packed(state, self.location, type, coords)

    def packed_coords_vector(self, state: State, type: int, coords: Data) -> None:
        self._packed(state, self.location, type, _word(coords, "coords"))

    def packed_unit(self, state: State, texture: int, type: int, coords: int) -> None:
        self._packed(state, TEXTURE_COORDINATE + texture_unit(texture, "texture"), type, coords)

    def packed_unit_vector(self, state: State, texture: int, type: int, coords: Data) -> None:
        self.packed_unit(state, texture, type, _word(coords, "coords"))

    def _packed(self, state: State, location: int, type: int, word: int) -> None:
        values = unpack_word(word, type, self.size, location in _NORMALIZED)
        if location == POSITION:
            add_vertex(state, *values)
        else:
            set_floats(state, location, *values)

    def _value(self, data: Data, argument: str) -> bytes:
        """A plain sequence of the right numbers skips `as_numbers`, which costs several calls."""
        values = data.tolist() if type(data) is np.ndarray and data.ndim == 1 else data
        if type(values) is Address:
            values = values.unpack(self.layout, argument)
        if type(values) is tuple or type(values) is list:
            try:
                if self.is_float:
                    return pack(*values, *self.rest)
                return self._converted(self.layout.unpack(self.layout.pack(*values)))
            except (StructError, OverflowError):
                pass
        return self._converted(as_numbers(data, argument, self.size, self.dtype).tolist())

    def _converted(self, values: Sequence[Any]) -> bytes:
        return pack_large(*(self._normalized(values) if self.fractions else values), *self.rest)

    def _normalized(self, values: Sequence[int]) -> list[float]:
        """Integers wrap, as in C, and then become what an array of their type gives."""
        assert self.fractions
        low, high = self.fractions
        if low:
            return [max(((each - low & high - low) + low) / high, -1.0) for each in values]
        return [(each & high) / high for each in values]


def _word(data: Data, argument: str) -> int:
    return int(as_numbers(data, argument, 1, np.uint32)[0])
