"""A program's stages as the functions that `vertex.comp` and `fragment.glsl` call."""

from collections.abc import Sequence
from typing import NamedTuple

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


_AXES = {
    TextureTarget.TEXTURE_1D: 1,
    TextureTarget.ARRAY_1D: 1,
    TextureTarget.BUFFER: 1,
    TextureTarget.TEXTURE_3D: 3,
}
_MULTISAMPLED = (TextureTarget.MULTISAMPLE, TextureTarget.MULTISAMPLE_ARRAY)
_WEIGHTS = {  # where they are taken, and which they are
    Interpolation.SMOOTH: ("centre_of", "perspective"),
    Interpolation.NOPERSPECTIVE: ("centre_of", "linear"),
    Interpolation.SMOOTH_CENTROID: ("centroid_of", "perspective"),
    Interpolation.NOPERSPECTIVE_CENTROID: ("centroid_of", "linear"),
}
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
    return frozenset(
        n for each in ir.walk(shader.body) if isinstance(each, reads) for n in ir.samplers(each)
    )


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
        ([outputs[4 * location + i] for i in range(4)], output_type(layout))
        for location, layout in targets
    ]
    zero, one = ir.Const(Kind.FLOAT, 0), ir.Const(Kind.FLOAT, 0x3F80_0000)
    second = [outputs.get(4 * ir.SECOND_SOURCE + i, zero) for i in range(4)]
    alpha = outputs[3] if 3 in outputs and outputs[3].kind is Kind.FLOAT else one
    builtins = {key: value for key, value in outputs.items() if isinstance(key, Builtin)}
    printer = _FragmentPrinter(program, textures)
    printer.print_body(
        program.fragment.body,
        [*builtins.values(), *second, alpha, *(each for color, _ in colors for each in color)],
    )
    written = {key: printer.operand(value) for key, value in builtins.items()}
    fields = [
        *(_color(printer, *color) for color in colors),
        _color(printer, second, "vec4"),
        printer.operand(alpha),
        "true" if Builtin.DEPTH in written else "false",
        written.get(Builtin.DEPTH, "ZERO"),
        f"{written[Builtin.STENCIL]} & 255" if Builtin.STENCIL in written else "-1",
        written.get(Builtin.DISCARD, "false"),
    ]
    printer.emit(f"return FragmentOutputs({', '.join(fields)});")
    signature = (
        "FragmentOutputs shade_fragment(Draw draw, Primitive primitive, Piece piece, ivec2 pixel)"
    )
    return f"{_sampling(program, textures)}{signature} {{\n{printer.text()}}}\n"


def output_type(layout: Layout) -> str:
    return "uvec4" if layout.holds_integers else "vec4"


def _color(printer: Printer, components: Sequence[ir.Operand], glsl_type: str) -> str:
    """A value of the other kind gives its bits."""
    kind = Kind.FLOAT if glsl_type == "vec4" else Kind.UINT
    texts = (
        expressions.reinterpreted(printer.operand(each), each.kind, kind) for each in components
    )
    return f"{glsl_type}({', '.join(texts)})"


def _suffix(target: TextureTarget, key: TextureKey) -> str:
    return f"_{target.name}_{key.layout.name}_{key.filtering.name}".lower()


def _sampling(program: Program, textures: Sequence[TextureKey | None]) -> str:
    """One copy of `sampling.glsl` for each kind of texture."""
    pairs = zip(program.samplers, textures, strict=True)
    kinds = dict.fromkeys((sampler.target, key) for sampler, key in pairs if key is not None)
    text = '#include "texture.glsl"\n' if kinds else ""
    for target, key in kinds:
        values = {
            "NAMED(name)": f"name##{_suffix(target, key)}",
            "AXES": _AXES.get(target, 2),
            "IS_ARRAY": target in (TextureTarget.ARRAY_1D, TextureTarget.ARRAY_2D),
            "IS_CUBE": target is TextureTarget.CUBE,
            "IS_RECTANGLE": target is TextureTarget.RECTANGLE,
            "IS_MULTISAMPLED": target in _MULTISAMPLED,
            "LAYOUT": key.layout,
            "FILTERING": key.filtering,
        }
        text += defines(values) + '#include "sampling.glsl"\n'
        text += "".join(f"#undef {name.partition('(')[0]}\n" for name in values)
    return text


class _StagePrinter(Printer):
    def __init__(self, program: Program, textures: Sequence[TextureKey | None]) -> None:
        pairs = zip(program.samplers, textures, strict=True)
        super().__init__(
            [_suffix(sampler.target, key) if key else "" for sampler, key in pairs],
            {i for i, key in enumerate(textures) if key and key.filtering >= Filtering.MIPMAPPED},
            {i for i, key in enumerate(textures) if key and key.layout.holds_integers},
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
            return expressions.from_word(self._corner_word(slot, "primitive.provoking"), kind)
        words = ", ".join(self._corner_word(slot, corner) for corner in "012")
        values = self.share("vec3", f"uintBitsToFloat(uvec3({words}))")
        place, weights = _WEIGHTS[interpolation]
        return f"weigh({values}, {self._fragment(lane, place)}.{weights})"

    def read_system(self, system: System, lane: int) -> str:
        if system in _PER_PRIMITIVE:
            return f"primitive.{_PER_PRIMITIVE[system]}"
        return f"{self._fragment(lane)}.{_PER_PIXEL[system]}"

    def _corner_word(self, slot: int, corner: str) -> str:
        address = f"varying_address(primitive.corners[{corner}], {slot // 4})"
        return f"{self.share('uvec4', f'read_scratch({address})')}[{slot % 4}]"

    def _fragment(self, lane: int, place: str = "centre_of") -> str:
        position = f"{place}(draw, piece, lane_pixel(pixel, {lane}))"
        return self.share("Fragment", f"interpolate(draw, primitive, piece, {position})")
