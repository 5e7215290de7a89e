"""Times one benchmark on glsim and on the driver, in alternating frames."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

import glsim
from benchmarks import driver
from benchmarks.registry import Benchmark, Frame, Scale
from glsim.scene.model import Pixels
from glsim.scene.objects import GL

# Drivers choose their own rounding, fill rule and mipmap levels, which shows along edges.
MAX_OUTLIERS = 0.01
_WARM_UP_FRAMES = 2


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    calls: float  # until the last call returned
    total: float  # until glFinish did


@dataclass(frozen=True)
class Result:
    """Times are medians, and totals are for one frame."""

    benchmark: Benchmark
    count: int
    ours: Timing
    theirs: Timing
    host_seconds: float
    dispatches: float
    peak_bytes: int
    outliers: float  # the share of pixels beyond the benchmark's tolerance

    @property
    def speed_up(self) -> float:
        return self.theirs.total / self.ours.total

    @property
    def matches(self) -> bool:
        return self.outliers <= MAX_OUTLIERS


def measure(benchmark: Benchmark, scale: Scale, device: int, frames: int) -> Result:
    size, count = benchmark.size(scale), benchmark.count(scale)
    if benchmark.table == "reference":
        context = glsim.Context(*size, backend="reference")
    else:
        context = glsim.Context(*size, backend="compute", device=device)
    # The driver's context has a thread to itself, so neither side ever switches contexts.
    with context, ThreadPoolExecutor(1) as thread:
        other = thread.submit(driver.DriverContext, *size, device).result()
        try:
            our_frame = benchmark.set_up(glsim.gl, size, count)
            their_frame = thread.submit(benchmark.set_up, driver.gl, size, count).result()

            def both() -> tuple[Timing, Timing]:
                ours = _time(glsim.gl, our_frame)
                return ours, thread.submit(_time, driver.gl, their_frame).result()

            for _ in range(_WARM_UP_FRAMES):
                both()
            before = replace(context.statistics)
            ours, theirs = zip(*(both() for _ in range(frames)), strict=True)
            after = replace(context.statistics)
            pictures = context.color(), thread.submit(other.color).result()
        finally:
            thread.submit(other.close).result()
    return Result(
        benchmark,
        count,
        _median(ours),
        _median(theirs),
        (after.host_seconds - before.host_seconds) / frames,
        (after.dispatches - before.dispatches) / frames,
        after.peak_scratch_bytes + after.peak_storage_bytes,
        outliers(*pictures, benchmark.tolerance),
    )


def outliers(ours: Pixels, theirs: Pixels, tolerance: int) -> float:
    """As a share of the pixels that either side drew. Two empty pictures do not match."""
    drawn = np.count_nonzero((ours | theirs).any(axis=-1))
    wrong = np.count_nonzero((np.abs(ours.astype(np.int16) - theirs) > tolerance).any(axis=-1))
    return float(wrong / drawn) if drawn else 1.0


def _time(gl: GL, frame: Frame) -> Timing:
    start = time.perf_counter()
    frame()
    issued = time.perf_counter()
    gl.glFinish()
    return Timing(issued - start, time.perf_counter() - start)


def _median(timings: tuple[Timing, ...]) -> Timing:
    return Timing(median(t.calls for t in timings), median(t.total for t in timings))
