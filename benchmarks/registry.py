"""What a benchmark is, and the list of them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal

from glsim.scene.objects import GL

type Size = tuple[int, int]
type Frame = Callable[[], None]
type SetUp = Callable[[GL, Size, int], Frame]


class Scale(Enum):
    """The values are the picture's size."""

    FULL = (1920, 1080)
    SMALL = (640, 360)
    TINY = (64, 36)


@dataclass(frozen=True)
class Benchmark:
    """`set_up(gl, size, count)` uploads what is static, and returns what draws one frame."""

    name: str
    set_up: SetUp
    unit: str  # what the count counts
    counts: tuple[int, int, int]  # at each scale, from the largest
    table: Literal["scenes", "calls", "reference"] = "scenes"
    fixed_size: Size | None = None  # at every scale but the tiny one
    tolerance: int = 3  # in steps of 8-bit colour

    def count(self, scale: Scale) -> int:
        return self.counts[list(Scale).index(scale)]

    def size(self, scale: Scale) -> Size:
        return self.fixed_size if self.fixed_size and scale is not Scale.TINY else scale.value


BENCHMARKS: dict[str, Benchmark] = {}


def benchmark(
    name: str, unit: str, counts: tuple[int, int, int], **options: Any
) -> Callable[[SetUp], SetUp]:
    def register(set_up: SetUp) -> SetUp:
        BENCHMARKS[name] = Benchmark(name, set_up, unit, counts, **options)
        return set_up

    return register
