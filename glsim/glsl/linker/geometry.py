"""Lowers a geometry shader to two vertex stages, since backends know no other kind.

One runs once for each primitive. It reads the primitive's vertices as attributes, and its outputs
are all the vertices that it emits. The other passes one emitted vertex on to the rasterizer.
"""

from collections.abc import Sequence
from functools import partial

from glsim.glsl import ir, limits
from glsim.glsl.constants import ONES, ZEROS, integer
from glsim.glsl.diagnostics import LinkError
from glsim.glsl.ir import Kind, Op, Operand
from glsim.glsl.linker.stages import (
    Outputs,
    StageLowering,
    VertexLowering,
    inputs_of,
    renumbered,
    vertex_outputs,
)
from glsim.glsl.linker.uniforms import UniformSpace
from glsim.glsl.linker.unit import Global, Unit, key_of
from glsim.glsl.linker.varyings import Matcher, Row, varyings_of
from glsim.glsl.lower.places import Arrays, Memory
from glsim.glsl.lower.statements import flag
from glsim.glsl.program import GeometryLayout, Primitive, Stage
from glsim.glsl.tree import CompiledShader, Effects, Function, Storage
from glsim.glsl.types import VOID

_DECLARATIONS = {
    "input": "an input primitive, as in `layout(triangles) in;`",
    "output": "an output primitive, as in `layout(triangle_strip) out;`",
    "max_vertices": "max_vertices, as in `layout(max_vertices = 3) out;`",
}
_OUTPUT_PRIMITIVES = {
    "points": Primitive.POINTS,
    "line_strip": Primitive.LINES,
    "triangle_strip": Primitive.TRIANGLES,
}


def geometry_layout(unit: Unit) -> GeometryLayout:
    """What the shaders declare between them, checked against their inputs and outputs."""
    given, made, most = (_declared(unit, key) for key in _DECLARATIONS)
    layout = GeometryLayout(Primitive[given.upper()], _OUTPUT_PRIMITIVES[made], int(most))
    for variable in unit.of(Storage.INPUT):
        length = max(symbol.type.length for symbol in variable.symbols)
        if length not in (0, layout.input) or variable.extent > layout.input:
            raise LinkError(
                f"`{variable.name}` has {length or variable.extent} elements, "
                f"but the input primitive has {layout.input.value} vertices"
            )
    written = [v for out in unit.of(Storage.OUTPUT) if out.assigned for v in varyings_of(out)]
    each = sum(varying.declared.size for varying in written)
    if each * layout.max_vertices > limits.MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS:
        raise LinkError(
            f"the geometry shader may emit {layout.max_vertices} vertices of {each} components, "
            f"and the limit is {limits.MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS} components in all"
        )
    return layout


def _declared(unit: Unit, key: str) -> str:
    values = sorted({str(shader.layout[key]) for shader in unit.shaders if key in shader.layout})
    if not values:
        raise LinkError(f"no geometry shader declares {_DECLARATIONS[key]}")
    if len(values) > 1:
        raise LinkError(f"the geometry shaders differ in their {key}: {' and '.join(values)}")
    return values[0]


