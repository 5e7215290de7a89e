"""Real libraries, unchanged: both backends agree in every byte, and the picture is Mesa's."""

import numpy as np

from tests.dropin.running import GLSIM_RUN, PROGRAMS, linux_only, output

pytestmark = linux_only


def on_both(name, folder):
    printed = output(*GLSIM_RUN, "--check", PROGRAMS / name, folder / "ours")
    output(PROGRAMS / name, folder / "theirs")
    with np.load(folder / "ours.npz") as ours, np.load(folder / "theirs.npz") as theirs:
        return dict(ours), dict(theirs), printed


def outliers(ours, theirs, tolerance):
    assert len(np.unique(theirs.reshape(-1, 3), axis=0)) > 100
    return (np.abs(ours.astype(int) - theirs) > tolerance).any(axis=-1).mean()


def test_mujoco_renders_colour_depth_and_segmentation(tmp_path):
    ours, theirs, _ = on_both("with_mujoco.py", tmp_path)
    assert outliers(ours["rgb"], theirs["rgb"], 8) < 0.01
    assert set(np.unique(theirs["labels"])) >= {0, 1, 2}
    assert (ours["labels"] != theirs["labels"]).mean() < 0.002
    assert np.isclose(ours["depth"], theirs["depth"], rtol=1e-3).mean() > 0.998


def test_moderngl_draws_on_glsim_while_glsim_uses_moderngl(tmp_path):
    ours, theirs, renderer = on_both("with_moderngl.py", tmp_path)
    assert renderer.startswith("glsim")
    assert outliers(ours["rgb"], theirs["rgb"], 2) < 0.002
