"""`python -m benchmarks.mujoco`: MuJoCo's own renderer, unchanged, on glsim and on the driver."""

import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import cyclopts
import numpy as np

import glsim
from glsim.pipeline.backend import Statistics
from glsim.scene.model import Pixels

SIZES = ((84, 84), (640, 480), (1920, 1080))
TOLERANCE, MAX_OUTLIERS = 8, 0.01  # steps of 8-bit colour, and the share of pixels beyond them
_WARM_UP_FRAMES = 2


@dataclass(frozen=True)
class Run:
    """Times are in seconds. All but the first are for one frame."""

    start: float  # to make the renderer, which builds its display lists
    frame: float
    host: float  # processor time outside the driver: MuJoCo, the GL calls and the backend's Python
    dispatches: float
    picture: Pixels


def render(model_path: Path, size: tuple[int, int], frames: int, device: int, ours: bool) -> Run:
    """In a process of its own, since one process has one libGL."""
    os.environ.update(MUJOCO_GL="egl", MUJOCO_EGL_DEVICE_ID="0" if ours else str(device))
    totals = Statistics()
    if ours:
        glsim.install(backend="compute", device=device)
        from glsim.dropin.contexts import backend

        totals = backend().statistics
    import mujoco

    model = mujoco.MjModel.from_xml_path(str(model_path))
    model.vis.global_.offwidth, model.vis.global_.offheight = size
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    started = time.perf_counter()
    with mujoco.Renderer(model, size[1], size[0]) as renderer:
        start = time.perf_counter() - started
        renderer.update_scene(data)
        rows = []
        for _ in range(_WARM_UP_FRAMES + frames):
            before, wall, own = replace(totals), time.perf_counter(), time.thread_time()
            picture = renderer.render()
            host = time.thread_time() - own + totals.host_seconds - before.host_seconds
            rows.append((time.perf_counter() - wall, host, totals.dispatches - before.dispatches))
    frame, host, dispatches = map(median, zip(*rows[_WARM_UP_FRAMES:], strict=True))
    return Run(start, frame, host, dispatches, picture)


def _humanoid() -> Path:
    package = find_spec("dm_control")
    if package is None or package.origin is None:
        sys.exit("Name a model, or get the humanoid with `uv pip install --no-deps dm-control`.")
    return Path(package.origin).parent / "suite" / "humanoid.xml"


def main(
    model: Path | None = None, *, frames: int | None = None, device: int | None = None
) -> None:
    """Time `mujoco.Renderer.render` on glsim and on the driver, and compare their pictures.

    Parameters
    ----------
    model
        An MJCF file. The default is dm-control's humanoid.
    frames
        How many frames each side draws for its median. The default is 21 on a GPU, otherwise 3.
    device
        A number from `glsim info`.
    """
    from glsim.compute.device import open_device

    model = model or _humanoid()
    if frames is not None and frames < 1:
        sys.exit("--frames must be at least 1.")
    info = open_device(device).info
    frames = frames or (3 if info.is_software else 21)
    print(f"{model.name} on {info.name}: median of {frames} frames")
    print("Start is the time to make the renderer, on glsim and on the driver.\n")
    print("| Size | glsim ms | Host ms | Dispatches | Driver ms | Speed-up | Start s | Outliers |")
    print("|---|---|---|---|---|---|---|---|")
    worst = 0.0
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        for size in SIZES:
            ours, theirs = (
                pool.submit(render, model, size, frames, info.index, side).result()
                for side in (True, False)
            )
            errors = np.abs(ours.picture.astype(np.int16) - theirs.picture)
            outliers = float((errors > TOLERANCE).any(axis=-1).mean())
            worst = max(worst, outliers)
            print(
                f"| {size[0]}×{size[1]} | {ours.frame * 1e3:.1f} | {ours.host * 1e3:.1f} "
                f"| {ours.dispatches:g} | {theirs.frame * 1e3:.1f} "
                f"| {theirs.frame / ours.frame:.2f}× | {ours.start:.2f}, {theirs.start:.2f} "
                f"| {outliers:.2%} > {TOLERANCE} |",
                flush=True,
            )
    if worst > MAX_OUTLIERS:
        sys.exit("The pictures differ, so those times prove nothing.")


if __name__ == "__main__":
    try:
        cyclopts.run(main)
    except glsim.Error as error:
        sys.exit(str(error))
