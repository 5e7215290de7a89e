"""Texture reads. Coordinates and gradients are shaped (axes, n), and colours (4, n).

An integer texture's words travel as the bits of floats, and are never computed with.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.glsl.program import TextureTarget
from glsim.pipeline.commands import Draw
from glsim.pipeline.storage import Image, Layout
from glsim.pipeline.texture import Filter, TextureBinding, Wrap
from glsim.reference import cube
from glsim.reference.compare import PASSES
from glsim.reference.floats import Float, limit, maximum, minimum, select
from glsim.reference.formats import decode
from glsim.reference.storage import Storage

_FILTERED_AXES = {
    TextureTarget.TEXTURE_1D: 1,
    TextureTarget.TEXTURE_2D: 2,
    TextureTarget.TEXTURE_3D: 3,
    TextureTarget.CUBE: 2,
    TextureTarget.RECTANGLE: 2,
    TextureTarget.ARRAY_1D: 1,
    TextureTarget.ARRAY_2D: 2,
    TextureTarget.BUFFER: 1,
    TextureTarget.MULTISAMPLE: 2,
    TextureTarget.MULTISAMPLE_ARRAY: 2,
}
_MULTISAMPLED = (TextureTarget.MULTISAMPLE, TextureTarget.MULTISAMPLE_ARRAY)
_LAYERED = (TextureTarget.ARRAY_1D, TextureTarget.ARRAY_2D)

_WRAPS: dict[Wrap, Callable[[Array, int], Array]] = {
    Wrap.REPEAT: lambda i, size: i % size,
    Wrap.MIRRORED_REPEAT: lambda i, size: np.minimum(i % (2 * size), (-1 - i) % (2 * size)),
    Wrap.CLAMP_TO_EDGE: lambda i, size: np.clip(i, 0, size - 1),
    Wrap.CLAMP_TO_BORDER: lambda i, size: np.clip(i, -1, size),
}
_CLAMP_WRAPS_AS = {Filter.NEAREST: Wrap.CLAMP_TO_EDGE, Filter.LINEAR: Wrap.CLAMP_TO_BORDER}


class _Lookup(NamedTuple):
    """What is left of a filtered read once the level of detail is known."""

    coordinates: Float
    offset: Sequence[int]
    reference: Float | None
    face: Array
    filter: Array

    def take(self, lanes: Array) -> "_Lookup":
        reference = None if self.reference is None else self.reference.take(lanes)
        coordinates = self.coordinates.take(lanes)
        return _Lookup(coordinates, self.offset, reference, self.face[lanes], self.filter[lanes])


@dataclass(frozen=True)
class Texture:
    storage: Storage
    target: TextureTarget
    binding: TextureBinding

    def sample(
        self,
        coordinates: Float,
        lod: Float,
        gradients: Sequence[Float],
        offset: Sequence[int],
        reference: Float | None,
    ) -> Array:
        """`gradients` is (dx, dy), with `lod` as a bias, or else empty."""
        face = np.zeros(lod.array.shape, np.int64)
        if self.target is TextureTarget.CUBE:
            face, coordinates, gradients = cube.project(coordinates, gradients)
        lookup = _Lookup(coordinates, offset or (0, 0, 0), reference, face, 0 * face)
        if gradients and self.binding.sampler.anisotropy > 1:
            return self._result(self._filter_anisotropically(lookup, lod, gradients))
        if gradients:
            lod = _logarithm(_limit_square(maximum(*map(self._square, gradients)))) + lod
        return self._result(self._filter_at(lookup, lod))

    def fetch(self, coordinates: Array, which: Array) -> Array:
        """`which` is a level, or a sample if the texture is multisampled."""
        images = [(faces[0], 0) for faces in self.binding.levels]
        if self.target in _MULTISAMPLED:
            images = [(images[0][0], sample) for sample in range(images[0][0].samples)]
        colors = np.zeros((4, len(which)), np.uint32 if self._layout.holds_integers else np.float32)
        for number, (image, sample) in enumerate(images):
            lanes = np.flatnonzero(which == number)
            indices = list(coordinates[:, lanes].astype(np.int64))
            texels, inside = self._texels(image, indices, sample)
            colors[:, lanes] = np.where(inside, self._result(texels), 0)
        return colors

    def size(self, level: Array) -> Array:
        sizes = np.array([self._size(faces[0]) for faces in self.binding.levels], np.int32)
        return sizes.T.take(level, axis=-1, mode="clip")

    @property
    def _layout(self) -> Layout:
        return self.binding.levels[0][0].layout

    @property
    def _borders(self) -> list[int]:
        return [self.binding.border * (axis < _FILTERED_AXES[self.target]) for axis in range(3)]

    def _size(self, image: Image) -> list[int]:
        extents = (image.width, image.height, image.depth)
        return [extent - 2 * border for extent, border in zip(extents, self._borders, strict=True)]

    def _to_texels(self, coordinate: Float, size: int) -> Float:
        return coordinate if self.target is TextureTarget.RECTANGLE else coordinate * size

    def _square(self, gradient: Float) -> Float:
        """Its squared length, in texels of the base level."""
        size, total = self._size(self.binding.levels[0][0]), Float.of(0)
        for axis in range(_FILTERED_AXES[self.target]):
            step = self._to_texels(gradient[axis], size[axis])
            total = total + step * step
        return total

    def _filter_anisotropically(
        self, lookup: _Lookup, bias: Float, gradients: Sequence[Float]
    ) -> Float:
        x, y = (_limit_square(self._square(gradient)) for gradient in gradients)
        a, b, d = maximum(x, y), minimum(x, y), select(x < y, gradients[1], gradients[0])
        n = limit(-(-(a / b).sqrt()).floor(), 1, self.binding.sampler.anisotropy)
        n = select(a > 1, n, 1)
        lod, axes = _logarithm(a / (n * n)) + bias, _FILTERED_AXES[self.target]
        total = Float(np.zeros((4, len(n.array)), np.float32))
        for i in range(int(n.array.max(initial=0))):
            moved = Float(lookup.coordinates.array.copy())
            moved[:axes] = select(n > 1, moved[:axes] + d * ((i + 0.5) / n - 0.5), moved[:axes])
            colors = self._filter_at(lookup._replace(coordinates=moved), lod)
            total = select(n > i, total + colors, total) if i else colors
        return total / n

    def _filter_at(self, lookup: _Lookup, lod: Float) -> Float:
        sampler, last = self.binding.sampler, len(self.binding.levels) - 1
        lod = limit(
            lod + Float.of(sampler.lod_bias), Float.of(sampler.min_lod), Float.of(sampler.max_lod)
        )
        lookup = lookup._replace(filter=np.where(lod <= 0, sampler.mag_filter, sampler.min_filter))
        d = limit(lod, 0, last)
        if sampler.mip_filter is Filter.NEAREST:
            return self._filter_levels(lookup, -(0.5 - d).floor().round())
        level, fraction = d.floor().round(), d - d.floor()
        colors = self._filter_levels(lookup, level)
        between = np.flatnonzero(fraction > 0)
        upper = self._filter_levels(lookup.take(between), level[between] + 1)
        colors[:, between] = _lerp(colors.take(between), upper, fraction.take(between))
        return colors

    def _filter_levels(self, lookup: _Lookup, level: Array) -> Float:
        colors = Float(np.zeros((4, len(level)), np.float32))
        for lanes in _groups((level * 6 + lookup.face) * len(Filter) + lookup.filter):
            first = lanes[0]
            faces, filter_ = self.binding.levels[level[first]], Filter(lookup.filter[first])
            colors[:, lanes] = self._filter(faces, lookup.face[first], filter_, lookup.take(lanes))
        return colors

    def _filter(self, faces: Sequence[Image], face: int, filter_: Filter, lookup: _Lookup) -> Float:
        sampler, axes = self.binding.sampler, _FILTERED_AXES[self.target]
        size = self._size(faces[face])
        is_seamless = len(faces) == 6 and sampler.seamless and not self.binding.border
        wraps = [Wrap.CLAMP] * 2 if is_seamless else sampler.wrap
        taps = [
            _taps(self._to_texels(lookup.coordinates[axis], size[axis]), *along, filter_)
            for axis, along in enumerate(zip(size[:axes], lookup.offset, wraps, strict=False))
        ]
        border_color = self._constant(sampler.border_color)[:, None]

        def blended(axis: int, chosen: list[Array]) -> Float:
            """Filters along the axes up to `axis`, at the indices chosen for the later ones."""
            if axis < 0 and is_seamless:
                return self._compare(self._seamless(faces, face, chosen), lookup.reference)
            if axis < 0:
                colors, inside = self._texels(faces[face], chosen)
                return self._compare(select(inside, colors, border_color), lookup.reference)
            indices, fraction = taps[axis]
            ends = [blended(axis - 1, [index, *chosen]) for index in indices]
            return _lerp(ends[0], ends[1], fraction) if filter_ is Filter.LINEAR else ends[0]

        if self.target in _LAYERED:
            return blended(axes - 1, [limit(lookup.coordinates[axes], 0, size[axes] - 1).round()])
        return blended(axes - 1, [])

    def _seamless(self, faces: Sequence[Image], face: int, indices: list[Array]) -> Float:
        on, (i, j) = cube.across_seams(face, indices[0], indices[1], faces[face].width)
        colors = Float(np.zeros((4, len(on)), np.float32))
        for lanes in _groups(on):
            colors[:, lanes] = self._texels(faces[on[lanes[0]]], [i[lanes], j[lanes]])[0]
        return colors

    def _texels(self, image: Image, indices: list[Array], sample: int = 0) -> tuple[Float, Array]:
        """The texels at (x, y, z), of which y and z may be left out, and which of them exist."""
        extents = (image.width, image.height, image.depth)
        inside = np.ones(len(indices[0]), np.bool_)
        address, pitch = np.zeros_like(indices[0]), 1
        for index, border, extent in zip(indices, self._borders, extents, strict=False):
            inside &= (index >= -border) & (index < extent - border)
            address, pitch = address + (index + border) * pitch, pitch * extent
        texels = self.storage.texels(image).reshape(-1, image.layout.words)
        texels = texels.take(address * inside * image.samples + sample, axis=0)
        if image.layout.holds_integers:
            return Float(texels.T.view(np.float32)), inside
        return decode(image.layout, texels), inside

    def _compare(self, colors: Float, reference: Float | None) -> Float:
        compare = self.binding.sampler.compare
        if compare is not None and reference is not None:
            low, high = (-1, 2) if self._layout is Layout.DEPTH32F else (0, 1)
            colors[0] = Float.of(
                PASSES[compare](limit(reference, low, high).array, colors.array[0])
            )
        return colors

    def _constant(self, numbers: Sequence[float]) -> Float:
        if self._layout.holds_integers:
            return Float(np.array(numbers, np.int64).astype(np.uint32).view(np.float32))
        return Float.of(numbers)

    def _result(self, colors: Float) -> Array:
        """Swizzled, as floats or as words."""
        constants = np.broadcast_to(
            self._constant([0, 1]).array[:, None], (2, colors.array.shape[1])
        )
        swizzled = np.concatenate([colors.array, constants])[list(self.binding.sampler.swizzle)]
        return swizzled.view(np.uint32) if self._layout.holds_integers else swizzled


def textures_of(storage: Storage, draw: Draw) -> list[Texture]:
    samplers = zip(draw.pipeline.program.samplers, draw.textures, strict=True)
    return [Texture(storage, sampler.target, binding) for sampler, binding in samplers]


def _limit_square(square: Float) -> Float:
    return limit(square, 2.0**-60, 2.0**60)


def _logarithm(square: Float) -> Float:
    """The level of detail for a squared length."""
    half_mantissa, exponent = np.frexp(square.array)
    e, f = Float.of(exponent - 1), Float(half_mantissa) * 2 - 1
    return (e + (f + f * 0.346607 * (1 - f))) * 0.5


def _groups(keys: Array) -> Iterator[Array]:
    """The lanes that hold each of some small integers."""
    for key in np.flatnonzero(np.bincount(keys)):
        yield np.flatnonzero(keys == key)


def _taps(
    u: Float, size: int, offset: int, wrap: Wrap, filter_: Filter
) -> tuple[list[Array], Float]:
    """The one or two indices that a filter reads along an axis, and the weight of the second."""
    if wrap is Wrap.CLAMP:
        u, wrap = limit(u, -offset, size - offset), _CLAMP_WRAPS_AS[filter_]
    u = limit(u, -(2.0**30), 2.0**30)
    if filter_ is Filter.LINEAR:
        u = u - 0.5
    index = u.floor().round() + offset
    indices = [index, index + 1] if filter_ is Filter.LINEAR else [index]
    return [_WRAPS[wrap](i, size) for i in indices], u - u.floor()


def _lerp(a: Float, b: Float, fraction: Float) -> Float:
    return select(fraction.array == 0, a, a + fraction * (b - a))
