"""Test data that is the same bytes on every machine, and with every version of numpy."""

import hashlib
import math

import numpy as np

from tests.support.drawing import window
from tests.support.harness import SIZE

# 2⁻¹²⁶ itself is left out, since a product just below it is the one result that may vary.
_MAGNITUDES = [
    *(0, 1e-45, 1e-39, 1.25 * 2.0**-126, 1.5 * 2.0**-126, 1e-30, 2.0**-64, 1e-9, 0.1, 0.5, 1),
    *(1 + 2.0**-23, 1.5, 2, 2.5, 3, 7, 255, 2**23 + 1, 2**31, 2**32, 1e20, 3.4e38, math.inf),
]
SPECIAL_FLOATS = np.float32([*_MAGNITUDES, *(-float(x) for x in _MAGNITUDES), math.nan, -math.nan])
SPECIAL_INTEGERS = np.int32(
    [0, 1, 2, 3, 7, 31, 32, 33, 255, 2**24 + 1, 2**31 - 1, -1, -2, -3, -7, -32, -(2**31)]
)


class Noise:
    """Random numbers from a hash, with only exactly rounded arithmetic on top."""

    def __init__(self, seed):
        self._seed, self._calls = seed, 0

    def words(self, *shape):
        self._calls += 1
        digest = hashlib.shake_128(f"{self._seed} {self._calls}".encode())
        return np.frombuffer(digest.digest(4 * math.prod(shape)), "<u4").reshape(shape)

    def integers(self, low, high, *shape):
        """From `low` up to, but without, `high`."""
        return low + self.words(*shape).astype(np.int64) % (high - low)

    def uniform(self, low, high, *shape):
        return low + self.words(*shape) / 2**32 * (high - low)

    def choice(self, values, *shape):
        return np.asarray(values)[self.integers(0, len(values), *shape)]

    def bytes(self, *shape):
        return self.words(*shape).astype(np.uint8)

    def colors(self, count):
        return self.uniform(0, 1, count, 4).astype(np.float32)

    def spoiled(self, values, one_in=8):
        """Floats, with special values in place of some."""
        values = np.asarray(values, np.float32)
        keep = self.integers(0, one_in, *values.shape) != 0
        return np.where(keep, values, self.choice(SPECIAL_FLOATS, *values.shape))

    def pixels(self, count, size=SIZE, steps=16, margin=0):
        """Places in and around a frame, on a grid that no rasterizer's snapping moves."""
        reach = [(-margin * steps, (side + margin) * steps + 1) for side in size]
        return np.stack([self.integers(*along, count) for along in reach], axis=-1) / steps

    def triangles(self, kind, count, size=SIZE):
        """Clip coordinates, shaped (3 × count, 4)."""
        return np.asarray(TRIANGLE_KINDS[kind](self, 3 * count, size), np.float32)


def _in_perspective(noise, pixels, size):
    count = len(pixels)
    return window(pixels, noise.uniform(-0.9, 0.9, count), noise.uniform(0.5, 4, count), size)


def _ordinary(noise, count, size):
    return _in_perspective(noise, noise.pixels(count, size), size)


def _tied(noise, count, size):
    """Edges run through pixel centres, and many triangles have the same depth."""
    z = np.repeat(noise.choice([-1, -0.5, 0, 1], count // 3), 3)
    return window(noise.pixels(count, size, steps=2, margin=2), z, size=size)


def _tiny(noise, count, size):
    centres = np.repeat(noise.pixels(count // 3, size), 3, axis=0)
    return _in_perspective(noise, centres + noise.integers(-24, 25, count, 2) / 16, size)


def _sliver(noise, count, size):
    pixels = noise.pixels(count, size, steps=2, margin=8)
    pixels[2::3] = (pixels[0::3] + pixels[1::3]) / 2 + noise.integers(-3, 4, count // 3, 2) / 256
    return _in_perspective(noise, pixels, size)


def _huge(noise, count, size):
    positions = _ordinary(noise, count, size)
    positions[:, :2] = np.ldexp(positions[:, :2], noise.choice([0, 4, 9, 10, 20, 60], count, 1))
    return positions


def _off_screen(noise, count, size):
    return _in_perspective(noise, noise.pixels(count, size, margin=2 * max(size)), size)


TRIANGLE_KINDS = {
    "ordinary": _ordinary,
    "tied": _tied,
    "tiny": _tiny,
    "sliver": _sliver,
    "huge": _huge,
    "off-screen": _off_screen,
    "behind the eye": lambda noise, count, size: noise.uniform(-2, 2, count, 4) + np.eye(4)[3],
    "on the planes": lambda noise, count, size: noise.choice([-2, -1, 0, 1, 1, 2], count, 4),
    "special": lambda noise, count, size: noise.spoiled(_ordinary(noise, count, size)),
}
