"""Shader and program objects, which share one name space."""

from glsim.errors import InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import check_range, choose
from glsim.gl.debug_output import report_compiler_error
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_list_of_texts, as_numbers, as_size, as_text, is_null
from glsim.gl.tables import EXTENSIONS, add_constants, add_queries
from glsim.glsl.ir import SECOND_SOURCE
from glsim.glsl.language import DESKTOP_EXTENSIONS, ES_EXTENSIONS
from glsim.glsl.limits import MAX_DRAW_BUFFERS, MAX_VERTEX_ATTRIBS
from glsim.glsl.program import Stage
from glsim.state.executable import Executable
from glsim.state.machine import State
from glsim.state.modes import Detour
from glsim.state.programs import ProgramObject, ShaderObject

STAGES = {
    c.GL_VERTEX_SHADER: Stage.VERTEX,
    c.GL_GEOMETRY_SHADER: Stage.GEOMETRY,
    c.GL_FRAGMENT_SHADER: Stage.FRAGMENT,
}


def _find[T](state: State, name: int, kind: type[T], noun: str, other: str) -> T:
    item = state.objects.programs.objects.get(name)
    if isinstance(item, kind):
        return item
    if item is None:
        raise InvalidValue(f"{noun} {name} was never created, or has been deleted.")
    raise InvalidOperation(f"{name} names a {other}, not a {noun}.")


def find_shader(state: State, name: int) -> ShaderObject:
    return _find(state, name, ShaderObject, "shader", "program")


def find_program(state: State, name: int) -> ProgramObject:
    return _find(state, name, ProgramObject, "program", "shader")


def linked_executable(state: State, name: int) -> Executable:
    return _executable(find_program(state, name))


def _executable(program: ProgramObject) -> Executable:
    if program.executable is None:
        why = f"failed to link:\n{program.log}" if program.log else "has not been linked."
        raise InvalidOperation(f"program {program.name} {why}")
    return program.executable


def check_not_capturing(state: State) -> None:
    if state.stages.feedback:
        raise InvalidOperation("transform feedback is active. Call glEndTransformFeedback first.")


def _install(state: State, executable: Executable | None) -> None:
    state.executable = executable
    has_geometry = executable is not None and executable.program.geometry is not None
    if has_geometry or state.detours:  # an Enum hashes slowly
        state.set_detour(Detour.GEOMETRY_SHADER, has_geometry)


def _collect(state: State, item: ShaderObject | ProgramObject) -> None:
    """Frees an object that has been deleted, once nothing holds it."""
    holders = item.attachments if isinstance(item, ShaderObject) else item.users
    if item.deleted and not holders:
        state.objects.programs.remove(item.name)
        if isinstance(item, ProgramObject):
            for shader in list(item.shaders):
                _detach(state, item, shader)


def _detach(state: State, program: ProgramObject, shader: ShaderObject) -> None:
    program.shaders.remove(shader)
    shader.attachments -= 1
    _collect(state, shader)


@entry()
def glCreateShader(state: State, type: int) -> int:
    stage = choose(STAGES, type, "type")
    (name,) = state.objects.programs.generate(1)
    return state.objects.programs.add(name, ShaderObject(name, stage)).name


@entry()
def glCreateProgram(state: State) -> int:
    (name,) = state.objects.programs.generate(1)
    return state.objects.programs.add(name, ProgramObject(name)).name


@entry()
def glIsShader(state: State, shader: int) -> bool:
    return isinstance(state.objects.programs.objects.get(shader), ShaderObject)


@entry()
def glIsProgram(state: State, program: int) -> bool:
    return isinstance(state.objects.programs.objects.get(program), ProgramObject)


@entry()
def glDeleteShader(state: State, shader: int) -> None:
    if shader:
        item = find_shader(state, shader)
        item.deleted = True
        _collect(state, item)


@entry()
def glDeleteProgram(state: State, program: int) -> None:
    if program:
        item = find_program(state, program)
        item.deleted = True
        _collect(state, item)


@entry()
def glShaderSource(
    state: State, shader: int, count: Data, string: Data = None, length: Data = None
) -> None:
    """Usually `glShaderSource(shader, source)`, with one text or a list of them."""
    item = find_shader(state, shader)
    if string is None:
        string = count if isinstance(count, list | tuple) else [count]
        count = len(string)
    size = as_size(count, "count")
    texts = as_list_of_texts(string, size, "string")
    lengths = [-1] * size if is_null(length) else as_numbers(length, "length", size, "i4").tolist()
    item.source = "".join(as_text(texts[i], "string", lengths[i]) for i in range(size))


