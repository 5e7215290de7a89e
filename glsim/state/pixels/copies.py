"""Moves an image into a buffer without the fragment stage or its tests. Nothing here waits."""

from array import array
from dataclasses import replace
from functools import cache
from math import prod

from glsim import glsl
from glsim.glsl.program import Program
from glsim.pipeline.commands import CopyImage, Draw
from glsim.pipeline.state import (
    BlendState,
    Compare,
    DepthStencilState,
    DynamicState,
    PipelineState,
    Rect,
    StencilFace,
    StencilOp,
)
from glsim.pipeline.storage import Image, Layout, Target
from glsim.pipeline.texture import Filter, Sampler, TextureBinding, Wrap
from glsim.state.pixels.placement import (
    FILLED,
    Placement,
    Source,
    as_texture,
    image_shaders,
    placement_constants,
    rectangle_geometry,
    rectangle_shaders,
)
from glsim.state.queue import Queue

REPLACE = BlendState.of()

_NO_TESTS = DepthStencilState.of()
_WRITE_DEPTH = DepthStencilState.of(depth_test=True, compare=Compare.ALWAYS)
_LINEAR = Sampler(Filter.LINEAR, Filter.LINEAR, wrap=(Wrap.CLAMP_TO_EDGE,) * 3)
_ALL_SAMPLES = 0b1111

# The macro of pixels/blit.frag for what each layout holds.
_CONTENTS = {layout: "INTEGERS" if layout.holds_integers else "COLORS" for layout in Layout} | {
    Layout.DEPTH24: "DEPTHS",
    Layout.DEPTH32F: "DEPTHS",
    Layout.UINT: "STENCILS",
}


def bounds_of(image: Image) -> Rect:
    return Rect(0, 0, image.width, image.height)


def target_of(image: Image) -> Target:
    """With the image as the one buffer of its kind."""
    contents = _CONTENTS[image.layout]
    depth = image if contents == "DEPTHS" else None
    stencil = image if contents == "STENCILS" else None
    colors = () if depth or stencil else (image,)
    return Target(image.width, image.height, colors, depth, stencil, samples=image.samples)


def scratch(queue: Queue, layout: Layout, width: int, height: int, samples: int = 1) -> Image:
    """An image that lives only as long as the commands that use it."""
    image = Image(layout, width, height, samples=samples)
    queue.charge(4 * prod(image.shape))
    return image


def copy_layer(queue: Queue, image: Image, layer: int = 0, layout: Layout | None = None) -> Image:
    """Another `layout` takes the same words."""
    layout = image.layout if layout is None else layout
    copy = scratch(queue, layout, image.width, image.height, image.samples)
    queue.add(CopyImage(image, layer, copy, 0))
    return copy


def resolved(queue: Queue, image: Image, into: Image | None = None) -> Image:
    """The image itself, unless it is multisampled."""
    if image.samples == 1:
        return image
    into = into or scratch(queue, image.layout, image.width, image.height)
    blit(queue, image, into)
    return into


def copy_rectangle(
    queue: Queue,
    source: Image,
    rect: Rect,
    destination: Image,
    x: int = 0,
    y: int = 0,
    blend: BlendState = REPLACE,
) -> None:
    """From `rect` to (x, y)."""
    placement = Placement(x - rect.x, y - rect.y, source.width, source.height)
    blit(queue, source, destination, placement, rect._replace(x=x, y=y), blend=blend)


