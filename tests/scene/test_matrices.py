import math

import numpy as np
import pytest

from glsim import matrices
from tests.support.mesa import mesa_context


def as_array(matrix):
    side = math.isqrt(len(matrix))
    return np.array(matrix).reshape(side, side).T


def test_sine_and_cosine_are_as_good_as_libm():
    for degrees in np.linspace(-400, 400, 2001).tolist():
        radians = math.radians(degrees)
        expected = math.sin(radians), math.cos(radians)
        assert matrices.sin_cos(degrees) == pytest.approx(expected, abs=1e-15)


def test_right_angles_are_exact_however_many_turns_they_hold():
    angles = [0, 90, 180, -90, 360e12 + 90]
    assert [matrices.sin_cos(a) for a in angles] == [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 0)]


@pytest.mark.parametrize("angle", [math.inf, math.nan])
def test_an_angle_that_is_not_finite_gives_nan(angle):
    assert all(map(math.isnan, matrices.sin_cos(angle)))


def test_a_product_equals_the_fixed_function_matrix_of_mesa():
    with mesa_context(1, 1) as gl:
        gl.glFrustum(-1, 2, -3, 1, 0.5, 9)
        gl.glTranslated(1, -2, 3)
        gl.glRotated(37, 1, 2, -3)
        gl.glRotated(80, 0, 0, 0)
        gl.glScaled(2, -3, 4)
        expected = np.ravel(gl.glGetDoublev(gl.GL_MODELVIEW_MATRIX))
    product = matrices.multiply(
        matrices.frustum(-1, 2, -3, 1, 0.5, 9),
        matrices.translation(1, -2, 3),
        matrices.rotation(37, 1, 2, -3),
        matrices.rotation(80, 0, 0, 0),
        matrices.scaling(2, -3, 4),
    )
    assert product == pytest.approx(expected, abs=1e-5)


def test_a_quaternion_turns_by_twice_its_angle():
    sine, cosine = math.sin(math.radians(20)), math.cos(math.radians(20))
    quaternion = [3 * part for part in (sine * 2 / 7, sine * 3 / 7, sine * 6 / 7, cosine)]
    assert matrices.from_quaternion(*quaternion) == pytest.approx(matrices.rotation(40, 2, 3, 6))


@pytest.mark.parametrize("scale", [(1, 2, 3), (-1, 2, 3), (1e-30, 2e-30, -3e-30)])
def test_the_normal_matrix_is_a_positive_multiple_of_the_inverse_transpose(scale):
    matrix = matrices.multiply(matrices.rotation(50, 1, 2, 3), matrices.scaling(*scale))
    expected = np.linalg.inv(as_array(matrix)[:3, :3]).T
    found = as_array(matrices.normal_matrix(matrix))
    assert found == pytest.approx(expected / np.abs(expected).max())
