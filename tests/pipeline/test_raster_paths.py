"""A backend's choice of path, its batches and its order of work never change a byte."""

from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st

from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import BlendState, Compare, DepthStencilState
from glsim.reference import arrays, assembly
from tests.support import fuzz, strategies
from tests.support.commands import VARIANTS, execute
from tests.support.strategies import of

_ORDERINGS = [Compare.LESS, Compare.LEQUAL, Compare.GREATER, Compare.GEQUAL]


@fuzz.given_frames(
    counted=False,
    geometry={"topologies": (Topology.TRIANGLES, *Topology)},
    raster=strategies.filled_raster_states | strategies.raster_states,
    depth_stencil=st.builds(DepthStencilState.of, depth_test=st.just(True), compare=of(_ORDERINGS)),
    blend=st.builds(BlendState.of, color_mask=of([15, 15, 15, 5, 0])),
)
def test_opaque_frames_are_the_same_every_way(frame):
    fuzz.assert_backends_agree(frame, VARIANTS)


@fuzz.given_frames(
    geometry={"topologies": tuple(Topology)},
    raster=strategies.raster_states,
    depth_stencil=strategies.depth_stencil_states,
    blend=strategies.blend_states,
)
def test_frames_with_any_state_are_the_same_every_way(frame):
    fuzz.assert_backends_agree(frame, VARIANTS)


@fuzz.given_frames(
    geometry={"topologies": (Topology.LINE_STRIP, *Topology), "kinds": ("tiny", "sliver")},
    raster=strategies.raster_states,
    depth_stencil=strategies.depth_stencil_states,
)
def test_the_references_chunks_leave_no_trace(frame):
    whole = execute(*frame, variants=())
    with patch.object(assembly, "CHUNK", 7), patch.object(arrays, "CHUNK", 501):
        np.testing.assert_equal(execute(*frame, variants=()), whole)
