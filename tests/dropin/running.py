"""Starts Python programs, with glsim in the place of OpenGL or without."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).with_name("programs")
GLSIM_RUN = ("-m", "glsim", "run")
ENVIRONMENT = {"MUJOCO_GL": "egl", "PYOPENGL_PLATFORM": "egl"}

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="stand-ins need Linux")


def python(*arguments, cwd=None):
    command, environment = [sys.executable, *map(str, arguments)], os.environ | ENVIRONMENT
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300
    )


def output(*arguments, cwd=None):
    result = python(*arguments, cwd=cwd)
    assert result.returncode == 0, result.stderr
    return result.stdout
