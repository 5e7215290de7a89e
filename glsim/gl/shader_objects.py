"""What ARB_shader_objects has beyond OpenGL 2.0: functions that take a shader or a program."""

from typing import Any

import numpy as np

from glsim.gl import constants as c
from glsim.gl.checks import bad_enum
from glsim.gl.entry import entry
from glsim.gl.memory import Data, deliver
from glsim.gl.programs import find_program
from glsim.state.dispatch import ENTRIES
from glsim.state.machine import State
from glsim.state.programs import ShaderObject


def _is_shader(state: State, handle: int) -> bool:
    return isinstance(state.objects.programs.objects.get(handle), ShaderObject)


def _forward(pattern: str, state: State, handle: int, *arguments: Any) -> Any:
    name = pattern.format("Shader" if _is_shader(state, handle) else "Program")
    return ENTRIES[name].handler(state, handle, *arguments)


def _parameter(state: State, handle: int, pname: int) -> int:
    if pname != c.GL_OBJECT_TYPE_ARB:
        return int(_forward("glGet{}iv", state, handle, pname))
    if _is_shader(state, handle):
        return c.GL_SHADER_OBJECT_ARB
    find_program(state, handle)
    return c.GL_PROGRAM_OBJECT_ARB


@entry()
def glDeleteObjectARB(state: State, obj: int) -> None:
    _forward("glDelete{}", state, obj)


@entry()
def glGetHandleARB(state: State, pname: int) -> int:
    if pname != c.GL_PROGRAM_OBJECT_ARB:
        raise bad_enum(pname, "pname", [c.GL_PROGRAM_OBJECT_ARB])
    return state.program.name if state.program else 0


@entry()
def glGetObjectParameterivARB(state: State, obj: int, pname: int, params: Data = None) -> Any:
    return deliver([_parameter(state, obj, pname)], np.int32, params)


@entry()
def glGetObjectParameterfvARB(state: State, obj: int, pname: int, params: Data = None) -> Any:
    return deliver([_parameter(state, obj, pname)], np.float32, params)


@entry()
def glGetInfoLogARB(
    state: State, obj: int, maxLength: int | None = None, length: Data = None, infoLog: Data = None
) -> Any:
    return _forward("glGet{}InfoLog", state, obj, maxLength, length, infoLog)


@entry()
def glGetAttachedObjectsARB(
    state: State,
    containerObj: int,
    maxCount: int | None = None,
    count: Data = None,
    obj: Data = None,
) -> Any:
    return ENTRIES["glGetAttachedShaders"].handler(state, containerObj, maxCount, count, obj)
