"""Many views of one scene: glsim in one call, and the driver in an atlas and in a loop."""

import ctypes
import math
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

import glsim
from benchmarks import driver, props
from benchmarks.measure import MAX_OUTLIERS, outliers
from benchmarks.registry import Scale
from benchmarks.report import table
from glsim.scene.model import Pixels
from glsim.scene.objects import GL, VertexArray
from glsim.scene.vectors import Floats

NAME = "views"

_TOLERANCE = 3
_MATRIX_LOCATION = 4


@dataclass(frozen=True)
class Job:
    views: int  # a square number
    side: int = 128
    triangles: int = 20_000

    def matrices(self) -> Floats:
        """From cameras all round the knot."""
        eyes = props.random(self.views, 3) - 0.5
        eyes *= 5.5 / np.linalg.norm(eyes, axis=-1, keepdims=True)
        poses = glsim.Camera.look_at(eyes)
        camera = glsim.Camera.from_fov(self.side, self.side, 40, poses, near=1, far=10)
        return np.float32(camera.projection @ camera.view)


_JOBS = {
    Scale.FULL: (Job(16), Job(1024)),
    Scale.SMALL: (Job(16), Job(64)),
    Scale.TINY: (Job(4, 64, 200),),
}


@dataclass(frozen=True)
class Row:
    job: Job
    method: str
    seconds: float
    outliers: float = 0.0  # beside the first row of its job
    dispatches: float | None = None
    python_seconds: float | None = None

    @property
    def matches(self) -> bool:
        return self.outliers <= MAX_OUTLIERS


def measure(scale: Scale, device: int, frames: int) -> list[Row]:
    rows = []
    for job in _JOBS[scale]:
        results = list(_on_glsim(job, device, frames))
        for method in (_in_atlas, _in_loop):
            with ThreadPoolExecutor(1) as thread:  # which the driver's context is current in
                results += thread.submit(list, method(job, device, frames)).result()
        for row, pictures in results:
            rows.append(replace(row, outliers=outliers(results[0][1], pictures, _TOLERANCE)))
    return rows


def _median_seconds(frames: int, work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    once()
    return median(once() for _ in range(frames))


def _set_up(gl: GL, job: Job) -> VertexArray:
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glEnable(gl.GL_CULL_FACE)
    return VertexArray(gl, props.knot(job.triangles))


def _record(job: Job) -> glsim.Scene:
    gl = glsim.gl
    props.use_program(gl, "lit.vert", "lit.frag")
    vertices = _set_up(gl, job)
    with glsim.Scene() as scene:
        props.clear(gl)
        vertices.draw()
    return scene


def _on_glsim(job: Job, device: int, frames: int) -> Iterator[tuple[Row, Pixels]]:
    values, python_seconds = {"to_clip": job.matrices()}, _python_seconds(job, device, frames)
    with glsim.Context(job.side, job.side, backend="compute", device=device) as context:
        scene = _record(job)
        for to, method in (("host", "glsim, read"), ("cuda", "glsim, left on the device")):
            before = context.statistics.dispatches
            try:
                pictures = np.asarray(scene.render(values, to=to).color)
            except (ImportError, glsim.DeviceError) as error:
                if to == "host":
                    raise
                print(f'No row for "{method}": {error}', file=sys.stderr)
                continue
            dispatches = context.statistics.dispatches - before
            seconds = _median_seconds(frames, lambda to=to: scene.render(values, to=to))
            yield Row(job, method, seconds, 0.0, dispatches, python_seconds), pictures


def _python_seconds(job: Job, device: int, frames: int) -> float:
    """With pictures of one pixel, so that clearing and copying them take no time."""
    values, times = {"to_clip": job.matrices()}, []
    with glsim.Context(1, 1, backend="compute", device=device) as context:
        scene, hardware = _record(job), context.backend.device
        for _ in range(1 + frames):
            start = time.perf_counter() - hardware.waited_seconds
            scene.render(values)
            times.append(time.perf_counter() - hardware.waited_seconds - start)
    return median(times[1:])


def _read(gl: GL, into: Pixels) -> None:
    height, width, _ = into.shape
    gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, into)


