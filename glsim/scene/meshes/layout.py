"""What a vertex holds, and how a program's inputs find it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import ClassVar

import numpy as np

from glsim.gl.introspection import type_name
from glsim.glsl.ir import Kind
from glsim.glsl.limits import MAX_VERTEX_ATTRIBS
from glsim.glsl.program import Port, Program
from glsim.pipeline.geometry import ComponentType, Conversion, VertexArray, VertexInput
from glsim.pipeline.storage import Buffer
from glsim.scene.meshes.arguments import Choice, choose, whole_number
from glsim.state.vertex_arrays import COMPONENT_DTYPES, FLOAT_TYPES

_TYPES = tuple(each for each in ComponentType if each <= ComponentType.FLOAT)


@dataclass(frozen=True, init=False)
class VertexAttribute:
    """Feeds the vertex shader's input of the same name.

    A `normalized` integer reaches a float input scaled to [0, 1], or to [−1, 1] if it is signed.
    """

    name: str
    components: int
    type: ComponentType
    normalized: bool

    position: ClassVar["VertexAttribute"]
    position3: ClassVar["VertexAttribute"]
    tex_coords: ClassVar["VertexAttribute"]
    normal: ClassVar["VertexAttribute"]
    color: ClassVar["VertexAttribute"]
    mix_color: ClassVar["VertexAttribute"]

    def __init__(
        self,
        name: str,
        components: int,
        type: Choice[ComponentType] = ComponentType.FLOAT,
        normalized: bool = False,
    ) -> None:
        if not isinstance(name, str) or not name.isidentifier():
            raise ValueError(f"`name` is {name!r}, but must be the name of a shader's input.")
        type = choose(_TYPES, type, "type")
        if normalized and type in FLOAT_TYPES:
            raise ValueError(f"`normalized` is for integers, but `type` is {type.name.lower()}.")
        components = whole_number(components, "components", 1, 4)
        vars(self).update(name=name, components=components, type=type, normalized=bool(normalized))

    @property
    def dtype(self) -> np.dtype[np.generic]:
        return np.dtype(COMPONENT_DTYPES[self.type])

    @property
    def floats(self) -> int:
        """How many it takes of a flat sequence. A vertex pads each attribute to whole floats."""
        return -(-self.components * self.dtype.itemsize // 4)


VertexAttribute.position = VertexAttribute("position", 2)
VertexAttribute.position3 = VertexAttribute("position", 3)
VertexAttribute.tex_coords = VertexAttribute("tex_coords", 2)
VertexAttribute.normal = VertexAttribute("normal", 3)
VertexAttribute.color = VertexAttribute("color", 4, "unsigned_byte", normalized=True)
VertexAttribute.mix_color = VertexAttribute("mix_color", 4, "unsigned_byte", normalized=True)

type VertexLayout = tuple[VertexAttribute, ...]


def to_layout(attributes: Iterable[VertexAttribute], argument: str) -> VertexLayout:
    if not isinstance(attributes, Iterable):
        raise TypeError(f"`{argument}` must be a sequence of VertexAttribute, like `mesh.layout`.")
    layout, names = tuple(attributes), set()
    if not 0 < len(layout) <= MAX_VERTEX_ATTRIBS:
        raise ValueError(
            f"`{argument}` has {len(layout)} attributes, but needs 1 to {MAX_VERTEX_ATTRIBS}."
        )
    for attribute in layout:
        if not isinstance(attribute, VertexAttribute):
            raise TypeError(f"`{argument}` holds {attribute!r}, which is no VertexAttribute.")
        if attribute.name in names:
            raise ValueError(f"`{argument}` has two attributes named `{attribute.name}`.")
        names.add(attribute.name)
    return layout


def describe(layout: VertexLayout) -> str:
    return ", ".join(
        f"{each.name}: {each.components} {'normalized ' * each.normalized}{each.type.name.lower()}"
        for each in layout
    )


def offsets(layout: VertexLayout) -> list[int]:
    """In bytes: of each attribute, and then of the next vertex."""
    return list(accumulate((4 * each.floats for each in layout), initial=0))


def vertex_input(layout: VertexLayout, program: Program, buffer: Buffer) -> VertexInput:
    arrays = _arrays(layout, program)
    return VertexInput(tuple([array and array._replace(buffer=buffer) for array in arrays]))


@lru_cache(maxsize=256)
def _arrays(layout: VertexLayout, program: Program) -> tuple[VertexArray | None, ...]:
    """Fixed function's own inputs, such as the edge flag, keep their current values."""
    *starts, stride = offsets(layout)
    places = {each.name: (each, start) for each, start in zip(layout, starts, strict=True)}
    arrays = {}
    for port in program.attributes:
        if port.name.startswith("__"):
            continue
        if port.name not in places:
            raise ValueError(
                f"`shader` has the input `{port.name}`, which `layout` lacks ({describe(layout)})."
            )
        each, start = places[port.name]
        arrays[port.location] = VertexArray(
            Buffer(b""), start, stride, each.components, each.type, _conversion(each, port)
        )
    return tuple(map(arrays.get, program.locations))


def _conversion(attribute: VertexAttribute, port: Port) -> Conversion:
    start = f"`shader` has the input `{port.name}` as {type_name(port.type)}"
    if port.type.columns > 1 or port.length is not None:
        raise ValueError(
            f"{start}{'[]' * bool(port.length)}, but an attribute of `layout` is one vector."
        )
    if port.type.kind is Kind.FLOAT:
        return Conversion.NORMALIZE if attribute.normalized else Conversion.CAST
    if attribute.normalized or attribute.type in FLOAT_TYPES:
        raise ValueError(f"{start}, but `layout` gives it floats ({describe((attribute,))}).")
    return Conversion.INTEGER
