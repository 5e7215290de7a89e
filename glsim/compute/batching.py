"""Groups consecutive draws into batches, each of which one set of kernels can draw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from glsim.compute import spans
from glsim.compute.memo import Memo, WeakMemo
from glsim.compute.settings import write_masks
from glsim.compute.spans import Span
from glsim.compute.storage import Buffers
from glsim.glsl.ir import Builtin
from glsim.glsl.program import Program
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import Compare, PipelineState, PolygonMode
from glsim.pipeline.storage import Image, Layout, Target
from glsim.pipeline.texture import TextureBinding

MAX_VISIBILITY_SAMPLES = 1 << 24  # at 8 bytes each

# Fewer primitives than this do not repay the dispatches of a batch of their own.
_WORTH_A_BATCH = 256

_GREATER_WINS = {
    Compare.LESS: False,
    Compare.LEQUAL: False,
    Compare.GREATER: True,
    Compare.GEQUAL: True,
}
_LINES = (Topology.LINES, Topology.LINE_STRIP, Topology.LINE_LOOP)

_whole_span = WeakMemo(spans.whole)


class Visibility(NamedTuple):
    """What the draws of a batch on the visibility path have in common."""

    greater_wins: bool
    write_masks: int


@dataclass(frozen=True)
class Batch:
    """Draws with one program, one target and the same texture layouts. None of them is empty."""

    draws: Sequence[Draw]
    spans: Sequence[Span]
    views: range
    visibility: Visibility | None = None  # None for the ordered path

    @property
    def program(self) -> Program:
        return self.draws[0].pipeline.program

    @property
    def target(self) -> Target:
        return self.draws[0].target

    @cached_property
    def primitive_counts(self) -> list[int]:
        """Of each draw, in one view."""
        return [span.primitives * span.instances for span in self.spans]

    @cached_property
    def vertex_counts(self) -> list[int]:
        return [span.slots * span.instances for span in self.spans]

    @cached_property
    def pipelines(self) -> set[PipelineState]:
        return {draw.pipeline for draw in self.draws}

    @property
    def is_depth_only(self) -> bool:
        """Then the nearest depth is all there is to find, and nothing is shaded."""
        return self.visibility is not None and self.visibility.write_masks == 0

    @cached_property
    def parts(self) -> int:
        """How many numbers each primitive takes: with polygon modes, one for each edge."""
        return 1 if all(map(_is_filled, self.pipelines)) else 3

    @cached_property
    def has_shapes(self) -> bool:
        """Whether there may be points or lines."""
        return self.parts > 1 or min(span.topology for span in self.spans) < Topology.TRIANGLES

    @property
    def has_stipple(self) -> bool:
        return self.has_shapes and any(draw.dynamic.stipple_period for draw in self.draws)

    @property
    def has_early_tests(self) -> bool:
        """Whether a fragment's fate is known before it is shaded."""
        may_uncover = self.target.samples > 1 and any(
            pipeline.blend.alpha_to_coverage for pipeline in self.pipelines
        )
        return _only_colors(self.program) and not may_uncover

    @property
    def can_split(self) -> bool:
        return len(self.views) > 1 or len(self.draws) > 1 or self.primitive_counts[0] > 1

    def cut(self, start: int, end: int | None, visibility: Visibility | None) -> "Batch":
        return Batch(self.draws[start:end], self.spans[start:end], self.views, visibility)

    def halves(self, buffers: Buffers | None) -> list["Batch"]:
        if len(self.views) > 1:
            middle = len(self.views) // 2
            return [
                replace(self, views=half) for half in (self.views[:middle], self.views[middle:])
            ]
        if len(self.draws) > 1:
            middle = len(self.draws) // 2
            return [self.cut(0, middle, self.visibility), self.cut(middle, None, self.visibility)]
        return [replace(self, spans=[half]) for half in spans.halves(self.spans[0], buffers)]


def batches(draws: Sequence[Draw], allow_visibility: bool) -> Iterator[Batch]:
    span_of = Memo(_whole_span)
    layouts_of = Memo(_layouts)
    drawn = [
        (draw, span)
        for draw in draws
        if (span := span_of[draw.geometry]).primitives and span.instances
    ]

    def kernel_key(pair: tuple[Draw, Span]) -> object:
        draw = pair[0]
        return draw.pipeline.program, draw.target, layouts_of[draw.textures]

    for _, pairs in groupby(drawn, kernel_key):
        run_draws, run_spans = zip(*pairs, strict=True)
        run = Batch(run_draws, run_spans, range(run_draws[0].target.views))
        yield from _by_path(run) if allow_visibility else [run]


def _by_path(run: Batch) -> Iterator[Batch]:
    """Takes the stretches that the visibility path can draw out of an ordered batch."""
    target = run.target
    path_of = Memo[PipelineState, Visibility | None](lambda each: _visibility(each, target))
    # A line's bounds are mostly empty, and the ordered path can reject them by the tile.
    paths = [
        None if span.topology in _LINES else path_of[draw.pipeline]
        for draw, span in zip(run.draws, run.spans, strict=True)
    ]
    taken = end = 0
    for path, stretch in groupby(paths):
        start, end = end, end + len(list(stretch))
        is_all = end - start == len(paths)
        primitives = sum(run.primitive_counts[start:end]) * len(run.views)
        if path and (is_all or primitives >= _WORTH_A_BATCH):
            if taken < start:
                yield run.cut(taken, start, None)
            yield run.cut(start, end, path)
            taken = end
    if taken < end:
        yield run.cut(taken, None, None)


def _visibility(pipeline: PipelineState, target: Target) -> Visibility | None:
    """Set where the nearest fragment alone decides a pixel."""
    program, _, tests, blend = pipeline
    masks = write_masks(blend) & sum(0xF << 4 * location for location in written(program, target))
    samples = target.width * target.height * target.samples
    applies = (
        target.depth is not None
        and target.counter is None
        and (samples <= MAX_VISIBILITY_SAMPLES or not masks)
        and tests.depth_test
        and tests.depth_write
        and tests.compare in _GREATER_WINS
        and not (tests.stencil_test and target.stencil is not None)
        and not (masks and (blend.enabled or blend.logic_op is not None))
        and _only_colors(program)
        and not (target.samples > 1 and blend.alpha_to_coverage)
        and _is_filled(pipeline)
    )
    return Visibility(_GREATER_WINS[tests.compare], masks) if applies else None


def written(program: Program, target: Target) -> dict[int, Image]:
    """The colour images that a program has an output for, by location."""
    outputs = program.fragment.outputs
    return {i: image for i, image in enumerate(target.colors) if image and 4 * i in outputs}


def _only_colors(program: Program) -> bool:
    return not any(isinstance(key, Builtin) for key in program.fragment.outputs)


def _is_filled(pipeline: PipelineState) -> bool:
    return pipeline.raster.front_mode == pipeline.raster.back_mode == PolygonMode.FILL


def _layouts(textures: tuple[TextureBinding, ...]) -> tuple[Layout, ...]:
    return tuple(texture.levels[0][0].layout.widest for texture in textures)
