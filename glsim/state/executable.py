"""A linked program, with the values of its uniforms."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from glsim.errors import InvalidOperation
from glsim.glsl import CompiledShader
from glsim.glsl.ir import Kind
from glsim.glsl.program import Numeric, Program, SamplerType, TextureTarget, Uniform
from glsim.pipeline.state import PipelineState
from glsim.state.textures import Reading, slot_of
from glsim.state.uniform_blocks import read_block

RESERVED_PREFIXES = ("gl_", "__")

type Pack = Callable[[Any], bytes]


@dataclass(frozen=True, slots=True)
class Location:
    """One element of a uniform."""

    uniform: Uniform
    element: int
    signature: str  # equal to that of the glUniform* that can copy its bytes as they are
    where: slice  # in `Executable.values`, or for a sampler in `Executable.units`


@dataclass(slots=True, eq=False)
class Feed:
    """The uniforms that come from one piece of state, and that piece at the last draw."""

    source: Callable[[Any], object]  # takes the State
    rows: list[tuple[Pack, slice, int]] = field(default_factory=list)  # with the place and size
    last: object = field(default_factory=object)


def signature_of(type: Numeric | SamplerType) -> str:
    if isinstance(type, SamplerType):
        return "sampler"
    return f"{type.kind.value} {type.columns}x{type.rows}"


def element_size(type: Numeric | SamplerType) -> int:
    return 1 if isinstance(type, SamplerType) else 4 * type.rows * type.columns


def _place(uniform: Uniform) -> slice:
    start = uniform.offset * (1 if isinstance(uniform.type, SamplerType) else 4)
    return slice(start, start + element_size(uniform.type) * (uniform.length or 1))


class Executable:
    """`shaders` are the user's. A user's program keeps the variants that fixed function wraps
    around them. A variant has no uniform values of its own: it follows that program's."""

    def __init__(self, program: Program, shaders: tuple[CompiledShader, ...] = ()) -> None:
        self.program = program
        self.shaders = shaders
        self.variants: dict[object, Executable] = {}
        self.writes_point_size: bool | None = None  # overrides GL_PROGRAM_POINT_SIZE
        self.values = bytearray(program.initial_uniforms)
        self.units = [0] * len(program.samplers)
        self.texture_slots: list[int] | None = None  # derived from `units`
        self.pipelines: dict[tuple[object, ...], PipelineState] = {}
        self.locations: dict[int, Location] = {}
        self.location_names: dict[str, int] = {}
        self.library_samplers: dict[str, int] = {}  # glsim's own, by index in `units`
        self.builtins: list[tuple[str, slice, int]] = []  # with the place and the array's length
        self.feeds: list[Feed] | None = None  # derived from `builtins`
        self._copies: tuple[list[tuple[slice, slice]], list[tuple[int, slice]]] | None = None
        for uniform in program.uniforms:
            self._add(uniform)
        self.block_bindings = {block.name: 0 for block in program.blocks}
        is_modern, own = any(s.version >= 130 for s in shaders), self.library_samplers.values()
        self.reads = tuple(
            Reading(s.shadow, s.kind is not Kind.FLOAT, s.shadow and is_modern and n not in own)
            for n, s in enumerate(program.samplers)
        )

    def block_feeds(self) -> list[Feed]:
        return [
            Feed(
                partial(read_block, block, self.block_bindings),
                [(bytes, slice(4 * block.offset, 4 * block.offset + block.size), block.size)],
            )
            for block in self.program.blocks
            if block.stages
        ]

    def _add(self, uniform: Uniform) -> None:
        size, length, whole = element_size(uniform.type), uniform.length or 1, _place(uniform)
        if uniform.name.startswith(RESERVED_PREFIXES):
            if isinstance(uniform.type, Numeric):
                self.builtins.append((uniform.name, whole, length))
            else:
                self.library_samplers[uniform.name] = whole.start
            return
        self.location_names[uniform.name] = len(self.locations)
        signature = signature_of(uniform.type)
        for element in range(length):
            if uniform.length is not None:
                self.location_names[f"{uniform.name}[{element}]"] = len(self.locations)
            where = slice(whole.start + element * size, whole.start + (element + 1) * size)
            self.locations[len(self.locations)] = Location(uniform, element, signature, where)

    def follow(self, user: "Executable") -> None:
        """Takes the uniform values of the program that this is a variant of."""
        if self._copies is None:
            self._copies = self._find_copies(user)
            self.block_bindings, self.feeds = user.block_bindings, None
        words, samplers = self._copies
        for to, source in words:
            self.values[to] = user.values[source]
        for first, source in samplers:
            self.set_units(first, user.units[source])

    def _find_copies(
        self, user: "Executable"
    ) -> tuple[list[tuple[slice, slice]], list[tuple[int, slice]]]:
        """Neighbours are joined, which usually leaves one copy."""
        theirs = {uniform.name: _place(uniform) for uniform in user.program.uniforms}
        words: list[tuple[slice, slice]] = []
        samplers = []
        for uniform in sorted(self.program.uniforms, key=lambda uniform: uniform.offset):
            if uniform.name.startswith(RESERVED_PREFIXES):
                continue
            to, source = _place(uniform), theirs[uniform.name]
            if isinstance(uniform.type, SamplerType):
                samplers.append((to.start, source))
            elif words and (words[-1][0].stop, words[-1][1].stop) == (to.start, source.start):
                before, its_source = words.pop()
                words.append((slice(before.start, to.stop), slice(its_source.start, source.stop)))
            else:
                words.append((to, source))
        return words, samplers

    def set_units(self, first: int, units: list[int]) -> None:
        if self.units[first : first + len(units)] != units:
            self.units[first : first + len(units)] = units
            self.texture_slots = None

    def find_texture_slots(self) -> list[int]:
        """The binding point that each sampler reads."""
        targets: dict[int, TextureTarget] = {}
        slots = []
        for unit, sampler in zip(self.units, self.program.samplers, strict=True):
            other = targets.setdefault(unit, sampler.target)
            if other is not sampler.target:
                raise InvalidOperation(
                    f"a sampler{other.value} and a sampler{sampler.target.value} both read texture "
                    f"unit {unit}. Give each its own unit with glUniform1i."
                )
            slots.append(slot_of(unit, sampler.target))
        self.texture_slots = slots
        return slots
