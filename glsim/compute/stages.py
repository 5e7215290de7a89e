"""A program's stages as the functions that `vertex.comp` and `fragment.glsl` call."""

from collections.abc import Sequence
from typing import NamedTuple

from glsim import shaders
from glsim.compute import expressions
from glsim.compute.printer import Printer
from glsim.compute.source import Filtering, defines
from glsim.glsl import ir
from glsim.glsl.ir import Builtin, Kind, System
from glsim.glsl.program import Interpolation, Program, TextureTarget
from glsim.pipeline.storage import Layout


class TextureKey(NamedTuple):
    """The part of a bound texture that is compiled into a kernel."""

    layout: Layout
    filtering: Filtering


_AXES = {TextureTarget.TEXTURE_1D: 1, TextureTarget.ARRAY_1D: 1, TextureTarget.TEXTURE_3D: 3}
_PER_PRIMITIVE = {System.FRONT_FACING: "is_front", System.PRIMITIVE_ID: "id"}
_PER_PIXEL = {
    System.FRAG_X: "window.x",
    System.FRAG_Y: "window.y",
    System.FRAG_Z: "window.z",
    System.FRAG_W: "window.w",
    System.SHAPE_S: "shape.s",
    System.SHAPE_T: "shape.t",
}


def sampled(shader: ir.Shader) -> frozenset[int]:
    """The samplers that a stage reads."""
    reads = (ir.Sample, ir.Fetch, ir.Size)
    return frozenset(each.sampler for each in ir.walk(shader.body) if isinstance(each, reads))


def vertex_words(program: Program) -> list[ir.Operand]:
    """What a vertex keeps after its position: the varyings, and then any point size."""
    outputs = program.vertex.outputs
    keys = [*range(len(program.varyings)), Builtin.POINT_SIZE]
    return [outputs[key] for key in keys if key in outputs]


def vertex_function(program: Program, textures: Sequence[TextureKey | None]) -> str:
    outputs = program.vertex.outputs
    printer = _VertexPrinter(program, textures)
    printer.print_body(program.vertex.body, outputs.values())
    words = [
        expressions.to_word(printer.operand(each), each.kind) for each in vertex_words(program)
    ]
    for start in range(0, len(words), 4):
        row = ", ".join([*words[start : start + 4], "0u", "0u", "0u"][:4])
        printer.emit(f"scratch[varying_address(vertex, {start // 4})] = uvec4({row});")
    position = printer.vector("vec4", (outputs[key] for key in ir.POSITION))
    edge_flag = printer.operand(outputs.get(Builtin.EDGE_FLAG, ir.Const(Kind.BOOL, 1)))
    printer.emit(f"return VertexOutputs({position}, {edge_flag});")
    signature = "VertexOutputs shade_vertex(Draw draw, int vertex, int vertex_id, int instance)"
    return f"{_sampling(program, textures)}{signature} {{\n{printer.text()}}}\n"


def fragment_function(
    program: Program, textures: Sequence[TextureKey | None], targets: Sequence[tuple[int, Layout]]
) -> str:
    """Only the colours that `targets` has a location for are computed."""
    outputs = program.fragment.outputs
    colors = [
        [outputs[4 * location + i] for i in range(1 if layout is Layout.UINT else 4)]
        for location, layout in targets
    ]
    builtins = {key: value for key, value in outputs.items() if isinstance(key, Builtin)}
    printer = _FragmentPrinter(program, textures)
    printer.print_body(
        program.fragment.body, [*builtins.values(), *(each for color in colors for each in color)]
    )
    written = {key: printer.operand(value) for key, value in builtins.items()}
    fields = [
        *(_color(printer, color) for color in colors),
        written.get(Builtin.DEPTH) or printer.read_system(System.FRAG_Z, 0),
        f"{written[Builtin.STENCIL]} & 255" if Builtin.STENCIL in written else "-1",
        written.get(Builtin.DISCARD, "false"),
    ]
    printer.emit(f"return FragmentOutputs({', '.join(fields)});")
    signature = (
        "FragmentOutputs shade_fragment(Draw draw, Primitive primitive, Piece piece, ivec2 pixel)"
    )
    return f"{_sampling(program, textures)}{signature} {{\n{printer.text()}}}\n"


