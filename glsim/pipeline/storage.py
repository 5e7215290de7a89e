"""Handles to storage.

A handle has a fixed size and its first contents, and never changes. Each backend keeps the
current contents for itself, and frees them when the handle is collected.
"""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Words = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Buffer:
    initial: bytes


class Layout(IntEnum):
    """How a texel is stored. Every GL format is widened to one of these."""

    # One word
    UNORM8 = 0  # RGBA, red in the low byte
    SRGB8 = auto()  # the same, with RGB encoded
    DEPTH24 = auto()  # the low 24 bits
    DEPTH32F = auto()  # a float from +0 to 1
    UINT = auto()  # a stencil value, a count of samples, or an integer colour

    # Four floats. The narrower ones differ only in how a fragment's colour is rounded.
    FLOAT32 = auto()
    FLOAT16 = auto()
    FLOAT11_11_10 = auto()
    UNORM16 = auto()
    UNORM10_2 = auto()

    # Four integers. The narrower ones differ only in how a fragment's colour is clamped.
    INT32 = auto()  # signed or not
    INT8 = auto()
    INT16 = auto()
    UINT8 = auto()
    UINT16 = auto()
    UINT10_2 = auto()

    @property
    def words(self) -> int:
        return 1 if self < Layout.FLOAT32 else 4

    @property
    def holds_integers(self) -> bool:
        return self is Layout.UINT or self >= Layout.INT32

    @property
    def widest(self) -> "Layout":
        """The layout that reads this one's texels as well."""
        return self if self.words == 1 else Layout.INT32 if self.holds_integers else Layout.FLOAT32


@dataclass(frozen=True, eq=False)
class Image:
    """One mipmap level of one face, or one buffer of a framebuffer. No side is zero.

    Texels are in GL's order, bottom row first, in an array of `shape`. The layers of a 1D array
    are rows. Without `initial`, which nobody may write to, the texels start as zeros.
    """

    layout: Layout
    width: int
    height: int = 1
    depth: int = 1
    initial: Words | None = None
    samples: int = 1  # or MAX_SAMPLES, which follow one another within a texel

    @property
    def words(self) -> int:
        """In one texel."""
        return self.samples * self.layout.words

    @property
    def shape(self) -> tuple[int, int, int, int]:
        return (self.depth, self.height, self.width, self.words)


class Box(NamedTuple):
    """Texels that lie within an image. No side is zero."""

    x: int
    y: int
    z: int
    width: int
    height: int
    depth: int

    @classmethod
    def whole(cls, image: Image) -> "Box":
        return cls(0, 0, 0, image.width, image.height, image.depth)

    @property
    def slices(self) -> tuple[slice, slice, slice]:
        return (
            slice(self.z, self.z + self.depth),
            slice(self.y, self.y + self.height),
            slice(self.x, self.x + self.width),
        )


@dataclass(frozen=True, eq=False)
class Target:
    """Where a draw's fragments go. Its images are distinct, with its size and a layer per view.

    Colour location i is written to `colors[i]`. `counter` is a single UINT texel, which grows by
    one for each sample that passes the depth test. A draw is made once in each view.
    """

    width: int
    height: int
    colors: tuple[Image | None, ...]
    depth: Image | None = None
    stencil: Image | None = None
    counter: Image | None = None
    views: int = 1
    samples: int = 1  # of each image but the counter
