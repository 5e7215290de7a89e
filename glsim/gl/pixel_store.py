"""How pixels lie in the client's memory, and moving them in and out of it."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim.errors import CallError, InvalidEnum, InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_sizes, choose, constant, enum_name, rounded, to_enum
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_bytes, writing
from glsim.gl.pixel_buffers import (
    NO_PIXELS,
    has_source,
    pack_destination,
    packs_to_buffer,
    unpack_source,
)
from glsim.gl.tables import add_queries
from glsim.pipeline import formats, packing
from glsim.pipeline.formats import InternalFormat, Numbers
from glsim.pipeline.packing import Bytes, PixelFormat, Pixels, PixelStore, PixelType, Size
from glsim.pipeline.storage import Words
from glsim.state.machine import State
from glsim.state.pixels.transfer import apply_transfer

_DEPTH_STENCIL_TYPES = (c.GL_UNSIGNED_INT_24_8, c.GL_FLOAT_32_UNSIGNED_INT_24_8_REV)
_STORE_FIELDS = {
    constant(f"{store}_{field}".upper()): (store, field)
    for store in ("pack", "unpack")
    for field in PixelStore._fields
}


def _set_pixel_store(state: State, pname: int, param: float) -> None:
    store, field = choose(_STORE_FIELDS, pname, "pname")
    value = param != 0 if field in ("swap_bytes", "lsb_first") else rounded(param)
    check_sizes(param=value)
    if field == "alignment" and value not in (1, 2, 4, 8):
        raise InvalidValue(f"the alignment is {value}, but must be 1, 2, 4 or 8.")
    setattr(state, store, getattr(state, store)._replace(**{field: value}))


glPixelStorei = entry("glPixelStorei")(_set_pixel_store)
glPixelStoref = entry("glPixelStoref")(_set_pixel_store)

add_queries({pname: attrgetter(".".join(path)) for pname, path in _STORE_FIELDS.items()})


@dataclass(slots=True, eq=False)
class Captured:
    """Pixels that a display list holds, free of the client's memory and the pixel store."""

    elements: NDArray[Any]
    derived: Any = None  # for the command to keep what it made of them


def describe_pixels(format: int, type: int, size: Size, store: PixelStore) -> Pixels:
    pixel_format = to_enum(PixelFormat, format, "format")
    pixel_type = to_enum(PixelType, type, "type")
    if pixel_type is PixelType.BITMAP and not pixel_format.is_index:
        raise InvalidEnum(f"GL_BITMAP holds colour or stencil indices, not {enum_name(format)}.")
    if pixel_format.is_integer and pixel_type.dtype.kind == "f":
        raise InvalidEnum(f"{enum_name(format)} takes an integer type, not {enum_name(type)}.")
    if not pixel_type.holds(pixel_format):
        if pixel_format is PixelFormat.DEPTH_STENCIL and not pixel_type.masks:
            raise bad_enum(type, "type", _DEPTH_STENCIL_TYPES)
        raise InvalidOperation(f"{enum_name(type)} cannot hold {enum_name(format)} pixels.")
    return Pixels(pixel_format, pixel_type, size, store)


def describe_bitmap(width: int, height: int, store: PixelStore) -> Pixels:
    return Pixels(PixelFormat.COLOR_INDEX, PixelType.BITMAP, (width, height, 1), store.flat())


def client_pixels(state: State, data: Data, pixels: Pixels, argument: str = "pixels") -> Bytes:
    """The memory to unpack from, cut to what the pixels span."""
    end = pixels.end
    data = unpack_source(state, data, end, pixels.type.dtype.itemsize)
    memory = as_bytes(data, argument, end, pixels.type.dtype)
    if len(memory) < end:
        fits_tightly = len(memory) >= pixels._replace(store=pixels.store._replace(alignment=1)).end
        hint = " For rows without padding, set GL_UNPACK_ALIGNMENT to 1." if fits_tightly else ""
        sides = "×".join(map(str, pixels.size if pixels.size[2] > 1 else pixels.size[:2]))
        kind = f"GL_{pixels.format.name} pixels of GL_{pixels.type.name}"
        raise InvalidOperation(
            f"{sides} {'bits' if pixels.bits == 1 else kind} need {end} bytes, but `{argument}` "
            f"holds {len(memory)}.{hint}"
        )
    return memory[:end]


