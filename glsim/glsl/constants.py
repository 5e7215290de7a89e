"""Making, reading and folding the IR's constants."""

from functools import lru_cache

import numpy as np

from glsim.glsl import arithmetic
from glsim.glsl.ir import Const, Kind, Op

FALSE, TRUE = Const(Kind.BOOL, 0), Const(Kind.BOOL, 1)
ZEROS = {kind: Const(kind, 0) for kind in Kind}
ONES = {kind: Const(kind, 0x3F80_0000 if kind is Kind.FLOAT else 1) for kind in Kind}


def integer(value: int, kind: Kind = Kind.INT) -> Const:
    return Const(kind, value & 0xFFFF_FFFF)


@lru_cache(maxsize=4096)
def _real(text: str) -> Const:
    with np.errstate(all="ignore"):
        rounded = arithmetic.flush(np.array(float(text), np.float32))
    return Const(Kind.FLOAT, int(arithmetic.to_words(rounded)))


def real(value: float | str) -> Const:
    # The cache is keyed on text, because 0.0 and -0.0 are equal as numbers.
    return _real(str(value))


def to_int(const: Const) -> int:
    """The value of an int, a uint or a bool."""
    negative = const.kind is Kind.INT and const.bits >> 31
    return const.bits - (1 << 32) if negative else const.bits


@lru_cache(maxsize=16384)
def fold(op: Op, kind: Kind, *args: Const) -> Const:
    if op in (Op.DFDX, Op.DFDY):
        return ZEROS[kind]
    with np.errstate(all="ignore"):
        result = arithmetic.evaluate(op, kind, *map(arithmetic.from_const, args))
        return Const(kind, int(arithmetic.to_words(np.asarray(result))))
