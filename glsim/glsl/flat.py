"""The front end's objects as lists that JSON can hold, and back.

Each object is one row, after the rows of its parts. A scalar is its own row, and any other row is
a number for its class and the numbers of its parts' rows. So what was shared stays shared, which
gives the IR's values their meaning. The fields come from the classes themselves.
"""

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from enum import Enum
from importlib import import_module
from itertools import batched, chain
from typing import Any

type Flat = list[list[Any]]  # the names of the classes, then the rows
type _Parts = Callable[[Any], Iterable[object]]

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
    classes: dict[type, tuple[int, _Parts | None]] = {}
    rows: list[Any] = []
    numbers: dict[int, int] = {}  # by id
    alive = []  # so that no id is reused

    def add(value: object) -> int:
        number = numbers.get(id(value))
        if number is None:
            kind = type(value)
            if kind not in classes:
                classes[kind] = len(classes), _parts_of(kind)
            index, parts = classes[kind]
            row = value if parts is None else [index, *map(add, parts(value))]
            number = numbers[id(value)] = len(rows)
            rows.append(row)
            alive.append(value)
        return number

    add(root)
    names = [parts and f"{kind.__module__}:{kind.__name__}" for kind, (_, parts) in classes.items()]
    return [names, rows]


def unflatten(flat: Flat) -> Any:
    """It makes nothing but containers, and the front end's own records and enums."""
    names, rows = flat
    makers = [name and _maker(*name.split(":")) for name in names]
    values: list[Any] = []
    get = values.__getitem__
    for row in rows:
        values.append(makers[row[0]](*map(get, row[1:])) if type(row) is list else row)
    return values[-1]


def _parts_of(kind: type[Any]) -> _Parts | None:
    """None for a scalar."""
    if issubclass(kind, Enum):
        return lambda member: [member.name]
    if issubclass(kind, int | float | str | None):
        return None
    if issubclass(kind, bytes):
        return lambda data: [data.hex()]
    if issubclass(kind, dict):
        return lambda items: chain.from_iterable(items.items())
    if issubclass(kind, tuple | list | set | frozenset):
        return iter
    names = [field.name for field in fields(kind)]
    return lambda record: [getattr(record, name) for name in names]


def _maker(module: str, name: str) -> Callable[..., object]:
    if module == "builtins":
        return _CONTAINERS[name]
    kind: Any = getattr(import_module(module), name) if module.startswith(_PACKAGE) else None
    if isinstance(kind, type) and kind.__module__ == module:
        if issubclass(kind, Enum):
            return kind.__members__.__getitem__
        if is_dataclass(kind) or hasattr(kind, "_fields"):
            return kind
    raise ValueError(f"{module}:{name} is not one of the front end's records")
