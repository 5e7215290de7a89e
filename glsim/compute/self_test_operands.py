"""The floats that are most likely to show a device's arithmetic to be inexact."""

from itertools import product

import numpy as np

from glsim.pipeline.storage import Words

_ONE = 0x3F80_0000
_FRACTION = 0x7F_FFFF
_SPECIAL = (0, 1e-40, 2**-126, 1.5 * 2**-126, 2**-64, 0.25, 0.5, 1, 1.5, 2.5, 3, 255)
_LARGE = (2**23 + 1, 2**31, 2**32, 2**64, 2**127, 3.4e38, np.inf, np.nan)


def operands(rows: int) -> Words:
    """Rows of (a, b, c). The self-test divides a by b, and takes the root of c."""
    random = np.random.default_rng(754)
    magnitudes = np.array([*_SPECIAL, *_LARGE], np.float32)
    special = np.concatenate([magnitudes, -magnitudes]).view(np.uint32)
    share = rows // 4
    any_bits = random.integers(0, 2**32, (rows, 3), dtype=np.uint32)
    return np.concatenate(
        [
            np.array([(a, b, a) for a, b in product(special, repeat=2)], np.uint32),
            any_bits[:share] & (0x8100_0000 | _FRACTION) | 0x3E00_0000,  # these sums cancel
            np.array([_near_tie(int(bits)) for bits in any_bits[:share, 0]], np.uint32),
            any_bits,
        ]
    )[:rows]


def _near_tie(bits: int) -> tuple[int, int, int]:
    """A quotient as close to a rounding tie as one can be, and a root that is close to one.

    For an odd 24-bit b, the m with b × m ≡ ±1 (mod 2²⁵) makes b × m ÷ 2²⁵ all but a whole number.
    That number divided by b is all but m ÷ 2²⁵, which is a tie when m has 25 bits.
    """
    b = bits & _FRACTION | 0x80_0001
    m = pow(b, -1, 2**25)
    m = max(m, 2**25 - m)
    a = (b * m + 1) >> 25
    a_bits, c_bits = np.array([a, m * m], np.float32).view(np.uint32).tolist()
    return a_bits, _ONE | b & _FRACTION, c_bits
