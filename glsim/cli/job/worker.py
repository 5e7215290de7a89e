"""Draws a task, and encodes its files."""

import io
import json
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from glsim import gl
from glsim.cli.job.tasks import CAMERAS, NODES, Drawn, Failed, Look, Outcome, Task, image_name
from glsim.cli.messages import explain
from glsim.cli.picture import NOTHING_SHOWS, is_blank, reduced
from glsim.context import BackendName, Context, open_backend
from glsim.debug.mismatch import Mismatch
from glsim.errors import DeviceError, Error
from glsim.pipeline.backend import Backend
from glsim.scene.files import load_model
from glsim.scene.model import ModelError
from glsim.scene.studio import Images, Studio
from glsim.scene.turntable import cameras_in_file, turntable

MAX_NODES = 2**16 - 1  # the ids that a PNG holds


class Worker:
    """It has one device, and keeps the last model on it for the next task."""

    def __init__(self, backend: BackendName | None, device: int | None) -> None:
        self._backend = open_backend(backend, None if backend == "reference" else device)
        self.name = self._backend.name
        self._stage: _Stage | None = None

    def run(self, task: Task) -> Outcome:
        try:
            if not self._stage or (self._stage.path, self._stage.look) != (task.model, task.look):
                self._clear()
                self._stage = _Stage(self._backend, task.model, task.look)
            return self._stage.draw(task)
        except (DeviceError, Mismatch):
            raise
        except ModelError as error:
            return Failed(str(error))
        except Exception as error:
            self._clear()
            return Failed(f"Cannot draw {task.model}. {explain(error)}")

    def run_all(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
        return ((task, self.run(task)) for task in tasks)

    def close(self) -> None:
        self._clear()
        self._backend.close()

    def _clear(self) -> None:
        stage, self._stage = self._stage, None
        if stage:
            stage.close()


class _Stage:
    """A model and its cameras, with a context for each way of smoothing that it is drawn with."""

    def __init__(self, backend: Backend, path: Path, look: Look) -> None:
        self.path, self.look = path, look
        self._backend = backend
        self._model = load_model(path, look.up)
        self._orbits = turntable(self._model, look.width / look.height, look.views, look.elevation)
        self._studios: dict[tuple[int, int], tuple[Context, Studio]] = {}

    def draw(self, task: Task) -> Drawn:
        if "segmentation" in task.outputs and len(self._model.nodes) > MAX_NODES:
            raise Error(f"It has more than {MAX_NODES:,} nodes to tell apart.")
        # An average of depths or of ids would belong to no surface, so only colour is smoothed.
        scales: dict[tuple[int, int], list[str]] = {}
        for output in task.outputs:
            smoothing = (self.look.supersample, self.look.samples) if output == "color" else (1, 1)
            scales.setdefault(smoothing, []).append(output)
        warnings, encoded = self._model.warnings, {}
        with ThreadPoolExecutor() as threads:
            for (scale, samples), outputs in scales.items():
                with closing(self._views(scale, samples, task.views, outputs)) as views:
                    for view, images in zip(task.views, views, strict=True):
                        if self.look.views == 1 and "color" in images and is_blank(images["color"]):
                            warnings += (NOTHING_SHOWS,)
                        for output, image in images.items():
                            future = threads.submit(_encode, output, image, scale)
                            encoded[image_name(output, view)] = future
        files = {name: future.result() for name, future in encoded.items()}
        describe = {CAMERAS: self._cameras, NODES: self._nodes}
        files |= {name: json.dumps(describe[name]()).encode() for name in task.descriptions}
        return Drawn(files, self._model.sources, warnings)

    def close(self) -> None:
        for context, _ in self._studios.values():
            context.close()

    def _views(
        self, scale: int, samples: int, views: Iterable[int], outputs: list[str]
    ) -> Generator[Images, None, None]:
        size = self.look.width * scale, self.look.height * scale
        known = self._studios.get((scale, samples))
        context, studio = known or (Context(*size, backend=self._backend, samples=samples), None)
        context.make_current()
        try:
            studio = studio or Studio(gl, self._model, wireframe=self.look.wireframe)
            self._studios[scale, samples] = context, studio
            yield from studio.draw_views(*size, [self._orbits[view] for view in views], outputs)
        finally:
            context.release()

    def _cameras(self) -> dict[str, Any]:
        camera = cameras_in_file(self._model, self._orbits, self.look.width, self.look.height)
        to_world = camera.pose * [1, -1, -1, 1] + 0.0  # from OpenGL's axes to OpenCV's
        poses = zip(camera.extrinsics.tolist(), to_world.tolist(), strict=True)
        return {
            "convention": "opencv",
            "width": camera.width,
            "height": camera.height,
            "intrinsics": camera.intrinsics.tolist(),
            "views": [
                {"image": image_name("color", view), "world_to_camera": a, "camera_to_world": b}
                for view, (a, b) in enumerate(poses)
            ],
        }

    def _nodes(self) -> dict[int, str]:
        return {id: node.name or self.path.stem for id, node in enumerate(self._model.nodes, 1)}


def _encode(output: str, image: NDArray[Any], scale: int) -> bytes:
    file = io.BytesIO()
    if output == "depth":
        np.save(file, image)
    elif output == "color":
        reduced(image, scale).save(file, "PNG", compress_level=3)
    else:
        Image.fromarray(image.astype(np.uint16)).save(file, "PNG", compress_level=3)
    return file.getvalue()
