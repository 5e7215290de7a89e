"""Name spaces of objects."""

from glsim.errors import OutOfMemory

MAX_NAMES_PER_CALL = 1 << 20


class Names[T]:
    """A name is reserved by glGen*, and gets its object when it is first bound."""

    __slots__ = ("_last", "labels", "noun", "objects", "reserved")

    def __init__(self, noun: str) -> None:
        self.noun = noun
        self.objects: dict[int, T] = {}
        self.reserved: set[int] = set()
        self.labels: dict[int, str] = {}
        self._last = 0

    def generate(self, count: int) -> list[int]:
        """Deleted names are not given out again, so a stale one is an error and not an alias."""
        if count > MAX_NAMES_PER_CALL:
            raise OutOfMemory(f"One call makes at most {MAX_NAMES_PER_CALL} names, not {count}.")
        names: list[int] = []
        while len(names) < count:
            self._last += 1
            if self._last not in self.reserved:
                names.append(self._last)
        self.reserved.update(names)
        return names

    def add(self, name: int, item: T) -> T:
        self.reserved.add(name)
        self.objects[name] = item
        return item

    def remove(self, name: int) -> T | None:
        self.reserved.discard(name)
        self.labels.pop(name, None)
        return self.objects.pop(name, None)
