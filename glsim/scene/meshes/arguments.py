"""Checks of the arguments that the classes of this package share."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import fields
from enum import Enum
from functools import cache
from typing import Any, get_args, get_type_hints

from glsim.gl import constants
from glsim.pipeline.block import Block
from glsim.pipeline.geometry import Topology

type Choice[E] = E | str | int  # a member, its name in lower case, or GL's constant of that name

PRIMITIVES = tuple(each for each in Topology if each <= Topology.TRIANGLE_FAN)


def choose[E: Enum](choices: Iterable[E], value: object, argument: str) -> E:
    # Iterating over a flag's class would leave out the members that are not single bits.
    members: list[E] = list(getattr(choices, "__members__", {}).values() or choices)
    for member in members:
        constant = getattr(constants, f"GL_{member.name}", None)
        is_spelled = isinstance(value, str) and value == member.name.lower()
        is_number = isinstance(value, int) and not isinstance(value, Enum | bool)
        if value is member or is_spelled or (is_number and value == constant):
            return member
    names = ", ".join(repr(member.name.lower()) for member in members)
    raise ValueError(f"`{argument}` is {value!r}, but must be one of {names}.")


def whole_number(value: Any, argument: str, lowest: int, highest: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"`{argument}` must be an integer, not {type(value).__name__}.") from None
    if not lowest <= number <= highest:
        raise ValueError(f"`{argument}` is {number:,}, but must be from {lowest} to {highest:,}.")
    return number


def canonical[B: Block](kind: type[B], block: object, argument: str) -> B:
    """The one object that GL calls would reach for these values, however they were spelled."""
    if not isinstance(block, kind):
        raise TypeError(f"`{argument}` must be a {kind.__name__}, not {type(block).__name__}.")
    values = {}
    for field in fields(kind):
        value, hint = getattr(block, field.name), _hints(kind)[field.name]
        values[field.name] = _field(hint, value, field.default, f"{argument}.{field.name}")
    return kind.of(**values)


_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _field(hint: Any, value: object, default: Any, argument: str) -> object:
    if get_args(hint):  # an enum or None
        return None if value is None else choose(get_args(hint)[0], value, argument)
    if issubclass(hint, Block):
        return canonical(hint, value, argument)
    if issubclass(hint, Enum):
        return choose(hint, value, argument)
    if hint is int:  # a mask, which starts with all of its bits
        return whole_number(value, argument, 0, default)
    if value not in (False, True):
        raise TypeError(f"`{argument}` is {value!r}, but must be True or False.")
    return bool(value)
