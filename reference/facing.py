"""A triangle's winding, facing and polygon offset, which all come from its main piece."""

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.pipeline.commands import Draw
from glsim.pipeline.state import Faces, RasterState
from glsim.pipeline.storage import Layout
from glsim.reference.arrays import run_starts
from glsim.reference.floats import Float, from_wide, limit, maximum, select
from glsim.reference.pieces import Parents, Pieces, area
from glsim.reference.projection import Projected


def face(vertices: Projected, triangle: Array, unclipped: Array, draw: Draw) -> Pieces:
    """The pieces of those triangles that have an area and are not culled. `triangle` is sorted."""
    raster, areas = draw.pipeline.raster, area(vertices)
    main = np.lexsort((-np.abs(areas), triangle))[run_starts(triangle)]
    winding = np.sign(areas[main])
    front = (winding > 0) != raster.front_is_clockwise

    offset = Float.of(np.zeros(len(main)))
    has_offset = np.array([raster.offset_fill, raster.offset_line, raster.offset_point])
    if has_offset.any():
        offset = _offset(vertices.take(main), draw)
        offset = select(has_offset[polygon_mode(raster, front)], offset, 0)

    culled = np.where(front, Faces.FRONT in raster.cull, Faces.BACK in raster.cull)
    pieces = Pieces(Parents(triangle, front, offset), vertices, winding, unclipped)
    return pieces.where((winding != 0) & ~culled)


def polygon_mode(raster: RasterState, front_facing: Array) -> Array:
    """A `PolygonMode` for each triangle."""
    return np.where(front_facing, raster.front_mode, raster.back_mode)


def _offset(main: Projected, draw: Draw) -> Float:
    dynamic, depth = draw.dynamic, draw.target.depth
    r = 1 / from_wide(np.abs(area(main)))
    dx, dy = Float.of(main.x - main.x[0]), Float.of(main.y - main.y[0])
    dz = main.z - main.z[0]
    zx = (dz[1] * dy[2] - dz[2] * dy[1]) * r
    zy = (dz[2] * dx[1] - dz[1] * dx[2]) * r
    factor, units = Float.of(dynamic.offset_factor), Float.of(dynamic.offset_units)
    unit = Float.of(2.0**-23)
    if depth is not None and depth.layout is Layout.DEPTH32F:
        deepest = limit(maximum(maximum(main.z[0], main.z[1]), main.z[2]), 2.0**-100, 1)
        unit = unit * Float.of(np.ldexp(1.0, np.frexp(deepest.array)[1] - 1))
    return maximum(abs(zx), abs(zy)) * 256 * factor + units * unit
