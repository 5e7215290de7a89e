"""`glsim render` into a folder."""

import json
import os
import sys
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from glsim.cli import main
from glsim.cli.job import worker
from tests.scene import samples
from tests.scene.samples import SQUARE_OBJ, contents, write

ASSIMP = Path("/usr/share/assimp/models")
BENT_OBJ = SQUARE_OBJ.replace("v 1 1 0", "v 1 1 0.5")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "a.obj", SQUARE_OBJ)
    return tmp_path


def render(arguments, output="out", size="24x16"):
    return main(["render", *arguments.split(), "-o", output, "--size", size])


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image)


def stamps(folder):
    return {name: (folder / name).stat().st_ino for name in contents(folder)}


def surface_points(folder, view):
    """Each pixel's point in the world, as a user of OpenCV would find it, and the pixel's id."""
    cameras = json.loads((folder / "cameras.json").read_text())
    pose, inverse = (cameras["views"][view][key] for key in ("camera_to_world", "world_to_camera"))
    assert np.array(pose) @ inverse == pytest.approx(np.eye(4))
    depth = np.load(folder / f"depth/{view:06}.npy")
    ids = pixels(folder / f"segmentation/{view:06}.png")
    assert (depth.dtype, ids.dtype) == (np.float32, np.uint16)
    assert ((depth > 0) == (ids > 0)).all()
    y, x = np.nonzero(ids)
    rays = np.linalg.solve(cameras["intrinsics"], [x, y, np.ones_like(x)])
    return (pose @ np.vstack([rays * depth[y, x], np.ones_like(x)]))[:3].T, ids[y, x]


@pytest.mark.parametrize("options", ["--check", "--up z --elevation 50", "--supersample 2"])
@pytest.mark.parametrize("alpha", ["OPAQUE", "BLEND"])
def test_cameras_depth_and_ids_lead_back_to_the_files_own_surfaces(folder, options, alpha):
    nodes = [
        {"mesh": 0, "name": "door", "translation": [3, 0, 7.25]},
        {"mesh": 0, "name": "fenêtre", "translation": [3.5, 0, 7]},
    ]
    material = {"alphaMode": alpha, "doubleSided": True}
    write(folder, "b.glb", samples.glb(samples.gltf(material, nodes, roots=(0, 1))))
    assert render(f"b.glb --views 3 --depth --segmentation {options}", size="64x48") == 0
    out = folder / "out/b.glb"
    assert json.loads((out / "segmentation.json").read_text()) == {"1": "door", "2": "fenêtre"}
    assert pixels(out / "color/000002.png").shape == (48, 64, 3)
    points, ids = map(np.concatenate, zip(*(surface_points(out, v) for v in range(3)), strict=True))
    for number, node in enumerate(nodes, 1):
        local = points[ids == number] - node["translation"]
        assert np.abs(local[:, 2]).max() < 1e-3
        assert local[:, :2].min(axis=0) == pytest.approx([0.02, 0.02], abs=0.025)
        assert local[:, :2].max(axis=0) == pytest.approx([0.98, 0.98], abs=0.025)


@pytest.mark.parametrize("options", ["", "--wireframe", "--supersample 3 --elevation -10"])
def test_the_one_view_of_a_job_is_the_single_picture(options):
    assert render(f"a.obj {options}") == render(f"a.obj {options}", "one.png") == 0
    assert (pixels("out/a.obj/color/000000.png") == pixels("one.png")).all()


def test_models_with_one_stem_get_folders_of_their_own(folder):
    for name in ("in/x/a.obj", "in/y/a.obj", "in/y/à b.OBJ", "in/y/._a.obj", "in/.git/a.obj"):
        write(folder, name, SQUARE_OBJ)
    write(folder, "in/x/a.stl", samples.SQUARE_STL)
    write(folder, "in/notes.txt", "")
    for _ in range(2):  # the output lies in the input, and its folders are named like models
        assert render("in in/x/../x/a.obj in/*/a.stl", "in/out") == 0
        assert sorted(contents(folder / "in/out")) == [
            f"{model}/{file}"
            for model in ("x/a.obj", "x/a.stl", "y/a.obj", "y/à b.OBJ")
            for file in ("cameras.json", "color/000000.png", "job.json")
        ]


