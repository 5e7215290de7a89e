"""The one function of OpenGL 4.3's program interfaces that clients call in any version."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from glsim.errors import InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, choose, enum_name
from glsim.gl.entry import entry
from glsim.gl.introspection import (
    active_attributes,
    active_blocks,
    active_outputs,
    active_uniforms,
    longest_name,
)
from glsim.gl.memory import Data
from glsim.gl.programs import find_program
from glsim.gl.tables import answer
from glsim.state.machine import State
from glsim.state.programs import ProgramObject

# Each item has a name and a length, as a Port does, or is a UniformBlock.
INTERFACES: dict[int, Callable[[ProgramObject], Collection[Any]]] = {
    c.GL_UNIFORM: active_uniforms,
    c.GL_UNIFORM_BLOCK: active_blocks,
    c.GL_PROGRAM_INPUT: active_attributes,
    c.GL_PROGRAM_OUTPUT: active_outputs,
    # GLSL 3.30 cannot declare these.
    c.GL_BUFFER_VARIABLE: lambda program: (),
    c.GL_SHADER_STORAGE_BLOCK: lambda program: (),
    c.GL_ATOMIC_COUNTER_BUFFER: lambda program: (),
}
_WITH_MEMBERS = (c.GL_UNIFORM_BLOCK, c.GL_SHADER_STORAGE_BLOCK, c.GL_ATOMIC_COUNTER_BUFFER)
_PARAMETERS: dict[int, Callable[[Collection[Any]], int]] = {
    c.GL_ACTIVE_RESOURCES: len,
    c.GL_MAX_NAME_LENGTH: longest_name,
    c.GL_MAX_NUM_ACTIVE_VARIABLES: lambda items: max([len(x.members) for x in items], default=0),
}


@entry()
def glGetProgramInterfaceiv(
    state: State, program: int, programInterface: int, pname: int, params: Data = None
) -> Any:
    item = find_program(state, program)
    if programInterface not in INTERFACES:
        raise bad_enum(programInterface, "programInterface", INTERFACES)
    row = choose(_PARAMETERS, pname, "pname")
    if pname == c.GL_MAX_NUM_ACTIVE_VARIABLES and programInterface not in _WITH_MEMBERS:
        raise InvalidOperation(f"the items of {enum_name(programInterface)} have no members.")
    return answer(row(INTERFACES[programInterface](item)), np.int32, params)
