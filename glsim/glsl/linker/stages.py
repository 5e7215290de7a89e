"""Lowers a whole stage: gives each global its memory, runs the entry point, reads the outputs."""

from collections.abc import Mapping, Sequence

from glsim.glsl import ir, limits
from glsim.glsl.constants import FALSE, ONES, TRUE, ZEROS, real
from glsim.glsl.diagnostics import LinkError
from glsim.glsl.ir import Builtin, Kind, Op, Operand, System, Value
from glsim.glsl.linker.ports import span
from glsim.glsl.linker.uniforms import UniformSpace
from glsim.glsl.linker.unit import Global, Unit
from glsim.glsl.linker.varyings import Component, Matcher
from glsim.glsl.lower.expressions import Environment
from glsim.glsl.lower.loops import Lowering
from glsim.glsl.lower.places import Memory, Registers
from glsim.glsl.lower.statements import flag
from glsim.glsl.passes.dead_code import remove_dead_code
from glsim.glsl.program import Port, Stage
from glsim.glsl.tree import Storage, Symbol
from glsim.glsl.types import BOOL, FLOAT, Type

type Outputs = dict[Builtin | int, Operand]

_SYSTEM_INPUTS = {
    "gl_VertexID": (System.VERTEX_ID,),
    "gl_InstanceID": (System.INSTANCE_ID,),
    "gl_InstanceIDARB": (System.INSTANCE_ID,),
    "gl_FragCoord": (System.FRAG_X, System.FRAG_Y, System.FRAG_Z, System.FRAG_W),
    "gl_FrontFacing": (System.FRONT_FACING,),
    "gl_PrimitiveID": (System.PRIMITIVE_ID,),
    "gl_PointCoord": (System.SHAPE_S, System.SHAPE_T),
    "__shape": (System.SHAPE_S, System.SHAPE_T),
}
_OPTIONAL_OUTPUTS = {
    "gl_PointSize": Builtin.POINT_SIZE,
    "__edge_flag": Builtin.EDGE_FLAG,
    "gl_FragDepth": Builtin.DEPTH,
    "__stencil": Builtin.STENCIL,
}