def test_a_job_goes_on_past_bad_models_and_names_them_last(folder, capsys, monkeypatch):
    def load_model(path, up, load=worker.load_model):
        return load(path, up) if path.name != "odd.obj" else 1 / 0

    monkeypatch.setattr(worker, "load_model", load_model)
    write(folder, "bad.ply", "solid")
    assert render("bad.ply gone.obj odd.obj a.obj --views 70") == 1
    heading, bad, gone, odd = capsys.readouterr().err.splitlines()[-4:]
    assert heading == "glsim: 3 of 4 models failed:"
    assert "bad.ply: it does not start with 'ply'" in bad
    assert "gone.obj: no such file" in gone
    assert "odd.obj. Unexpected ZeroDivisionError" in odd
    assert [path.name for path in (folder / "out").iterdir()] == ["a.obj"]


@pytest.mark.parametrize("writes", [0, 1, 2, 5])
@pytest.mark.parametrize("replaces", [False, True])
def test_a_job_that_is_cut_off_anywhere_resumes_to_the_same_files(folder, writes, replaces):
    job = "a.obj --views 3 --depth --overwrite"
    if replaces:
        assert render("a.obj --views 4 --segmentation --wireframe") == 0
    calls = count()

    def fsync(_):
        if next(calls) >= writes:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        assert render(job) == 130
    write(folder, "out/a.obj/color/.0123456789abcdef.partial", "as if it was killed")
    assert render(job) == render(job, "whole") == 0
    assert contents(folder / "out") == contents(folder / "whole")


def test_resuming_draws_only_what_is_missing(folder, capsys):
    assert render("a.obj --views 4") == 0
    whole, before = contents(folder / "out"), stamps(folder / "out")
    assert render("a.obj --views 4") == 0
    assert stamps(folder / "out") == before
    (folder / "out/a.obj/color/000002.png").unlink()
    assert render("a.obj --views 4") == 0
    assert "Drew 1 view, and kept 3 views" in capsys.readouterr().out
    assert contents(folder / "out") == whole


def test_an_output_can_be_added_to_a_finished_job(folder):
    assert render("a.obj --depth") == 0
    before = stamps(folder / "out")
    assert render("a.obj --segmentation") == render("a.obj --depth --segmentation", "both") == 0
    assert contents(folder / "out") == contents(folder / "both")
    assert stamps(folder / "out")["a.obj/color/000000.png"] == before["a.obj/color/000000.png"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.obj", samples.TEXTURED_OBJ.replace("v 1 1 0", "v 2 1 0")),
        ("square.mtl", "newmtl paint\nKd 1 0 0\n"),
        ("wood.png", samples.png()),
    ],
    ids=["model", "material", "texture that was missing"],
)
def test_a_model_is_drawn_again_when_a_file_of_it_changes(folder, capsys, name, content):
    write(folder, "a.obj", samples.TEXTURED_OBJ)
    write(folder, "square.mtl", "newmtl paint\nmap_Kd wood.png\n")
    for _ in range(2):
        assert render("a.obj") == 0
        assert "'wood.png' is not in the model's folder" in capsys.readouterr().err
    before = pixels("out/a.obj/color/000000.png")
    write(folder, name, content)
    assert render("a.obj") == render("a.obj", "fresh") == 0
    assert contents(folder / "out") == contents(folder / "fresh")
    assert (pixels("out/a.obj/color/000000.png") != before).any()


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        ("a.obj --views 2", "--views"),
        ("a.obj --views 3 --wireframe --up z", "--up and --wireframe"),
        ("a.obj --views 3 --elevation 21", "--elevation"),
        ("a.obj --views 3 --supersample 2", "--supersample"),
        ("other/a.obj --views 3", "the model"),
    ],
)
def test_another_job_is_replaced_only_when_asked(folder, capsys, other, difference):
    write(folder, "other/a.obj", BENT_OBJ)
    assert render("a.obj --views 3 --depth") == 0
    mine = {"a.obj/notes.txt": b"mine", "a.obj/depth/000003.npy": b"mine too"}
    for name, content in mine.items():
        write(folder / "out", name, content)
    before = contents(folder / "out")
    assert render(other) == 1
    assert f"differs in {difference}" in capsys.readouterr().err
    assert contents(folder / "out") == before
    assert render(f"{other} --overwrite") == render(other, "fresh") == 0
    assert contents(folder / "out") == contents(folder / "fresh") | mine


