"""The sRGB curve as two tables, computed in decimals so that every machine has the same bits."""

from decimal import Context, Decimal, localcontext
from functools import cache

import numpy as np
from numpy.typing import NDArray


def _linear(code: float) -> float:
    with localcontext(Context(prec=20)):
        value = Decimal(code) / 255
        if value <= Decimal("0.04045"):
            return float(value / Decimal("12.92"))
        return float(((value + Decimal("0.055")) / Decimal("1.055")) ** Decimal("2.4"))


@cache
def decoded() -> NDArray[np.float32]:
    """The linear value of each of the 256 codes."""
    return np.array([_linear(code) for code in range(256)], np.float32)


@cache
def thresholds() -> NDArray[np.float32]:
    """For each code, the least linear value that is encoded as that code or a higher one."""
    return np.array([0.0, *(_linear(code - 0.5) for code in range(1, 256))], np.float32)
