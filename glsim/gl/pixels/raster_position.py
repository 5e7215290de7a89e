"""The raster position, in every spelling."""

from collections.abc import Callable, Sequence
from typing import Any

from glsim.errors import InvalidOperation
from glsim.gl import constants as c
from glsim.gl.entry import entry
from glsim.gl.immediate.shorthands import by_count
from glsim.gl.memory import Data, as_numbers
from glsim.gl.tables import Normalized, add_field_attributes, add_queries
from glsim.state.machine import State
from glsim.state.pixels.group import TEXTURE_COORDINATES, Vector
from glsim.state.pixels.raster import set_from_object, set_from_window
from glsim.state.vertex_arrays import COLOR, FOG_COORDINATE, SECONDARY_COLOR

_DTYPES = {"s": "i2", "i": "i4", "f": "f4", "d": "f8"}


class _Spelling:
    """The integer spellings take any number, as no value is normalised."""

    def __init__(self, set: Callable[[State, Sequence[float]], None], count: int, dtype: str):
        self.set, self.count, self.dtype = set, count, dtype

    def two(self, state: State, x: float, y: float) -> None:
        self.set(state, (x, y, 0.0, 1.0))

    def three(self, state: State, x: float, y: float, z: float) -> None:
        self.set(state, (x, y, z, 1.0))

    def four(self, state: State, x: float, y: float, z: float, w: float) -> None:
        self.set(state, (x, y, z, w))

    def vector(self, state: State, v: Data) -> None:
        given = as_numbers(v, "v", self.count, self.dtype).astype(float).tolist()
        self.set(state, (*given, *(0.0, 1.0)[self.count - 2 :]))


def _spelling(name: str) -> Callable[..., Any]:
    count, suffix = name.removesuffix("v")[-2], name.removesuffix("v")[-1]
    setter = set_from_object if name.startswith("glRasterPos") else set_from_window
    each = _Spelling(setter, int(count), _DTYPES[suffix])
    scalars: dict[str, Callable[..., None]] = {"2": each.two, "3": each.three, "4": each.four}
    return entry(name, listable=True)(each.vector if name.endswith("v") else scalars[count])


glRasterPos2s, glRasterPos2sv = _spelling("glRasterPos2s"), _spelling("glRasterPos2sv")
glRasterPos2i, glRasterPos2iv = _spelling("glRasterPos2i"), _spelling("glRasterPos2iv")
glRasterPos2f, glRasterPos2fv = _spelling("glRasterPos2f"), _spelling("glRasterPos2fv")
glRasterPos2d, glRasterPos2dv = _spelling("glRasterPos2d"), _spelling("glRasterPos2dv")
glRasterPos3s, glRasterPos3sv = _spelling("glRasterPos3s"), _spelling("glRasterPos3sv")
glRasterPos3i, glRasterPos3iv = _spelling("glRasterPos3i"), _spelling("glRasterPos3iv")
glRasterPos3f, glRasterPos3fv = _spelling("glRasterPos3f"), _spelling("glRasterPos3fv")
glRasterPos3d, glRasterPos3dv = _spelling("glRasterPos3d"), _spelling("glRasterPos3dv")
glRasterPos4s, glRasterPos4sv = _spelling("glRasterPos4s"), _spelling("glRasterPos4sv")
glRasterPos4i, glRasterPos4iv = _spelling("glRasterPos4i"), _spelling("glRasterPos4iv")
glRasterPos4f, glRasterPos4fv = _spelling("glRasterPos4f"), _spelling("glRasterPos4fv")
glRasterPos4d, glRasterPos4dv = _spelling("glRasterPos4d"), _spelling("glRasterPos4dv")
glWindowPos2s, glWindowPos2sv = _spelling("glWindowPos2s"), _spelling("glWindowPos2sv")
glWindowPos2i, glWindowPos2iv = _spelling("glWindowPos2i"), _spelling("glWindowPos2iv")
glWindowPos2f, glWindowPos2fv = _spelling("glWindowPos2f"), _spelling("glWindowPos2fv")
glWindowPos2d, glWindowPos2dv = _spelling("glWindowPos2d"), _spelling("glWindowPos2dv")
glWindowPos3s, glWindowPos3sv = _spelling("glWindowPos3s"), _spelling("glWindowPos3sv")
glWindowPos3i, glWindowPos3iv = _spelling("glWindowPos3i"), _spelling("glWindowPos3iv")
glWindowPos3f, glWindowPos3fv = _spelling("glWindowPos3f"), _spelling("glWindowPos3fv")
glWindowPos3d, glWindowPos3dv = _spelling("glWindowPos3d"), _spelling("glWindowPos3dv")
glRasterPos = by_count("glRasterPos", {2: glRasterPos2d, 3: glRasterPos3d, 4: glRasterPos4d})


def _texture_coordinates(state: State) -> Vector:
    unit = state.textures.active
    if unit >= len(TEXTURE_COORDINATES):
        raise InvalidOperation(f"the active texture unit, {unit}, has no texture coordinates.")
    return state.pixels.raster.value(TEXTURE_COORDINATES[unit])


add_field_attributes(c.GL_CURRENT_BIT, "pixels.raster")
add_queries(
    {
        c.GL_CURRENT_RASTER_POSITION: lambda state: state.pixels.raster.window,
        c.GL_CURRENT_RASTER_POSITION_VALID: lambda state: state.pixels.raster.valid,
        c.GL_CURRENT_RASTER_DISTANCE: lambda state: state.pixels.raster.value(FOG_COORDINATE)[0],
        c.GL_CURRENT_RASTER_COLOR: lambda state: Normalized(state.pixels.raster.value(COLOR)),
        c.GL_CURRENT_RASTER_SECONDARY_COLOR: lambda state: Normalized(
            state.pixels.raster.value(SECONDARY_COLOR)
        ),
        c.GL_CURRENT_RASTER_TEXTURE_COORDS: _texture_coordinates,
        c.GL_CURRENT_RASTER_INDEX: lambda state: 1,  # only colour-index mode changes it
    }
)
