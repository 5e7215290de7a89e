"""Hypothesis strategies for what a backend is given.

State is drawn piece by piece, so that a failure shrinks to the state that matters. Bulk data comes
from a seed.
"""

import math

import numpy as np
from hypothesis import strategies as st

from glsim.pipeline.commands import Clear
from glsim.pipeline.geometry import Geometry, Indices, Topology
from glsim.pipeline.state import (
    BlendEquation,
    BlendFactor,
    BlendState,
    Compare,
    DepthStencilState,
    DynamicState,
    Faces,
    LogicOp,
    PointShape,
    PolygonMode,
    RasterState,
    Rect,
    StencilFace,
    StencilOp,
)
from glsim.pipeline.storage import Buffer, Image, Layout, Target
from tests.support.commands import arrays
from tests.support.noise import TRIANGLE_KINDS, Noise

TRIANGLES = tuple(topology for topology in Topology if topology >= Topology.TRIANGLES)
LINES = (Topology.LINES, Topology.LINE_STRIP, Topology.LINE_LOOP)

of = st.sampled_from
seeds = st.integers(0, 2**32)
sizes = of([(32, 32), (37, 21), (1, 1), (70, 3), (16, 50)])
_seldom = of([False, False, False, True])
_bytes = of([255, 0, 1, 0x0F, 0xAA, 254])
_widths = of([1, 2, 3, 1.5, 2.5, 4.3, 11, 0.1, 300, math.nan])

raster_states = st.builds(
    RasterState.of,
    cull=of([Faces.NONE, Faces.NONE, Faces.BACK, Faces.FRONT, Faces.FRONT_AND_BACK]),
    front_is_clockwise=st.booleans(),
    front_mode=of(PolygonMode),
    back_mode=of(PolygonMode),
    offset_fill=st.booleans(),
    offset_line=st.booleans(),
    offset_point=st.booleans(),
    smooth_lines=st.booleans(),
    point_shape=of(PointShape),
    program_point_size=st.booleans(),
    first_vertex_provokes=st.booleans(),
    depth_clamp=_seldom,
    depth_zero_to_one=_seldom,
    flip_y=_seldom,
    multisample=of([True, True, True, False]),
)
filled_raster_states = raster_states.map(
    lambda state: state.changed(front_mode=PolygonMode.FILL, back_mode=PolygonMode.FILL)
)
_stencil_faces = st.builds(
    StencilFace.of,
    compare=of(list(Compare)[::-1]),
    read_mask=_bytes,
    write_mask=_bytes,
    fail=of(StencilOp),
    depth_fail=of(StencilOp),
    depth_pass=of(StencilOp),
)
depth_stencil_states = st.builds(
    DepthStencilState.of,
    depth_test=of([True, True, False]),
    depth_write=of([True, False]),
    compare=of(list(Compare)[::-1]),
    stencil_test=of([True, True, False]),
    front=_stencil_faces,
    back=_stencil_faces,
)
_factors = of(list(BlendFactor)[::-1])
blend_states = st.builds(
    BlendState.of,
    enabled=of([True, True, True, False]),
    source_rgb=_factors,
    destination_rgb=_factors,
    source_alpha=_factors,
    destination_alpha=_factors,
    equation_rgb=of(BlendEquation),
    equation_alpha=of(BlendEquation),
    logic_op=of([None] * 48 + list(LogicOp)),
    color_mask=of([15] * 16 + list(range(15))),
    blended_locations=of([0xFF, 0xFF, 0b0101]),
    location_masks=of([0xFFFF_FFFF, 0xFFFF_FFFF, 0x7E9B]),
    srgb=st.booleans(),
    alpha_to_coverage=_seldom,
    alpha_to_one=_seldom,
)


