import pytest

from tests.support.drawing import FULL_SCREEN, draw, rectangle, window
from tests.support.harness import DEPTH_MAX, assert_like_mesa, render
from tests.support.noise import Noise


def box(left, bottom, right, top):
    return {(x, y) for x in range(left, right) for y in range(bottom, top)}


def test_nothing_is_drawn_outside_the_viewport():
    def drawing(gl):
        gl.glViewport(3, 5, 9, 14)
        draw(gl, [(-5, -5), (9, -5), (-5, 9)])

    assert assert_like_mesa(drawing).drawn == box(3, 5, 12, 19)


def test_the_scissor_box_limits_draws_and_clears():
    def drawing(gl):
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glScissor(-4, 15, 21, 100)
        draw(gl)
        gl.glScissor(20, 1, 3, 2)
        gl.glClearColor(1, 0, 0, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)

    assert assert_like_mesa(drawing).drawn == box(0, 15, 17, 32) | box(20, 1, 23, 3)


@pytest.mark.parametrize("viewport", [(-16, -8, 64, 64), (5, 7, 16, 8), (-2000, -2030, 4096, 4096)])
def test_viewports_place_triangles_like_mesas(viewport):
    def drawing(gl):
        gl.glViewport(*viewport)
        draw(gl, Noise(3).triangles("ordinary", 12), Noise(4).colors(36))

    assert_like_mesa(drawing)


@pytest.mark.parametrize(("near", "far"), [(0, 1), (1, 0), (0.25, 0.75), (0.5, 0.5)])
def test_the_depth_range_maps_z(near, far):
    def drawing(gl):
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glDepthRange(near, far)
        draw(gl, [(x, y, 0.5, 1) for x, y in FULL_SCREEN])

    assert (assert_like_mesa(drawing).depth == round((near + 3 * far) / 4 * DEPTH_MAX)).all()


@pytest.mark.parametrize(("beyond", "columns"), [(0.4 / 256, 4), (0.6 / 256, 5)])
def test_vertices_snap_to_the_nearest_256th_of_a_pixel(beyond, columns):
    frame = render(lambda gl: draw(gl, window(rectangle(0, 0, 4.5 + beyond, 1))))
    assert frame.drawn == box(0, 0, columns, 1)


@pytest.mark.parametrize("w", [2.0**-90, 2.0**100])
def test_scaling_a_position_does_not_move_it(w):
    frame = render(lambda gl: draw(gl, window(rectangle(2, 3, 11, 7), w=w)))
    assert frame.drawn == box(2, 3, 11, 7)
    assert (frame.color[3:7, 2:11] == 255).all()
