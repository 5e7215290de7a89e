"""Blending, logic ops and the colour mask. Colours are shaped (4, fragments)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from glsim.glsl.arithmetic import Array, from_words
from glsim.glsl.ir import Kind
from glsim.pipeline.commands import Draw
from glsim.pipeline.state import BlendEquation, BlendFactor, BlendState, LogicOp
from glsim.pipeline.storage import Layout, Words
from glsim.reference import formats
from glsim.reference.arrays import layers
from glsim.reference.coverage import is_multisampling
from glsim.reference.floats import Float, limit, maximum, minimum, select
from glsim.reference.formats import NORMALISED, SIGNED, UNSIGNED
from glsim.reference.storage import Storage

_IS_ALPHA = np.array([[False], [False], [False], [True]])
_ZERO = Float.of(0)


class _Colors(NamedTuple):
    source: Float
    second: Float
    destination: Float
    constant: Float


_EVEN_FACTORS: dict[int, Callable[[_Colors], Float]] = {
    BlendFactor.ZERO: lambda colors: _ZERO,
    BlendFactor.SRC_COLOR: lambda colors: colors.source,
    BlendFactor.SRC_ALPHA: lambda colors: colors.source[3],
    BlendFactor.DST_COLOR: lambda colors: colors.destination,
    BlendFactor.DST_ALPHA: lambda colors: colors.destination[3],
    BlendFactor.CONSTANT_COLOR: lambda colors: colors.constant,
    BlendFactor.CONSTANT_ALPHA: lambda colors: colors.constant[3],
    BlendFactor.SRC_ALPHA_SATURATE: lambda colors: select(
        _IS_ALPHA, 1, minimum(colors.source[3], 1 - colors.destination[3])
    ),
    BlendFactor.SRC1_COLOR: lambda colors: colors.second,
    BlendFactor.SRC1_ALPHA: lambda colors: colors.second[3],
}
_EQUATIONS: dict[BlendEquation, Callable[[Float, Float, Float, Float], Float]] = {
    BlendEquation.FUNC_ADD: lambda s, sf, d, df: s * sf + d * df,
    BlendEquation.FUNC_SUBTRACT: lambda s, sf, d, df: s * sf - d * df,
    BlendEquation.FUNC_REVERSE_SUBTRACT: lambda s, sf, d, df: d * df - s * sf,
    BlendEquation.MIN: lambda s, sf, d, df: minimum(s, d),
    BlendEquation.MAX: lambda s, sf, d, df: maximum(s, d),
}


def overwrites(state: BlendState) -> bool:
    """Whether a pixel's last fragment leaves nothing of the earlier ones."""
    return not state.enabled and state.logic_op is None


def write(
    storage: Storage, draw: Draw, location: int, pixels: Array, outputs: Words, second: Words
) -> None:
    """Merges the bits that fragments wrote to a location into its target, in order."""
    state, image = draw.pipeline.blend, draw.target.colors[location]
    assert image is not None
    layout = Layout.UNORM8 if image.layout is Layout.SRGB8 and not state.srgb else image.layout
    texels = storage.writable_texels(image).reshape(-1, layout.words)
    channels = state.color_mask & state.location_masks >> 4 * location
    written = -np.array([channels >> channel & 1 for channel in range(4)])
    is_packed = layout.words == 1 and not layout.holds_integers
    mask = written.astype(np.uint8 if is_packed else np.uint32).view(np.uint32)[: layout.words]

    for layer in layers(pixels):
        old = texels.take(pixels[layer], axis=0)
        if layout.holds_integers:
            new = _merge_integers(layout, state.logic_op, outputs[:, layer], old)
        else:
            sources = (_floats(words[:, layer], draw) for words in (outputs, second))
            constant = Float.of(draw.dynamic.blend_color)[:, None]
            colors = _Colors(next(sources), next(sources), formats.decode(layout, old), constant)
            new = _merge_colors(layout, state, location, colors)
        texels[pixels[layer]] = old ^ ((old ^ new) & mask)


def _floats(words: Words, draw: Draw) -> Float:
    colors = Float(from_words(words, Kind.FLOAT))
    is_one = draw.pipeline.blend.alpha_to_one and is_multisampling(draw)
    return select(_IS_ALPHA, 1, colors) if is_one else colors


def _merge_colors(layout: Layout, state: BlendState, location: int, colors: _Colors) -> Words:
    if layout in NORMALISED:
        source, second, destination, constant = colors
        colors = _Colors(
            limit(source, 0, 1), limit(second, 0, 1), destination, limit(constant, 0, 1)
        )
    is_blended = (
        state.enabled and state.logic_op is None and state.blended_locations >> location & 1
    )
    color = _blend(state, colors) if is_blended else colors.source
    if layout not in NORMALISED:
        return formats.encode_floats(layout, color)
    codes = formats.to_codes(layout, color)
    if state.logic_op is not None and layout is not Layout.SRGB8:
        old = formats.to_codes(layout, colors.destination)
        codes = _logic(state.logic_op, codes, old) & NORMALISED[layout]
    return formats.from_codes(layout, codes)


def _merge_integers(layout: Layout, op: LogicOp | None, outputs: Words, old: Words) -> Words:
    if layout is Layout.UINT:
        return outputs[:1].T
    if layout in SIGNED:
        low, high, values = -SIGNED[layout] - 1, SIGNED[layout], outputs.view(np.int32)
    else:
        low, high, values = 0 * UNSIGNED[layout], UNSIGNED[layout], outputs.view(np.uint32)
    values = np.clip(values.astype(np.int64), low, high)
    if op is not None:
        values = (_logic(op, values, old.T.astype(np.int64)) - low) % (high - low + 1) + low
    return values.T.astype(np.uint32)


def _blend(state: BlendState, colors: _Colors) -> Float:
    rgb = (state.equation_rgb, state.source_rgb, state.destination_rgb)
    alpha = (state.equation_alpha, state.source_alpha, state.destination_alpha)
    blended = _equation(colors, *rgb)
    return blended if alpha == rgb else select(_IS_ALPHA, _equation(colors, *alpha), blended)


def _equation(colors: _Colors, equation: BlendEquation, sf: BlendFactor, df: BlendFactor) -> Float:
    s, d = colors.source, colors.destination
    return _EQUATIONS[equation](s, _factor(sf, colors), d, _factor(df, colors))


def _factor(factor: BlendFactor, colors: _Colors) -> Float:
    even = _EVEN_FACTORS[factor & ~1](colors)
    return 1 - even if factor & 1 else even


def _logic(op: LogicOp, s: Array, d: Array) -> Array:
    result = np.zeros_like(d)
    for bit, term in enumerate((s & d, s & ~d, ~s & d, ~s & ~d)):
        if op >> bit & 1:
            result |= term
    return result
