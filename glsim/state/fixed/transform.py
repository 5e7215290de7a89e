"""The matrix stacks."""

from enum import IntEnum, auto

from glsim.matrices import IDENTITY, Matrix

MAX_STACK_DEPTH = 128

type Vector4 = tuple[float, ...]


class MatrixMode(IntEnum):
    MODELVIEW = 0
    PROJECTION = auto()
    TEXTURE = auto()


class NormalMode(IntEnum):
    KEEP = 0
    RESCALE = auto()
    NORMALIZE = auto()


class MatrixStack:
    __slots__ = ("below", "top")

    def __init__(self) -> None:
        self.top: Matrix = IDENTITY
        self.below: list[Matrix] = []
