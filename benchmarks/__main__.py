"""`python -m benchmarks`."""

import sys

import cyclopts

from benchmarks import calls, classic, meshes, scenes, tracing, views  # noqa: F401  (they register)
from benchmarks.measure import measure
from benchmarks.registry import BENCHMARKS, Scale
from benchmarks.report import report
from glsim.compute.device import open_device
from glsim.errors import Error


def main(
    *names: str, scale: Scale | None = None, frames: int | None = None, device: int | None = None
) -> None:
    """Time glsim and the same device's own OpenGL, and check that their pictures match.

    Parameters
    ----------
    names
        The benchmarks to run. The default is all of them.
    scale
        The default is full (1920x1080) on a GPU, and small (640x360) on a software device.
    frames
        How many frames each side draws for its median. The default is 21 on a GPU, otherwise 5.
    device
        A number from `glsim info`.
    """
    known = (*BENCHMARKS, views.NAME)
    if unknown := [name for name in names if name not in known]:
        sys.exit(f"There is no benchmark {unknown[0]!r}. There are: {', '.join(known)}.")
    if frames is not None and frames < 1:
        sys.exit("--frames must be at least 1.")
    info = open_device(device).info
    scale = scale or (Scale.SMALL if info.is_software else Scale.FULL)
    frames = frames or (5 if info.is_software else 21)
    width, height = scale.value
    print(f"{info.name}, OpenGL {info.version}: {width}x{height}, median of {frames} frames\n")

    results, view_rows = [], []
    for name in names or known:
        print(f"{name}...", file=sys.stderr, flush=True)
        if name == views.NAME:
            view_rows = views.measure(scale, info.index, frames)
        else:
            results.append(measure(BENCHMARKS[name], scale, info.index, frames))
    tables = results and report(results), view_rows and views.report(view_rows)
    print(*filter(None, tables), sep="\n\n")
    wrong = [result.benchmark.name for result in results if not result.matches]
    wrong += [views.NAME] * any(not row.matches for row in view_rows)
    if wrong:
        sys.exit(f"The pictures differ in {', '.join(wrong)}, so those times prove nothing.")


if __name__ == "__main__":
    try:
        cyclopts.run(main)
    except Error as error:
        sys.exit(str(error))
