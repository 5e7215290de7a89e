"""Runs a program on a display of its own, and writes the frames that it shows."""

import itertools
import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from PIL import Image

from glsim.cli.job.run import require
from glsim.cli.output import FORMATS, ImageFile, check_output
from glsim.dropin.frames import Reel
from glsim.dropin.xvfb import private_display
from glsim.errors import Error
from glsim.whole_files import write_whole

_SCREEN = 1920, 1080
_VIDEO = ".mp4"
_ONLY_X11 = {
    "XDG_SESSION_TYPE": "x11",
    "SDL_VIDEODRIVER": "x11",
    "QT_QPA_PLATFORM": "xcb",
    "GDK_BACKEND": "x11",
}


def run_and_record(
    command: Sequence[str],
    environment: Mapping[str, str],
    *,
    headless: bool,
    frames: int | None,
    output: Path | None,
) -> int:
    """Gives the program's status, which is negative if a signal ended it."""
    video = output is not None and output.suffix.lower() == _VIDEO
    if output:
        check_output(output, [*FORMATS, _VIDEO])
    if video:
        require("A video", "av", extra="video")
    with ExitStack() as stack:
        folder = None
        if output:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="glsim-"))
        reel = Reel(frames, folder, video, headless)
        variables = {**environment, **reel.environment()}
        if headless:
            # With no GLX in the server, no driver can draw there in glsim's place.
            display = stack.enter_context(private_display(_SCREEN, "-extension", "GLX"))
            variables |= display | _ONLY_X11
            variables.pop("WAYLAND_DISPLAY", None)
        status = _wait_for(command, variables)
        if output and (files := reel.files()):
            (_write_video if video else _write_image)(files, output)
        elif output and status == 0:
            raise Error(f"The program showed no frame, so {output} was not written.")
    return status


def _wait_for(command: Sequence[str], environment: Mapping[str, str]) -> int:
    """The program decides what a signal means, but a second Ctrl-C ends it."""
    interrupts = itertools.count()
    with (
        subprocess.Popen(command, env=environment, close_fds=False) as program,
        ExitStack() as undo,
    ):

        def forward(number: int, _: object) -> None:
            if number == signal.SIGINT and next(interrupts):
                program.kill()
            elif number != signal.SIGINT or not _in_foreground():  # or the terminal has told it
                program.send_signal(number)

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            undo.callback(signal.signal, number, signal.signal(number, forward))
        return program.wait()


def _in_foreground() -> bool:
    try:
        with Path(os.ctermid()).open("rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _write_image(files: list[Path], output: Path) -> None:
    with Image.open(files[-1]) as image:
        ImageFile(output).write(image)


def _write_video(files: list[Path], output: Path) -> None:
    """Every frame is scaled to the size of the last, when the window had settled."""
    from glsim.cli.job.video import encode_video

    with Image.open(files[-1]) as last:
        write_whole(output, encode_video(files, *last.size))
