"""The queries of the current values, and their place on the attribute stack."""

from struct import Struct

from glsim.gl import constants as c
from glsim.gl.tables import Normalized, add_attributes, add_queries
from glsim.glsl.limits import MAX_TEXTURE_COORDS
from glsim.state import vertex_arrays as at
from glsim.state.machine import State

_unpack = Struct("<4f").unpack
_SAVED = (*range(at.EDGE_FLAG + 1), at.COLOR_INDEX)  # the materials are GL_LIGHTING_BIT's


def _value(state: State, location: int) -> tuple[float, ...]:
    return _unpack(state.current_values[location])


def _texture_coordinates(state: State) -> tuple[float, ...]:
    return _value(state, at.TEXTURE_COORDINATE + min(state.textures.active, MAX_TEXTURE_COORDS - 1))


add_queries(
    {
        c.GL_CURRENT_COLOR: lambda state: Normalized(_value(state, at.COLOR)),
        c.GL_CURRENT_SECONDARY_COLOR: lambda state: Normalized(_value(state, at.SECONDARY_COLOR)),
        c.GL_CURRENT_NORMAL: lambda state: Normalized(_value(state, at.NORMAL)[:3]),
        c.GL_CURRENT_INDEX: lambda state: _value(state, at.COLOR_INDEX)[0],
        c.GL_CURRENT_FOG_COORD: lambda state: _value(state, at.FOG_COORDINATE)[0],
        c.GL_CURRENT_TEXTURE_COORDS: _texture_coordinates,
        c.GL_EDGE_FLAG: lambda state: _value(state, at.EDGE_FLAG)[0] != 0,
    }
)
add_attributes(
    c.GL_CURRENT_BIT,
    lambda state: {location: state.current_values[location] for location in _SAVED},
    lambda state, saved: state.current_values.update(saved),
)
