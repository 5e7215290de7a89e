import numpy as np
import pytest
from hypothesis import strategies as st

from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import BlendState, Compare, DepthStencilState, RasterState
from glsim.pipeline.storage import Image, Layout, Target
from tests.support import fuzz, strategies
from tests.support.commands import VARIANTS, command, execute, geometry
from tests.support.probes import raster_probe

LAYOUTS = (Layout.UNORM8, Layout.FLOAT32)


def drawn_samples(corners, alpha=1.0, **state):
    """Which samples of a single pixel a triangle, given in pixels, draws to."""
    images = tuple(Image(layout, 1, 1, samples=4) for layout in LAYOUTS)
    target = Target(1, 1, images, samples=4)
    positions = [(2 * x - 1, 2 * y - 1, 0, 1) for x, y in corners]
    colors = [(1, 1, 1, alpha)] * 3
    draw = command(
        raster_probe(), geometry(Topology.TRIANGLES, positions, colors, colors), target, **state
    )
    return np.flatnonzero(execute([draw], target)["color 0"]).tolist()


@pytest.mark.parametrize(
    ("which", "x", "y"),
    [(0, 0.375, 0.125), (1, 0.875, 0.375), (2, 0.125, 0.625), (3, 0.625, 0.875)],
)
def test_samples_lie_in_the_standard_pattern(which, x, y):
    assert drawn_samples([(x - 0.02, y - 0.01), (x + 0.02, y - 0.01), (x, y + 0.02)]) == [which]


def test_with_multisampling_off_the_centre_decides_for_all_samples():
    off, around_centre = RasterState.of(multisample=False), [(0.4, 0.45), (0.6, 0.45), (0.5, 0.6)]
    assert drawn_samples(around_centre) == []
    assert drawn_samples(around_centre, raster=off) == [0, 1, 2, 3]


@pytest.mark.parametrize(("alpha", "count"), [(0, 0), (0.25, 1), (0.5, 2), (0.8, 3), (1, 4)])
def test_alpha_to_coverage_keeps_a_share_of_the_samples(alpha, count):
    blend = BlendState.of(alpha_to_coverage=True)
    assert len(drawn_samples([(-1, -1), (5, -1), (-1, 5)], alpha, blend=blend)) == count


@fuzz.given_frames(
    layouts=LAYOUTS,
    samples=4,
    counted=False,
    geometry={"topologies": (Topology.TRIANGLES, Topology.POINTS)},
    raster=strategies.filled_raster_states,
    depth_stencil=st.just(DepthStencilState.of(depth_test=True, compare=Compare.GEQUAL)),
)
def test_backends_and_paths_agree_on_opaque_multisampled_frames(frame):
    fuzz.assert_backends_agree(frame, ("default", "ordered path"))


@fuzz.given_frames(
    layouts=LAYOUTS,
    samples=4,
    geometry={"topologies": tuple(Topology)},
    raster=strategies.raster_states,
    depth_stencil=strategies.depth_stencil_states,
    blend=strategies.blend_states,
)
def test_backends_agree_on_multisampled_frames_with_any_state(frame):
    fuzz.assert_backends_agree(frame, [name for name in VARIANTS if name != "ordered path"])
