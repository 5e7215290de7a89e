"""The commands that set uniforms, in blocks or not, and ask about them."""

import ctypes
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools.piglit.outcomes import Failure
from tools.piglit.script import numbers
from tools.piglit.session import Session, command

_TYPE = re.compile(r"([a-z]+)(\d?)x?(\d?)")
_SCALARS = {"i": (np.int32, "i"), "u": (np.uint32, "ui")}  # by the type's first letter
_INVALID_INDEX = 0xFFFFFFFF


@command("uniform")
def uniform(session: Session, type: str, name: str, *words: str) -> None:
    gl, parts = session.gl, _TYPE.fullmatch(type)
    assert parts, type
    dtype, suffix = _SCALARS.get(type[0], (np.float32, "f"))
    is_matrix, size = parts[1] == "mat", int(parts[2] or 1)
    columns, rows = (size, int(parts[3] or size)) if is_matrix else (1, size)
    padded = [*words, *["0"] * 16]  # piglit reads a missing number as zero
    values = numbers(padded[: columns * rows], dtype).reshape(columns, rows)
    if session.blocks and _set_in_block(session, name, values):
        return
    location = gl.glGetUniformLocation(session.program, name)
    if location < 0:
        raise Failure(f"the uniform {name} is not active")
    if is_matrix:
        shape = columns if columns == rows else f"{columns}x{rows}"
        getattr(gl, f"glUniformMatrix{shape}fv")(location, 1, False, values)
    else:
        getattr(gl, f"glUniform{rows}{suffix}v")(location, 1, values)


@command("active uniform")
def active_uniform(session: Session, name: str, query: str, value: str) -> None:
    index = _index(session, name)
    if index == _INVALID_INDEX:
        raise Failure(f"the uniform {name} is not active")
    expected = session.enum(value) if value.startswith("GL_") else int(value)
    if (found := _ask(session, index, query)) != expected:
        raise Failure(f"it is {found}")


def _set_in_block(session: Session, name: str, columns: NDArray[Any]) -> bool:
    gl, element = session.gl, re.fullmatch(r"(.*)\[(\d+)\]", name)
    index = _index(session, element[1] if element else name)
    if index == _INVALID_INDEX or (block := _ask(session, index, "UNIFORM_BLOCK_INDEX")) < 0:
        return False
    offset = _ask(session, index, "UNIFORM_OFFSET")
    if element:
        offset += int(element[2]) * _ask(session, index, "UNIFORM_ARRAY_STRIDE")
    by_rows = len(columns) > 1 and _ask(session, index, "UNIFORM_IS_ROW_MAJOR")
    gl.glBindBuffer(gl.GL_UNIFORM_BUFFER, session.blocks[block])
    for vector in columns.T if by_rows else columns:
        gl.glBufferSubData(gl.GL_UNIFORM_BUFFER, offset, vector.nbytes, vector.tobytes())
        offset += _ask(session, index, "UNIFORM_MATRIX_STRIDE")
    return True


def _index(session: Session, name: str) -> int:
    names, index = (ctypes.c_char_p * 1)(name.encode()), np.zeros(1, np.uint32)
    pointer = ctypes.cast(names, ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))
    session.gl.glGetUniformIndices(session.program, 1, pointer, index)
    return int(index[0])


def _ask(session: Session, index: int, query: str) -> int:
    indices, answer = np.array([index], np.uint32), np.zeros(1, np.int32)
    session.gl.glGetActiveUniformsiv(session.program, 1, indices, session.enum(query), answer)
    return int(answer[0])
