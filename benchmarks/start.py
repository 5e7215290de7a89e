"""`python -m benchmarks.start`: whole processes, with every cache empty and then filled."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLES = ("meshes/pipelines.py", "meshes/indexed_quad.py", "gears.py")
ROUNDS = 3


def run(example: str, scratch: Path, ours: str, drivers: str) -> tuple[float, bytes]:
    """The seconds that it takes with these two cache folders, and the picture that it saves."""
    for name in (ours, drivers):
        (scratch / name).mkdir(exist_ok=True)
    environment = {
        **os.environ,
        "GLSIM_CACHE_DIR": str(scratch / ours),
        "MESA_SHADER_CACHE_DIR": str(scratch / drivers),
        "__GL_SHADER_DISK_CACHE_PATH": str(scratch / drivers),
        "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    path, start = ROOT / "examples" / example, time.perf_counter()
    result = subprocess.run(
        [sys.executable, path], cwd=scratch, env=environment, capture_output=True
    )
    seconds = time.perf_counter() - start
    if result.returncode:
        sys.exit(result.stderr.decode())
    return seconds, (scratch / f"{path.stem}.png").read_bytes()


def row(example: str, scratch: Path) -> str:
    rounds = []
    for number in range(ROUNDS):
        ours, drivers, empty = (f"{Path(example).stem}-{number}-{each}" for each in "abc")
        runs = [run(example, scratch, folder, drivers) for folder in (ours, empty, ours)]
        if len({picture for _, picture in runs}) > 1:
            sys.exit(f"{example} draws another picture from the cache.")
        rounds.append([seconds for seconds, _ in runs])
    first, driver_only, second = map(min, zip(*rounds, strict=True))
    return f"| {example} | {first:.2f} | {driver_only:.2f} | {second:.2f} | {first / second:.1f}× |"


def main() -> None:
    print(f"Seconds from starting Python until it has saved the picture, best of {ROUNDS}\n")
    print("| Example | First start | Driver's cache alone | Second start | Speed-up |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for example in EXAMPLES:
            # Python's own bytecode is no part of this: an installed package has it from the start.
            run(example, Path(folder), "warm-up", "warm-up")
            print(row(example, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
