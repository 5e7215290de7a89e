import numpy as np
import pytest

from tests.support import fuzz
from tests.support.drawing import count_hits, draw, rectangle, window
from tests.support.harness import assert_like_mesa, render
from tests.support.noise import Noise


def counted(positions, mode="TRIANGLES"):
    def drawing(gl):
        count_hits(gl)
        draw(gl, positions, mode=mode)

    return drawing


@pytest.mark.parametrize("order", [1, -1], ids=["counter-clockwise", "clockwise"])
def test_a_centre_on_an_edge_belongs_to_a_left_or_bottom_edge(order):
    frame = assert_like_mesa(counted(window(rectangle(1.5, 1.5, 3.5, 3.5)[::order])))
    assert frame.drawn == {(1, 1), (2, 1), (1, 2), (2, 2)}
    assert frame.stencil.max() == 1


def test_a_tiny_triangle_draws_the_centre_that_it_holds():
    corners = window([(3.4, 3.4), (3.7, 3.4), (3.4, 3.7)], size=(8, 8))
    assert assert_like_mesa(counted(corners), (8, 8)).drawn == {(3, 3)}


@pytest.mark.parametrize(
    "corners",
    [
        [(3.6, 3.6), (4.4, 3.6), (3.6, 4.4)],
        [(0.5, 0.5), (9.5, 9.5), (20.5, 20.5)],
        [(4.5, 4.5)] * 3,
    ],
    ids=["between centres", "a line", "a point"],
)
def test_a_triangle_that_holds_no_centre_draws_nothing(corners):
    assert render(counted(window(corners))).drawn == set()


@pytest.mark.parametrize("kind", ["ordinary", "tied", "tiny", "sliver"])
def test_each_pixel_is_hit_as_often_as_on_mesa(kind):
    positions = Noise(kind).triangles(kind, 200).reshape(-1, 3, 4)
    in_view = (np.abs(positions[..., :2]) <= positions[..., 3:]).all(axis=(1, 2))
    assert_like_mesa(counted(positions[in_view].reshape(-1, 4)))


@pytest.mark.parametrize("steps", [2, 256])
def test_a_mesh_covers_each_pixel_once(steps):
    size = (70, 45)
    grid = np.stack(np.meshgrid(np.arange(-4, 80, 4), np.arange(-4, 56, 4)), axis=-1)
    grid = grid + Noise(steps).integers(-steps // 2, steps // 2 + 1, *grid.shape) / steps
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    assert (render(counted(window(quads, size=size), "QUADS"), size).stencil == 1).all()


@pytest.mark.parametrize("size", [(16384, 2), (2, 16384)])
def test_the_largest_target_is_covered_to_its_far_end(size):
    assert (render(counted([(-1, -1), (3, -1), (-1, 3)]), size).stencil == 1).all()


def test_a_long_sliver_draws_only_the_centres_that_it_holds():
    size, thin = (512, 512), 1 / 256
    corners = window([(0, -thin), (512, 512 - thin), (0, thin), (512, 512 + thin)], size=size)
    assert (render(counted(corners, "TRIANGLE_STRIP"), size).stencil == np.eye(512)).all()


@fuzz.given_frames(geometry={"kinds": ("tied", "sliver", "tiny", "ordinary")})
def test_backends_agree_on_any_triangle(frame):
    fuzz.assert_backends_agree(frame)
