"""Caches that cost a plain dictionary lookup, so that `map` can run over a column of draws."""

from collections.abc import Callable
from weakref import WeakKeyDictionary


class Memo[Key, Result](dict[Key, Result]):
    """Computes what is missing."""

    def __init__(self, compute: Callable[[Key], Result]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Result:
        result = self[key] = self._compute(key)
        return result


class WeakMemo[Key, Result]:
    """A function that remembers each result while its argument lives, so the result must not
    refer to the argument."""

    def __init__(self, compute: Callable[[Key], Result]) -> None:
        self._compute = compute
        self._results: WeakKeyDictionary[Key, Result] = WeakKeyDictionary()

    def __call__(self, key: Key) -> Result:
        try:
            return self._results[key]
        except KeyError:
            result = self._results[key] = self._compute(key)
            return result

    def clear(self) -> None:
        self._results.clear()
