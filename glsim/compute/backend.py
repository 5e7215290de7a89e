"""The Backend protocol, on a device."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import assert_never, cast

import moderngl

from glsim.compute.batching import Batch, batches
from glsim.compute.clear import clear
from glsim.compute.device import Device, open_device
from glsim.compute.library import Library
from glsim.compute.options import Options
from glsim.compute.rasterizer import Rasterizer
from glsim.errors import DeviceError, Error
from glsim.pipeline.backend import Statistics
from glsim.pipeline.commands import Clear, Command, CopyImage, Draw, Evict, WriteBuffer, WriteImage
from glsim.pipeline.storage import Box, Image, Words

type _Step = Batch | Clear | WriteBuffer | WriteImage | CopyImage | Evict


class ComputeBackend:
    def __init__(self, device: int | Device | None = None, options: Options | None = None) -> None:
        self.device = device if isinstance(device, Device) else open_device(device)
        self.name = f"compute on {self.device.name}"
        self.statistics = Statistics()
        self._options = options or Options()
        test = self.device.self_test()
        if not test.passed:
            raise DeviceError(
                f"{self.device.name} fails glsim's self-test, so its pixels would differ from "
                f"other devices'. It is inexact in: {', '.join(test.failures)}."
            )
        self._library = Library(self.device, test, self._options)
        self._rasterizer = self._call(Rasterizer, self.device, self._library, self._options)

    def execute(self, commands: Sequence[Command]) -> None:
        self._call(self._execute, commands)

    def prepare(self, draw: Draw) -> None:
        self._call(self._rasterizer.prepare, draw)

    def finish(self) -> None:
        self._call(self.device.finish)

    def read(self, image: Image, box: Box) -> Words:
        return self._call(self._rasterizer.images.read, image, box)

    def shade_vertices(self, draw: Draw) -> Words:
        return self._call(self._rasterizer.shade_vertices, draw)

    def lend[Result](self, image: Image, borrower: Callable[[moderngl.Buffer], Result]) -> Result:
        """Calls `borrower` on the device's thread, with the buffer that holds a finished image.

        This is how an image reaches a window or CUDA without passing through the host.
        """

        def on_device() -> Result:
            surface = self._rasterizer.images.surface(image)
            self.device.finish()
            return borrower(surface)

        return self._call(on_device)

    def close(self) -> None:
        del self._rasterizer, self._library
        self._call(self.device.unbind)

    def _call[*Args, Result](self, function: Callable[[*Args], Result], *args: *Args) -> Result:
        def on_device() -> Result:
            self.device.statistics = self.statistics
            try:
                return function(*args)
            finally:
                self.device.collect_garbage()

        return self.device.call(on_device)

    def _execute(self, commands: Sequence[Command]) -> None:
        """A command that fails does not take the later ones with it."""
        statistics, rasterizer = self.statistics, self._rasterizer
        start = time.perf_counter() - self.device.waited_seconds
        errors = []
        pending = list(self._steps(commands))[::-1]
        while pending:
            try:
                pending += reversed(self._run(pending.pop()))
            except Error as error:
                errors.append(error)
        heaps = rasterizer.buffers.heap.buffer.size + rasterizer.images.heap.buffer.size
        stored = heaps + rasterizer.images.surface_bytes()
        statistics.peak_storage_bytes = max(statistics.peak_storage_bytes, stored)
        statistics.host_seconds += time.perf_counter() - self.device.waited_seconds - start
        self.device.check()
        if errors:
            raise errors[0]

    def _steps(self, commands: Sequence[Command]) -> Iterator[_Step]:
        for kind, group in groupby(commands, type):
            if kind is Draw:
                draws = cast("list[Draw]", list(group))
                self.statistics.draws += len(draws)
                for batch in batches(draws, self._options.visibility):
                    self.statistics.primitives += sum(batch.primitive_counts) * len(batch.views)
                    yield batch
            else:
                yield from cast("Iterator[_Step]", group)

    def _run(self, step: _Step) -> Sequence[_Step]:
        """Returns any steps that have to be taken in its place."""
        rasterizer = self._rasterizer
        match step:
            case Batch():
                return rasterizer.draw(step)
            case Clear():
                clear(self.device, self._library, rasterizer.images, step)
            case WriteBuffer():
                rasterizer.buffers.write(*step)
            case WriteImage():
                rasterizer.images.write(*step)
            case CopyImage():
                rasterizer.images.copy(step)
            case Evict(image):
                rasterizer.images.evict(image)
                rasterizer.packer.forget_textures()
            case _:
                assert_never(step)
        return ()
