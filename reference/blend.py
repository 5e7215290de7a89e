"""Blending, logic ops and the colour mask. Colours are shaped (4, fragments)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from glsim.glsl.arithmetic import Array, from_words
from glsim.glsl.ir import Kind
from glsim.pipeline.commands import Draw
from glsim.pipeline.state import BlendEquation, BlendFactor, BlendState, LogicOp
from glsim.pipeline.storage import Image, Layout, Words
from glsim.reference.arrays import layers
from glsim.reference.floats import Float, limit, maximum, minimum, select
from glsim.reference.storage import Storage, decode, encode

_IS_ALPHA = np.array([[False], [False], [False], [True]])
_ZERO = Float.of(0)


class _Colors(NamedTuple):
    source: Float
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


def write(storage: Storage, draw: Draw, image: Image, pixels: Array, outputs: Words) -> None:
    """Merges the bits that fragments wrote to a location into its target, in order."""
    state, layout = draw.pipeline.blend, image.layout
    texels = storage.writable_texels(image).reshape(-1, layout.words)
    if layout is Layout.UINT:
        for layer in layers(pixels) if state.color_mask & 1 else ():
            texels[pixels[layer], 0] = outputs[0, layer]
        return

    colors = Float(from_words(outputs, Kind.FLOAT))
    constant = Float.of(draw.dynamic.blend_color)[:, None]
    if layout is Layout.UNORM8:
        colors, constant = limit(colors, 0, 1), limit(constant, 0, 1)
    written = np.array([state.color_mask >> channel & 1 for channel in range(4)])
    mask = (-written).astype(f"u{layout.words}").view(np.uint32)

    for layer in layers(pixels):
        pixel, source = pixels[layer], colors.take(layer)
        old = texels.take(pixel, axis=0)
        if state.enabled and state.logic_op is None:
            source = _blend(state, _Colors(source, decode(layout, old), constant))
        new = encode(layout, source)
        if state.logic_op is not None and layout is Layout.UNORM8:
            new = _logic(state.logic_op, new, old)
        texels[pixel] = old ^ ((old ^ new) & mask)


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


def _logic(op: LogicOp, s: Words, d: Words) -> Words:
    result = np.zeros_like(d)
    for bit, term in enumerate((s & d, s & ~d, ~s & d, ~s & ~d)):
        if op >> bit & 1:
            result |= term
    return result
