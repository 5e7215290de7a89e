"""A program with the values of its uniforms, which belongs to no context."""

import os
from collections.abc import Callable
from pathlib import Path
from struct import Struct
from struct import error as StructError
from typing import Any, Self

import numpy as np

from glsim.gl.introspection import type_name
from glsim.gl.uniform_blocks import MAX_BINDINGS
from glsim.glsl import CompiledShader, CompileError, Stage, compile_shader
from glsim.glsl.ir import Kind
from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS
from glsim.glsl.program import Numeric, SamplerType, TextureTarget
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Geometry
from glsim.scene.meshes.arguments import whole_number
from glsim.scene.meshes.texture import Texture
from glsim.scene.meshes.vertices import fitted, numbers
from glsim.state.draw import make_draw
from glsim.state.executable import Executable, Location
from glsim.state.fixed.features import Features
from glsim.state.fixed.library import link_with
from glsim.state.machine import State

_DTYPES = {Kind.FLOAT: "f", Kind.INT: "i", Kind.UINT: "I", Kind.BOOL: "I"}
_PLAIN_2D = SamplerType(TextureTarget.TEXTURE_2D)
# A sampler that has a Texture still needs a unit, which no sampler of another type may share.
_LAST_UNIT = MAX_COMBINED_TEXTURE_IMAGE_UNITS - 1

# One scalar, vector or matrix, which `struct` packs faster than numpy: its place, packer and shape.
type _Plain = tuple[slice, Callable[..., bytes], tuple[int, ...]]


