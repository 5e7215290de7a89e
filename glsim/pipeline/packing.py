"""Pixels in the client's memory: formats, types, and the layout that glPixelStore describes."""

from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glsim.pipeline import formats
from glsim.pipeline.formats import InternalFormat, Numbers, rearrange
from glsim.pipeline.storage import Layout, Words

type Bytes = NDArray[np.uint8]
type Size = tuple[int, int, int]  # width, height, depth


class PixelFormat(Enum):
    """Each value spells the components in memory."""

    RED = "r"
    GREEN = "g"
    BLUE = "b"
    ALPHA = "a"
    RG = "rg"
    RGB = "rgb"
    BGR = "bgr"
    RGBA = "rgba"
    BGRA = "bgra"
    LUMINANCE = "l"
    LUMINANCE_ALPHA = "la"
    DEPTH_COMPONENT = "d"
    STENCIL_INDEX = "s"

    @property
    def is_color(self) -> bool:
        return self.value not in ("d", "s")


class PixelType(Enum):
    """An element's type and, if it packs a whole pixel, the bits of each component in turn."""

    UNSIGNED_BYTE = "u1"
    BYTE = "i1"
    UNSIGNED_SHORT = "u2"
    SHORT = "i2"
    UNSIGNED_INT = "u4"
    INT = "i4"
    HALF_FLOAT = "f2"
    FLOAT = "f4"
    UNSIGNED_BYTE_3_3_2 = "u1", (3, 3, 2)
    UNSIGNED_BYTE_2_3_3_REV = "u1", (3, 3, 2), True
    UNSIGNED_SHORT_5_6_5 = "u2", (5, 6, 5)
    UNSIGNED_SHORT_5_6_5_REV = "u2", (5, 6, 5), True
    UNSIGNED_SHORT_4_4_4_4 = "u2", (4, 4, 4, 4)
    UNSIGNED_SHORT_4_4_4_4_REV = "u2", (4, 4, 4, 4), True
    UNSIGNED_SHORT_5_5_5_1 = "u2", (5, 5, 5, 1)
    UNSIGNED_SHORT_1_5_5_5_REV = "u2", (5, 5, 5, 1), True
    UNSIGNED_INT_8_8_8_8 = "u4", (8, 8, 8, 8)
    UNSIGNED_INT_8_8_8_8_REV = "u4", (8, 8, 8, 8), True
    UNSIGNED_INT_10_10_10_2 = "u4", (10, 10, 10, 2)
    UNSIGNED_INT_2_10_10_10_REV = "u4", (10, 10, 10, 2), True

    def __init__(self, dtype: str, bits: tuple[int, ...] = (), low_first: bool = False) -> None:
        self.dtype = np.dtype(dtype)
        self.masks = [(1 << width) - 1 for width in bits]
        self.shifts = [sum(bits[:i] if low_first else bits[i + 1 :]) for i in range(len(bits))]


class PixelStore(NamedTuple):
    swap_bytes: bool = False
    lsb_first: bool = False
    row_length: int = 0
    image_height: int = 0
    skip_pixels: int = 0
    skip_rows: int = 0
    skip_images: int = 0
    alignment: int = 4

    def flat(self) -> "PixelStore":
        """As it applies to images of fewer than three dimensions."""
        return self._replace(image_height=0, skip_images=0)


class Pixels(NamedTuple):
    """Where a block of pixels lies in memory, and what its bytes mean."""

    format: PixelFormat
    type: PixelType
    size: Size
    store: PixelStore

    @property
    def elements(self) -> int:
        """Of one pixel."""
        return 1 if self.type.masks else len(self.format.value)

    @property
    def strides(self) -> tuple[int, int, int]:
        """The bytes from one pixel, row and image to the next."""
        (width, height, _), store = self.size, self.store
        pixel = self.elements * self.type.dtype.itemsize
        row = -(-pixel * (store.row_length or width) // store.alignment) * store.alignment
        return pixel, row, row * (store.image_height or height)

    @property
    def start(self) -> int:
        (pixel, row, image), store = self.strides, self.store
        return store.skip_pixels * pixel + store.skip_rows * row + store.skip_images * image

    @property
    def end(self) -> int:
        """The bytes that the memory must hold. The last row needs no padding."""
        (width, height, depth), (pixel, row, image) = self.size, self.strides
        if 0 in self.size:
            return 0
        return self.start + (depth - 1) * image + (height - 1) * row + width * pixel

    def view(self, memory: Bytes) -> NDArray[Any]:
        """The elements in place, shaped (depth, height, width, elements). No side is zero."""
        dtype = self.type.dtype.newbyteorder() if self.store.swap_bytes else self.type.dtype
        shape = (*self.size[::-1], self.elements)
        return np.ndarray(shape, dtype, memory, self.start, (*self.strides[::-1], dtype.itemsize))


def decode(elements: NDArray[Any], format: PixelFormat, type: PixelType) -> Numbers:
    """RGBA, or one depth or stencil value, from the elements of each pixel."""
    if type.masks:
        values = ((elements.astype(np.int64) >> type.shifts) & type.masks) / type.masks
    elif type.dtype.kind == "f" or format is PixelFormat.STENCIL_INDEX:
        values = formats.to_floats(elements, np.float64)
    else:
        values = np.maximum(elements / float(np.iinfo(type.dtype).max), -1.0)
    return _to_rgba(values, format, 1) if format.is_color else values


def encode(values: Numbers, format: PixelFormat, type: PixelType) -> NDArray[Any]:
    """The inverse of `decode`. Luminance is taken from red."""
    if format is PixelFormat.STENCIL_INDEX:
        if type.dtype.kind == "f":
            return values.astype(type.dtype)
        return (values.astype(np.int64) & np.iinfo(type.dtype).max).astype(type.dtype)
    if format.is_color:
        values = _from_rgba(values, format)
    if type.masks:
        fields = formats.to_fixed(values, type.masks).astype(np.int64) << type.shifts
        packed: NDArray[Any] = np.bitwise_or.reduce(fields, axis=-1, keepdims=True)
        return packed.astype(type.dtype)
    if type.dtype.kind == "f":
        return formats.to_floats(values, type.dtype)
    lowest = -1.0 if type.dtype.kind == "i" else 0.0
    return formats.to_fixed(values, np.iinfo(type.dtype).max, lowest).astype(type.dtype)


def unpack(memory: Bytes, pixels: Pixels, internal: InternalFormat) -> Words:
    """New texels from the client's pixels."""
    elements = pixels.view(memory)
    if pixels.type is PixelType.UNSIGNED_BYTE and internal.layout is Layout.UNORM8:
        rgba = _to_rgba(elements, pixels.format, 255)
        return formats.bytes_to_texels(rearrange(rgba, "rgba", internal.base.value, 255))
    return formats.widen(decode(elements, pixels.format, pixels.type), internal)


def pack(texels: Words, layout: Layout, format: PixelFormat, type: PixelType) -> NDArray[Any]:
    """The elements of the client's pixels, from texels."""
    if type is PixelType.UNSIGNED_BYTE and layout is Layout.UNORM8:
        return _from_rgba(formats.texels_to_bytes(texels), format)
    return encode(formats.from_texels(texels, layout), format, type)


def _to_rgba(values: NDArray[Any], format: PixelFormat, one: int) -> NDArray[Any]:
    return rearrange(values, format.value, "llla" if "l" in format.value else "rgba", one)


def _from_rgba(values: NDArray[Any], format: PixelFormat) -> NDArray[Any]:
    return rearrange(values, "rgba", format.value.replace("l", "r"))
