"""Questions about shaders and programs."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from glsim.errors import InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import check_sizes, choose, constant
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_text, deliver, deliver_text, is_null
from glsim.gl.programs import STAGES, find_program, find_shader, linked_executable
from glsim.gl.tables import answer
from glsim.glsl.ir import SECOND_SOURCE, Kind
from glsim.glsl.program import (
    BlockMember,
    Captured,
    Numeric,
    Port,
    Program,
    SamplerType,
    TextureTarget,
    Uniform,
    UniformBlock,
)
from glsim.state.machine import State
from glsim.state.programs import ProgramObject

_KIND_NAMES = {Kind.FLOAT: "FLOAT", Kind.INT: "INT", Kind.UINT: "UNSIGNED_INT", Kind.BOOL: "BOOL"}
_KIND_PREFIXES = {Kind.FLOAT: "", Kind.INT: "i", Kind.UINT: "u", Kind.BOOL: "b"}
_SAMPLER_NAMES = {
    TextureTarget.TEXTURE_1D: "1D",
    TextureTarget.TEXTURE_2D: "2D",
    TextureTarget.TEXTURE_3D: "3D",
    TextureTarget.CUBE: "CUBE",
    TextureTarget.RECTANGLE: "2D_RECT",
    TextureTarget.ARRAY_1D: "1D_ARRAY",
    TextureTarget.ARRAY_2D: "2D_ARRAY",
    TextureTarget.BUFFER: "BUFFER",
    TextureTarget.MULTISAMPLE: "2D_MULTISAMPLE",
    TextureTarget.MULTISAMPLE_ARRAY: "2D_MULTISAMPLE_ARRAY",
}


def _shape_name(type: Numeric) -> str:
    if type.columns == 1:
        return f"vec{type.rows}"
    return f"mat{type.rows}" if type.columns == type.rows else f"mat{type.columns}x{type.rows}"


def type_name(type: Numeric | SamplerType) -> str:
    """As GLSL spells it."""
    prefix = _KIND_PREFIXES[type.kind]
    if isinstance(type, SamplerType):
        return f"{prefix}sampler{type.target.value}{'Shadow' * type.shadow}"
    return type.kind.value if type.rows == 1 else prefix + _shape_name(type)


def type_enum(type: Numeric | SamplerType) -> int:
    kind = _KIND_NAMES[type.kind]
    if isinstance(type, SamplerType):
        name = f"{kind}_SAMPLER_{_SAMPLER_NAMES[type.target]}{'_SHADOW' * type.shadow}"
        return constant(name.removeprefix("FLOAT_"))
    shape = _shape_name(type)
    return constant(kind if type.rows == 1 else f"{kind}_{shape[:3].upper()}{shape[3:]}")


type Variable = Uniform | BlockMember | Port | Captured


def visible[T: (Uniform, Port)](items: Sequence[T]) -> list[T]:
    """Without glsim's own."""
    return [item for item in items if not item.name.startswith("__")]


def active_uniforms(program: ProgramObject) -> dict[Uniform | BlockMember, int]:
    """In the order of their indices, each with the index of its block, or −1."""
    return _active_uniforms(program.executable.program) if program.executable else {}


@lru_cache(maxsize=16)  # a client asks about each uniform in turn
def _active_uniforms(program: Program) -> dict[Uniform | BlockMember, int]:
    found: dict[Uniform | BlockMember, int] = dict.fromkeys(visible(program.uniforms), -1)
    for index, block in enumerate(program.blocks):
        for member in block.members:  # the blocks of an array share their members
            found.setdefault(member, index)
    return found


def active_attributes(program: ProgramObject) -> list[Port]:
    return visible(program.executable.program.attributes) if program.executable else []


def active_outputs(program: ProgramObject) -> list[Port]:
    return visible(program.executable.program.outputs) if program.executable else []


def active_blocks(program: ProgramObject) -> Sequence[UniformBlock]:
    return program.executable.program.blocks if program.executable else ()


def active_item[T](items: Collection[T], index: int, argument: str, noun: str) -> T:
    if not 0 <= index < len(items):
        raise InvalidValue(f"`{argument}` is {index}, but there are {len(items)} active {noun}.")
    return next(islice(items, index, None))


def active_name(item: Variable | UniformBlock) -> str:
    is_array = not isinstance(item, UniformBlock | Captured) and item.length is not None
    return f"{item.name}[0]" if is_array else item.name


def c_length(text: str | None) -> int:
    return len(text.encode()) + 1 if text else 0


def longest_name(items: Iterable[Variable | UniformBlock]) -> int:
    return max((c_length(active_name(item)) for item in items), default=0)


