"""Links a program. The fragment stage goes first, because it decides which varyings live."""

from collections.abc import Mapping, Sequence

from glsim.errors import Unsupported
from glsim.glsl import ir, limits
from glsim.glsl.diagnostics import LinkError
from glsim.glsl.linker.ports import place_attributes, place_outputs
from glsim.glsl.linker.stages import FragmentLowering, VertexLowering
from glsim.glsl.linker.uniforms import UniformSpace, sampler_type
from glsim.glsl.linker.unit import Unit
from glsim.glsl.linker.varyings import Component, Matcher
from glsim.glsl.program import Program, Stage
from glsim.glsl.tree import CompiledShader


def link_program(
    shaders: Sequence[CompiledShader],
    attribute_locations: Mapping[str, int],
    output_locations: Mapping[str, int],
) -> Program:
    if any(shader.stage is Stage.GEOMETRY for shader in shaders):
        raise Unsupported("glsim cannot link a geometry shader.")
    languages = [shader.language for shader in shaders if not shader.language.library]
    if any(x.es for x in languages) and len({x.version for x in languages}) > 1:
        raise LinkError("a GLSL ES shader links only with shaders of its own version")
    vertex_unit, fragment_unit = Unit(Stage.VERTEX, shaders), Unit(Stage.FRAGMENT, shaders)
    _check_position(vertex_unit)
    matcher = Matcher(vertex_unit, fragment_unit)
    attributes = place_attributes(vertex_unit, attribute_locations)
    outputs = place_outputs(fragment_unit, output_locations)
    uniforms = UniformSpace((vertex_unit, fragment_unit))
    samplers = tuple(map(sampler_type, uniforms.samplers))

    # Lowering finds which arrays need memory, and which built-in state comes before the blocks.
    large: set[object] = set()
    while True:
        known = len(large)
        lowering = FragmentLowering(fragment_unit, uniforms, large, outputs, matcher)
        fragment, varyings = _pack_varyings(lowering.run(), lowering.components)
        vertex = VertexLowering(vertex_unit, uniforms, large, attributes, varyings).run()
        if not uniforms.place_blocks() and len(large) == known:
            break

    own = [varying for varying in varyings if varying.source and not varying.source.library]
    if len(own) > limits.MAX_VARYING_COMPONENTS:
        raise LinkError(
            f"{len(own)} components pass between the stages, "
            f"and the limit is {limits.MAX_VARYING_COMPONENTS}"
        )
    return Program(
        vertex=vertex,
        fragment=fragment,
        locations=tuple(sorted({i.slot // 4 for i in vertex.body if isinstance(i, ir.ReadInput)})),
        varyings=tuple(varying.interpolation for varying in varyings),
        samplers=samplers,
        initial_uniforms=uniforms.initial_bytes(),
        uniforms=uniforms.active((vertex, fragment)),
        attributes=tuple(attributes.values()),
        outputs=tuple(outputs.values()),
        blocks=tuple(uniforms.blocks),
        sources=tuple((s.stage, s.source) for s in shaders if not s.language.library),
    )


def _check_position(unit: Unit) -> None:
    writes = unit.user_writes
    old = [s for s in unit.user_shaders if not s.language.since(140, 100)]
    if old and len(old) == len(unit.user_shaders) and "gl_Position" not in writes:
        raise LinkError("the vertex shader does not write gl_Position")
    if {"gl_ClipVertex", "gl_ClipDistance"} <= writes:
        raise LinkError("the vertex shaders write both gl_ClipVertex and gl_ClipDistance")


def _pack_varyings(
    shader: ir.Shader, components: Sequence[Component]
) -> tuple[ir.Shader, list[Component]]:
    """Numbers the inputs that are still read. They are all in the outermost block."""
    kept: list[Component] = []
    body = list(shader.body)
    for i, instruction in enumerate(body):
        if isinstance(instruction, ir.ReadInput):
            body[i] = ir.ReadInput(instruction.result, len(kept))
            kept.append(components[instruction.slot])
    return ir.Shader(tuple(body), shader.outputs), kept
