"""Prints a shader's IR as the body of a GLSL function. No text of the user's gets this far."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from glsim.compute import expressions
from glsim.compute.lanes import ACROSS, Needs
from glsim.glsl import ir

# For each lane that stores in the current block, its execution mask, or None where that is true.
type Masks = Mapping[int, str | None]

_QUAD: Masks = dict.fromkeys(range(4))


class Printer:
    """A stage's subclass says where its inputs come from.

    `samplers` has the suffix of each sampler's functions from `sampling.glsl`.
    """

    def __init__(
        self,
        samplers: Sequence[str],
        lod_samplers: Container[int],
        integer_samplers: Container[int],
    ) -> None:
        self._samplers = samplers
        self._lod_samplers = lod_samplers
        self._integer_samplers = integer_samplers
        self._lines: list[str] = []
        self._numbers: dict[ir.Value | ir.Variable, int] = {}
        self._shared: list[dict[str, str]] = [{}]

    def read_input(self, slot: int, kind: ir.Kind, lane: int) -> str:
        raise NotImplementedError

    def read_system(self, system: ir.System, lane: int) -> str:
        raise NotImplementedError

    def print_body(self, body: ir.Block, outputs: Iterable[ir.Operand]) -> None:
        """Prints what it takes to compute `outputs`."""
        self._needs = Needs(body, outputs, self._lod_samplers)
        for variable, lanes in self._needs.variables():
            for lane in sorted(lanes):
                self._declare(variable, lane)
        self._block(body, _QUAD)

    def text(self) -> str:
        return "".join(self._lines)

    def emit(self, line: str) -> None:
        self._lines.append(f"{'    ' * len(self._shared)}{line}\n")

    def share(self, glsl_type: str, expression: str) -> str:
        """The name of a local with this value, which is made on its first use in scope."""
        for scope in self._shared:
            if expression in scope:
                return scope[expression]
        name = self._shared[-1][expression] = f"t{len(self._lines)}"
        self.emit(f"{glsl_type} {name} = {expression};")
        return name

    def operand(self, operand: ir.Operand, lane: int = 0) -> str:
        if not isinstance(operand, ir.Const):
            return self._name(operand, lane)
        text = expressions.literal(operand)
        return self.share("float", text) if operand.kind is ir.Kind.FLOAT else text

    def vector(self, glsl_type: str, operands: Iterable[ir.Operand], lane: int = 0) -> str:
        """A vector, padded with zeros to the length in its type's name."""
        parts = [self.operand(each, lane) for each in operands]
        zero = "ZERO" if glsl_type.startswith("vec") else "0"
        return f"{glsl_type}({', '.join(parts + [zero] * (int(glsl_type[-1]) - len(parts)))})"

    def _name(self, what: ir.Value | ir.Variable, lane: int) -> str:
        return f"v{self._numbers.setdefault(what, len(self._numbers))}_{lane}"

    def _declare(self, variable: ir.Variable, lane: int) -> None:
        name, kind, length = self._name(variable, lane), variable.kind.value, variable.length
        zero = self.operand(ir.Const(variable.kind, 0))
        if length == 1:
            self.emit(f"{kind} {name} = {zero};")
        else:
            self.emit(f"{kind} {name}[{length}];")
            self.emit(f"for (int i = 0; i < {length}; i++) {name}[i] = {zero};")

    def _element(self, variable: ir.Variable, index: ir.Operand, lane: int) -> str:
        name = self._name(variable, lane)
        return name if variable.length == 1 else f"{name}[{self.operand(index, lane)}]"

    @contextmanager
    def _braces(self, opening: str, closing: str = "}") -> Iterator[None]:
        self.emit(f"{opening} {{")
        self._shared.append({})
        yield
        self._shared.pop()
        self.emit(closing)

    def _block(self, block: ir.Block, masks: Masks) -> None:
        for instruction in block:
            match instruction:
                case ir.If(condition, then, otherwise):
                    self._branch(condition, "", then, masks)
                    self._branch(condition, "!", otherwise, masks)
                case ir.Loop(running, body):
                    self._loop(running, body, masks)
                case _:
                    for lane in sorted(self._needs.of(instruction)):
                        self._instruction(instruction, lane, masks)

    def _branch(self, condition: ir.Operand, sense: str, block: ir.Block, masks: Masks) -> None:
        lanes = self._needs.of_block(block)
        if lanes:
            tests = _narrowed(masks, {i: sense + self.operand(condition, i) for i in lanes})
            with self._braces(f"if ({' || '.join(tests.values())})"):
                self._block(block, self._held(tests))

    def _loop(self, running: ir.Variable, body: ir.Block, masks: Masks) -> None:
        lanes = self._needs.of_block(body)
        if lanes:
            tests = _narrowed(masks, {lane: self._name(running, lane) for lane in lanes})
            goes_on = " || ".join(tests.values())
            # On llvmpipe a `while` would pay for one more trip.
            with self._braces(f"if ({goes_on}) do", f"}} while ({goes_on});"):
                self._block(body, self._held(tests))

    def _held(self, tests: Mapping[int, str]) -> Masks:
        """The masks within a block that runs if any test passes."""
        if len(tests) == 1:
            return dict.fromkeys(tests)
        masks = {lane: f"m{len(self._lines)}_{lane}" for lane in tests}
        for lane, test in tests.items():
            self.emit(f"bool {masks[lane]} = {test};")
        return masks

    def _instruction(self, instruction: ir.Instruction, lane: int, masks: Masks) -> None:
        match instruction:
            case ir.Store(variable, index, value):
                store = f"{self._element(variable, index, lane)} = {self.operand(value, lane)};"
                self.emit(store if masks[lane] is None else f"if ({masks[lane]}) {store}")
            case ir.Sample() | ir.Fetch() | ir.Size():
                self._texture(instruction, lane)
            case _:
                (result,) = ir.results(instruction)
                self._define(result, lane, self._expression(instruction, lane))

    def _define(self, result: ir.Value, lane: int, expression: str) -> None:
        self.emit(f"{result.kind.value} {self._name(result, lane)} = {expression};")

    def _expression(self, instruction: ir.Instruction, lane: int) -> str:
        match instruction:
            case ir.Compute(_, op, (value,)) if op in ACROSS:
                axis = "x" if op is ir.Op.DFDX else "y"
                own, other = self.operand(value, lane), self.operand(value, lane ^ ACROSS[op])
                return f"derivative({own}, {other}, lane_pixel(pixel, {lane}).{axis})"
            case ir.Compute(result, op, args):
                texts = [self.operand(arg, lane) for arg in args]
                return expressions.operation(op, result.kind, [arg.kind for arg in args], texts)
            case ir.Load(_, variable, index):
                return self._element(variable, index, lane)
            case ir.ReadInput(result, slot):
                return self.read_input(slot, result.kind, lane)
            case ir.ReadSystem(_, system):
                return self.read_system(system, lane)
            case ir.ReadUniform(result, ir.Const(bits=word)):
                row = self.share("uvec4", f"read_records(draw.uniforms + {word // 4})")
                return expressions.from_word(f"{row}[{word % 4}]", result.kind)
            case ir.ReadUniform(result, index):
                at = self.operand(index, lane)
                text = f"read_records(draw.uniforms + ({at} >> 2))[{at} & 3]"
                return expressions.from_word(text, result.kind)
        raise AssertionError(instruction)

    def _texture(self, read: ir.Sample | ir.Fetch | ir.Size, lane: int) -> None:
        if not isinstance(read.sampler, ir.Choice):
            values = self._read(read, read.sampler, str(read.sampler), lane)
            for result, value in zip(read.results, values, strict=True):
                self._define(result, lane, value)
            return
        # A texture's address is data, so samplers with the same functions share one lookup.
        alike: dict[str, list[int]] = {}
        for sampler in read.sampler.among:
            alike.setdefault(self._samplers[sampler], []).append(sampler)
        for result in read.results:
            self._define(result, lane, self.operand(ir.Const(result.kind, 0)))
        number = self.operand(read.sampler.number, lane)
        for group in alike.values():
            with self._braces(f"if ({' || '.join(f'{number} == {each}' for each in group)})"):
                values = self._read(read, group[0], number, lane)
                for result, value in zip(read.results, values, strict=True):
                    self.emit(f"{self._name(result, lane)} = {value};")

    def _read(
        self, read: ir.Sample | ir.Fetch | ir.Size, like: int, number: str, lane: int
    ) -> list[str]:
        """The results from sampler `number`, which is of the same kind as sampler `like`."""
        suffix = self._samplers[like]
        at = self.share("int", f"texture_address(draw, {number})")
        match read:
            case ir.Sample():
                lookup = self._lookup(read, lane, has_lod=like in self._lod_samplers)
                call = f"sample_texture{suffix}({at}, {lookup})"
            case ir.Fetch(coordinates=coordinates, level=level):
                texel = self.vector("ivec3", coordinates, lane)
                call = f"fetch_texel{suffix}({at}, {texel}, {self.operand(level, lane)})"
            case ir.Size(level=level):
                call = f"level_size{suffix}({at}, {self.operand(level, lane)})"
        if isinstance(read, ir.Size):
            values, kind = self.share("ivec3", call), ir.Kind.INT
        elif like in self._integer_samplers:
            values, kind = self.share("uvec4", call), ir.Kind.UINT
        else:
            values, kind = self.share("vec4", call), ir.Kind.FLOAT
        return [
            expressions.reinterpreted(f"{values}[{i}]", kind, result.kind)
            for i, result in enumerate(read.results)
        ]

    def _lookup(self, sample: ir.Sample, lane: int, has_lod: bool) -> str:
        dx, dy = (sample.dx, sample.dy) if has_lod else ((), ())
        offset = [ir.Const(ir.Kind.INT, each & 0xFFFF_FFFF) for each in sample.offset]
        fields = (
            self.vector("vec3", sample.coordinates, lane),
            self.operand(sample.lod, lane) if has_lod else "ZERO",
            "true" if dx else "false",
            self.vector("vec3", dx, lane),
            self.vector("vec3", dy, lane),
            self.vector("ivec3", offset),
            "false, ZERO"
            if sample.reference is None
            else f"true, {self.operand(sample.reference, lane)}",
        )
        return f"Lookup({', '.join(fields)})"


def _narrowed(masks: Masks, tests: Mapping[int, str]) -> dict[int, str]:
    return {
        lane: test if masks[lane] is None else f"({masks[lane]} && {test})"
        for lane, test in sorted(tests.items())
    }
