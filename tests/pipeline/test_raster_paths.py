"""The compute backend's choice of path, its batches and its order of work never change a byte."""

from hypothesis import given
from hypothesis import strategies as st

from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import BlendState, Compare, DepthStencilState
from tests.support import fuzz, strategies
from tests.support.commands import VARIANTS
from tests.support.strategies import of

_ORDERINGS = [Compare.LESS, Compare.LEQUAL, Compare.GREATER, Compare.GEQUAL]


@given(
    fuzz.frames(
        counted=False,
        geometry={"topologies": (Topology.TRIANGLES, *Topology)},
        raster=strategies.filled_raster_states | strategies.raster_states,
        depth_stencil=st.builds(
            DepthStencilState.of, depth_test=st.just(True), compare=of(_ORDERINGS)
        ),
        blend=st.builds(BlendState.of, color_mask=of([15, 15, 15, 5, 0])),
    )
)
def test_opaque_frames_are_the_same_every_way(frame):
    fuzz.assert_backends_agree(frame, VARIANTS)


@given(
    fuzz.frames(
        geometry={"topologies": tuple(Topology)},
        raster=strategies.raster_states,
        depth_stencil=strategies.depth_stencil_states,
        blend=strategies.blend_states,
    )
)
def test_frames_with_any_state_are_the_same_every_way(frame):
    fuzz.assert_backends_agree(frame, VARIANTS)
