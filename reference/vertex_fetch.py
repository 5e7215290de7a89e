"""Reads indices and attributes, and runs the vertex shader."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from glsim.glsl.arithmetic import Array, to_words
from glsim.glsl.ir import POSITION, Builtin, System
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import ComponentType, Conversion, Geometry, VertexArray
from glsim.pipeline.storage import Words
from glsim.reference import interpreter
from glsim.reference.floats import Float, maximum
from glsim.reference.sampling import textures_of
from glsim.reference.storage import Storage

_DTYPES: dict[ComponentType, np.dtype[Any]] = {
    ComponentType.BYTE: np.dtype("i1"),
    ComponentType.UNSIGNED_BYTE: np.dtype("u1"),
    ComponentType.SHORT: np.dtype("<i2"),
    ComponentType.UNSIGNED_SHORT: np.dtype("<u2"),
    ComponentType.INT: np.dtype("<i4"),
    ComponentType.UNSIGNED_INT: np.dtype("<u4"),
    ComponentType.HALF_FLOAT: np.dtype("<f2"),
    ComponentType.FLOAT: np.dtype("<f4"),
    ComponentType.DOUBLE: np.dtype("<f8"),
    ComponentType.INT_2_10_10_10_REV: np.dtype("<i4"),
    ComponentType.UNSIGNED_INT_2_10_10_10_REV: np.dtype("<u4"),
}
_PACKED = (ComponentType.INT_2_10_10_10_REV, ComponentType.UNSIGNED_INT_2_10_10_10_REV)
_PACKED_BITS = np.array([[10], [10], [10], [2]])
_ONE = 0x3F80_0000


@dataclass(frozen=True)
class Vertices:
    """What the vertex shader wrote."""

    position: Float  # (4, vertices)
    varyings: list[Array]  # by slot
    point_size: Float
    edge_flag: Array


def vertex_ids(storage: Storage, geometry: Geometry, positions: Array) -> Array:
    """The vertices at some positions in a draw."""
    indices = geometry.indices
    if indices is None:
        return geometry.first + positions
    data = storage.data(indices.buffer)
    values: Array = np.frombuffer(data, f"<u{indices.size}", geometry.count, indices.offset)
    return np.add(geometry.first, values[positions], dtype=np.int64)


def shade(storage: Storage, draw: Draw, vertex: Array, instance: Array) -> Vertices:
    program, count = draw.pipeline.program, len(vertex)
    inputs: dict[interpreter.Input, Array] = {
        System.VERTEX_ID: vertex,
        System.INSTANCE_ID: instance,
    }
    attributes = zip(program.locations, draw.geometry.input.arrays, strict=True)
    for number, (location, array) in enumerate(attributes):
        if array is None:
            words = np.frombuffer(draw.constants, np.uint32, 4, 16 * number)[:, None]
            words = np.broadcast_to(words, (4, count))
        else:
            words = _fetch(storage, array, instance // array.divisor if array.divisor else vertex)
        inputs.update(enumerate(words, 4 * location))

    textures = textures_of(storage, draw)
    outputs = interpreter.run(program.vertex, count, inputs, draw.uniforms, textures)
    return Vertices(
        Float(np.array([outputs[key] for key in POSITION])),
        [outputs[slot] for slot in range(len(program.varyings))],
        Float(outputs.get(Builtin.POINT_SIZE, np.ones(count, np.float32))),
        outputs.get(Builtin.EDGE_FLAG, np.ones(count, np.bool_)),
    )


def _fetch(storage: Storage, array: VertexArray, elements: Array) -> Words:
    """Some elements of an array, as words shaped (4, elements)."""
    dtype, packed = _DTYPES[array.type], array.type in _PACKED
    shape = (1 if packed else array.components, int(elements.max()) + 1)
    data, strides = storage.data(array.buffer), (dtype.itemsize, array.stride)
    components = np.ndarray(shape, dtype, data, array.offset, strides)[:, elements]
    bits: Array = np.array(8 * dtype.itemsize)
    if packed:
        # Each field goes to the top of the word and back, which extends its sign if it has one.
        up, down = 32 - np.cumsum(_PACKED_BITS, axis=0), 32 - _PACKED_BITS
        components, bits = components << up.astype(dtype) >> down.astype(dtype), _PACKED_BITS

    words = np.zeros((4, len(elements)), np.uint32)
    words[3] = 1 if array.conversion is Conversion.INTEGER else _ONE
    words[: array.components] = _convert(components, bits, array.conversion)[: array.components]
    return words[[2, 1, 0, 3]] if array.bgra else words


def _convert(components: Array, bits: Array, conversion: Conversion) -> Words:
    if components.dtype == np.float32:
        return components.view(np.uint32)
    if conversion is Conversion.INTEGER:
        return components.astype(np.uint32)
    values = Float.of(components)
    if conversion is Conversion.NORMALIZE:
        signed = components.dtype.kind == "i"
        values = maximum(values / Float.of(2 ** (bits - signed) - 1), Float.of(-1))
    return to_words(values.array)
