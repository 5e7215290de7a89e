"""The front end's objects as lists that JSON can hold, and back.

Each object is one row, after the rows of its parts. A scalar is its own row, and any other row is
a number for its class and the numbers of its parts' rows. So what was shared stays shared, which
gives the IR's values their meaning. The fields come from the classes themselves.
"""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from itertools import batched, chain
from typing import Any

type Flat = list[list[Any]]  # the names of the classes, then the rows

_PACKAGE = "glsim.glsl."

_CONTAINERS: dict[str, Callable[..., object]] = {
    "tuple": lambda *items: items,
    "list": lambda *items: list(items),
    "set": lambda *items: set(items),
    "frozenset": lambda *items: frozenset(items),
    "dict": lambda *items: dict(batched(items, 2)),
    "bytes": bytes.fromhex,
}


def flatten(root: object) -> Flat:
    classes: dict[type, int] = {}
    rows: list[Any] = []
    seen: dict[object, tuple[int, object]] = {}  # with the object, whose id must not be reused

    def add(value: object) -> int:
        is_scalar = value is None or (
            isinstance(value, int | float | str) and not isinstance(value, Enum)
        )
        identity = (type(value), repr(value)) if is_scalar else id(value)
        if identity not in seen:
            if is_scalar:
                rows.append(value)
            else:
                parts = [add(part) for part in _parts(value)]
                rows.append([classes.setdefault(type(value), len(classes)), *parts])
            seen[identity] = len(rows) - 1, value
        return seen[identity][0]

    add(root)
    return [[f"{each.__module__}:{each.__name__}" for each in classes], rows]


def unflatten(flat: Flat) -> Any:
    """It makes nothing but containers, and the front end's own records and enums."""
    names, rows = flat
    makers = [_maker(*name.split(":")) for name in names]
    values: list[Any] = []
    get = values.__getitem__
    for row in rows:
        values.append(makers[row[0]](*map(get, row[1:])) if type(row) is list else row)
    return values[-1]


def _parts(value: Any) -> Iterable[object]:
    match value:
        case Enum():
            return [value.name]
        case bytes():
            return [value.hex()]
        case Mapping():
            return chain.from_iterable(value.items())
        case tuple() | list() | set() | frozenset():
            return value
    return [getattr(value, field.name) for field in fields(value)]


def _maker(module: str, name: str) -> Callable[..., object]:
    if module == "builtins":
        return _CONTAINERS[name]
    kind: Any = getattr(sys.modules[module], name)
    if isinstance(kind, type) and kind.__module__.startswith(_PACKAGE):
        if issubclass(kind, Enum):
            return kind.__members__.__getitem__
        if is_dataclass(kind) or hasattr(kind, "_fields"):
            return kind
    raise ValueError(f"{module}:{name} is not one of the front end's records")
