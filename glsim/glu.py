"""The parts of GLU that set up a camera, map points and build mipmaps, with PyOpenGL's habits.

They call `glsim.gl`, so display lists record them, and they give the same bits on every machine.
Where GLU would ignore a call, or return an error code that few programs read, they raise.
"""

from collections.abc import Callable, Sequence
from functools import wraps

import numpy as np

from glsim import gl, matrices
from glsim.errors import CallError, InvalidValue, Unsupported
from glsim.gl.entry import current
from glsim.gl.memory import Data, as_numbers
from glsim.gl.pixel_store import client_elements, describe_pixels
from glsim.matrices import Matrix, Vector
from glsim.pipeline import packing
from glsim.pipeline.formats import FORMATS, InternalFormat
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.pipeline.packing import PixelFormat, PixelStore, PixelType
from glsim.state import mipmaps
from glsim.state.machine import State

__all__ = [
    "gluBuild2DMipmaps",
    "gluLookAt",
    "gluOrtho2D",
    "gluPerspective",
    "gluPickMatrix",
    "gluProject",
    "gluUnProject",
]


def _named[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Puts the function's own name in an error, in place of that of the GL call it made."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> R:
        try:
            return function(*arguments, **keywords)
        except CallError as error:
            error.function = function.__name__
            raise

    return call


@_named
def gluOrtho2D(left: float, right: float, bottom: float, top: float) -> None:
    gl.glOrtho(left, right, bottom, top, -1.0, 1.0)


@_named
def gluPerspective(fovy: float, aspect: float, zNear: float, zFar: float) -> None:
    """Unlike glFrustum, it takes a `zNear` of 0."""
    aspect, near, far = float(aspect), float(zNear), float(zFar)
    sine, cosine = matrices.sin_cos(float(fovy) / 2.0)
    if sine == 0.0 or aspect == 0.0:
        raise InvalidValue(f"`fovy` is {fovy} and `aspect` is {aspect}, so the view has no size.")
    if near == far:
        raise InvalidValue(f"`zNear` and `zFar` are both {near}, but must differ.")
    focal, depth = cosine / sine, far - near
    gl.glMultMatrixd(
        (
            *(focal / aspect, 0.0, 0.0, 0.0),
            *(0.0, focal, 0.0, 0.0),
            *(0.0, 0.0, -(far + near) / depth, -1.0),
            *(0.0, 0.0, -2.0 * near * far / depth, 0.0),
        )
    )


@_named
def gluLookAt(
    eyeX: float,
    eyeY: float,
    eyeZ: float,
    centerX: float,
    centerY: float,
    centerZ: float,
    upX: float,
    upY: float,
    upZ: float,
) -> None:
    """Looking straight along `up` gives a singular matrix, as it does in GLU."""
    x, y, z = float(eyeX), float(eyeY), float(eyeZ)
    back = matrices.normalized((x - float(centerX), y - float(centerY), z - float(centerZ)))
    right = matrices.normalized(matrices.cross((float(upX), float(upY), float(upZ)), back))
    up = matrices.cross(back, right)
    gl.glMultMatrixd(matrices.from_columns(*zip(right, up, back, strict=True)))
    gl.glTranslated(-x, -y, -z)


@_named
def gluPickMatrix(x: float, y: float, delX: float, delY: float, viewport: Data = None) -> None:
    """Makes a region of `delX` × `delY` pixels around (x, y) fill the view."""
    x, y, across, up = float(x), float(y), float(delX), float(delY)
    if not (across > 0.0 and up > 0.0):
        raise InvalidValue(f"the region is {delX}×{delY} pixels, but both sides must be above 0.")
    left, bottom, width, height = _viewport(viewport)
    gl.glTranslated((width - 2.0 * (x - left)) / across, (height - 2.0 * (y - bottom)) / up, 0.0)
    gl.glScaled(width / across, height / up, 1.0)


@_named
def gluProject(
    objX: float, objY: float, objZ: float, model: Data = None, proj: Data = None, view: Data = None
) -> Vector:
    """A point's window coordinates. What is left out comes from the current context."""
    point = (float(objX), float(objY), float(objZ))
    x, y, z = _divided(_object_to_clip(model, proj), point, "is in the plane of the eye")
    left, bottom, width, height = _viewport(view)
    return left + width * (x * 0.5 + 0.5), bottom + height * (y * 0.5 + 0.5), z * 0.5 + 0.5


@_named
def gluUnProject(
    winX: float, winY: float, winZ: float, model: Data = None, proj: Data = None, view: Data = None
) -> Vector:
    """The inverse of `gluProject`. `winZ` may be what glReadPixels gave for one pixel."""
    left, bottom, width, height = _viewport(view)
    inverse = matrices.inverse(_object_to_clip(model, proj))
    if inverse is None or width == 0 or height == 0:
        raise ValueError("gluUnProject: the matrices and the viewport have no inverse.")
    x, y, z = (float(np.asarray(value).item()) for value in (winX, winY, winZ))
    point = ((x - left) / width * 2.0 - 1.0, (y - bottom) / height * 2.0 - 1.0, z * 2.0 - 1.0)
    return _divided(inverse, point, "is infinitely far away")


def _viewport(given: Data) -> Sequence[int]:
    given = gl.glGetIntegerv(gl.GL_VIEWPORT) if given is None else given
    return [int(side) for side in as_numbers(given, "viewport", 4, np.int32)]


def _object_to_clip(model: Data, proj: Data) -> Matrix:
    def matrix(given: Data, argument: str, pname: int) -> Matrix:
        given = gl.glGetDoublev(pname) if given is None else given
        return tuple(as_numbers(given, argument, 16, np.float64).tolist())

    return matrices.multiply(
        matrix(proj, "proj", gl.GL_PROJECTION_MATRIX),
        matrix(model, "model", gl.GL_MODELVIEW_MATRIX),
    )


def _divided(matrix: Matrix, point: Vector, trouble: str) -> Vector:
    x, y, z = matrices.transform_point(matrix, point)
    w = matrices.dot(matrix[3::4], point) + matrix[15]
    if w == 0.0:
        raise ValueError(f"The point {trouble}, so it has no coordinates.")
    return x / w, y / w, z / w


@_named
def gluBuild2DMipmaps(
    target: int, internalFormat: int, width: int, height: int, format: int, type: int, data: Data
) -> int:
    """Scales the image to the nearest powers of two, defines every level, and returns 0."""
    if width < 1 or height < 1:
        raise InvalidValue(f"the size is {width}×{height}, but both sides must be at least 1.")
    state = _state()
    pixels = describe_pixels(format, type, (width, height, 1), state.unpack.flat())
    if pixels.format.is_index:
        raise Unsupported("glsim does not filter indices. Give each level to glTexImage2D.")
    working = _working_format(pixels.format, pixels.type)
    texels = packing.unpack(client_elements(state, data, pixels, "data"), pixels, working)
    width, height = _nearest_power_of_two(width), _nearest_power_of_two(height)
    store, state.unpack = state.unpack, PixelStore(alignment=1)
    try:
        for level in range(max(width, height).bit_length()):
            size = (max(width >> level, 1), max(height >> level, 1))
            texels = mipmaps.resize(texels, working, (*size, 1))
            elements = packing.pack(texels, working.layout, pixels.format, pixels.type)
            gl.glTexImage2D(target, level, internalFormat, *size, 0, format, type, elements)
    finally:
        state.unpack = store
    return 0


def _state() -> State:
    gl.glIsEnabled(gl.GL_BLEND)  # raises without a context, and inside glBegin
    assert isinstance(current.state, State)
    return current.state


def _working_format(format: PixelFormat, type: PixelType) -> InternalFormat:
    if format is PixelFormat.DEPTH_COMPONENT:
        return FORMATS["DEPTH_COMPONENT24"]
    return FORMATS["RGBA8" if type is PixelType.UNSIGNED_BYTE else "RGBA32F"]


def _nearest_power_of_two(side: int) -> int:
    """Halfway goes up."""
    below = 1 << int(side).bit_length() - 1
    return min(below if 2 * side < 3 * below else 2 * below, MAX_TARGET_SIZE)
