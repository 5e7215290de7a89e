"""Vertex array objects and the arrays in them."""

from typing import Any

from numpy.typing import DTypeLike

from glsim.errors import InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_range, check_sizes, to_enum
from glsim.gl.entry import entry
from glsim.gl.memory import Data, address_of, as_bytes, as_names, is_bare_address, to_offset
from glsim.gl.naming import check_new_name, generate_names
from glsim.gl.tables import EXTENSIONS, add_attributes, add_queries
from glsim.glsl.limits import MAX_VERTEX_ATTRIBS
from glsim.pipeline.geometry import ComponentType, Conversion
from glsim.state.buffers import BufferObject, ClientMemory
from glsim.state.machine import State
from glsim.state.vertex_arrays import (
    COMPONENT_DTYPES,
    FLOAT_TYPES,
    PACKED_TYPES,
    Attribute,
    Pointer,
    VertexArrayObject,
)


@entry()
def glGenVertexArrays(state: State, n: int, arrays: Data = None) -> Any:
    """Returns one name, or an array of several."""
    return generate_names(state.vertex_arrays, n, arrays)


@entry()
def glIsVertexArray(state: State, array: int) -> bool:
    return array in state.vertex_arrays.objects


@entry()
def glDeleteVertexArrays(state: State, n: Data, arrays: Data = None) -> None:
    """`n` may be left out."""
    for name in as_names(n, arrays, "arrays"):
        if state.vertex_arrays.remove(name) is state.vertex_array:
            state.vertex_array = state.default_vertex_array


@entry()
def glBindVertexArray(state: State, array: int) -> None:
    item = state.vertex_arrays.objects.get(array) if array else state.default_vertex_array
    if item is None:
        check_new_name(state.vertex_arrays, array, must_be_generated=True)
        item = state.vertex_arrays.add(array, VertexArrayObject(array))
    state.vertex_array = item


def bound_vertex_array(state: State) -> VertexArrayObject:
    if state.core and not state.vertex_array.name:
        raise InvalidOperation("the core profile needs a vertex array. Call glBindVertexArray.")
    return state.vertex_array


def check_attribute_index(index: int) -> None:
    if index == -1:
        raise InvalidValue("`index` is -1, which glGetAttribLocation gives for an unused name.")
    check_range(index, 0, MAX_VERTEX_ATTRIBS - 1, "index")


def find_source(
    state: State, pointer: Data, dtype: DTypeLike | None
) -> tuple[BufferObject | ClientMemory | None, int]:
    """Where an array is, and its offset there."""
    buffer, offset = state.buffers.get(c.GL_ARRAY_BUFFER), to_offset(pointer)
    if buffer is not None:
        if offset is None:
            raise InvalidOperation(
                f"`pointer` is an array, but buffer {buffer.name} is bound to GL_ARRAY_BUFFER. "
                "Pass an offset into it, or bind 0 first."
            )
        check_sizes(pointer=offset)
        return buffer, offset
    if offset == 0:
        return None, 0
    if is_bare_address(pointer):
        raise InvalidOperation(f"`pointer` is offset {offset}, but GL_ARRAY_BUFFER has no buffer.")
    if state.core:
        raise InvalidOperation("the core profile takes vertices only from a GL_ARRAY_BUFFER.")
    if state.vertex_array.name:
        raise InvalidOperation(
            f"vertex array {state.vertex_array.name} takes vertices only from a GL_ARRAY_BUFFER. "
            "Bind vertex array 0 to draw from the client's memory."
        )
    if address := address_of(pointer):
        return ClientMemory(pointer, address, None), 0
    memory = as_bytes(pointer, "pointer", None, dtype)
    return ClientMemory(memory, memory.ctypes.data, len(memory)), 0


