"""A window's frames: their times, and what each one cost."""

from collections import deque
from dataclasses import dataclass, replace
from time import perf_counter

from glsim.pipeline.backend import Statistics

KEPT_FRAMES = 80
STEP_SECONDS = 1 / 30


@dataclass(frozen=True, slots=True)
class Frame:
    """One turn of `for frame in window`."""

    number: int
    time: float  # seconds since the first frame, without pauses
    delta: float  # seconds since the frame before
    width: int  # in pixels
    height: int


@dataclass(frozen=True, slots=True)
class Cost:
    seconds: float = 0.0  # from the program's first call to the finished picture
    interval: float = 0.0  # since the frame before
    draws: int = 0
    primitives: int = 0
    dispatches: int = 0
    compiles: int = 0


class Clock:
    def __init__(self) -> None:
        self.costs: deque[Cost] = deque(maxlen=KEPT_FRAMES)
        self.continuous = True  # the program's switch
        self.paused = False  # the inspector's, which stops the time too
        self.is_requested = True
        self._frame = Frame(-1, 0.0, 0.0, 0, 0)
        self._started = 0.0
        self._was_paused = True
        self._step = 0.0
        self._before = Statistics()

    @property
    def is_running(self) -> bool:
        return self.continuous and not self.paused

    @property
    def is_due(self) -> bool:
        return self.is_requested or self.is_running

    def step(self) -> None:
        """Asks for one frame, a little later, while paused."""
        self.is_requested, self._step = True, STEP_SECONDS

    def begin(self, width: int, height: int, totals: Statistics) -> Frame:
        now, last = perf_counter(), self._frame
        delta = self._step if self.paused or self._was_paused else now - self._started
        self._started, self._was_paused, self._before = now, self.paused, replace(totals)
        self.is_requested, self._step = False, 0.0
        self._frame = Frame(last.number + 1, last.time + delta, delta, width, height)
        return self._frame

    def end(self, totals: Statistics) -> None:
        counts = ("draws", "primitives", "dispatches", "compiles")
        added = {name: getattr(totals, name) - getattr(self._before, name) for name in counts}
        self.costs.append(Cost(perf_counter() - self._started, self._frame.delta, **added))
