"""A draw, in words and pictures."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from glsim.debug.bindings import Bindings, samplers
from glsim.debug.origins import Origin
from glsim.debug.words import counted, show, sized, spaced
from glsim.gl.checks import enum_name
from glsim.gl.introspection import type_name
from glsim.glsl.ir import Kind
from glsim.glsl.limits import BUILTIN_ATTRIBUTE_LOCATIONS
from glsim.glsl.program import Numeric, Program, Uniform
from glsim.pipeline.block import Block
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Conversion
from glsim.pipeline.storage import Words
from glsim.reference import assembly

type Row = tuple[str, str]
type Section = tuple[str, list[Row]]

_DTYPES = {Kind.FLOAT: "f4", Kind.INT: "i4", Kind.UINT: "u4", Kind.BOOL: "u4"}
_MOST_ELEMENTS = 64  # of an array of uniforms


@dataclass(frozen=True, eq=False)
class DrawSummary:
    """`origin` and `bindings` are known if the context was being watched."""

    number: int
    command: Draw
    origin: Origin | None
    bindings: Bindings | None

    @property
    def primitives(self) -> int:
        """Points, lines or triangles. A quad is two."""
        geometry = self.command.geometry
        return assembly.count(geometry) * geometry.instances * self.command.target.views

    def describe(self) -> list[Section]:
        """Sections of named rows. A shader's source is one row, in a section of its own."""
        draw = self.command
        raster, tests, blend = draw.pipeline[1:]
        dynamic = [(spaced(key), show(value)) for key, value in draw.dynamic._asdict().items()]
        sections = [
            ("Draw", list(self._summary())),
            ("Attributes", list(_attributes(draw))),
            ("Uniforms", list(_uniforms(draw))),
            ("Textures", list(self._textures())),
            ("Rasterizer", [*_block(raster), *dynamic]),
            ("Depth and stencil", list(_block(tests))),
            ("Blending", list(_block(blend))),
        ]
        for stage, source in draw.pipeline.program.sources:
            sections.append((f"{stage.name.capitalize()} shader", [("source", source)]))
        return [(title, rows) for title, rows in sections if rows]

    def _summary(self) -> Iterator[Row]:
        geometry, bindings = self.command.geometry, self.bindings
        if self.origin:
            yield "call", str(self.origin)
        yield "mode", show(geometry.topology)
        yield "vertices", f"{geometry.count:,} from {geometry.first}"
        if indices := geometry.indices:
            yield "indices", f"{8 * indices.size}-bit, {indices.lowest}..{indices.highest}"
        if geometry.instances != 1:
            yield "instances", f"{geometry.instances:,}"
        yield "primitives", f"{self.primitives:,}"
        if bindings:
            yield "program", str(bindings.program or "fixed function")
            yield "vertex array", str(bindings.vertex_array)
            yield "enabled", ", ".join(sorted(map(enum_name, bindings.enabled)))

    def _sampler_names(self) -> Iterator[tuple[str, int]]:
        places = self.bindings.textures if self.bindings else {}
        for name, index in samplers(self.command.pipeline.program):
            place = " (unit {}, texture {})".format(*places[index]) if index in places else ""
            yield name.removeprefix("__") + place, index

    def _textures(self) -> Iterator[Row]:
        for name, index in self._sampler_names():
            texture = self.command.textures[index]
            base, sampler = texture.levels[0][0], texture.sampler
            parts = [
                f"{sized(base.width, base.height, base.depth)} {base.layout.name}",
                counted(len(texture.levels), "level"),
                f"min {show(sampler.min_filter)}",
                f"mag {show(sampler.mag_filter)}",
                f"wrap {' '.join(map(show, dict.fromkeys(sampler.wrap)))}",
            ]
            yield name, ", ".join(parts)


def attribute_name(program: Program, location: int) -> str:
    if program.geometry:
        return "emitted by the geometry shader"
    for port in program.attributes:
        if 0 <= location - port.location < port.type.columns * (port.length or 1):
            return port.name.removeprefix("__")
    built_in = {value: name for name, value in BUILTIN_ATTRIBUTE_LOCATIONS.items()}
    return built_in.get(location, f"attribute {location}").removeprefix("__")


def uniform_values(uniform: Uniform, values: bytes | bytearray) -> Iterator[tuple[str, Words]]:
    """The name and the numbers of each element. A matrix is column by column."""
    assert isinstance(uniform.type, Numeric)
    size, length = uniform.type.rows * uniform.type.columns, uniform.length or 1
    numbers = np.frombuffer(values, _DTYPES[uniform.type.kind], size * length, 4 * uniform.offset)
    for element, row in enumerate(numbers.reshape(length, size)):
        yield uniform.name + ("" if uniform.length is None else f"[{element}]"), row


def _uniforms(draw: Draw) -> Iterator[Row]:
    for uniform in draw.pipeline.program.uniforms:
        if isinstance(uniform.type, Numeric):
            elements = list(uniform_values(uniform, draw.uniforms))
            for name, value in elements[:_MOST_ELEMENTS]:
                yield name.removeprefix("__"), f"{type_name(uniform.type)} {show(value)}"
            if rest := len(elements[_MOST_ELEMENTS:]):
                yield f"{uniform.name}[{_MOST_ELEMENTS}…]", f"{rest} more"


def _attributes(draw: Draw) -> Iterator[Row]:
    program = draw.pipeline.program
    arrays = zip(program.locations, draw.geometry.input.arrays, strict=True)
    for number, (location, array) in enumerate(arrays):
        if array is None:
            text = f"constant {show(np.frombuffer(draw.constants, 'f4', 4, 16 * number))}"
        else:
            text = f"{array.components} × {show(array.type)}"
            text += " normalized" * (array.conversion is Conversion.NORMALIZE)
            text += f", stride {array.stride}, offset {array.offset}"
            text += f", divisor {array.divisor}" * bool(array.divisor)
        yield f"{attribute_name(program, location)} ({location})", text


def _block(block: Block, prefix: str = "") -> Iterator[Row]:
    for field in fields(block):
        name, value = prefix + spaced(field.name), getattr(block, field.name)
        if isinstance(value, Block):
            if getattr(block, "stencil_test", True):
                yield from _block(value, f"{name} ")
        else:
            yield name, f"{value:#x}" if "mask" in name or "locations" in name else show(value)
