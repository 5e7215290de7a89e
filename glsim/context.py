"""The public Context: it picks a backend and hands it to the state."""

import io
import operator
import os
import sys
import threading
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray

from glsim.debug.checked import CheckedBackend
from glsim.errors import DeviceError, InvalidOperation, NoContext
from glsim.gl.entry import NO_STATE, current
from glsim.pipeline import formats
from glsim.pipeline.backend import Backend, Statistics
from glsim.pipeline.limits import MAX_SAMPLES, MAX_TARGET_SIZE
from glsim.pipeline.storage import Image, Layout, Words
from glsim.state.machine import State
from glsim.state.residency import DEFAULT_BUDGET
from glsim.whole_files import write_whole

if TYPE_CHECKING:
    from glsim.compute.backend import ComputeBackend
    from glsim.compute.device import Device
    from glsim.debug.recording import Recorder
    from glsim.debug.trace import Trace, Tracer

type BackendName = Literal["compute", "reference", "checked"]

_ownership = threading.Lock()
_current_contexts: dict[threading.Thread, "Context"] = {}


class Context:
    """An OpenGL context with a framebuffer of RGBA8 colour, 24-bit depth and 8-bit stencil.

    `with` makes it current, and at the end closes it and restores the context that was current.
    Without `backend` or `device`, the reference draws if no device can. A Backend object stays the
    caller's to close, so contexts may share one. Past `texture_budget` bytes, textures take turns
    on the device. With `samples=4` it is multisampled, and what is read from it is resolved.
    `trace=True` logs each call on stderr, and a function is given the events instead.
    """

    default_trace: ClassVar["Trace"] = False  # for contexts that do not say: `glsim trace` sets it

    def __init__(
        self,
        width: int,
        height: int,
        *,
        backend: BackendName | Backend | None = None,
        device: int | None = None,
        samples: int = 1,
        profile: Literal["compatibility", "core"] = "compatibility",
        texture_budget: int = DEFAULT_BUDGET,
        trace: "Trace | None" = None,
    ) -> None:
        self.width, self.height = checked_size(width, height)
        if profile not in ("compatibility", "core"):
            raise ValueError(f"`profile` is {profile!r}, but must be 'compatibility' or 'core'.")
        if operator.index(texture_budget) < 0:
            raise ValueError(f"`texture_budget` is {texture_budget} bytes, but cannot be negative.")
        self.samples = checked_samples(samples)
        self._owns_backend = backend is None or isinstance(backend, str)
        self.backend = open_backend(backend, device)
        state = State.initial(
            self.backend, self.width, self.height, profile == "core", texture_budget, self.samples
        )
        self._state: State | None = state
        self._framebuffer = state.default_framebuffer
        self._outer: Context | None = None
        self._tracer: Tracer | None = None
        if trace := Context.default_trace if trace is None else trace:
            from glsim.debug.trace import start_tracing

            self._tracer = start_tracing(state, trace)

    @property
    def state(self) -> State:
        """The state machine, for glsim's own tools."""
        if self._state is None:
            raise NoContext("The context is closed. Read its images inside the `with` block.")
        self._check_thread()
        return self._state

    @property
    def statistics(self) -> Statistics:
        """The backend's totals, with every command so far."""
        self.state.queue.flush()
        return self.backend.statistics

    def make_current(self) -> None:
        """Sends this thread's GL calls here. A context is current in at most one thread."""
        with _ownership:
            current.state = self.state
            _current_contexts[threading.current_thread()] = self

    def release(self) -> None:
        """Leaves this thread with no context, if this one is current in it."""
        with _ownership:
            if _current_contexts.get(threading.current_thread()) is self:
                del _current_contexts[threading.current_thread()]
                current.state = NO_STATE

    def close(self) -> None:
        """Frees everything. The checked backend first checks the commands that nothing read."""
        if self._state is None:
            return
        queue = self.state.queue
        try:
            if self._tracer:
                self._tracer.close()
            if isinstance(self.backend, CheckedBackend):
                queue.flush()
        finally:
            self.release()
            self._state = None
            if self._owns_backend:
                self.backend.close()

    def __enter__(self) -> Self:
        self._outer = _current_contexts.get(threading.current_thread())
        self.make_current()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is not None and self._state is not None:
            self._state.queue.discard()  # a Mismatch must not hide the error
        outer, self._outer = self._outer, None
        try:
            self.close()
        finally:
            if outer is not None and outer._state is not None:
                outer.make_current()

    def swap_buffers(self) -> None:
        """Copies the back buffer to the front one. The back buffer keeps its picture."""
        if self.state.immediate.stream.is_open:
            raise InvalidOperation("The buffers cannot be swapped between glBegin and glEnd.")
        self._framebuffer.swap()

    def resize(self, width: int, height: int) -> None:
        """Every buffer starts again as zeros. The viewport and the scissor box stay."""
        if self.state.immediate.stream.is_open:
            raise InvalidOperation("The context cannot be resized between glBegin and glEnd.")
        self.width, self.height = checked_size(width, height)
        self.state.queue.flush()
        self._framebuffer.resize(self.width, self.height)

    @property
    def picture(self) -> Image:
        """The colour buffer that was written last, resolved, for glsim's own tools."""
        queue = self.state.queue
        queue.flush()
        image = self._framebuffer.resolved(self._framebuffer.picture)
        queue.flush()
        return image

    def color(self) -> NDArray[np.uint8]:
        """RGBA, shaped (height, width, 4), top row first, from the buffer that was written last."""
        return formats.texels_to_bytes(self._read(self.picture))

    def depth(self) -> NDArray[np.float32]:
        """From 0 to 1, top row first. Times 2²⁴ − 1, in float64, it rounds to the stored value."""
        depth = formats.from_texels(self._read(self._framebuffer.target.depth), Layout.DEPTH24)
        return depth[..., 0].astype(np.float32)

    def stencil(self) -> NDArray[np.uint8]:
        """Shaped (height, width), top row first."""
        return self._read(self._framebuffer.target.stencil)[..., 0].astype(np.uint8)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the colour, whole or not at all, in the format that the extension names."""
        from PIL import Image as Pillow

        path = Path(path)
        format = Pillow.registered_extensions().get(path.suffix.lower())
        if format not in Pillow.SAVE:
            raise ValueError(f"{path} does not end in the extension of an image format, like .png.")
        picture, encoded = Pillow.fromarray(self.color()), io.BytesIO()
        (picture.convert("RGB") if format == "JPEG" else picture).save(encoded, format)
        write_whole(path, encoded.getvalue())

    def _read(self, image: Image | None) -> Words:
        assert image is not None
        return self.state.queue.read(self._framebuffer.resolved(image))[0, ::-1]

    def record(self) -> "Recorder":
        """`with context.record() as frame:` keeps what is drawn, to replay and to question."""
        from glsim.debug.recording import Recorder

        return Recorder(self.state)

    def describe(self) -> None:
        """Prints the binding points and the object store."""
        from glsim.debug.describe import describe

        print(describe(self.state))

    def _repr_png_(self) -> bytes | None:
        """For Jupyter, with alpha ignored as a window would. A closed context has no picture."""
        from glsim.debug.pictures import opaque, png

        return None if self._state is None else png(opaque(self.color()))

    def _check_thread(self) -> None:
        for thread, context in list(_current_contexts.items()):
            if not thread.is_alive():
                _current_contexts.pop(thread, None)
            elif context is self and thread is not threading.current_thread():
                raise NoContext(f"The context is current in {thread.name}. Release it there first.")


def checked_size(width: int, height: int) -> tuple[int, int]:
    size = operator.index(width), operator.index(height)
    if not 0 < min(size) <= max(size) <= MAX_TARGET_SIZE:
        raise ValueError(f"The size is {width}×{height}, but sides go from 1 to {MAX_TARGET_SIZE}.")
    return size


def checked_samples(samples: int) -> int:
    if operator.index(samples) not in (1, MAX_SAMPLES):
        raise ValueError(f"`samples` is {samples}, but must be 1 or {MAX_SAMPLES}.")
    return int(samples)


def open_backend(
    backend: BackendName | Backend | None, device: int | None, own: "Device | None" = None
) -> Backend:
    """A window's `own` device takes the place of the best one."""
    if device is not None and backend not in (None, "compute", "checked"):
        raise ValueError("`device` applies only to the 'compute' and 'checked' backends.")
    match backend:
        case None if device is None:
            return _default_backend(own)
        case None | "compute":
            return _compute(own or device)
        case "reference":
            return _reference()
        case "checked":
            return CheckedBackend(_compute(device), _reference())
        case str():
            names = "'compute', 'reference' or 'checked'"
            raise ValueError(f"`backend` is {backend!r}, but must be {names}.")
    return backend


def _reference() -> Backend:
    from glsim.reference.backend import ReferenceBackend

    return ReferenceBackend()


def _compute(device: "int | Device | None") -> "ComputeBackend":
    from glsim.compute.backend import ComputeBackend

    return ComputeBackend(device)


def _default_backend(device: "Device | None") -> Backend:
    try:
        backend = _compute(device)
    except DeviceError as error:
        _say_once(f"drawing with the slow numpy reference. {error}")
        return _reference()
    if backend.device.is_software:
        _say_once(f"drawing on the CPU, with {backend.device.name}.")
    return backend


@cache
def _say_once(what: str) -> None:
    advice = "For a GPU, install its driver with EGL; `glsim info` lists the devices."
    print("glsim:", *what.split(), advice, file=sys.stderr)
