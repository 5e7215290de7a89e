"""Pixel buffers. While one is bound, a pointer to pixels is an offset into it."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

from glsim.errors import InvalidOperation
from glsim.gl import constants as c
from glsim.gl.buffers import add_buffer_target
from glsim.gl.checks import enum_name
from glsim.gl.memory import Data, is_null, to_offset
from glsim.gl.tables import EXTENSIONS, add_attributes
from glsim.pipeline.packing import Bytes
from glsim.state.buffers import BufferObject
from glsim.state.machine import State

# A null pointer that a display list kept. No buffer that is bound later makes an offset of it.
NO_PIXELS = ctypes.c_void_p()


def unpacks_from_buffer(state: State) -> bool:
    return state.buffers.get(c.GL_PIXEL_UNPACK_BUFFER) is not None


def has_source(state: State, data: Data) -> bool:
    """Whether there is anything to unpack."""
    return not is_null(data) or (data is not NO_PIXELS and unpacks_from_buffer(state))


def unpack_source(state: State, data: Data, size: int, alignment: int = 1) -> Data:
    """The `size` bytes that `data` names in the unpack buffer or, if none is bound, `data`."""
    buffer = state.buffers.get(c.GL_PIXEL_UNPACK_BUFFER)
    if buffer is None:
        return data
    offset = _offset(buffer, c.GL_PIXEL_UNPACK_BUFFER, data, size, alignment)
    return buffer.read(offset, size).data


def packs_to_buffer(state: State) -> bool:
    return state.buffers.get(c.GL_PIXEL_PACK_BUFFER) is not None


@contextmanager
def pack_destination(state: State, out: Data, size: int, alignment: int = 1) -> Iterator[Bytes]:
    """The `size` bytes that `out` names in the pack buffer, to be written in place."""
    buffer = state.buffers[c.GL_PIXEL_PACK_BUFFER]
    assert buffer is not None
    offset = _offset(buffer, c.GL_PIXEL_PACK_BUFFER, out, size, alignment)
    memory = buffer.read(offset, size).copy()
    yield memory
    buffer.write(offset, memory.tobytes(), state.queue)


def _offset(buffer: BufferObject, target: int, pointer: Data, size: int, alignment: int) -> int:
    name, offset = f"buffer {buffer.name} ({enum_name(target)})", to_offset(pointer)
    if offset is None:
        raise InvalidOperation(f"{name} is bound, so pass an offset into it, or unbind it.")
    if buffer.mapping:
        raise InvalidOperation(f"{name} is mapped. Call glUnmapBuffer first.")
    if offset % alignment:
        raise InvalidOperation(f"the offset is {offset}, but its type has {alignment} bytes.")
    if size and not 0 <= offset <= len(buffer.contents) - size:
        raise InvalidOperation(
            f"the pixels need {size} bytes from offset {offset}, but {name} holds "
            f"{len(buffer.contents)}."
        )
    return offset if size else 0


def _save(state: State) -> dict[int, BufferObject | None]:
    targets = (c.GL_PIXEL_PACK_BUFFER, c.GL_PIXEL_UNPACK_BUFFER)
    return {target: state.buffers.get(target) for target in targets}


def _restore(state: State, saved: dict[int, BufferObject | None]) -> None:
    for target, buffer in saved.items():
        exists = buffer and state.objects.buffers.objects.get(buffer.name) is buffer
        state.buffers[target] = buffer if exists else None


add_attributes(c.GL_CLIENT_PIXEL_STORE_BIT, _save, _restore, client=True)
add_buffer_target(c.GL_PIXEL_PACK_BUFFER, c.GL_PIXEL_PACK_BUFFER_BINDING)
add_buffer_target(c.GL_PIXEL_UNPACK_BUFFER, c.GL_PIXEL_UNPACK_BUFFER_BINDING)
EXTENSIONS.append("GL_ARB_pixel_buffer_object")
