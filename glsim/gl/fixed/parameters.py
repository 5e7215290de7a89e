"""What the families like glLightf, glLighti, glLightfv and glLightiv have in common."""

import math
from enum import Enum
from operator import attrgetter
from struct import Struct, error
from typing import Any

import numpy as np

from glsim.errors import InvalidEnum, InvalidOperation, InvalidValue
from glsim.gl.checks import INT_MAX, enum_name, rounded, to_enum
from glsim.gl.memory import Data, as_numbers
from glsim.gl.tables import add_attributes, add_capability
from glsim.glsl.limits import MAX_TEXTURE_UNITS
from glsim.state.fixed.switches import Switches
from glsim.state.machine import State


class Spelling:
    """Reads a call's last argument, for one C type. A family's handlers are its methods."""

    def __init__(self, dtype: type, is_vector: bool = True) -> None:
        self.dtype, self.is_vector = dtype, is_vector
        self._native: np.dtype[Any] = np.dtype(dtype)
        self._structs = {count: Struct(f"{count}{self._native.char}") for count in (1, 3, 4, 16)}

    def numbers(
        self, pname: int, given: Data, count: int, name: str = "params"
    ) -> tuple[float, ...]:
        if not self.is_vector:
            if count > 1:
                raise InvalidEnum(
                    f"{enum_name(pname)} has {count} values. Use the function that ends in v."
                )
            return (given,)
        layout, kind = self._structs[count], type(given)
        try:  # the usual forms, without numpy's overhead
            if kind is np.ndarray and given.dtype is self._native:
                return layout.unpack(given)
            if kind is tuple or kind is list:
                return layout.unpack(layout.pack(*given))
        except (error, OverflowError, TypeError, ValueError):
            pass
        return tuple(as_numbers(given, name, count, self.dtype).tolist())

    def color(self, pname: int, given: Data) -> tuple[float, ...]:
        """Integers span −1 to 1. PyOpenGL lets a script leave alpha out, and here it is then 1."""
        is_rgb = type(given) in (tuple, list) and len(given) == 3
        color = self.numbers(pname, given, 3 if is_rgb else 4)
        if self.dtype is np.int32:
            color = tuple(max(value / INT_MAX, -1.0) for value in color)
        return (*color, 1.0) if is_rgb else color

    def number(
        self, pname: int, given: Data, lowest: float = -math.inf, highest: float = math.inf
    ) -> float:
        (value,) = self.numbers(pname, given, 1)
        if not lowest <= value <= highest:
            rule = (
                f"from {lowest:g} to {highest:g}" if highest < math.inf else f"at least {lowest:g}"
            )
            raise InvalidValue(f"{enum_name(pname)} is {value:g}, but must be {rule}.")
        return float(value)

    def integer(self, pname: int, given: Data) -> int:
        return rounded(self.numbers(pname, given, 1)[0])

    def enum[E: Enum](self, kind: type[E], pname: int, given: Data) -> E:
        return to_enum(kind, self.integer(pname, given), enum_name(pname))


def active_unit(state: State) -> int:
    if (unit := state.textures.active) >= MAX_TEXTURE_UNITS:
        raise InvalidOperation(
            f"GL_TEXTURE{unit} is active, but fixed function has only {MAX_TEXTURE_UNITS} units."
        )
    return unit


def switch(state: State, **changes: int) -> None:
    state.fixed.switches = state.fixed.switches.changed(**changes)


def add_fixed_switch(cap: int, field: str) -> None:
    """A capability that is a flag of `Switches`."""

    def set(state: State, on: bool) -> None:
        state.fixed.switches = state.fixed.switches.changed(**{field: on})

    add_capability(cap, attrgetter(f"fixed.switches.{field}"), set)


def with_bit(mask: int, bit: int, on: bool) -> int:
    return mask & ~(1 << bit) | on << bit


def add_unit_capability(cap: int, field: str, bit: int, bits_per_unit: int) -> None:
    """A capability of the active texture unit, in a mask of `Switches`."""

    def get(state: State) -> bool:
        mask = getattr(state.fixed.switches, field)
        return bool(mask >> state.textures.active * bits_per_unit + bit & 1)

    def set(state: State, on: bool) -> None:
        if on != get(state):  # so turning everything off on every unit is no error
            mask = getattr(state.fixed.switches, field)
            switch(state, **{field: with_bit(mask, active_unit(state) * bits_per_unit + bit, on)})

    add_capability(cap, get, set, in_enable_bit=False)


def add_switch_attributes(bits: int, *fields: str) -> None:
    def restore(state: State, saved: Switches) -> None:
        if state.fixed.switches is not saved:
            switch(state, **{field: getattr(saved, field) for field in fields})

    add_attributes(bits, attrgetter("fixed.switches"), restore)
