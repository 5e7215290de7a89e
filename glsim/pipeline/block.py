"""Small immutable pieces of state that are cheap to change and to compare."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

_interned: dict[tuple[object, ...], Any] = {}


@dataclass(frozen=True, eq=False)
class Block:
    """Blocks compare by identity: `of` and `changed` give one object for each set of values.

    They live for ever, so a block holds only enums, flags and small masks.
    """

    @classmethod
    def of(cls, **values: Any) -> Self:
        return cls(**values)._intern()

    def changed(self, **changes: Any) -> Self:
        """Memoised, because `dataclasses.replace` costs more than a whole GL call should."""
        key = tuple(changes.items())
        block: Self | None = self._transitions.get(key)
        if block is None:
            block = self._transitions[key] = replace(self, **changes)._intern()
        return block

    @cached_property
    def _transitions(self) -> dict[tuple[tuple[str, Any], ...], Any]:
        return {}

    def _intern(self) -> Self:
        key = (type(self), *(getattr(self, field.name) for field in fields(self)))
        block: Self = _interned.setdefault(key, self)
        return block
