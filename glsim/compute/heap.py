"""One device buffer that holds many objects, so that one dispatch can read any of them."""

from bisect import bisect
from collections import deque

from glsim.compute.device import Device
from glsim.compute.records import ROW
from glsim.errors import OutOfMemory

_FIRST_SIZE = 1 << 16


class HeapFull(OutOfMemory):
    """There may be room once the heap is emptied."""


class Slot:
    """Bytes of a heap, which go back to it when this is collected."""

    __slots__ = ("_freed", "address", "size")

    def __init__(self, address: int, size: int, freed: deque[tuple[int, int]]) -> None:
        self.address, self.size, self._freed = address, size, freed

    def __del__(self) -> None:
        self._freed.append((self.address, self.address + self.size))


class Heap:
    """First fit, and the buffer doubles when nothing fits. Addresses never change."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.buffer = device.allocate(_FIRST_SIZE)
        # The last row is never handed out: an unaligned read goes one word past its data.
        self._gaps = [(0, _FIRST_SIZE - ROW)]
        self._freed: deque[tuple[int, int]] = deque()  # any thread may append

    def allocate(self, size: int) -> Slot:
        size = max(size + -size % ROW, ROW)
        while self._freed:
            self._add_gap(*self._freed.popleft())
        while (address := self._take(size)) is None:
            self._grow(size)
        return Slot(address, size, self._freed)

    def _take(self, size: int) -> int | None:
        for i, (start, end) in enumerate(self._gaps):
            if end - start >= size:
                self._gaps[i : i + 1] = [(start + size, end)] if end - start > size else []
                return start
        return None

    def _add_gap(self, start: int, end: int) -> None:
        first = last = bisect(self._gaps, (start, end))
        if first > 0 and self._gaps[first - 1][1] == start:
            first -= 1
            start = self._gaps[first][0]
        if last < len(self._gaps) and self._gaps[last][0] == end:
            end = self._gaps[last][1]
            last += 1
        self._gaps[first:last] = [(start, end)]

    def _grow(self, needed: int) -> None:
        old = self.buffer
        size = min(max(2 * old.size, old.size + needed), self._device.max_buffer_bytes)
        if size == old.size:
            raise HeapFull(
                f"One draw's buffers, or its textures, need more than the {size:,} bytes that "
                f"{self._device.name} lets a kernel read."
            )
        try:
            self.buffer = self._device.allocate(size)
        except OutOfMemory as error:
            raise HeapFull(str(error)) from None
        self._device.copy(old, self.buffer, old.size)
        self._add_gap(old.size - ROW, size - ROW)
