"""Lights, the light model and fog. Positions and directions are in eye coordinates."""

from enum import IntEnum, auto
from typing import NamedTuple

from glsim.glsl.limits import MAX_LIGHTS
from glsim.state.fixed.transform import Vector4

_BLACK, _WHITE = (0.0, 0.0, 0.0, 1.0), (1.0, 1.0, 1.0, 1.0)


class Light(NamedTuple):
    """Each field is named for its `pname`."""

    ambient: Vector4 = _BLACK
    diffuse: Vector4 = _BLACK
    specular: Vector4 = _BLACK
    position: Vector4 = (0.0, 0.0, 1.0, 0.0)
    spot_direction: tuple[float, ...] = (0.0, 0.0, -1.0)
    spot_exponent: float = 0.0
    spot_cutoff: float = 180.0
    constant_attenuation: float = 1.0
    linear_attenuation: float = 0.0
    quadratic_attenuation: float = 0.0


LIGHTS = (Light(diffuse=_WHITE, specular=_WHITE), *[Light()] * (MAX_LIGHTS - 1))


class FogMode(IntEnum):
    LINEAR = 0
    EXP = auto()
    EXP2 = auto()


class Fog(NamedTuple):
    mode: FogMode = FogMode.EXP
    density: float = 1.0
    start: float = 0.0
    end: float = 1.0
    color: Vector4 = (0.0, 0.0, 0.0, 0.0)
    color_index: float = 0.0  # only for glGet