class Shader:
    """A vertex and a fragment shader, linked. `shader[name] = value` sets a uniform.

    A matrix is (rows, columns), as in `m @ p`, or flat in OpenGL's order. A sampler takes a
    `Texture`, or the number of a texture unit. A uniform block takes its binding point.
    """

    def __init__(self, vertex: str, fragment: str) -> None:
        shaders = _compile(Stage.VERTEX, vertex), _compile(Stage.FRAGMENT, fragment)
        self.executable = executable = Executable(link_with(Features(), shaders), shaders)
        self._places = {
            name: executable.locations[location]
            for name, location in executable.location_names.items()
        }
        self._plain: dict[str, _Plain] = {}
        self.samplers: dict[int, str] = {}  # the names, by index in `Program.samplers`
        for name, place in self._places.items():
            type = place.uniform.type
            if isinstance(type, SamplerType):
                self.samplers[place.where.start] = name
            elif type.kind is not Kind.BOOL and not _is_array(name, place):
                pack = Struct(f"<{type.rows * type.columns}{_DTYPES[type.kind]}").pack
                self._plain[name] = place.where, pack, _shape(type)
        self._unset = dict(self.samplers)
        self._textures: tuple[Any, ...] = (None,) * len(executable.units)  # None reads a unit

    @classmethod
    def from_files(cls, vertex: str | os.PathLike[str], fragment: str | os.PathLike[str]) -> Self:
        return cls(*(Path(path).read_text(encoding="utf-8-sig") for path in (vertex, fragment)))

    @property
    def uniforms(self) -> dict[str, str]:
        """The GLSL type of each uniform that the shaders use."""
        uniforms = {place.uniform for place in self._places.values()}
        return {
            each.name: type_name(each.type) + (f"[{each.length}]" if each.length else "")
            for each in sorted(uniforms, key=lambda each: each.name)
        }

    def __contains__(self, name: str) -> bool:
        return name in self._places or name in self.executable.block_bindings

    def __setitem__(self, name: str, value: Any) -> None:
        if plain := self._plain.get(name):
            where, pack, shape = plain
            if value.__class__ is np.ndarray and value.shape == shape:
                items: Any = value.ravel("F").tolist()
            else:
                items = value if shape else (value,)
            try:
                self.executable.values[where] = pack(*items)
                return
            except (StructError, TypeError, OverflowError):
                pass  # the long way round says what is wrong
        if name in (blocks := self.executable.block_bindings):
            blocks[name] = whole_number(value, name, 0, MAX_BINDINGS - 1)
            return
        place = self._places.get(name)
        if place is None:
            listed = ", ".join(self.uniforms) or "none"
            raise ValueError(f"The shader uses no uniform `{name}`. It uses: {listed}.")
        type, start = place.uniform.type, place.where.start
        length = place.uniform.length if _is_array(name, place) else None
        if isinstance(type, Numeric):
            data = _words(name, type, length, value)
            self.executable.values[start : start + len(data)] = data
        elif length is None:
            self._set_samplers(name, type, start, [value])
        elif isinstance(value, list | tuple) and len(value) <= length:
            self._set_samplers(name, type, start, value)
        else:
            raise ValueError(f"`{name}` takes a list of up to {length} textures or units.")

    def _set_samplers(self, name: str, type: SamplerType, first: int, values: Any) -> None:
        units, textures = [], list(self._textures)
        for index, value in enumerate(values, first):
            if not isinstance(value, Texture):
                if not hasattr(value, "__index__") or isinstance(value, np.ndarray):
                    raise TypeError(f"`{name}` takes a glsim.Texture, or a texture unit's number.")
                unit, textures[index] = whole_number(value, name, 0, _LAST_UNIT), None
            elif type == _PLAIN_2D:
                unit, textures[index] = _LAST_UNIT, value.binding
            else:
                raise TypeError(
                    f"`{name}` is a {type_name(type)}, and a Texture is for a sampler2D. Bind a "
                    "texture with OpenGL, and give its unit's number."
                )
            units.append(unit)
        self.executable.set_units(first, units)
        self._textures = tuple(textures)
        for index in range(first, first + len(units)) if self._unset else ():
            self._unset.pop(index, None)

    def make_draw(self, state: State, executable: Executable, geometry: Geometry) -> Draw:
        """`executable` is this shader's, or a variant of it that has followed it."""
        if self._unset:
            name = next(iter(self._unset.values()))
            raise ValueError(f"The sampler `{name}` has no texture. Set `shader[{name!r}]`.")
        own = self._textures
        if None not in own:
            return make_draw(state, executable, geometry, own)
        draw = make_draw(state, executable, geometry)
        if not any(own):
            return draw
        pairs = zip(own, draw.textures, strict=True)
        return draw._replace(textures=tuple([texture or bound for texture, bound in pairs]))


def _compile(stage: Stage, source: str) -> CompiledShader:
    argument = stage.name.lower()
    if not isinstance(source, str):
        raise TypeError(f"`{argument}` must be GLSL as a str. For paths, use `Shader.from_files`.")
    try:
        return compile_shader(stage, source)
    except CompileError as error:
        error.add_note(f"This is in the {argument} shader.")
        raise


def _is_array(name: str, place: Location) -> bool:
    return place.uniform.length is not None and name == place.uniform.name


def _shape(type: Numeric) -> tuple[int, ...]:
    return tuple(side for side in (type.rows, type.columns) if side > 1)


def _words(name: str, type: Numeric, length: int | None, value: object) -> bytes:
    """An array may be given only its first elements."""
    array, wanted = numbers(value, name), _shape(type)
    is_short = length is None or (array.ndim > 0 and len(array) <= length)
    shape = array.shape if length is None else array.shape[1:]
    if not is_short or shape not in (wanted, (type.rows * type.columns,)):
        raise ValueError(
            f"`{name}` is a {type_name(type)}{f'[{length}]' if length else ''}, which has the "
            f"shape {(length, *wanted) if length else wanted}, but the value has {array.shape}."
        )
    if len(shape) == 2:
        array = array.swapaxes(-1, -2)
    if type.kind is Kind.BOOL:
        array = array != 0
    return fitted(array, np.dtype(_DTYPES[type.kind]), name).tobytes()
