"""Rewrites a frame's commands to show its wireframe or its overdraw. Any backend can run them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from glsim.glsl.ir import Const, Kind, Shader
from glsim.glsl.program import Program
from glsim.pipeline.commands import Clear, Command, Draw
from glsim.pipeline.state import (
    BlendState,
    Compare,
    DepthStencilState,
    PipelineState,
    PolygonMode,
    StencilFace,
    StencilOp,
)
from glsim.pipeline.storage import Image, Target

type Color = tuple[float, float, float, float]

_SURFACE: Color = (0.11, 0.13, 0.17, 1.0)
_EDGE: Color = (0.55, 0.85, 1.0, 1.0)
_ALL_BITS = (0xFFFF_FFFF,)


def wireframe(commands: Sequence[Command], color: Image, canvas: Image) -> Iterator[Command]:
    """Edges with hidden lines removed, in `canvas`, of the draws into `color`."""
    for command in commands:
        if isinstance(command, Clear) and command.image is color:
            yield Clear(canvas, command.rect, (0,), _ALL_BITS)
        elif isinstance(command, Draw) and color in command.target.colors:
            yield from _outlined(command, canvas)
        else:
            yield command


def _outlined(draw: Draw, canvas: Image) -> Iterator[Draw]:
    program, raster, tests, blend = draw.pipeline
    target = replace(draw.target, colors=(canvas,), counter=None)
    hides = blend.color_mask and not blend.enabled
    surface = BlendState.of(color_mask=15 if hides else 0)
    pipeline = PipelineState(_flat(program, _SURFACE), raster, tests, surface)
    yield draw._replace(pipeline=pipeline, target=target)
    if blend.color_mask:
        line, toward = PolygonMode.LINE, 1 if tests.compare & Compare.GREATER else -1
        pipeline = PipelineState(
            _flat(program, _EDGE),
            raster.changed(front_mode=line, back_mode=line, offset_fill=False, offset_line=True),
            DepthStencilState.of(
                depth_test=tests.depth_test,
                depth_write=tests.depth_write,  # or a later surface behind it would cover it
                compare=Compare.GEQUAL if toward > 0 else Compare.LEQUAL,
            ),
            BlendState.of(),
        )
        dynamic = draw.dynamic._replace(offset_factor=toward, offset_units=16 * toward)
        yield draw._replace(pipeline=pipeline, dynamic=dynamic, target=target)


def overdraw(commands: Sequence[Command], color: Image, counts: Image) -> Iterator[Command]:
    """Counts in `counts`, up to 255, the fragments rasterized for `color`, whatever their fate."""
    face = StencilFace.of(depth_pass=StencilOp.INCR)
    counting = DepthStencilState.of(stencil_test=True, front=face, back=face)
    target = Target(color.width, color.height, (), stencil=counts)
    for command in commands:
        if isinstance(command, Draw) and color in command.target.colors:
            program, raster = command.pipeline[:2]
            pipeline = PipelineState(_flat(program, _EDGE), raster, counting, BlendState.of())
            yield command._replace(pipeline=pipeline, target=target)
        else:
            yield command


@lru_cache(maxsize=256)
def _flat(program: Program, color: Color) -> Program:
    words = np.array(color, np.float32).view(np.uint32).tolist()
    shader = Shader((), {index: Const(Kind.FLOAT, word) for index, word in enumerate(words)})
    return replace(program, fragment=shader)
