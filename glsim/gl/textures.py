"""Texture objects, texture units and their binding points."""

from functools import partial
from typing import Any, NamedTuple

from glsim.errors import InvalidEnum, InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import choose, constant, enum_name
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_names
from glsim.gl.naming import check_new_name, generate_names
from glsim.gl.tables import EXTENSIONS, add_attributes, add_capability, add_queries
from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS
from glsim.glsl.program import TextureTarget
from glsim.state.machine import State
from glsim.state.texture_parameters import Parameters
from glsim.state.textures import Texture, slot_of


class _BindingPoint(NamedTuple):
    target: TextureTarget
    query: int
    proxy: int | None = None


BINDING_POINTS = {
    constant(f"TEXTURE_{name}"): _BindingPoint(
        target, constant(f"TEXTURE_BINDING_{name}"), constant(f"PROXY_TEXTURE_{name}")
    )
    for name, target in {
        "1D": TextureTarget.TEXTURE_1D,
        "2D": TextureTarget.TEXTURE_2D,
        "3D": TextureTarget.TEXTURE_3D,
        "CUBE_MAP": TextureTarget.CUBE,
        "RECTANGLE": TextureTarget.RECTANGLE,
        "1D_ARRAY": TextureTarget.ARRAY_1D,
        "2D_ARRAY": TextureTarget.ARRAY_2D,
        "2D_MULTISAMPLE": TextureTarget.MULTISAMPLE,
        "2D_MULTISAMPLE_ARRAY": TextureTarget.MULTISAMPLE_ARRAY,
    }.items()
}
BINDING_POINTS[c.GL_TEXTURE_BUFFER] = _BindingPoint(
    TextureTarget.BUFFER, c.GL_TEXTURE_BINDING_BUFFER
)
_SLOTS = {value: slot_of(0, point.target) for value, point in BINDING_POINTS.items()}


def bound_texture(state: State, target: int) -> Texture:
    """The texture that the active unit has on a target."""
    return state.textures.current(_kind(target))


def _kind(target: int) -> TextureTarget:
    return choose(BINDING_POINTS, target, "target").target


def change_parameters(state: State, texture: Texture, parameters: Parameters) -> None:
    texture.set_parameters(parameters)
    if texture.resident_priority not in (None, parameters.priority):
        state.residency.update(texture)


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
            state.detach(texture)
            texture.forget()
            texture.detach_buffer()
            state.residency.remove(texture)
            state.queue.charge(texture.bytes)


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
    kind = _kind(target)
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


type _Saved = tuple[int, list[Texture], dict[Texture, Parameters]]


def _save(state: State) -> _Saved:
    units = state.textures
    parameters = {texture: texture.parameters for texture in dict.fromkeys(units.bound)}
    return units.active, list(units.bound), parameters


def _restore(state: State, saved: _Saved) -> None:
    units, objects = state.textures, state.objects.textures.objects
    units.active, units.bound[:], parameters = saved
    for texture, values in parameters.items():
        if texture.name and objects.get(texture.name) is not texture:
            units.unbind(texture)  # it was deleted in the meantime
        else:
            change_parameters(state, texture, values)


def _set_seamless(state: State, on: bool) -> None:
    state.textures.seamless = on


add_capability(
    c.GL_TEXTURE_CUBE_MAP_SEAMLESS, lambda state: state.textures.seamless, _set_seamless, False
)
add_attributes(c.GL_TEXTURE_BIT, _save, _restore)
add_queries(
    {point.query: partial(_bound_texture_name, point.target) for point in BINDING_POINTS.values()}
)
add_queries({c.GL_ACTIVE_TEXTURE: lambda state: c.GL_TEXTURE0 + state.textures.active})
EXTENSIONS.append("GL_ARB_seamless_cube_map")
