import numpy as np
import pytest

from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import PointShape, RasterState
from tests.support import fuzz, strategies
from tests.support.commands import command, execute, float_target, points
from tests.support.drawing import count_hits, draw, window
from tests.support.harness import assert_like_mesa, render
from tests.support.noise import Noise
from tests.support.probes import raster_probe


@pytest.mark.parametrize(
    ("size", "columns", "rows"),
    [
        (1, [5], [9]),
        (2, [4, 5], [9, 10]),
        (3, [4, 5, 6], [8, 9, 10]),
        (0.2, [5], [9]),
        (1.4, [5], [9]),
    ],
)
def test_an_aliased_point_is_a_square_of_whole_pixels(size, columns, rows):
    def drawing(gl):
        gl.glPointSize(size)
        draw(gl, window([(5.25, 9.75)]), mode="POINTS")

    assert render(drawing).drawn == {(x, y) for x in columns for y in rows}


@pytest.mark.parametrize("size", [1, 2, 3, 8])
def test_points_are_like_mesas(size):
    def drawing(gl):
        noise = Noise(size)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glPointSize(size)
        count_hits(gl)
        centres = noise.pixels(40, (31, 31)) + 1 / 32
        draw(gl, window(centres, noise.uniform(-1, 1, 40), 2), noise.colors(40), "POINTS")

    assert_like_mesa(drawing)


def test_a_point_goes_when_its_centre_leaves_the_view_volume():
    def drawing(gl):
        gl.glPointSize(9)
        draw(gl, window([(-0.25, 5), (5, 32.25), (9, 9)], z=[0, 0, 1.01]), mode="POINTS")

    assert render(drawing).drawn == set()


def test_a_triangle_in_point_mode_is_its_corners():
    def drawing(gl):
        gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_POINT)
        draw(gl, window([(2.5, 2.5), (20.5, 4.5), (9.5, 22.5)]), np.eye(3))

    assert assert_like_mesa(drawing).drawn == {(2, 2), (20, 4), (9, 22)}


@pytest.mark.parametrize(
    ("shape", "s"),
    [
        (PointShape.SPRITE, [0.125, 0.375, 0.625, 0.875]),
        (PointShape.SMOOTH, [-2.5, -1.5, -0.5, 0.5, 1.5]),
    ],
)
def test_shape_coordinates_run_across_a_point_of_the_shaders_size(shape, s):
    target = float_target(8, 8, colors=3)
    raster = RasterState.of(point_shape=shape, program_point_size=True)
    point = points([(0, 0)], [(1, 1, 1, 1)], [(4, 1, 0)])
    images = execute([command(raster_probe(), point, target, raster=raster)], target)
    covered, found = images["color 0"].any(axis=-1), images["color 2"].view(np.float32)
    assert found[4, covered[4], 0].tolist() == pytest.approx(s, abs=1e-6)
    assert found[covered[:, 4], 4, 1].tolist() == pytest.approx(s, abs=1e-6)


@fuzz.given_frames(geometry={"topologies": (Topology.POINTS,)}, raster=strategies.raster_states)
def test_backends_agree_on_any_point(frame):
    fuzz.assert_backends_agree(frame)
