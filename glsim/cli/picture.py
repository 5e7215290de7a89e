"""Draws a scene into an image file, and checks one backend against the other."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from rich.console import Console

from glsim import gl
from glsim.cli.messages import say
from glsim.cli.options import Size
from glsim.context import Context
from glsim.errors import Error
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.scene.objects import GL
from glsim.scene.protocol import Scene
from glsim.scene.studio import BACKGROUND

type Backend = Literal["compute", "reference"]
type Frame = dict[str, NDArray[Any]]  # the buffers by name, top row first

NOTHING_SHOWS = "its triangles face away, or cover no pixel"


@dataclass(frozen=True)
class Picture:
    size: Size
    supersample: int
    device: int | None
    samples: int = 1

    def __post_init__(self) -> None:
        if max(self.size) * self.supersample > MAX_TARGET_SIZE:
            raise Error(
                f"{self.size} with --supersample {self.supersample} is more than "
                f"{MAX_TARGET_SIZE} pixels across. Lower one of them."
            )

    def draw(self, make_scene: Callable[[GL], Scene], backend: Backend | None) -> Frame:
        width, height = (side * self.supersample for side in self.size)
        start = time.perf_counter()
        device = None if backend == "reference" else self.device
        with Context(
            width, height, backend=backend, device=device, samples=self.samples
        ) as context:
            renderer = context.backend.name
            with Console(stderr=True).status("Drawing"):
                scene = make_scene(gl)
                scene.draw(width, height, scene.camera(width / height))
                frame: Frame = {
                    "colour": context.color(),
                    "depth": context.depth(),
                    "stencil": context.stencil(),
                }
            triangles = context.statistics.primitives
        seconds = time.perf_counter() - start
        say(f"{renderer}: {triangles:,} triangles at {width}x{height}, {seconds:.1f} s with set-up")
        return frame

    def draw_checked(self, make_scene: Callable[[GL], Scene]) -> Frame:
        """Draws on both backends, and raises unless they agree."""
        frame = self.draw(make_scene, "compute")
        require_equal(frame, self.draw(make_scene, "reference"))
        say("Colour, depth and stencil equal the reference's in every byte.")
        return frame

    def image(self, frame: Frame) -> Image.Image:
        return reduced(frame["colour"], self.supersample)


def reduced(color: NDArray[np.uint8], supersample: int) -> Image.Image:
    return Image.fromarray(color).convert("RGB").reduce(supersample)


def is_blank(color: NDArray[np.uint8]) -> bool:
    """Whether a picture of a model shows only the studio's background."""
    return bool((color == [round(255 * channel) for channel in BACKGROUND]).all())


def require_equal(frame: Frame, reference: Frame) -> None:
    differences = []
    for name, expected in reference.items():
        wrong = (frame[name] != expected).reshape(*expected.shape[:2], -1).any(axis=-1)
        if wrong.any():
            y, x = np.unravel_index(wrong.argmax(), wrong.shape)
            differences.append(
                f"{name} in {wrong.sum():,} of {wrong.size:,} pixels, first at ({x}, {y}) from "
                f"the top left, where it has {frame[name][y, x].tolist()} "
                f"for {expected[y, x].tolist()}"
            )
    if differences:
        raise Error(f"The compute backend differs from the reference: {'; '.join(differences)}.")
