"""The raster position, pixel transfer and the accumulation buffer."""

from dataclasses import dataclass


@dataclass(slots=True, eq=False)
class Pixels:
    pass
