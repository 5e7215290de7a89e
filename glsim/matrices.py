"""4×4 matrices and angles on Python floats, with the same bits on every machine.

Only + − × ÷ and √ are used, in a fixed order: no BLAS, and nothing that libm rounds its own way.
A matrix is 16 numbers in OpenGL's column-major order, and angles are in degrees.
"""

import math
from collections.abc import Sequence

type Matrix = tuple[float, ...]
type Vector = tuple[float, float, float]

IDENTITY: Matrix = tuple(float(row == column) for column in range(4) for row in range(4))


def sin_cos(degrees: float) -> tuple[float, float]:
    """The sine and cosine, exact at multiples of 90°. Both are NaN if the angle is not finite."""
    if not math.isfinite(degrees):
        return math.nan, math.nan
    degrees = math.fmod(degrees, 360.0)
    quarter_turns = round(degrees / 90.0)
    x = (degrees - 90.0 * quarter_turns) * (math.pi / 180.0)
    # Taylor series, from the smallest term. For |x| ≤ π/4 the first one left out is below 2⁻⁶⁰.
    sine = cosine = 1.0
    for n in range(18, 0, -2):
        sine = 1.0 - sine * x * x / (n * (n + 1))
        cosine = 1.0 - cosine * x * x / (n * (n - 1))
    sine *= x
    for _ in range(quarter_turns % 4):
        sine, cosine = cosine, 0.0 - sine
    return sine, cosine


def tangent(degrees: float) -> float:
    sine, cosine = sin_cos(degrees)
    return sine / cosine


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Sequence[float], b: Sequence[float]) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def normalized(v: Sequence[float]) -> Vector:
    """The unit vector along `v`. A zero vector stays zero."""
    length = math.sqrt(dot(v, v)) or 1.0
    return v[0] / length, v[1] / length, v[2] / length


def multiply(first: Matrix, *others: Matrix) -> Matrix:
    """The product, from left to right. The last matrix acts on a point first."""
    a = first
    for b in others:
        a = tuple(
            a[row] * b[at]
            + a[row + 4] * b[at + 1]
            + a[row + 8] * b[at + 2]
            + a[row + 12] * b[at + 3]
            for at in (0, 4, 8, 12)
            for row in (0, 1, 2, 3)
        )
    return a


def transform_point(m: Matrix, point: Sequence[float]) -> Vector:
    """Where an affine matrix takes a point."""
    return dot(m[0::4], point) + m[12], dot(m[1::4], point) + m[13], dot(m[2::4], point) + m[14]


def from_columns(x: Vector, y: Vector, z: Vector, origin: Vector = (0.0, 0.0, 0.0)) -> Matrix:
    return (*x, 0.0, *y, 0.0, *z, 0.0, *origin, 1.0)


def translation(x: float, y: float, z: float) -> Matrix:
    return (*IDENTITY[:12], x, y, z, 1.0)


def scaling(x: float, y: float, z: float) -> Matrix:
    return from_columns((x, 0.0, 0.0), (0.0, y, 0.0), (0.0, 0.0, z))


def rotation(degrees: float, x: float, y: float, z: float) -> Matrix:
    """The matrix of `glRotate`. About a zero axis, it is the identity."""
    x, y, z = normalized((x, y, z))
    if x == y == z == 0.0:
        return IDENTITY
    s, c = sin_cos(degrees)
    k = 1.0 - c
    return from_columns(
        (x * x * k + c, x * y * k + z * s, x * z * k - y * s),
        (x * y * k - z * s, y * y * k + c, y * z * k + x * s),
        (x * z * k + y * s, y * z * k - x * s, z * z * k + c),
    )


def from_quaternion(x: float, y: float, z: float, w: float) -> Matrix:
    """The rotation of a quaternion of any length."""
    k = 2.0 / ((x * x + y * y + z * z + w * w) or 1.0)
    return from_columns(
        (1.0 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)),
        (k * (x * y - z * w), 1.0 - k * (x * x + z * z), k * (y * z + x * w)),
        (k * (x * z + y * w), k * (y * z - x * w), 1.0 - k * (x * x + y * y)),
    )


def frustum(
    left: float, right: float, bottom: float, top: float, near: float, far: float
) -> Matrix:
    """The matrix of `glFrustum`."""
    width, height, depth = right - left, top - bottom, far - near
    return (
        *(2.0 * near / width, 0.0, 0.0, 0.0),
        *(0.0, 2.0 * near / height, 0.0, 0.0),
        *((right + left) / width, (top + bottom) / height, -(far + near) / depth, -1.0),
        *(0.0, 0.0, -2.0 * far * near / depth, 0.0),
    )


def perspective(vertical_degrees: float, aspect: float, near: float, far: float) -> Matrix:
    """The matrix of `gluPerspective`."""
    top = near * tangent(vertical_degrees / 2.0)
    return frustum(-top * aspect, top * aspect, -top, top, near, far)


def determinant(m: Matrix) -> float:
    """Of the upper left 3×3. It is negative if the matrix mirrors."""
    return dot(m[0:3], cross(m[4:7], m[8:11]))


def normal_matrix(m: Matrix) -> tuple[float, ...]:
    """A 3×3 matrix that turns normals with `m`, but does not keep their length.

    It is the inverse transpose, scaled so that its largest entry is ±1. So it fits binary32
    whatever the scale of `m`, and exists even if `m` flattens a model to a plane.
    """
    x, y, z = m[0:3], m[4:7], m[8:11]
    cofactors = (*cross(y, z), *cross(z, x), *cross(x, y))
    largest = max(map(abs, cofactors)) or 1.0
    divisor = -largest if determinant(m) < 0.0 else largest
    return tuple(cofactor / divisor for cofactor in cofactors)
