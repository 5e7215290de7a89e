"""4×4 matrices and angles on Python floats, with the same bits on every machine.

Only + − × ÷ and √ are used, in a fixed order: no BLAS, and nothing that libm rounds its own way.
A matrix is 16 numbers in OpenGL's column-major order, and angles are in degrees.
"""

import math
from collections.abc import Sequence
from functools import lru_cache, reduce

type Matrix = tuple[float, ...]
type Vector = tuple[float, float, float]

IDENTITY: Matrix = tuple(float(row == column) for column in range(4) for row in range(4))


def _series(degrees: int) -> tuple[float, float]:
    quarter_turns = round(degrees / 90.0)
    x = (degrees - 90.0 * quarter_turns) * _RADIANS
    # Taylor series, from the smallest term. For |x| ≤ π/4 the first one left out is below 2⁻⁶⁰.
    sine = cosine = 1.0
    for n in range(18, 0, -2):
        sine = 1.0 - sine * x * x / (n * (n + 1))
        cosine = 1.0 - cosine * x * x / (n * (n - 1))
    sine *= x
    for _ in range(quarter_turns % 4):
        sine, cosine = cosine, 0.0 - sine
    return sine, cosine


_RADIANS = math.pi / 180.0
_WHOLE_DEGREES = [_series(degrees) for degrees in range(360)]


def sin_cos(degrees: float) -> tuple[float, float]:
    """The sine and cosine, exact at multiples of 90°. Both are NaN if the angle is not finite."""
    try:
        whole = math.floor(degrees)
    except (OverflowError, ValueError):
        return math.nan, math.nan
    if whole == degrees:
        return _WHOLE_DEGREES[whole % 360]
    # The table's angle, turned by the rest. Below 1°, the first term left out is under 2⁻⁵³.
    whole += degrees < 0.0
    sine, cosine = _WHOLE_DEGREES[whole % 360]
    x = (degrees - whole) * _RADIANS
    z = x * x
    s = x - x * z * (1 / 6 - z * (1 / 120))
    drop = z * (1 / 2 - z * (1 / 24 - z * (1 / 720)))
    return sine + (cosine * s - sine * drop), cosine - (sine * s + cosine * drop)


def tangent(degrees: float) -> float:
    sine, cosine = sin_cos(degrees)
    return sine / cosine


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Sequence[float], b: Sequence[float]) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def length(v: Sequence[float]) -> float:
    return math.sqrt(dot(v, v))


def normalized(v: Sequence[float]) -> Vector:
    """The unit vector along `v`. A zero vector stays zero."""
    divisor = length(v) or 1.0
    return v[0] / divisor, v[1] / divisor, v[2] / divisor


def multiply(first: Matrix, *others: Matrix) -> Matrix:
    """The product, from left to right. The last matrix acts on a point first."""
    return reduce(product, others, first)


# Most draws of a classic program follow one of the next four, so they are written out in full, and
# leave out the terms that are known to be zero.


def product(a: Matrix, b: Sequence[float]) -> Matrix:
    a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15 = a
    b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15 = b
    if b3 == b7 == b11 == 0.0:
        x0, x1 = a0 * b0 + a4 * b1 + a8 * b2, a1 * b0 + a5 * b1 + a9 * b2
        x2, x3 = a2 * b0 + a6 * b1 + a10 * b2, a3 * b0 + a7 * b1 + a11 * b2
        y0, y1 = a0 * b4 + a4 * b5 + a8 * b6, a1 * b4 + a5 * b5 + a9 * b6
        y2, y3 = a2 * b4 + a6 * b5 + a10 * b6, a3 * b4 + a7 * b5 + a11 * b6
        z0, z1 = a0 * b8 + a4 * b9 + a8 * b10, a1 * b8 + a5 * b9 + a9 * b10
        z2, z3 = a2 * b8 + a6 * b9 + a10 * b10, a3 * b8 + a7 * b9 + a11 * b10
        w0 = a0 * b12 + a4 * b13 + a8 * b14 + a12 * b15
        w1 = a1 * b12 + a5 * b13 + a9 * b14 + a13 * b15
        w2 = a2 * b12 + a6 * b13 + a10 * b14 + a14 * b15
        w3 = a3 * b12 + a7 * b13 + a11 * b14 + a15 * b15
        return x0, x1, x2, x3, y0, y1, y2, y3, z0, z1, z2, z3, w0, w1, w2, w3
    return transform(a, b[:4]) + transform(a, b[4:8]) + transform(a, b[8:12]) + transform(a, b[12:])


def translated(m: Matrix, x: float, y: float, z: float) -> Matrix:
    """`m` times a translation."""
    x0, x1, x2, x3, y0, y1, y2, y3, z0, z1, z2, z3, w0, w1, w2, w3 = m
    w0, w1 = x0 * x + y0 * y + z0 * z + w0, x1 * x + y1 * y + z1 * z + w1
    w2, w3 = x2 * x + y2 * y + z2 * z + w2, x3 * x + y3 * y + z3 * z + w3
    return x0, x1, x2, x3, y0, y1, y2, y3, z0, z1, z2, z3, w0, w1, w2, w3


