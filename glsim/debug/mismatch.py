"""What the checked backend raises."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from glsim.errors import Error
from glsim.pipeline.commands import Command, Draw
from glsim.pipeline.formats import texels_to_bytes
from glsim.pipeline.storage import Image, Layout, Words
from glsim.whole_files import write_whole

if TYPE_CHECKING:
    from glsim.debug.bindings import Bindings
    from glsim.debug.origins import Origin

_BUFFER_NAMES = {Layout.DEPTH24: "depth", Layout.UINT: "stencil"}


class Mismatch(Error):
    """The two backends gave different bits, which is a bug in glsim or in the device.

    `actual` and `expected` are the whole image just after `command`, from the tested backend and
    from the reference: words shaped (depth, height, width, words), bottom row first.
    """

    def __init__(
        self,
        command: Command | None,
        draw_number: int | None,
        image: Image,
        actual: Words,
        expected: Words,
        buffer: str = "",
        *,
        index: int | None = None,
        is_first: bool = True,
    ) -> None:
        super().__init__()
        self.index = index  # of the command, among those that were executed together
        self.is_first = is_first  # False if there were too many earlier commands to try each
        self.origin: Origin | None = None  # known while the context is traced or recorded
        self.bindings: Bindings | None = None
        self.command = command  # None if a replay did not show the difference again
        self.draw = command if isinstance(command, Draw) else None
        self.draw_number = draw_number  # from 0, among all that the backend has been given
        self.image, self.actual, self.expected = image, actual, expected
        self.buffer = buffer or _BUFFER_NAMES.get(image.layout, "color")
        if self.draw and image is self.draw.target.counter:
            self.buffer = "sample count"
        differs = (actual != expected).any(axis=-1)
        z, y, x = map(int, np.unravel_index(differs.argmax(), differs.shape))
        self.pixel = (x, y)  # the first that differs, from the lower left corner
        self.count = int(differs.sum())
        self.args = (
            f"The backends differ {self._moment()}. In the {self.buffer} buffer, pixel "
            f"{self.pixel} from the lower left is {self._show(actual[z, y, x])}, but the reference "
            f"has {self._show(expected[z, y, x])}. {self.count} of {differs.size} pixels differ."
            + " An earlier difference may have been drawn over."
            * (not is_first),
        )

    def attribute(self, origin: "Origin", bindings: "Bindings | None") -> None:
        """Names the call that made the command."""
        self.origin, self.bindings = origin, bindings
        self.args = (f"{self} The call is {origin}.",)

    def html(self) -> str:
        """A self-contained page: both images, the difference, the draw, its state and shaders."""
        from glsim.debug.page import mismatch_page

        return mismatch_page(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page, whole or not at all."""
        write_whole(Path(path), self.html().encode(errors="backslashreplace"))

    def _moment(self) -> str:
        if self.draw:
            geometry = self.draw.geometry
            shape = f"GL_{geometry.topology.name}, {geometry.count} vertices"
            instances = f" × {geometry.instances}" if geometry.instances != 1 else ""
            return f"after draw {self.draw_number} ({shape}{instances})"
        if self.command:
            return f"after a {type(self.command).__name__} command"
        return "at a command that a replay could not find"

    def _show(self, texel: Words) -> str:
        if self.image.layout is Layout.UNORM8:
            return str(tuple(texels_to_bytes(texel).tolist()))
        if self.image.layout is Layout.FLOAT32:
            return str(tuple(texel.view(np.float32).tolist()))
        return str(texel.item())
