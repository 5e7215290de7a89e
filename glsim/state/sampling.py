"""What a sampler sees of a texture: completeness, and the binding that a draw carries."""

from functools import cache
from math import ceil

import numpy as np

from glsim.glsl.program import TextureTarget
from glsim.pipeline import formats
from glsim.pipeline.formats import BaseFormat, ComponentType, InternalFormat
from glsim.pipeline.state import Compare
from glsim.pipeline.storage import Image, Layout
from glsim.pipeline.texture import Filter, Sampler, Swizzle, TextureBinding, Wrap
from glsim.state.texture_parameters import CompareMode, Parameters
from glsim.state.textures import SHAPES, Reading, SetKey, Texture

MAX_LOD_BIAS = 16.0

_MAX_SETS = 65536  # that one texture takes part in
_SWIZZLES = dict(zip("rgba01", Swizzle, strict=True))


class Incomplete(Exception):
    """Why a texture cannot be sampled."""


def rectangle_lacks(parameters: Parameters) -> str:
    """What the parameters do that a rectangle texture cannot, if anything."""
    if {parameters.wrap_s, parameters.wrap_t} & {Wrap.REPEAT, Wrap.MIRRORED_REPEAT}:
        return "repeats"
    return "" if parameters.min_filter.value[1] is None else "filters mipmaps"


def complete_levels(texture: Texture) -> tuple[tuple[Image, ...], ...]:
    """The images that the texture's filter reads, by level and face."""
    parameters = texture.parameters
    base = texture.levels.get((parameters.base_level, 0))
    if base is None or not texture.has_texels(base):
        raise Incomplete(f"its base level, {parameters.base_level}, has no image")
    if base.format.is_integer and Filter.LINEAR in (
        *parameters.min_filter.value,
        parameters.mag_filter,
    ):
        raise Incomplete("it holds integers, which need GL_NEAREST filters")
    if texture.target is TextureTarget.RECTANGLE and (lack := rectangle_lacks(parameters)):
        raise Incomplete(f"its sampler {lack}, which a rectangle texture cannot")
    sizes = {parameters.base_level: base.size}
    if parameters.min_filter.value[1] is not None:
        if parameters.base_level > parameters.max_level:
            raise Incomplete("its base level is above its maximum level")
        sizes |= texture.mipmap_sizes(base)

    def image(level: int, face: int) -> Image:
        found = texture.levels.get((level, face))
        if found is None or found.image is None:
            raise Incomplete(f"its filter reads level {level}, which has no image")
        expected = (sizes[level], base.format[1:], base.border)
        if (found.size, found.format[1:], found.border) != expected:
            raise Incomplete(f"level {level} does not match the base level's size and format")
        return found.image

    faces = range(SHAPES[texture.target].faces)
    return tuple(tuple(image(level, face) for face in faces) for level in sizes)


def base_format(texture: Texture) -> BaseFormat | None:
    """What glTexEnv takes the texture for, or None if it is incomplete."""
    if texture.sampled_format is False:
        texture.sampled_format = _base_format(texture)
    return texture.sampled_format


def _base_format(texture: Texture) -> BaseFormat | None:
    try:
        complete_levels(texture)
    except Incomplete:
        return None
    internal = texture.levels[texture.parameters.base_level, 0].format
    return texture.parameters.depth_mode if internal.has_depth else internal.base


def compares(texture: Texture) -> bool:
    """Whether a complete texture is one for a shadow sampler."""
    parameters = texture.parameters
    return (
        parameters.compare_mode is not CompareMode.NONE
        and texture.levels[parameters.base_level, 0].format.has_depth
    )


def texture_set(key: SetKey) -> tuple[TextureBinding, ...]:
    """Makes `Draw.textures`, and leaves it with each of the textures until one of them changes."""
    kinds, seamless, *textures = key
    bindings = tuple(_binding(*pair, seamless) for pair in zip(textures, kinds, strict=True))
    for texture in textures:
        if len(texture.sets) >= _MAX_SETS:
            texture.forget_sets()
    for texture in textures:
        texture.sets[key] = bindings
    return bindings


