"""`glsim.matrices`, on many matrices at once and with the same bits.

A stack is a matrix whose 16 entries may be float64 arrays that broadcast together. The functions of
`glsim.matrices` that do not branch take stacks as they are. Here are those that do.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glsim import matrices

type Stack = tuple[Any, ...]


def from_array(array: ArrayLike) -> Stack:
    """From the shape (..., 4, 4), indexed by row and then by column."""
    columns = np.moveaxis(np.asarray(array, np.float64), (-1, -2), (0, 1))
    return tuple(columns.reshape(16, *columns.shape[2:]))


def to_array(m: Stack) -> NDArray[np.float64]:
    """Shaped (..., 4, 4)."""
    rows = np.stack(np.broadcast_arrays(*matrices.transpose(m)), axis=-1, dtype=np.float64)
    return rows.reshape(*rows.shape[:-1], 4, 4)


def product(a: Stack, b: Stack) -> Stack:
    is_affine = (b[3] == 0.0) & (b[7] == 0.0) & (b[11] == 0.0)
    short = matrices.product(a, (*b[0:3], 0.0, *b[4:7], 0.0, *b[8:11], 0.0, *b[12:]))
    if np.all(is_affine):
        return short
    full = [entry for at in (0, 4, 8, 12) for entry in matrices.transform(a, b[at : at + 4])]
    return _where(is_affine, short, full)


def inverse_or_identity(m: Stack) -> Stack:
    adjugate, volume = matrices.adjugate(m)
    divisor = _or_one(volume)
    return _where(volume != 0.0, [entry / divisor for entry in adjugate], matrices.IDENTITY)


def length_or_one(v: Sequence[Any]) -> Any:
    return _or_one(np.sqrt(matrices.dot(v, v)))


def normalized(v: Sequence[Any]) -> Stack:
    divisor = length_or_one(v)
    return v[0] / divisor, v[1] / divisor, v[2] / divisor


def tangent(degrees: Any) -> Any:
    """Found once for each distinct angle."""
    angles, which = np.unique(degrees, return_inverse=True)
    return np.array(list(map(matrices.tangent, angles.tolist())))[which]


def _or_one(x: Any) -> Any:
    return np.where(x != 0.0, x, 1.0)


def _where(condition: Any, a: Sequence[Any], b: Sequence[Any]) -> Stack:
    if np.all(condition):
        return tuple(a)
    return tuple(np.where(condition, x, y) for x, y in zip(a, b, strict=True))
