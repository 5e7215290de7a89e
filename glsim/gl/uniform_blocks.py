"""Uniform blocks: their binding points, and questions about them and their members."""

from collections.abc import Callable
from typing import Any

import numpy as np

from glsim.gl import constants as c
from glsim.gl.buffer_ranges import add_indexed_target
from glsim.gl.checks import check_range, choose
from glsim.gl.entry import entry
from glsim.gl.introspection import (
    active_blocks,
    active_item,
    active_name,
    active_uniforms,
    c_length,
    type_enum,
)
from glsim.gl.memory import (
    Data,
    as_list_of_texts,
    as_numbers,
    as_size,
    as_text,
    deliver,
    deliver_text,
)
from glsim.gl.programs import find_program
from glsim.gl.tables import EXTENSIONS, Value, add_constants, answer
from glsim.glsl.limits import MAX_UNIFORM_BLOCK_SIZE, MAX_UNIFORM_BLOCKS, MAX_UNIFORM_COMPONENTS
from glsim.glsl.program import BlockMember, Stage, Uniform, UniformBlock
from glsim.state.machine import State
from glsim.state.programs import ProgramObject

MAX_BINDINGS = len(Stage) * MAX_UNIFORM_BLOCKS
OFFSET_ALIGNMENT = 16

_INVALID_INDEX = 0xFFFF_FFFF


def _in_block(field: str, otherwise: int) -> Callable[[Uniform | BlockMember, int], int]:
    return lambda item, block: getattr(item, field) if block >= 0 else otherwise


# Each row takes a uniform and the index of its block.
_UNIFORM_PARAMETERS: dict[int, Callable[[Uniform | BlockMember, int], int]] = {
    c.GL_UNIFORM_TYPE: lambda item, block: type_enum(item.type),
    c.GL_UNIFORM_SIZE: lambda item, block: item.length or 1,
    c.GL_UNIFORM_NAME_LENGTH: lambda item, block: c_length(active_name(item)),
    c.GL_UNIFORM_BLOCK_INDEX: lambda item, block: block,
    c.GL_UNIFORM_OFFSET: _in_block("offset", -1),
    c.GL_UNIFORM_ARRAY_STRIDE: _in_block("array_stride", -1),
    c.GL_UNIFORM_MATRIX_STRIDE: _in_block("matrix_stride", -1),
    c.GL_UNIFORM_IS_ROW_MAJOR: _in_block("row_major", 0),
}


def _block(program: ProgramObject, index: int) -> UniformBlock:
    return active_item(active_blocks(program), index, "uniformBlockIndex", "uniform blocks")


def _bindings(program: ProgramObject) -> dict[str, int]:
    assert program.executable  # it has a block
    return program.executable.block_bindings


@entry(listable=True)
def glUniformBlockBinding(
    state: State, program: int, uniformBlockIndex: int, uniformBlockBinding: int
) -> None:
    item = find_program(state, program)
    block = _block(item, uniformBlockIndex)
    check_range(uniformBlockBinding, 0, MAX_BINDINGS - 1, "uniformBlockBinding")
    _bindings(item)[block.name] = uniformBlockBinding


def _index_of(name: str, indices: dict[str, int]) -> int:
    return indices.get(name, indices.get(f"{name}[0]", _INVALID_INDEX))


@entry()
def glGetUniformBlockIndex(state: State, program: int, uniformBlockName: Data) -> int:
    blocks = active_blocks(find_program(state, program))
    indices = {block.name: index for index, block in enumerate(blocks)}
    return _index_of(as_text(uniformBlockName, "uniformBlockName"), indices)


@entry()
def glGetActiveUniformBlockName(
    state: State,
    program: int,
    uniformBlockIndex: int,
    bufSize: int | None = None,
    length: Data = None,
    uniformBlockName: Data = None,
) -> bytes:
    block = _block(find_program(state, program), uniformBlockIndex)
    return deliver_text(block.name, bufSize, length, uniformBlockName)


