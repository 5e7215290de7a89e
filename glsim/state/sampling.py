"""What a sampler sees of a texture: completeness, and the binding that a draw carries."""

from functools import cache

import numpy as np

from glsim.pipeline import formats
from glsim.pipeline.formats import BaseFormat, InternalFormat
from glsim.pipeline.state import Compare
from glsim.pipeline.storage import Image, Layout
from glsim.pipeline.texture import Filter, Sampler, Swizzle, TextureBinding
from glsim.state.textures import SHAPES, CompareMode, Parameters, SetKey, Texture

MAX_LOD_BIAS = 16.0

_MAX_SETS = 65536  # that one texture takes part in
_SWIZZLES = dict(zip("rgba01", Swizzle, strict=True))


class Incomplete(Exception):
    """Why a texture cannot be sampled."""


def complete_levels(texture: Texture) -> tuple[tuple[Image, ...], ...]:
    """The images that the texture's filter reads, by level and face."""
    parameters = texture.parameters
    base = texture.levels.get((parameters.base_level, 0))
    if base is None or not texture.has_texels(base):
        raise Incomplete(f"its base level, {parameters.base_level}, has no image")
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
    base = texture.levels[texture.parameters.base_level, 0].format.base
    return texture.parameters.depth_mode if base is BaseFormat.DEPTH_COMPONENT else base


def compares(texture: Texture) -> bool:
    """Whether a complete texture is one for a shadow sampler."""
    parameters = texture.parameters
    return (
        parameters.compare_mode is not CompareMode.NONE
        and texture.levels[parameters.base_level, 0].format.layout is Layout.DEPTH24
    )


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
    if shadow and not compares(texture):
        return _black(faces, shadow)
    base = texture.levels[parameters.base_level, 0]
    internal = base.format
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
    )
    return TextureBinding(levels, sampler, base.border)


def _border_color(
    parameters: Parameters, internal: InternalFormat
) -> tuple[float, float, float, float]:
    color = np.array(
        [parameters.border_r, parameters.border_g, parameters.border_b, parameters.border_a]
    )
    channels = "r001" if internal.layout is Layout.DEPTH24 else internal.base.value
    color = formats.rearrange(
        color if internal.type is formats.ComponentType.FLOAT else formats.clamp(color),
        "rgba",
        channels,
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
