"""One host context for each device and process, on a thread of its own.

OpenGL calls go to whichever context is current on the calling thread. With its own thread, the
device neither disturbs a user's context nor is disturbed by it, and Ctrl-C cannot cut a batch in
two. Every method but `call`, `close` and `self_test` runs on that thread.
"""

import os
import threading
import time
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any

import moderngl
import numpy as np

from glsim.compute import bindings, records
from glsim.compute.bindings import Binding
from glsim.compute.devices import choose, describe, probe_devices
from glsim.compute.host import Host, create_headless
from glsim.compute.self_test import SelfTest, recall_or_run, run_self_test
from glsim.compute.source import GROUPS_PER_ROW, MAX_ROWS
from glsim.compute.worker import Worker
from glsim.errors import DeviceError, OutOfMemory
from glsim.pipeline import srgb
from glsim.pipeline.backend import Statistics
from glsim.pipeline.limits import MAX_BUFFER_BYTES
from glsim.pipeline.storage import Words

type Kernel = moderngl.ComputeShader

_KEPT_KERNELS = 256  # beyond those of live programs. On llvmpipe each takes megabytes.


class Device:
    def __init__(self, index: int, create_native: Callable[[], Any] | None = None) -> None:
        """A window passes `create_native`, to share objects with it. See `Host`."""
        self.statistics = Statistics()  # of the backend that is using the device
        self.waited_seconds = 0.0  # in dispatches, compiles and reads
        self._pid = os.getpid()
        self._thread = Worker(f"glsim-device-{index}")
        self._host = self.call(Host, create_native or partial(create_headless, index))
        try:
            self.call(self._open, index)
        except DeviceError:
            self.close()
            raise

    def _open(self, index: int) -> None:
        self._context = self._host.context
        self.info = describe(index, self._host)
        if self.info.problem is not None:
            raise DeviceError(self.info.problem)
        self.name, self.is_software = self.info.name, self.info.is_software
        self.extensions = frozenset(self._context.extensions)
        # Some drivers report 2^31, which moderngl reads as a negative int.
        block_bytes = int(self._context.info["GL_MAX_SHADER_STORAGE_BLOCK_SIZE"]) % 2**32
        self.max_buffer_bytes = min(block_bytes, MAX_BUFFER_BYTES) // records.ROW * records.ROW
        self.compile = lru_cache(_KEPT_KERNELS)(self._compile)
        self._bound: dict[int, moderngl.Buffer] = {}
        self._staging = self.allocate(records.ROW)
        self._batch = self._context.buffer(records.Batch().packed(), dynamic=True)
        self._batch.bind_to_uniform_block(0)
        self._srgb = self._context.buffer(np.concatenate([srgb.decoded(), srgb.thresholds()]))
        self._srgb.bind_to_uniform_block(1)

    def call[*Args, Result](self, function: Callable[[*Args], Result], *args: *Args) -> Result:
        """Runs a function on the device's thread, and waits for it."""
        if os.getpid() != self._pid:
            raise DeviceError(_FORKED)
        return self._thread.call(partial(function, *args))

    def close(self) -> None:
        """For a window's device. Those of `open_device` are shared, and stay open."""
        self.call(self._host.release)
        self._thread.stop()

    def self_test(self, cached: bool = True) -> SelfTest:
        return self._self_test if cached else self.call(run_self_test, self)

    @cached_property
    def _self_test(self) -> SelfTest:
        return self.call(recall_or_run, self)

    def allocate(self, size: int) -> moderngl.Buffer:
        """Undefined bytes, which are freed some time after the last reference goes."""
        if size > self.max_buffer_bytes:
            raise OutOfMemory(
                f"{size:,} bytes are needed in one piece, and {self.name} allows "
                f"{self.max_buffer_bytes:,}."
            )
        self._context.gc()
        buffer = self._context.buffer(reserve=size)
        if self._context.error != "GL_NO_ERROR":
            raise OutOfMemory(f"{self.name} has no room for {size:,} more bytes.")
        return buffer

    def collect_garbage(self) -> None:
        self._context.gc()

    def unbind(self, binding: Binding | None = None) -> None:
        """Drops the reference that one binding holds, or that all of them do."""
        if binding is None:
            self._bound.clear()
        else:
            self._bound.pop(binding.point, None)

    def bind(self, binding: Binding, buffer: moderngl.Buffer) -> None:
        if self._bound.get(binding.point) is not buffer:
            self._bound[binding.point] = buffer
            buffer.bind_to_storage_buffer(binding.point)
            if self.is_software and bindings.is_read_as_texture(binding):
                self._host.bind_as_texture(buffer, binding.point, binding.words)

    def set_batch(self, batch: records.Batch) -> None:
        self._batch.write(bytes(batch))

    def copy(
        self,
        source: moderngl.Buffer,
        to: moderngl.Buffer,
        size: int,
        offset: int = 0,
        start: int = 0,
    ) -> None:
        """Copies bytes from `start` in the source to `offset`."""
        self._context.copy_buffer(to, source, size, read_offset=start, write_offset=offset)

    def fill(
        self, buffer: moderngl.Buffer, value: tuple[int, ...], first: int = 0, words: int = -1
    ) -> None:
        """Repeats one word or four from word `first`, by default up to the end."""
        size = buffer.size - 4 * first if words < 0 else 4 * words
        self._host.fill(buffer, 4 * first, size, value)

    def read(self, buffer: moderngl.Buffer, first_word: int, words: int) -> Words:
        """Mapping a buffer may move it to host memory for good, so a GPU's is copied first."""
        start = time.perf_counter()
        result = np.empty(words, np.uint32)
        offset = 4 * first_word
        if not self.is_software:
            if self._staging.size < result.nbytes:
                self._staging = self.allocate(result.nbytes)
            self._context.copy_buffer(self._staging, buffer, result.nbytes, read_offset=offset)
            buffer, offset = self._staging, 0
        buffer.read_into(result, result.nbytes, offset)
        self.waited_seconds += time.perf_counter() - start
        return result

    def dispatch(self, kernel: Kernel, groups: int) -> None:
        """Runs at least that many groups."""
        width = min(groups, max(GROUPS_PER_ROW, -(-groups // MAX_ROWS)))
        self._run(kernel.run, width, -(-groups // width))

    def dispatch_indirect(self, kernel: Kernel, arguments: moderngl.Buffer, word: int) -> None:
        self._run(kernel.run_indirect, arguments, 4 * word)

    def finish(self) -> None:
        self._context.finish()
        self.check()

    def check(self) -> None:
        """moderngl raises nothing for a GL error."""
        error = self._context.error
        if error == "GL_OUT_OF_MEMORY":
            raise OutOfMemory(f"{self.name} ran out of memory.")
        if error != "GL_NO_ERROR":
            raise DeviceError(f"{self.name} refused one of glsim's calls with {error}.")

    def _run[*Args](self, dispatch: Callable[[*Args], None], *args: *Args) -> None:
        start = time.perf_counter()
        dispatch(*args)
        # llvmpipe would never show that a barrier is missing, so every dispatch gets one.
        self._context.memory_barrier()
        self.statistics.dispatches += 1
        self.waited_seconds += time.perf_counter() - start

    def _compile(self, source: str) -> Kernel:
        start = time.perf_counter()
        try:
            kernel = self._context.compute_shader(source)
        except moderngl.Error as error:
            raise DeviceError(f"{self.name} cannot compile a kernel: {error}") from None
        self.statistics.compiles += 1
        self.waited_seconds += time.perf_counter() - start
        return kernel


_FORKED = (
    "This process was forked after glsim opened its device, and OpenGL would hang in it. "
    'Start workers with the "spawn" or "forkserver" method.'
)
_devices: dict[int | None, Device] = {}
_devices_lock = threading.Lock()


def open_device(index: int | None = None) -> Device:
    """The device with that index, or the best one. It stays open until the process ends."""
    with _devices_lock:
        if any(device._pid != os.getpid() for device in _devices.values()):
            raise DeviceError(_FORKED)
        if index not in _devices:
            if index is not None and index < 0:
                raise DeviceError(f"There is no device {index}: `glsim info` lists them.")
            chosen = choose(probe_devices()).index if index is None else index
            _devices[index] = _devices[chosen] = _devices.get(chosen) or Device(chosen)
        return _devices[index]
