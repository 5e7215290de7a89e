"""The benchmarks run in a process of their own, since they turn PyOpenGL's error checks off."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
QUICK = ["--scale", "tiny", "--frames", "1"]
DISAGREEING = """
import glsim
from benchmarks.__main__ import main
from benchmarks.registry import Scale, benchmark

@benchmark("unequal", "clears", (1, 1, 1))
def unequal(gl, size, count):
    gl.glClearColor(0.5 if gl is glsim.gl else 0.52, 0, 0, 1)
    return lambda: gl.glClear(gl.GL_COLOR_BUFFER_BIT)

@benchmark("blank", "clears", (1, 1, 1))
def blank(gl, size, count):
    return lambda: gl.glClear(gl.GL_COLOR_BUFFER_BIT)

main("unequal", "blank", scale=Scale.TINY, frames=1)
"""


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)


def test_every_benchmark_runs_and_draws_what_the_driver_draws():
    result = python("-m", "benchmarks", *QUICK)
    assert result.returncode == 0, result.stdout + result.stderr
    for expected in ("| huge-mesh", "| draw-call", "| reference", "Geometric mean", "atlas"):
        assert expected in result.stdout


def test_pictures_that_differ_or_are_blank_fail_the_run():
    result = python("-c", DISAGREEING)
    assert result.returncode == 1
    assert "The pictures differ in unequal, blank" in result.stderr


def test_an_unknown_name_gets_the_list_of_names():
    result = python("-m", "benchmarks", "teapot")
    assert result.returncode == 1
    assert "sprites, layers" in result.stderr
