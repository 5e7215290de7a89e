"""A private X server, the programs that run on it, and a user's hands and eyes."""

import ctypes
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import ImageGrab

from glsim.dropin.xvfb import private_display

PATIENCE = 90  # seconds, enough to compile kernels on a busy machine


def eventually(look, what, program=None):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (seen := look()):
        assert program is None or program.poll() is None, program.communicate()[1]
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.04)
    return seen


def without_display():
    return {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}


@contextmanager
def start_desktop():
    """Its key goes in this process's environment too, for Xlib and the screenshots."""
    with private_display((1600, 1200)) as variables, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XAUTHORITY", variables["XAUTHORITY"])
        yield Desktop(variables["DISPLAY"])


class Desktop:
    """It has no window manager, so the keys go to the window under the pointer."""

    def __init__(self, display):
        self.display = display
        self.environment = without_display() | {"DISPLAY": display, "XDG_SESSION_TYPE": "x11"}

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    @contextmanager
    def start(self, *arguments, folder=None, **environment):
        """Runs Python, and gives the program once its window is up."""
        with subprocess.Popen(
            [sys.executable, "-u", *map(str, arguments)],
            env=self.environment | environment,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                yield Program(self, process)
            finally:
                process.kill()

    def run(self, *arguments):
        """Runs Python to its end, and returns what it printed."""
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    @contextmanager
    def xlib(self):
        """For what xdotool cannot do. Xlib is called with the connection as its first argument."""
        library = ctypes.CDLL("libX11.so.6")

        def call(name, *arguments):
            function = getattr(library, name)
            function.restype = ctypes.c_long
            return function(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))

        connection = call("XOpenDisplay", self.display.encode())
        assert connection
        try:
            yield lambda name, *arguments: call(name, connection, *arguments)
        finally:
            call("XCloseDisplay", connection)

    def set_dots_per_inch(self, dots):
        text = f"Xft.dpi: {dots}\n".encode()
        with self.xlib() as x:
            name, string = (x("XInternAtom", atom, 0) for atom in (b"RESOURCE_MANAGER", b"STRING"))
            x("XChangeProperty", x("XDefaultRootWindow"), name, string, 8, 0, text, len(text))


class Program:
    """Positions are pixels from the window's top left."""

    def __init__(self, desktop, process):
        self.desktop, self.process = desktop, process
        search = ("search", "--onlyvisible", "--pid", process.pid)
        self.window = int(self.wait(lambda: desktop.xdotool(*search), "a window"))
        self.move(0, 0)

    def wait(self, look, what):
        return eventually(look, what, self.process)

    @property
    def title(self):
        return self.desktop.xdotool("getwindowname", self.window).strip()

    def screenshot(self):
        """The window's RGB, as the X server has it."""
        words = self.desktop.xdotool("getwindowgeometry", "--shell", self.window).split()
        x, y, width, height = (int(word.split("=")[1]) for word in words[1:5])
        box = (x, y, x + width, y + height)
        return np.asarray(ImageGrab.grab(box, xdisplay=self.desktop.display))

    def shows(self, expected, top=0):
        height, width = expected.shape[:2]
        return np.array_equal(self.screenshot()[top : top + height, :width], expected[..., :3])

    def wait_for_picture(self, expected, top=0):
        self.wait(lambda: self.shows(expected, top), "the screen to equal the headless image")

    def move(self, x, y):
        self.desktop.xdotool("mousemove", "--window", self.window, x, y)

    def click(self, x, y, button=1):
        self.move(x, y)
        self.desktop.xdotool("click", button)

    def drag(self, start, end, button=1):
        self.move(*start)
        self.desktop.xdotool("mousedown", button)
        self.move(*end)
        self.desktop.xdotool("mouseup", button)

    def key(self, name):
        self.desktop.xdotool("key", name)

    def resize(self, width, height):
        self.desktop.xdotool("windowsize", "--sync", self.window, width, height)

    def close(self):
        """As a window manager does when the close button is clicked."""
        with self.desktop.xlib() as x:
            protocols, delete = (
                x("XInternAtom", a, 0) for a in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW")
            )
            client_message = (ctypes.c_long * 24)(33, 0, 0, 0, self.window, protocols, 32, delete)
            x("XSendEvent", self.window, 0, 0, client_message)
        return self.finish()

    def finish(self):
        """What the program printed, once it has ended well."""
        output, self.errors = self.process.communicate(timeout=PATIENCE)
        assert self.process.returncode == 0, self.errors
        return output
