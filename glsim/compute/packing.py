"""Packs a batch into one block of records, and brings what they point to onto the device.

Draws share most of their state, so each column is mapped through a memo of its distinct objects,
and no Python runs for a draw that brings nothing new.
"""

import struct
from collections.abc import Callable, Hashable, Iterable, Sequence
from ctypes import c_float
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glsim.compute import records
from glsim.compute.batching import Batch
from glsim.compute.memo import Memo, WeakMemo
from glsim.compute.records import ROW, pad
from glsim.compute.settings import Surface, pack_settings
from glsim.compute.source import Filtering
from glsim.compute.spans import Span
from glsim.compute.stages import TextureKey
from glsim.compute.storage import Buffers, Images
from glsim.pipeline.geometry import ComponentType, VertexArray, VertexInput
from glsim.pipeline.state import DynamicState, PipelineState
from glsim.pipeline.storage import Layout
from glsim.pipeline.texture import Filter, TextureBinding

# (bytes, is signed) of one component
_COMPONENTS = {
    ComponentType.BYTE: (1, True),
    ComponentType.UNSIGNED_BYTE: (1, False),
    ComponentType.SHORT: (2, True),
    ComponentType.UNSIGNED_SHORT: (2, False),
    ComponentType.INT: (4, True),
    ComponentType.UNSIGNED_INT: (4, False),
    ComponentType.HALF_FLOAT: (2, True),
    ComponentType.FLOAT: (4, True),
    ComponentType.DOUBLE: (8, True),
    ComponentType.INT_2_10_10_10_REV: (4, True),
    ComponentType.UNSIGNED_INT_2_10_10_10_REV: (4, False),
}


class Packed(NamedTuple):
    data: bytes
    textures: tuple[TextureKey, ...]  # enough for every draw, for each sampler
    plain_floats: bool


class _Rows:
    """The block, as it grows. Addresses count rows."""

    def __init__(self, start: int) -> None:
        self.chunks: list[bytes] = []
        self.end = start

    def add(self, data: bytes) -> int:
        self.chunks.append(data)
        self.end += len(data) // ROW
        return self.end - len(data) // ROW

    def memo[Key: Hashable](self, pack: Callable[[Key], bytes]) -> Memo[Key, int]:
        return Memo(lambda key: self.add(pack(key)))

    def column[Key: Hashable](self, keys: Iterable[Key], pack: Callable[[Key], bytes]) -> list[int]:
        return list(map(self.memo(pack).__getitem__, keys))


