"""`glsim view`, driven with the mouse and the keys."""

import time
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import glsim
from glsim.scene.files import load_model
from glsim.scene.gallery import GALLERY
from glsim.scene.studio import BACKGROUND, Studio
from glsim.viewer.inspector import theme
from glsim.viewer.inspector.panel import PANEL_WIDTH, STATUS_HEIGHT, TOOLBAR_HEIGHT
from tests.support.harness import assert_like_mesa

SIZE = (240, 480)
TETRAHEDRON = "v 1 1 1\nv 1 -1 -1\nv -1 1 -1\nv -1 -1 1\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n"


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "pyramide à 4 faces.obj"
    path.write_text(TETRAHEDRON)
    return path


def view(desktop, folder, *arguments, size=SIZE):
    return desktop.start(
        "-m", "glsim", "view", *arguments, "--size={}x{}".format(*size), folder=folder
    )


def studio(model):
    return lambda gl: Studio(gl, load_model(model))


def headless(
    make_scene, move=lambda camera: camera, size=SIZE, read=glsim.Context.color, samples=1
):
    with glsim.Context(*size, backend="reference", samples=samples) as context:
        scene = make_scene(glsim.gl)
        scene.draw(*size, move(scene.camera(size[0] / size[1])))
        return read(context)


def test_the_screen_shows_the_resolved_samples(desktop, model, tmp_path):
    expected = headless(studio(model), samples=4)
    assert (expected != headless(studio(model))).any()
    with view(desktop, tmp_path, model, "--samples=4") as program:
        program.wait_for_picture(expected, TOOLBAR_HEIGHT)


def test_the_mouse_orbits_pans_and_zooms_and_the_screen_stays_exact(desktop, model, tmp_path):
    with view(desktop, tmp_path, model) as program:

        def expect(move, size=SIZE):
            program.wait_for_picture(headless(studio(model), move, size), TOOLBAR_HEIGHT)

        expect(lambda camera: camera)
        assert model.name in program.title
        program.drag((100, 200), (160, 230))  # the picture's height is half a turn
        expect(lambda camera: replace(camera, yaw=30 - 22.5, pitch=20 + 11.25))
        program.key("r")
        program.click(100, 200, button=4)
        expect(lambda camera: replace(camera, distance=0.9 * camera.distance))
        program.key("r")
        program.drag((100, 200), (130, 260), button=3)
        expect(lambda camera: camera.panned(-30 / 480, 60 / 480))
        program.key("r")
        program.resize(301 + PANEL_WIDTH, 203 + TOOLBAR_HEIGHT + STATUS_HEIGHT)
        expect(lambda camera: camera, (301, 203))
        program.key("F12")
        expect(lambda camera: camera, (301 + PANEL_WIDTH, 203))
        program.key("Escape")
        assert program.finish() == ""


def test_the_inspector_checks_a_frame_shows_its_depth_and_saves_it(desktop, model, tmp_path):
    (tmp_path / "glsim-001.png").write_text("taken")
    picture = headless(studio(model))
    with view(desktop, tmp_path, model) as program:
        program.wait_for_picture(picture, TOOLBAR_HEIGHT)
        program.key("s")
        program.wait((tmp_path / "glsim-002.png").exists, "a screenshot")
        assert np.array_equal(Image.open(tmp_path / "glsim-002.png"), picture)
        assert (tmp_path / "glsim-001.png").read_text() == "taken"

        def panel_has(color):
            panel = program.screenshot()[TOOLBAR_HEIGHT:-STATUS_HEIGHT, SIZE[0] :]
            return (np.abs(panel - 255 * np.array(color[:3])) < 12).all(axis=-1).any()

        assert not panel_has(theme.GOOD)
        program.click(SIZE[0] + PANEL_WIDTH // 2, 386)  # "Check this frame"
        program.wait(lambda: panel_has(theme.GOOD), "the verdict")

        program.key("v")
        is_near = headless(studio(model), read=glsim.Context.depth) < 1

        def is_depth():
            shown = program.screenshot()[TOOLBAR_HEIGHT:-STATUS_HEIGHT, : SIZE[0]]
            return np.array_equal(shown.any(axis=-1), is_near) and not np.ptp(shown, axis=-1).any()

        program.wait(is_depth, "the depth view")
        program.close()


def test_the_draw_list_stops_the_gallerys_frame_and_a_key_changes_the_scene(desktop, tmp_path):
    size = (96, 480)
    with glsim.Context(*size, backend="reference") as context:
        scene = GALLERY["Pillars"](glsim.gl)
        with context.record() as frame:
            scene.draw(*size, scene.camera(size[0] / size[1]))
        whole = context.color()
    with view(desktop, tmp_path, "--paused", "--backend=reference", size=size) as program:
        program.wait_for_picture(whole, TOOLBAR_HEIGHT)
        program.click(size[0] + 160, 75)  # the Draws tab
        stopped = frame.replay(stop=2)

        def click_the_second_row():  # again and again, as the list may not be there yet
            program.click(size[0] + 160, 176)
            time.sleep(0.5)
            return program.shows(stopped, TOOLBAR_HEIGHT)

        program.wait(click_the_second_row, "the frame to stop at the second draw")
        program.key("2")
        program.wait_for_picture(headless(GALLERY["Dusk"], size=size), TOOLBAR_HEIGHT)
        program.close()


def test_a_dropped_model_opens_and_a_damaged_one_is_only_a_message(desktop, model, tmp_path):
    """xdotool cannot drag files, so the script calls what glfw would."""
    script = """
import sys, glfw, glsim
from glsim.viewer.app import Viewer
window = glsim.Window(backend="reference")
drop = window._listener._on_drop
def complain(text):
    print(text)
    drop(None, ["notes.txt", sys.argv[1]])
drop(None, ["missing.obj"])
Viewer(window, (240, 480), None, complain).run(None, True)
"""
    with desktop.start("-c", script, model, folder=tmp_path) as program:
        program.wait_for_picture(headless(studio(model)), TOOLBAR_HEIGHT)
        assert program.close() == "Cannot load missing.obj: no such file or directory.\n"


def test_panning_moves_the_model_with_the_pointer(model):
    def center(picture):
        return np.argwhere((picture != np.rint(np.multiply(BACKGROUND, 255))).any(axis=-1)).mean(0)

    still = center(headless(studio(model)))
    moved = center(headless(studio(model), lambda camera: camera.panned(-10 / 480, 60 / 480)))
    assert moved - still == pytest.approx([60, 10], abs=5)


@pytest.mark.parametrize("name", ["Pillars", "Galaxy", "Orrery"])
def test_a_gallery_scene_looks_as_it_does_on_mesa(name):
    def draw(gl):
        scene = GALLERY[name](gl)
        scene.draw(160, 120, scene.camera(4 / 3), time=1.5)

    assert_like_mesa(draw, (160, 120), color=8, depth=2**10, outliers=400)
