"""Pixels in the client's memory: the layout that glPixelStore describes, and conversions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glsim.pipeline import formats, small_floats
from glsim.pipeline.formats import ComponentType, InternalFormat, Numbers, rearrange
from glsim.pipeline.pixel_formats import PixelFormat as PixelFormat
from glsim.pipeline.pixel_formats import PixelType as PixelType
from glsim.pipeline.storage import Layout, Words

type Bytes = NDArray[np.uint8]
type Size = tuple[int, int, int]  # width, height, depth

# How the fields of these types become numbers, and the reverse.
_SMALL_FLOATS = {
    PixelType.UNSIGNED_INT_10F_11F_11F_REV: (
        small_floats.decode_11_11_10,
        small_floats.encode_11_11_10,
    ),
    PixelType.UNSIGNED_INT_5_9_9_9_REV: (small_floats.decode_shared, small_floats.encode_shared),
}
_BYTE_LAYOUTS = (Layout.UNORM8, Layout.SRGB8)
_OWN_TYPES = {
    (type, 8 * size): PixelType(f"{kind}{size}")
    for type, kind, sizes in (
        (ComponentType.UNSIGNED_NORMALIZED, "u", (1, 2)),
        (ComponentType.UNSIGNED_INT, "u", (1, 2, 4)),
        (ComponentType.INT, "i", (1, 2, 4)),
        (ComponentType.FLOAT, "f", (2, 4)),
    )
    for size in sizes
}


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

    @property
    def bit_order(self) -> Literal["little", "big"]:
        return "little" if self.lsb_first else "big"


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
    def bits(self) -> int:
        """Of one pixel."""
        return 1 if self.type is PixelType.BITMAP else 8 * self.elements * self.type.dtype.itemsize

    @property
    def strides(self) -> tuple[int, int]:
        """The bytes from one image, and from one row, to the next."""
        (width, height, _), store = self.size, self.store
        row_bits = self.bits * (store.row_length or width)
        row = -(-row_bits // (8 * store.alignment)) * store.alignment
        return row * (store.image_height or height), row

    @property
    def start(self) -> int:
        """The byte that holds the first pixel."""
        (image, row), store = self.strides, self.store
        return (
            store.skip_images * image + store.skip_rows * row + store.skip_pixels * self.bits // 8
        )

    @property
    def end(self) -> int:
        """The bytes that the memory must hold. The last row needs no padding."""
        (_, height, depth), (image, row) = self.size, self.strides
        if 0 in self.size:
            return 0
        return self.start + (depth - 1) * image + (height - 1) * row + self._row_bytes

    def load(self, memory: Bytes) -> NDArray[Any]:
        """The elements, shaped (depth, height, width, elements). No side is zero.

        They are a view of the memory, unless they are bits.
        """
        if self.type is PixelType.BITMAP:
            return self._bits(memory)[..., self._bit_columns, None]
        dtype = self.type.dtype.newbyteorder() if self.store.swap_bytes else self.type.dtype
        strides = (*self.strides, self.bits // 8, dtype.itemsize)
        return np.ndarray((*self.size[::-1], self.elements), dtype, memory, self.start, strides)

    @contextmanager
    def editing(self, memory: Bytes) -> Iterator[NDArray[Any]]:
        """The elements as `load` gives them. What is written to them reaches the memory."""
        if self.type is not PixelType.BITMAP:
            yield self.load(memory)
            return
        bits = self._bits(memory)
        yield bits[..., self._bit_columns, None]
        self._rows(memory)[...] = np.packbits(bits, axis=-1, bitorder=self.store.bit_order)

    @property
    def _bit_columns(self) -> slice:
        """The bits of a row's bytes that are its pixels."""
        first = self.store.skip_pixels * self.bits % 8
        return slice(first, first + self.size[0] * self.bits)

    @property
    def _row_bytes(self) -> int:
        return -(-int(self._bit_columns.stop) // 8)

    def _rows(self, memory: Bytes) -> Bytes:
        shape = (self.size[2], self.size[1], self._row_bytes)
        return np.ndarray(shape, np.uint8, memory, self.start, (*self.strides, 1))

    def _bits(self, memory: Bytes) -> Bytes:
        return np.unpackbits(self._rows(memory), axis=-1, bitorder=self.store.bit_order)


def decode(elements: NDArray[Any], format: PixelFormat, type: PixelType) -> Numbers:
    """RGBA, a depth, an index, or a depth and a stencil value, from the elements of each pixel."""
    if type.masks:
        fields = (elements.astype(np.int64) >> type.shifts) & type.masks
        is_float = type in _SMALL_FLOATS
        values = _SMALL_FLOATS[type][0](fields) if is_float else fields / _ones(format, type)
    elif format is PixelFormat.DEPTH_STENCIL:
        depth = formats.to_floats(elements[..., :1].astype(np.uint32).view(np.float32), np.float64)
        values = np.concatenate([depth, elements[..., 1:] & 0xFF], axis=-1)
    elif type.dtype.kind == "f" or format.is_index or format.is_integer:
        values = formats.to_floats(elements, np.float64)
    else:
        values = np.maximum(elements / float(np.iinfo(type.dtype).max), -1.0)
    return _to_rgba(values, format, 1) if format.is_color and not format.is_index else values


def encode(values: Numbers, format: PixelFormat, type: PixelType) -> NDArray[Any]:
    """The inverse of `decode`. Luminance is taken from red."""
    if format.is_index:
        if type.dtype.kind == "f":
            return formats.to_floats(values, type.dtype)
        mask = 1 if type is PixelType.BITMAP else np.iinfo(type.dtype).max
        return (values.astype(np.int64) & mask).astype(type.dtype)
    if format.is_color:
        values = _from_rgba(values, format)
    if type.masks:
        fields = _fields(values, format, type).astype(np.int64) << type.shifts
        packed: NDArray[Any] = np.bitwise_or.reduce(fields, axis=-1, keepdims=True)
        return packed.astype(type.dtype)
    if format is PixelFormat.DEPTH_STENCIL:
        depth = formats.to_floats(values[..., :1]).view(np.uint32)
        return np.concatenate([depth, _stencil(values).astype(np.uint32)], axis=-1)
    if type.dtype.kind == "f":
        return formats.to_floats(values, type.dtype)
    limits = np.iinfo(type.dtype)
    if format.is_integer:
        return np.clip(values, limits.min, limits.max).astype(type.dtype)
    return formats.to_fixed(values, limits.max, -1.0 if limits.min else 0.0).astype(type.dtype)


def _ones(format: PixelFormat, type: PixelType) -> list[int]:
    """What stands for 1 in each field of a packed type."""
    if format is PixelFormat.DEPTH_STENCIL:
        return [type.masks[0], 1]
    return [1] if format.is_integer else type.masks


def _fields(values: Numbers, format: PixelFormat, type: PixelType) -> NDArray[Any]:
    if type in _SMALL_FLOATS:
        return _SMALL_FLOATS[type][1](values)
    if format is PixelFormat.DEPTH_STENCIL:
        depth = formats.to_fixed(values[..., :1], type.masks[0])
        return np.concatenate([depth, _stencil(values)], axis=-1)
    if format.is_integer:
        return np.clip(values, 0, type.masks)
    return formats.to_fixed(values, type.masks)


def _stencil(values: Numbers) -> NDArray[np.int64]:
    return values[..., 1:].astype(np.int64) & 0xFF


def own_type(internal: InternalFormat) -> PixelType | None:
    """The type whose elements are exactly a colour format's components, if there is one."""
    return _OWN_TYPES.get((internal.type, internal.bits[0])) if internal.is_color else None


def unpack(elements: NDArray[Any], pixels: Pixels, internal: InternalFormat) -> Words:
    """New texels from the elements of pixels that suit the format."""
    if pixels.type is PixelType.UNSIGNED_BYTE and internal.layout in _BYTE_LAYOUTS:
        rgba = _to_rgba(elements, pixels.format, 255)
        return formats.bytes_to_texels(rearrange(rgba, "rgba", internal.base.value, 255))
    if pixels.type is own_type(internal) and internal.type is not ComponentType.UNSIGNED_NORMALIZED:
        is_float = internal.type is ComponentType.FLOAT
        words = formats.to_floats(elements) if is_float else elements.astype(np.uint32)
        rgba = rearrange(_to_rgba(words, pixels.format, 1), "rgba", internal.base.value)
        return np.ascontiguousarray(rgba).view(np.uint32)
    return formats.widen(decode(elements, pixels.format, pixels.type), internal)


def pack(
    texels: Words, layout: Layout, format: PixelFormat, type: PixelType, signed: bool = False
) -> NDArray[Any]:
    """The elements of the client's pixels, from texels as `formats.from_texels` takes them."""
    if type is PixelType.UNSIGNED_BYTE and layout in _BYTE_LAYOUTS:
        return _from_rgba(formats.texels_to_bytes(texels), format)
    if type is PixelType.FLOAT and layout.widest is Layout.FLOAT32:
        return formats.to_floats(_from_rgba(texels.view(np.float32), format))
    return encode(formats.from_texels(texels, layout, signed), format, type)


def _to_rgba(values: NDArray[Any], format: PixelFormat, one: int) -> NDArray[Any]:
    components = format.value.lower()
    return rearrange(values, components, "llla" if "l" in components else "rgba", one)


def _from_rgba(values: NDArray[Any], format: PixelFormat) -> NDArray[Any]:
    return rearrange(values, "rgba", format.value.lower().replace("l", "r"))
