"""Turns points into squares."""

from dataclasses import replace

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.pipeline.commands import Draw
from glsim.pipeline.limits import MAX_POINT_SIZE
from glsim.pipeline.state import PointShape
from glsim.reference import clip
from glsim.reference.coverage import is_multisampling
from glsim.reference.floats import Float, limit
from glsim.reference.pieces import Parents, Pieces, from_quadrilaterals
from glsim.reference.projection import project

_X_SIGNS = np.array([[-1], [1], [1], [-1]])
_Y_SIGNS = np.array([[-1], [-1], [1], [1]])


def squares(parents: Parents, centres: Float, sizes: Float, draw: Draw) -> Pieces:
    """`centres` is in clip space, with one corner each, and `sizes` is from the vertex shader."""
    raster = draw.pipeline.raster
    seen = np.flatnonzero(clip.may_be_seen(centres, draw))
    size = sizes.take(seen)
    if not raster.program_point_size:
        size[:] = Float.of(draw.dynamic.point_size)
    size = limit(size, 1, MAX_POINT_SIZE)
    outline = project(centres.take(seen), draw).map(lambda array: array[[0, 0, 0, 0]])

    shape = PointShape.SPRITE if is_multisampling(draw) else raster.point_shape
    x, y = outline.x, outline.y
    if shape is PointShape.ALIASED:
        n = size.round()
        x, y, half = _align(x, n), _align(y, n), 128 * n
    else:
        half = (size * 128).round() + (128 if shape is PointShape.SMOOTH else 0)
    dx, dy = _X_SIGNS * half, _Y_SIGNS * half
    if shape is PointShape.SMOOTH:
        s, t = Float.of(dx) / 256, Float.of(dy) / 256
    else:
        s, t = Float.of(dx > 0), Float.of(dy > 0)
    return from_quadrilaterals(parents.take(seen), replace(outline, x=x + dx, y=y + dy, s=s, t=t))


def _align(centre: Array, n: Array) -> Array:
    """An odd number of pixels is centred on a pixel, and an even number between two."""
    return np.where(n % 2 == 1, (centre & ~255) + 128, (centre + 128) & ~255)
