"""The compiled kernels of one backend, and what they need to know about a program."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from glsim.compute import stages
from glsim.compute.device import Device, Kernel
from glsim.compute.kernels import TextureKeys
from glsim.compute.memo import WeakMemo
from glsim.compute.options import Options
from glsim.compute.self_test import SelfTest
from glsim.compute.source import Dialect, Filtering, KernelText, assemble
from glsim.compute.stages import TextureKey
from glsim.glsl import ir
from glsim.glsl.program import Program


@dataclass
class ProgramFacts:
    vertex_samplers: frozenset[int]
    fragment_samplers: frozenset[int]
    varying_rows: int
    point_size_slot: int
    has_loops: bool  # an array counts, as a loop clears it
    kernels: dict[Hashable, Kernel] = field(default_factory=dict)
    is_prepared: bool = (
        False  # then its kernels have every filter but the anisotropic, so that none is missing
    )

    def keys(self, textures: tuple[TextureKey, ...], samplers: frozenset[int]) -> TextureKeys:
        """What the kernel of the stage with these samplers is specialised on."""
        if self.is_prepared:
            textures = tuple(
                key._replace(filtering=max(key.filtering, Filtering.MIPMAPPED)) for key in textures
            )
        return tuple(key if i in samplers else None for i, key in enumerate(textures))


def _facts(program: Program) -> ProgramFacts:
    has_size = ir.Builtin.POINT_SIZE in program.vertex.outputs
    return ProgramFacts(
        stages.sampled(program.vertex),
        stages.sampled(program.fragment),
        varying_rows=-(-len(stages.vertex_words(program)) // 4),
        point_size_slot=len(program.varyings) if has_size else -1,
        has_loops=any(
            isinstance(each, ir.Loop) or (isinstance(each, ir.Load) and each.variable.length > 1)
            for shader in (program.vertex, program.fragment)
            for each in ir.walk(shader.body)
        ),
    )


class Library:
    def __init__(self, device: Device, test: SelfTest, options: Options) -> None:
        self._device = device
        self._edit = options.edit_source
        # llvmpipe reads a texel ten times as fast as storage, and pays for every idle lane.
        for_cpu = device.is_software and not options.hostile
        self.dialect = Dialect(
            test.arithmetic,
            tile_log2=3 if for_cpu else 4,
            cells_per_lane_log2=7 if for_cpu else 4,
            texel_reads=for_cpu,
            canary=device.is_software,
            reversed=options.hostile,
        )
        self.wide_atomics = test.wide_atomics
        self.facts = WeakMemo(_facts)
        self._plain: dict[Hashable, Kernel] = {}

    def kernel[*Args](self, text: Callable[[*Args], KernelText], *args: *Args) -> Kernel:
        """A kernel that does not depend on a program."""
        key = (text, args)
        if key not in self._plain:
            self._plain[key] = self._compile(text(*args))
        return self._plain[key]

    def program_kernel[*Args](
        self, text: Callable[[Program, *Args], KernelText], program: Program, *args: *Args
    ) -> Kernel:
        key = (text, args)
        compiled = self.facts(program).kernels
        if key not in compiled:
            compiled[key] = self._compile(text(program, *args))
        return compiled[key]

    def _compile(self, text: KernelText) -> Kernel:
        source = assemble(text, self.dialect)
        return self._device.compile(self._edit(source) if self._edit else source)
