"""The memory that a batch works in. It is sized for the worst case, so nothing overflows."""

from dataclasses import dataclass

import moderngl
import numpy as np

from glsim.compute import bindings, records
from glsim.compute.batching import MAX_VISIBILITY_SAMPLES, Batch
from glsim.compute.bindings import Binding
from glsim.compute.device import Device
from glsim.compute.library import Library
from glsim.compute.options import Options
from glsim.compute.records import HEADER_WORDS, ROW, SIZE_CLASSES, Header
from glsim.compute.source import POLYGON_SLOT
from glsim.pipeline.limits import SAMPLE_POSITIONS
from glsim.pipeline.storage import Layout, Words

# These keep the sums in walk.comp and stipple.comp within 32 bits.
_MAX_PRIMITIVES = 3 << 19
_MAX_ORDERED_PRIMITIVES = 1 << 19

# How far a sample can be from its pixel's centre along an axis, in subpixels.
_SAMPLE_REACH = max(abs(each - 128) for position in SAMPLE_POSITIONS for each in position)

# What every word of these buffers is between batches.
_AT_REST = {bindings.MASKS: 0, bindings.WINNERS: 0xFFFF_FFFF}
_GARBAGE = 0x7FC1_BAD5


def _new_header() -> bytes:
    header = np.zeros(HEADER_WORDS, np.uint32)
    for dispatch in (Header.CLIP_DISPATCH, Header.WALK_DISPATCH, Header.TILE_DISPATCH):
        header[dispatch + 2] = 1
    return header.tobytes()


_NEW_HEADER = _new_header()


@dataclass(frozen=True)
class Plan:
    """Where a batch's data goes, and the bytes that it needs of each buffer."""

    layout: dict[str, int]
    sizes: dict[Binding, int]


