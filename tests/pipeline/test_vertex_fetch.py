import ctypes
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glsim.pipeline.commands import WriteBuffer
from glsim.pipeline.geometry import (
    ComponentType,
    Conversion,
    Geometry,
    Indices,
    Topology,
    VertexArray,
    VertexInput,
)
from glsim.pipeline.storage import Buffer
from tests.support.commands import command, execute, float_target, points, shade_vertices
from tests.support.drawing import FULL_SCREEN, attribute, draw, enum, upload, use_program, window
from tests.support.harness import assert_like_mesa, render
from tests.support.noise import Noise
from tests.support.probes import attribute_probe, raster_probe
from tests.support.strategies import of, seeds

T = ComponentType
FLOATS = (T.HALF_FLOAT, T.FLOAT, T.DOUBLE)
PACKED = (T.INT_2_10_10_10_REV, T.UNSIGNED_INT_2_10_10_10_REV)
ONE = 0x3F80_0000


def fetched(data, components, *format_, **layout):
    array = VertexArray(Buffer(data), 0, len(data), components, *format_, **layout)
    geometry = Geometry(Topology.POINTS, VertexInput((array, None)), 0, 1)
    return shade_vertices(command(attribute_probe(), geometry, constants=bytes(32)))[0, 0, :4]


@pytest.mark.parametrize(
    ("data", "type_", "expected"),
    [
        (struct.pack("4b", -128, -127, 0, 127), T.BYTE, [-1, -1, 0, 1]),
        (struct.pack("4B", 0, 51, 128, 255), T.UNSIGNED_BYTE, [0, 0.2, 128 / 255, 1]),
        (struct.pack("<4h", -32768, -32767, 1, 32767), T.SHORT, [-1, -1, 1 / 32767, 1]),
        (struct.pack("<4H", 0, 1, 13107, 65535), T.UNSIGNED_SHORT, [0, 1 / 65535, 0.2, 1]),
        (struct.pack("<4i", -(2**31), 0, 2**30, 2**31 - 1), T.INT, [-1, 0, 0.5, 1]),
        (struct.pack("<4I", 0, 2**30, 2**31, 2**32 - 1), T.UNSIGNED_INT, [0, 0.25, 0.5, 1]),
        (
            struct.pack("<I", 2 << 30 | 1023 << 20 | 511 << 10 | 512),
            PACKED[0],
            [-1, 1, -1 / 511, -1],
        ),
        (struct.pack("<I", 1 << 30 | 1023 << 20 | 341 << 10), PACKED[1], [0, 1 / 3, 1, 1 / 3]),
    ],
)
def test_normalised_components_span_their_range(data, type_, expected):
    words = fetched(data, 4, type_, Conversion.NORMALIZE)
    assert words.tolist() == np.float32(expected).view(np.uint32).tolist()


def test_missing_components_are_0_0_1_in_the_arrays_own_kind():
    assert fetched(b"\xff", 1, T.BYTE, Conversion.INTEGER).tolist() == [2**32 - 1, 0, 0, 1]
    assert fetched(b"\x01", 1, T.BYTE, Conversion.CAST).tolist() == [ONE, 0, 0, ONE]


def test_bgra_swaps_the_first_and_third():
    words = fetched(bytes([255, 0, 0, 255]), 4, T.UNSIGNED_BYTE, Conversion.NORMALIZE, bgra=True)
    assert words.tolist() == [0, 0, ONE, ONE]


def test_halves_are_exact_down_to_their_denormals():
    words = fetched(struct.pack("<4H", 1, 0x8000, 0x7BFF, 0xFC00), 4, T.HALF_FLOAT)
    assert words.tobytes() == struct.pack("<4f", 2.0**-24, -0.0, 65504, -np.inf)


def test_doubles_round_to_nearest_even_and_flush():
    words = fetched(struct.pack("<4d", 1 + 2.0**-24, 1 + 3 * 2.0**-24, 1e300, -1e-40), 4, T.DOUBLE)
    assert words.tobytes() == struct.pack("<4f", 1, 1 + 2.0**-22, np.inf, -0.0)


