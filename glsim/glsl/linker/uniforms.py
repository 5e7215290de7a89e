"""The words and samplers of a program's uniforms.

The user's uniforms are active as a whole. Built-in state and the library's uniforms get words only
for the members that are read. So that an index can still reach them, an array of structs is laid
out member by member: every `lights[i].position`, then every `lights[i].colour`.
"""

import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from glsim.errors import Unsupported
from glsim.glsl import ir, limits
from glsim.glsl.diagnostics import LinkError
from glsim.glsl.ir import Operand, Value
from glsim.glsl.linker.std140 import lay_out
from glsim.glsl.linker.unit import Global, Unit, check_blocks, key_of
from glsim.glsl.lower.builder import Builder
from glsim.glsl.lower.places import Memory, Place
from glsim.glsl.program import Numeric, SamplerType, TextureTarget, Uniform, UniformBlock
from glsim.glsl.tree import Interface, Storage, Symbol
from glsim.glsl.types import Sampler, Type


@dataclass(slots=True, eq=False)
class _Leaf:
    """A uniform as the API sees it. Its `siblings` differ from it only in their subscripts."""

    name: str
    type: Type
    start: int
    siblings: "list[_Leaf]"
    offset: int = -1


def leaves(name: str, path: str, type_: Type, start: int) -> Iterator[tuple[str, str, Type, int]]:
    """Takes structs apart. Each part has a name, that without subscripts, a type and a start."""
    inner = type_.innermost
    if not inner.fields:
        yield name, path, type_, start
        return
    for i, prefix in enumerate([f"{name}[{i}]" for i in range(type_.length)] or [name]):
        for member, first in inner.members():
            first += start + i * inner.size
            yield from leaves(
                f"{prefix}.{member.name}", f"{path}.{member.name}", member.type, first
            )


class _Words(Memory):
    """A member or an instance of a block."""

    def __init__(self, type_: Type, address_of: Callable[[int], int]) -> None:
        self.size, self._kinds, self._address_of = type_.size, type_.kinds, address_of

    def read(self, builder: Builder, place: Place) -> list[Operand]:
        return [
            builder.read_uniform(self._kinds[slot], place.address(builder, slot, self._address_of))
            for slot in place.slots
        ]


class _Loose(Memory):
    """A uniform outside any block."""

    def __init__(self, space: "UniformSpace", variable: Global) -> None:
        type_ = variable.type
        if variable.first.builtin and type_.element and variable.indices:
            type_ = type_.element.array(variable.extent)
        self.size, self._kinds, self._space = type_.size, type_.kinds, space
        self._initial = variable.initial
        self.whole_is_active = not variable.name.startswith(("gl_", "__"))
        self.leaves: list[_Leaf] = []
        self._leaf_at: list[_Leaf] = []
        families: dict[str, list[_Leaf]] = {}
        for name, path, part, start in leaves(variable.name, "", type_, 0):
            leaf = _Leaf(name, part, start, families.setdefault(path, []))
            leaf.siblings.append(leaf)
            self.leaves.append(leaf)
            self._leaf_at += [leaf] * part.size
        for leaf in self.leaves:
            if self.whole_is_active or leaf.type.has_sampler:
                self._address_of(leaf.start)

    def _address_of(self, slot: int) -> int:
        leaf, space = self._leaf_at[slot], self._space
        for sibling in leaf.siblings if leaf.offset < 0 else ():
            size = sibling.type.size
            if sampler := sibling.type.innermost.sampler:
                sibling.offset = len(space.samplers)
                space.samplers += [sampler] * size
            else:
                sibling.offset = len(space.words)
                initial = (self._initial or ())[sibling.start : sibling.start + size]
                space.words += [value.bits for value in initial] or [0] * size
        return leaf.offset + slot - leaf.start

    def read(self, builder: Builder, place: Place) -> list[Operand]:
        values = []
        for slot in place.slots:
            leaf, value = self._leaf_at[slot], place.address(builder, slot, self._address_of)
            if not leaf.type.has_sampler:
                value = builder.read_uniform(self._kinds[slot], value)
                self._space.reads[value] = leaf.siblings if place.terms else [leaf]
            values.append(value)
        return values