def set_pointer(
    state: State,
    location: int,
    size: int,
    type: ComponentType,
    conversion: Conversion,
    stride: int,
    pointer: Data,
) -> None:
    """What every gl*Pointer does once it has checked which types and sizes it takes."""
    vertex_array, bgra = bound_vertex_array(state), size == c.GL_BGRA
    if not bgra:
        check_range(size, 1, 4, "size")
    elif type not in (ComponentType.UNSIGNED_BYTE, *PACKED_TYPES):
        raise InvalidOperation("GL_BGRA needs GL_UNSIGNED_BYTE or a packed type.")
    elif conversion is not Conversion.NORMALIZE:
        raise InvalidOperation("GL_BGRA needs `normalized` to be true.")
    components = 4 if bgra else size
    if type in PACKED_TYPES and components != 4:
        raise InvalidOperation(f"a packed type has 4 components, not {size}.")
    check_sizes(stride=stride)
    source, offset = find_source(state, pointer, COMPONENT_DTYPES[type])
    _, divisor, enabled = vertex_array.attribute(location)
    new = Pointer(source, offset, stride, components, type, conversion, bgra)
    vertex_array.set_attribute(location, Attribute(new, divisor, enabled))


def enable_array(state: State, location: int, on: bool) -> None:
    vertex_array = bound_vertex_array(state)
    pointer, divisor, _ = vertex_array.attribute(location)
    vertex_array.set_attribute(location, Attribute(pointer, divisor, on))


@entry()
def glVertexAttribPointer(
    state: State, index: int, size: int, type: int, normalized: int, stride: int, pointer: Data
) -> None:
    """`pointer` is an offset (None, an int or a c_void_p), or an array if no buffer is bound."""
    check_attribute_index(index)
    conversion = Conversion.NORMALIZE if normalized else Conversion.CAST
    component = to_enum(ComponentType, type, "type")
    set_pointer(state, index, size, component, conversion, stride, pointer)


@entry()
def glVertexAttribIPointer(
    state: State, index: int, size: int, type: int, stride: int, pointer: Data
) -> None:
    check_attribute_index(index)
    check_range(size, 1, 4, "size")
    component = to_enum(ComponentType, type, "type")
    if component in FLOAT_TYPES + PACKED_TYPES:
        raise bad_enum(type, "type", range(c.GL_BYTE, c.GL_UNSIGNED_INT + 1))
    set_pointer(state, index, size, component, Conversion.INTEGER, stride, pointer)


@entry()
def glEnableVertexAttribArray(state: State, index: int) -> None:
    check_attribute_index(index)
    enable_array(state, index, True)


@entry()
def glDisableVertexAttribArray(state: State, index: int) -> None:
    check_attribute_index(index)
    enable_array(state, index, False)


@entry()
def glVertexAttribDivisor(state: State, index: int, divisor: int) -> None:
    check_attribute_index(index)
    check_range(divisor, 0, 2**32 - 1, "divisor")
    vertex_array = bound_vertex_array(state)
    vertex_array.set_attribute(index, vertex_array.attribute(index)._replace(divisor=divisor))


type _Saved = tuple[VertexArrayObject, VertexArrayObject, BufferObject | None]


def _save(state: State) -> _Saved:
    bound = state.vertex_array
    contents = VertexArrayObject(bound.name, dict(bound.attributes), bound.elements)
    return bound, contents, state.buffers.get(c.GL_ARRAY_BUFFER)


def _restore(state: State, saved: _Saved) -> None:
    """Popping does not bring back an object that has been deleted."""
    bound, contents, array_buffer = saved

    def is_deleted(buffer: BufferObject) -> bool:
        return state.objects.buffers.objects.get(buffer.name) is not buffer

    is_lost = array_buffer and is_deleted(array_buffer)
    state.buffers[c.GL_ARRAY_BUFFER] = None if is_lost else array_buffer
    if bound.name and state.vertex_arrays.objects.get(bound.name) is not bound:
        return
    state.vertex_array = bound
    bound.attributes, bound.elements, bound.layout = contents.attributes, contents.elements, None
    for source in (bound.elements, *[each.pointer.source for each in bound.attributes.values()]):
        if isinstance(source, BufferObject) and is_deleted(source):
            bound.detach(source)


add_attributes(c.GL_CLIENT_VERTEX_ARRAY_BIT, _save, _restore, client=True)
add_queries({c.GL_VERTEX_ARRAY_BINDING: lambda state: state.vertex_array.name})
EXTENSIONS.extend(
    [
        "GL_ARB_half_float_vertex",
        "GL_ARB_instanced_arrays",
        "GL_ARB_vertex_array_bgra",
        "GL_ARB_vertex_array_object",
        "GL_ARB_vertex_type_2_10_10_10_rev",
    ]
)