def dynamic_states(width, height):
    viewports = [
        *[Rect(0, 0, width, height)] * 4,
        Rect(3, 1, width // 2 + 1, height // 2 + 2),
        Rect(-9, -5, 2 * width + 1, 3 * height),
        Rect(-8000, -16000, 16384, 16384),
        Rect(0, 0, 0, height),
    ]
    scissors = [*[None] * 4, Rect(1, 1, 18, 17), Rect(-5, 2, 2**20, 9), Rect(0, 0, 0, 0)]
    return st.builds(
        DynamicState,
        viewport=of(viewports),
        scissor=of(scissors),
        depth_range=of([(0, 1), (1, 0), (0.1, 0.7), (0.5, 0.5)]),
        stencil_references=st.tuples(_bytes, _bytes),
        blend_color=st.tuples(*[of([0.3, 0, 1, 0.9, -1, 2.5, 1e-40, math.nan])] * 4),
        offset_factor=of([0, 1, -2.5, 1e30]),
        offset_units=of([0, 1, -100, 1e7]),
        line_width=_widths,
        point_size=_widths,
        stipple_period=of([0, 16, 48, 4096]),
        sample_mask=of([15, 15, 15, 6, 0]),
    )


def texels(noise, layout, *shape):
    """Texels of any value, special floats too."""
    if layout.widest is Layout.INT32:
        return noise.words(*shape, 4)
    if layout is Layout.DEPTH32F:
        return noise.uniform(0, 1, *shape, 1).astype(np.float32).view(np.uint32)
    if layout.widest is Layout.FLOAT32:
        return noise.spoiled(noise.uniform(-1, 2, *shape, 4), one_in=16).view(np.uint32)
    return noise.words(*shape, 1) >> {Layout.DEPTH24: 8, Layout.UINT: 24}.get(layout, 0)


@st.composite
def targets(draw, layouts, counted, samples=1):
    """With a colour image for each layout, and with noise in every image."""
    (width, height), noise = draw(sizes), Noise(draw(seeds))

    def image(layout):
        words = texels(noise, layout, 1, height, width * samples).reshape(1, height, width, -1)
        return Image(layout, width, height, initial=words, samples=samples)

    colors, counter = tuple(map(image, layouts)), Image(Layout.UINT, 1) if counted else None
    depth = image(draw(of([Layout.DEPTH24, Layout.DEPTH32F])))
    return Target(width, height, colors, depth, image(Layout.UINT), counter, samples=samples)


@st.composite
def clears(draw, target):
    image = draw(of([*target.colors, target.depth, target.stencil]))
    whole = Rect(0, 0, target.width, target.height)
    rect = draw(of([whole, Rect(target.width // 3, target.height // 2, 1 + target.width // 2, 1)]))
    texel = texels(Noise(draw(seeds)), image.layout).tolist()
    mask = [draw(of([0xFFFF_FFFF, 0xFF00_00FF, 0])) for _ in texel]
    if image.layout is Layout.DEPTH32F:  # Only some of its bits would not be a depth.
        mask = [0xFFFF_FFFF]
    return Clear(image, rect, tuple(texel), tuple(mask))


@st.composite
def geometries(draw, target, topologies=(Topology.TRIANGLES,), kinds=tuple(TRIANGLE_KINDS)):
    """For `raster_probe`. Every topology takes its vertices from triangles of some kinds."""
    noise, size = Noise(draw(seeds)), (target.width, target.height)
    parts = draw(st.lists(st.tuples(of(kinds), of([1, 2, 5, 20])), min_size=1, max_size=3))
    positions = np.concatenate([noise.triangles(kind, count, size) for kind, count in parts])
    count = len(positions)
    colors = noise.spoiled(noise.uniform(-0.1, 1.1, count, 4), one_in=64)
    extras = noise.spoiled(noise.uniform(np.array([0, -1, -300]), [9, 4, 300], count, 3), one_in=32)

    first, indices = draw(of([0, 0, 1])), None
    count -= first
    if index_size := draw(of([0, 0, 1, 2, 4])):
        values = np.maximum(np.arange(count) - noise.choice([0, 0, 0, 0, 1, 7], count), 0)
        data = b"?" + values.astype(f"<u{index_size}").tobytes()
        indices = Indices(Buffer(data), 1, index_size, int(values.min()), int(values.max()))
    vertex_input, instances = arrays(positions, colors, extras), draw(of([1, 1, 1, 3]))
    return Geometry(draw(of(topologies)), vertex_input, first, count, instances, indices)
