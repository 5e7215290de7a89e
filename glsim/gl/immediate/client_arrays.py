"""The vertex arrays of fixed function, which are arrays at the built-in attributes' locations."""

from collections.abc import Callable
from functools import partial
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from glsim.errors import InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_range, check_sizes, choose, constant, to_enum
from glsim.gl.entry import entry
from glsim.gl.immediate.spellings import texture_unit, unpack_word
from glsim.gl.memory import Data, address_of, as_bytes
from glsim.gl.tables import POINTERS, add_capability, add_field_attributes, add_queries
from glsim.gl.vertex_arrays import enable_array, find_source, set_pointer
from glsim.pipeline.geometry import ComponentType, Conversion
from glsim.state import vertex_arrays as at
from glsim.state.buffers import BufferObject, ClientMemory
from glsim.state.dispatch import Effect
from glsim.state.geometry import read_element
from glsim.state.immediate.blocks import restart
from glsim.state.immediate.current import add_vertex, set_current, set_floats
from glsim.state.machine import State
from glsim.state.vertex_arrays import COMPONENT_DTYPES, PACKED_TYPES, Attribute, Pointer

_FLOATS = (c.GL_HALF_FLOAT, c.GL_FLOAT, c.GL_DOUBLE)
_PACKED = (c.GL_INT_2_10_10_10_REV, c.GL_UNSIGNED_INT_2_10_10_10_REV)
_COORDINATES = (c.GL_SHORT, c.GL_INT, *_FLOATS, *_PACKED)
_COLORS = (*range(c.GL_BYTE, c.GL_UNSIGNED_INT + 1), *_FLOATS, *_PACKED)
_INDICES = (c.GL_UNSIGNED_BYTE, c.GL_SHORT, c.GL_INT, c.GL_FLOAT, c.GL_DOUBLE)

_pack_words = Struct("<4I").pack


class _Array(NamedTuple):
    name: str  # as in GL_name_ARRAY
    first_location: int
    types: tuple[int, ...]
    sizes: tuple[int, ...]
    conversion: Conversion = Conversion.CAST

    def location(self, state: State) -> int:
        is_per_unit = self.first_location == at.TEXTURE_COORDINATE
        return self.first_location + is_per_unit * state.immediate.client_active_texture

    def attribute(self, state: State) -> Attribute:
        return state.vertex_array.attribute(self.location(state))

    def set(self, state: State, size: int, type: int, stride: int, pointer: Data) -> None:
        if type not in self.types:
            raise bad_enum(type, "type", self.types)
        if size not in self.sizes:
            sizes = " or ".join("GL_BGRA" if n == c.GL_BGRA else str(n) for n in self.sizes)
            raise InvalidValue(f"`size` is {size}, but must be {sizes}.")
        component = to_enum(ComponentType, type, "type")
        if component in PACKED_TYPES and self.sizes[0] == 3 and 4 not in self.sizes:
            size = max(size, 4)  # a normal or a secondary colour ignores the fourth field
        set_pointer(state, self.location(state), size, component, self.conversion, stride, pointer)

    def enable(self, state: State, on: bool) -> None:
        enable_array(state, self.location(state), on)


_VERTEX = _Array("VERTEX", at.POSITION, _COORDINATES, (2, 3, 4))
_NORMAL = _Array("NORMAL", at.NORMAL, (c.GL_BYTE, *_COORDINATES), (3,), Conversion.NORMALIZE)
_COLOR = _Array("COLOR", at.COLOR, _COLORS, (3, 4, c.GL_BGRA), Conversion.NORMALIZE)
_SECONDARY_COLOR = _Array(
    "SECONDARY_COLOR", at.SECONDARY_COLOR, _COLORS, (3, c.GL_BGRA), Conversion.NORMALIZE
)
_INDEX = _Array("INDEX", at.COLOR_INDEX, _INDICES, (1,))
_FOG = _Array("FOG_COORD", at.FOG_COORDINATE, _FLOATS, (1,))
_TEXTURE = _Array("TEXTURE_COORD", at.TEXTURE_COORDINATE, _COORDINATES, (1, 2, 3, 4))
_EDGE_FLAG = _Array("EDGE_FLAG", at.EDGE_FLAG, (c.GL_UNSIGNED_BYTE,), (1,))
_ALL = (_VERTEX, _NORMAL, _COLOR, _SECONDARY_COLOR, _INDEX, _FOG, _TEXTURE, _EDGE_FLAG)
_ARRAYS = {constant(f"{array.name}_ARRAY"): array for array in _ALL}

glVertexPointer = entry("glVertexPointer")(_VERTEX.set)
glColorPointer = entry("glColorPointer")(_COLOR.set)
glSecondaryColorPointer = entry("glSecondaryColorPointer")(_SECONDARY_COLOR.set)
glTexCoordPointer = entry("glTexCoordPointer")(_TEXTURE.set)


@entry()
def glNormalPointer(state: State, type: int, stride: int, pointer: Data) -> None:
    _NORMAL.set(state, 3, type, stride, pointer)


@entry()
def glIndexPointer(state: State, type: int, stride: int, pointer: Data) -> None:
    _INDEX.set(state, 1, type, stride, pointer)


@entry()
def glFogCoordPointer(state: State, type: int, stride: int, pointer: Data) -> None:
    _FOG.set(state, 1, type, stride, pointer)


@entry()
def glEdgeFlagPointer(state: State, stride: int, pointer: Data) -> None:
    _EDGE_FLAG.set(state, 1, c.GL_UNSIGNED_BYTE, stride, pointer)


@entry()
def glEnableClientState(state: State, array: int) -> None:
    choose(_ARRAYS, array, "array").enable(state, True)


@entry()
def glDisableClientState(state: State, array: int) -> None:
    choose(_ARRAYS, array, "array").enable(state, False)


