"""Texture objects and texture units."""

from dataclasses import dataclass, field
from math import prod
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS as UNITS
from glsim.glsl.program import TextureTarget
from glsim.pipeline import formats, rgtc
from glsim.pipeline.formats import BaseFormat, InternalFormat
from glsim.pipeline.packing import Bytes, Size
from glsim.pipeline.storage import Image, Layout, Words
from glsim.pipeline.texture import Filter, TextureBinding, Wrap
from glsim.state.buffers import BufferObject
from glsim.state.queue import Queue
from glsim.state.texture_parameters import MinFilter, Parameters, SamplerObject

_MAX_VIEWS = 64  # of one texture


class Shape(NamedTuple):
    dimensions: int  # of its images, with the layers
    filtered: int  # the axes, from the first, that mipmaps shrink
    faces: int = 1
    fetched: bool = False  # whether only texelFetch reads it


SHAPES = {
    TextureTarget.TEXTURE_1D: Shape(1, 1),
    TextureTarget.TEXTURE_2D: Shape(2, 2),
    TextureTarget.TEXTURE_3D: Shape(3, 3),
    TextureTarget.CUBE: Shape(2, 2, faces=6),
    TextureTarget.RECTANGLE: Shape(2, 2),
    TextureTarget.ARRAY_1D: Shape(2, 1),
    TextureTarget.ARRAY_2D: Shape(3, 2),
    TextureTarget.BUFFER: Shape(1, 1, fetched=True),
    TextureTarget.MULTISAMPLE: Shape(2, 2, fetched=True),
    TextureTarget.MULTISAMPLE_ARRAY: Shape(3, 2, fetched=True),
}


@dataclass(slots=True, eq=False)
class Level:
    """One image of a texture."""

    format: InternalFormat
    size: Size  # with the border
    image: Image | None  # None when a side is zero, and in a proxy
    border: int = 0
    written: bool = False  # whether a command may have changed its images from their `initial`
    stencil: Image | None = None  # beside the depth in `image`, if the format has both
    blocks: Bytes | None = None  # that a compressed `image` was decoded from
    samples: int = 1
    fixed_locations: bool = True  # what glTexImage*Multisample asked of the samples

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
        if format.block_bytes:
            shape = rgtc.blocks_shape(size, format)
            blocks = np.zeros(shape, np.uint8) if texels is None else rgtc.encode(texels, format)
            return cls.compressed(format, size, blocks)
        if texels is None and format.base.value.endswith("1"):
            texels = np.tile(formats.widen(np.zeros(4), format), (*size[::-1], samples))
        first, second = (None, None) if texels is None else split_stencil(texels, format)
        level = cls(
            format, size, Image(format.layout, *size, first, samples), border, samples=samples
        )
        if format.base is BaseFormat.DEPTH_STENCIL:
            level.stencil = Image(Layout.UINT, *size, second, samples)
        return level

    @classmethod
    def compressed(cls, format: InternalFormat, size: Size, blocks: Bytes) -> "Level":
        image = Image(format.layout, *size, initial=rgtc.decode(blocks, size, format))
        return cls(format, size, image, blocks=blocks)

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


class Reading(NamedTuple):
    """How a sampler reads its texture."""

    shadow: bool = False
    integer: bool = False
    scalar: bool = False  # whether a lookup gives one float, as shadow ones do from GLSL 1.30 on


# `Executable.reads`, whether cube maps are seamless, and then each sampler's Texture.
type SetKey = tuple[Any, ...]


class Source(Protocol):
    """What ties a buffer texture to its buffer."""

    buffer: BufferObject

    def detach(self) -> None: ...


@dataclass(slots=True, eq=False)
class Texture:
    """Change it through its methods, which drop what draws have derived from it."""

    name: int
    target: TextureTarget
    parameters: Parameters
    levels: dict[tuple[int, int], Level] = field(default_factory=dict)  # by level and face
    bindings: dict[SetKey, TextureBinding] = field(default_factory=dict)  # by use
    sets: dict[SetKey, tuple[TextureBinding, ...]] = field(default_factory=dict)  # that hold it
    sampled_format: BaseFormat | Literal[False] | None = False  # False until it is worked out
    resident_priority: float | None = None  # that it is filed under, or None while it is evicted
    source: Source | None = None
    _views: "dict[SamplerObject, tuple[Parameters, Texture]]" = field(default_factory=dict)

    @classmethod
    def new(cls, name: int, target: TextureTarget, core: bool) -> "Texture":
        depth_mode = BaseFormat.RED if core else BaseFormat.LUMINANCE
        parameters = Parameters()
        if target is TextureTarget.RECTANGLE:
            edge = Wrap.CLAMP_TO_EDGE
            parameters = Parameters(MinFilter.LINEAR, Filter.LINEAR, edge, edge, edge)
        elif SHAPES[target].fetched:
            parameters = Parameters(MinFilter.NEAREST, Filter.NEAREST)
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

    def detach_buffer(self) -> None:
        if self.source:
            self.source.detach()
            self.source = None

    def through(self, sampler: SamplerObject) -> "Texture":
        """A texture with this one's images and the sampler's parameters, only to be sampled."""
        made_from, view = self._views.get(sampler, (None, self))
        if made_from is sampler.parameters or SHAPES[self.target].fetched:
            return view
        if view is not self:
            view.forget()
        elif len(self._views) >= _MAX_VIEWS:
            self.forget()
        view = Texture(self.name, self.target, sampler.override(self.parameters), self.levels)
        self._views[sampler] = (sampler.parameters, view)
        return view

    def forget(self) -> None:
        while self._views:
            self._views.popitem()[1][1].forget()
        self.bindings.clear()
        self.sampled_format = False
        self.forget_sets()

    def forget_sets(self) -> None:
        for key in list(self.sets):
            for texture in key[2:]:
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


@dataclass(frozen=True, slots=True)
class _ThroughSamplers:
    bound: list[Texture]
    samplers: dict[int, SamplerObject]

    def __getitem__(self, slot: int) -> Texture:
        sampler = self.samplers.get(slot % UNITS)
        return self.bound[slot].through(sampler) if sampler else self.bound[slot]


class TextureUnits:
    """`sampled[slot]` is `bound[slot]` as a draw sees it. Without samplers they are one list."""

    __slots__ = ("active", "bound", "defaults", "proxies", "sampled", "samplers", "seamless")

    def __init__(self, core: bool) -> None:
        self.active = 0
        self.defaults = {target: Texture.new(0, target, core) for target in TextureTarget}
        self.proxies = {target: Texture.new(0, target, core) for target in TextureTarget}
        self.bound = [texture for texture in self.defaults.values() for _ in range(UNITS)]
        self.sampled: list[Texture] | _ThroughSamplers = self.bound
        self.samplers: dict[int, SamplerObject] = {}  # of the units that have one
        self.seamless = False

    def bind_sampler(self, unit: int, sampler: SamplerObject | None) -> None:
        if sampler:
            self.samplers[unit] = sampler
        else:
            self.samplers.pop(unit, None)
        self.sampled = _ThroughSamplers(self.bound, self.samplers) if self.samplers else self.bound

    def current(self, target: TextureTarget) -> Texture:
        return self.bound[slot_of(self.active, target)]

    def unbind(self, texture: Texture) -> None:
        for unit in range(UNITS):
            slot = slot_of(unit, texture.target)
            if self.bound[slot] is texture:
                self.bound[slot] = self.defaults[texture.target]
