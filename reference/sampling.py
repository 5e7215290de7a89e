"""Texture reads. Coordinates and gradients are shaped (axes, n), and colours (4, n)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.glsl.program import TextureTarget
from glsim.pipeline.commands import Draw
from glsim.pipeline.storage import Image
from glsim.pipeline.texture import Filter, TextureBinding, Wrap
from glsim.reference.compare import PASSES
from glsim.reference.floats import Float, limit, maximum, select
from glsim.reference.storage import Storage, decode

_FILTERED_AXES = {
    TextureTarget.TEXTURE_1D: 1,
    TextureTarget.TEXTURE_2D: 2,
    TextureTarget.TEXTURE_3D: 3,
    TextureTarget.CUBE: 2,
    TextureTarget.RECTANGLE: 2,
    TextureTarget.ARRAY_1D: 1,
    TextureTarget.ARRAY_2D: 2,
}
_LAYERED = (TextureTarget.ARRAY_1D, TextureTarget.ARRAY_2D)

# Where sc, tc and ma come from on the faces +x, −x, +y, −y, +z, −z: ±1 is x, ±2 is y and ±3 is z.
_CUBE_FACES = np.array(
    [(-3, -2, 1), (3, -2, -1), (1, 3, 2), (1, -3, -2), (1, -2, 3), (-1, -2, -3)]
).T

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
    ) -> Float:
        """`gradients` is (dx, dy), with `lod` as a bias, or else empty."""
        sampler, last = self.binding.sampler, len(self.binding.levels) - 1
        face = np.zeros(lod.array.shape, np.int64)
        if self.target is TextureTarget.CUBE:
            face, coordinates, gradients = _project_on_cube(coordinates, gradients)
        if gradients:
            lod = self._level_of_detail(gradients) + lod
        lod = limit(
            lod + Float.of(sampler.lod_bias), Float.of(sampler.min_lod), Float.of(sampler.max_lod)
        )
        filters = np.where(lod <= 0, sampler.mag_filter, sampler.min_filter)
        lookup = _Lookup(coordinates, offset or (0, 0, 0), reference, face, filters)

        d = limit(lod, 0, last)
        if sampler.mip_filter is Filter.NEAREST:
            return self._swizzle(self._filter_levels(lookup, -(0.5 - d).floor().round()))
        level, fraction = d.floor().round(), d - d.floor()
        colors = self._filter_levels(lookup, level)
        between = np.flatnonzero(fraction > 0)
        upper = self._filter_levels(lookup.take(between), level[between] + 1)
        colors[:, between] = _lerp(colors.take(between), upper, fraction.take(between))
        return self._swizzle(colors)

    def fetch(self, coordinates: Array, level: Array) -> Float:
        colors = Float(np.zeros((4, len(level)), np.float32))
        for number, faces in enumerate(self.binding.levels):
            lanes = np.flatnonzero(level == number)
            texels, inside = self._texels(faces[0], list(coordinates[:, lanes].astype(np.int64)))
            colors[:, lanes] = select(inside, self._swizzle(texels), 0)
        return colors

    def size(self, level: Array) -> Array:
        sizes = np.array([self._size(faces[0]) for faces in self.binding.levels], np.int32)
        return sizes.T.take(level, axis=-1, mode="clip")

    @property
    def _borders(self) -> list[int]:
        return [self.binding.border * (axis < _FILTERED_AXES[self.target]) for axis in range(3)]

    def _size(self, image: Image) -> list[int]:
        extents = (image.width, image.height, image.depth)
        return [extent - 2 * border for extent, border in zip(extents, self._borders, strict=True)]

    def _to_texels(self, coordinate: Float, size: int) -> Float:
        return coordinate if self.target is TextureTarget.RECTANGLE else coordinate * size

    def _level_of_detail(self, gradients: Sequence[Float]) -> Float:
        size = self._size(self.binding.levels[0][0])
        sums = []
        for gradient in gradients:
            total = Float.of(0)
            for axis in range(_FILTERED_AXES[self.target]):
                step = self._to_texels(gradient[axis], size[axis])
                total = total + step * step
            sums.append(total)
        half_mantissa, exponent = np.frexp(limit(maximum(*sums), 2.0**-60, 2.0**60).array)
        e, f = Float.of(exponent - 1), Float(half_mantissa) * 2 - 1
        return (e + (f + f * 0.346607 * (1 - f))) * 0.5

    def _filter_levels(self, lookup: _Lookup, level: Array) -> Float:
        colors = Float(np.zeros((4, len(level)), np.float32))
        for lanes in _groups((level * 6 + lookup.face) * len(Filter) + lookup.filter):
            first = lanes[0]
            image = self.binding.levels[level[first]][lookup.face[first]]
            colors[:, lanes] = self._filter(image, Filter(lookup.filter[first]), lookup.take(lanes))
        return colors

    def _filter(self, image: Image, filter_: Filter, lookup: _Lookup) -> Float:
        sampler, size, axes = self.binding.sampler, self._size(image), _FILTERED_AXES[self.target]
        taps = [
            _taps(self._to_texels(lookup.coordinates[axis], size[axis]), *along, filter_)
            for axis, along in enumerate(
                zip(size[:axes], lookup.offset, sampler.wrap, strict=False)
            )
        ]
        border_color = Float.of(sampler.border_color)[:, None]

        def blended(axis: int, chosen: list[Array]) -> Float:
            """Filters along the axes up to `axis`, at the indices chosen for the later ones."""
            if axis < 0:
                colors, inside = self._texels(image, chosen)
                return self._compare(select(inside, colors, border_color), lookup.reference)
            indices, fraction = taps[axis]
            ends = [blended(axis - 1, [index, *chosen]) for index in indices]
            return _lerp(ends[0], ends[1], fraction) if filter_ is Filter.LINEAR else ends[0]

        if self.target in _LAYERED:
            return blended(axes - 1, [limit(lookup.coordinates[axes], 0, size[axes] - 1).round()])
        return blended(axes - 1, [])

    def _texels(self, image: Image, indices: list[Array]) -> tuple[Float, Array]:
        """The texels at (x, y, z), of which y and z may be left out, and which of them exist."""
        extents = (image.width, image.height, image.depth)
        inside = np.ones(len(indices[0]), np.bool_)
        address, pitch = np.zeros_like(indices[0]), 1
        for index, border, extent in zip(indices, self._borders, extents, strict=False):
            inside &= (index >= -border) & (index < extent - border)
            address, pitch = address + (index + border) * pitch, pitch * extent
        texels = self.storage.texels(image).reshape(-1, image.layout.words)
        return decode(image.layout, texels.take(address * inside, axis=0)), inside

    def _compare(self, colors: Float, reference: Float | None) -> Float:
        compare = self.binding.sampler.compare
        if compare is not None and reference is not None:
            colors[0] = Float.of(PASSES[compare](limit(reference, 0, 1).array, colors.array[0]))
        return colors

    def _swizzle(self, colors: Float) -> Float:
        zeros = np.zeros_like(colors.array[0])
        sources = [*colors.array, zeros, np.ones_like(zeros)]
        return Float(np.array([sources[source] for source in self.binding.sampler.swizzle]))


def textures_of(storage: Storage, draw: Draw) -> list[Texture]:
    samplers = zip(draw.pipeline.program.samplers, draw.textures, strict=True)
    return [Texture(storage, sampler.target, binding) for sampler, binding in samplers]


def _groups(keys: Array) -> Iterator[Array]:
    """The lanes that hold each of some small integers."""
    for key in np.flatnonzero(np.bincount(keys)):
        yield np.flatnonzero(keys == key)


def _taps(
    u: Float, size: int, offset: int, wrap: Wrap, filter_: Filter
) -> tuple[list[Array], Float]:
    """The one or two indices that a filter reads along an axis, and the weight of the second."""
    if wrap is Wrap.CLAMP:
        u, wrap = limit(u, 0, size), _CLAMP_WRAPS_AS[filter_]
    u = limit(u, -(2.0**30), 2.0**30)
    if filter_ is Filter.LINEAR:
        u = u - 0.5
    index = u.floor().round() + offset
    indices = [index, index + 1] if filter_ is Filter.LINEAR else [index]
    return [_WRAPS[wrap](i, size) for i in indices], u - u.floor()


def _lerp(a: Float, b: Float, fraction: Float) -> Float:
    return select(fraction.array == 0, a, a + fraction * (b - a))


def _project_on_cube(
    direction: Float, gradients: Sequence[Float]
) -> tuple[Array, Float, list[Float]]:
    """The face that a direction points at, and the coordinates and gradients on it."""
    x, y, z = (abs(direction[axis]) for axis in range(3))
    major = np.where((x >= y) & (x >= z), 0, np.where(y >= z, 1, 2))
    lanes = np.arange(len(major))
    face = 2 * major + (direction[major, lanes] < 0)

    def on_face(vector: Float) -> tuple[Float, Float]:
        """(sc, tc), and ma."""
        sources = _CUBE_FACES[:, face]
        picked = vector[np.abs(sources) - 1, lanes]
        signed = select(sources < 0, -picked, picked)
        return signed[:2], signed[2]

    sc, ma = on_face(direction)
    r = 1 / ma
    projected = [(dsc - sc * r * dma) * r * 0.5 for dsc, dma in map(on_face, gradients)]
    return face, sc * r * 0.5 + 0.5, projected
