"""Puts a difference between two snapshots into words: `array buffer: 0 → 3`.

A change is named for its path in the state, so new state needs nothing here. The tables only
improve on names that would be obscure.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from glsim.debug.bindings import samplers
from glsim.debug.draws import uniform_values
from glsim.debug.snapshots import Path, fields_of, is_named, same
from glsim.debug.words import counted, show, sized, spaced, target_name
from glsim.gl.checks import enum_name
from glsim.glsl.limits import BUILTIN_ATTRIBUTE_LOCATIONS
from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS as UNITS
from glsim.glsl.program import Numeric
from glsim.glsl.tree import CompiledShader
from glsim.matrices import IDENTITY
from glsim.pipeline.geometry import Conversion
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Buffer, Image, Target
from glsim.state.buffers import BufferObject, ClientMemory
from glsim.state.executable import RESERVED_PREFIXES, Executable
from glsim.state.fixed import materials
from glsim.state.framebuffers.attachments import Attachment
from glsim.state.framebuffers.default import DefaultFramebuffer
from glsim.state.framebuffers.objects import FramebufferObject
from glsim.state.programs import ProgramObject, ShaderObject
from glsim.state.texture_parameters import SamplerObject
from glsim.state.textures import Level, Texture
from glsim.state.vertex_arrays import CurrentValues, VertexArrayObject


class Change(NamedTuple):
    what: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.what}: {self.old} → {self.new}"


NOUNS = {
    BufferObject: "buffer",
    FramebufferObject: "framebuffer",
    ProgramObject: "program",
    SamplerObject: "sampler",
    ShaderObject: "shader",
    Texture: "texture",
    VertexArrayObject: "vertex array",
}

_ATTRIBUTES = {
    location: spaced(re.sub(r"(?<=[a-z])(?=[A-Z\d])", "_", re.sub("^gl_|^__|_in$", "", name)))
    for name, location in BUILTIN_ATTRIBUTE_LOCATIONS.items()
} | {
    location: f"{'back' if index // 5 else 'front'} {spaced(materials.Property(index % 5).name)}"
    for index, location in enumerate(materials.LOCATIONS)
}
_ENUM_FIELDS = ("access", "error", "target", "type", "usage")  # that hold GL's own numbers

# Applied in turn to a path, with its parts joined by spaces.
_RENAMES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"^(dynamic|raster|objects|fixed|immediate|pixels) (switches )?": "",
        r"^depth stencil (front|back)": r"stencil \1",
        r"^depth stencil (depth|stencil)": r"\1",
        r"^depth stencil compare": "depth function",
        r"^blend (color mask|logic op)": r"\1",
        r"^default framebuffer ": "",
        r" attachments ": " ",
        r"^textures samplers": "sampler of unit",
        r"^textures active": "active texture unit",
        r" (parameters|pointer) ": " ",
        r"^texture stacks (\d+)": r"texture \1 stack",
        r" stack top$": " matrix",
        r" stack below$": " stack",
        r"(light|clip plane|level)s (\d)": r"\1 \2",
        r"^environments": "texture environment",
        r"^texgens": "texgen",
        r"^flat$": "flat shading",
        r"^targets$": "enabled texture targets",
        r"^ambient$": "light model ambient",
        r"^raster (window)?": "raster position ",
        r"^lists steps": "display list",
        r"^recording$": "display list being compiled",
        r"^capture$": "render mode",
    }.items()
]


def explain(path: Path, old: Any, new: Any) -> Iterator[Change]:
    """The smallest parts that differ."""
    special = _SPECIAL.get(" ".join(map(str, path[1:])))
    if special:
        yield from special(path[0], old, new)
    elif isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in _changed_keys(old, new):
            value = new.get(key)
            default = type(value)() if _has_defaults(value) else None
            yield from explain((*path, key), old.get(key, default), value)
    elif type(old) is type(new) and _has_parts(new):
        for field in fields_of(new):
            yield from explain((*path, field), getattr(old, field), getattr(new, field))
    elif same(old, new):
        return
    elif type(old) is type(new) is tuple and len(old) == len(new) and isinstance(new[0], tuple):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from explain((*path, index), *pair)
    elif type(old) is type(new) is int and path[-1] in _ENUM_FIELDS:
        yield Change(name_of(path), enum_name(old), enum_name(new))
    elif type(old) is type(new) is int and str(path[-1]).endswith(("mask", "pattern")):
        yield Change(name_of(path), hex(old), hex(new))
    else:
        before, after = show_state(old, new), show_state(new, old)
        yield Change(name_of(path), before, after + ", changed" * (before == after))


def name_of(path: Path) -> str:
    root, *parts = path
    words = [object_name(root)] if is_named(root) else []
    if parts[:1] == ["attributes"] and len(parts) > 1:
        parts[:2] = [attribute_noun(parts[1], "array")]
    for part in parts:
        if isinstance(part, tuple):  # a texture's level and face
            words.append(f"{part[0]} face {part[1]}" if part[1] else str(part[0]))
        elif isinstance(part, int) and not is_named(root) and "lists" not in parts:
            words.append(spaced(enum_name(part)))
        else:
            words.append(spaced(part.name if isinstance(part, Enum) else str(part)))
    name = " ".join(words)
    for pattern, replacement in _RENAMES:
        name = pattern.sub(replacement, name)
    return name.strip()


def object_name(item: Any) -> str:
    return f"{NOUNS.get(type(item)) or spaced(type(item).__name__)} {item.name}"


def attribute_noun(location: int, suffix: str = "") -> str:
    if location and location in _ATTRIBUTES:
        return f"{_ATTRIBUTES[location]} {suffix}".strip()
    return f"attribute {location}"


def show_state(value: Any, other: Any = None) -> str:
    """`other` is the value before or after it."""
    match value:
        case None if is_named(other):
            return "0"
        case Buffer():
            return counted(len(value.initial), "byte")
        case Level():
            samples = f", {value.samples} samples" * (value.samples > 1)
            return f"{sized(*value.size)} GL_{value.format.name}{samples}"
        case DefaultFramebuffer():
            return "0"
        case Attachment():
            layer = "every layer" if value.layer is None else f"layer {value.layer}"
            return f"{layer} of " * (value.layer != 0) + str(value)
        case Image() | Target():
            return sized(value.width, value.height)
        case Executable():
            return "linked"
        case CompiledShader():
            return "yes"
        case Conversion():
            return spaced(value.name)
        case ClientMemory():
            return "client memory"
        case str():
            return counted(len(value.splitlines()), "line")
        case set() | frozenset():
            return show(sorted(enum_name(x) if isinstance(x, int) else show(x) for x in value))
        case list() if other is None or not all(
            is_named(x) or type(x) is int for x in value + other
        ):
            return counted(len(value), "item")
        case tuple() if value == IDENTITY:
            return "identity"
    return show(value)


def _has_parts(value: object) -> bool:
    is_whole = isinstance(
        value, Rect | Level | Buffer | Image | Target | CompiledShader | Attachment | Enum
    )
    is_record = hasattr(value, "_fields") or hasattr(value, "__dataclass_fields__")
    return is_record and not is_whole and not is_named(value)


def _has_defaults(value: object) -> bool:
    return len(getattr(value, "_field_defaults", ())) == len(getattr(value, "_fields", "?"))


def _changed_keys(old: Mapping[Any, Any], new: Mapping[Any, Any]) -> list[Any]:
    return [k for k in dict.fromkeys(chain(old, new)) if not same(old.get(k), new.get(k))]


def _current_values(_: Any, old: dict[int, bytes], new: dict[int, bytes]) -> Iterator[Change]:
    for location in _changed_keys(old, new):
        pair = [values.get(location) or CurrentValues()[location] for values in (old, new)]
        if pair[0] != pair[1]:
            name = attribute_noun(location)
            name = f"{name} material" if location in materials.LOCATIONS else f"current {name}"
            yield Change(name, *(show(np.frombuffer(value, np.float32)) for value in pair))


def _raster_values(root: Any, old: Any, new: Any) -> Iterator[Change]:
    for change in _current_values(root, dict(old), dict(new)):
        yield change._replace(what=change.what.replace("current", "raster"))


def _bound_buffers(_: Any, old: dict[int, Any], new: dict[int, Any]) -> Iterator[Change]:
    for target in _changed_keys(old, new):
        names = (show(each.get(target) or 0) for each in (old, new))
        yield Change(spaced(enum_name(target)), *names)


def _bound_textures(_: Any, old: list[Texture], new: list[Texture]) -> Iterator[Change]:
    for slot, (before, after) in enumerate(zip(old, new, strict=True)):
        if before is not after:
            name = f"{target_name(after.target)} texture of unit {slot % UNITS}"
            yield Change(name, show(before), show(after))


def _enum_values(_: Any, old: dict[int, int], new: dict[int, int]) -> Iterator[Change]:
    for key in _changed_keys(old, new):
        pair = [each.get(key, "default") for each in (old, new)]
        values = (enum_name(value) if type(value) is int else show(value) for value in pair)
        yield Change(spaced(enum_name(key)), *values)


def _uniforms(program: Any, old: bytearray, new: bytearray) -> Iterator[Change]:
    for uniform in program.executable.program.uniforms:
        type, start = uniform.type, 4 * uniform.offset
        if isinstance(type, Numeric) and not uniform.name.startswith(RESERVED_PREFIXES):
            where = slice(start, start + 4 * type.rows * type.columns * (uniform.length or 1))
            if old[where] != new[where]:
                pairs = zip(uniform_values(uniform, old), uniform_values(uniform, new), strict=True)
                for (name, before), (_, after) in pairs:
                    if before.tobytes() != after.tobytes():
                        yield Change(f"uniform {name}", show(before), show(after))


def _samplers(program: Any, old: list[int], new: list[int]) -> Iterator[Change]:
    for name, index in samplers(program.executable.program):
        if old[index] != new[index]:
            yield Change(f"uniform {name}", f"unit {old[index]}", f"unit {new[index]}")


_SPECIAL: dict[str, Callable[[Any, Any, Any], Iterator[Change]]] = {
    "buffers": _bound_buffers,
    "current_values": _current_values,
    "executable units": _samplers,
    "executable values": _uniforms,
    "hints": _enum_values,
    "pixels raster attributes": _raster_values,
    "switches": _enum_values,
    "textures bound": _bound_textures,
}