PROGRAM_PARAMETERS: dict[int, Callable[[ProgramObject], int]] = {
    c.GL_DELETE_STATUS: lambda program: program.deleted,
    c.GL_LINK_STATUS: lambda program: program.executable is not None,
    c.GL_VALIDATE_STATUS: lambda program: program.validated,
    c.GL_INFO_LOG_LENGTH: lambda program: c_length(program.log),
    c.GL_ATTACHED_SHADERS: lambda program: len(program.shaders),
    c.GL_ACTIVE_UNIFORMS: lambda program: len(active_uniforms(program)),
    c.GL_ACTIVE_UNIFORM_MAX_LENGTH: lambda program: longest_name(active_uniforms(program)),
    c.GL_ACTIVE_ATTRIBUTES: lambda program: len(active_attributes(program)),
    c.GL_ACTIVE_ATTRIBUTE_MAX_LENGTH: lambda program: longest_name(active_attributes(program)),
    c.GL_ACTIVE_UNIFORM_BLOCKS: lambda program: len(active_blocks(program)),
    c.GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH: lambda program: longest_name(active_blocks(program)),
}


@entry()
def glGetShaderiv(state: State, shader: int, pname: int, params: Data = None) -> Any:
    item = find_shader(state, shader)
    values = {
        c.GL_SHADER_TYPE: next(type for type, stage in STAGES.items() if stage is item.stage),
        c.GL_DELETE_STATUS: item.deleted,
        c.GL_COMPILE_STATUS: item.compiled is not None,
        c.GL_INFO_LOG_LENGTH: c_length(item.log),
        c.GL_SHADER_SOURCE_LENGTH: c_length(item.source),
    }
    return answer(choose(values, pname, "pname"), np.int32, params)


@entry()
def glGetProgramiv(state: State, program: int, pname: int, params: Data = None) -> Any:
    item = find_program(state, program)
    row = choose(PROGRAM_PARAMETERS, pname, "pname")
    return answer(row(item), np.int32, params)


@entry()
def glGetShaderInfoLog(
    state: State, shader: int, bufSize: int | None = None, length: Data = None, infoLog: Data = None
) -> str:
    log = deliver_text(find_shader(state, shader).log, bufSize, length, infoLog)
    return log.decode(errors="ignore")


@entry()
def glGetProgramInfoLog(
    state: State,
    program: int,
    bufSize: int | None = None,
    length: Data = None,
    infoLog: Data = None,
) -> str:
    log = deliver_text(find_program(state, program).log, bufSize, length, infoLog)
    return log.decode(errors="ignore")


@entry()
def glGetShaderSource(
    state: State, shader: int, bufSize: int | None = None, length: Data = None, source: Data = None
) -> bytes:
    return deliver_text(find_shader(state, shader).source or "", bufSize, length, source)


@entry()
def glGetAttachedShaders(
    state: State,
    program: int,
    maxCount: int | None = None,
    count: Data = None,
    shaders: Data = None,
) -> Any:
    """Returns an array of names."""
    check_sizes(maxCount=maxCount or 0)
    names = [shader.name for shader in find_program(state, program).shaders[:maxCount]]
    if not is_null(count):
        deliver([len(names)], np.int32, count, "count")
    return np.array(names, np.uint32) if shaders is None else deliver(names, np.uint32, shaders)


class ActiveGetter:
    def __init__(self, noun: str, find: Callable[[ProgramObject], Collection[Variable]]) -> None:
        self.noun, self.find = noun, find

    def get(
        self,
        state: State,
        program: int,
        index: int,
        bufSize: int | None = None,
        length: Data = None,
        size: Data = None,
        type: Data = None,
        name: Data = None,
    ) -> tuple[bytes, int, int]:
        """Returns the name, the array's length or 1, and the type."""
        items = self.find(find_program(state, program))
        item = active_item(items, index, "index", self.noun)
        numbers = (item.length or 1, type_enum(item.type))
        for number, out in zip(numbers, (size, type), strict=True):
            if not is_null(out):
                deliver([number], np.int32, out)
        return (deliver_text(active_name(item), bufSize, length, name), *numbers)


glGetActiveUniform = entry("glGetActiveUniform")(ActiveGetter("uniforms", active_uniforms).get)
glGetActiveAttrib = entry("glGetActiveAttrib")(ActiveGetter("attributes", active_attributes).get)


@entry()
def glGetUniformLocation(state: State, program: int, name: Data) -> int:
    return linked_executable(state, program).location_names.get(as_text(name, "name"), -1)


def _port_location(ports: Sequence[Port], name: Data) -> int:
    locations = {}
    for port in visible(ports):
        if not port.name.startswith("gl_"):
            locations[port.name] = port.location
            for element in range(port.length or 0):
                locations[f"{port.name}[{element}]"] = port.location + element * port.type.columns
    return locations.get(as_text(name, "name"), -1)


@entry()
def glGetAttribLocation(state: State, program: int, name: Data) -> int:
    return _port_location(linked_executable(state, program).program.attributes, name)


def _output(state: State, program: int, name: Data) -> tuple[int, int]:
    """Its index and its location."""
    location = _port_location(linked_executable(state, program).program.outputs, name)
    return divmod(location, SECOND_SOURCE) if location >= 0 else (-1, -1)


@entry()
def glGetFragDataIndex(state: State, program: int, name: Data) -> int:
    return _output(state, program, name)[0]


@entry()
def glGetFragDataLocation(state: State, program: int, name: Data) -> int:
    return _output(state, program, name)[1]
