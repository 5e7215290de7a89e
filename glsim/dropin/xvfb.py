"""A private X server with no screen."""

import ctypes
import os
import secrets
import shutil
import signal
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glsim.errors import NoDisplay

_SET_PARENT_DEATH_SIGNAL = 1
_ANY_ADDRESS = 0xFFFF


@contextmanager
def private_display(size: tuple[int, int], *options: str) -> Iterator[dict[str, str]]:
    """Gives the environment variables that lead to it, and that alone let a program in."""
    program = shutil.which("Xvfb")
    if program is None:
        raise NoDisplay("A window with no display needs Xvfb: on Debian, apt install xvfb.")
    prctl = ctypes.CDLL(None).prctl
    with tempfile.TemporaryDirectory(prefix="glsim-") as folder:
        authority, log = Path(folder, "authority"), Path(folder, "log")
        authority.write_bytes(_authority())
        command = [program, "-displayfd", "1", "-auth", str(authority), "-nolisten", "tcp"]
        command += ["-noreset", "-screen", "0", "{}x{}x24".format(*size), *options]
        with (
            log.open("wb") as errors,
            subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,  # Ctrl-C is for the program
                preexec_fn=lambda: prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGTERM),
            ) as server,
        ):
            try:
                assert server.stdout
                if not (number := server.stdout.readline().strip()):
                    cause = " ".join(log.read_text(errors="replace").split())
                    raise NoDisplay(f"Xvfb did not start. {cause}")
                yield {"DISPLAY": f":{os.fsdecode(number)}", "XAUTHORITY": str(authority)}
            finally:
                server.terminate()


def _authority() -> bytes:
    """An Xauthority file with one new key, for any address and display number."""
    fields = b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16)
    return struct.pack(">H", _ANY_ADDRESS) + b"".join(struct.pack(">H", len(f)) + f for f in fields)