def blit(
    queue: Queue,
    source: Image,
    destination: Image,
    placement: Placement | None = None,
    scissor: Rect | None = None,
    *,
    linear: bool = False,
    blend: BlendState = REPLACE,
    stencil_mask: int = 0xFF,
) -> None:
    """Between images of one layer that hold the same kind of value. `blend.srgb` applies to both.

    From four samples to one, colours give their mean, and anything else its first sample.
    """
    in_place = Placement(0, 0, source.width, source.height)
    placement, whole = placement or in_place, bounds_of(destination)
    if (
        (source.layout, source.shape, placement)
        == (destination.layout, destination.shape, in_place)
        and whole.intersection(scissor or whole) == whole
        and (blend.color_mask, stencil_mask) == (0b1111, 0xFF)
    ):
        if source is not destination:
            queue.add(CopyImage(source, 0, destination, 0))
        return

    # A sampler takes no stencil image, and always decodes sRGB.
    if source.layout is Layout.UINT or (source.layout is Layout.SRGB8 and not blend.srgb):
        source = copy_layer(queue, source, layout=Layout.UNORM8)
    elif source is destination:
        source = copy_layer(queue, source)

    contents, texture = _CONTENTS[destination.layout], as_texture(source)
    passes = [(b"", _ALL_SAMPLES)]  # the uniforms of each draw, and the samples that it writes
    if source.samples == 1:
        reading = "LINEAR" if linear else "NEAREST"
        texture = replace(texture, sampler=_LINEAR) if linear else texture
    elif destination.samples == 1 and contents == "COLORS":
        reading = "MEAN"
    else:
        reading = "ONE_SAMPLE"
        passes = [(array("i", [i]).tobytes(), 1 << i) for i in range(destination.samples)]
    tests = _writing(contents, stencil_mask)
    pipeline = PipelineState(_blit_program(contents, reading), FILLED, tests, blend)
    for uniforms, samples in passes:
        _draw(
            queue,
            pipeline,
            target_of(destination),
            scissor,
            (texture,),
            placement,
            uniforms,
            samples,
        )


def resolve_with_depth(
    queue: Queue,
    sources: tuple[Image, Image],
    destinations: tuple[Image, Image],
    placement: Placement,
    scissor: Rect,
    blend: BlendState,
) -> None:
    """Resolves colours, which are neither integers nor sRGB, and depths in one draw."""
    program = _blit_program("COLORS", "MEAN", "WITH_DEPTH")
    images = dict(zip(("__pixels", "__depths"), sources, strict=True))
    samplers = sorted(program.uniforms, key=lambda uniform: uniform.offset)
    textures = tuple(as_texture(images[sampler.name]) for sampler in samplers)
    target = replace(target_of(destinations[0]), depth=destinations[1])
    pipeline = PipelineState(program, FILLED, _WRITE_DEPTH, blend)
    _draw(queue, pipeline, target, scissor, textures, placement, b"")


def combine(
    queue: Queue,
    source: Image,
    destination: Image,
    scissor: Rect | None,
    *,
    scale: float,
    bias: float = 0.0,
    blend: BlendState,
) -> None:
    """Blends `source × scale + bias` into colours of the same size."""
    pipeline = PipelineState(_combine_program(), FILLED, _NO_TESTS, blend)
    placement = Placement(0, 0, source.width, source.height)
    uniforms = array("f", (scale, bias)).tobytes()
    _draw(
        queue, pipeline, target_of(destination), scissor, (as_texture(source),), placement, uniforms
    )


def _writing(contents: str, stencil_mask: int) -> DepthStencilState:
    if contents == "STENCILS":
        face = StencilFace.of(write_mask=stencil_mask, depth_pass=StencilOp.REPLACE)
        return DepthStencilState.of(stencil_test=True, front=face, back=face)
    return _WRITE_DEPTH if contents == "DEPTHS" else _NO_TESTS


@cache
def _blit_program(*macros: str) -> Program:
    return glsl.link(image_shaders("blit.frag", *macros))


@cache
def _combine_program() -> Program:
    return glsl.link(rectangle_shaders(Source.COPY))


def _draw(
    queue: Queue,
    pipeline: PipelineState,
    target: Target,
    scissor: Rect | None,
    textures: tuple[TextureBinding, ...],
    placement: Placement,
    uniforms: bytes,
    samples: int = _ALL_SAMPLES,
) -> None:
    if constants := placement_constants(placement, target):
        dynamic = DynamicState(
            Rect(0, 0, target.width, target.height), scissor, sample_mask=samples
        )
        geometry = rectangle_geometry(len(pipeline.program.locations))
        queue.add(Draw(pipeline, dynamic, target, geometry, textures, uniforms, constants))