@st.composite
def vertex_arrays(draw):
    type_, noise = draw(of(T)), Noise(draw(seeds))
    conversions = [Conversion.CAST, Conversion.NORMALIZE, Conversion.INTEGER]
    conversion = draw(of(conversions[: 1 if type_ in FLOATS else 2 if type_ in PACKED else 3]))
    components = 4 if type_ in PACKED else draw(of([4, 3, 2, 1]))
    may_swap = components == 4 and conversion is Conversion.NORMALIZE
    bgra = may_swap and type_ in (T.UNSIGNED_BYTE, *PACKED) and draw(st.booleans())
    # Runs of equal bytes make each type's extremes, and these exponents keep doubles in range.
    data = np.where(
        noise.integers(0, 2, 4096),
        noise.bytes(4096),
        np.repeat(noise.choice([0, 0x80, 0xFF, 0x7F, 0x38, 0x3F, 0x47], 1024), 4),
    )
    buffer = Buffer(data.astype(np.uint8).tobytes())
    offset, stride, divisor = (
        draw(of([0, 1, 2, 7])),
        draw(of([32, 0, 1, 6, 35])),
        draw(of([0, 0, 2])),
    )
    return VertexArray(buffer, offset, stride, components, type_, conversion, divisor, bgra)


@given(
    st.lists(st.tuples(vertex_arrays(), st.none() | vertex_arrays()), min_size=4, max_size=4), seeds
)
def test_backends_agree_on_any_vertex_format(inputs, seed):
    noise = Noise(seed)
    for size, arrays in zip((0, 1, 2, 4), inputs, strict=True):
        values, indices = noise.integers(5, 100, 64), None
        if size:
            data = b"???" + values.astype(f"<u{size}").tobytes()
            indices = Indices(Buffer(data), 3, size, int(values.min()), int(values.max()))
        first = -5 if size == 2 else 3
        geometry = Geometry(Topology.POINTS, VertexInput(arrays), first, 64, 5, indices)
        words = shade_vertices(
            command(attribute_probe(), geometry, constants=noise.words(8).tobytes())
        )
        assert (words[..., 8] == first + (values if size else np.arange(64))).all()
        assert (words[..., 9] == np.arange(5)[:, None]).all()


def test_a_write_to_a_buffer_is_seen_only_by_later_draws():
    target = float_target(2, 1)
    geometry = points([(-0.5, 0)], [(1, 2, 3, 4)], [(1, 1, 0)])
    position, color, _ = (array.buffer for array in geometry.input.arrays)
    point = command(raster_probe(), geometry, target)
    writes = [WriteBuffer(position, 0, struct.pack("<f", 0.5)), WriteBuffer(color, 7, b"\xc0")]
    image = execute([point, *writes, point], target)["color 0"].view(np.float32)
    assert image.tolist() == [[[1, 2, 3, 4], [1, -2, 3, 4]]]


@pytest.mark.parametrize("type_", [type_.name for type_ in T if type_ not in FLOATS])
def test_normalised_colours_are_like_mesas(type_):
    def drawing(gl):
        use_program(gl)
        noise = Noise(type_)
        attribute(gl, 0, noise.triangles("ordinary", 10))
        upload(gl, gl.GL_ARRAY_BUFFER, noise.bytes(30 * 20 + 4))
        gl.glVertexAttribPointer(1, 4, enum(gl, type_), gl.GL_TRUE, 20, ctypes.c_void_p(4))
        gl.glEnableVertexAttribArray(1)
        gl.glDrawArrays(gl.GL_TRIANGLES, 3, 27)

    assert_like_mesa(drawing)


def test_an_instanced_attribute_advances_by_its_divisor():
    def drawing(gl):
        vertex = """#version 330
            layout(location = 0) in vec4 position;
            layout(location = 1) in vec4 attribute1;
            out vec4 value;
            void main() {
                gl_Position = position + vec4(gl_InstanceID / 16.0, 0, 0, 0);
                value = vec4(attribute1.x, gl_VertexID, 0, 255) / 255.0;
            }"""
        use_program(gl, vertex)
        attribute(gl, 0, window([(9, 9), (9, 9), (0.5, 0.5)]))
        attribute(gl, 1, [[10], [20], [30]])
        gl.glVertexAttribDivisor(1, 2)
        gl.glDrawArraysInstanced(gl.GL_POINTS, 2, 1, 5)

    row = assert_like_mesa(drawing).color[0, :6, :2]
    assert row.tolist() == [[10, 2], [10, 2], [20, 2], [20, 2], [30, 2], [0, 0]]


def test_an_attribute_without_an_array_is_its_current_value():
    frame = render(lambda gl: draw(gl, FULL_SCREEN, (0.2, 0.4, 0.6, 0.8)))
    assert (frame.color == [51, 102, 153, 204]).all()
