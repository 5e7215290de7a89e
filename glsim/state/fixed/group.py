"""Transform, lighting, fog, texture environments and the other fixed-function state."""

from dataclasses import dataclass


@dataclass(slots=True, eq=False)
class FixedFunction:
    pass
