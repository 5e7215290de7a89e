"""The compiled kernels of one backend, and what they need to know about a program."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import moderngl

from glsim.compute import bindings, kernels, stages
from glsim.compute.device import Device, Kernel
from glsim.compute.memo import WeakMemo
from glsim.compute.options import Options
from glsim.compute.source import LINEAR_GROUP, Arithmetic, Dialect, KernelText, assemble
from glsim.compute.stages import TextureKey
from glsim.glsl import ir
from glsim.glsl.program import Program

_ALL = 0xFFFF_FFFF


@dataclass(frozen=True)
class ProgramFacts:
    vertex_samplers: frozenset[int]
    fragment_samplers: frozenset[int]
    varying_rows: int
    point_size_slot: int
    has_loops: bool  # an array counts, as a loop clears it
    kernels: dict[Hashable, Kernel] = field(default_factory=dict)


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


def only(textures: tuple[TextureKey, ...], samplers: frozenset[int]) -> kernels.TextureKeys:
    """One stage's part of the key."""
    return tuple(key if i in samplers else None for i, key in enumerate(textures))


class Library:
    def __init__(self, device: Device, arithmetic: Arithmetic, options: Options) -> None:
        self._device = device
        self._edit = options.edit_source
        # llvmpipe reads a texel ten times as fast as storage, and pays for every idle lane.
        for_cpu = device.is_software and not options.hostile
        self.dialect = Dialect(
            arithmetic,
            tile_log2=3 if for_cpu else 4,
            texel_reads=for_cpu,
            canary=device.is_software,
            reversed=options.hostile,
        )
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

    def fill(
        self,
        buffer: moderngl.Buffer,
        area: tuple[int, int, int, int],
        value: tuple[int, ...],
        mask: tuple[int, ...] = (_ALL,),
    ) -> None:
        """`area` is in words: the first, those in a row, the rows, and the pitch of the rows."""
        first, width, height, pitch = area
        kernel = self.kernel(kernels.fill)
        kernel["area"] = (first, width, width * height, pitch)
        kernel["value"] = value * (4 // len(value))
        kernel["mask"] = mask * (4 // len(mask))
        self._device.bind(bindings.FILLED, buffer)
        self._device.dispatch(kernel, -(-width * height // LINEAR_GROUP))

    def fill_all(self, buffer: moderngl.Buffer, word: int = 0, first: int = 0) -> None:
        words = buffer.size // 4 - first
        self.fill(buffer, (first, words, 1, words), (word,))
