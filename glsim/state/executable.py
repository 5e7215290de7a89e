"""A linked program, with the values of its uniforms."""

from dataclasses import dataclass

from glsim.errors import InvalidOperation
from glsim.glsl.program import Numeric, Program, SamplerType, TextureTarget, Uniform
from glsim.pipeline.state import PipelineState
from glsim.state.textures import slot_of

RESERVED_PREFIXES = ("gl_", "__")


@dataclass(frozen=True, slots=True)
class Location:
    """One element of a uniform."""

    uniform: Uniform
    element: int
    signature: str  # equal to that of the glUniform* that can copy its bytes as they are
    where: slice  # in `Executable.values`, or for a sampler in `Executable.units`


def signature_of(type: Numeric | SamplerType) -> str:
    if isinstance(type, SamplerType):
        return "sampler"
    return f"{type.kind.value} {type.columns}x{type.rows}"


def element_size(type: Numeric | SamplerType) -> int:
    return 1 if isinstance(type, SamplerType) else 4 * type.rows * type.columns


class Executable:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.values = bytearray(program.initial_uniforms)
        self.units = [0] * len(program.samplers)
        self.shadows = tuple(sampler.shadow for sampler in program.samplers)
        self.texture_slots: list[int] | None = None  # derived from `units`
        self.pipelines: dict[tuple[object, ...], PipelineState] = {}
        self.locations: dict[int, Location] = {}
        self.location_names: dict[str, int] = {}
        self.builtins: list[tuple[str, int, int]] = []  # what each draw fills in, and where
        for uniform in program.uniforms:
            self._add(uniform)
        for block in program.blocks:
            if block.stages:
                start = 4 * block.offset
                self.builtins.append((f"uniform block {block.name}", start, start + block.size))

    def _add(self, uniform: Uniform) -> None:
        size, length = element_size(uniform.type), uniform.length or 1
        start = uniform.offset * (1 if isinstance(uniform.type, SamplerType) else 4)
        if uniform.name.startswith(RESERVED_PREFIXES) and isinstance(uniform.type, Numeric):
            self.builtins.append((uniform.name, start, start + size * length))
            return
        self.location_names[uniform.name] = len(self.locations)
        signature = signature_of(uniform.type)
        for element in range(length):
            if uniform.length is not None:
                self.location_names[f"{uniform.name}[{element}]"] = len(self.locations)
            where = slice(start + element * size, start + (element + 1) * size)
            self.locations[len(self.locations)] = Location(uniform, element, signature, where)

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
