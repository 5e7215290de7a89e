"""What a Pipeline refuses. Each sentence names the two fields that conflict.

OpenGL ignores most of these silently, and leaves the rest undefined.
"""

from collections.abc import Iterator
from dataclasses import fields

from glsim.glsl.ir import SECOND_SOURCE, Kind
from glsim.glsl.program import Program
from glsim.pipeline.block import Block
from glsim.pipeline.state import BlendFactor, BlendState, DepthStencilState
from glsim.scene.meshes.targets import TargetFormats, name_of

_FACTORS = ("source_rgb", "destination_rgb", "source_alpha", "destination_alpha")

# The fields that have no effect without a switch.
_SWITCHED = {
    "depth_test": ("compare",),
    "stencil_test": ("front", "back"),
    "enabled": (*_FACTORS, "equation_rgb", "equation_alpha", "blended_locations"),
}


def conflicts(
    program: Program, tests: DepthStencilState, blend: BlendState, formats: TargetFormats
) -> Iterator[str]:
    yield from _without_switch(tests, "depth_stencil")
    yield from _without_switch(blend, "blend")
    depth_format = f"`depth_format` is {formats.spelled()['depth_format']}"
    if tests.depth_test and formats.depth is None:
        yield f"`depth_stencil.depth_test` is on, but {depth_format}, which has no depth."
    if tests.stencil_test and not formats.has_stencil:
        yield f"`depth_stencil.stencil_test` is on, but {depth_format}, which has no stencil."
    if blend.enabled and blend.logic_op is not None:
        yield "`blend.enabled` is on, but `blend.logic_op` takes the place of blending."
    if blend.alpha_to_coverage and formats.samples == 1:
        yield "`blend.alpha_to_coverage` is on, but `samples` is 1."
    for factor in _FACTORS:
        is_dual = getattr(blend, factor) >= BlendFactor.SRC1_COLOR
        if is_dual and 4 * SECOND_SOURCE not in program.fragment.outputs:
            yield f"`blend.{factor}` reads a second colour, but `shader` has no output of index 1."
    yield from _with_colors(program, blend, formats)


def _without_switch(block: Block, argument: str) -> Iterator[str]:
    default = type(block).of()
    for switch in (field.name for field in fields(block) if not getattr(block, field.name)):
        for name in _SWITCHED.get(switch, ()):
            if getattr(block, name) != getattr(default, name):
                yield f"`{argument}.{name}` is set, but `{argument}.{switch}` is off."


def _with_colors(program: Program, blend: BlendState, formats: TargetFormats) -> Iterator[str]:
    for location, layout in enumerate(formats.colors):
        if layout is None:
            continue
        holds = "integers" if layout.holds_integers else "floats"
        but = f"but `color_formats[{location}]` is {name_of(layout)}, which holds {holds}."
        if layout.holds_integers and blend.enabled and blend.blended_locations >> location & 1:
            yield f"`blend.enabled` is on, {but}"
        output = program.fragment.outputs.get(4 * location)
        if output is not None and (output.kind is Kind.FLOAT) == layout.holds_integers:
            yield f"`shader` writes {output.kind.value}s to location {location}, {but}"
