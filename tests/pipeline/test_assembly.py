import numpy as np
import pytest

from glsim.pipeline.geometry import Topology
from tests.support import fuzz, strategies
from tests.support.commands import command, execute, float_target, geometry
from tests.support.drawing import (
    VERTEX,
    attribute,
    count_hits,
    draw,
    enum,
    upload,
    use_program,
    window,
)
from tests.support.harness import assert_like_mesa, render
from tests.support.noise import Noise
from tests.support.probes import raster_probe

FLAT = (
    VERTEX.replace("out vec4", "flat out vec4"),
    """#version 330
    flat in vec4 value;
    out vec4 color;
    void main() { color = vec4(value.xy, float(gl_FrontFacing), 1); }""",
)
OCTAGON = [(10, 2), (22, 3), (29, 10), (30, 21), (23, 30), (11, 29), (3, 22), (2, 11)]
ZIGZAG = [(2, 28), (3, 3), (10, 29), (11, 2), (19, 27), (20, 4), (29, 30), (30, 1)]
OFF_CENTRE = (0.3125, 0.4375)  # No line then ends on a diamond's edge, where Mesa's rule differs.


def outline(topology):
    return np.add(ZIGZAG if "STRIP" in topology.name else OCTAGON, OFF_CENTRE)


@pytest.mark.parametrize("topology", Topology, ids=lambda topology: topology.name)
def test_coverage_facing_and_provoking_vertices_are_like_mesas(topology):
    def drawing(gl):
        use_program(gl, *FLAT)
        count_hits(gl)
        draw(gl, window(outline(topology)), Noise(0).colors(8), topology.name)

    assert_like_mesa(drawing)


@pytest.mark.parametrize("index_type", ["UNSIGNED_BYTE", "UNSIGNED_SHORT", "UNSIGNED_INT"])
@pytest.mark.parametrize("mode", ["TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN"])
def test_indexed_draws_are_like_mesas(mode, index_type):
    def drawing(gl):
        noise = Noise(mode)
        use_program(gl, *FLAT)
        count_hits(gl)
        attribute(gl, 0, noise.triangles("ordinary", 80))
        attribute(gl, 1, noise.colors(240))
        dtype = {"UNSIGNED_BYTE": np.uint8, "UNSIGNED_SHORT": np.uint16}.get(index_type, np.uint32)
        upload(gl, gl.GL_ELEMENT_ARRAY_BUFFER, noise.integers(0, 240, 20).astype(dtype))
        gl.glDrawElements(enum(gl, mode), 20, enum(gl, index_type), None)

    assert_like_mesa(drawing)


@pytest.mark.parametrize(
    ("mode", "given_", "used"),
    [
        *[("TRIANGLES", 4, 3), ("TRIANGLES", 2, 0), ("TRIANGLE_STRIP", 2, 0), ("POLYGON", 2, 0)],
        *[("TRIANGLE_FAN", 1, 0), ("QUADS", 7, 4), ("QUAD_STRIP", 5, 4), ("QUAD_STRIP", 3, 0)],
        *[("LINES", 3, 2), ("LINE_STRIP", 1, 0), ("LINE_LOOP", 1, 0)],
    ],
)
def test_vertices_left_over_draw_nothing(mode, given_, used):
    def drawn(count):
        return render(lambda gl: draw(gl, window(OCTAGON[:count]), mode=mode)).drawn

    assert drawn(given_) == (drawn(used) if used else set())
    assert bool(drawn(given_)) == bool(used)


@pytest.mark.parametrize(
    ("topology", "count"),
    [
        *[(Topology.POINTS, 8), (Topology.LINES, 4), (Topology.LINE_LOOP, 8)],
        *[(Topology.TRIANGLE_STRIP, 6), (Topology.QUADS, 2), (Topology.QUAD_STRIP, 3)],
        (Topology.POLYGON, 1),
    ],
)
def test_primitive_ids_count_whole_primitives_in_each_instance(topology, count):
    target = float_target(32, 32, colors=3)
    shape = geometry(
        topology, window(outline(topology)), np.ones((8, 4)), np.ones((8, 3)), instances=2
    )
    images = execute([command(raster_probe(), shape, target)], target)
    ids = images["color 2"].view(np.float32)[images["color 0"].any(axis=-1), 2]
    assert set(ids.tolist()) == set(range(count))


@fuzz.given_frames(geometry={"topologies": tuple(Topology)}, raster=strategies.raster_states)
def test_backends_agree_on_any_topology(frame):
    fuzz.assert_backends_agree(frame)
