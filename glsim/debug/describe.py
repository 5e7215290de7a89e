"""A context's binding points and object store, as text."""

from collections.abc import Iterator

from glsim.debug.bindings import samplers
from glsim.debug.changes import attribute_noun, show_state
from glsim.debug.draws import uniform_values
from glsim.debug.words import counted, printable, show, spaced, table, target_name
from glsim.gl.checks import enum_name
from glsim.gl.tables import CAPABILITIES
from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS as UNITS
from glsim.glsl.program import Numeric
from glsim.state.buffers import BufferObject
from glsim.state.executable import RESERVED_PREFIXES
from glsim.state.machine import State
from glsim.state.programs import ProgramObject, ShaderObject
from glsim.state.sampling import Incomplete, complete_levels
from glsim.state.textures import Texture
from glsim.state.vertex_arrays import VertexArrayObject

type Rows = Iterator[tuple[str, str]]


def describe(state: State) -> str:
    sections = {"Binding points": _binding_points(state), "Objects": _objects(state)}
    parts = []
    for title, rows in sections.items():
        cells = [["", printable(name), printable(text)] for name, text in rows]
        parts.append(f"{title}\n{table(cells) or '  none'}")
    return "\n".join(parts)


def _binding_points(state: State) -> Rows:
    yield "program", show(state.program or "0 (fixed function)")
    yield "vertex array", show(state.vertex_array)
    if state.framebuffers.objects:
        yield "draw framebuffer", show_state(state.draw_framebuffer)
        yield "read framebuffer", show_state(state.read_framebuffer)
    for target, buffer in state.buffers.items():
        yield spaced(enum_name(target)), show(buffer or 0)
    yield "element array buffer", show(state.vertex_array.elements or 0)
    yield "active texture unit", str(state.textures.active)
    for slot, texture in enumerate(state.textures.bound):
        if texture.name:
            yield f"{target_name(texture.target)} texture of unit {slot % UNITS}", show(texture)
    for unit, sampler in sorted(state.textures.samplers.items()):
        yield f"sampler of unit {unit}", show(sampler)
    enabled = sorted(enum_name(cap) for cap, row in CAPABILITIES.items() if row.get(state))
    yield "enabled", ", ".join(enabled)


def _objects(state: State) -> Rows:
    objects = state.objects
    for name, buffer in sorted(objects.buffers.objects.items()):
        text = f"{counted(len(buffer.contents), 'byte')}, {enum_name(buffer.usage)}"
        yield f"buffer {name}", text + ", mapped" * bool(buffer.mapping)
    defaults = [texture for texture in state.textures.defaults.values() if texture.levels]
    for texture in (*defaults, *objects.textures.objects.values()):
        yield f"texture {texture.name}", _texture(texture)
    for name, renderbuffer in sorted(objects.renderbuffers.objects.items()):
        yield f"renderbuffer {name}", show_state(renderbuffer.storage)
    for name, framebuffer in sorted(state.framebuffers.objects.items()):
        reason = framebuffer.survey().reason
        yield f"framebuffer {name}", f"incomplete: {reason}" if reason else "complete"
        for slot, attachment in framebuffer.attachments.items():
            yield f"  {spaced(slot.name)}", show_state(attachment)
    for _, item in sorted(objects.programs.objects.items()):
        yield from _shader(item) if isinstance(item, ShaderObject) else _program(item)
    default = [state.default_vertex_array] if state.default_vertex_array.attributes else []
    for array in (*default, *state.vertex_arrays.objects.values()):
        yield from _vertex_array(array)
    for name, steps in sorted(state.immediate.lists.steps.items()):
        yield f"display list {name}", counted(len(steps), "step")
    for name, query in sorted(state.queries.names.objects.items()):
        yield f"query {name}", enum_name(query.target)


def _texture(texture: Texture) -> str:
    parameters, parts = texture.parameters, [target_name(texture.target)]
    if base := texture.levels.get((parameters.base_level, 0)):
        parts += [show_state(base), counted(len({level for level, _ in texture.levels}), "level")]
    parts += [f"min {show(parameters.min_filter)}", f"mag {show(parameters.mag_filter)}"]
    try:
        complete_levels(texture)
    except Incomplete as reason:
        parts.append(f"incomplete: {reason}")
    return ", ".join(parts)


def _shader(shader: ShaderObject) -> Rows:
    status = "compiled" if shader.compiled else "not compiled"
    yield f"shader {shader.name}", f"{spaced(shader.stage.name)}, {status}"


def _program(item: ProgramObject) -> Rows:
    executable = item.executable
    status = "linked" if executable else "not linked"
    yield f"program {item.name}", f"{status}, shaders {show(item.shaders)}"
    if executable:
        for name, index in samplers(executable.program):
            yield f"  uniform {name}", f"unit {executable.units[index]}"
        for uniform in executable.program.uniforms:
            if isinstance(uniform.type, Numeric) and not uniform.name.startswith(RESERVED_PREFIXES):
                for name, value in uniform_values(uniform, executable.values):
                    yield f"  uniform {name}", show(value)


def _vertex_array(array: VertexArrayObject) -> Rows:
    yield f"vertex array {array.name}", f"element array buffer {show(array.elements or 0)}"
    for location, (pointer, divisor, enabled) in sorted(array.attributes.items()):
        source = show_state(pointer.source)
        parts = [
            "enabled" if enabled else "disabled",
            f"{pointer.components} × {show(pointer.type)}",
            f"buffer {source}" if isinstance(pointer.source, BufferObject) else source,
            f"stride {pointer.stride}, offset {pointer.offset}",
        ]
        text = ", ".join(parts) + f", divisor {divisor}" * bool(divisor)
        yield f"  {attribute_noun(location, 'array')}", text
