"""Targets with a layer for each view, and with integer colours."""

from contextlib import closing

import numpy as np
import pytest

from glsim.pipeline.commands import Clear
from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import BlendFactor, BlendState, DepthStencilState, LogicOp, Rect
from glsim.pipeline.storage import Box, Image, Layout, Target
from glsim.reference.backend import ReferenceBackend
from tests.support.commands import (
    VARIANTS,
    command,
    compute_backend,
    execute,
    geometry,
    link_sources,
    points,
)
from tests.support.harness import DEPTH_MAX
from tests.support.noise import TRIANGLE_KINDS, Noise

SIZE = (37, 21)
SOURCES = (
    """#version 330
    uniform vec4 shift;
    layout(location = 0) in vec4 position;
    layout(location = 1) in uvec4 attribute1;
    flat out uint label;
    void main() { gl_Position = position + shift; label = attribute1.x; }""",
    """#version 330
    uniform vec4 shift;
    flat in uint label;
    layout(location = 0) out vec4 color;
    layout(location = 1) out uint number;
    void main() { color = gl_FragCoord.zwzw + shift; number = label; }""",
)
BLENDED = BlendState.of(enabled=True, destination_rgb=BlendFactor.SRC_ALPHA)


def layered(views, counted=False):
    layouts = (Layout.UNORM8, Layout.UINT, Layout.DEPTH24)
    color, number, depth = (Image(layout, *SIZE, views) for layout in layouts)
    counter = Image(Layout.UINT, 1) if counted else None
    return Target(*SIZE, (color, number), depth, counter=counter, views=views)


def scene(target, shifts, blend=None):
    """Enough triangles that 1 MiB of scratch memory cannot hold all of their views."""
    noise = Noise(26)
    parts = [(Topology.TRIANGLES, kind, 6) for kind in TRIANGLE_KINDS]
    parts += [(Topology.TRIANGLES, "tiny", 2500), (Topology.LINE_STRIP, "ordinary", 6)]
    commands = [Clear(target.depth, Rect(0, 0, *SIZE), (DEPTH_MAX,), (DEPTH_MAX,))]
    for topology, kind, count in parts:
        shape = geometry(topology, noise.triangles(kind, count, SIZE), noise.words(3 * count, 1))
        state = {"depth_stencil": DepthStencilState.of(depth_test=True), "blend": blend}
        uniforms = np.float32(shifts).tobytes()
        commands.append(command(link_sources(*SOURCES), shape, target, uniforms=uniforms, **state))
    return commands


@pytest.mark.parametrize("blend", [None, BLENDED], ids=["opaque", "blended and counted"])
def test_each_view_is_what_it_would_be_alone(blend):
    shifts, target = Noise(27).uniform(-0.3, 0.3, 7, 4), layered(7, counted=bool(blend))
    together = execute(scene(target, shifts, blend), target, VARIANTS)
    singles = [layered(1, counted=bool(blend)) for _ in shifts]
    alone = [
        execute(scene(one, shift, blend), one, ())
        for one, shift in zip(singles, shifts, strict=True)
    ]
    for name, words in together.items():
        layers = [images[name] for images in alone]
        assert (words == (sum(layers) if name == "counter" else np.concatenate(layers))).all()
    assert len({images["color 1"].tobytes() for images in alone}) == 7


@pytest.mark.parametrize(
    ("blend", "written"),
    [
        *[(BLENDED, True), (BlendState.of(logic_op=LogicOp.CLEAR), True)],
        *[(BlendState.of(color_mask=0b0001), True), (BlendState.of(color_mask=0b1110), False)],
    ],
)
@pytest.mark.parametrize("label", [1, 0xFFFF_FFFF], ids=["like a denormal", "like a NaN"])
def test_an_integer_target_takes_the_last_fragments_bits_under_the_red_mask(label, blend, written):
    target, twice = layered(1), points([(0, 0), (0, 0)], np.uint32([[5], [label]]))
    images = execute(
        [command(link_sources(*SOURCES), twice, target, blend=blend)], target, VARIANTS
    )
    assert images["color 1"][10, 18].item() == (label if written else 0)


@pytest.mark.parametrize(
    "backend", [lambda: closing(ReferenceBackend()), compute_backend], ids=["reference", "compute"]
)
def test_preparing_draws_nothing_and_primitives_count_once_in_each_view(backend):
    target = layered(3)
    draw = command(
        link_sources(*SOURCES), points([(0, 0), (0.5, 0)], np.uint32([[5], [6]])), target
    )
    with backend() as opened:
        opened.prepare(draw)
        assert not opened.read(target.colors[1], Box.whole(target.colors[1])).any()
        opened.execute([draw])
        assert opened.read(target.colors[1], Box.whole(target.colors[1])).sum() == 3 * (5 + 6)
        assert (opened.statistics.draws, opened.statistics.primitives) == (1, 6)
