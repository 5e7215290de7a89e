"""Asking which textures are on the device, and steering which stay there."""

from typing import Any

import numpy as np

from glsim.errors import InvalidValue
from glsim.gl.checks import check_sizes, clamped
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_names, as_numbers, deliver
from glsim.gl.textures import change_parameters
from glsim.state.machine import State


@entry()
def glAreTexturesResident(
    state: State, n: Data, textures: Data = None, residences: Data = None
) -> Any:
    """Fills and returns `residences`, or a new array, with a flag for each texture.

    As in PyOpenGL, `n` may be left out, and the flags are written even if all are true.
    """
    if np.ndim(n) and textures is not None:
        n, textures, residences = n, None, textures
    flags = []
    for name in as_names(n, textures, "textures"):
        if name not in state.objects.textures.objects:
            raise InvalidValue(f"{name} is not a texture. A name becomes one when it is bound.")
        flags.append(state.residency.holds(state.objects.textures.objects[name]))
    if residences is None:
        return np.array(flags, np.uint8)
    return deliver(flags, np.uint8, residences, "residences")


@entry(listable=True)
def glPrioritizeTextures(state: State, n: int, textures: Data, priorities: Data) -> None:
    check_sizes(n=n)
    names = as_names(n, textures, "textures")
    values = as_numbers(priorities, "priorities", n, np.float32).tolist()
    for name, value in zip(names, values, strict=True):
        if texture := state.objects.textures.objects.get(name):
            priority = clamped(value, 0.0, 1.0)
            change_parameters(state, texture, texture.parameters._replace(priority=priority))
