"""Vertex array objects, and the values of attributes that no array feeds."""

import struct
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from glsim.glsl.limits import BUILTIN_ATTRIBUTE_LOCATIONS
from glsim.pipeline.geometry import ComponentType, Conversion, Geometry, VertexInput
from glsim.state.buffers import BufferObject, ClientMemory
from glsim.state.fixed import materials
from glsim.state.memo import remember

if TYPE_CHECKING:
    from glsim.state.array_draw import ArrayDraw

COMPONENT_DTYPES = {
    ComponentType.BYTE: "i1",
    ComponentType.UNSIGNED_BYTE: "u1",
    ComponentType.SHORT: "i2",
    ComponentType.UNSIGNED_SHORT: "u2",
    ComponentType.INT: "i4",
    ComponentType.UNSIGNED_INT: "u4",
    ComponentType.HALF_FLOAT: "f2",
    ComponentType.FLOAT: "f4",
    ComponentType.DOUBLE: "f8",
    ComponentType.INT_2_10_10_10_REV: "u4",
    ComponentType.UNSIGNED_INT_2_10_10_10_REV: "u4",
}
PACKED_TYPES = (ComponentType.INT_2_10_10_10_REV, ComponentType.UNSIGNED_INT_2_10_10_10_REV)
FLOAT_TYPES = (ComponentType.HALF_FLOAT, ComponentType.FLOAT, ComponentType.DOUBLE)

POSITION = BUILTIN_ATTRIBUTE_LOCATIONS["gl_Vertex"]
NORMAL = BUILTIN_ATTRIBUTE_LOCATIONS["gl_Normal"]
COLOR = BUILTIN_ATTRIBUTE_LOCATIONS["gl_Color"]
SECONDARY_COLOR = BUILTIN_ATTRIBUTE_LOCATIONS["gl_SecondaryColor"]
FOG_COORDINATE = BUILTIN_ATTRIBUTE_LOCATIONS["gl_FogCoord"]
TEXTURE_COORDINATE = BUILTIN_ATTRIBUTE_LOCATIONS["gl_MultiTexCoord0"]  # and the other units'
EDGE_FLAG = BUILTIN_ATTRIBUTE_LOCATIONS["__edge_flag_in"]
MATERIALS = frozenset(materials.LOCATIONS)
COLOR_INDEX = max(MATERIALS) + 1  # kept for glGet: no program reads it in RGBA mode
MATERIAL_INDEXES = (COLOR_INDEX + 1, COLOR_INDEX + 2)  # likewise: GL_COLOR_INDEXES of each face

DEFAULT_VALUE = struct.pack("4f", 0, 0, 0, 1)
_DEFAULT_VALUES = {
    NORMAL: struct.pack("4f", 0, 0, 1, 1),
    COLOR: struct.pack("4f", 1, 1, 1, 1),
    EDGE_FLAG: struct.pack("4f", 1, 0, 0, 1),
    COLOR_INDEX: struct.pack("4f", 1, 0, 0, 1),
    **dict.fromkeys(MATERIAL_INDEXES, struct.pack("4f", 0, 1, 1, 1)),
    **materials.DEFAULTS,
}


def default_value(location: int) -> bytes:
    return _DEFAULT_VALUES.get(location, DEFAULT_VALUE)


class Pointer(NamedTuple):
    """What one glVertexAttribPointer call set."""

    source: BufferObject | ClientMemory | None = None
    offset: int = 0
    stride: int = 0  # 0 for tightly packed
    components: int = 4
    type: ComponentType = ComponentType.FLOAT
    conversion: Conversion = Conversion.CAST
    bgra: bool = False

    @property
    def element_size(self) -> int:
        size = int(COMPONENT_DTYPES[self.type][1])
        return size if self.type in PACKED_TYPES else size * self.components


class Attribute(NamedTuple):
    pointer: Pointer = Pointer()
    divisor: int = 0
    enabled: bool = False


type LayoutKey = tuple[BufferObject | None, frozenset[tuple[int, Attribute]]]


class ArrayLayout:
    """The enabled arrays and the index buffer, with the geometry that was drawn from them.

    Equal layouts are one object. So a program that sets the same pointers for each mesh in each
    frame finds its geometry again, as one with a vertex array object for each mesh does.
    """

    def __init__(self, key: LayoutKey, known: "dict[LayoutKey, ArrayLayout]") -> None:
        self.elements = key[0]
        self.attributes = dict(key[1])
        self.inputs: dict[tuple[int, ...], VertexInput] = {}  # by Program.locations
        self.geometries: dict[tuple[object, ...], Geometry | ArrayDraw] = {}  # by arguments
        self._key, self._known = key, known
        sources = [attribute.pointer.source for attribute in self.attributes.values()]
        self.has_client_memory = any(isinstance(source, ClientMemory) for source in sources)
        for source in (self.elements, *sources):
            if isinstance(source, BufferObject):
                source.readers.add(self)

    def storage_changed(self) -> None:
        self.inputs.clear()
        self.geometries.clear()

    def contents_changed(self, buffer: BufferObject, offset: int, size: int) -> None:
        if buffer is self.elements:
            self.geometries.clear()

    def buffer_deleted(self) -> None:
        self._known.pop(self._key, None)


@dataclass(slots=True, eq=False)
class VertexArrayObject:
    """Change it through its methods, which drop the layout."""

    name: int
    attributes: dict[int, Attribute] = field(default_factory=dict)  # by location
    elements: BufferObject | None = None
    layout: ArrayLayout | None = None

    def attribute(self, location: int) -> Attribute:
        return self.attributes.get(location, _UNSET)

    def set_attribute(self, location: int, attribute: Attribute) -> None:
        self.attributes[location] = attribute
        self.layout = None

    def set_elements(self, buffer: BufferObject | None) -> None:
        if buffer is not self.elements:
            self.elements, self.layout = buffer, None

    def detach(self, buffer: BufferObject) -> None:
        if self.elements is buffer:
            self.set_elements(None)
        for location, attribute in self.attributes.items():
            if attribute.pointer.source is buffer:
                pointer = attribute.pointer._replace(source=None)
                self.set_attribute(location, attribute._replace(pointer=pointer))

    def find_layout(self, known: dict[LayoutKey, ArrayLayout]) -> ArrayLayout:
        enabled = frozenset([item for item in self.attributes.items() if item[1].enabled])
        key = (self.elements, enabled)
        layout = known.get(key)
        if layout is None:
            layout = ArrayLayout(key, known)
            if not layout.has_client_memory:
                remember(known, key, layout)
        self.layout = layout
        return layout


class CurrentValues(dict[int, bytes]):
    """Four words for each attribute location."""

    def __missing__(self, location: int) -> bytes:
        value = self[location] = default_value(location)
        return value


_UNSET = Attribute()
