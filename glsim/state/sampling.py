"""What a sampler sees of a texture: completeness, and the binding that a draw carries."""

from functools import cache

import numpy as np

from glsim.pipeline import formats
from glsim.pipeline.formats import BaseFormat, InternalFormat
from glsim.pipeline.state import Compare
from glsim.pipeline.storage import Image, Layout
from glsim.pipeline.texture import Filter, Sampler, Swizzle, TextureBinding
from glsim.state.textures import SHAPES, Parameters, SetKey, Texture

_MAX_SETS = 65536  # that one texture takes part in
_SWIZZLES = dict(zip("rgba01", Swizzle, strict=True))


class Incomplete(Exception):
    """Why a texture cannot be sampled."""


def complete_levels(texture: Texture) -> tuple[tuple[Image, ...], ...]:
    """The images that the texture's filter reads, by level and face."""
    parameters = texture.parameters
    base = texture.levels.get((parameters.base_level, 0))
    if base is None or base.image is None:
        raise Incomplete(f"its base level, {parameters.base_level}, has no image")
    sizes = {parameters.base_level: base.size}
    if parameters.min_filter.value[1] is not None:
        if parameters.base_level > parameters.max_level:
            raise Incomplete("its base level is above its maximum level")
        sizes |= texture.mipmap_sizes(base.size)

    def image(level: int, face: int) -> Image:
        found = texture.levels.get((level, face))
        if found is None or found.image is None:
            raise Incomplete(f"its filter reads level {level}, which has no image")
        if (found.size, found.format[1:]) != (sizes[level], base.format[1:]):
            raise Incomplete(f"level {level} does not match the base level's size and format")
        return found.image

    faces = range(SHAPES[texture.target].faces)
    return tuple(tuple(image(level, face) for face in faces) for level in sizes)


def texture_set(key: SetKey) -> tuple[TextureBinding, ...]:
    """Makes `Draw.textures`, and leaves it with each of the textures until one of them changes."""
    shadows, *textures = key
    bindings = tuple(map(_binding, textures, shadows))
    for texture in textures:
        if len(texture.sets) >= _MAX_SETS:
            texture.forget_sets()
    for texture in textures:
        texture.sets[key] = bindings
    return bindings


def _binding(texture: Texture, shadow: bool) -> TextureBinding:
    if shadow not in texture.bindings:
        texture.bindings[shadow] = _make_binding(texture, shadow)
    return texture.bindings[shadow]


def _make_binding(texture: Texture, shadow: bool) -> TextureBinding:
    """GL leaves it undefined when a sampler's type and the compare mode disagree. Here a plain
    sampler never compares, and a shadow sampler with nothing to compare reads as incomplete."""
    parameters, faces = texture.parameters, SHAPES[texture.target].faces
    try:
        levels = complete_levels(texture)
    except Incomplete:
        return _black(faces, shadow)
    internal = texture.levels[parameters.base_level, 0].format
    if shadow and not (internal.layout is Layout.DEPTH24 and parameters.compare_mode.value):
        return _black(faces, shadow)
    min_filter, mip_filter = parameters.min_filter.value
    sampler = Sampler(
        mag_filter=parameters.mag_filter,
        min_filter=min_filter,
        mip_filter=mip_filter or Filter.NEAREST,
        wrap=(parameters.wrap_s, parameters.wrap_t, parameters.wrap_r),
        min_lod=parameters.min_lod,
        max_lod=parameters.max_lod,
        lod_bias=parameters.lod_bias,
        border_color=_border_color(parameters, internal),
        compare=parameters.compare if shadow else None,
        swizzle=_swizzle(parameters, internal),
    )
    return TextureBinding(levels, sampler)


def _border_color(
    parameters: Parameters, internal: InternalFormat
) -> tuple[float, float, float, float]:
    color = np.array(
        [parameters.border_r, parameters.border_g, parameters.border_b, parameters.border_a]
    )
    channels = "r001" if internal.layout is Layout.DEPTH24 else internal.base.value
    color = formats.rearrange(
        color if internal.floating else formats.clamp(color), "rgba", channels
    )
    red, green, blue, alpha = color.tolist()
    return (red, green, blue, alpha)


def _swizzle(parameters: Parameters, internal: InternalFormat) -> tuple[Swizzle, ...]:
    """The user's swizzle, applied after the depth texture mode."""
    channels = "rgba"
    if internal.base is BaseFormat.DEPTH_COMPONENT:
        channels = parameters.depth_mode.value.replace("a", "r")
    chosen = (
        parameters.swizzle_r,
        parameters.swizzle_g,
        parameters.swizzle_b,
        parameters.swizzle_a,
    )
    return tuple(_SWIZZLES[f"{channels}01"[choice]] for choice in chosen)


@cache
def _black(faces: int, shadow: bool) -> TextureBinding:
    """One texel that reads as (0, 0, 0, 1)."""
    if shadow:
        swizzle = tuple(_SWIZZLES[channel] for channel in "0001")
        sampler = Sampler(compare=Compare.NEVER, swizzle=swizzle)
        return TextureBinding(((Image(Layout.DEPTH24, 1),) * faces,), sampler)
    image = Image(Layout.UNORM8, 1, initial=np.full((1, 1, 1, 1), 0xFF000000, np.uint32))
    return TextureBinding(((image,) * faces,), Sampler())
