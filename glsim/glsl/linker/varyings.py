"""Matches a stage's inputs with the outputs of the stage before it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from glsim.glsl.check.variables import SIZED_BY_SHADER
from glsim.glsl.diagnostics import LinkError
from glsim.glsl.ir import Kind
from glsim.glsl.linker.unit import Global, Unit, check_blocks
from glsim.glsl.program import Interpolation
from glsim.glsl.tree import Interface, Storage
from glsim.glsl.types import Type, same_type, struct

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
    declared: Type  # without the room that is kept in an array that the shaders size
    variable: Global
    start: int
    interpolation: Interpolation | None
    centroid: bool


@dataclass(frozen=True, slots=True)
class Component:
    """One scalar of an input. With no `source`, it reads zero."""

    source: Global | None
    slot: int
    interpolation: Interpolation


class Row:
    """The words of a vertex that passes through the host: its position, and what is asked for."""

    def __init__(self, writer: Unit) -> None:
        position = writer.globals.get("gl_Position")
        self._words = {(position, axis): axis for axis in range(4)}
        self.kinds = [Kind.FLOAT] * 4
        self.varyings: list[Component] = []

    def __len__(self) -> int:
        return len(self.kinds)

    def word(self, source: Global, slot: int) -> int:
        if (source, slot) not in self._words:
            self._words[source, slot] = len(self)
            self.kinds.append(source.type.kinds[slot])
            self.varyings.append(Component(source, slot, Interpolation.FLAT))
        return self._words[source, slot]


def varyings_of(variable: Global, per_corner: bool = False) -> Iterator[Varying]:
    """Of an array over a primitive's corners, they are those of one element."""
    symbol = variable.first
    type_ = variable.type.innermost if per_corner else variable.type
    block = None if symbol.builtin else symbol.block
    if symbol.name == "gl_in":
        prefixes = [""]
    elif block and block.instance:
        prefixes = [f"{block.type}{f'[{i}]' if i else ''}." for i in range(type_.length or 1)]
    else:
        name = f"{block.type}.{symbol.name}" if block else symbol.name
        name, declared = _FRONT_COLORS.get(name, name), type_
        if name in SIZED_BY_SHADER:
            lengths = [each.type.length for each in variable.symbols]
            declared = type_.innermost.array(max(*lengths, variable.extent, 1))
        yield Varying(name, type_, declared, variable, 0, symbol.interpolation, symbol.centroid)
        return
    for i, prefix in enumerate(prefixes):
        for number, (member, start) in enumerate(type_.innermost.members()):
            declared = member.type
            if declared.is_unsized:
                copies = [each.type.innermost.fields[number].type for each in variable.symbols]
                declared = declared.innermost.array(max(1, *[each.extent for each in copies]))
            name, start = prefix + member.name, start + i * type_.innermost.size
            qualifiers = member.interpolation, member.centroid
            yield Varying(name, member.type, declared, variable, start, *qualifiers)


def _sizes_taken(block: Interface, other: Interface) -> Interface:
    """A member with no size fits any. The sizes that they end up with are compared later."""
    sized = {each.name: each.type for each in other.type.fields if each.type.length}
    fields = [
        replace(each, type=sized.get(each.name, each.type)) if each.type.is_unsized else each
        for each in block.type.fields
    ]
    return replace(block, type=struct(block.type.name, fields))


class Matcher:
    def __init__(self, writer: Unit, reader: Unit) -> None:
        self.writer, self._reader = writer, reader
        self._per_corner = reader.is_per_corner(Storage.INPUT)
        self._outputs = {v.name: v for out in writer.of(Storage.OUTPUT) for v in varyings_of(out)}
        self._check_blocks()
        # The library's view of the back colours is interpolated as the user's colours are.
        self._color_modes = {
            front.replace("Front", side): reader.globals[name].first.interpolation
            for name, front in _FRONT_COLORS.items()
            for side in ("Front", "Back")
            if name in reader.globals
        }
        self._check_colors(reader)
        for variable in reader.of(Storage.INPUT):
            if not variable.first.builtin and variable.name != "gl_in":
                for varying in varyings_of(variable, self._per_corner):
                    self._check(varying)

    def _check_blocks(self) -> None:
        writer, reader = self.writer, self._reader
        for (storage, name), block in reader.blocks.items():
            if storage is Storage.INPUT and (other := writer.blocks.get((Storage.OUTPUT, name))):
                check_blocks(
                    _sizes_taken(block, other),
                    _sizes_taken(other, block),
                    lengths=not self._per_corner,
                )
                if self._per_corner and other.length is not None:
                    raise LinkError(f"the block `{name}` cannot be an array in the {writer.name}")
        if len(writer.per_vertex(Storage.OUTPUT) | reader.per_vertex(Storage.INPUT)) > 1:
            raise LinkError(
                f"the {writer.name} and the {reader.name} must redeclare gl_PerVertex alike"
            )

    def _check(self, wanted: Varying) -> None:
        name, given = wanted.name, self._outputs.get(wanted.name)
        writer, reader = self.writer.name, self._reader.name
        if not given:
            if wanted.variable.used and self.writer.user_shaders and not wanted.variable.library:
                raise LinkError(f"the {reader} reads `{name}`, which no {writer} declares")
            return
        if not same_type(given.declared, wanted.declared):
            raise LinkError(
                f"`{name}` is a {given.declared} in the {writer}, "
                f"and a {wanted.declared} in the {reader}"
            )
        modes = [v.interpolation or Interpolation.SMOOTH for v in (given, wanted)]
        if modes[0] is not modes[1]:
            raise LinkError(
                f"`{name}` is {modes[0].name.lower()} in the {writer}, "
                f"and {modes[1].name.lower()} in the {reader}"
            )
        shaders = self.writer.user_shaders
        invariant = given.variable.first.invariant or any(s.all_invariant for s in shaders)
        if wanted.variable.first.invariant and not invariant:
            raise LinkError(f"`{name}` is invariant in the {reader} alone")
        may_say = all(shader.version != 300 for shader in shaders)  # of an input
        if given.variable.first.invariant and not wanted.variable.first.invariant and may_say:
            raise LinkError(f"`{name}` is invariant in the {writer} alone")
        old = shaders and all(shader.version in (110, 120) for shader in shaders)
        unwritten = name not in self.writer.user_writes and not given.variable.library
        if old and wanted.variable.used and unwritten:
            raise LinkError(f"the {reader} reads `{name}`, which is never written")

    def _check_colors(self, fragment: Unit) -> None:
        """Built-in colours that both of the user's stages use must be qualified alike."""
        read = frozenset[str]().union(*[shader.uses for shader in fragment.user_shaders])
        for name, front in _FRONT_COLORS.items():
            for output in (front, front.replace("Front", "Back")):
                both = name in read and output in self.writer.user_writes
                if both and self._outputs[output].interpolation is not self._color_modes[output]:
                    raise LinkError(f"{output} and {name} differ in their interpolation")

    def components(self, variable: Global) -> Iterator[Component]:
        for wanted in varyings_of(variable, self._per_corner):
            given = self._outputs.get(wanted.name)
            source = given.variable if given and given.variable.used else None
            mode = wanted.interpolation or self._color_modes.get(wanted.name)
            mode = mode or (given and given.interpolation) or Interpolation.SMOOTH
            mode = _AT_CENTROID[mode] if wanted.centroid else mode
            mode = Interpolation.FLAT if wanted.name == "gl_PrimitiveID" else mode
            for i in range(wanted.type.size):
                if given and i < given.type.size:
                    yield Component(source, given.start + i, mode)
                else:
                    yield Component(None, 0, mode)
