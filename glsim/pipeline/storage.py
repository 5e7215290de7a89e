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

    UNORM8 = 0  # RGBA in one word, red in the low byte
    FLOAT32 = auto()  # RGBA in four words
    DEPTH24 = auto()  # the low 24 bits of one word
    UINT = auto()  # one word: a stencil value, a count of samples, or an integer colour

    @property
    def words(self) -> int:
        return 4 if self is Layout.FLOAT32 else 1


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

    @property
    def shape(self) -> tuple[int, int, int, int]:
        return (self.depth, self.height, self.width, self.layout.words)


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
    one for each fragment that passes the depth test. A draw is made once in each view.
    """

    width: int
    height: int
    colors: tuple[Image | None, ...]
    depth: Image | None = None
    stencil: Image | None = None
    counter: Image | None = None
    views: int = 1
