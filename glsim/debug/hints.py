"""Why is it black? The classic mistakes that can be seen in the state of a draw."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from glsim.debug.bindings import samplers
from glsim.debug.draws import attribute_name
from glsim.debug.origins import Origin
from glsim.debug.watch import Observer
from glsim.debug.words import show, target_name
from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS as UNITS
from glsim.glsl.limits import MAX_VERTEX_ATTRIBS
from glsim.glsl.program import Numeric, TextureTarget
from glsim.pipeline.commands import Command, Draw
from glsim.state import vertex_arrays
from glsim.state.dispatch import Entry
from glsim.state.executable import RESERVED_PREFIXES, Executable, element_size
from glsim.state.machine import State
from glsim.state.sampling import Incomplete, complete_levels
from glsim.state.textures import Texture, slot_of

type Give = Callable[[object, Origin, str], None]  # a key, by which a hint is given only once
type Found = Iterator[tuple[object, str]]

_ARRAY_DRAW = re.compile(r"gl(Multi)?Draw(Arrays|Elements|RangeElements)")
ANY_DRAW = re.compile(f"{_ARRAY_DRAW.pattern}|glBegin|glRect|glCallList|glEvalMesh")
_CLIENT_STATES = {
    vertex_arrays.POSITION: "GL_VERTEX_ARRAY",
    vertex_arrays.NORMAL: "GL_NORMAL_ARRAY",
    vertex_arrays.COLOR: "GL_COLOR_ARRAY",
    vertex_arrays.SECONDARY_COLOR: "GL_SECONDARY_COLOR_ARRAY",
    vertex_arrays.FOG_COORDINATE: "GL_FOG_COORD_ARRAY",
} | {vertex_arrays.TEXTURE_COORDINATE + unit: "GL_TEXTURE_COORD_ARRAY" for unit in range(8)}


class Hints(Observer):
    def __init__(self, state: State, give: Give) -> None:
        self._state, self._give = state, give
        self._set_uniforms: set[tuple[Executable, str]] = set()
        self._set_attributes: set[int] = set()  # by glVertexAttrib
        self._enabled: set[tuple[int, int]] = set()  # ever, by vertex array and location
        self._call: tuple[Entry, tuple[Any, ...], Origin] | None = None

    def before_call(self, entry: Entry, arguments: tuple[Any, ...], origin: Origin) -> None:
        self._call = entry, arguments, origin

    def after_call(self, result: object, error: Exception | None) -> None:
        assert self._call
        (entry, arguments, origin), state, self._call = self._call, self._state, None
        if error is not None:
            return
        if entry.parameters[:1] == ("location",) and state.executable:
            if place := state.executable.locations.get(arguments[0]):
                self._set_uniforms.add((state.executable, _family(place.uniform.name)))
        elif entry.name.startswith("glVertexAttrib") and entry.listable:
            self._set_attributes.add(arguments[0])
        elif entry.name.startswith("glEnable"):
            array = state.vertex_array
            self._enabled |= {(array.name, at) for at, a in array.attributes.items() if a.enabled}
        elif _ARRAY_DRAW.match(entry.name):  # here, since without positions it may queue nothing
            for key, message in self._attributes():
                self._give(key, origin, message)

    def queued(self, command: Command, origin: Origin) -> None:
        if isinstance(command, Draw) and ANY_DRAW.match(origin.call):
            executable = self._state.executable
            found = self._program(executable) if executable else self._fixed_function()
            for key, message in found:
                self._give(key, origin, message)

    def _program(self, executable: Executable) -> Found:
        state, program = self._state, executable.program
        readers: dict[int, str] = {}
        for name, index in samplers(program):
            unit, target = executable.units[index], program.samplers[index].target
            texture = state.textures.sampled[slot_of(unit, target)]
            if not texture.name and not texture.levels:
                yield ("empty", executable, name), _empty(state, f"Sampler `{name}`", unit, target)
            else:
                yield from _incomplete(texture, f"Sampler `{name}` reads (0, 0, 0, 1)")
            first = readers.setdefault(unit, name)
            if first != name and unit == 0 and not self._is_set(executable, name):
                message = (
                    f"Sampler `{name}` was never set, so it reads unit 0, as `{first}` does. "
                    "Give it a unit with glUniform1i."
                )
                yield ("uniform", executable, _family(name)), message
        yield from self._uniforms(executable)

    def _uniforms(self, executable: Executable) -> Found:
        for uniform in executable.program.uniforms:
            name, start = uniform.name, 4 * uniform.offset
            if isinstance(uniform.type, Numeric) and not self._is_set(executable, name):
                end = start + element_size(uniform.type) * (uniform.length or 1)
                if any(executable.values[start:end]) or _has_initializer(executable, name):
                    self._set_uniforms.add((executable, _family(name)))  # or a display list did
                elif not name.startswith(RESERVED_PREFIXES):
                    message = (
                        f"Uniform `{name}` of program {show(self._state.program)} was never set, "
                        "so it is zero. Call glUniform while that program is in use."
                    )
                    yield ("uniform", executable, _family(name)), message

    def _is_set(self, executable: Executable, name: str) -> bool:
        return (executable, _family(name)) in self._set_uniforms

    def _fixed_function(self) -> Found:
        """Binding texture 0 on unit 0 is a common way to turn texturing off, and no mistake."""
        state = self._state
        for unit, target in state.fixed.switches.texture_units:
            texture = state.textures.sampled[slot_of(unit, target)]
            if texture.name or texture.levels:
                yield from _incomplete(texture, f"Texturing on unit {unit} is skipped")
            elif unit:
                yield ("empty", unit), _empty(state, "Fixed function", unit, target)

    def _attributes(self) -> Found:
        state, array = self._state, self._state.vertex_array
        program = state.executable and state.executable.program
        for location in program.locations if program else _CLIENT_STATES:
            attribute = array.attribute(location)
            if attribute.enabled or (array.name, location) in self._enabled:
                continue
            has_pointer = attribute.pointer.source is not None
            is_generic = location < MAX_VERTEX_ATTRIBS and location not in self._set_attributes
            if program and is_generic:
                name = f"`{attribute_name(program, location)}` (location {location})"
                cure = "Call glVertexAttribPointer and" if not has_pointer else "Call"
                cure += f" glEnableVertexAttribArray({location})"
            elif location in _CLIENT_STATES and (has_pointer or not (program or location)):
                name = _CLIENT_STATES[location]
                cure = f"Call glEnableClientState({name})"
            else:
                continue
            effect = (
                "every vertex has the same value" if program or location else "nothing is drawn"
            )
            message = f"Attribute {name} is not enabled, so {effect}. {cure}."
            yield ("attribute", program, location), message


def _family(name: str) -> str:
    """A program may leave the last elements of an array alone."""
    return re.sub(r"\[\d+\]", "", name)


def _has_initializer(executable: Executable, name: str) -> bool:
    root = re.split(r"[.\[]", name)[0]
    symbols = [shader.globals.get(root) for shader in executable.shaders]
    return any(symbol and symbol.initial is not None for symbol in symbols)


def _empty(state: State, reader: str, unit: int, target: TextureTarget) -> str:
    first = slot_of(0, target)
    bound = enumerate(state.textures.bound[first : first + UNITS])
    others = [f"texture {texture.name} is on unit {at}" for at, texture in bound if texture.name]
    return (
        f"{reader} reads texture unit {unit}, which has no {target_name(target)} texture"
        + (f" ({', '.join(others[:3])})" if others else "")
        + f". Did you forget glActiveTexture(GL_TEXTURE{unit}) before glBindTexture?"
    )


def _incomplete(texture: Texture, effect: str) -> Found:
    if texture.sampled_format:
        return
    try:
        complete_levels(texture)
    except Incomplete as reason:
        message = f"{effect}, because texture {texture.name} is incomplete: {reason}."
        parameters = texture.parameters
        if (parameters.base_level, 0) in texture.levels and parameters.min_filter.value[
            1
        ] is not None:
            message += (
                f" Its GL_TEXTURE_MIN_FILTER is {show(parameters.min_filter)}. "
                "Call glGenerateMipmap, or set it to GL_LINEAR."
            )
        yield ("incomplete", texture.name), message
