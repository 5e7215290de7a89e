"""The contents of buffers and images."""

from weakref import WeakKeyDictionary

import numpy as np

from glsim.pipeline.storage import Buffer, Image, Words


class Storage:
    """A handle's contents are its `initial` until the first write, and go when the handle does."""

    def __init__(self) -> None:
        self._buffers: WeakKeyDictionary[Buffer, bytearray] = WeakKeyDictionary()
        self._images: WeakKeyDictionary[Image, Words] = WeakKeyDictionary()

    def data(self, buffer: Buffer) -> bytes | bytearray:
        return self._buffers.get(buffer, buffer.initial)

    def writable_data(self, buffer: Buffer) -> bytearray:
        if buffer not in self._buffers:
            self._buffers[buffer] = bytearray(buffer.initial)
        return self._buffers[buffer]

    def texels(self, image: Image) -> Words:
        if image.initial is None or image in self._images:
            return self.writable_texels(image)
        return image.initial

    def writable_texels(self, image: Image) -> Words:
        if image not in self._images:
            texels = self._images[image] = np.zeros(image.shape, np.uint32)
            if image.initial is not None:
                texels[...] = image.initial
        return self._images[image]

    def clear(self) -> None:
        self._buffers.clear()
        self._images.clear()
