"""Bitmaps and pixel rectangles. Each is one draw, whose texture holds its image."""

import math

import numpy as np
from numpy.typing import NDArray

from glsim.pipeline import formats
from glsim.pipeline.commands import Draw
from glsim.pipeline.formats import Numbers
from glsim.pipeline.packing import PixelFormat
from glsim.pipeline.state import PipelineState
from glsim.pipeline.storage import Image, Layout, Words
from glsim.pipeline.texture import TextureBinding
from glsim.state.draw import make_draw
from glsim.state.fixed.variants import pixel_executable
from glsim.state.machine import State
from glsim.state.pixels.copies import blit
from glsim.state.pixels.placement import (
    FILLED,
    Placement,
    Source,
    as_texture,
    placement_constants,
    rectangle_geometry,
    rectangle_shaders,
    snapped,
)

type Textures = tuple[TextureBinding, ...]  # one, or two for depth with stencil

_NO_ATTRIBUTES = rectangle_geometry(0)
_AT_CENTRES = FILLED.changed(multisample=False)


def texture_of(state: State, texels: Words, layout: Layout) -> TextureBinding:
    state.queue.charge(texels.nbytes)
    _, height, width, _ = texels.shape
    return as_texture(Image(layout, width, height, initial=texels))


def bitmap_texture(state: State, bits: NDArray[np.bool_]) -> TextureBinding:
    """From bits that are indexed [y, x], with 32 to a texel."""
    height, width = bits.shape
    rows = np.zeros((height, -(-width // 32) * 4), np.uint8)
    rows[:, : -(-width // 8)] = np.packbits(bits, axis=-1, bitorder="little")
    return texture_of(state, rows.view(np.uint32)[None, ..., None], Layout.UNORM8)


def values_textures(state: State, values: Numbers, format: PixelFormat) -> Textures:
    """From colours, depths or stencil values that have been through the pixel transfer."""
    if format.is_color:
        texels = formats.to_texels(
            formats.clamp(values) if clamps(state) else values, Layout.FLOAT32
        )
        return (texture_of(state, texels, Layout.FLOAT32),)
    parts = []
    if "d" in format.value:
        depth = state.draw_framebuffer.target.depth
        layout = depth.layout if depth else Layout.DEPTH24
        parts.append((formats.to_texels(formats.clamp(values[..., :1]), layout), layout))
    if "s" in format.value:
        parts.append(((values[..., -1:].astype(np.int64) & 0xFF).astype(np.uint32), Layout.UNORM8))
    return tuple(texture_of(state, *part) for part in parts)


def clamps(state: State) -> bool:
    return state.fixed.switches.fragment_clamp.applies(state.draw_framebuffer.traits.floating)


def draw_bitmap(
    state: State, texture: TextureBinding, width: int, height: int, xorig: float, yorig: float
) -> None:
    x, y, _, _ = state.pixels.raster.window
    left, bottom = math.floor(snapped(x - xorig)), math.floor(snapped(y - yorig))
    _draw_fragments(state, Source.BITMAP, texture, Placement(left, bottom, width, height))


def draw_image(
    state: State, format: PixelFormat, textures: Textures, column: int = 0, row: int = 0
) -> None:
    """The textures are the part of a rectangle that starts at that column and row."""
    (x, y, _, _), (zoom_x, zoom_y) = state.pixels.raster.window, state.pixels.zoom
    if not (math.isfinite(zoom_x) and math.isfinite(zoom_y)):
        return
    image = textures[0].levels[0][0]
    x, y = snapped(x + zoom_x * column), snapped(y + zoom_y * row)
    placement = Placement(x, y, image.width, image.height, zoom_x, zoom_y)
    if "s" not in format.value:
        source = Source.COLOR if format.is_color else Source.DEPTH
        _draw_fragments(state, source, textures[0], placement)
        return
    # Stencil values, and the depths that come with them, meet only the scissor box and the masks.
    target, tests, scissor = (
        state.draw_framebuffer.target,
        state.depth_stencil,
        state.dynamic.scissor,
    )
    if target.depth and format is PixelFormat.DEPTH_STENCIL and tests.depth_write:
        blit(state.queue, image, target.depth, placement, scissor)
    if target.stencil:
        values, mask = textures[-1].levels[0][0], tests.front.write_mask
        blit(state.queue, values, target.stencil, placement, scissor, stencil_mask=mask)


def _draw_fragments(
    state: State, source: Source, texture: TextureBinding, placement: Placement
) -> None:
    framebuffer = state.draw_framebuffer
    corners = placement_constants(placement, framebuffer.target)
    if corners is None:
        return
    executable = pixel_executable(state, rectangle_shaders(source))
    pipeline, dynamic, target, _, textures, uniforms, _ = make_draw(
        state, executable, _NO_ATTRIBUTES
    )
    program, raster, tests, blend = pipeline
    (_, _, depth, _), attributes, _ = state.pixels.raster

    # A program that never reads the image has neither its sampler nor its placement.
    index = executable.library_samplers.get("__pixels")
    if index is not None:
        textures = (*textures[:index], texture, *textures[index + 1 :])
    constants = [attributes.get(at) or corners[16 * at : 16 * at + 16] for at in program.locations]
    draw = Draw(
        PipelineState(program, FILLED if raster.multisample else _AT_CENTRES, tests, blend),
        # A range of one depth gives every fragment that depth, with no rounding.
        dynamic._replace(viewport=framebuffer.bounds, depth_range=(depth, depth)),
        target,
        rectangle_geometry(len(constants)),
        textures,
        uniforms,
        b"".join(constants),
    )
    state.queue.add(draw)
