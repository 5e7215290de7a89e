"""What a job is asked for, the files that makes, and what goes to a worker and back."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from glsim.scene.model import Sources

CAMERAS = "cameras.json"
NODES = "segmentation.json"
VIDEO = "turntable.mp4"
SUFFIXES = {"color": ".png", "depth": ".npy", "segmentation": ".png"}

# A task is what a lost worker wastes, and what one holds in memory.
_TASK_VIEWS = 64
_TASK_PIXELS = 2**24


@dataclass(frozen=True)
class Look:
    """Every option that changes the pixels. The backend and the device never do."""

    width: int
    height: int
    supersample: int
    views: int
    elevation: float
    up: Literal["y", "z"] | None
    wireframe: bool
    samples: int = 1


@dataclass(frozen=True)
class Wanted:
    """The files to make, besides the colour images and the cameras."""

    depth: bool = False
    segmentation: bool = False
    video: bool = False

    @property
    def outputs(self) -> list[str]:
        return ["color", *["depth"] * self.depth, *["segmentation"] * self.segmentation]

    @property
    def descriptions(self) -> list[str]:
        return [CAMERAS, *[NODES] * self.segmentation]

    def names(self, views: int) -> Iterator[str]:
        yield from (image_name(output, view) for output in self.outputs for view in range(views))
        yield from self.descriptions + [VIDEO] * self.video


@dataclass(frozen=True)
class Task:
    model: Path
    look: Look
    views: tuple[int, ...]
    outputs: tuple[str, ...]
    descriptions: tuple[str, ...]


@dataclass(frozen=True)
class Drawn:
    files: dict[str, bytes]  # by their names in the model's folder
    sources: Sources
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Failed:
    """The model cannot be drawn, but others may be."""

    message: str


type Outcome = Drawn | Failed


def image_name(output: str, view: int) -> str:
    return f"{output}/{view:06}{SUFFIXES[output]}"


def tasks_for(model: Path, look: Look, wanted: Wanted, missing: set[str]) -> list[Task]:
    """Tasks that make at least the missing files, but for the video."""
    lacking = {
        output: [view for view in range(look.views) if image_name(output, view) in missing]
        for output in wanted.outputs
    }
    views = sorted(set[int]().union(*lacking.values()))
    outputs = tuple(output for output in lacking if lacking[output])
    descriptions = tuple(name for name in wanted.descriptions if name in missing)
    pixels = look.width * look.height * look.supersample**2
    step = max(min(_TASK_VIEWS, _TASK_PIXELS // pixels), 1)
    return [
        Task(model, look, tuple(views[start : start + step]), outputs, descriptions * (start == 0))
        for start in range(0, len(views) or bool(descriptions), step)
    ]
