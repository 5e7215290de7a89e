"""Texture objects and texture units."""

from dataclasses import dataclass, field
from enum import Enum
from math import prod
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS as UNITS
from glsim.glsl.program import TextureTarget
from glsim.pipeline import formats
from glsim.pipeline.formats import BaseFormat, InternalFormat
from glsim.pipeline.packing import Size
from glsim.pipeline.state import Compare
from glsim.pipeline.storage import Image, Layout, Words
from glsim.pipeline.texture import Filter, Swizzle, TextureBinding, Wrap
from glsim.state.queue import Queue


class Shape(NamedTuple):
    dimensions: int  # of its images, with the layers
    filtered: int  # the axes, from the first, that mipmaps shrink
    faces: int = 1


SHAPES = {
    TextureTarget.TEXTURE_1D: Shape(1, 1),
    TextureTarget.TEXTURE_2D: Shape(2, 2),
    TextureTarget.TEXTURE_3D: Shape(3, 3),
    TextureTarget.CUBE: Shape(2, 2, faces=6),
    TextureTarget.RECTANGLE: Shape(2, 2),
    TextureTarget.ARRAY_1D: Shape(2, 1),
    TextureTarget.ARRAY_2D: Shape(3, 2),
}


class MinFilter(Enum):
    """The filter within a level, and the one between levels."""

    NEAREST = Filter.NEAREST, None
    LINEAR = Filter.LINEAR, None
    NEAREST_MIPMAP_NEAREST = Filter.NEAREST, Filter.NEAREST
    LINEAR_MIPMAP_NEAREST = Filter.LINEAR, Filter.NEAREST
    NEAREST_MIPMAP_LINEAR = Filter.NEAREST, Filter.LINEAR
    LINEAR_MIPMAP_LINEAR = Filter.LINEAR, Filter.LINEAR


class CompareMode(Enum):
    NONE = False
    COMPARE_REF_TO_TEXTURE = True


class Parameters(NamedTuple):
    min_filter: MinFilter = MinFilter.NEAREST_MIPMAP_LINEAR
    mag_filter: Filter = Filter.LINEAR
    wrap_s: Wrap = Wrap.REPEAT
    wrap_t: Wrap = Wrap.REPEAT
    wrap_r: Wrap = Wrap.REPEAT
    min_lod: float = -1000.0
    max_lod: float = 1000.0
    lod_bias: float = 0.0
    border_r: float = 0.0
    border_g: float = 0.0
    border_b: float = 0.0
    border_a: float = 0.0
    compare_mode: CompareMode = CompareMode.NONE
    compare: Compare = Compare.LEQUAL
    base_level: int = 0
    max_level: int = 1000
    swizzle_r: Swizzle = Swizzle.RED
    swizzle_g: Swizzle = Swizzle.GREEN
    swizzle_b: Swizzle = Swizzle.BLUE
    swizzle_a: Swizzle = Swizzle.ALPHA
    depth_mode: BaseFormat = BaseFormat.LUMINANCE
    generate_mipmap: bool = False
    priority: float = 1.0


@dataclass(slots=True, eq=False)
class Level:
    """One image of a texture."""

    format: InternalFormat
    size: Size  # with the border
    image: Image | None  # None when a side is zero, and in a proxy
    border: int = 0
    written: bool = False  # whether a command may have changed its images from their `initial`
    stencil: Image | None = None  # beside the depth in `image`, if the format has both
    blocks: NDArray[np.uint8] | None = None  # that a compressed `image` was decoded from

    @classmethod
    def new(
        cls,
        format: InternalFormat,
        size: Size,
        texels: Words | None = None,
        border: int = 0,
        samples: int = 1,
    ) -> "Level":
        """The texels are as `formats.widen` gives them. Without any, the components are zero."""
        if 0 in size:
            return cls(format, size, None, border)
        if texels is None and format.base.value.endswith("1"):
            texels = np.tile(formats.widen(np.zeros(4), format), (*size[::-1], samples))
        first, second = (None, None) if texels is None else split_stencil(texels, format)
        level = cls(format, size, Image(format.layout, *size, first, samples), border)
        if format.base is BaseFormat.DEPTH_STENCIL:
            level.stencil = Image(Layout.UINT, *size, second, samples)
        return level

    @property
    def images(self) -> list[Image]:
        return [image for image in (self.image, self.stencil) if image]

    @property
    def bytes(self) -> int:
        return 4 * sum(prod(image.shape) for image in self.images)

    def texels(self, queue: Queue) -> Words:
        """The present contents, not to be written to. This waits only if they have changed."""
        parts = [queue.read(image) if self.written else _initial(image) for image in self.images]
        return np.concatenate(parts, axis=-1) if self.stencil else parts[0]


