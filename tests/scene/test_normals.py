import numpy as np
import pytest

from glsim.scene import shapes
from glsim.scene.normals import creased_normals, face_normals, wound_to_match


def soup(shape):
    """Triangles that share no vertices, as in an STL file."""
    return shape.positions[shape.triangles.ravel()], np.arange(shape.triangles.size).reshape(-1, 3)


def test_a_sphere_of_separate_triangles_becomes_smooth():
    positions, triangles = soup(shapes.sphere(32, 16))
    has_area = face_normals(positions, triangles).any(axis=1)
    _, copied, normals = creased_normals(positions, triangles[has_area])
    assert normals == pytest.approx(positions[copied], abs=0.01)


def test_a_cylinder_has_smooth_sides_and_flat_caps():
    grid = shapes.revolved(np.array([0.0, 1, 1, 0]), np.array([0.0, 0, 9, 9]), 24)
    cylinder = shapes.sheet(grid, grid)
    triangles, copied, normals = creased_normals(cylinder.positions, cylinder.triangles)
    positions = cylinder.positions[copied]
    faces = face_normals(positions, triangles)
    sides = triangles[faces.any(axis=1) & (faces[:, 1] == 0)]
    caps = faces[:, 1] != 0
    assert (len(sides), caps.sum()) == (48, 48)
    assert normals[sides] == pytest.approx(positions[sides] * [1, 0, 1], abs=0.01)
    assert (normals[triangles[caps]] == faces[caps, None]).all()


@pytest.mark.parametrize(("rows", "creased"), [(5, True), (101, False)])
def test_a_moderate_fold_is_a_crease_unless_the_mesh_is_smooth_nearly_everywhere(rows, creased):
    x, y = np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, rows))
    grid = np.dstack([x, y, np.abs(y) / 2])  # folded by 53°
    roof = shapes.sheet(grid, grid)
    _, copied, _ = creased_normals(roof.positions, roof.triangles)
    assert len(copied) == rows * rows + rows * creased


def test_a_vertex_of_twenty_thousand_triangles_is_smoothed_whole():
    grid = shapes.revolved(np.array([1.0, 0]), np.array([0.0, 1]), 20_000)
    cone = shapes.sheet(grid, grid)
    _, copied, normals = creased_normals(cone.positions, cone.triangles[::2])
    tip = normals[cone.positions[copied, 1] == 1]
    assert tip == pytest.approx(np.tile([0, 1, 0], (20_000, 1)), abs=1e-6)


def test_triangles_are_reversed_to_face_their_normals():
    ball = shapes.icosahedron()
    mixed = ball.triangles.copy()
    mixed[::3] = mixed[::3, ::-1]
    assert (wound_to_match(ball.positions, mixed, ball.normals) == ball.triangles).all()


@pytest.mark.parametrize(
    "shape", [shapes.sphere(16, 8), shapes.torus_knot(2, 3, 0.2, 90, 8), shapes.icosahedron()]
)
def test_built_in_shapes_face_outwards(shape):
    assert np.linalg.det(shape.positions[shape.triangles]).sum() > 0  # six times the volume
    assert (
        wound_to_match(shape.positions, shape.triangles, shape.normals) == shape.triangles
    ).all()
