"""Matches a fragment shader's inputs with a vertex shader's outputs."""

from collections.abc import Iterator
from dataclasses import dataclass

from glsim.glsl.diagnostics import LinkError
from glsim.glsl.linker.unit import Global, Unit, check_blocks
from glsim.glsl.program import Interpolation
from glsim.glsl.tree import Storage
from glsim.glsl.types import Type, same_type

_FRONT_COLORS = {"gl_Color": "gl_FrontColor", "gl_SecondaryColor": "gl_FrontSecondaryColor"}


@dataclass(frozen=True, slots=True)
class Varying:
    """A variable, or one member of a block, from scalar `start` of `variable`."""

    name: str
    type: Type
    variable: Global
    start: int
    interpolation: Interpolation | None


@dataclass(frozen=True, slots=True)
class Component:
    """One scalar of a fragment input. With no `source`, it reads zero."""

    source: Global | None
    slot: int
    interpolation: Interpolation
    centroid: bool


def _varyings(variable: Global) -> Iterator[Varying]:
    symbol, type_ = variable.first, variable.type
    block = None if symbol.builtin else symbol.block
    if not block or not block.instance:
        name = f"{block.type}.{symbol.name}" if block else symbol.name
        yield Varying(_FRONT_COLORS.get(name, name), type_, variable, 0, symbol.interpolation)
        return
    for i in range(type_.length or 1):
        for member, start in block.type.members():
            name = f"{block.type}{f'[{i}]' if i else ''}.{member.name}"
            start += i * block.type.size
            yield Varying(name, member.type, variable, start, member.interpolation)


class Matcher:
    def __init__(self, vertex: Unit, fragment: Unit) -> None:
        self._fixed_vertex = not vertex.user_shaders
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
        for variable in fragment.of(Storage.INPUT):
            if not variable.first.builtin:
                for varying in _varyings(variable):
                    self._check(varying)

    def _check(self, wanted: Varying) -> None:
        name, given = wanted.name, self._outputs.get(wanted.name)
        if not given:
            if wanted.variable.used and not (self._fixed_vertex or wanted.variable.library):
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
        if wanted.variable.first.invariant and not given.variable.first.invariant:
            raise LinkError(f"`{name}` is invariant in the fragment shader alone")

    def components(self, variable: Global) -> Iterator[Component]:
        for wanted in _varyings(variable):
            given = self._outputs.get(wanted.name)
            source = given.variable if given and given.variable.used else None
            mode = wanted.interpolation or self._color_modes.get(wanted.name)
            mode = mode or (given and given.interpolation) or Interpolation.SMOOTH
            for i in range(wanted.type.size):
                slot = given.start + i if given else 0
                yield Component(source, slot, mode, variable.first.centroid)
