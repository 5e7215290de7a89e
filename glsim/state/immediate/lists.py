"""Display lists, as they are kept."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from glsim.errors import OutOfMemory
from glsim.state.names import MAX_NAMES_PER_CALL

MAX_LIST_NESTING = 64


class Step(NamedTuple):
    name: str  # of the call that it stands for
    in_primitive: bool
    run: Callable[..., object]  # takes the State, and then `arguments`
    arguments: tuple[Any, ...] = ()


@dataclass(slots=True, eq=False)
class DisplayLists:
    steps: dict[int, list[Step]] = field(default_factory=dict)  # by name
    labels: dict[int, str] = field(default_factory=dict)
    base: int = 0
    depth: int = 0  # how many lists are running
    _last: int = 0

    def generate(self, count: int) -> int:
        """The first of `count` consecutive names, each now an empty list."""
        if count > MAX_NAMES_PER_CALL:
            raise OutOfMemory(f"One call makes at most {MAX_NAMES_PER_CALL} names, not {count}.")
        first = name = self._last + 1
        while name < first + count:
            if name in self.steps:
                first = name + 1
            name += 1
        self._last = name - 1
        self.steps.update(dict.fromkeys(range(first, name), _EMPTY))
        return first

    def delete(self, names: range) -> None:
        for name in names if len(names) < len(self.steps) else list(self.steps):
            if name in names:
                self.steps.pop(name, None)
                self.labels.pop(name, None)


_EMPTY: list[Step] = []
