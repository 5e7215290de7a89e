"""The names behind a draw, which the command itself does not carry."""

from collections.abc import Iterator
from typing import NamedTuple

from glsim.gl.tables import CAPABILITIES
from glsim.glsl.limits import MAX_TEXTURE_UNITS
from glsim.glsl.program import Program, SamplerType
from glsim.pipeline.commands import Draw
from glsim.pipeline.state import Compare
from glsim.state.machine import State
from glsim.state.textures import slot_of


class Bindings(NamedTuple):
    program: int  # 0 for fixed function
    vertex_array: int
    textures: dict[int, tuple[int, int]]  # the unit and the texture, by sampler
    enabled: tuple[int, ...]  # capabilities
    alpha_test: tuple[Compare, float] | None

    @property
    def program_name(self) -> str:
        return f"program {self.program}" if self.program else "fixed function"


def samplers(program: Program) -> Iterator[tuple[str, int]]:
    """The name of each active sampler, and its index in `Program.samplers`."""
    for uniform in program.uniforms:
        if isinstance(uniform.type, SamplerType):
            for element in range(uniform.length or 1):
                subscript = "" if uniform.length is None else f"[{element}]"
                yield uniform.name + subscript, uniform.offset + element


def find_bindings(state: State, draw: Draw) -> Bindings:
    fixed = state.fixed
    return Bindings(
        state.program.name if state.program else 0,
        state.vertex_array.name,
        _textures(state, draw) if draw.textures else {},
        tuple([cap for cap, row in CAPABILITIES.items() if row.get(state)]),
        (fixed.alpha_compare, fixed.alpha_reference) if fixed.switches.alpha_test else None,
    )


def _textures(state: State, draw: Draw) -> dict[int, tuple[int, int]]:
    program, own, found = draw.pipeline.program, state.executable, {}
    units = {name: own.units[index] for name, index in samplers(own.program)} if own else {}
    for name, index in samplers(program):
        for unit in [units[name]] if name in units else range(MAX_TEXTURE_UNITS):
            texture = state.textures.sampled[slot_of(unit, program.samplers[index].target)]
            if draw.textures[index] in texture.bindings.values() and index not in found:
                found[index] = (unit, texture.name)
    return found