class Packer:
    def __init__(self, buffers: Buffers, images: Images) -> None:
        self._buffers, self._images = buffers, images
        # These hold heap addresses.
        self._span = WeakMemo(self._pack_span)
        self._arrays = WeakMemo(self._pack_arrays)
        self._texture = WeakMemo(self._pack_texture)

    def forget_textures(self) -> None:
        self._texture.clear()

    def empty_heaps(self) -> None:
        self._buffers.empty_heap()
        self._images.empty_heap()
        for memo in (self._span, self._arrays, self._texture):
            memo.clear()

    def pack(self, batch: Batch) -> Packed:
        pipelines, dynamics, _, _, textures, uniforms, constants = zip(*batch.draws, strict=True)
        count, target = len(batch.draws), batch.target
        rows = _Rows(count * records.rows(records.Draw))
        surface = Surface.of(target)

        def settings(state: tuple[PipelineState, DynamicState]) -> bytes:
            return pack_settings(*state[0][1:], state[1], surface)

        texture_rows = rows.memo(self._texture)
        inputs = [span.input for span in batch.spans]
        uniform_table = _uniform_table(uniforms, batch)
        first_uniforms = rows.add(uniform_table.tobytes())
        columns = {
            "first_primitive": list(accumulate(batch.primitive_counts[:-1], initial=0)),
            "first_vertex": list(accumulate(batch.vertex_counts[:-1], initial=0)),
            "span": rows.column(batch.spans, self._span),
            "settings": rows.column(zip(pipelines, dynamics, strict=True), settings),
            "uniforms": first_uniforms + uniform_table[0].nbytes // ROW * np.arange(count),
            "constants": rows.column(constants, pad),
            "textures": rows.column(
                textures, lambda each: _words(map(texture_rows.__getitem__, each))
            ),
            "arrays": rows.column(inputs, lambda each: self._arrays(each)[0]),
        }
        table = np.array([columns[field[0]] for field in records.Draw._fields_], np.int32)

        if self._images.stale:
            self._images.refresh(
                image for texture in texture_rows for level in texture.levels for image in level
            )
        return Packed(
            b"".join([table.T.tobytes(), *rows.chunks]),
            tuple(map(_texture_key, zip(*set(textures), strict=True))),
            plain_floats=all(self._arrays(each)[1] for each in set(inputs)),
        )

    def _pack_span(self, span: Span) -> bytes:
        record = records.Span(
            slots=span.slots,
            first_instance=span.first_instance,
            first=span.first,
            shift=span.shift,
            by_index=span.by_index,
            count=span.count,
            topology=span.topology,
            primitives=span.primitives,
            first_primitive=span.first_primitive,
        )
        if span.indices:
            record.indices = self._buffers.address(span.indices.buffer) + span.indices.offset
            record.index_size = span.indices.size
        return record.packed()

    def _pack_arrays(self, vertex_input: VertexInput) -> tuple[bytes, bool]:
        """The records, and whether the plain fetch can read them all."""
        arrays = vertex_input.arrays
        is_plain = all(
            array.type is ComponentType.FLOAT and (array.offset | array.stride) % 4 == 0
            for array in arrays
            if array
        )
        return b"".join(self._array_record(array).packed() for array in arrays), is_plain

    def _array_record(self, array: VertexArray | None) -> records.VertexArray:
        if array is None:
            return records.VertexArray()
        size, is_signed = _COMPONENTS[array.type]
        return records.VertexArray(
            address=self._buffers.address(array.buffer) + array.offset,
            stride=array.stride,
            components=array.components,
            divisor=array.divisor,
            conversion=array.conversion,
            type=array.type,
            size=size,
            is_signed=is_signed,
            bgra=array.bgra,
        )

    def _pack_texture(self, texture: TextureBinding) -> bytes:
        sampler, base = texture.sampler, texture.levels[0][0]
        record = records.Texture(
            size=(base.width, base.height, base.depth),
            border=texture.border,
            wrap=sampler.wrap,
            faces=len(texture.levels[0]),
            levels=len(texture.levels),
            mag_filter=sampler.mag_filter,
            min_filter=sampler.min_filter,
            mip_filter=sampler.mip_filter,
            min_lod=sampler.min_lod,
            max_lod=sampler.max_lod,
            lod_bias=sampler.lod_bias,
            compare=-1 if sampler.compare is None else sampler.compare,
            border_words=_border_words(sampler.border_color, base.layout),
            samples=base.samples,
            seamless=sampler.seamless and not texture.border,
            anisotropy=sampler.anisotropy,
            swizzle=sampler.swizzle,
        )
        images = (image for level in texture.levels for image in level)
        return record.packed() + _words(map(self._images.address, images))


def _uniform_table(uniforms: Sequence[bytes], batch: Batch) -> NDArray[np.uint8]:
    """Shaped (draws, views, bytes), with each view's padded to whole rows."""
    size, views = len(batch.program.initial_uniforms), batch.views
    if len(views) < batch.target.views:
        uniforms = [each[views.start * size : views.stop * size] for each in uniforms]
    shape = (len(uniforms), len(views))
    table = np.zeros((*shape, size + -size % ROW), np.uint8)
    table[..., :size] = np.frombuffer(b"".join(uniforms), np.uint8).reshape(*shape, size)
    return table


def _words(values: Iterable[int]) -> bytes:
    words = list(values)
    return pad(struct.pack(f"{len(words)}i", *words))


def _border_words(color: tuple[float, ...], layout: Layout) -> tuple[int, ...]:
    if layout.holds_integers:
        return tuple(map(int, color))
    return struct.unpack("4i", bytes((c_float * 4)(*color)))


def _filtering(texture: TextureBinding) -> Filtering:
    sampler = texture.sampler
    if sampler.anisotropy > 1:
        return Filtering.ANISOTROPIC
    if len(texture.levels) > 1 or sampler.min_filter is not sampler.mag_filter:
        return Filtering.MIPMAPPED
    return Filtering.LINEAR if sampler.mag_filter is Filter.LINEAR else Filtering.NEAREST


def _texture_key(textures: tuple[TextureBinding, ...]) -> TextureKey:
    return TextureKey(textures[0].levels[0][0].layout.widest, max(map(_filtering, textures)))