def output_type(layout: Layout) -> str:
    return "uint" if layout is Layout.UINT else "vec4"


def _color(printer: Printer, components: Sequence[ir.Operand]) -> str:
    """One word, or four floats. A value of the other kind gives its bits."""
    values = [(printer.operand(each), each.kind) for each in components]
    if len(values) == 1:
        return expressions.to_word(*values[0])
    floats = (text if kind is Kind.FLOAT else f"load_float(uint({text}))" for text, kind in values)
    return f"vec4({', '.join(floats)})"


def _suffix(target: TextureTarget, key: TextureKey) -> str:
    return f"_{target.name}_{key.layout.name}_{key.filtering.name}".lower()


def _sampling(program: Program, textures: Sequence[TextureKey | None]) -> str:
    """One copy of `sampling.glsl` for each kind of texture."""
    pairs = zip(program.samplers, textures, strict=True)
    kinds = dict.fromkeys((sampler.target, key) for sampler, key in pairs if key is not None)
    text = shaders.source("texture.glsl") if kinds else ""
    for target, key in kinds:
        values = {
            "NAMED(name)": f"name##{_suffix(target, key)}",
            "AXES": _AXES.get(target, 2),
            "IS_ARRAY": target in (TextureTarget.ARRAY_1D, TextureTarget.ARRAY_2D),
            "IS_CUBE": target is TextureTarget.CUBE,
            "IS_RECTANGLE": target is TextureTarget.RECTANGLE,
            "LAYOUT": key.layout,
            "FILTERING": key.filtering,
        }
        text += defines(values) + shaders.source("sampling.glsl")
        text += "".join(f"#undef {name.partition('(')[0]}\n" for name in values)
    return text


class _StagePrinter(Printer):
    def __init__(self, program: Program, textures: Sequence[TextureKey | None]) -> None:
        pairs = zip(program.samplers, textures, strict=True)
        super().__init__(
            [_suffix(sampler.target, key) if key else "" for sampler, key in pairs],
            {i for i, key in enumerate(textures) if key and key.filtering is Filtering.MIPMAPPED},
        )
        self.program = program


class _VertexPrinter(_StagePrinter):
    def read_input(self, slot: int, kind: Kind, lane: int) -> str:
        which = self.program.locations.index(slot // 4)
        array = self.share("VertexArray", f"load_attribute(draw, {which})")
        word = f"fetch_attribute(draw, {array}, vertex_id, instance, {which}, {slot % 4})"
        return expressions.from_word(word, kind)

    def read_system(self, system: System, lane: int) -> str:
        return {System.VERTEX_ID: "vertex_id", System.INSTANCE_ID: "instance"}[system]


class _FragmentPrinter(_StagePrinter):
    def read_input(self, slot: int, kind: Kind, lane: int) -> str:
        interpolation = self.program.varyings[slot]
        if interpolation is Interpolation.FLAT:
            return expressions.from_word(self._corner_word(slot, 2), kind)
        words = ", ".join(self._corner_word(slot, corner) for corner in range(3))
        values = self.share("vec3", f"uintBitsToFloat(uvec3({words}))")
        weights = "perspective" if interpolation is Interpolation.SMOOTH else "linear"
        return f"weigh({values}, {self._fragment(lane)}.{weights})"

    def read_system(self, system: System, lane: int) -> str:
        if system in _PER_PRIMITIVE:
            return f"primitive.{_PER_PRIMITIVE[system]}"
        return f"{self._fragment(lane)}.{_PER_PIXEL[system]}"

    def _corner_word(self, slot: int, corner: int) -> str:
        address = f"varying_address(primitive.corners[{corner}], {slot // 4})"
        return f"{self.share('uvec4', f'read_scratch({address})')}[{slot % 4}]"

    def _fragment(self, lane: int) -> str:
        return self.share("Fragment", f"interpolate(primitive, piece, lane_pixel(pixel, {lane}))")
