"""The contents of buffers and images, and the conversions between texels and floats."""

from weakref import WeakKeyDictionary

import numpy as np

from glsim.glsl.arithmetic import Array, from_words, to_words
from glsim.glsl.ir import Kind
from glsim.pipeline.storage import Buffer, Image, Layout, Words
from glsim.reference.floats import Float, limit

_LARGEST_DEPTH = 2**24 - 1
_ONE_255TH = 1 / Float.of(255)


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


def decode(layout: Layout, texels: Words) -> Float:
    """Texels shaped (n, words), as colours shaped (4, n)."""
    if layout is Layout.UNORM8:
        return Float(texels.view(np.uint8).T.astype(np.float32, order="C")) * _ONE_255TH
    if layout is Layout.FLOAT32:
        return Float(from_words(np.ascontiguousarray(texels.T), Kind.FLOAT))
    colors = Float(np.zeros((4, len(texels)), np.float32))
    colors[0] = Float.of(texels[:, 0] & _LARGEST_DEPTH) / _LARGEST_DEPTH
    colors[3] = 1
    return colors


def encode(layout: Layout, colors: Float) -> Words:
    """Colours shaped (4, n), as the texels of a colour target, shaped (n, words)."""
    if layout is Layout.FLOAT32:
        return to_words(colors.array).T
    channels = (limit(colors, 0, 1) * 255).round()
    return channels.T.astype(np.uint8, order="C").view(np.uint32)


def encode_depth(depth: Float) -> Array:
    return (limit(depth, 0, 1) * _LARGEST_DEPTH).round()
