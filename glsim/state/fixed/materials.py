"""Materials. glMaterial is legal between glBegin and glEnd, so they are vertex attributes: each
property of each face has a location in `State.current_values`."""

from collections.abc import Mapping
from enum import IntEnum, auto
from operator import itemgetter
from struct import Struct

from glsim.glsl.limits import BUILTIN_ATTRIBUTE_LOCATIONS


class Property(IntEnum):
    EMISSION = 0
    AMBIENT = auto()
    DIFFUSE = auto()
    SPECULAR = auto()
    SHININESS = auto()  # in the first component


class Tracking(IntEnum):
    """A mode of glColorMaterial, as a mask of one face's properties."""

    EMISSION = 1 << Property.EMISSION
    AMBIENT = 1 << Property.AMBIENT
    DIFFUSE = 1 << Property.DIFFUSE
    SPECULAR = 1 << Property.SPECULAR
    AMBIENT_AND_DIFFUSE = AMBIENT | DIFFUSE


FRONT, BACK = 0, len(Property)  # a face's properties start at this index
_FIRST = BUILTIN_ATTRIBUTE_LOCATIONS["__material_in0"]
_COLOR = BUILTIN_ATTRIBUTE_LOCATIONS["gl_Color"]
LOCATIONS = range(_FIRST, _FIRST + 2 * len(Property))

VALUE = Struct("4f")
_FACE = ((0, 0, 0, 1), (0.2, 0.2, 0.2, 1), (0.8, 0.8, 0.8, 1), (0, 0, 0, 1), (0, 0, 0, 1))
DEFAULTS = {at: VALUE.pack(*value) for at, value in zip(LOCATIONS, _FACE * 2, strict=True)}

stored = itemgetter(*LOCATIONS)


def effective(values: Mapping[int, bytes], tracked: int) -> tuple[bytes, ...]:
    """Every property, where those in the mask `tracked` are the current colour.

    glColor does not store into them, so whatever changes that mask must first store these.
    """
    return tuple(values[_COLOR if tracked >> i & 1 else at] for i, at in enumerate(LOCATIONS))
