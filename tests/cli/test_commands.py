import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import glsim
from glsim.cli import main
from glsim.compute.device import Device
from tests.scene import samples

SMALL = ["--size", "48x32"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working directory, with a model in it."""
    monkeypatch.chdir(tmp_path)
    samples.write(tmp_path, "square.obj", samples.SQUARE_OBJ)
    return tmp_path


def pixels(name):
    with Image.open(name) as image:
        return np.asarray(image)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_demo_checks_and_writes_its_picture(capsys):
    assert main(["demo", *SMALL]) == 0
    assert "equal the reference's in every byte" in capsys.readouterr().out
    picture = pixels("demo.png")
    assert picture.shape == (32, 48, 3)
    assert len(np.unique(picture.reshape(-1, 3), axis=0)) > 500


def test_render_writes_the_same_picture_on_both_backends_with_the_top_row_first(folder):
    samples.write(folder, "square.glb", samples.glb(samples.textured_gltf()))
    for backend in ("compute", "reference"):
        arguments = ["square.glb", "-o", f"{backend}.png", "--backend", backend]
        assert main(["render", *arguments, *SMALL]) == 0
    picture = pixels("compute.png")
    assert (picture == pixels("reference.png")).all()
    assert [picture[9, 19].argmax(), picture[21, 19].argmax()] == [0, 2]  # red above blue


def test_check_passes_when_the_backends_agree(capsys):
    assert main(["render", "square.obj", "-o", "out.png", "--check", *SMALL]) == 0
    assert "in every byte" in capsys.readouterr().out


@pytest.mark.parametrize(("buffer", "name"), [("color", "colour"), ("depth", "depth")])
def test_check_fails_on_one_wrong_bit(folder, monkeypatch, capsys, buffer, name):
    read, faults = getattr(glsim.Context, buffer), [1, 0]

    def read_with_a_fault(context):
        values = read(context).copy()
        values.view(np.uint8).reshape(32, 48, -1)[5, 7, 0] ^= faults.pop(0)
        return values

    monkeypatch.setattr(glsim.Context, buffer, read_with_a_fault)
    assert main(["render", "square.obj", "-o", "out.png", "--check", *SMALL]) == 1
    assert f"{name} in 1 of 1,536 pixels, first at (7, 5)" in capsys.readouterr().err
    assert names(folder) == ["square.obj"]


def test_an_empty_picture_gets_a_warning(folder, capsys):
    samples.write(folder, "line.obj", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n")
    for name, warned in (("square.obj", False), ("line.obj", True)):
        assert main(["render", name, "-o", "out.png", "--backend", "reference", *SMALL]) == 0
        assert ("cover no pixel" in capsys.readouterr().err) == warned


def test_a_missing_texture_is_named_and_the_model_is_still_drawn(folder, capsys):
    samples.write(folder, "a.glb", samples.glb(samples.textured_gltf("wood\x1b[2J.png")))
    assert main(["render", "a.glb", "-o", "out.jpg", "--backend", "reference", *SMALL]) == 0
    assert r"'wood\x1b[2J.png' is not in the model's folder" in capsys.readouterr().err
    assert pixels("out.jpg").shape == (32, 48, 3)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("render gone.obj -o out.png", 1, "gone.obj: no such file"),
        ("render gone.obj -o gone/out.png", 1, "the folder gone does not exist"),
        ("render square.obj -o square.obj", 1, "must end in one of .png"),
        ("render square.obj -o square.obj/out.png", 1, "does not exist"),
        ("demo -o .", 1, "it is a folder"),
        ("demo --size 16000x9", 1, "more than 16384 pixels across"),
        ("demo --size 9x9 --device 99", 1, "99"),
        ("demo --size 0x9", 2, "from 1 to 16384"),
        ("demo --size large", 2, "such as 1920x1080"),
        ("render square.obj", 2, "--output"),
        ("render square.obj -o out.png --backend vulkan", 2, "compute"),
        ("paint", 2, "Unknown command"),
    ],
)
def test_a_mistake_gets_a_sentence_and_changes_nothing(folder, capsys, arguments, status, cause):
    assert main(arguments.split()) == status
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("glsim: ")
    assert cause in line
    assert names(folder) == ["square.obj"]


@pytest.mark.parametrize(
    ("fault", "status"), [(OSError(28, "No space left on device"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_failed_write_keeps_the_old_file(folder, monkeypatch, fault, status):
    def fail(_):
        raise fault

    old = samples.write(folder, "out.png", "old")
    monkeypatch.setattr(os, "fsync", fail)
    assert main(["render", "square.obj", "-o", "out.png", "--backend=reference", *SMALL]) == status
    assert old.read_text() == "old"
    assert names(folder) == ["out.png", "square.obj"]


def test_info_lists_the_chosen_device_and_its_self_test(capsys):
    assert main(["info"]) == 0
    assert "Passed" in capsys.readouterr().out


def test_info_fails_when_the_self_test_does(monkeypatch, capsys):
    failed = SimpleNamespace(passed=False, rows=[("Divide", "off by [1] ulp")])
    monkeypatch.setattr(Device, "self_test", lambda self, cached=True: failed)
    assert main(["info"]) == 1
    printed = capsys.readouterr()
    assert "off by [1] ulp" in printed.out
    assert "failed the self-test" in printed.err


def test_the_module_runs_and_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "glsim", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "render" in result.stdout
    assert "trimesh" not in result.stderr
    assert "moderngl" not in result.stderr
