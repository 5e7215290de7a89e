"""Setting the raster position."""

import math
from array import array
from collections.abc import Sequence

from glsim.state.builtin_uniforms import floats
from glsim.state.fixed.raster import saturated, shade_raster_position
from glsim.state.machine import State
from glsim.state.pixels.group import RASTER_LOCATIONS, RasterPosition, Vector, unpack_vector
from glsim.state.vertex_arrays import COLOR, DEFAULT_VALUE, FOG_COORDINATE, SECONDARY_COLOR


def set_from_object(state: State, position: Sequence[float]) -> None:
    """Outside the view volume or a clip plane, the position becomes invalid and is not changed."""
    vertex = shade_raster_position(state, position)
    x, y, z, w = vertex.clip
    in_depth = state.raster.depth_clamp or (0 if state.raster.depth_zero_to_one else -w) <= z <= w
    if not (vertex.inside and 0 < w < math.inf and -w <= x <= w and -w <= y <= w and in_depth):
        state.pixels.raster = state.pixels.raster._replace(valid=False)
        return
    distance = (vertex.distance, 0.0, 0.0, 1.0)
    values = (vertex.color, vertex.secondary_color, distance, *vertex.texture_coordinates)
    attributes = {at: floats(*value) for at, value in zip(RASTER_LOCATIONS, values, strict=True)}
    _set(state, RasterPosition(_project(state, vertex.clip), attributes))


def set_from_window(state: State, position: Sequence[float]) -> None:
    x, y, z, _ = position
    near, far = state.dynamic.depth_range
    depth = near if not z > 0 else far if z >= 1 else near + z * (far - near)
    attributes = {location: state.current_values[location] for location in RASTER_LOCATIONS}
    for location in (COLOR, SECONDARY_COLOR):
        attributes[location] = floats(*saturated(unpack_vector(attributes[location])))
    if not state.fixed.switches.fog_coordinate:
        attributes[FOG_COORDINATE] = DEFAULT_VALUE
    _set(state, RasterPosition(tuple(_rounded(x, y, depth, 1.0)), attributes))


def _set(state: State, raster: RasterPosition) -> None:
    state.pixels.raster = raster
    if state.immediate.capture is not None:
        state.immediate.capture.add_hit(raster.window[2])


def _project(state: State, clip: Vector) -> Vector:
    """As the backends project, so that a label has the depth of a point with its clip position."""
    left, bottom, width, height = state.dynamic.viewport
    near, far = _rounded(*state.dynamic.depth_range)
    span, middle, q = _rounded(far - near, far + near, 1 / max(clip[3], 2.0**-100))
    x, y, z = _rounded(clip[0] * q, clip[1] * q, clip[2] * q)
    raster = state.raster
    scale, shift = (span, near) if raster.depth_zero_to_one else (span / 2, middle / 2)
    x, y, z = _rounded(x * (width / 2), y * (-height if raster.flip_y else height) / 2, z * scale)
    x, y, z = _rounded(x + (left + width / 2), y + (bottom + height / 2), z + shift)
    if raster.depth_clamp:
        z = max(min(near, far), min(z, max(near, far)))
    return (x, y, z, clip[3])


def _rounded(*values: float) -> Sequence[float]:
    """One operation in binary64, rounded like this, has the bits of that operation in binary32."""
    return array("f", values)