def scaled(m: Matrix, x: float, y: float, z: float) -> Matrix:
    """`m` times a scaling."""
    x0, x1, x2, x3, y0, y1, y2, y3, z0, z1, z2, z3, w0, w1, w2, w3 = m
    return (
        x0 * x, x1 * x, x2 * x, x3 * x,
        y0 * y, y1 * y, y2 * y, y3 * y,
        z0 * z, z1 * z, z2 * z, z3 * z,
        w0, w1, w2, w3,
    )  # fmt: skip


def rotated(m: Matrix, degrees: float, x: float, y: float, z: float) -> Matrix:
    """`m` times a rotation. One about a coordinate axis mixes only two columns."""
    x0, x1, x2, x3, y0, y1, y2, y3, z0, z1, z2, z3, w0, w1, w2, w3 = m
    if z and not (x or y):
        s, c = sin_cos(degrees if z > 0.0 else -degrees)
        return (
            x0 * c + y0 * s, x1 * c + y1 * s, x2 * c + y2 * s, x3 * c + y3 * s,
            y0 * c - x0 * s, y1 * c - x1 * s, y2 * c - x2 * s, y3 * c - x3 * s,
            z0, z1, z2, z3, w0, w1, w2, w3,
        )  # fmt: skip
    if y and not (x or z):
        s, c = sin_cos(degrees if y > 0.0 else -degrees)
        return (
            x0 * c - z0 * s, x1 * c - z1 * s, x2 * c - z2 * s, x3 * c - z3 * s,
            y0, y1, y2, y3,
            x0 * s + z0 * c, x1 * s + z1 * c, x2 * s + z2 * c, x3 * s + z3 * c,
            w0, w1, w2, w3,
        )  # fmt: skip
    if x and not (y or z):
        s, c = sin_cos(degrees if x > 0.0 else -degrees)
        return (
            x0, x1, x2, x3,
            y0 * c + z0 * s, y1 * c + z1 * s, y2 * c + z2 * s, y3 * c + z3 * s,
            z0 * c - y0 * s, z1 * c - y1 * s, z2 * c - y2 * s, z3 * c - y3 * s,
            w0, w1, w2, w3,
        )  # fmt: skip
    return product(m, rotation(degrees, x, y, z))


def transform(m: Matrix, v: Sequence[float]) -> tuple[float, ...]:
    """`m` times a column of four."""
    x, y, z, w = v
    return (
        m[0] * x + m[4] * y + m[8] * z + m[12] * w,
        m[1] * x + m[5] * y + m[9] * z + m[13] * w,
        m[2] * x + m[6] * y + m[10] * z + m[14] * w,
        m[3] * x + m[7] * y + m[11] * z + m[15] * w,
    )


def transpose(m: Sequence[float]) -> Matrix:
    return (*m[0::4], *m[1::4], *m[2::4], *m[3::4])


def inverse(m: Matrix) -> Matrix | None:
    """None if there is none."""
    scaled_inverse, volume = adjugate(m)
    return tuple([entry / volume for entry in scaled_inverse]) if volume else None


def adjugate(m: Matrix) -> tuple[Matrix, float]:
    """With the determinant. Each of its rows is at right angles to three columns of `m`."""
    x, y, z, w = m[0:4], m[4:8], m[8:12], m[12:16]
    rows = (*_cross4(y, z, w), *_cross4(z, x, w), *_cross4(w, x, y), *_cross4(x, z, y))
    return transpose(rows), dot(x, rows) + x[3] * rows[3]


def _cross4(a: Matrix, b: Matrix, c: Matrix) -> tuple[float, ...]:
    inner = cross(b, c)
    outer = cross(
        a, (b[0] * c[3] - c[0] * b[3], b[1] * c[3] - c[1] * b[3], b[2] * c[3] - c[2] * b[3])
    )
    return (*[outer[i] + inner[i] * a[3] for i in range(3)], -dot(a, inner))


@lru_cache(maxsize=16)
def inverse_or_identity(m: Matrix) -> Matrix:
    """OpenGL leaves open what stands for the inverse of a singular matrix. This is Mesa's."""
    return inverse(m) or IDENTITY


def transform_plane(m: Matrix, plane: Sequence[float]) -> tuple[float, ...]:
    """The plane that `m` takes a plane to."""
    return transform(transpose(inverse_or_identity(m)), plane)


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
    size = math.sqrt(x * x + y * y + z * z)
    if size == 0.0:
        return IDENTITY
    x, y, z = x / size, y / size, z / size
    s, c = sin_cos(degrees)
    k = 1.0 - c
    xy, xz, yz, xs, ys, zs = x * y * k, x * z * k, y * z * k, x * s, y * s, z * s
    return (
        x * x * k + c, xy + zs, xz - ys, 0.0,
        xy - zs, y * y * k + c, yz + xs, 0.0,
        xz + ys, yz - xs, z * z * k + c, 0.0,
        0.0, 0.0, 0.0, 1.0,
    )  # fmt: skip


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


def orthographic(
    left: float, right: float, bottom: float, top: float, near: float, far: float
) -> Matrix:
    """The matrix of `glOrtho`."""
    width, height, depth = right - left, top - bottom, far - near
    origin = (-(right + left) / width, -(top + bottom) / height, -(far + near) / depth)
    return (*scaling(2.0 / width, 2.0 / height, -2.0 / depth)[:12], *origin, 1.0)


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