class GeometryLowering(StageLowering):
    """`GeometryStage` describes its inputs and outputs."""

    def __init__(
        self,
        unit: Unit,
        uniforms: UniformSpace,
        large: set[object],
        layout: GeometryLayout,
        matcher: Matcher,
        emitted: Row,
    ) -> None:
        super().__init__(unit, uniforms, large)
        self._layout, self._matcher, self._emitted = layout, matcher, emitted
        self._sources: list[tuple[int, Global, int] | None] = []  # of each `ReadInput`

        kinds = [*emitted.kinds, Kind.INT] * max(layout.max_vertices, 1)
        zeros = [ZEROS[kind] for kind in kinds]
        self._slots = Arrays(kinds) if unit in large else self.lowering.allocate(unit, zeros)
        self._count = self.builder.cell(Kind.INT, ZEROS[Kind.INT])
        self._in_strip = self.builder.cell(Kind.INT, ZEROS[Kind.INT])
        self.environment.actions = {"EmitVertex": self._emit, "EndPrimitive": self._end}
        self.environment.action_cells = [self._count, self._in_strip, *self._slots.cells]

    def memory(self, variable: Global) -> Memory:
        if variable.name != "gl_PrimitiveIDIn":
            return super().memory(variable)
        return self.lowering.allocate(variable, [self._read(Kind.INT, None)])

    def input_values(self, variable: Global) -> list[Operand]:
        kinds = variable.type.innermost.kinds
        parts = list(zip(kinds, self._matcher.components(variable), strict=True))
        return [
            self._read(kind, (corner, part.source, part.slot)) if part.source else ZEROS[kind]
            for corner in range(self._layout.input)
            for kind, part in parts
        ]

    def _read(self, kind: Kind, source: tuple[int, Global, int] | None) -> Operand:
        self._sources.append(source)
        return self.read_input(kind, len(self._sources) - 1)

    def _emit(self) -> None:
        """A vertex beyond `max_vertices` is dropped."""
        builder, count = self.builder, flag(self._count)
        following = partial(builder.op, Op.ADD, Kind.INT, ONES[Kind.INT])
        builder.set(self._in_strip, following(flag(self._in_strip)))
        words = [*self.vertex_words(self._emitted.varyings), flag(self._in_strip)]
        store = partial(self.lowering.write, self._slots.whole().element(count, len(words)), words)
        builder.branch(builder.test(Op.LESS, count, integer(self._layout.max_vertices)), store)
        builder.set(self._count, following(count))

    def _end(self) -> None:
        self.builder.set(self._in_strip, ZEROS[Kind.INT])

    def outputs(self) -> Outputs:
        return vertex_outputs(self.lowering.read(self._slots.whole()))

    def run_on(self, given: Row) -> ir.Shader:
        """Adds to `given` what the shader turns out to read."""
        shader = self.run()
        sources = {slot: self._sources[slot] for slot in inputs_of(shader)}
        places = {slot: (s[0], given.word(*s[1:])) for slot, s in sources.items() if s}
        slots = {slot: 4 + corner * len(given) + word for slot, (corner, word) in places.items()}
        return renumbered(shader, dict.fromkeys(sources, 0) | slots)


def pass_through_unit(geometry: Unit, library: Sequence[CompiledShader]) -> Unit:
    """A vertex stage with a geometry shader's outputs, and a `main` that stands for writing them.

    So fixed function wraps it, and the fragment stage meets it, as they do a vertex shader.
    """
    outputs = geometry.of(Storage.OUTPUT)
    effects = Effects(
        used={variable.first: None for variable in outputs if variable.used},
        assigned={variable.first: None for variable in outputs if variable.assigned},
    )
    shells = [
        CompiledShader(
            Stage.VERTEX,
            shader.language,
            shader.source,
            globals={n: s for n, s in shader.globals.items() if s.storage is Storage.OUTPUT},
            blocks=[block for block in shader.blocks if block.storage is Storage.OUTPUT],
            assigned=shader.assigned,
            all_invariant=shader.all_invariant,
        )
        for shader in geometry.shaders
    ]
    shells[0].functions["main()"] = Function("main", VOID, (), body=[], effects=effects)
    return Unit(Stage.VERTEX, [*shells, *library], passes_through=True)


class PassThroughLowering(VertexLowering):
    """Its attributes are the words of an emitted vertex."""

    def run_on(self, geometry: Unit, emitted: Row) -> ir.Shader:
        """Adds to `emitted` what the stage turns out to read."""
        self._geometry = geometry
        self._sources: list[tuple[Global, int]] = []  # of each `ReadInput`
        shader = self.run()
        slots = {slot: emitted.word(*self._sources[slot]) for slot in inputs_of(shader)}
        return renumbered(shader, slots)

    def memory(self, variable: Global) -> Memory:
        source = self._geometry.globals.get(key_of(variable.first))
        if not (source and source.assigned):
            return super().memory(variable)
        first, kinds = len(self._sources), variable.type.kinds
        self._sources += [(source, slot) for slot in range(len(kinds))]
        values = [self.read_input(kind, slot) for slot, kind in enumerate(kinds, first)]
        return self.lowering.allocate(variable, values)
