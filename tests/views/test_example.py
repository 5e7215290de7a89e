import runpy
from pathlib import Path

import numpy as np

EXAMPLE = Path(__file__).parents[2] / "examples" / "views" / "data_set.py"


def test_the_data_sets_pixels_lie_on_the_surfaces_that_its_labels_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    with np.load("data_set.npz") as file:
        data = dict(file)

    def points(label):
        view, v, u = np.nonzero(data["segmentation"] == label)
        assert len(np.unique(view)) == len(data["color"])
        rays = np.c_[u, v, np.ones_like(u)] @ np.linalg.inv(data["intrinsics"]).T
        in_camera = np.c_[rays * data["depth"][view, v, u, None], np.ones_like(u)]
        return view, np.matvec(np.linalg.inv(data["extrinsics"])[view], in_camera)[:, :3]

    _, floor = points(1)
    assert np.abs(floor[:, 1]).max() < 2e-4
    view, ball = points(3)
    radii = np.linalg.norm(ball - data["poses"][view, 1, :3, 3], axis=-1)
    assert 0.4 * np.cos(np.pi / 24) ** 2 - 2e-4 < radii.min() and radii.max() < 0.4 + 2e-4
