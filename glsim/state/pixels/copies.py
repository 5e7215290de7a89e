"""Draws that move an image into a buffer without the fragment stage or its tests."""

from array import array
from functools import cache

from glsim import glsl
from glsim.glsl.program import Program
from glsim.pipeline.commands import Draw
from glsim.pipeline.state import (
    BlendState,
    DepthStencilState,
    DynamicState,
    PipelineState,
    Rect,
    StencilFace,
    StencilOp,
)
from glsim.pipeline.storage import Image, Target
from glsim.pipeline.texture import TextureBinding
from glsim.state.pixels.placement import (
    FILLED,
    Placement,
    Source,
    as_texture,
    placement_constants,
    rectangle_geometry,
    rectangle_shaders,
)
from glsim.state.queue import Queue

REPLACE = BlendState.of()


def target_of(image: Image) -> Target:
    return Target(image.width, image.height, (image,))


def copy_rectangle(
    queue: Queue,
    source: Image,
    rect: Rect,
    destination: Image,
    x: int = 0,
    y: int = 0,
    blend: BlendState = REPLACE,
) -> None:
    """Colours, or depths as red, go from `rect` to (x, y) of another image, without waiting."""
    placement = Placement(x - rect.x, y - rect.y, source.width, source.height)
    combine(
        queue,
        source,
        target_of(destination),
        rect._replace(x=x, y=y),
        blend=blend,
        placement=placement,
    )


def combine(
    queue: Queue,
    source: Image,
    target: Target,
    scissor: Rect | None = None,
    *,
    scale: float = 1.0,
    bias: float = 0.0,
    blend: BlendState = REPLACE,
    placement: Placement | None = None,
) -> None:
    """Blends `source × scale + bias` into the target's colours."""
    pipeline = PipelineState(_program(Source.COPY), FILLED, DepthStencilState.of(), blend)
    placement = placement or Placement(0, 0, source.width, source.height)
    uniforms = array("f", (scale, bias)).tobytes()
    _draw(queue, pipeline, target, scissor, as_texture(source), placement, uniforms)


def write_stencil(
    queue: Queue,
    texture: TextureBinding,
    placement: Placement,
    stencil: Image,
    scissor: Rect | None,
    write_mask: int,
) -> None:
    """The texture's red bytes are the values."""
    face = StencilFace.of(write_mask=write_mask, depth_pass=StencilOp.REPLACE)
    tests = DepthStencilState.of(stencil_test=True, front=face, back=face)
    pipeline = PipelineState(_program(Source.STENCIL), FILLED, tests, REPLACE)
    target = Target(stencil.width, stencil.height, (), stencil=stencil)
    _draw(queue, pipeline, target, scissor, texture, placement, b"")


@cache
def _program(source: Source) -> Program:
    return glsl.link(rectangle_shaders(source))


def _draw(
    queue: Queue,
    pipeline: PipelineState,
    target: Target,
    scissor: Rect | None,
    texture: TextureBinding,
    placement: Placement,
    uniforms: bytes,
) -> None:
    if constants := placement_constants(placement, target):
        dynamic = DynamicState(Rect(0, 0, target.width, target.height), scissor)
        geometry = rectangle_geometry(len(pipeline.program.locations))
        queue.add(Draw(pipeline, dynamic, target, geometry, (texture,), uniforms, constants))
