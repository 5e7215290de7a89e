"""Reduces the samples of multisampled views to pixels, on the device."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from glsim import glsl
from glsim.pipeline.commands import Command, CopyImage, Draw
from glsim.pipeline.geometry import Geometry, Topology, VertexInput
from glsim.pipeline.state import (
    BlendState,
    DepthStencilState,
    DynamicState,
    PipelineState,
    RasterState,
    Rect,
)
from glsim.pipeline.storage import Image, Layout, Target
from glsim.pipeline.texture import Sampler, TextureBinding
from glsim.scene.objects import shader_source
from glsim.scene.views.values import places

_MEAN, _FIRST = (0.25, 0.25, 0.25, 0.25), (1.0, 0.0, 0.0, 0.0)
_VIEWPORT = Geometry(Topology.TRIANGLE_STRIP, VertexInput(()), 0, 4)


def resolve(source: Image, destination: Image) -> Iterator[Command]:
    """Colours are averaged, and any other word is the first sample's. `destination` is UNORM8."""
    weights = _FIRST if source.layout is Layout.UINT else _MEAN
    if source.layout is not Layout.UNORM8:  # as whose texel any word passes a shader unchanged
        as_bytes = replace(source, layout=Layout.UNORM8)
        yield CopyImage(source, 0, as_bytes, 0, source.depth)
        source = as_bytes
    pipeline = _pipeline()
    program, size, views = pipeline.program, (source.width, source.height), source.depth
    table = np.zeros((views, len(program.initial_uniforms) // 4), np.float32)
    table[:, places(program)["weights"].words] = weights
    table.view(np.int32)[:, places(program)["view"].words] = np.arange(views)
    target = Target(*size, (destination,), views=views)
    textures = (TextureBinding(((source,),), Sampler()),)
    dynamic = DynamicState(Rect(0, 0, *size))
    yield Draw(pipeline, dynamic, target, _VIEWPORT, textures, table.tobytes(), b"")


@cache
def _pipeline() -> PipelineState:
    stages = {glsl.Stage.VERTEX: "views_resolve.vert", glsl.Stage.FRAGMENT: "views_resolve.frag"}
    shaders = [glsl.compile_shader(stage, shader_source(name)) for stage, name in stages.items()]
    return PipelineState(
        glsl.link(shaders), RasterState.of(), DepthStencilState.of(), BlendState.of()
    )
