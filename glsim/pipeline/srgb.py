"""The sRGB curve as two tables.

No entry is within 10⁻¹² of a binary32 tie, so any libm's power gives the same bits. A test
checks that.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray


def linear(code: float) -> float:
    value = code / 255
    return value / 12.92 if value <= 0.04045 else float(((value + 0.055) / 1.055) ** 2.4)


@cache
def decoded() -> NDArray[np.float32]:
    """The linear value of each of the 256 codes."""
    return np.array([linear(code) for code in range(256)], np.float32)


@cache
def thresholds() -> NDArray[np.float32]:
    """For each code, the least linear value that is encoded as that code or a higher one."""
    return np.array([0.0, *(linear(code - 0.5) for code in range(1, 256))], np.float32)
