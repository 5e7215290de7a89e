"""Setting the raster position."""

from collections.abc import Sequence

import numpy as np

from glsim.state.builtin_uniforms import floats
from glsim.state.fixed.raster import saturated, shade_raster_position
from glsim.state.machine import State
from glsim.state.pixels.group import RASTER_LOCATIONS, RasterPosition, Vector, unpack_vector
from glsim.state.vertex_arrays import COLOR, DEFAULT_VALUE, FOG_COORDINATE, SECONDARY_COLOR


def set_from_object(state: State, position: Sequence[float]) -> None:
    """Outside the view volume or a clip plane, the position becomes invalid and is not changed."""
    vertex = shade_raster_position(state, position)
    x, y, z, w = vertex.clip
    if not (vertex.inside and 0 < w < np.inf and -w <= x <= w and -w <= y <= w and -w <= z <= w):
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
    _set(state, RasterPosition(unpack_vector(floats(x, y, depth, 1.0)), attributes))


def _set(state: State, raster: RasterPosition) -> None:
    state.pixels.raster = raster
    if state.immediate.capture is not None:
        state.immediate.capture.add_hit(raster.window[2])


def _project(state: State, clip: Vector) -> Vector:
    """As the backends project, so that a label has the depth of a point with its clip position."""
    left, bottom, width, height = state.dynamic.viewport
    near, far = np.float32(state.dynamic.depth_range[0]), np.float32(state.dynamic.depth_range[1])
    scale = np.array([width / 2, height / 2, (far - near) * 0.5], np.float32)
    center = np.array([left + width / 2, bottom + height / 2, (far + near) * 0.5], np.float32)
    reciprocal = np.float32(1 / max(clip[3], 2.0**-100))
    window = np.array(clip[:3], np.float32) * reciprocal * scale + center
    return (*window.tolist(), clip[3])