class StageLowering:
    """One attempt at a stage. `large` learns which variables the next one must keep in arrays."""

    def __init__(self, unit: Unit, uniforms: UniformSpace, large: set[object]) -> None:
        self.unit, self.uniforms = unit, uniforms
        fragment = unit.stage is Stage.FRAGMENT
        self.environment = Environment(
            unit.functions, uniforms.samplers, fragment, unit.user_writes, large=large
        )
        self.lowering = Lowering(self.environment)
        self.builder = self.lowering.builder

    def input_values(self, variable: Global) -> list[Operand]:
        raise NotImplementedError

    def outputs(self) -> Outputs:
        raise NotImplementedError

    def memory(self, variable: Global) -> Memory:
        symbol = variable.first
        if symbol.storage is Storage.UNIFORM:
            return self.uniforms.memory(symbol)
        values: list[Operand] = [ZEROS[kind] for kind in variable.type.kinds]
        if self.is_system_input(symbol):
            values = self._system_values(symbol)
        elif symbol.storage is Storage.INPUT:
            values = self.input_values(variable)
        elif symbol.name == "gl_PointSize":
            values = [ONES[Kind.FLOAT]]
        elif symbol.name == "__edge_flag":
            values = [TRUE]
        elif symbol.name == "gl_FragDepth":
            values = [self._system(Kind.FLOAT, System.FRAG_Z)]
        return self.lowering.allocate(variable, values)

    def is_system_input(self, symbol: Symbol) -> bool:
        return symbol.builtin and symbol.storage is Storage.INPUT and symbol.name in _SYSTEM_INPUTS

    def _system(self, kind: Kind, system: System) -> Operand:
        result = Value(kind)
        self.builder.emit(ir.ReadSystem(result, system))
        return result

    def _state(self, name: str, type_: Type) -> Operand:
        memory = self.uniforms.memory(Symbol(name, type_, Storage.UNIFORM, builtin=True))
        return self.lowering.read(memory.whole())[0]

    def _system_values(self, symbol: Symbol) -> list[Operand]:
        def subtract(a: Operand, b: Operand) -> Operand:
            return self.builder.op(Op.SUBTRACT, Kind.FLOAT, a, b)

        values = list(map(self._system, symbol.type.kinds, _SYSTEM_INPUTS[symbol.name]))
        if "origin_upper_left" in symbol.layout:
            values[1] = subtract(self._state("__target_height", FLOAT), values[1])
        if "pixel_center_integer" in symbol.layout:
            values[:2] = [subtract(value, real(0.5)) for value in values[:2]]
        if symbol.name == "gl_PointCoord":
            upwards = self._state("__point_origin_lower_left", BOOL)
            values[1] = self.builder.select(upwards, values[1], subtract(real(1.0), values[1]))
        return values

    def read_input(self, kind: Kind, slot: int) -> Operand:
        result = Value(kind)
        self.builder.emit(ir.ReadInput(result, slot))
        return result

    def final(self, variable: Global, slots: Sequence[int]) -> list[Operand]:
        return self.lowering.read(self.lowering.memories[variable.first].whole().pick(slots))

    def assigned(self, name: str) -> Global | None:
        variable = self.unit.globals.get(name)
        return variable if variable and variable.assigned and variable.first.builtin else None

    def vertex_words(self, varyings: Sequence[Component]) -> list[Operand]:
        """The position and the varyings, as they are now."""
        position = self.assigned("gl_Position")
        words: list[Operand]
        words = self.final(position, range(4)) if position else [ZEROS[Kind.FLOAT]] * 4
        for component in varyings:
            assert component.source
            words += self.final(component.source, [component.slot])
        return words

    def optional_outputs(self) -> Outputs:
        written = {builtin: self.assigned(name) for name, builtin in _OPTIONAL_OUTPUTS.items()}
        return {builtin: self.final(each, [0])[0] for builtin, each in written.items() if each}

    def run(self) -> ir.Shader:
        lowering = self.lowering
        for variable in self.unit.globals.values():
            if variable.used:
                lowering.memories |= dict.fromkeys(variable.symbols, self.memory(variable))
        for source in self.unit.shaders:
            lowering.block(source.initializers)
        lowering.inline(self.unit.entry, ())
        outputs = self.outputs()
        shader = remove_dead_code(ir.Shader(self.builder.finish(), outputs))
        if _depth(shader.body) > limits.MAX_IR_NESTING:
            raise LinkError(
                f"with its calls inlined, the {self.unit.name} nests more than "
                f"{limits.MAX_IR_NESTING} branches and loops"
            )
        return shader


def _depth(block: ir.Block) -> int:
    inner = [i.then + i.otherwise for i in block if isinstance(i, ir.If)]
    inner += [i.body for i in block if isinstance(i, ir.Loop)]
    return max((1 + _depth(body) for body in inner), default=0)


def vertex_outputs(words: Sequence[Operand]) -> Outputs:
    keys: list[Builtin | int] = [*ir.POSITION, *range(len(words) - 4)]
    return dict(zip(keys, words, strict=True))


def inputs_of(shader: ir.Shader) -> list[int]:
    """The slots that are still read. Every `ReadInput` is in the outermost block."""
    return [each.slot for each in shader.body if isinstance(each, ir.ReadInput)]


def renumbered(shader: ir.Shader, slots: Mapping[int, int]) -> ir.Shader:
    body = [
        ir.ReadInput(each.result, slots[each.slot]) if isinstance(each, ir.ReadInput) else each
        for each in shader.body
    ]
    return ir.Shader(tuple(body), shader.outputs)


class VertexLowering(StageLowering):
    def __init__(
        self,
        unit: Unit,
        uniforms: UniformSpace,
        large: set[object],
        attributes: Mapping[str, Port],
        varyings: Sequence[Component],
    ) -> None:
        super().__init__(unit, uniforms, large)
        self._attributes, self._varyings = attributes, varyings

    def input_values(self, variable: Global) -> list[Operand]:
        port = self._attributes[variable.name]
        return [
            self.read_input(port.type.kind, 4 * location + row)
            for location in span(port)
            for row in range(port.type.rows)
        ]

    def outputs(self) -> Outputs:
        return vertex_outputs(self.vertex_words(self._varyings)) | self.optional_outputs()


