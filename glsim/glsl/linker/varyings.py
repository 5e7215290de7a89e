"""Matches a fragment shader's inputs with a vertex shader's outputs."""

from collections.abc import Iterator
from dataclasses import dataclass

from glsim.glsl.diagnostics import LinkError
from glsim.glsl.linker.unit import Global, Unit, check_blocks
from glsim.glsl.program import Interpolation
from glsim.glsl.tree import Storage
from glsim.glsl.types import Type, same_type

_FRONT_COLORS = {"gl_Color": "gl_FrontColor", "gl_SecondaryColor": "gl_FrontSecondaryColor"}
_AT_CENTROID = {
    Interpolation.SMOOTH: Interpolation.SMOOTH_CENTROID,
    Interpolation.NOPERSPECTIVE: Interpolation.NOPERSPECTIVE_CENTROID,
    Interpolation.FLAT: Interpolation.FLAT,
}


@dataclass(frozen=True, slots=True)
class Varying:
    """A variable, or one member of a block, from scalar `start` of `variable`."""

    name: str
    type: Type
    variable: Global
    start: int
    interpolation: Interpolation | None
    centroid: bool


@dataclass(frozen=True, slots=True)
class Component:
    """One scalar of a fragment input. With no `source`, it reads zero."""

    source: Global | None
    slot: int
    interpolation: Interpolation


def _varyings(variable: Global) -> Iterator[Varying]:
    symbol, type_ = variable.first, variable.type
    block = None if symbol.builtin else symbol.block
    if not block or not block.instance:
        name = f"{block.type}.{symbol.name}" if block else symbol.name
        name = _FRONT_COLORS.get(name, name)
        yield Varying(name, type_, variable, 0, symbol.interpolation, symbol.centroid)
        return
    for i in range(type_.length or 1):
        for member, start in block.type.members():
            name = f"{block.type}{f'[{i}]' if i else ''}.{member.name}"
            start += i * block.type.size
            yield Varying(name, member.type, variable, start, member.interpolation, member.centroid)


class Matcher:
    def __init__(self, vertex: Unit, fragment: Unit) -> None:
        self._vertex = vertex
        self._outputs = {v.name: v for out in vertex.of(Storage.OUTPUT) for v in _varyings(out)}
        for (storage, name), block in fragment.blocks.items():
            if storage is Storage.INPUT and (other := vertex.blocks.get((Storage.OUTPUT, name))):
                check_blocks(block, other)
        # The library's view of the back colours is interpolated as the user's colours are.
        self._color_modes = {
            front.replace("Front", side): fragment.globals[name].first.interpolation
            for name, front in _FRONT_COLORS.items()
            for side in ("Front", "Back")
            if name in fragment.globals
        }
        self._check_colors(fragment)
        for variable in fragment.of(Storage.INPUT):
            if not variable.first.builtin:
                for varying in _varyings(variable):
                    self._check(varying)

    def _check(self, wanted: Varying) -> None:
        name, given = wanted.name, self._outputs.get(wanted.name)
        if not given:
            if wanted.variable.used and self._vertex.user_shaders and not wanted.variable.library:
                raise LinkError(
                    f"the fragment shader reads `{name}`, which no vertex shader declares"
                )
            return
        if not same_type(given.type, wanted.type):
            raise LinkError(
                f"`{name}` is a {given.type} in the vertex shader, "
                f"and a {wanted.type} in the fragment shader"
            )
        modes = [v.interpolation or Interpolation.SMOOTH for v in (given, wanted)]
        if modes[0] is not modes[1]:
            raise LinkError(
                f"`{name}` is {modes[0].name.lower()} in the vertex shader, "
                f"and {modes[1].name.lower()} in the fragment shader"
            )
        shaders = self._vertex.user_shaders
        invariant = given.variable.first.invariant or any(s.all_invariant for s in shaders)
        if wanted.variable.first.invariant and not invariant:
            raise LinkError(f"`{name}` is invariant in the fragment shader alone")
        old = shaders and all(shader.version in (110, 120) for shader in shaders)
        unwritten = name not in self._vertex.user_writes and not given.variable.library
        if old and wanted.variable.used and unwritten:
            raise LinkError(f"the fragment shader reads `{name}`, which is never written")

    def _check_colors(self, fragment: Unit) -> None:
        """Built-in colours that both of the user's stages use must be qualified alike."""
        read = frozenset[str]().union(*[shader.uses for shader in fragment.user_shaders])
        for name, front in _FRONT_COLORS.items():
            for output in (front, front.replace("Front", "Back")):
                both = name in read and output in self._vertex.user_writes
                if both and self._outputs[output].interpolation is not self._color_modes[output]:
                    raise LinkError(f"{output} and {name} differ in their interpolation")

    def components(self, variable: Global) -> Iterator[Component]:
        for wanted in _varyings(variable):
            given = self._outputs.get(wanted.name)
            source = given.variable if given and given.variable.used else None
            mode = wanted.interpolation or self._color_modes.get(wanted.name)
            mode = mode or (given and given.interpolation) or Interpolation.SMOOTH
            mode = _AT_CENTROID[mode] if wanted.centroid else mode
            for i in range(wanted.type.size):
                slot = given.start + i if given else 0
                yield Component(source, slot, mode)
