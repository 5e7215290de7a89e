"""Each example runs by itself, on both backends, and on Mesa after a change of its imports."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import glsim
from tests.support import harness
from tests.support.mesa import mesa_context

EXAMPLES = Path(__file__).parents[2] / "examples"

# How far a channel may be from Mesa's, in steps of 255, and how many pixels may be further:
# a few lie so close to an edge that rounding decides their side.
TOLERANCES = {
    "checkerboard": (4, 40),  # Mesa filters with 8-bit weights, and has its own level of detail
    "gears": (1, 10),
    "lettering": (0, 0),
    "multitexture": (4, 0),  # the same weights, doubled
    "spot_light": (1, 10),
    "stencil_outline": (1, 10),
    "stipples": (0, 350),  # on Mesa the dashes drift at each corner of the spiral
}


def on_mesa(path):
    source, scope = path.read_text(encoding="utf-8"), {"__name__": path.stem}
    source = source.replace("from glsim.glu ", "from OpenGL.GLU ")
    exec(source.replace("from glsim.gl ", "from OpenGL.GL "), scope)
    with mesa_context(*scope["SIZE"]) as gl:
        scope["draw"]()
        return harness.read_frame(gl, scope["SIZE"]).color[::-1]


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_an_example_saves_the_picture_that_mesa_draws(path, tmp_path, monkeypatch):
    context = glsim.Context
    monkeypatch.setattr(
        glsim, "Context", lambda *size: context(*size, backend=harness.default_backend)
    )
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(path), run_name="__main__")
    with Image.open(f"{path.stem}.png") as picture:
        ours = np.asarray(picture)
    theirs, (steps, outliers) = on_mesa(path), TOLERANCES[path.stem]
    assert (theirs != theirs[0, 0]).any(axis=-1).mean() > 0.1, "Mesa drew next to nothing."
    assert (np.abs(ours - theirs) > steps).any(axis=-1).sum() <= outliers