class Scratch:
    def __init__(self, device: Device, library: Library, options: Options) -> None:
        self._device, self._library, self._options = device, library, options
        self.buffers: dict[Binding, moderngl.Buffer] = {}
        self._roots_end = 0  # the words of WORK before this are at rest
        self._limits = {
            bindings.SCRATCH: options.scratch_bytes * 11 // 16,
            bindings.MASKS: options.scratch_bytes * 4 // 16,
            bindings.RECORDS: options.scratch_bytes // 16,
            bindings.WINNERS: 8 * MAX_VISIBILITY_SAMPLES,
            bindings.WORK: 64 << 20,
        }

    def plan(self, batch: Batch) -> Plan:
        facts, target = self._library.facts(batch.program), batch.target
        tests = [pipeline.depth_stencil for pipeline in batch.pipelines]
        tile_log2 = self._library.dialect.tile_log2
        view_vertices = sum(batch.vertex_counts)
        view_primitives = sum(batch.primitive_counts) * batch.parts
        tiles_wide = -(-target.width >> tile_log2)
        view_tiles = tiles_wide * -(-target.height >> tile_log2)
        view_pixels = target.width * target.height
        vertices, primitives, tiles, pixels = (
            count * len(batch.views)
            for count in (view_vertices, view_primitives, view_tiles, view_pixels)
        )

        screen_vertices = vertices + POLYGON_SLOT * primitives
        primitive_records = 2 * screen_vertices + facts.varying_rows * vertices
        tile_list = max(self._roots_end, HEADER_WORDS + tiles)
        clip_queue = tile_list + 2 * tiles
        stipple = clip_queue + (1 + SIZE_CLASSES) * primitives
        level0, level1, level2 = (-(-view_primitives >> 5 * level) for level in (1, 2, 3))
        layout = {
            "draws": len(batch.draws),
            "search_step": 1 << (len(batch.draws) - 1).bit_length() >> 1,
            "vertices": vertices,
            "primitives": primitives,
            "parts": batch.parts,
            "view_vertices": view_vertices,
            "view_primitives": view_primitives,
            "view_tiles": view_tiles,
            "uniform_rows": -(-len(batch.program.initial_uniforms) // ROW),
            "first_pixel": batch.views.start * view_pixels,
            "width": target.width,
            "height": target.height,
            "has_depth": bool(target.depth) and any(each.depth_test for each in tests),
            "has_stencil": bool(target.stencil) and any(each.stencil_test for each in tests),
            "has_counter": target.counter is not None,
            "float_depth": target.depth is not None and target.depth.layout is Layout.DEPTH32F,
            "sample_reach": _SAMPLE_REACH if target.samples > 1 else 0,
            "tiles": tiles,
            "tiles_wide": tiles_wide,
            "cell_log2": 0 if batch.visibility else tile_log2,
            "greater_wins": bool(batch.visibility and batch.visibility.greater_wins),
            "positions": screen_vertices,
            "varyings": 2 * screen_vertices,
            "varying_rows": facts.varying_rows,
            "point_size_slot": facts.point_size_slot,
            "primitive_records": primitive_records,
            "roots": HEADER_WORDS,
            "tile_list": tile_list,
            "clip_queue": clip_queue,
            "walk_queues": clip_queue + primitives,
            "stipple": stipple if batch.has_stipple else -1,
            "mask_level1": level0,
            "mask_level2": level0 + level1,
            "mask_words": level0 + level1 + level2,
        }
        sizes = {
            bindings.SCRATCH: ROW * (primitive_records + 2 * primitives),
            bindings.WORK: 4 * (stipple + primitives),
        }
        if batch.visibility is None:
            sizes[bindings.MASKS] = 4 * tiles * layout["mask_words"]
        elif not batch.is_depth_only:
            sizes[bindings.WINNERS] = 8 * pixels * target.samples
        return Plan(layout, sizes)

    def fits(self, batch: Batch, plan: Plan) -> bool:
        most = _MAX_PRIMITIVES if batch.visibility else _MAX_ORDERED_PRIMITIVES
        uniform_bytes = len(batch.draws) * len(batch.views) * ROW * plan.layout["uniform_rows"]
        return (
            plan.layout["primitives"] <= most
            and uniform_bytes <= self._limit(bindings.RECORDS) // 2
            and all(size <= self._limit(binding) for binding, size in plan.sizes.items())
        )

    def prepare(self, plan: Plan, packed: bytes, stipple_start: int) -> None:
        """Binds the buffers, with the batch's records and empty queues."""
        for binding, size in {**plan.sizes, bindings.RECORDS: len(packed)}.items():
            self._reserve(binding, size)
        work, roots_end = self.buffers[bindings.WORK], plan.layout["tile_list"]
        if roots_end > self._roots_end:
            self._device.fill(work, (0,), words=roots_end)
            self._roots_end = roots_end
        if self._options.hostile:
            self._device.fill(work, (_GARBAGE,), first=roots_end)
            self._device.fill(self.buffers[bindings.SCRATCH], (_GARBAGE,))
        work.write(_NEW_HEADER)
        self.buffers[bindings.RECORDS].write(packed)
        self._device.set_batch(records.Batch(**plan.layout, stipple_start=stipple_start))

    def read_header(self, word: Header) -> int:
        return int(self._device.read(self.buffers[bindings.WORK], word, 1)[0])

    def read_vertices(self, plan: Plan) -> Words:
        """A row for each vertex: its position, and then what `stages.vertex_words` lists."""
        layout, scratch = plan.layout, self.buffers[bindings.SCRATCH]
        parts = [(layout["positions"], 1), (layout["varyings"], layout["varying_rows"])]
        return np.hstack(
            [
                self._device.read(scratch, 4 * start, 4 * rows * layout["vertices"]).reshape(
                    -1, 4 * rows
                )
                for start, rows in parts
                if rows
            ]
        )

    def discard(self) -> None:
        """After a batch that did not run to its end, nothing is known to be at rest."""
        self.buffers.clear()

    def most_bytes(self) -> int:
        return sum(self._limits.values())

    def _limit(self, binding: Binding) -> int:
        return min(self._limits[binding], self._device.max_buffer_bytes)

    def _reserve(self, binding: Binding, size: int) -> None:
        if binding not in self.buffers or self.buffers[binding].size < size:
            self.buffers.pop(binding, None)
            self._device.unbind(binding)
            roomy = max(size, min(size + size // 8, self._limit(binding)))
            buffer = self.buffers[binding] = self._device.allocate(roomy + -roomy % ROW)
            if binding is bindings.WORK:
                self._roots_end = 0
            elif binding in _AT_REST:
                self._device.fill(buffer, (_AT_REST[binding],))
            statistics = self._device.statistics
            total = sum(each.size for each in self.buffers.values())
            statistics.peak_scratch_bytes = max(statistics.peak_scratch_bytes, total)
        self._device.bind(binding, self.buffers[binding])
