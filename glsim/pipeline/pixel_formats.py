"""The formats and types of pixels in the client's memory."""

from enum import Enum

import numpy as np


class PixelFormat(Enum):
    """Each value spells the components in memory, in capitals if they are not normalised."""

    RED = "r"
    GREEN = "g"
    BLUE = "b"
    ALPHA = "a"
    RG = "rg"
    RGB = "rgb"
    BGR = "bgr"
    RGBA = "rgba"
    BGRA = "bgra"
    ABGR_EXT = "abgr"
    LUMINANCE = "l"
    LUMINANCE_ALPHA = "la"
    RED_INTEGER = "R"
    GREEN_INTEGER = "G"
    BLUE_INTEGER = "B"
    ALPHA_INTEGER = "A"
    RG_INTEGER = "RG"
    RGB_INTEGER = "RGB"
    BGR_INTEGER = "BGR"
    RGBA_INTEGER = "RGBA"
    BGRA_INTEGER = "BGRA"
    LUMINANCE_INTEGER_EXT = "L"
    LUMINANCE_ALPHA_INTEGER_EXT = "LA"
    DEPTH_COMPONENT = "d"
    DEPTH_STENCIL = "ds"
    STENCIL_INDEX = "s"
    COLOR_INDEX = "i"

    @property
    def is_color(self) -> bool:
        return self.value not in ("d", "ds", "s")

    @property
    def is_integer(self) -> bool:
        return self.value.isupper()

    @property
    def is_index(self) -> bool:
        return self.value in ("i", "s")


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
    UNSIGNED_INT_10F_11F_11F_REV = "u4", (11, 11, 10), True
    UNSIGNED_INT_5_9_9_9_REV = "u4", (9, 9, 9, 5), True
    UNSIGNED_INT_24_8 = "u4", (24, 8)
    FLOAT_32_UNSIGNED_INT_24_8_REV = "uint32"  # a float's bits, then a word that ends in stencil
    BITMAP = "uint8"  # eight pixels to the byte

    def __init__(self, dtype: str, bits: tuple[int, ...] = (), low_first: bool = False) -> None:
        self.dtype = np.dtype(dtype)
        self.masks = [(1 << width) - 1 for width in bits]
        self.shifts = [sum(bits[:i] if low_first else bits[i + 1 :]) for i in range(len(bits))]

    def holds(self, format: PixelFormat) -> bool:
        if (self in _DEPTH_STENCIL_TYPES) != (format is PixelFormat.DEPTH_STENCIL):
            return False
        if self in _SMALL_FLOAT_TYPES:
            return format is PixelFormat.RGB
        if format is PixelFormat.ABGR_EXT and len(set(self.masks)) > 1:
            return False
        if self.masks:
            return len(self.masks) == len(format.value) and format.value.lower() != "bgr"
        return not (format.is_integer and self.dtype.kind == "f")


_DEPTH_STENCIL_TYPES = (PixelType.UNSIGNED_INT_24_8, PixelType.FLOAT_32_UNSIGNED_INT_24_8_REV)
_SMALL_FLOAT_TYPES = (PixelType.UNSIGNED_INT_10F_11F_11F_REV, PixelType.UNSIGNED_INT_5_9_9_9_REV)