def _glsl_extensions() -> frozenset[str]:
    """Those that the context claims, and those of GLSL ES, which a desktop context cannot."""
    return frozenset(EXTENSIONS).intersection(DESKTOP_EXTENSIONS).union(ES_EXTENSIONS)


@entry()
def glCompileShader(state: State, shader: int) -> None:
    """A failure is not an error: ask for GL_COMPILE_STATUS and the info log."""
    item = find_shader(state, shader)
    item.compile(state.core, _glsl_extensions())
    if item.compiled is None:
        report_compiler_error(state, f"shader {shader} did not compile:\n{item.log}")


@entry()
def glAttachShader(state: State, program: int, shader: int) -> None:
    holder, item = find_program(state, program), find_shader(state, shader)
    if item in holder.shaders:
        raise InvalidOperation(f"shader {shader} is already attached to program {program}.")
    holder.shaders.append(item)
    item.attachments += 1


@entry()
def glDetachShader(state: State, program: int, shader: int) -> None:
    holder, item = find_program(state, program), find_shader(state, shader)
    if item not in holder.shaders:
        raise InvalidOperation(f"shader {shader} is not attached to program {program}.")
    _detach(state, holder, item)


def _bindable_name(name: Data) -> str:
    text = as_text(name, "name")
    if text.startswith("gl_"):
        raise InvalidOperation(f"`{text}` cannot be bound: names that start with gl_ are reserved.")
    return text


@entry()
def glBindAttribLocation(state: State, program: int, index: int, name: Data) -> None:
    item = find_program(state, program)
    check_range(index, 0, MAX_VERTEX_ATTRIBS - 1, "index")
    item.attribute_locations[_bindable_name(name)] = index


@entry()
def glBindFragDataLocation(state: State, program: int, color: int, name: Data) -> None:
    item = find_program(state, program)
    check_range(color, 0, MAX_DRAW_BUFFERS - 1, "color")
    item.output_locations[_bindable_name(name)] = color


@entry()
def glBindFragDataLocationIndexed(
    state: State, program: int, colorNumber: int, index: int, name: Data
) -> None:
    item = find_program(state, program)
    check_range(index, 0, 1, "index")
    check_range(colorNumber, 0, 0 if index else MAX_DRAW_BUFFERS - 1, "colorNumber")
    item.output_locations[_bindable_name(name)] = SECOND_SOURCE if index else colorNumber


@entry()
def glLinkProgram(state: State, program: int) -> None:
    """A failure is not an error: ask for GL_LINK_STATUS and the info log."""
    item = find_program(state, program)
    if state.program is item:
        check_not_capturing(state)
    item.link()
    if item.executable is None:
        report_compiler_error(state, f"program {program} did not link:\n{item.log}")
    if state.program is item and item.executable is not None:
        _install(state, item.executable)


@entry()
def glValidateProgram(state: State, program: int) -> None:
    item = find_program(state, program)
    item.validated = False
    if item.executable is not None:
        try:
            item.executable.find_texture_slots()
            item.validated, item.log = True, ""
        except InvalidOperation as error:
            item.log = error.reason


@entry(listable=True)
def glUseProgram(state: State, program: int) -> None:
    old, new = state.program, find_program(state, program) if program else None
    check_not_capturing(state)
    _install(state, _executable(new) if new else None)
    state.program = new
    if new:
        new.users += 1
    if old:
        old.users -= 1
        if old.deleted:
            _collect(state, old)


add_queries({c.GL_CURRENT_PROGRAM: lambda state: state.program.name if state.program else 0})
add_constants({c.GL_MAX_DUAL_SOURCE_DRAW_BUFFERS: 1})
EXTENSIONS.extend(
    [
        "GL_ARB_blend_func_extended",
        "GL_ARB_draw_buffers",
        "GL_ARB_explicit_attrib_location",
        "GL_ARB_fragment_coord_conventions",
        "GL_ARB_shader_bit_encoding",
        "GL_ARB_shader_texture_lod",
        "GL_ARB_texture_rectangle",
        "GL_EXT_texture_array",
    ]
)