@entry()
def glGetActiveUniformBlockiv(
    state: State, program: int, uniformBlockIndex: int, pname: int, params: Data = None
) -> Any:
    item = find_program(state, program)
    block = _block(item, uniformBlockIndex)
    members, stages = set(block.members), block.stages
    indices = [index for index, each in enumerate(active_uniforms(item)) if each in members]
    values: dict[int, Value] = {
        c.GL_UNIFORM_BLOCK_BINDING: _bindings(item)[block.name],
        c.GL_UNIFORM_BLOCK_DATA_SIZE: block.size,
        c.GL_UNIFORM_BLOCK_NAME_LENGTH: c_length(block.name),
        c.GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS: len(indices),
        c.GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES: indices,
        c.GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER: Stage.VERTEX in stages,
        c.GL_UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER: Stage.GEOMETRY in stages,
        c.GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER: Stage.FRAGMENT in stages,
    }
    return answer(choose(values, pname, "pname"), np.int32, params)


@entry()
def glGetUniformIndices(
    state: State,
    program: int,
    uniformCount: Data,
    uniformNames: Data = None,
    uniformIndices: Data = None,
) -> Any:
    """`uniformCount` may be left out: `glGetUniformIndices(program, names)`."""
    uniforms = active_uniforms(find_program(state, program))
    if uniformNames is None:
        uniformNames = uniformCount if isinstance(uniformCount, list | tuple) else [uniformCount]
        uniformCount = len(uniformNames)
    names = as_list_of_texts(uniformNames, as_size(uniformCount, "uniformCount"), "uniformNames")
    indices = {active_name(item): index for index, item in enumerate(uniforms)}
    found = [_index_of(as_text(name, "uniformNames"), indices) for name in names]
    return deliver(found, np.uint32, uniformIndices, "uniformIndices")


@entry()
def glGetActiveUniformName(
    state: State,
    program: int,
    uniformIndex: int,
    bufSize: int | None = None,
    length: Data = None,
    uniformName: Data = None,
) -> bytes:
    uniforms = active_uniforms(find_program(state, program))
    item = active_item(uniforms, uniformIndex, "uniformIndex", "uniforms")
    return deliver_text(active_name(item), bufSize, length, uniformName)


@entry()
def glGetActiveUniformsiv(
    state: State,
    program: int,
    uniformCount: int,
    uniformIndices: Data,
    pname: int,
    params: Data = None,
) -> Any:
    uniforms = active_uniforms(find_program(state, program)).items()
    row, count = choose(_UNIFORM_PARAMETERS, pname, "pname"), as_size(uniformCount, "uniformCount")
    indices = as_numbers(uniformIndices, "uniformIndices", count, np.uint32).tolist()
    values = [row(*active_item(uniforms, each, "uniformIndices", "uniforms")) for each in indices]
    return answer(values, np.int32, params)


_COMBINED_COMPONENTS = MAX_UNIFORM_COMPONENTS + MAX_UNIFORM_BLOCKS * MAX_UNIFORM_BLOCK_SIZE // 4

add_indexed_target(c.GL_UNIFORM_BUFFER, MAX_BINDINGS, OFFSET_ALIGNMENT)
add_constants(
    {
        c.GL_MAX_UNIFORM_BUFFER_BINDINGS: MAX_BINDINGS,
        c.GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT: OFFSET_ALIGNMENT,
        c.GL_MAX_UNIFORM_BLOCK_SIZE: MAX_UNIFORM_BLOCK_SIZE,
        c.GL_MAX_VERTEX_UNIFORM_BLOCKS: MAX_UNIFORM_BLOCKS,
        c.GL_MAX_GEOMETRY_UNIFORM_BLOCKS: MAX_UNIFORM_BLOCKS,
        c.GL_MAX_FRAGMENT_UNIFORM_BLOCKS: MAX_UNIFORM_BLOCKS,
        c.GL_MAX_COMBINED_UNIFORM_BLOCKS: MAX_BINDINGS,
        c.GL_MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS: _COMBINED_COMPONENTS,
        c.GL_MAX_COMBINED_GEOMETRY_UNIFORM_COMPONENTS: _COMBINED_COMPONENTS,
        c.GL_MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS: _COMBINED_COMPONENTS,
    }
)
EXTENSIONS.append("GL_ARB_uniform_buffer_object")
