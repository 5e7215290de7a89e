"""Every kernel: its file, its buffers, and the little that it is specialised on."""

from glsim.compute import bindings, stages
from glsim.compute.bindings import (
    BUFFERS,
    COUNTER,
    DEPTHS,
    FILLED,
    IMAGES,
    MASKS,
    RECORDS,
    SCRATCH,
    STENCILS,
    WINNERS,
    WORK,
)
from glsim.compute.source import WIDE_ATOMICS, KernelText, Walk
from glsim.compute.stages import TextureKey
from glsim.glsl.ir import Builtin
from glsim.glsl.program import Program
from glsim.pipeline.storage import Layout

type TextureKeys = tuple[TextureKey | None, ...]  # None for a sampler of the other stage
type ColorKeys = tuple[tuple[int, Layout], ...]  # (location, layout) of each image written


def fill() -> KernelText:
    return KernelText("fill.comp", writes=(FILLED,))


def vertex(program: Program, textures: TextureKeys, plain_floats: bool) -> KernelText:
    return KernelText(
        "vertex.comp",
        reads=(RECORDS, BUFFERS, IMAGES, WORK),
        writes=(SCRATCH,),
        defines={"PLAIN_FLOATS": plain_floats},
        program=stages.vertex_function(program, textures),
    )


def setup(shapes: bool) -> KernelText:
    return KernelText("setup.comp", (RECORDS, BUFFERS), (SCRATCH, WORK), {"SHAPES": shapes})


def clip(shapes: bool) -> KernelText:
    return KernelText("clip.comp", (RECORDS, BUFFERS), (SCRATCH, WORK), {"SHAPES": shapes})


def stipple() -> KernelText:
    return KernelText("stipple.comp", (RECORDS,), (SCRATCH, WORK))


def walk(action: Walk) -> KernelText:
    is_wide = action is Walk.BOTH
    return KernelText(
        "walk.comp",
        reads=(RECORDS, SCRATCH),
        writes=(WORK,) if is_wide else (WORK, MASKS if action is Walk.BIN else WINNERS),
        defines={"ACTION": action, "WIDE_BINDING": WINNERS.point},
        extensions=WIDE_ATOMICS if is_wide else (),
    )


def collect() -> KernelText:
    return KernelText("collect.comp", (RECORDS,), (WORK,))


def resolve(program: Program, textures: TextureKeys, colors: ColorKeys) -> KernelText:
    return _fragment("resolve.comp", (WINNERS, DEPTHS), program, textures, colors)


def ordered(program: Program, textures: TextureKeys, colors: ColorKeys) -> KernelText:
    return _fragment("ordered.comp", (MASKS, DEPTHS, STENCILS, COUNTER), program, textures, colors)


def has_early_tests(program: Program) -> bool:
    """Whether a fragment's fate is known before it is shaded."""
    return not any(isinstance(key, Builtin) for key in program.fragment.outputs)


def _fragment(
    file: str,
    writes: tuple[bindings.Binding, ...],
    program: Program,
    textures: TextureKeys,
    colors: ColorKeys,
) -> KernelText:
    each_color = " ".join(
        f"X({i}, {bindings.element_type(layout.words)}, {stages.output_type(layout)})"
        for i, layout in colors
    )
    return KernelText(
        file,
        reads=(RECORDS, IMAGES, SCRATCH, WORK),
        writes=(*writes, *(bindings.color_target(i, layout.words) for i, layout in colors)),
        defines={"FOR_EACH_COLOR(X)": each_color, "EARLY_TESTS": has_early_tests(program)},
        program=stages.fragment_function(program, textures, colors),
        on_tiles=True,
    )