def _binding(texture: Texture, reads: Reading, seamless: bool) -> TextureBinding:
    key = (*reads, seamless and texture.target is TextureTarget.CUBE)
    if key not in texture.bindings:
        texture.bindings[key] = _make_binding(texture, *key)
    return texture.bindings[key]


def _make_binding(
    texture: Texture, shadow: bool, integer: bool, scalar: bool, seamless: bool
) -> TextureBinding:
    """GL leaves it undefined when a sampler's type does not suit the texture. Here a plain sampler
    never compares, and any other mismatch reads as an incomplete texture."""
    parameters, faces = texture.parameters, SHAPES[texture.target].faces
    try:
        levels = complete_levels(texture)
    except Incomplete:
        return _black(faces, shadow, integer)
    base = texture.levels[parameters.base_level, 0]
    internal = base.format
    if (shadow and not compares(texture)) or integer != internal.is_integer:
        return _black(faces, shadow, integer)
    if scalar and parameters.depth_mode is BaseFormat.ALPHA:
        # The lookup gives only red, which would be zero whatever the comparison says.
        parameters = parameters._replace(depth_mode=BaseFormat.INTENSITY)
    min_filter, mip_filter = parameters.min_filter.value
    sampler = Sampler(
        mag_filter=parameters.mag_filter,
        min_filter=min_filter,
        mip_filter=mip_filter or Filter.NEAREST,
        wrap=(parameters.wrap_s, parameters.wrap_t, parameters.wrap_r),
        min_lod=parameters.min_lod,
        max_lod=parameters.max_lod,
        lod_bias=max(-MAX_LOD_BIAS, min(parameters.lod_bias, MAX_LOD_BIAS)),
        border_color=_border_color(parameters, internal),
        compare=parameters.compare if shadow else None,
        swizzle=_swizzle(parameters, internal),
        seamless=seamless,
        anisotropy=ceil(parameters.anisotropy) if min_filter is Filter.LINEAR else 1,
    )
    return TextureBinding(levels, sampler, base.border)


def _border_color(
    parameters: Parameters, internal: InternalFormat
) -> tuple[float, float, float, float]:
    """In the format's channels and range. An integer is given as a signed word."""
    color = np.array(
        [parameters.border_r, parameters.border_g, parameters.border_b, parameters.border_a], float
    )
    if internal.is_integer:
        red, green, blue, alpha = formats.widen(color, internal).view(np.int32).tolist()
        return (red, green, blue, alpha)
    if internal.type is not ComponentType.FLOAT:
        color = formats.clamp(color, -1.0 if internal.is_signed else 0.0)
    channels = "r001" if internal.has_depth else internal.base.value
    red, green, blue, alpha = formats.rearrange(color, "rgba", channels).tolist()
    return (red, green, blue, alpha)


def _swizzle(parameters: Parameters, internal: InternalFormat) -> tuple[Swizzle, ...]:
    """The user's swizzle, applied after the depth texture mode."""
    channels = "rgba"
    if internal.has_depth:
        channels = parameters.depth_mode.value.replace("a", "r")
    chosen = (
        parameters.swizzle_r,
        parameters.swizzle_g,
        parameters.swizzle_b,
        parameters.swizzle_a,
    )
    return tuple(_SWIZZLES[f"{channels}01"[choice]] for choice in chosen)


@cache
def _black(faces: int, shadow: bool, integer: bool) -> TextureBinding:
    """One texel that reads as (0, 0, 0, 1)."""
    if shadow:
        swizzle = tuple(_SWIZZLES[channel] for channel in "0001")
        sampler = Sampler(compare=Compare.NEVER, swizzle=swizzle)
        return TextureBinding(((Image(Layout.DEPTH24, 1),) * faces,), sampler)
    layout = Layout.INT32 if integer else Layout.UNORM8
    image = Image(layout, 1, initial=formats.to_texels(np.array([[[[0.0, 0, 0, 1]]]]), layout))
    return TextureBinding(((image,) * faces,), Sampler())
