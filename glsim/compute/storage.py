"""Where the contents of each buffer and image are.

The host has every buffer, and every image that was never drawn to. The heaps are caches of those.
An image that is drawn to lives in a device buffer of its own, its surface, and is copied to the
heap when it is next sampled.
"""

from collections.abc import Iterable
from weakref import WeakKeyDictionary, WeakSet

import moderngl
import numpy as np

from glsim.compute.device import Device
from glsim.compute.heap import Heap, Slot
from glsim.pipeline.commands import CopyImage
from glsim.pipeline.storage import Box, Buffer, Image, Words

_KEPT_RANGES = 4096


class Buffers:
    def __init__(self, device: Device) -> None:
        self._device = device
        self.heap = Heap(device)
        self._slots: WeakKeyDictionary[Buffer, Slot] = WeakKeyDictionary()
        self._edited: WeakKeyDictionary[Buffer, bytearray] = WeakKeyDictionary()
        self._ranges: WeakKeyDictionary[Buffer, dict[tuple[int, int, int], tuple[int, int]]]
        self._ranges = WeakKeyDictionary()

    def address(self, buffer: Buffer) -> int:
        """In bytes, in the heap."""
        slot = self._slots.get(buffer)
        if slot is None:
            slot = self._slots[buffer] = self.heap.allocate(len(buffer.initial))
            self._upload(self._edited.get(buffer, buffer.initial), slot.address)
        return slot.address

    def write(self, buffer: Buffer, offset: int, data: bytes) -> None:
        if buffer not in self._edited:
            self._edited[buffer] = bytearray(buffer.initial)
        self._edited[buffer][offset : offset + len(data)] = data
        self._ranges.pop(buffer, None)
        if slot := self._slots.get(buffer):
            self._upload(data, slot.address + offset)

    def index_range(self, buffer: Buffer, offset: int, size: int, count: int) -> tuple[int, int]:
        """The lowest and highest of `count` indices."""
        ranges = self._ranges.setdefault(buffer, {})
        key = (offset, size, count)
        if key not in ranges:
            if len(ranges) == _KEPT_RANGES:
                ranges.clear()
            data = self._edited.get(buffer, buffer.initial)
            indices = np.frombuffer(data, f"<u{size}", count, offset)
            ranges[key] = (int(indices.min()), int(indices.max()))
        return ranges[key]

    def empty_heap(self) -> None:
        self._slots.clear()

    def _upload(self, data: bytes | bytearray, address: int) -> None:
        self.heap.buffer.write(data, address)
        self._device.statistics.uploaded_bytes += len(data)


class Images:
    def __init__(self, device: Device) -> None:
        self._device = device
        self.heap = Heap(device)
        self._slots: WeakKeyDictionary[Image, Slot] = WeakKeyDictionary()
        self._edited: WeakKeyDictionary[Image, Words] = WeakKeyDictionary()
        self._surfaces: WeakKeyDictionary[Image, moderngl.Buffer] = WeakKeyDictionary()
        self.stale: WeakSet[Image] = WeakSet()  # drawn to since they were copied to the heap

    def address(self, image: Image) -> int:
        """In words, in the heap."""
        slot = self._slots.get(image)
        if slot is None:
            slot = self._slots[image] = self.heap.allocate(_byte_size(image))
            if image in self._surfaces:
                self._copy_to_heap(image)
            else:
                self._upload(self.heap.buffer, slot.address, self._on_host(image))
        return slot.address // 4

    def refresh(self, images: Iterable[Image]) -> None:
        for image in images:
            if image in self.stale:
                self._copy_to_heap(image)

    def surface(self, image: Image, *, keep: bool = True) -> moderngl.Buffer:
        """The buffer to draw to. Without `keep`, the caller is about to overwrite all of it."""
        surface = self._surfaces.get(image)
        if surface is None:
            surface = self._device.allocate(_byte_size(image))
            if keep and image.initial is None and image not in self._edited:
                self._device.fill(surface, (0,))
            elif keep:
                self._upload(surface, 0, self._on_host(image))
            self._surfaces[image] = surface
            self._edited.pop(image, None)
        if image in self._slots:
            self.stale.add(image)
        return surface

    def write(self, image: Image, box: Box, texels: Words) -> None:
        if image in self._surfaces:
            self._upload_box(self.surface(image), 0, image, box, texels)
            return
        if image not in self._edited:
            self._edited[image] = self._on_host(image).copy()
        self._edited[image][box.slices] = texels
        if slot := self._slots.get(image):
            self._upload_box(self.heap.buffer, slot.address, image, box, texels)

    def copy(self, command: CopyImage) -> None:
        source, source_layer, destination, destination_layer, layers = command
        layer = _byte_size(source) // source.depth
        self._device.copy(
            self.surface(source),
            self.surface(destination, keep=layers < destination.depth),
            layers * layer,
            destination_layer * layer,
            source_layer * layer,
        )

    def read(self, image: Image, box: Box) -> Words:
        if image not in self._surfaces:
            return self._on_host(image)[box.slices].copy()
        # One read takes the box's whole rows or, if it has several layers, its whole layers.
        y, rows = (box.y, box.height) if box.depth == 1 else (0, image.height)
        pitch = image.width * image.words
        first = (box.z * image.height + y) * pitch
        words = self._device.read(self._surfaces[image], first, box.depth * rows * pitch)
        texels = words.reshape(box.depth, rows, image.width, -1)
        return np.ascontiguousarray(texels[box._replace(y=box.y - y, z=0).slices])

    def evict(self, image: Image) -> None:
        if image in self._surfaces:
            self._edited[image] = self.read(image, Box.whole(image))
            del self._surfaces[image]
        self._slots.pop(image, None)
        self.stale.discard(image)

    def empty_heap(self) -> None:
        self._slots.clear()
        self.stale.clear()

    def surface_bytes(self) -> int:
        return sum(map(_byte_size, self._surfaces))

    def _on_host(self, image: Image) -> Words:
        texels = self._edited.get(image, image.initial)
        return np.zeros(image.shape, np.uint32) if texels is None else texels

    def _copy_to_heap(self, image: Image) -> None:
        surface = self._surfaces[image]
        self._device.copy(surface, self.heap.buffer, surface.size, self._slots[image].address)
        self.stale.discard(image)

    def _upload_box(
        self, buffer: moderngl.Buffer, address: int, image: Image, box: Box, texels: Words
    ) -> None:
        rows_at_once = box.height if box.width == image.width else 1
        for z in range(box.depth):
            for y in range(0, box.height, rows_at_once):
                first = ((box.z + z) * image.height + box.y + y) * image.width + box.x
                offset = 4 * image.words * first
                self._upload(buffer, address + offset, texels[z, y : y + rows_at_once])

    def _upload(self, buffer: moderngl.Buffer, address: int, texels: Words) -> None:
        buffer.write(np.ascontiguousarray(texels), address)
        self._device.statistics.uploaded_bytes += texels.nbytes


def _byte_size(image: Image) -> int:
    return 4 * image.words * image.width * image.height * image.depth
