"""Buffer objects, and the client's memory where it stands in for one."""

import ctypes
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol
from weakref import WeakSet

import numpy as np

from glsim.pipeline.commands import WriteBuffer
from glsim.pipeline.packing import Bytes
from glsim.pipeline.storage import Buffer
from glsim.state.queue import Queue


class Reader(Protocol):
    """Something that remembers what it derived from a buffer."""

    def storage_changed(self) -> None: ...

    def contents_changed(self, buffer: "BufferObject", offset: int, size: int) -> None: ...

    def buffer_deleted(self) -> None: ...


class Mapping(NamedTuple):
    offset: int
    memory: Bytes  # a copy of the range, which the client reads and writes
    access: int


@dataclass(slots=True, eq=False)
class BufferObject:
    """Writes become commands only once something has asked for the `storage`. So those to a
    uniform buffer, which only the host reads, never come between the draws of a batch."""

    name: int
    usage: int
    data_store: Buffer = field(default_factory=lambda: Buffer(b""))
    contents: bytes | bytearray = b""  # the host's copy, shared with the store until written
    unsent_bytes: int = 0  # written to the host's copy alone
    mapping: Mapping | None = None
    readers: WeakSet[Reader] = field(default_factory=WeakSet)
    _frozen: Buffer | None = None
    _is_lent: bool = False

    @property
    def storage(self) -> Buffer:
        """For commands. It follows every write until the buffer gets new data."""
        if self.unsent_bytes:
            self.contents, self.unsent_bytes = bytes(self.contents), 0
            self.data_store = Buffer(self.contents)
        self._is_lent = True
        return self.data_store

    def frozen(self) -> Buffer:
        """Storage with the present contents, which later writes do not reach."""
        if self._frozen is None:
            self._frozen = Buffer(bytes(self.contents))
        return self._frozen

    def replace(self, data: bytes, queue: Queue) -> None:
        """Draws that are waiting keep the old storage."""
        old_size = len(self.contents)
        self.data_store, self.contents, self._frozen = Buffer(data), data, None
        self.unsent_bytes, self._is_lent = 0, False
        self.set_mapping(None)
        queue.charge(old_size)

    def write(self, offset: int, data: bytes, queue: Queue) -> None:
        if not data:
            return
        if isinstance(self.contents, bytes):
            self.contents = bytearray(self.contents)
        self.contents[offset : offset + len(data)] = data
        self._frozen = None
        if self.readers:
            for reader in self.readers:
                reader.contents_changed(self, offset, len(data))
        if self._is_lent:
            queue.add(WriteBuffer(self.data_store, offset, data), len(data))
        else:
            self.unsent_bytes += len(data)

    def read(self, offset: int, size: int) -> Bytes:
        """A view of the host's copy."""
        return np.frombuffer(self.contents, np.uint8, size, offset)

    def set_mapping(self, mapping: Mapping | None) -> None:
        self.mapping = mapping
        for reader in self.readers:
            reader.storage_changed()

    def delete(self, queue: Queue) -> None:
        """Vertex arrays other than the bound one may go on using the buffer."""
        self.set_mapping(None)
        for reader in list(self.readers):
            reader.buffer_deleted()
        queue.charge(len(self.contents))


class BufferRange(NamedTuple):
    buffer: BufferObject
    offset: int
    size: int  # or 0 for the whole buffer, whatever size it has when it is used


class ClientMemory:
    """An array that the client owns, and may change between draws."""

    __slots__ = ("_snapshot", "owner", "size", "start")

    def __init__(self, owner: Any, start: int, size: int | None) -> None:
        self.owner = owner  # keeps the memory alive
        self.start = start  # its address
        self.size = size  # unknown behind a pointer
        self._snapshot = Buffer(b"")

    def snapshot(self, begin: int, end: int, queue: Queue) -> Buffer:
        """Storage that holds the present bytes from `begin` to `end`, at those offsets.

        Many small draws from one large array share one copy of it.
        """
        if self._snapshot.initial[begin:end] != ctypes.string_at(self.start + begin, end - begin):
            self._snapshot = Buffer(ctypes.string_at(self.start, self.size or end))
            queue.charge(len(self._snapshot.initial))
        return self._snapshot
