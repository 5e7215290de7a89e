"""A user's program in a real window. Each has its own process, as glfw keeps its display."""

import subprocess
import sys

import numpy as np
import pytest

import glsim
from glsim.viewer.inspector import theme
from tests.viewer import triangle
from tests.viewer.desktop import start_desktop, without_display


def headless(width, height):
    with glsim.Context(width, height, backend="reference") as context:
        triangle.draw()
        return context.color()


def shows(program, color):
    wanted = [round(255 * channel) for channel in color[:3]]
    return (program.screenshot() == wanted).all(axis=-1).sum() > 20


@pytest.mark.parametrize(("backend", "shares"), [("compute", True), ("reference", False)])
def test_the_screen_equals_the_headless_image_at_every_size(desktop, backend, shares):
    with desktop.start(triangle.__file__, backend) as program:
        program.wait_for_picture(headless(200, 150))
        for size in [(333, 217), (97, 61)]:
            program.resize(*size)
            program.wait_for_picture(headless(*size))
        assert program.title == "A triangle"
        assert program.close().splitlines() == [f"shares {shares}", "size 333 217", "size 97 61"]


def test_callbacks_get_keys_buttons_drags_and_scrolling(desktop):
    with desktop.start(triangle.__file__, "reference") as program:
        program.drag((20, 30), (50, 25), button=3)
        program.click(50, 25, button=4)
        program.key("Left")
        desktop.xdotool("keydown", "ctrl", "key", "a")
        lines = program.close().splitlines()
        desktop.xdotool("keyup", "ctrl")
    assert lines[1:7] == [
        "right True 20.0 30.0",
        "drag 30.0 -5.0",
        "right False 50.0 25.0",
        "scroll 1.0",
        "key left True",
        "key left False",
    ]
    assert "key a True control" in lines


def test_a_hidpi_screen_gets_more_pixels():
    with start_desktop() as desktop:
        desktop.set_dots_per_inch(192)
        with desktop.start(triangle.__file__, "reference") as program:
            program.wait_for_picture(headless(400, 300))
            program.key("F12")
            program.wait(lambda: shows(program, theme.PANEL), "the inspector")


def test_a_key_opens_the_inspector_over_a_program_and_a_click_gives_a_pixels_history(desktop):
    with desktop.start(triangle.__file__, "reference") as program:
        program.resize(700, 480)
        picture = headless(700, 480)
        program.wait_for_picture(picture)
        program.key("F12")
        program.wait(lambda: shows(program, theme.PANEL), "the inspector")
        program.wait_for_picture(picture[:, :300])
        program.key("F12")
        program.wait_for_picture(picture)

        program.key("F12")
        program.wait(lambda: shows(program, theme.PANEL), "the inspector")
        program.click(500, 460)  # on the panel, so the program does not hear of it
        program.click(105, 300)  # where the second triangle is behind the first
        program.wait(lambda: shows(program, theme.BAD), "a rejected fragment")
        lines = program.close().splitlines()
    assert [line for line in lines if line.startswith(("key", "left"))] == [
        "left True 105.0 300.0",
        "left False 105.0 300.0",
    ]
    assert lines[-2:] == ["history 0 None", "history 1 depth"]


@pytest.mark.parametrize("settings", [{"backend": "egl"}, {}], ids=["egl", "glx"])
def test_a_window_leaves_the_programs_own_opengl_alone(desktop, settings):
    script = f"""
import glsim, moderngl
own = moderngl.create_context(standalone=True, **{settings})
buffer = own.buffer(b"mine")
with glsim.Window(32, 32, backend="compute") as window:
    for frame in window:
        print(buffer.read(), moderngl.get_context() is own)
        if frame.number == 1:
            break
print(buffer.read(), own.error)
"""
    assert desktop.run("-c", script).splitlines() == [*2 * ["b'mine' True"], "b'mine' GL_NO_ERROR"]


def test_closing_a_window_ends_its_loop_and_frees_its_threads(desktop):
    script = """
import glsim, threading
for _ in range(2):
    window = glsim.Window(32, 24, backend="compute")
    frames = []
    for frame in window:
        frames.append(frame)
        if frame.number == 2:
            window.close()
    assert [frame.number for frame in frames] == [0, 1, 2]
    assert frames[0].time == 0 and frames[2].time == frames[1].delta + frames[2].delta > 0
    print(frame.width, frame.height, threading.active_count())
for refused in (lambda: list(window), lambda: glsim.Window(profile="new"), lambda: glsim.Window(0)):
    try:
        refused()
    except (glsim.Error, ValueError) as error:
        print(type(error).__name__, threading.active_count())
"""
    assert desktop.run("-c", script).splitlines() == [
        *2 * ["32 24 1"],
        "NoContext 1",
        *2 * ["ValueError 1"],
    ]


def test_with_no_display_the_error_says_how_to_draw_headless():
    command = [sys.executable, "-m", "glsim", "view"]
    environment = without_display() | {"XDG_RUNTIME_DIR": ""}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "DISPLAY" in done.stderr and "glsim.Context" in done.stderr


def test_a_headless_program_imports_no_window_library():
    script = (
        "import sys, glsim; glsim.Context(1, 1, backend='reference');"
        "assert not {'glfw', 'slimgui'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_resized_context_starts_blank_and_keeps_its_viewport():
    with glsim.Context(8, 6, backend="reference") as context:
        triangle.draw()
        with pytest.raises(ValueError, match="0×4"):
            context.resize(0, 4)
        assert np.array_equal(context.color(), headless(8, 6))
        context.resize(10, 9)
        assert context.color().shape == (9, 10, 4) and not context.color().any()
        triangle.draw()
        assert np.array_equal(context.color()[3:, :8], headless(8, 6))
