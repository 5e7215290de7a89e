"""Checks of scalar arguments. An enum of the pipeline matches GL's by its members' names."""

from collections.abc import Iterable, Mapping
from enum import Enum
from functools import cache

from glsim.errors import InvalidEnum, InvalidValue
from glsim.gl import constants
from glsim.gl.registry import COMPATIBILITY_ENUMS

INT_MAX = 2**31 - 1


def constant(name: str) -> int:
    """The value of GL_`name`."""
    value: int = getattr(constants, f"GL_{name}")
    return value


@cache
def _enum_names() -> dict[int, str]:
    items = reversed(vars(constants).items())
    return {
        value: name for name, value in items if name.startswith("GL_") and "_BIT_" not in f"{name}_"
    }


def enum_name(value: int) -> str:
    """Small values have too many names to pick one."""
    if value < 0x100:
        return str(value)
    return _enum_names().get(value, f"0x{value:04X}")


def bad_enum(value: int, argument: str, choices: Iterable[int] = ()) -> InvalidEnum:
    """The error for a value that is not among `choices`."""
    names = [enum_name(choice) for choice in choices]
    is_readable = 0 < len(names) <= 8 and not any(name.isdigit() for name in names)
    hint = f" Use one of {', '.join(names)}." if is_readable else ""
    return InvalidEnum(f"`{argument}` cannot be {enum_name(value)}.{hint}")


def check_core_enum(value: int, argument: str) -> None:
    """For a call in the core profile."""
    if value in COMPATIBILITY_ENUMS:
        raise InvalidEnum(f"`{argument}` cannot be {enum_name(value)} in the core profile.")


def choose[T](table: Mapping[int, T], value: int, argument: str) -> T:
    if value not in table:
        raise bad_enum(value, argument, table)
    return table[value]


_members: dict[type, dict[int, Enum]] = {}


def to_enum[E: Enum](kind: type[E], value: int, argument: str) -> E:
    if kind not in _members:
        _members[kind] = {from_enum(member): member for member in kind}
    return choose(_members[kind], value, argument)  # type: ignore[return-value]


def from_enum(member: Enum) -> int:
    return constant(member.name)


def check_range(value: int, lowest: int, highest: int, argument: str) -> None:
    if not lowest <= value <= highest:
        raise InvalidValue(f"`{argument}` is {value}, but must be from {lowest} to {highest}.")


def check_sizes(**values: int) -> None:
    """For counts, sizes and offsets, which C takes as 32-bit integers."""
    for argument, value in values.items():
        if value < 0:
            raise InvalidValue(f"`{argument}` is {value}, but cannot be negative.")
        check_range(value, 0, INT_MAX, argument)


def clamped[N: (int, float)](value: N, lowest: N, highest: N) -> N:
    """NaN gives `lowest`."""
    return min(value, highest) if value > lowest else lowest


def rounded(value: float) -> int:
    """To the nearest 64-bit integer, with NaN as 0."""
    if isinstance(value, int):
        return value
    return round(clamped(value, -(2.0**63), 2.0**63 - 1024)) if value == value else 0
