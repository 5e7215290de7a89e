"""`glsim run`."""

import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from glsim.cli.options import DeviceOption, Misuse


def run(
    *command: Annotated[str, Parameter(allow_leading_hyphen=True)],
    module: Annotated[bool, Parameter(name="-m")] = False,
    backend: Literal["compute", "reference", "checked"] | None = None,
    device: DeviceOption = None,
    check: bool = False,
    trace: bool = False,
    any_version: bool = False,
    headless: bool = False,
    frames: int | None = None,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
) -> None:
    """Run an OpenGL program on glsim, unchanged.

    Parameters
    ----------
    command
        A Python script or a compiled program, and its arguments. glsim's own options go before it.
    module
        The command names a module, as for `python -m`.
    backend
        What draws. The default is compute shaders on the best device.
    check
        Draw with both backends, and fail at the first pixel that differs.
    trace
        Print each GL call on stderr, with what it changed.
    any_version
        Give OpenGL 3.3 to a program that asks for a later version.
    headless
        Need no display: the program's windows open on a private one.
    frames
        End the program when it has shown this many frames.
    output
        An image for the last frame, or an MP4 video for all of them.
    """
    from glsim.dropin.libraries import check_platform
    from glsim.dropin.settings import settings

    check_platform()
    if check and backend not in (None, "checked"):
        raise Misuse(f"--check draws with both backends, so it excludes --backend {backend}.")
    if not command:
        raise Misuse("Name the program to run.")
    if command[0].startswith("-"):
        raise Misuse(f"There is no option {command[0]}.")
    if frames is not None and frames < 1:
        raise Misuse(f"--frames is {frames}, but must be at least 1.")
    words = [sys.executable, "-m", *command] if module else _command_line(*command)
    settings.backend, settings.device = "checked" if check else backend, device
    settings.trace, settings.any_version = trace, any_version
    try:
        settings.check()
    except ValueError as error:
        raise Misuse(str(error)) from None
    settings.export()
    environment = dict(os.environ)
    if not _starts_python(Path(words[0])):
        from glsim.dropin import native

        environment |= native.environment()
    if not (headless or frames or output):
        # The program takes this process's place, so its status and its signals are its own.
        os.execve(words[0], words, environment)
    from glsim.cli.headless import run_and_record

    status = run_and_record(words, environment, headless=headless, frames=frames, output=output)
    if status < 0:
        with suppress(OSError):  # SIGKILL has no handler
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    sys.exit(status)


def _command_line(name: str, *arguments: str) -> list[str]:
    """A file is given to this Python, unless it is executable and not Python's."""
    path = Path(name)
    if not path.exists():
        if found := shutil.which(name):
            return [found, *arguments]
        raise Misuse(f"There is no file {name}.")
    if path.is_file() and path.suffix not in (".py", ".pyw", ".pyz"):
        start = _first_line(path)
        if start.startswith(b"\x7fELF") or (start.startswith(b"#!") and b"python" not in start):
            if not os.access(path, os.X_OK):
                raise Misuse(f"{name} is not executable. Try chmod +x.")
            return [name if os.sep in name else f"./{name}", *arguments]
    return [sys.executable, name, *arguments]


def _starts_python(program: Path) -> bool:
    start = _first_line(program)
    return program.name.startswith("python") or (start.startswith(b"#!") and b"python" in start)


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline(256)


def mark_command(arguments: list[str]) -> list[str]:
    """Puts `--` before the program, so that the options after it are its own, even --help."""
    from inspect import signature

    options = signature(run).parameters.values()
    with_values = {
        f"--{option.name.replace('_', '-')}" for option in options if option.default is not False
    } | {"-o"}
    index = 0
    while index < len(arguments) and arguments[index].startswith("-"):
        if arguments[index] == "--":
            return arguments
        index += 2 if arguments[index] in with_values else 1
    return [*arguments[:index], "--", *arguments[index:]] if index < len(arguments) else arguments
