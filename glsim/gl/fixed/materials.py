"""Materials and colour material."""

from typing import Any

import numpy as np

from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, choose, from_enum, to_enum
from glsim.gl.entry import entry
from glsim.gl.fixed.parameters import Spelling
from glsim.gl.memory import Data
from glsim.gl.polygons import FACES
from glsim.gl.tables import (
    Normalized,
    add_attributes,
    add_capability,
    add_field_attributes,
    add_queries,
    answer,
)
from glsim.pipeline.state import Faces
from glsim.state.builtin_uniforms import floats
from glsim.state.dispatch import Effect
from glsim.state.fixed import materials
from glsim.state.fixed.materials import BACK, FRONT, LOCATIONS, VALUE, Property, Tracking
from glsim.state.immediate.current import set_material
from glsim.state.machine import State
from glsim.state.vertex_arrays import MATERIAL_INDEXES

_SIDES = {c.GL_FRONT: (0,), c.GL_BACK: (1,), c.GL_FRONT_AND_BACK: (0, 1)}

# The locations that each `pname` names, for the front and for the back.
_PLACES = {
    from_enum(property): ((LOCATIONS[FRONT + property],), (LOCATIONS[BACK + property],))
    for property in Property
}
_PLACES_TO_SET: dict[int, tuple[tuple[int, ...], ...]] = {
    **_PLACES,
    c.GL_AMBIENT_AND_DIFFUSE: tuple(
        map(tuple.__add__, _PLACES[c.GL_AMBIENT], _PLACES[c.GL_DIFFUSE])
    ),
    c.GL_COLOR_INDEXES: tuple((location,) for location in MATERIAL_INDEXES),
}


class _Material(Spelling):
    def set(self, state: State, face: int, pname: int, param: float) -> None:
        self.set_vector(state, face, pname, param)

    def set_vector(self, state: State, face: int, pname: int, params: Data) -> None:
        sides, places = choose(_SIDES, face, "face"), choose(_PLACES_TO_SET, pname, "pname")
        if pname == c.GL_SHININESS:
            value = floats(self.number(pname, params, 0, 128), 0.0, 0.0, 1.0)
        elif pname == c.GL_COLOR_INDEXES:
            value = floats(*self.numbers(pname, params, 3), 1.0)
        else:
            value = VALUE.pack(*self.color(pname, params))
        for side in sides:
            for location in places[side]:
                set_material(state, location, value)

    def get(self, state: State, face: int, pname: int, params: Data = None) -> Any:
        side = choose({c.GL_FRONT: 0, c.GL_BACK: 1}, face, "face")
        if pname == c.GL_AMBIENT_AND_DIFFUSE:
            raise bad_enum(pname, "pname", _PLACES)
        (location,) = choose(_PLACES_TO_SET, pname, "pname")[side]
        value = VALUE.unpack(_save(state)[location])
        counts = {c.GL_SHININESS: 1, c.GL_COLOR_INDEXES: 3}
        result = value[: counts[pname]] if pname in counts else Normalized(value)
        return answer(result, self.dtype, params)


def _in_primitive(name: str) -> Any:
    return entry(name, listable=True, in_primitive=True, effect=Effect.VERTEX)


_ONE, _F, _I = _Material(np.float64, is_vector=False), _Material(np.float32), _Material(np.int32)

glMaterialf = _in_primitive("glMaterialf")(_ONE.set)
glMateriali = _in_primitive("glMateriali")(_ONE.set)
glMaterialfv = _in_primitive("glMaterialfv")(_F.set_vector)
glMaterialiv = _in_primitive("glMaterialiv")(_I.set_vector)
glGetMaterialfv = entry("glGetMaterialfv")(_F.get)
glGetMaterialiv = entry("glGetMaterialiv")(_I.get)

glMaterial = glMaterialfv  # PyOpenGL's short name


def _save(state: State) -> dict[int, bytes]:
    """The materials as they are now, by location."""
    values = materials.effective(state.current_values, state.fixed.tracked_materials)
    indexes = {location: state.current_values[location] for location in MATERIAL_INDEXES}
    return dict(zip(LOCATIONS, values, strict=True)) | indexes


def _restore(state: State, saved: dict[int, bytes]) -> None:
    state.current_values.update(saved)


def _track(state: State, on: bool) -> None:
    """A property that stops following the colour keeps the last one."""
    fixed = state.fixed
    if fixed.tracked_materials:
        _restore(state, _save(state))
    faces, mode = fixed.color_material
    front = mode << FRONT if faces & Faces.FRONT else 0
    back = mode << BACK if faces & Faces.BACK else 0
    fixed.tracked_materials = front | back if on else 0


@entry(listable=True)
def glColorMaterial(state: State, face: int, mode: int) -> None:
    state.fixed.color_material = choose(FACES, face, "face"), to_enum(Tracking, mode, "mode")
    _track(state, bool(state.fixed.tracked_materials))


add_capability(c.GL_COLOR_MATERIAL, lambda state: bool(state.fixed.tracked_materials), _track)
add_queries(
    {
        c.GL_COLOR_MATERIAL_FACE: lambda state: state.fixed.color_material[0],
        c.GL_COLOR_MATERIAL_PARAMETER: lambda state: state.fixed.color_material[1],
    }
)
add_attributes(c.GL_LIGHTING_BIT, _save, _restore)
add_field_attributes(c.GL_LIGHTING_BIT, "fixed.color_material", "fixed.tracked_materials")
