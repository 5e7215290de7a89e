"""Uniform blocks. A draw takes a block's bytes from the host's copy of the buffer, as it does any
other uniform's, so binding another range never splits a batch."""

from typing import TYPE_CHECKING

from glsim.errors import InvalidOperation
from glsim.glsl.program import UniformBlock

if TYPE_CHECKING:
    from glsim.state.machine import State

UNIFORM_BUFFER = 0x8A11  # the target, as `State.buffer_ranges` has it


def read_block(block: UniformBlock, bindings: dict[str, int], state: "State") -> bytes | bytearray:
    """What lies past the end of the range, or of its buffer, reads as zeros."""
    binding = bindings[block.name]
    bound = state.buffer_ranges.get((UNIFORM_BUFFER, binding))
    if bound is None:
        raise InvalidOperation(
            f"the uniform block `{block.name}` reads binding {binding}, which has no buffer. "
            f"Call glBindBufferBase(GL_UNIFORM_BUFFER, {binding}, buffer)."
        )
    buffer, offset, size = bound
    if buffer.mapping:
        raise InvalidOperation(f"buffer {buffer.name} is mapped. Call glUnmapBuffer first.")
    needed = block.size
    return buffer.contents[offset : offset + (size if 0 < size < needed else needed)].ljust(
        needed, b"\0"
    )
