"""Texture objects, texture units and their binding points."""

from functools import partial
from typing import Any, NamedTuple

from glsim.errors import InvalidEnum, InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import choose, enum_name
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_names
from glsim.gl.naming import check_new_name, generate_names
from glsim.gl.tables import add_queries
from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS
from glsim.glsl.program import TextureTarget
from glsim.state.machine import State
from glsim.state.textures import Texture, slot_of


class _BindingPoint(NamedTuple):
    target: TextureTarget
    query: int


_BINDING_POINTS = {
    c.GL_TEXTURE_2D: _BindingPoint(TextureTarget.TEXTURE_2D, c.GL_TEXTURE_BINDING_2D),
}
_SLOTS = {value: slot_of(0, point.target) for value, point in _BINDING_POINTS.items()}


def bound_texture(state: State, target: int) -> Texture:
    """The texture that the active unit has on a target."""
    return state.textures.current(choose(_BINDING_POINTS, target, "target", "TextureTarget").target)


@entry()
def glGenTextures(state: State, n: int, textures: Data = None) -> Any:
    """Returns one name, or an array of several."""
    return generate_names(state.objects.textures, n, textures)


@entry()
def glIsTexture(state: State, texture: int) -> bool:
    return texture in state.objects.textures.objects


@entry()
def glDeleteTextures(state: State, n: Data, textures: Data = None) -> None:
    """`n` may be left out."""
    for name in as_names(n, textures, "textures"):
        if texture := state.objects.textures.remove(name):
            state.textures.unbind(texture)
            texture.forget()
            state.queue.charge(sum(level.bytes for level in texture.levels.values()))


@entry(listable=True)
def glActiveTexture(state: State, texture: int) -> None:
    unit = texture - c.GL_TEXTURE0
    if not 0 <= unit < MAX_COMBINED_TEXTURE_IMAGE_UNITS:
        raise InvalidEnum(
            f"`texture` is {enum_name(texture)}, but must be GL_TEXTURE0 plus a unit "
            f"below {MAX_COMBINED_TEXTURE_IMAGE_UNITS}."
        )
    state.textures.active = unit


@entry(listable=True)
def glBindTexture(state: State, target: int, texture: int) -> None:
    units, names = state.textures, state.objects.textures
    kind = choose(_BINDING_POINTS, target, "target", "TextureTarget").target
    item = names.objects.get(texture) if texture else units.defaults[kind]
    if item is None:
        check_new_name(names, texture, state.core)
        item = names.add(texture, Texture.new(texture, kind, state.core))
    elif item.target is not kind:
        raise InvalidOperation(
            f"texture {texture} is a {item.target.value} texture, so it cannot be bound to "
            f"{enum_name(target)}."
        )
    units.bound[_SLOTS[target] + units.active] = item


def _bound_texture_name(target: TextureTarget, state: State) -> int:
    return state.textures.current(target).name


add_queries({query: partial(_bound_texture_name, kind) for kind, query in _BINDING_POINTS.values()})
add_queries({c.GL_ACTIVE_TEXTURE: lambda state: c.GL_TEXTURE0 + state.textures.active})
