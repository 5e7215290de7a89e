"""What a frame costs, counted and never timed."""

from dataclasses import replace

import numpy as np
import pytest

from glsim.compute import spans
from glsim.compute.batching import Batch, Visibility
from glsim.compute.library import Library
from glsim.compute.options import Options
from glsim.compute.scratch import Scratch
from glsim.pipeline.commands import Clear
from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import BlendState, DynamicState, Rect
from glsim.pipeline.storage import Box
from glsim.pipeline.texture import Filter, Sampler
from tests.compute.props import DEPTH_TESTED, SCREEN, flat_texture, new_target, textured
from tests.support.commands import compute_backend, geometry


def cost(backend, commands):
    """How much each of the statistics grows."""
    before = replace(backend.statistics)
    backend.execute(commands)
    names = ("dispatches", "compiles", "uploaded_bytes")
    return {name: getattr(backend.statistics, name) - getattr(before, name) for name in names}


def varied_draws(target, count, **state):
    shapes = [geometry(Topology.TRIANGLES, np.multiply(SCREEN, (k, k, 1, 1))) for k in (0.1, 0.2)]
    textures = [flat_texture(word, size) for word, size in ((1, 2), (2, 4), (3, 8))]
    views = [DynamicState(Rect(x, 0, 4, 8)) for x in range(5)]
    return [
        textured(target, textures[i % 3], shapes[i % 2], dynamic=views[i % 5], **state)
        for i in range(count)
    ]


def test_5000_opaque_draws_and_their_clears_take_at_most_12_dispatches():
    target, whole = new_target(), Rect(0, 0, 8, 8)
    frame = [
        Clear(target.colors[0], whole, (0,), (0xFFFFFFFF,)),
        Clear(target.depth, whole, (0xFFFFFF,), (0xFFFFFFFF,)),
        *varied_draws(target, 5000, depth_stencil=DEPTH_TESTED),
    ]
    with compute_backend() as backend:
        assert cost(backend, frame)["dispatches"] <= 12


@pytest.mark.parametrize("blend", [BlendState.of(), BlendState.of(enabled=True)])
def test_a_second_frame_uploads_and_compiles_nothing(blend):
    frame = varied_draws(new_target(), 30, depth_stencil=DEPTH_TESTED, blend=blend)
    with compute_backend() as backend:
        first, second = cost(backend, frame), cost(backend, frame)
    assert first["uploaded_bytes"] > 0
    assert (second["uploaded_bytes"], second["compiles"]) == (0, 0)


def test_short_opaque_stretches_stay_in_the_batch_of_the_blended_draws_around_them():
    target = new_target()
    opaque = varied_draws(target, 100, depth_stencil=DEPTH_TESTED)
    blended = varied_draws(target, 100, blend=BlendState.of(enabled=True))
    frame = [draw for pair in zip(opaque, blended, strict=True) for draw in pair]
    with compute_backend() as backend:
        backend.execute(frame)
        assert cost(backend, frame)["dispatches"] == cost(backend, blended)["dispatches"]


def test_after_prepare_no_path_topology_or_filter_compiles():
    target, texture = new_target(), flat_texture(7)
    mipmapped = replace(texture, sampler=Sampler(min_filter=Filter.LINEAR))
    draws = [
        textured(target, texture, depth_stencil=DEPTH_TESTED),
        textured(target, mipmapped, geometry(Topology.LINE_STRIP, SCREEN)),
    ]
    # The comment makes every kernel new to this process.
    with compute_backend(edit_source=lambda text: text + "// prepared\n") as backend:
        backend.prepare(draws[0])
        assert backend.statistics.compiles > 0
        assert not backend.read(target.colors[0], Box.whole(target.colors[0])).any()
        assert cost(backend, draws)["compiles"] == 0


@pytest.mark.parametrize("visibility", [None, Visibility(False, 15)])
@pytest.mark.parametrize("size", [64, 4096])
@pytest.mark.parametrize("triangles", [1000, 16_000_000, 700_000_000])
def test_scratch_memory_stays_under_a_gibibyte_on_a_device_with_no_limit(
    triangles, size, visibility, monkeypatch
):
    target = replace(new_target(), width=size, height=size)
    draw = textured(target, flat_texture(0))
    span = spans.whole(replace(draw.geometry, count=3 * triangles))
    with compute_backend() as backend:
        monkeypatch.setattr(backend.device, "max_buffer_bytes", 2**40)
        library = Library(backend.device, backend.device.self_test(), Options(hostile=True))
        scratch = Scratch(backend.device, library, Options())
        batch = Batch([draw], [span], range(1), visibility)
        while not scratch.fits(batch, scratch.plan(batch)):
            batch = batch.halves(None)[1]
        assert sum(scratch.plan(batch).sizes.values()) <= scratch.most_bytes() < 2**30