class VertexAloneLowering(VertexLowering):
    """It can run any range of a draw's instances."""

    def _system(self, kind: Kind, system: System) -> Operand:
        value = super()._system(kind, system)
        if system is not System.INSTANCE_ID:
            return value
        first = self.read_input(kind, 4 * limits.FIRST_INSTANCE_LOCATION)
        return self.builder.op(Op.ADD, kind, first, value)


class FragmentLowering(StageLowering):
    """Its `ReadInput`s number `_components`, until it is known which of them survive."""

    def __init__(
        self,
        unit: Unit,
        uniforms: UniformSpace,
        large: set[object],
        ports: Mapping[str, Port],
        matcher: Matcher,
    ) -> None:
        super().__init__(unit, uniforms, large)
        self._ports, self._matcher = ports, matcher
        self._components: list[Component] = []
        self._numbers: dict[Component, Operand] = {}
        # Every way to name a colour output shares these cells. `__color` sees the float ones.
        self._floats = [
            self.builder.cell(Kind.FLOAT, ZEROS[Kind.FLOAT])
            for _ in range(4 * limits.MAX_DRAW_BUFFERS)
        ]
        second = [self.builder.cell(Kind.FLOAT, ZEROS[Kind.FLOAT]) for _ in range(4)]
        self._colors = self._floats + second
        for port in ports.values():
            kind = port.type.kind
            for slot in range(4 * span(port).start, 4 * span(port).stop):
                if kind is not Kind.FLOAT:
                    self._colors[slot] = self.builder.cell(kind, ZEROS[kind])
                if slot % 4 == 3 and port.type.rows < 4:
                    self._colors[slot].value = ONES[kind]
        if "gl_FragColor" in unit.user_writes:
            self.environment.after_main = self._broadcast

    def run_packed(self) -> tuple[ir.Shader, list[Component]]:
        """The stage, and the varyings that it reads, by slot."""
        shader = self.run()
        kept = inputs_of(shader)
        slots = {number: slot for slot, number in enumerate(kept)}
        return renumbered(shader, slots), [self._components[number] for number in kept]

    def is_system_input(self, symbol: Symbol) -> bool:
        """After a geometry shader, gl_PrimitiveID is whatever that wrote."""
        emitted = symbol.name == "gl_PrimitiveID" and self._matcher.writer.passes_through
        return super().is_system_input(symbol) and not emitted

    def input_values(self, variable: Global) -> list[Operand]:
        values = []
        for kind, part in zip(variable.type.kinds, self._matcher.components(variable), strict=True):
            if part.source and part not in self._numbers:
                self._numbers[part] = self.read_input(kind, len(self._components))
                self._components.append(part)
            values.append(self._numbers.get(part, ZEROS[kind]))
        return values

    def memory(self, variable: Global) -> Memory:
        if variable.first.builtin and variable.name in ("gl_FragColor", "gl_FragData", "__color"):
            return Registers(self._floats[: variable.type.size])
        if port := self._ports.get(variable.name):
            rows = range(port.type.rows)
            return Registers([self._colors[4 * n + row] for n in span(port) for row in rows])
        return super().memory(variable)

    def _broadcast(self) -> None:
        for slot, cell in enumerate(self._floats):
            self.builder.set(cell, self._floats[slot % 4].value)

    def outputs(self) -> Outputs:
        locations = {location for port in self._ports.values() for location in span(port)}
        every = range(limits.MAX_DRAW_BUFFERS)
        if data := self.assigned("gl_FragData"):
            locations.update(data.indices or every)
        elif self.assigned("gl_FragColor") and not locations:
            locations.update(every)
            if not self.environment.after_main:
                self._broadcast()
        outputs: Outputs = {
            slot: flag(cell) for slot, cell in enumerate(self._colors) if slot // 4 in locations
        }
        if self.lowering.discarded.value != FALSE:
            outputs[Builtin.DISCARD] = flag(self.lowering.discarded)
        return outputs | self.optional_outputs()
