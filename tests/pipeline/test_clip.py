import math

import numpy as np
import pytest

from tests.support import fuzz, strategies
from tests.support.drawing import FULL_SCREEN, count_hits, draw, window
from tests.support.harness import assert_like_mesa, render
from tests.support.noise import Noise


def hits(positions, size=(8, 8), mode="TRIANGLES"):
    def drawing(gl):
        count_hits(gl)
        draw(gl, positions, mode=mode)

    return render(drawing, size).stencil


def test_a_triangle_through_the_eye_is_cut_at_the_near_plane():
    positions = [(-1, -1, 0, 1), (1, -1, 0, 1), (0, 3, -3, -1)]
    frame = assert_like_mesa(lambda gl: draw(gl, positions), (8, 8))
    assert {y for _, y in frame.drawn} == {0, 1, 2}


def test_the_far_plane_cuts_too():
    covered = hits([(x, y, 1 + x, 1) for x, y in FULL_SCREEN])
    assert (covered == [1, 1, 1, 1, 0, 0, 0, 0]).all()


@pytest.mark.parametrize("z", [-1, 1])
def test_what_lies_on_a_plane_is_kept(z):
    assert (hits([(x, y, z, 1) for x, y in FULL_SCREEN]) == 1).all()


@pytest.mark.parametrize("scale", [1, 2**10, 2**20])
def test_clipping_opens_no_crack_along_a_shared_edge(scale):
    corners = np.array([(-7, -5), (9, -6), (6.1, 4.7), (-7, -5), (6.1, 4.7), (-8, 9)]) * scale
    assert (hits(corners, (64, 64)) == 1).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_closed_surface_round_the_eye_covers_each_pixel_once(seed):
    cube = [(x, y, z) for x in (-2, 2) for y in (-2, 2) for z in (-2, 2)]
    corners = Noise(seed).uniform(-0.5, 0.5, 8, 3) + cube
    faces = [0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3]
    positions = [(x, y, w - 0.02, w) for x, y, w in corners[faces]]
    assert (hits(positions, (48, 48), "QUADS") == 1).all()


@pytest.mark.parametrize("s", [10, 1e3, 1e5, 1e7, 1e8, 1e20, 1e30])
def test_a_huge_triangle_covers_every_pixel_once(s):
    assert (hits([(-s, -s), (s, -s), (0, s)]) == 1).all()


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize("coordinate", range(4))
def test_a_corner_that_is_not_finite_drops_only_its_triangle(coordinate, bad):
    positions = np.float32([(x, y, 0, 1) for x, y in FULL_SCREEN * 2])
    positions[[1, 5], coordinate] = bad
    assert (hits(positions) == 1).all()


@pytest.mark.parametrize("w", [0, -1])
def test_nothing_at_or_behind_the_eye_is_drawn(w):
    assert not hits([(x * w, y * w, 0, w) for x, y in FULL_SCREEN]).any()


def test_a_line_is_cut_where_it_leaves_the_depth_range():
    line = window([(0, 3.5), (32, 3.5)], z=[-2, 2])
    frame = assert_like_mesa(lambda gl: draw(gl, line, mode="LINES"))
    assert frame.drawn == {(x, 3) for x in range(8, 24)}


@pytest.mark.parametrize("kind", ["off-screen", "behind the eye"])
def test_clipped_triangles_and_their_varyings_are_like_mesas(kind):
    def drawing(gl):
        gl.glEnable(gl.GL_DEPTH_TEST)
        draw(gl, Noise(1).triangles(kind, 12), Noise(2).colors(36))

    # Mesa snaps new vertices at the viewport's edge, which moves an edge by up to 1/512 pixel.
    assert_like_mesa(drawing, depth=2**14, outliers=3)


@fuzz.given_frames(
    geometry={"kinds": ("behind the eye", "huge", "on the planes", "special", "off-screen")},
    raster=strategies.filled_raster_states,
)
def test_backends_agree_on_any_clipped_triangle(frame):
    fuzz.assert_backends_agree(frame)
