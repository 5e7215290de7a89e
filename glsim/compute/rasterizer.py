"""Draws a batch: the order of the dispatches, and what to do when a batch is too much at once."""

from dataclasses import replace

import moderngl
import numpy as np

from glsim.compute import bindings, kernels, spans
from glsim.compute.batching import Batch, batches, written
from glsim.compute.bindings import Binding
from glsim.compute.device import Device, Kernel
from glsim.compute.heap import HeapFull
from glsim.compute.library import Library
from glsim.compute.options import Options
from glsim.compute.packing import Packed, Packer
from glsim.compute.records import Header
from glsim.compute.scratch import Plan, Scratch
from glsim.compute.source import LINEAR_GROUP, Walk
from glsim.compute.storage import Buffers, Images
from glsim.errors import DeviceError
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Image, Words

# With no loop in the program, this many primitives cannot use up llvmpipe's trips, even with
# seven pieces each and sixteen lanes that all take turns.
_CANNOT_TRIP = 128


class Rasterizer:
    def __init__(self, device: Device, library: Library, options: Options) -> None:
        self._device, self._library = device, library
        self.buffers = Buffers(device)
        self.images = Images(device)
        self.packer = Packer(self.buffers, self.images)
        self._scratch = Scratch(device, library, options)
        self._stipple_counter = 0  # at the end of the last batch
        self._visibility_walks = (Walk.BOTH,) if library.wide_atomics else (Walk.DEPTH, Walk.TIE)

    def draw(self, batch: Batch) -> list[Batch]:
        """Draws the batch or, if it is too much at once, returns the halves to draw instead."""
        ready = self._make_ready(batch)
        if ready and self._draw_once(batch, *ready):
            return []
        if not batch.can_split:
            raise DeviceError(_TOO_MANY_TRIPS)
        return batch.halves(self.buffers)

    def prepare(self, draw: Draw) -> None:
        """Draws nothing, on both paths: some drivers compile only at the first dispatch."""
        self._library.facts(draw.pipeline.program).is_prepared = True
        hidden = draw._replace(dynamic=draw.dynamic._replace(scissor=Rect(0, 0, 0, 0)))
        for topology in dict.fromkeys((draw.geometry.topology, Topology.POINTS)):
            shaped = hidden._replace(geometry=replace(draw.geometry, topology=topology))
            for allow_visibility in (True, False):
                for batch in batches([shaped], allow_visibility):
                    while halves := self.draw(batch):
                        batch = halves[0]

    def shade_vertices(self, draw: Draw) -> Words:
        geometry, varyings = draw.geometry, len(draw.pipeline.program.varyings)
        result = np.empty((geometry.instances, geometry.count, 4 + varyings), np.uint32)
        pending = [Batch([draw], [spans.every_position(geometry)], range(1))] if result.size else []
        while pending:
            batch = pending.pop()
            if (ready := self._make_ready(batch)) is None:
                pending += batch.halves(None)
                continue
            self._run_vertices(batch, *ready)
            if self._has_tripped():
                raise DeviceError(_TOO_MANY_TRIPS)
            (span,) = batch.spans
            words = self._scratch.read_vertices(ready[0]).reshape(span.instances, span.slots, -1)
            result[
                span.first_instance : span.first_instance + span.instances,
                span.first_primitive : span.first_primitive + span.primitives,
            ] = words[:, -span.primitives :, : 4 + varyings]
        return result

    def _make_ready(self, batch: Batch) -> tuple[Plan, Packed] | None:
        """None if the batch has to be split to fit scratch memory or the heaps."""
        plan = self._scratch.plan(batch)
        if batch.can_split and not self._scratch.fits(batch, plan):
            return None
        try:
            return plan, self.packer.pack(batch)
        except HeapFull:
            self.packer.empty_heaps()
        try:
            return plan, self.packer.pack(batch)
        except HeapFull:
            if len(batch.draws) == 1:
                raise
            return None

    def _draw_once(self, batch: Batch, plan: Plan, packed: Packed) -> bool:
        """False, with the target as it was, if llvmpipe cut a loop short."""
        library, device, target = self._library, self._device, batch.target
        facts, colors = library.facts(batch.program), written(batch.program, target)
        surfaces = self._bind_target(
            {
                bindings.DEPTHS: target.depth,
                bindings.STENCILS: target.stencil,
                bindings.COUNTER: target.counter,
                **{bindings.color_target(i, each.layout.words): each for i, each in colors.items()},
            }
        )
        primitives = plan.layout["primitives"]
        may_trip = facts.has_loops or (not batch.visibility and primitives > _CANNOT_TRIP)
        backups = [self._copy_of(each) for each in surfaces if may_trip and library.dialect.canary]

        try:
            self._run_vertices(batch, plan, packed)
            self._run_primitives(batch, plan)
            if not batch.is_depth_only:
                self._run_fragments(batch, plan, packed)
        except BaseException:
            self._scratch.discard()
            raise

        if self._has_tripped():
            self._scratch.discard()
            if not backups:
                raise DeviceError(_TOO_MANY_TRIPS)
            for surface, backup in zip(surfaces, backups, strict=True):
                device.copy(backup, surface, surface.size)
            return False
        if batch.has_stipple and len(batch.draws) == 1 and batch.spans[0].is_cut_short:
            self._stipple_counter = self._scratch.read_header(Header.STIPPLE_END)
        return True

    def _run_vertices(self, batch: Batch, plan: Plan, packed: Packed) -> None:
        program, library = batch.program, self._library
        facts = library.facts(program)
        textures = facts.keys(packed.textures, facts.vertex_samplers)
        kernel = library.program_kernel(kernels.vertex, program, textures, packed.plain_floats)
        self._scratch.prepare(plan, packed.data, self._stipple_counter)
        self._device.bind(bindings.BUFFERS, self.buffers.heap.buffer)
        self._device.bind(bindings.IMAGES, self.images.heap.buffer)
        self._for_each(kernel, plan.layout["vertices"])

    def _run_primitives(self, batch: Batch, plan: Plan) -> None:
        kernel = self._library.kernel
        self._for_each(kernel(kernels.setup, batch.has_shapes), plan.layout["primitives"])
        self._for_queue(kernel(kernels.clip, batch.has_shapes), Header.CLIP_DISPATCH)
        if batch.has_stipple:
            self._device.dispatch(kernel(kernels.stipple), 1)
        if batch.visibility is None:
            self._for_queue(kernel(kernels.walk, Walk.BIN, 1), Header.WALK_DISPATCH)
            return
        for action in (Walk.DIRECT,) if batch.is_depth_only else self._visibility_walks:
            self._for_queue(
                kernel(kernels.walk, action, batch.target.samples), Header.WALK_DISPATCH
            )

    def _run_fragments(self, batch: Batch, plan: Plan, packed: Packed) -> None:
        library, program, target = self._library, batch.program, batch.target
        facts = library.facts(program)
        layouts = tuple((i, image.layout) for i, image in written(program, target).items())
        shade = library.program_kernel(
            kernels.resolve if batch.visibility else kernels.ordered,
            program,
            facts.keys(packed.textures, facts.fragment_samplers),
            kernels.Output(layouts, target.samples, batch.has_early_tests),
        )
        self._for_each(library.kernel(kernels.collect), plan.layout["tiles"])
        self._for_queue(shade, Header.TILE_DISPATCH)

    def _for_each(self, kernel: Kernel, threads: int) -> None:
        self._device.dispatch(kernel, -(-threads // LINEAR_GROUP))

    def _for_queue(self, kernel: Kernel, arguments: Header) -> None:
        self._device.dispatch_indirect(kernel, self._scratch.buffers[bindings.WORK], arguments)

    def _bind_target(self, images: dict[Binding, Image | None]) -> list[moderngl.Buffer]:
        """A binding without an image is never touched, but has to be bound to something."""
        surfaces = {key: self.images.surface(image) for key, image in images.items() if image}
        for binding in images:
            self._device.bind(binding, surfaces.get(binding) or self.images.heap.buffer)
        return list(surfaces.values())

    def _copy_of(self, surface: moderngl.Buffer) -> moderngl.Buffer:
        copy = self._device.allocate(surface.size)
        self._device.copy(surface, copy, surface.size)
        return copy

    def _has_tripped(self) -> bool:
        return self._library.dialect.canary and self._scratch.read_header(Header.TRIPPED) != 0


_TOO_MANY_TRIPS = (
    "The shader's loops take more than the 65,535 trips that llvmpipe allows a group of "
    'neighbouring invocations. Draw it on a GPU, or with backend="reference".'
)
