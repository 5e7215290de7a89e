"""Each example runs by itself on both backends, and its picture shows what it says."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import glsim
from tests.support import harness

EXAMPLES = Path(__file__).parents[2] / "examples" / "meshes"
BACKGROUND = (20, 23, 31)


@pytest.fixture
def run(tmp_path, monkeypatch):
    context = glsim.Context
    monkeypatch.setattr(
        glsim, "Context", lambda *size: context(*size, backend=harness.default_backend)
    )
    monkeypatch.chdir(tmp_path)

    def run(name):
        scope = runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
        with Image.open(f"{name}.png") as picture:
            assert picture.getextrema()[3] == (255, 255)
            return np.asarray(picture)[..., :3].astype(int), scope

    return run


def drawn(picture):
    return (picture != BACKGROUND).any(axis=-1)


def test_the_quad_fills_its_square_with_its_corners_colours(run):
    picture, _ = run("indexed_quad")
    assert drawn(picture).sum() == 256 * 256
    assert [picture[y, x].argmax() for y, x in ((287, 32), (32, 287), (32, 32))] == [0, 1, 2]


def test_the_hexagons_share_their_corners_and_leave_no_gap(run):
    picture, scope = run("hexagons")
    points, hexagons = scope["tiling"]()
    assert (len(hexagons), len(points)) == (91, 91 + 6 * 6**2)
    assert drawn(picture)[90:-90, 130:-130].all()


def test_each_primitive_has_the_colours_of_its_last_vertices(run):
    picture, scope = run("primitives")
    tiles = picture.reshape(2, 160, 4, 160, 3).swapaxes(1, 2).reshape(8, -1, 3)
    colors = [color[:3] for color in scope["COLORS"]]
    found = ["".join(str(i) for i in range(6) if (t == colors[i]).all(-1).any()) for t in tiles]
    assert found == ["012345", "135", "12345", "012345", "25", "2345", "2345", "2345"]


def test_the_transparent_cube_shows_the_opaque_one_behind_it(run):
    picture, _ = run("pipelines")
    opaque, both, alone = picture[190, 160], picture[190, 220], picture[190, 250]
    np.testing.assert_allclose(both - alone, 0.45 * (opaque - BACKGROUND), atol=2)
    assert 0.02 < drawn(picture[110:220, 400:460]).mean() < 0.2, "the wireframe is not filled"


def test_the_offset_makes_the_disc_whole(run):
    picture, _ = run("polygon_offset")
    fighting, cured = np.hsplit(picture[..., 0] == 255, 2)
    runs = np.abs(np.diff(cured.astype(int), axis=1)).sum(axis=1)
    assert set(runs) == {0, 2}
    assert 0 < fighting.sum() < 0.8 * cured.sum()


def test_the_manuals_example_draws_its_triangle(run):
    manual = (EXAMPLES.parents[1] / "docs" / "meshes.md").read_text(encoding="utf-8")
    exec(manual.split("```")[1].removeprefix("python"), {})
    with Image.open("triangle.png") as picture:
        assert picture.getpixel((320, 240)) == (204, 102, 0, 255)