@entry()
def glClientActiveTexture(state: State, texture: int) -> None:
    state.immediate.client_active_texture = texture_unit(texture, "texture")


_PARTS = {"T": _TEXTURE, "C": _COLOR, "N": _NORMAL, "V": _VERTEX}
_INTERLEAVED = {
    constant(name): name.split("_")
    for name in (
        *("V2F", "V3F", "C4UB_V2F", "C4UB_V3F", "C3F_V3F", "N3F_V3F", "C4F_N3F_V3F", "T2F_V3F"),
        *("T4F_V4F", "T2F_C4UB_V3F", "T2F_C3F_V3F", "T2F_N3F_V3F", "T2F_C4F_N3F_V3F"),
        "T4F_C4F_N3F_V4F",
    )
}


@entry()
def glInterleavedArrays(state: State, format: int, stride: int, pointer: Data) -> None:
    """A format's name spells its layout. Numbers become floats, unless it has bytes too."""
    parts = choose(_INTERLEAVED, format, "format")
    check_sizes(stride=stride)
    is_raw = "C4UB" in parts or getattr(pointer, "itemsize", 0) == 1
    source, offset = find_source(state, pointer, None if is_raw else np.float32)
    pointers = {}
    for part in parts:
        array = _PARTS[part[0]]
        type = ComponentType.FLOAT if part[2:] == "F" else ComponentType.UNSIGNED_BYTE
        pointers[array] = Pointer(source, offset, 0, int(part[1]), type, array.conversion)
        offset += pointers[array].element_size
    stride = stride or sum(each.element_size for each in pointers.values())
    for array in _ALL:
        old = array.attribute(state)
        new = pointers[array]._replace(stride=stride) if array in pointers else old.pointer
        attribute = Attribute(new, old.divisor, array in pointers)
        state.vertex_array.set_attribute(array.location(state), attribute)


def _element(location: int, attribute: Attribute, index: int) -> list[Any]:
    pointer = attribute.pointer
    dtype = np.dtype(COMPONENT_DTYPES[pointer.type])
    memory = read_element(location, attribute, 0 if attribute.divisor else index)
    values: list[Any] = np.frombuffer(memory, dtype).tolist()
    normalized = pointer.conversion is Conversion.NORMALIZE
    if pointer.type in PACKED_TYPES:
        values = unpack_word(values[0], constant(pointer.type.name), 4, normalized)
    elif normalized and dtype.kind != "f":
        largest = (1 << 8 * dtype.itemsize - (dtype.kind == "i")) - 1
        values = [max(value / largest, -1.0) for value in values]
    return [*values[2::-1], values[3]] if pointer.bgra else values


@entry(listable=True, in_primitive=True, effect=Effect.VERTEX)
def glArrayElement(state: State, i: int) -> None:
    if i & 0xFFFF_FFFF == state.active_restart_index:
        restart(state)
        return
    check_range(i, 0, 2**31 - 1, "i")
    enabled = {key: each for key, each in state.vertex_array.attributes.items() if each.enabled}
    elements = {location: _element(location, each, i) for location, each in enabled.items()}
    position = elements.pop(at.POSITION, None)
    for location, values in elements.items():
        if enabled[location].pointer.conversion is Conversion.INTEGER:
            words = [value & 0xFFFF_FFFF for value in values] + [0, 0, 0, 1][len(values) :]
            set_current(state, location, _pack_words(*words))
        else:
            set_floats(state, location, *values)
    if position:
        add_vertex(state, *[*position, 0.0][: max(len(position), 2)])


def _address(buffer: Data) -> int:
    if buffer is None:
        return 0
    return address_of(buffer) or int(as_bytes(buffer, "buffer", None).ctypes.data)


def _pointer(array: _Array, state: State) -> int:
    source, offset, *_ = array.attribute(state).pointer
    return offset + (source.start if isinstance(source, ClientMemory) else 0)


POINTERS[c.GL_SELECTION_BUFFER_POINTER] = lambda state: _address(state.immediate.selection.buffer)
POINTERS[c.GL_FEEDBACK_BUFFER_POINTER] = lambda state: _address(state.immediate.feedback.buffer)
POINTERS.update({constant(f"{each.name}_ARRAY_POINTER"): partial(_pointer, each) for each in _ALL})


def _size(array: _Array, pointer: Pointer) -> int:
    """An array that was never set has its largest size."""
    largest = max(size for size in array.sizes if size != c.GL_BGRA)
    return c.GL_BGRA if pointer.bgra else min(pointer.components, largest)


_FIELDS: dict[str, Callable[[_Array, Pointer], Any]] = {
    "SIZE": _size,
    "TYPE": lambda array, pointer: pointer.type,
    "STRIDE": lambda array, pointer: pointer.stride,
    "BUFFER_BINDING": lambda array, pointer: (
        pointer.source.name if isinstance(pointer.source, BufferObject) else 0
    ),
}


def _query(array: _Array, field: str, state: State) -> Any:
    return _FIELDS[field](array, array.attribute(state).pointer)


def _add_rows(cap: int, array: _Array) -> None:
    add_capability(cap, lambda state: array.attribute(state).enabled, array.enable, False)
    for field in _FIELDS:
        if pname := getattr(c, f"GL_{array.name}_ARRAY_{field}", None):
            add_queries({pname: partial(_query, array, field)})


for _cap, _array in _ARRAYS.items():
    _add_rows(_cap, _array)
add_queries(
    {c.GL_CLIENT_ACTIVE_TEXTURE: lambda s: c.GL_TEXTURE0 + s.immediate.client_active_texture}
)
add_field_attributes(c.GL_CLIENT_VERTEX_ARRAY_BIT, "immediate.client_active_texture", client=True)
