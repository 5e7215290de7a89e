"""Unsigned floats with five bits of exponent: those of 11 and 10 bits, and three that share one.

Every step scales by a power of two or rounds to an integer, so it is exact in float64.
"""

import numpy as np
from numpy.typing import NDArray

type _Numbers = NDArray[np.float64]
type _Fields = NDArray[np.int64]

_FRACTION_BITS = np.array([6, 6, 5])
_HALF_SHIFTS = 10 - _FRACTION_BITS  # each is a half without its sign and its last bits

_SHARED_BIAS = 15 + 9  # the exponent's own, and the mantissa's bits
_SHARED_LARGEST = 511 * 2.0**7


def round_11_11_10(rgb: _Numbers) -> _Numbers:
    """Ties go to even. A negative number gives 0, and a finite one stays finite."""
    finite = np.clip(np.nan_to_num(rgb), 0, 65536.0 - 2 ** (15 - _FRACTION_BITS)) + 0.0
    step = np.maximum(np.frexp(finite)[1] - 1, -14) - _FRACTION_BITS
    rounded = np.ldexp(np.rint(np.ldexp(finite, -step)), step)
    return np.where(np.isnan(rgb) | np.isposinf(rgb), rgb, rounded)


def encode_11_11_10(rgb: _Numbers) -> _Fields:
    halves = round_11_11_10(rgb).astype(np.float16).view(np.uint16) & 0x7FFF
    fields: _Fields = halves >> _HALF_SHIFTS
    return fields


def decode_11_11_10(fields: _Fields) -> _Numbers:
    halves: NDArray[np.float16] = (fields << _HALF_SHIFTS).astype(np.uint16).view(np.float16)
    with np.errstate(invalid="ignore"):
        return halves.astype(np.float64)


def encode_shared(rgb: _Numbers) -> _Fields:
    """Three mantissas and their exponent, as section 3.8.3 of OpenGL 3.3 derives them."""
    rgb = np.clip(np.nan_to_num(rgb), 0, _SHARED_LARGEST)
    largest = np.maximum(rgb.max(axis=-1, keepdims=True), 2.0**-16)
    exponent = np.frexp(largest)[1] + 15
    exponent += np.floor(np.ldexp(largest, _SHARED_BIAS - exponent) + 0.5) == 512
    mantissas = np.floor(np.ldexp(rgb, _SHARED_BIAS - exponent) + 0.5)
    return np.concatenate([mantissas, exponent], axis=-1).astype(np.int64)


def decode_shared(fields: _Fields) -> _Numbers:
    rgb: _Numbers = np.ldexp(fields[..., :3].astype(np.float64), fields[..., 3:] - _SHARED_BIAS)
    return rgb