def _in_atlas(job: Job, device: int, frames: int) -> Iterator[tuple[Row, Pixels]]:
    """One instanced draw. Cutting the atlas into views is not timed."""
    gl, across, side = driver.gl, math.isqrt(job.views), job.side
    columns = np.ascontiguousarray(job.matrices().swapaxes(1, 2))
    atlas = np.empty((across * side, across * side, 4), np.uint8)
    with closing(driver.DriverContext(across * side, across * side, device)):
        props.use_program(gl, "atlas.vert", "lit.frag").use(tiles_across=across)
        count = _set_up(gl, job).index_count
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, gl.glGenBuffers(1))
        for i in range(4):
            location, offset = _MATRIX_LOCATION + i, ctypes.c_void_p(16 * i)
            gl.glVertexAttribPointer(location, 4, gl.GL_FLOAT, False, 64, offset)
            gl.glVertexAttribDivisor(location, 1)
            gl.glEnableVertexAttribArray(location)
            gl.glEnable(gl.GL_CLIP_DISTANCE0 + i)

        def draw(finish: Callable[[], None]) -> None:
            gl.glBufferData(gl.GL_ARRAY_BUFFER, columns.nbytes, columns, gl.GL_STREAM_DRAW)
            props.clear(gl)
            gl.glDrawElementsInstanced(gl.GL_TRIANGLES, count, gl.GL_UNSIGNED_INT, None, job.views)
            finish()

        left = _median_seconds(frames, lambda: draw(gl.glFinish))
        read = _median_seconds(frames, lambda: draw(lambda: _read(gl, atlas)))
    tiles = atlas.reshape(across, side, across, side, 4).swapaxes(1, 2)
    pictures = tiles.reshape(-1, side, side, 4)[:, ::-1]
    yield Row(job, "Driver's atlas, left on the device", left), pictures
    yield Row(job, "Driver's atlas, read", read), pictures


def _in_loop(job: Job, device: int, frames: int) -> Iterator[tuple[Row, Pixels]]:
    gl, matrices = driver.gl, job.matrices()
    pictures = np.empty((job.views, job.side, job.side, 4), np.uint8)
    with closing(driver.DriverContext(job.side, job.side, device)):
        location = props.use_program(gl, "lit.vert", "lit.frag").location("to_clip")
        count = _set_up(gl, job).index_count

        def draw() -> None:
            for matrix, picture in zip(matrices, pictures, strict=True):
                gl.glUniformMatrix4fv(location, 1, True, matrix)
                props.clear(gl)
                gl.glDrawElements(gl.GL_TRIANGLES, count, gl.GL_UNSIGNED_INT, None)
                _read(gl, picture)

        seconds = _median_seconds(frames, draw)
    yield Row(job, "Driver's loop, a read per view", seconds), pictures[:, ::-1]


def report(rows: list[Row]) -> str:
    def speed_up(row: Row) -> str:
        ours = [each for each in rows if each.job == row.job and each.dispatches]
        return "" if row.dispatches else f"{row.seconds / min(r.seconds for r in ours):.2f}×"

    columns: dict[str, Callable[[Row], str]] = {
        "Benchmark": lambda r: r.method,
        "Work": lambda r: f"{r.job.views:,} views",
        "ms": lambda r: f"{r.seconds * 1e3:.2f}",
        "Views/s": lambda r: f"{r.job.views / r.seconds:,.0f}",
        "Speed-up": speed_up,
        "Dispatches": lambda r: f"{r.dispatches:g}" if r.dispatches else "",
        "Python ms": lambda r: f"{r.python_seconds * 1e3:.2f}" if r.python_seconds else "",
        "Outliers": lambda r: f"{r.outliers:.2%} > {_TOLERANCE}" + " MISMATCH" * (not r.matches),
    }
    job = rows[0].job
    return (
        f"{table(columns, rows)}\n\n"
        f"Each view is {job.side}x{job.side}, of {job.triangles:,} triangles. Speed-up is the "
        "row's time over glsim's best. Python\nis glsim's time outside the driver, for the same "
        "call with views of one pixel."
    )
