"""Windowed programs, unchanged: on a display, and with `--headless`."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from glsim.dropin.glx.configs import DONT_CARE, Attribute, matching
from tests.viewer.desktop import PATIENCE, eventually, start_desktop, without_display

PROGRAMS = Path(__file__).with_name("programs")
PIGLIT = [*Path("/usr/lib").glob("*/piglit/bin"), *PROGRAMS.parents[2].glob(".tools/piglit/bin")]
RUN = "-m", "glsim", "run", "--backend", "reference"

pytestmark = pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")


def headless(*words, **variables):
    return subprocess.run(
        [sys.executable, *RUN, "--headless", *map(str, words)],
        env=without_display() | variables,
        cwd=PROGRAMS,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


def pixels(path):
    return np.asarray(Image.open(path)).astype(int)


def halves(width, height):
    return np.repeat([[[0, 0, 255]], [[255, 255, 0]]], height // 2, axis=0).repeat(width, axis=1)


@pytest.fixture(scope="module")
def desktop():
    with start_desktop() as desktop:
        yield desktop


@pytest.fixture(scope="module")
def mesas_picture(desktop, tmp_path_factory):
    """The scene's second frame."""
    path = tmp_path_factory.mktemp("mesa") / "sphere.npy"
    desktop.run(PROGRAMS / "classic_scene.py", path)
    return np.load(path).astype(int)


# glfw and SDL each swap once as they make the window.
@pytest.mark.parametrize(
    ("program", "frames"),
    [("with_glut.py", 2), ("with_glut.py single", 2), ("with_glfw.py", 3), ("with_pygame.py", 3)],
)
def test_a_toolkits_frame_matches_mesas(program, frames, mesas_picture, tmp_path):
    done = headless("--frames", frames, "-o", tmp_path / "a.png", *program.split())
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("glsim (") == 2
    assert np.mean(np.abs(pixels(tmp_path / "a.png") - mesas_picture).max(axis=2) > 3) < 0.005


def test_a_video_has_every_frame_and_the_program_keeps_its_status(tmp_path):
    assert headless("-o", tmp_path / "a.mp4", "with_glfw.py", 3).returncode == 3
    with av.open(tmp_path / "a.mp4") as video:
        blues = [frame.to_ndarray(format="rgb24").item(0, 0, 2) for frame in video.decode(video=0)]
    assert blues == pytest.approx([0, 51, 102, 153, 204, 255], abs=4)


def test_a_window_shows_its_frames_at_each_size(desktop):
    with desktop.start(*RUN, PROGRAMS / "resizable.py") as program:
        program.wait_for_picture(halves(40, 20))
        program.resize(400, 300)  # more than one X request holds
        eventually(lambda: np.array_equal(program.screenshot(), halves(400, 300)), "the new size")
        program.close()


def test_two_windows_have_their_own_samples_profile_and_size_and_share_objects(desktop):
    lines = desktop.run(*RUN, PROGRAMS / "two_windows.py").splitlines()
    assert lines == ["4 2 0 0 8 4 1", "0 1 0 0 6 2 1"]


def test_a_glut_program_that_ends_in_python_exits_cleanly(desktop, tmp_path):
    script = tmp_path / "brief.py"
    script.write_text("from OpenGL.GLUT import *\nglutInit()\nglutCreateWindow(b'a')\nprint(1)")
    assert desktop.run(*RUN, script) == "1\n"


def test_a_signal_ends_the_program_and_its_display_and_the_frame_is_kept(tmp_path):
    command = [sys.executable, *RUN, "--headless", "-o", tmp_path / "a.png", "resizable.py"]
    (scratch := tmp_path / "scratch").mkdir()
    variables = without_display() | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=variables, cwd=PROGRAMS) as glsim:
        try:
            eventually(lambda: list(scratch.glob("*/*.frame")), "a frame", glsim)
            children = Path(f"/proc/{glsim.pid}/task/{glsim.pid}/children").read_text().split()
        finally:
            glsim.terminate()
    assert glsim.returncode == -signal.SIGTERM
    assert [Path("/proc", child).exists() for child in children] == [False, False]
    assert pixels(tmp_path / "a.png").shape == (20, 40, 3)
    assert not list(scratch.iterdir())


def test_a_c_program_draws_gets_its_errors_and_keeps_its_status(tmp_path):
    program = tmp_path / "halves"
    subprocess.run(["cc", PROGRAMS / "halves.c", "-o", program, "-lglut", "-lGL"], check=True)
    done = headless("-o", tmp_path / "a.png", program)
    renderer, error = done.stdout.splitlines()
    assert (done.returncode, renderer[:5], error) == (7, "glsim", "0x500")
    assert np.array_equal(pixels(tmp_path / "a.png"), halves(40, 20))


@pytest.mark.skipif(not PIGLIT, reason="needs piglit")
@pytest.mark.parametrize("platform", ["glx", "surfaceless_egl"])
def test_one_of_piglits_c_tests_passes(platform):
    variables = {"PIGLIT_PLATFORM": platform, "LD_LIBRARY_PATH": str(PIGLIT[0].with_name("lib"))}
    done = headless(PIGLIT[0] / "gl-1.0-dlist-bitmap", "-auto", "-fbo", **variables)
    assert '"result": "pass"' in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--headless", "empty.py"], "needs Xvfb"),
        (["-o", "a.png", "empty.py"], "showed no frame"),
        (["-o", "a.txt", "empty.py"], "must end in one of"),
        (["--frames", "0", "empty.py"], "at least 1"),
        (["/bin/true"], "needs the C compiler `cc`"),
    ],
)
def test_what_is_missing_is_named(words, message, tmp_path):
    (tmp_path / "empty.py").touch()
    variables = {"PATH": str(tmp_path), "GLSIM_CACHE_DIR": str(tmp_path), "CC": ""}
    done = subprocess.run(
        [sys.executable, *RUN, *words],
        env=without_display() | variables,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode != 0
    assert message in done.stderr
    assert not list(tmp_path.glob("a.*"))


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ({Attribute.DOUBLEBUFFER: DONT_CARE}, [(False, 1), (False, 4), (True, 1), (True, 4)]),
        ({Attribute.DOUBLEBUFFER: 1, Attribute.DEPTH_SIZE: 16}, [(True, 1), (True, 4)]),
        ({Attribute.SAMPLES: 2}, [(False, 4), (True, 4)]),
        ({Attribute.SAMPLES: 8}, []),
        ({Attribute.STEREO: 1}, []),
        ({Attribute.DRAWABLE_TYPE: 3}, []),  # windows and pixmaps
    ],
)
def test_configurations_are_chosen_in_the_specifications_order(wanted, found):
    assert [(config.double_buffered, config.samples) for config in matching(wanted)] == found