class UniformSpace:
    def __init__(self, units: Sequence[Unit]) -> None:
        self.words: list[int] = []
        self.samplers: list[Sampler] = []
        self.reads: dict[Value, list[_Leaf]] = {}
        self.blocks: list[UniformBlock] = []
        self._units = units
        self._variables: dict[str, Global] = {}
        self._interfaces: dict[str, Interface] = {}
        self._loose: dict[str, _Loose] = {}
        for unit in units:
            self._add(unit)
        for key, variable in self._variables.items():
            if (variable.used or variable.initial) and not variable.first.block:
                self._loose[key] = _Loose(self, variable)
        self._layouts = {
            name: lay_out(block.type, f"{name}." if block.instance else "")
            for name, block in self._interfaces.items()
        }
        self._block_starts: dict[str, int] = {}
        self.place_blocks()

    def _add(self, unit: Unit) -> None:
        for (storage, name), block in unit.blocks.items():
            if storage is Storage.UNIFORM:
                check_blocks(self._interfaces.setdefault(name, block), block)
        own: list[tuple[str, str, Type, int]] = []
        for variable in unit.of(Storage.UNIFORM):
            shared = self._variables.setdefault(key_of(variable.first), Global())
            for symbol in variable.symbols:
                shared.add(symbol)
            shared.used |= variable.used
            if variable.used and not variable.first.block and not variable.library:
                own += leaves("", "", variable.type, 0) if not variable.first.builtin else ()
        samplers = sum(type_.size for _, _, type_, _ in own if type_.has_sampler)
        components = sum(type_.size for _, _, type_, _ in own) - samplers
        blocks = sum(block.length or 1 for block in _used_blocks(unit).values())
        for what, count, limit in (
            ("samplers", samplers, limits.MAX_TEXTURE_IMAGE_UNITS),
            ("uniform components", components, limits.MAX_UNIFORM_COMPONENTS),
            ("uniform blocks", blocks, limits.MAX_UNIFORM_BLOCKS),
        ):
            if count > limit:
                raise LinkError(f"the {unit.name} uses {count} {what}, and the limit is {limit}")

    def place_blocks(self) -> bool:
        """Puts the blocks after the words so far, and tells whether any that is read has moved."""
        before, self.blocks, offset = self.blocks, [], len(self.words)
        for name, block in self._interfaces.items():
            layout = self._layouts[name]
            if 4 * layout.size > limits.MAX_UNIFORM_BLOCK_SIZE:
                raise LinkError(f"the block `{name}` is over {limits.MAX_UNIFORM_BLOCK_SIZE} bytes")
            stages = frozenset(unit.stage for unit in self._units if name in _used_blocks(unit))
            members = tuple(layout.members)
            self._block_starts[name] = offset
            for label in [f"{name}[{i}]" for i in range(block.length or 0)] or [name]:
                self.blocks.append(UniformBlock(label, offset, 4 * layout.size, members, stages))
                offset += layout.size if stages else 0
        return self.blocks != before and any(block.stages for block in self.blocks)

    def memory(self, symbol: Symbol) -> Memory:
        block = symbol.block
        if not block:
            if symbol.name not in self._loose:
                self._loose[symbol.name] = _Loose(self, Global([symbol]))
            return self._loose[symbol.name]
        layout, base = self._layouts[block.type.name], self._block_starts[block.type.name]
        starts = {member.name: start for member, start in block.type.members()}
        first = 0 if block.instance else starts[symbol.name]

        def address_of(slot: int) -> int:
            element, scalar = divmod(first + slot, len(layout.words))
            return base + element * layout.size + layout.words[scalar]

        return _Words(symbol.type, address_of)

    def initial_bytes(self) -> bytes:
        in_blocks = sum(block.size for block in self.blocks if block.stages)
        return struct.pack(f"<{len(self.words)}I", *self.words) + bytes(in_blocks)

    def active(self, shaders: Sequence[ir.Shader]) -> tuple[Uniform, ...]:
        read = {
            leaf
            for shader in shaders
            for instruction in ir.walk(shader.body)
            if isinstance(instruction, ir.ReadUniform)
            for leaf in self.reads.get(instruction.result, ())
        }
        return tuple(
            Uniform(
                leaf.name, _api_type(leaf.type.innermost), leaf.type.length or None, leaf.offset
            )
            for memory in self._loose.values()
            for leaf in memory.leaves
            if memory.whole_is_active or leaf in read or leaf.type.has_sampler
        )


def _used_blocks(unit: Unit) -> dict[str, Interface]:
    blocks = [variable.first.block for variable in unit.of(Storage.UNIFORM) if variable.used]
    return {block.type.name: block for block in blocks if block}


def sampler_type(sampler: Sampler) -> SamplerType:
    if sampler.shape not in TextureTarget:
        raise Unsupported(f"glsim cannot read from a sampler{sampler.shape}.")
    return SamplerType(TextureTarget(sampler.shape), sampler.kind, sampler.shadow)


def _api_type(type_: Type) -> Numeric | SamplerType:
    if type_.sampler:
        return sampler_type(type_.sampler)
    return Numeric(type_.kinds[0], type_.rows, type_.columns)
