"""The pipeline's floats: binary32, rounded and flushed by every operator.

Overflow and NaN are ordinary results, so use them under `np.errstate(all="ignore")`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from glsim.glsl.arithmetic import Array, flush

type Real = Float | float  # A bare number is a literal from docs/exactness.md.


class Float:
    """An array whose operators are those of docs/exactness.md, so formulas read as they do there.

    `array` is already float32, without denormals. Anything else comes in through `of`.
    """

    __slots__ = ("array",)
    __array_ufunc__ = None  # Numpy's own operators would not flush.

    def __init__(self, array: Array) -> None:
        self.array = array

    @classmethod
    def of(cls, numbers: ArrayLike) -> "Float":
        """Integers, or floats of any width, rounded to nearest even."""
        return cls(flush(np.asarray(numbers, np.float32)))

    def __getitem__(self, index: Any) -> "Float":
        return Float(self.array[index])

    def __setitem__(self, index: Any, value: Real) -> None:
        self.array[index] = _bare(value)

    def __neg__(self) -> "Float":
        return Float(-self.array)

    def __abs__(self) -> "Float":
        return Float(np.abs(self.array))

    def __add__(self, other: Real) -> "Float":
        return Float(flush(self.array + _bare(other)))

    def __sub__(self, other: Real) -> "Float":
        return Float(flush(self.array - _bare(other)))

    def __rsub__(self, other: float) -> "Float":
        return Float(flush(other - self.array))

    def __mul__(self, other: Real) -> "Float":
        return Float(flush(self.array * _bare(other)))

    def __truediv__(self, other: Real) -> "Float":
        return Float(flush(self.array / _bare(other)))

    def __rtruediv__(self, other: float) -> "Float":
        return Float(flush(other / self.array))

    def __lt__(self, other: Real) -> Array:
        return self.array < _bare(other)

    def __le__(self, other: Real) -> Array:
        return self.array <= _bare(other)

    def __gt__(self, other: Real) -> Array:
        return self.array > _bare(other)

    def __ge__(self, other: Real) -> Array:
        return self.array >= _bare(other)

    def take(self, index: Array) -> "Float":
        """Picks along the last axis."""
        return Float(self.array.take(index, axis=-1))

    def sqrt(self) -> "Float":
        return Float(np.sqrt(self.array))

    def floor(self) -> "Float":
        return Float(np.floor(self.array))

    def round(self) -> Array:
        """The nearest integers, ties to even. The caller has bounded the values."""
        return np.rint(self.array).astype(np.int64)


def _bare(x: Real) -> Array | float:
    return x.array if isinstance(x, Float) else x


def select(condition: Array, a: Real, b: Real) -> Float:
    return Float(np.where(condition, _bare(a), _bare(b)).astype(np.float32, copy=False))


def minimum(a: Float, b: Float) -> Float:
    return select(b < a, b, a)


def maximum(a: Float, b: Float) -> Float:
    return select(a < b, b, a)


def limit(x: Float, low: Real, high: Real) -> Float:
    """NaN gives `low`."""
    return select(x > low, select(x < high, x, high), low)


def stack(rows: Sequence[Float]) -> Float:
    return Float(np.array([row.array for row in rows]))


def from_wide(integers: Array) -> Float:
    """An edge function or an area, which needs up to 50 bits."""
    return Float.of(integers >> 24) * 2.0**24 + Float.of(integers & 0xFF_FFFF)
