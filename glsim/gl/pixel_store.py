"""How pixels lie in the client's memory, and moving them in and out of it."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim.errors import InvalidOperation, InvalidValue
from glsim.gl.checks import check_sizes, choose, constant, enum_name, rounded, to_enum
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_bytes, writing
from glsim.gl.tables import add_queries
from glsim.pipeline.packing import Bytes, PixelFormat, Pixels, PixelStore, PixelType, Size
from glsim.state.machine import State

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


def describe_pixels(format: int, type: int, size: Size, store: PixelStore) -> Pixels:
    pixel_format = to_enum(PixelFormat, format, "format", "PixelFormat")
    pixel_type = to_enum(PixelType, type, "type", "PixelType")
    fields = len(pixel_type.masks)
    if fields and (fields != len(pixel_format.value) or pixel_format is PixelFormat.BGR):
        raise InvalidOperation(f"{enum_name(type)} cannot hold {enum_name(format)} pixels.")
    return Pixels(pixel_format, pixel_type, size, store)


def client_pixels(data: Data, pixels: Pixels) -> Bytes:
    """The memory to unpack from, which is known to be large enough."""
    memory = as_bytes(data, "pixels", pixels.end, pixels.type.dtype)
    if len(memory) < pixels.end:
        fits_tightly = len(memory) >= pixels._replace(store=pixels.store._replace(alignment=1)).end
        hint = " For rows without padding, set GL_UNPACK_ALIGNMENT to 1." if fits_tightly else ""
        raise InvalidOperation(
            f"{pixels.size[0]}×{pixels.size[1]} GL_{pixels.format.name} pixels of "
            f"GL_{pixels.type.name} need {pixels.end} bytes, but `pixels` holds "
            f"{len(memory)}.{hint}"
        )
    return memory


def deliver_pixels(pixels: Pixels, out: Data, fill: Callable[[NDArray[Any]], None]) -> Any:
    """Has `fill` write the elements, shaped as `Pixels.view` gives them, unless there are none.

    Without `out`, the result is tightly packed and has PyOpenGL's form: bytes for
    GL_UNSIGNED_BYTE, and otherwise an array whose shape starts with (width, height), although
    its elements are in GL's order, row by row.
    """
    if out is not None:
        with writing(out, "pixels", pixels.end) as memory:
            if pixels.end:
                fill(pixels.view(memory))
        return out
    width, height, depth = pixels.size
    elements = np.zeros((depth, height, width, pixels.elements), pixels.type.dtype)
    if elements.size:
        fill(elements)
    if pixels.type is PixelType.UNSIGNED_BYTE:
        return elements.tobytes()
    return elements.reshape(width, height, *(n for n in (depth, pixels.elements) if n != 1))
