"""What the state machine asks of a backend."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from glsim.pipeline.commands import Command, Draw
from glsim.pipeline.storage import Box, Image, Words


@dataclass(slots=True)
class Statistics:
    """Totals since a backend was made. The reference counts only the first two."""

    draws: int = 0
    primitives: int = 0
    dispatches: int = 0
    compiles: int = 0
    uploaded_bytes: int = 0  # of buffers and images, without the draws' own records
    host_seconds: float = 0.0  # spent executing commands, outside the driver's dispatches
    peak_scratch_bytes: int = 0
    peak_storage_bytes: int = 0


class Backend(Protocol):
    """Any thread may call a backend, one at a time."""

    @property
    def name(self) -> str:
        """What draws, in a few words, for `GL_RENDERER`."""

    @property
    def statistics(self) -> Statistics: ...

    def execute(self, commands: Sequence[Command]) -> None:
        """Starts the commands, with the result of running them one after another."""

    def prepare(self, draw: Draw) -> None:
        """Compiles what any draw needs that has this one's program and kinds of images and arrays.

        It draws nothing, but `draw` must have a primitive.
        """

    def finish(self) -> None:
        """Waits for everything that `execute` started."""

    def read(self, image: Image, box: Box) -> Words:
        """A new array of the texels, shaped (depth, height, width, words)."""

    def shade_vertices(self, draw: Draw) -> Words:
        """Runs only the vertex shader, for feedback, selection and the raster position.

        The result is shaped (instances, count, 4 + varyings), with the position first.
        """

    def close(self) -> None:
        """Frees everything. Nothing may be called afterwards."""