def client_elements(
    state: State, data: Data, pixels: Pixels, argument: str = "pixels"
) -> NDArray[Any]:
    """As `Pixels.load` gives them, so they may share the client's memory."""
    if isinstance(data, Captured):
        return data.elements
    return pixels.load(client_pixels(state, data, pixels, argument))


def capture_pixels(
    state: State, data: Data, format: int, type: int, size: Size, dimensions: int = 2
) -> Data:
    """What a display list keeps in place of `data`. A bad enum or size is refused when it runs."""
    try:
        store = state.unpack if dimensions == 3 else state.unpack.flat()
        pixels = describe_pixels(format, type, size, store)
    except CallError:
        return NO_PIXELS
    if min(size) <= 0 or not has_source(state, data):
        return NO_PIXELS
    return Captured(client_elements(state, data, pixels).copy())


def capture_bitmap(state: State, data: Data, width: int, height: int) -> Data:
    return capture_pixels(state, data, c.GL_COLOR_INDEX, c.GL_BITMAP, (width, height, 1))


def unpack_values(state: State, data: Data, pixels: Pixels) -> Numbers:
    """RGBA, or one depth or stencil value, for each pixel after the pixel transfer."""
    values = packing.decode(client_elements(state, data, pixels), pixels.format, pixels.type)
    return apply_transfer(state.pixels.transfer, values, pixels.format)


def unpack_texels(state: State, data: Data, pixels: Pixels, internal: InternalFormat) -> Words:
    """New texels from colour or depth pixels, after the pixel transfer. No side is zero."""
    if state.pixels.transfer.changes(pixels.format):
        return formats.widen(unpack_values(state, data, pixels), internal)
    return packing.unpack(client_elements(state, data, pixels), pixels, internal)


def unpack_bitmap(
    state: State, data: Data, width: int, height: int, argument: str = "mask"
) -> NDArray[np.bool_]:
    """Indexed [y, x]. No side is zero."""
    pixels = describe_bitmap(width, height, state.unpack)
    return np.array(client_elements(state, data, pixels, argument)[0, ..., 0], np.bool_)


def deliver_pixels(
    state: State, pixels: Pixels, out: Data, fill: Callable[[NDArray[Any]], None]
) -> Any:
    """Has `fill` write the elements, shaped as `Pixels.load` gives them, unless there are none.

    Without `out`, the result is tightly packed and has PyOpenGL's form: bytes for
    GL_UNSIGNED_BYTE, a flat array for GL_BITMAP, and otherwise an array whose shape starts with
    (width, height), although its elements are in GL's order, row by row.
    """
    if pixels.format is PixelFormat.COLOR_INDEX:
        raise InvalidOperation("glsim keeps RGBA colours, which cannot be read as GL_COLOR_INDEX.")
    if packs_to_buffer(state):
        with pack_destination(state, out, pixels.end, pixels.type.dtype.itemsize) as memory:
            _fill_memory(memory, pixels, fill)
        return None
    if out is not None:
        with writing(out, "pixels", pixels.end) as memory:
            _fill_memory(memory, pixels, fill)
        return out
    pixels = pixels._replace(store=PixelStore(lsb_first=pixels.store.lsb_first, alignment=1))
    memory = np.zeros(pixels.end, np.uint8)
    _fill_memory(memory, pixels, fill)
    if pixels.type is PixelType.BITMAP:
        return memory
    if pixels.type is PixelType.UNSIGNED_BYTE:
        return memory.tobytes()
    width, height, depth = pixels.size
    shape = (width, height, *(n for n in (depth, pixels.elements) if n != 1))
    return memory.view(pixels.type.dtype).reshape(shape)


def deliver_bitmap(state: State, bits: NDArray[np.bool_], out: Data) -> Any:
    """Packs bits that are indexed [y, x]."""
    pixels = describe_bitmap(bits.shape[1], bits.shape[0], state.pack)
    pixels = pixels._replace(format=PixelFormat.STENCIL_INDEX)
    return deliver_pixels(state, pixels, out, lambda elements: np.copyto(elements, bits[..., None]))


def _fill_memory(memory: Bytes, pixels: Pixels, fill: Callable[[NDArray[Any]], None]) -> None:
    if pixels.end:
        with pixels.editing(memory) as elements:
            fill(elements)
