"""The meaning of each IR operation, on numpy arrays or scalars.

Constant folding and the reference both compute with this file, and `shaders/exact.glsl` is its
twin. Overflow and NaN are ordinary results here, so call it under `np.errstate(all="ignore")`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim.glsl.ir import Const, Kind, Op

type Array = NDArray[Any]

DTYPES: dict[Kind, np.dtype[Any]] = {
    Kind.FLOAT: np.dtype(np.float32),
    Kind.INT: np.dtype(np.int32),
    Kind.UINT: np.dtype(np.uint32),
    Kind.BOOL: np.dtype(np.bool_),
}
NAN_BITS = 0x7FC0_0000
_SMALLEST_NORMAL = np.float32(2.0**-126)


def flush(x: Array) -> Array:
    """Floats with each denormal replaced by the zero of its sign."""
    flushed: Array = x * (np.abs(x) >= _SMALLEST_NORMAL)
    return flushed


def from_words(words: Array, kind: Kind) -> Array:
    """Stored uint32 words as values."""
    if kind is Kind.BOOL:
        return np.asarray(words != 0)
    values = words.view(DTYPES[kind])
    return flush(values) if kind is Kind.FLOAT else values


def to_words(values: Array) -> Array:
    """Values as uint32 words. Every NaN gives the same word."""
    if values.dtype == np.float32:
        return np.where(np.isnan(values), np.uint32(NAN_BITS), values.view(np.uint32))
    return values.astype(np.uint32)


def from_const(const: Const) -> Array:
    return from_words(np.array(const.bits, np.uint32), const.kind)


def convert(x: Array, kind: Kind) -> Array:
    """Float to integer truncates and saturates, and NaN gives 0."""
    if x.dtype == np.float32 and kind in (Kind.INT, Kind.UINT):
        limits = np.iinfo(DTYPES[kind])
        x = np.clip(np.where(np.isnan(x), 0, x).astype(np.float64), limits.min, limits.max)
    return x.astype(DTYPES[kind])


def _divide(a: Array, b: Array) -> Array:
    """Integers round towards zero, and dividing one by zero sets every bit."""
    if a.dtype == np.float32:
        return np.asarray(a / b)
    wide_a, wide_b = a.astype(np.int64), b.astype(np.int64)
    magnitude = np.floor_divide(np.abs(wide_a), np.where(b == 0, 1, np.abs(wide_b)))
    quotient: Array = np.where(b == 0, -1, magnitude * np.sign(wide_a) * np.sign(wide_b))
    return quotient.astype(a.dtype)


def _count(bits: Array, like: Array) -> Array:
    return np.asarray(bits & 31).astype(like.dtype)


_ROUNDED: dict[Op, Callable[..., Array]] = {
    Op.ADD: np.add,
    Op.SUBTRACT: np.subtract,
    Op.MULTIPLY: np.multiply,
    Op.DIVIDE: _divide,
}
_NEVER_DENORMAL: dict[Op, Callable[..., Array]] = {
    Op.NEGATE: np.negative,
    Op.REMAINDER: lambda a, b: a - _divide(a, b) * b,
    Op.SHIFT_LEFT: lambda a, bits: a << _count(bits, a),
    Op.SHIFT_RIGHT: lambda a, bits: a >> _count(bits, a),
    Op.ABS: np.abs,
    Op.SQRT: np.sqrt,
    Op.FLOOR: np.floor,
    Op.ROUND_EVEN: np.rint,
    Op.AND: np.bitwise_and,
    Op.OR: np.bitwise_or,
    Op.XOR: np.bitwise_xor,
    Op.NOT: np.invert,
    Op.LESS: np.less,
    Op.LESS_EQUAL: np.less_equal,
    Op.EQUAL: np.equal,
    Op.NOT_EQUAL: np.not_equal,
    Op.SELECT: np.where,
}


def evaluate(op: Op, kind: Kind, *args: Array) -> Array:
    """Any operation but a derivative. `kind` is the result's."""
    if op is Op.CONVERT:
        return convert(args[0], kind)
    if op is Op.BITCAST:
        return from_words(to_words(args[0]), kind)
    if op in _ROUNDED:
        result = _ROUNDED[op](*args)
        return flush(result) if kind is Kind.FLOAT else result
    return _NEVER_DENORMAL[op](*args)
