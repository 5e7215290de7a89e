"""The frames that a program shows, counted and left in a folder for `glsim run` to collect.

Each is on disk as soon as it is shown, so it does not matter how the program ends.
"""

import ctypes
import io
import json
import os
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from glsim.whole_files import write_whole

_VARIABLE = "GLSIM_FRAMES"


@dataclass
class Reel:
    limit: int | None  # the program is ended after this many
    folder: str | None
    keeps_all: bool
    headless: bool
    shown: int = 0
    source: object = None  # the first window to show a frame has the reel to itself

    def environment(self) -> dict[str, str]:
        return {_VARIABLE: json.dumps(asdict(self))}

    def files(self) -> list[Path]:
        return sorted(Path(self.folder).glob("*.frame")) if self.folder else []

    def add(self, rgba: NDArray[np.uint8], source: object) -> None:
        if self.source not in (None, source):
            return
        self.source, self.shown = source, self.shown + 1
        if self.folder:
            self._write(Path(self.folder), rgba)
        if self.shown == self.limit:
            _end_program()

    def forget(self, source: object) -> None:
        """The window has gone, and another may take its place."""
        if self.source == source:
            self.source = None

    def _write(self, folder: Path, rgba: NDArray[np.uint8]) -> None:
        from PIL import Image

        picture, encoded = Image.fromarray(rgba).convert("RGB"), io.BytesIO()
        picture.save(encoded, "PNG" if self.keeps_all else "PPM", compress_level=1)
        name = f"{time.monotonic_ns() if self.keeps_all else 0:020}.frame"
        write_whole(folder / name, encoded.getvalue(), durable=False)


@cache
def reel() -> Reel | None:
    """What this process was asked to record, if anything."""
    text = os.environ.get(_VARIABLE)
    return Reel(**json.loads(text)) if text else None


def _end_program() -> NoReturn:
    """The caller is C, in the middle of a main loop, so no exception could get out."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):  # it is missing or closed
            stream.flush()
    ctypes.CDLL(None).fflush(None)
    os._exit(0)