def _initial(image: Image) -> Words:
    return np.zeros(image.shape, np.uint32) if image.initial is None else image.initial


def split_stencil(texels: Words, format: InternalFormat) -> tuple[Words, Words | None]:
    """The texels of a level's first image, and of its stencil image if they have that word."""
    if format.has_depth and texels.shape[-1] == 2:
        return texels[..., :1].copy(), texels[..., 1:].copy()
    return texels, None


type SetKey = tuple[Any, ...]  # which samplers are shadow samplers, then each one's Texture


@dataclass(slots=True, eq=False)
class Texture:
    """Change it through its methods, which drop what draws have derived from it."""

    name: int
    target: TextureTarget
    parameters: Parameters
    levels: dict[tuple[int, int], Level] = field(default_factory=dict)  # by level and face
    bindings: dict[bool, TextureBinding] = field(default_factory=dict)  # for a shadow sampler?
    sets: dict[SetKey, tuple[TextureBinding, ...]] = field(default_factory=dict)  # that hold it
    sampled_format: BaseFormat | Literal[False] | None = False  # False until it is worked out
    resident_priority: float | None = None  # that it is filed under, or None while it is evicted

    @classmethod
    def new(cls, name: int, target: TextureTarget, core: bool) -> "Texture":
        depth_mode = BaseFormat.RED if core else BaseFormat.LUMINANCE
        parameters = Parameters()
        if target is TextureTarget.RECTANGLE:
            edge = Wrap.CLAMP_TO_EDGE
            parameters = Parameters(MinFilter.LINEAR, Filter.LINEAR, edge, edge, edge)
        return cls(name, target, parameters._replace(depth_mode=depth_mode))

    @property
    def bytes(self) -> int:
        return sum(level.bytes for level in self.levels.values())

    def set_parameters(self, parameters: Parameters) -> None:
        if parameters != self.parameters:
            self.parameters = parameters
            self.forget()

    def set_level(self, level: int, face: int, contents: Level) -> None:
        self.levels[level, face] = contents
        self.forget()

    def forget(self) -> None:
        self.bindings.clear()
        self.sampled_format = False
        self.forget_sets()

    def forget_sets(self) -> None:
        for key in list(self.sets):
            for texture in key[1:]:
                texture.sets.pop(key, None)

    def has_texels(self, level: Level | None) -> bool:
        """Whether there is anything inside the level's border."""
        if level is None or level.image is None:
            return False
        return min(level.size[: SHAPES[self.target].filtered]) > 2 * level.border

    def borders(self, border: int) -> tuple[int, ...]:
        """Along each axis. Layers have none."""
        return tuple(border if axis < SHAPES[self.target].filtered else 0 for axis in range(3))

    def mipmap_sizes(self, base: Level) -> dict[int, Size]:
        """The size of each level after the base level."""
        filtered, sizes = SHAPES[self.target].filtered, {}
        level, size, both = self.parameters.base_level, base.size, 2 * base.border
        while level < self.parameters.max_level and max(size[:filtered]) > 1 + both:
            width, height, depth = (
                max(1, (side - both) // 2) + both if axis < filtered else side
                for axis, side in enumerate(size)
            )
            level += 1
            size = sizes[level] = (width, height, depth)
        return sizes


_FIRST_SLOTS = {target: index * UNITS for index, target in enumerate(TextureTarget)}


def slot_of(unit: int, target: TextureTarget) -> int:
    """The index of a binding point in `TextureUnits.bound`."""
    return _FIRST_SLOTS[target] + unit


class TextureUnits:
    __slots__ = ("active", "bound", "defaults", "proxies")

    def __init__(self, core: bool) -> None:
        self.active = 0
        self.defaults = {target: Texture.new(0, target, core) for target in TextureTarget}
        self.proxies = {target: Texture.new(0, target, core) for target in TextureTarget}
        self.bound = [texture for texture in self.defaults.values() for _ in range(UNITS)]

    def current(self, target: TextureTarget) -> Texture:
        return self.bound[slot_of(self.active, target)]

    def unbind(self, texture: Texture) -> None:
        for unit in range(UNITS):
            slot = slot_of(unit, texture.target)
            if self.bound[slot] is texture:
                self.bound[slot] = self.defaults[texture.target]
