"""Runs tests in worker processes, and keeps their results in a log that a later run can resume."""

import json
import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import glsim
from tools.piglit.compiler_test import run_compiler_test
from tools.piglit.outcomes import Failure, Skip
from tools.piglit.script import GL, Script
from tools.piglit.shader_test import run_shader_test

type BackendName = Literal["reference", "compute", "checked", "mesa"]
type Status = Literal["pass", "fail", "skip"]


class Result(NamedTuple):
    name: str
    backend: BackendName
    status: Status
    reason: str
    seconds: float  # of CPU time


def run_test(root: Path, backend: BackendName, name: str) -> Result:
    start = time.process_time()
    source = (root / name).read_text(encoding="utf-8", errors="replace")
    status: Status = "pass"
    reason = ""
    try:
        if name.endswith(".shader_test"):
            script = Script.parse(source)
            with _context(backend, script) as gl:
                run_shader_test(gl, script)
        else:
            run_compiler_test(Path(name), source)
    except Skip as skip:
        status, reason = "skip", str(skip)
    except Failure as failure:
        status, reason = "fail", str(failure)
    except Exception as error:  # a GL error, a mismatch or a crash fails one test, not the run
        status, reason = "fail", f"{type(error).__name__}: {error}"
    return Result(name, backend, status, reason, round(time.process_time() - start, 3))


def run_tests(root: Path, backend: BackendName, names: list[str], jobs: int) -> Iterator[Result]:
    run = partial(run_test, root, backend)
    if jobs == 1:
        yield from map(run, names)
        return
    # A forked child cannot use OpenGL.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        yield from pool.map(run, names, chunksize=4)


def read_log(log: Path) -> list[Result]:
    """A line that a killed run left unfinished is dropped, so its test runs again."""
    lines = log.read_text(encoding="utf-8").splitlines() if log.exists() else []
    return [Result(**json.loads(line)) for line in lines if line.endswith("}")]


def append_to_log(log: Path, result: Result) -> None:
    with log.open("a", encoding="utf-8") as file:
        file.write(f"\n{json.dumps(result._asdict())}")


@contextmanager
def _context(backend: BackendName, script: Script) -> Iterator[GL]:
    if backend == "mesa":
        from tests.support.mesa import mesa_context

        with mesa_context(*script.size, core=script.core) as gl:
            yield gl
    else:
        size, core = script.size, script.core
        with glsim.Context(*size, backend=backend, profile="core" if core else "compatibility"):
            yield glsim.gl
