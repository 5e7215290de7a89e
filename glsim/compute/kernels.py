"""Every kernel: its file, its buffers, and the little that it is specialised on."""

from typing import NamedTuple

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
from glsim.glsl.program import Program
from glsim.pipeline.storage import Layout

type TextureKeys = tuple[TextureKey | None, ...]  # None for a sampler of the other stage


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


def walk(action: Walk, samples: int) -> KernelText:
    is_wide = action is Walk.BOTH
    written = {Walk.BIN: MASKS, Walk.DIRECT: DEPTHS}
    return KernelText(
        "walk.comp",
        reads=(RECORDS, SCRATCH),
        writes=(WORK,) if is_wide else (WORK, written.get(action, WINNERS)),
        defines={"ACTION": action, "SAMPLES": samples, "WIDE_BINDING": WINNERS.point},
        extensions=WIDE_ATOMICS if is_wide else (),
    )


def collect() -> KernelText:
    return KernelText("collect.comp", (RECORDS,), (WORK,))


class Output(NamedTuple):
    """What a fragment kernel is specialised on, of its target."""

    colors: tuple[tuple[int, Layout], ...]  # the location and layout of each image written
    samples: int
    early_tests: bool


def resolve(program: Program, textures: TextureKeys, output: Output) -> KernelText:
    return _fragment("resolve.comp", (WINNERS, DEPTHS), program, textures, output)


def ordered(program: Program, textures: TextureKeys, output: Output) -> KernelText:
    return _fragment("ordered.comp", (MASKS, DEPTHS, STENCILS, COUNTER), program, textures, output)


def _fragment(
    file: str,
    writes: tuple[bindings.Binding, ...],
    program: Program,
    textures: TextureKeys,
    output: Output,
) -> KernelText:
    colors = output.colors
    each_color = " ".join(
        f"X({i}, LAYOUT_{layout.name}, {bindings.element_type(layout.words)}, "
        f"{stages.output_type(layout)})"
        for i, layout in colors
    )
    return KernelText(
        file,
        reads=(RECORDS, IMAGES, SCRATCH, WORK),
        writes=(*writes, *(bindings.color_target(i, layout.words) for i, layout in colors)),
        defines={
            "FOR_EACH_COLOR(X)": each_color,
            "SAMPLES": output.samples,
            "EARLY_TESTS": output.early_tests,
            "HAS_SRGB_TARGET": any(layout is Layout.SRGB8 for _, layout in colors),
        },
        program=stages.fragment_function(program, textures, colors),
        on_tiles=True,
    )
