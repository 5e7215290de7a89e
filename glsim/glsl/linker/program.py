"""Links a program, from its last stage to its first: each decides which outputs of the one before
it live."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from glsim.glsl import ir, limits
from glsim.glsl.diagnostics import LinkError
from glsim.glsl.linker.feedback import find_captured, place_captured
from glsim.glsl.linker.geometry import (
    GeometryLowering,
    PassThroughLowering,
    geometry_layout,
    pass_through_unit,
)
from glsim.glsl.linker.ports import place_attributes, place_outputs
from glsim.glsl.linker.stages import FragmentLowering, VertexAloneLowering, VertexLowering
from glsim.glsl.linker.uniforms import UniformSpace, sampler_type
from glsim.glsl.linker.unit import Unit
from glsim.glsl.linker.varyings import Component, Matcher, Row
from glsim.glsl.program import (
    Captured,
    Feedback,
    FeedbackNames,
    GeometryStage,
    Interpolation,
    Program,
    Stage,
)
from glsim.glsl.tree import CompiledShader


class _Lowered(NamedTuple):
    """One attempt at every stage."""

    fragment: ir.Shader
    varyings: list[Component]
    vertex: ir.Shader  # the stage that feeds the rasterizer
    vertex_alone: ir.Shader | None = None
    captured: tuple[Captured, ...] = ()
    geometry: ir.Shader | None = None
    layer: int | None = None


def link_program(
    shaders: Sequence[CompiledShader],
    attribute_locations: Mapping[str, int],
    output_locations: Mapping[str, int],
    feedback: FeedbackNames,
) -> Program:
    languages = [shader.language for shader in shaders if not shader.language.library]
    if any(x.es for x in languages) and len({x.version for x in languages}) > 1:
        raise LinkError("a GLSL ES shader links only with shaders of its own version")
    linker = _Linker(shaders, attribute_locations, output_locations, feedback)
    # Lowering finds which arrays need memory, and which built-in state comes before the blocks.
    while True:
        known = len(linker.large)
        lowered = linker.lower()
        if not linker.uniforms.place_blocks() and len(linker.large) == known:
            break
    sources = tuple((s.stage, s.source) for s in shaders if not s.language.library)
    return linker.package(lowered, sources)


class _Linker:
    def __init__(
        self,
        shaders: Sequence[CompiledShader],
        attribute_locations: Mapping[str, int],
        output_locations: Mapping[str, int],
        feedback: FeedbackNames,
    ) -> None:
        self.geometry: Unit | None = None
        if any(shader.stage is Stage.GEOMETRY for shader in shaders):
            self.vertex = Unit(Stage.VERTEX, [s for s in shaders if not s.language.library])
            self.geometry = Unit(Stage.GEOMETRY, shaders)
            self.layout = geometry_layout(self.geometry)
            self.geometry_inputs = Matcher(self.vertex, self.geometry)
            self.captured = find_captured(self.geometry, feedback)
            self.last = pass_through_unit(self.geometry, [s for s in shaders if s.language.library])
            earlier = [self.vertex, self.geometry]
        else:
            self.vertex = self.last = Unit(Stage.VERTEX, shaders)
            self.captured = find_captured(self.vertex, feedback)
            earlier = []
        self.fragment, self.separate = Unit(Stage.FRAGMENT, shaders), feedback.separate
        for unit in earlier or [self.vertex]:
            _check_position(unit)
        self.fragment_inputs = Matcher(self.last, self.fragment)
        self.attributes = place_attributes(self.vertex, attribute_locations)
        self.outputs = place_outputs(self.fragment, output_locations)
        self.uniforms = UniformSpace((*earlier, self.last, self.fragment))
        self.large: set[object] = set()

    def lower(self) -> _Lowered:
        shared = self.uniforms, self.large
        lowering = FragmentLowering(self.fragment, *shared, self.outputs, self.fragment_inputs)
        fragment, varyings = lowering.run_packed()
        _check_components(varyings, self.fragment)
        if self.geometry:
            return self._lower_geometry(self.geometry, fragment, varyings)
        vertex = VertexLowering(self.vertex, *shared, self.attributes, varyings).run()
        if not self.captured:
            return _Lowered(fragment, varyings, vertex)
        row = Row(self.vertex)
        captured = place_captured(self.captured, row)
        return _Lowered(fragment, varyings, vertex, self._lower_alone(row), captured)

    def _lower_alone(self, row: Row) -> ir.Shader:
        shared = self.uniforms, self.large
        return VertexAloneLowering(self.vertex, *shared, self.attributes, row.varyings).run()

    def _lower_geometry(
        self, unit: Unit, fragment: ir.Shader, varyings: list[Component]
    ) -> _Lowered:
        shared, given, emitted = (self.uniforms, self.large), Row(self.vertex), Row(unit)
        last = PassThroughLowering(self.last, *shared, {}, varyings).run_on(unit, emitted)
        captured = place_captured(self.captured, emitted)
        layers = unit.globals.get("gl_Layer")
        layer = emitted.word(layers, 0) if layers and layers.assigned else None
        lowering = GeometryLowering(unit, *shared, self.layout, self.geometry_inputs, emitted)
        geometry = lowering.run_on(given)
        _check_components(given.varyings, unit)
        first = self._lower_alone(given)
        return _Lowered(fragment, varyings, last, first, captured, geometry, layer)

    def package(self, lowered: _Lowered, sources: tuple[tuple[Stage, str], ...]) -> Program:
        uniforms = self.uniforms
        program = Program(
            vertex=lowered.vertex,
            fragment=lowered.fragment,
            locations=_locations(lowered.vertex),
            varyings=tuple(varying.interpolation for varying in lowered.varyings),
            samplers=tuple(map(sampler_type, uniforms.samplers)),
            initial_uniforms=uniforms.initial_bytes(),
            uniforms=uniforms.active([each for each in lowered if isinstance(each, ir.Shader)]),
            attributes=tuple(self.attributes.values()),
            outputs=tuple(self.outputs.values()),
            blocks=tuple(uniforms.blocks),
            sources=sources,
            feedback=Feedback(lowered.captured, self.separate),
        )
        if not lowered.vertex_alone:
            return program
        geometry = None
        if lowered.geometry:
            geometry = GeometryStage(self.layout, _alone(program, lowered.geometry), lowered.layer)
        return replace(
            program,
            vertex_alone=_alone(program, lowered.vertex_alone),
            geometry=geometry,
        )


def _locations(shader: ir.Shader) -> tuple[int, ...]:
    return tuple(sorted({i.slot // 4 for i in shader.body if isinstance(i, ir.ReadInput)}))


def _alone(program: Program, shader: ir.Shader) -> Program:
    """A program that only shades vertices, with the uniforms and samplers of another."""
    varyings = tuple(Interpolation.FLAT for key in shader.outputs if isinstance(key, int))
    return replace(
        program,
        vertex=shader,
        fragment=ir.Shader((), {}),
        locations=_locations(shader),
        varyings=varyings,
    )


def _check_position(unit: Unit) -> None:
    writes = unit.user_writes
    old = [s for s in unit.user_shaders if not s.language.since(140, 100)]
    if old and len(old) == len(unit.user_shaders) and "gl_Position" not in writes:
        raise LinkError("the vertex shader does not write gl_Position")
    if {"gl_ClipVertex", "gl_ClipDistance"} <= writes:
        raise LinkError(f"the {unit.name}s write both gl_ClipVertex and gl_ClipDistance")


def _check_components(varyings: Sequence[Component], reader: Unit) -> None:
    own = [varying for varying in varyings if varying.source and not varying.source.library]
    if len(own) > limits.MAX_VARYING_COMPONENTS:
        raise LinkError(
            f"{len(own)} components pass to the {reader.name}, "
            f"and the limit is {limits.MAX_VARYING_COMPONENTS}"
        )
