from fractions import Fraction

import numpy as np
import pytest

from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import DynamicState, PolygonMode, RasterState, Rect
from tests.support import fuzz, strategies
from tests.support.commands import command, execute, float_target, geometry
from tests.support.drawing import count_hits, draw, window
from tests.support.harness import assert_like_mesa, render
from tests.support.noise import Noise
from tests.support.probes import raster_probe


def drawn(*pixels):
    return render(lambda gl: draw(gl, window(pixels), mode="LINES")).drawn


def probed(topology, pixels, edge_flags=1, instances=1, **state):
    """Which pixels are covered, and their shape coordinates."""
    target, extras = float_target(32, 32, colors=3), np.ones((len(pixels), 3))
    extras[:, 1] = edge_flags
    shape = geometry(
        topology, window(pixels), np.ones((len(pixels), 4)), extras, instances=instances
    )
    images = execute([command(raster_probe(), shape, target, **state)], target)
    return images["color 0"].any(axis=-1), images["color 2"].view(np.float32)[..., :2]


@pytest.mark.parametrize("dx", [-1, 0, 1])
@pytest.mark.parametrize("dy", [-1, 0, 1])
def test_a_line_has_its_first_pixel_and_not_its_last(dx, dy):
    expected = {(16 + dx * i, 16 + dy * i) for i in range(5)} if dx or dy else set()
    assert drawn((16.5, 16.5), (16.5 + 5 * dx, 16.5 + 5 * dy)) == expected


def diamond_exits(a, b):
    """The specification's rule, in exact arithmetic, with its perturbation of both ends."""
    nudge = np.array([Fraction(1, 10**6), Fraction(1, 10**12)])
    a, b = (np.array([Fraction(x), Fraction(y)]) - nudge for x, y in (a, b))

    def exits(x, y):
        # Turned by 45°, a diamond is a square, and the line is inside it for a range of t.
        start, end = (p - [Fraction(2 * x + 1, 2), Fraction(2 * y + 1, 2)] for p in (a, b))
        enter, leave = Fraction(0), Fraction(2)
        for sign in (1, -1):
            p, q = start[0] + sign * start[1], end[0] + sign * end[1]
            if p != q:
                near, far = sorted(
                    (side - p) / (q - p) for side in (Fraction(-1, 2), Fraction(1, 2))
                )
                enter, leave = max(enter, near), min(leave, far)
            elif abs(p) > Fraction(1, 2):
                return False
        return enter < leave <= 1

    return {(x, y) for x in range(8) for y in range(8) if exits(x, y)}


@pytest.mark.parametrize("seed", range(4))
def test_lines_follow_the_diamond_exit_rule(seed):
    ends = (Noise(seed).integers(0, 8 * 256, 12, 2, 2) / 256).tolist()
    assert [drawn(a, b) for a, b in ends] == [diamond_exits(a, b) for a, b in ends]


def test_a_strip_draws_no_pixel_twice_at_its_joints():
    def drawing(gl):
        count_hits(gl)
        strip = [(1.3, 2.2), (7.5, 4.5), (12.9, 3.1), (19.1, 8.9), (30.4, 11.6)]
        draw(gl, window(strip), mode="LINE_STRIP")

    assert assert_like_mesa(drawing).stencil.sum(axis=0).tolist() == [0, *[1] * 29, 0, 0]


@pytest.mark.parametrize("width", [1, 2, 3, 6])
def test_lines_cover_nearly_the_pixels_that_mesas_do(width):
    def drawing(gl):
        gl.glLineWidth(width)
        ends = Noise(width).pixels(12, (24, 24), steps=256) + 4
        draw(gl, window(ends), np.repeat(Noise(0).colors(6), 2, axis=0), "LINES")

    # The specification lets an end move by a pixel, which is `width` fragments.
    assert_like_mesa(drawing, outliers=2 * width)


def test_colour_and_depth_run_along_a_line_in_perspective():
    def drawing(gl):
        gl.glEnable(gl.GL_DEPTH_TEST)
        line = window([(0.5, 3.5), (30.5, 3.5)], z=[-0.5, 0.5], w=[1, 3])
        draw(gl, line, [(0, 1, 0, 1), (1, 0, 0, 1)], "LINES")

    frame = assert_like_mesa(drawing)
    assert frame.color[3, 15].tolist() == [64, 191, 0, 255]
    assert abs(frame.depth[3, 15] - 2**23) <= 2


@pytest.mark.parametrize("mode", ["QUADS", "POLYGON"])
def test_an_outline_leaves_out_the_diagonals(mode):
    def drawing(gl):
        gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)
        draw(gl, window([(2.5, 2.5), (9.5, 2.5), (9.5, 9.5), (2.5, 9.5)]), mode=mode)

    square = {(x, y) for x in range(2, 10) for y in range(2, 10) if {x, y} & {2, 9}}
    assert assert_like_mesa(drawing).drawn == square


def test_a_false_edge_flag_hides_the_edge_that_its_vertex_starts():
    corners, raster = (
        [(2.5, 2.5), (9.5, 2.5), (2.5, 9.5)],
        RasterState.of(front_mode=PolygonMode.LINE),
    )
    covered, _ = probed(Topology.TRIANGLES, corners, [1, 0, 0], raster=raster)
    assert np.argwhere(covered).tolist() == [[2, x] for x in range(2, 9)]


@pytest.mark.parametrize(
    ("topology", "second"), [(Topology.LINE_STRIP, 20 % 16), (Topology.LINES, 0)]
)
def test_the_stipple_counter_runs_on_only_within_one_instance_of_a_strip(topology, second):
    corners = [(21.5, 1.5), (1.5, 1.5), (1.5, 1.5), (1.5, 6.5)]
    dynamic = DynamicState(Rect(0, 0, 32, 32), stipple_period=16)
    _, shape = probed(topology, corners, instances=2, dynamic=dynamic)
    assert np.floor(shape[1, 21:1:-1, 0]).tolist() == list(range(20))
    assert np.floor(shape[1:6, 1, 0]).tolist() == list(range(second, second + 5))


def test_a_smooth_line_knows_the_distance_along_and_across_it():
    dynamic = DynamicState(Rect(0, 0, 32, 32), line_width=3)
    raster = RasterState.of(smooth_lines=True)
    covered, shape = probed(Topology.LINES, [(4, 4), (28, 22)], raster=raster, dynamic=dynamic)
    y, x = np.mgrid[:32, :32] + 0.5 - 4
    along, across = 0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x
    assert (covered == ((along > 0) & (along < 30) & (abs(across) < 2))).all()
    assert np.abs(shape - np.stack([along, across], axis=-1))[covered].max() < 0.01


@fuzz.given_frames(geometry={"topologies": strategies.LINES}, raster=strategies.raster_states)
def test_backends_agree_on_any_line(frame):
    fuzz.assert_backends_agree(frame)
