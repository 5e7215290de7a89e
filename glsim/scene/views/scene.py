"""The public Scene: recorded once, and drawn for any number of views."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, Self

from numpy.typing import ArrayLike

from glsim.errors import Error, NoContext
from glsim.gl.entry import current
from glsim.pipeline.backend import Backend
from glsim.scene.views import measures
from glsim.scene.views.layers import MEASURES, Layers
from glsim.scene.views.recording import Plane, Recording, SceneRecorder, unwatched
from glsim.scene.views.results import OUTPUTS, Destination, HostMemory, Views
from glsim.scene.views.tables import Group, groups
from glsim.scene.views.values import Values
from glsim.state.machine import State

type Memory = Literal["host", "cuda"]

MAX_LABEL = 2**31 - 1

# One pass over the scene draws as many views as keep within both of these, or else one.
IMAGE_BYTES = 128 << 20  # of each image: the largest storage block that OpenGL 4.5 promises
UNIFORM_BYTES = 32 << 20


class Scene:
    """`with Scene() as scene:` records the current context's clears and draws, and draws nothing.

    It keeps copies of the buffers and textures that they read, and has the framebuffer's size.
    """

    def __init__(self) -> None:
        self._recorder: SceneRecorder | None = None
        self._recording: Recording | None = None
        self._groups: list[Group] = []
        self._layers: Layers | None = None  # of the last pass, for the next one like it

    def __enter__(self) -> Self:
        if self._recorder or self._recording:
            raise Error("A scene is recorded once. Make a new one.")
        self._recorder = SceneRecorder(_current_state())
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        recorder, self._recorder = self._recorder, None
        assert recorder
        recorder.stop()
        if kind is None:
            self._recording = recorder.result()
            self._groups = list(groups(self._recording))

    def label(self, label: int) -> None:
        """Sets the label of the draws that follow. It starts as 0, which the background has."""
        if not self._recorder:
            raise Error("A label is set while the scene is recorded, inside its `with` block.")
        if not 0 <= operator.index(label) <= MAX_LABEL:
            raise ValueError(f"`label` is {label}, but must be from 0 to {MAX_LABEL}.")
        self._recorder.label(operator.index(label))

    def render(
        self,
        values: Mapping[Any, ArrayLike] | None = None,
        outputs: str | Iterable[str] = "color",
        *,
        depth_projection: ArrayLike | None = None,
        to: Memory = "host",
    ) -> Views:
        """Draws N views with the current context's backend, and leaves its framebuffer alone.

        A key of `values` is a uniform's name, or (name, label) for the draws with that label.
        "view", "model" and "projection" also reach fixed function's matrices. A value has its
        uniform's shape, with a leading axis of N if it differs from view to view.

        `outputs` are any of "color", "depth" and "segmentation". `depth_projection` is the
        camera's projection, for programs that do not show it. With `to="cuda"`, the results stay
        on the GPU.
        """
        checked, names = self._check(values, outputs, depth_projection, to)
        return self._render(checked, names, range(checked.count), to)

    def render_chunks(
        self,
        values: Mapping[Any, ArrayLike] | None = None,
        outputs: str | Iterable[str] = "color",
        *,
        size: int | None = None,
        depth_projection: ArrayLike | None = None,
        to: Memory = "host",
    ) -> Iterator[Views]:
        """As `render`, in chunks of `size` views, each drawn when it is asked for.

        By default, a chunk holds up to 128 MiB of each output.
        """
        checked, names = self._check(values, outputs, depth_projection, to)
        step = self._views_per_pass() if size is None else operator.index(size)
        if step < 1:
            raise ValueError(f"`size` is {size}, but must be at least 1.")
        chunks = _split(range(checked.count), step)
        return (self._render(checked, names, chunk, to) for chunk in chunks)

    @property
    def _recorded(self) -> Recording:
        if not self._recording:
            raise Error("The scene has not been recorded. Render it after its `with` block.")
        return self._recording

    def _check(
        self,
        values: Mapping[Any, ArrayLike] | None,
        outputs: str | Iterable[str],
        depth_projection: ArrayLike | None,
        to: Memory,
    ) -> tuple[Values, list[str]]:
        names = [outputs] if isinstance(outputs, str) else list(outputs)
        if not names or not all(name in OUTPUTS for name in names):
            raise ValueError(f"`outputs` is {names}, but must be some of {list(OUTPUTS)}.")
        if to not in ("host", "cuda"):
            raise ValueError(f"`to` is {to!r}, but must be 'host' or 'cuda'.")
        if not isinstance(values, Mapping | None):
            raise TypeError('`values` must map names to arrays, as in {"view": camera.view}.')
        checked = Values(self._recorded, values or {}, depth_projection)
        return checked, [name for name in OUTPUTS if name in names]

    def _views_per_pass(self) -> int:
        recording = self._recorded
        target = recording.framebuffer
        image = 4 * target.width * target.height * target.samples
        uniforms = sum(len(each.draw.uniforms) + 4 * measures.WORDS for each in recording.draws)
        return max(min(IMAGE_BYTES // image, UNIFORM_BYTES // (uniforms or 1)), 1)

    def _render(self, values: Values, names: list[str], views: range, to: Memory) -> Views:
        backend, framebuffer = unwatched(_current_state().queue.backend), self._recorded.framebuffer
        destination = _destination(backend, to)
        shape = (len(views), framebuffer.height, framebuffer.width)
        outputs = {name: OUTPUTS[name] for name in names}
        arrays = {
            name: destination.allocate((*shape, *output.channels), output.dtype)
            for name, output in outputs.items()
        }
        planes = [output.plane for output in outputs.values()]
        for part in _split(views, self._views_per_pass()):
            layers = self._draw(backend, values, planes, part)
            for plane, array in zip(planes, arrays.values(), strict=True):
                destination.copy(layers.results[plane], array, part.start - views.start)
        return Views(views, arrays)

    def _draw(self, backend: Backend, values: Values, planes: list[Plane], views: range) -> Layers:
        measured, with_depth = not MEASURES.isdisjoint(planes), Plane.DEPTH in planes
        uniforms = {
            draw: rows.tobytes()
            for group in self._groups
            for draw, rows in zip(
                group.draws, group.table(values, views, measured, with_depth), strict=True
            )
        }
        layers = self._layers
        if not layers or (layers.outputs, layers.views) != (planes, len(views)):
            layers = self._layers = Layers(self._recorded, planes, len(views))
        backend.execute(layers.commands(uniforms))
        return layers


def _split(views: range, size: int) -> Iterator[range]:
    return (views[start : start + size] for start in range(0, len(views), size))


def _current_state() -> State:
    if not isinstance(current.state, State):
        raise NoContext("A scene is recorded and rendered inside `with glsim.Context(w, h):`.")
    return current.state


def _destination(backend: Backend, to: Memory) -> Destination:
    if to == "host":
        return HostMemory(backend)
    from glsim.scene.views.cuda import CudaMemory

    return CudaMemory(backend)
