"""Cameras against OpenCV's pinhole model, and against OpenGL's own matrices."""

import numpy as np
import pytest

import glsim
from glsim import Camera, matrices
from tests.support import drawing
from tests.views import props
from tests.views.props import ALL, array, tumbling

K = np.array([[30.0, 2.0, 13.25], [0.0, 36.0, 14.5], [0.0, 0.0, 1.0]])


def project(k, extrinsics, points):
    """OpenCV's s × (u, v, 1) = K [R | t] (X, Y, Z, 1)."""
    pixels = (points @ extrinsics[:3, :3].T + extrinsics[:3, 3]) @ k.T
    return pixels[:, :2] / pixels[:, 2:]


def test_a_point_lands_on_the_pixel_that_opencv_projects_it_to(gl):
    # Within 0.05 of a pixel's edge, so that half a pixel off in any direction would show.
    pixels = np.array([(0.45, -0.45), (30.55, 0.45), (4.55, 22.55), (20.45, 9.45)])
    depths = np.array([1.0, 2.0, 3.0, 4.5])
    in_camera = np.c_[pixels, np.ones(4)] @ np.linalg.inv(K).T * depths[:, None]
    pose = tumbling(3)[2]
    points = in_camera @ pose[:3, :3].T + pose[:3, 3]
    assert np.allclose(project(K, np.linalg.inv(pose), points), pixels)

    camera = Camera.from_intrinsics(*props.SIZE, K, pose)
    with glsim.Scene() as scene:
        drawing.draw(gl, points, mode="POINTS")
    depth = scene.render({"view": camera.view, "projection": camera.projection}, ALL).depth[0]
    u, v = np.rint(pixels).astype(int).T
    assert np.count_nonzero(depth) == 4
    assert np.allclose(depth[v, u], depths, rtol=1e-6)


@pytest.mark.parametrize("axes", ["opengl", "opencv"])
def test_both_conventions_put_points_on_the_same_pixels(axes):
    poses = Camera.look_at([(3, 1, 4), (-2, 0, 5)], (0.5, 0, 0), axes=axes)
    points = np.array([(0.5, 0, 0), (0.5, 1, 0), (1.5, 0, 0)])
    by_fov = Camera.from_fov(64, 48, [40, 100.5], poses, axes=axes)
    for camera in (
        by_fov,
        Camera.from_intrinsics(64, 48, [K, K * [[2], [3], [1]]], poses, axes=axes),
    ):
        for i in range(2):
            clip = np.c_[points, np.ones(3)] @ (camera.projection[i] @ camera.view[i]).T
            on_screen = (clip[:, :2] / clip[:, 3:] * (1, -1) + 1) * (32, 24) - 0.5
            pixels = project(camera.intrinsics[i], camera.extrinsics[i], points)
            assert np.allclose(on_screen, pixels)
            target, above, to_the_right = pixels
            assert np.allclose(target, camera.intrinsics[i, :2, 2])
            assert above[1] < target[1] and to_the_right[0] > target[0]


def test_a_field_of_view_gives_the_bits_of_gluperspective():
    angles = [0.3, 45, 89.99, 90, 133.7]
    camera = Camera.from_fov(640, 480, angles, near=0.3, far=70)
    for projection, angle in zip(camera.projection, angles, strict=True):
        assert np.array_equal(projection, array(matrices.perspective(angle, 640 / 480, 0.3, 70)))
    assert np.allclose(camera.intrinsics[3], [[240, 0, 319.5], [0, 240, 239.5], [0, 0, 1]])


def test_a_camera_among_many_has_the_bits_that_it_has_alone():
    poses = tumbling(6)
    many = Camera.from_intrinsics(32, 24, K, poses)
    assert (many.view.shape, many.projection.shape) == ((6, 4, 4), (4, 4))
    for view, pose in zip(many.view, poses, strict=True):
        assert view.tobytes() == Camera.from_intrinsics(32, 24, K, pose).view.tobytes()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Camera.from_fov(0, 8, 60), "The size is 0×8"),
        (lambda: Camera.from_fov(8, 8, 180), "`fov_y` must be between"),
        (lambda: Camera.from_fov(8, 8, [60, np.nan]), r"`fov_y\[1\]` is not finite"),
        (lambda: Camera.from_fov(8, 8, 60, near=0), "`near` is 0"),
        (lambda: Camera.from_fov(8, 8, 60, axes="ros"), "`axes` is 'ros'"),
        (lambda: Camera.from_fov(8, 8, 60, np.eye(4)[:3]), r"`pose` has the shape \(3, 4\)"),
        (lambda: Camera.from_fov(8, 8, 60, tumbling(1)[0].T), "Is it transposed"),
        (lambda: Camera.from_fov(8, 8, 60, np.diag([2, 2, 2, 1])), "`pose` scales"),
        (lambda: Camera.from_fov(8, 8, 60, [np.eye(4), np.diag([1, -1, 1, 1])]), r"pose\[1\]"),
        (lambda: Camera.from_fov(8, 8, [50, 60], tumbling(3)), "`fov_y` has 2 and `pose` has 3"),
        (lambda: Camera.from_intrinsics(8, 8, K.T), r"`intrinsics` must be \[\[fx"),
        (lambda: Camera.look_at((0, 0, 0)), "`eye` is at `target`"),
        (lambda: Camera.look_at([(1, 0, 0), (0, 2, 0)]), r"`up\[1\]` is along the line"),
    ],
)
def test_a_bad_camera_is_refused_by_name(make, message):
    with pytest.raises(ValueError, match=message):
        make()