@pytest.mark.parametrize("name", ["color/000000.png", "cameras.json", "job.json", "color"])
def test_a_file_that_is_not_the_jobs_is_never_replaced(folder, capsys, name):
    write(folder, f"out/a.obj/{name}", "{}")
    write(folder, "b.obj", SQUARE_OBJ)
    assert render("a.obj b.obj --overwrite") == 1
    assert f"{name} is in the way" in capsys.readouterr().err
    assert contents(folder / "out/a.obj") == {name: b"{}"}
    assert (folder / "out/b.obj/color/000000.png").exists()


def test_the_video_holds_the_views_in_order_and_in_their_colours(folder):
    av = pytest.importorskip("av")
    write(folder, "a.obj", "mtllib a.mtl\nusemtl red\n" + SQUARE_OBJ)
    write(folder, "a.mtl", "newmtl red\nKd 0.9 0.2 0.1\n")
    for output in ("out", "spin.mp4"):
        assert render("a.obj --views 5 --video", output, size="95x63") == 0
    assert Path("spin.mp4").read_bytes() == Path("out/a.obj/turntable.mp4").read_bytes()
    with av.open("spin.mp4") as video:
        assert video.duration == pytest.approx(5e6 / 30, abs=1000)
        frames = np.array([frame.to_ndarray(format="rgb24") for frame in video.decode()], int)
    assert frames.shape == (5, 64, 96, 3)
    views = np.array([pixels(f"out/a.obj/color/{view:06}.png") for view in range(5)])
    errors = np.abs(frames[:, None, :63, :95] - views).mean(axis=(2, 3, 4))
    assert errors.argmin(axis=1).tolist() == [0, 1, 2, 3, 4]
    assert frames[0, 31, 47] == pytest.approx(views[0, 31, 47], abs=4)


@pytest.mark.parametrize(
    ("arguments", "output", "status", "cause"),
    [
        ("a.obj --depth", "a.png", 2, "With --depth, the output must be a folder"),
        ("a.obj --views 2", "a.png", 2, "With --views"),
        (". ", "a.mp4", 2, "With several models"),
        ("a.obj --views 0", "out", 2, ">= 1"),
        ("a.obj --elevation nan", "out", 2, "--elevation"),
        ("a.obj --ray auto --device 0", "out", 2, "does not go with --ray"),
        ("a.obj --ray auto", "out", 1, "pip install 'glsim[ray]'"),
        ("a.obj --video", "out", 1, "pip install 'glsim[video]'"),
        ("a.obj --depth", "a.obj/out", 1, "a.obj is not a folder"),
        ("empty", "out", 1, "holds no file whose name ends in one of .glb"),
    ],
)
def test_a_mistake_gets_a_sentence_and_changes_nothing(
    folder, capsys, monkeypatch, arguments, output, status, cause
):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setitem(sys.modules, "av", None)
    (folder / "empty").mkdir()
    assert render(arguments, output) == status
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert sorted(path.name for path in folder.iterdir()) == ["a.obj", "empty"]


@pytest.mark.skipif(not ASSIMP.exists(), reason="needs Debian's assimp-testmodels")
def test_each_of_the_assimp_models_is_drawn_or_gets_a_cause(folder, capsys, monkeypatch):
    monkeypatch.setenv("GLSIM_TRACEBACK", "")
    folders = [ASSIMP / name for name in ("glTF2", "OBJ", "PLY", "STL")]
    assert render(" ".join(map(str, folders)), size="48x48") == 1
    warnings, _, failures = capsys.readouterr().err.partition(" models failed:\n")
    assert all(line.startswith("  Cannot load") for line in failures.splitlines())
    assert warnings.count("cover no pixel") <= 1  # number_formats.obj, whose triangle is a sliver
    assert len(list(folder.glob("out/**/color/000000.png"))) >= 69
