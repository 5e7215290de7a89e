"""Bounded caches."""


def remember[K, V](memo: dict[K, V], key: K, value: V, limit: int = 16384) -> V:
    """Stores a value. A full memo first drops its older half, so a hit needs no bookkeeping."""
    if len(memo) >= limit:
        for old in list(memo)[: limit // 2]:
            del memo[old]
    memo[key] = value
    return value
