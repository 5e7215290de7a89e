"""Metric depth and segmentation, against geometry worked out in float64."""

import numpy as np
import pytest

import glsim
from glsim import matrices
from tests.support import drawing
from tests.views import props
from tests.views.props import ALL, array, circling, clear, set_uniforms, wall

ORTHOGRAPHIC = array(matrices.orthographic(-2, 2, -1.5, 1.5, 1, 9))


def rays(camera):
    """Through each pixel's centre, in OpenCV's camera coordinates, with z = 1."""
    u, v = np.meshgrid(np.arange(camera.width), np.arange(camera.height))
    return np.stack([u, v, np.ones_like(u)], axis=-1) @ np.linalg.inv(camera.intrinsics).T


def test_a_wall_that_faces_the_camera_has_exactly_its_distance(gl):
    camera = glsim.Camera.from_fov(*props.SIZE, 5, near=0.001, far=10_000)
    distances = np.float32([0.25, 1.0, 2.7, 987.654])
    gl.glDepthRange(0.9, 0.2)  # which the distance does not depend on
    with glsim.Scene() as scene:
        wall(gl, 0)
    poses = [array(matrices.translation(0, 0, -distance)) for distance in distances]
    depth = scene.render({"model": poses, "projection": camera.projection}, ALL).depth
    assert (depth == distances[:, None, None]).all()


def test_depth_is_where_each_pixels_ray_meets_a_slanted_wall(gl):
    eyes = [(2, 1, 3), (-1, 1, 2), (0, -3, 4)]
    camera = glsim.Camera.from_fov(*props.SIZE, 30, glsim.Camera.look_at(eyes), near=0.5, far=500)
    with glsim.Scene() as scene:
        wall(gl, 0)  # it passes behind each camera, and so is clipped
    depth = scene.render({"view": camera.view, "projection": camera.projection}, ALL).depth
    for actual, to_world in zip(depth, np.linalg.inv(camera.extrinsics), strict=True):
        expected = -to_world[2, 3] / (rays(camera) @ to_world[2, :3])
        # A vertex moves by up to 1/512 of a pixel when it is snapped.
        assert np.allclose(actual, expected, rtol=3e-4, atol=0)


def test_orthographic_and_perspective_views_mix(gl):
    with glsim.Scene() as scene:
        drawing.draw(gl, [(x, y, -4 - x) for x, y in drawing.rectangle(-2, -3, 2, 3)])
    projections = [ORTHOGRAPHIC, circling(1).projection]
    flat, converging = scene.render({"projection": projections}, ALL).depth
    assert np.allclose(flat, 4 + (np.arange(32) + 0.5) / 8 - 2, rtol=1e-6, atol=0)
    assert np.allclose(converging[12, 15:17], 4 / (1 - rays(circling(1))[12, 15:17, 0]), rtol=1e-4)


def test_a_program_with_one_matrix_is_measured_or_says_what_it_needs(gl):
    drawing.use_program(gl, props.VERTEX.replace("projection", "to_clip"))
    with glsim.Scene() as scene:
        wall(gl, -3)
    perspective = circling(1).projection
    assert (scene.render({"to_clip": perspective}, ALL).depth == 3).all()
    with pytest.raises(ValueError, match=r"glDrawArrays at drawing\.py.*`depth_projection`"):
        scene.render({"to_clip": ORTHOGRAPHIC}, ALL)
    for projection in (ORTHOGRAPHIC, perspective / 8):
        views = scene.render({"to_clip": projection}, ALL, depth_projection=projection)
        assert (views.depth == 3).all()


def test_the_background_is_zero_and_labels_keep_all_their_bits(gl):
    with glsim.Scene() as scene:
        scene.label(2**31 - 1)
        wall(gl, -2, right=0, bottom=0)
        scene.label(0x7FC0_0001)  # a NaN, if it were a float
        wall(gl, -3, right=0)
    views = scene.render(outputs=ALL)
    quarters = np.s_[0, ::12, ::16]
    assert views.segmentation[quarters].tolist() == [[2**31 - 1, 0], [0x7FC0_0001, 0]]
    assert views.depth[quarters].tolist() == [[2, 0], [3, 0]]


@pytest.mark.parametrize(
    ("blend", "depth_write", "mask", "label", "expected"),
    [
        pytest.param(True, False, 15, 0, ((255, 255, 0), 5, 1), id="haze"),
        pytest.param(True, False, 15, 2, ((255, 255, 0), 5, 2), id="glass"),
        pytest.param(True, True, 15, 0, ((255, 255, 0), 2, 0), id="blended with depth"),
        pytest.param(False, False, 15, 0, ((0, 255, 0), 5, 0), id="overlay"),
        pytest.param(False, True, 0, 2, ((255, 0, 0), 2, 2), id="depth only"),
        pytest.param(False, False, 0, 2, ((255, 0, 0), 5, 1), id="stencil only"),
        pytest.param(False, True, 2, 2, ((255, 255, 0), 2, 2), id="green only"),
    ],
)
def test_what_a_draw_in_front_leaves(gl, blend, depth_write, mask, label, expected):
    with glsim.Scene() as scene:
        scene.label(1)
        wall(gl, -5, (1, 0, 0, 1))
        scene.label(label)
        (gl.glEnable if blend else gl.glDisable)(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE)
        gl.glDepthMask(depth_write)
        gl.glColorMask(*[mask >> bit & 1 for bit in range(4)])
        wall(gl, -2, (0, 1, 0, 1))
    views = scene.render(outputs=ALL)
    actual = views.color[..., :3], views.depth, views.segmentation
    assert all((a == b).all() for a, b in zip(actual, expected, strict=True))


def test_clears_take_depth_with_the_depth_buffer_and_labels_with_the_colour(gl):
    with glsim.Scene() as scene:
        scene.label(4)
        wall(gl, -2)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glScissor(0, 0, 16, 24)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        gl.glScissor(0, 0, 32, 12)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    views = scene.render(outputs=("depth", "segmentation"))
    assert views.depth[0, ::12, ::16].tolist() == [[0, 2], [0, 2]]
    assert views.segmentation[0, ::12, ::16].tolist() == [[4, 4], [0, 0]]


def test_a_discarded_fragment_leaves_no_measure(gl):
    cutout = drawing.fragment("if (gl_FragCoord.x < 16.0) discard; color = value;")
    drawing.use_program(gl, props.VERTEX, cutout)
    with glsim.Scene() as scene:
        clear(gl)
        set_uniforms(gl, projection=circling(1).projection)
        scene.label(9)
        wall(gl, -2)
    views = scene.render(outputs=ALL)
    assert views.depth[0, 0, 15:17].tolist() == [0, 2]
    assert views.segmentation[0, 0, 15:17].tolist() == [0, 9]
