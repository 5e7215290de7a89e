import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glsim.glsl.program import TextureTarget
from glsim.pipeline.state import Compare
from glsim.pipeline.storage import Image, Layout
from glsim.pipeline.texture import Filter, Sampler, Swizzle, TextureBinding, Wrap
from tests.support import drawing, harness
from tests.support.commands import command, points, shade_vertices
from tests.support.drawing import FULL_SCREEN, TEXTURED, draw, fragment, texture, use_program
from tests.support.harness import assert_like_mesa
from tests.support.noise import Noise
from tests.support.probes import DIMENSIONS, sampling_probe
from tests.support.strategies import of, seeds, texels

T = TextureTarget
LINEAR = Sampler(Filter.LINEAR, Filter.LINEAR, Filter.LINEAR)
MIPMAP_FILTERS = [f"{a}_MIPMAP_{b}" for a in ("NEAREST", "LINEAR") for b in ("NEAREST", "LINEAR")]


def grey(values):
    return np.repeat(np.asarray(values)[..., None], 4, axis=-1)


def graded_levels():
    """Five levels, each one shade."""
    return [grey(np.full((16 >> level, 16 >> level), 10 + 60 * level)) for level in range(5)]


@pytest.mark.parametrize(
    ("wrap", "expected"),
    [
        *[("CLAMP_TO_EDGE", 200), ("REPEAT", 150), ("CLAMP", 100)],
        *[("MIRRORED_REPEAT", 200), ("CLAMP_TO_BORDER", 100)],
    ],
)
def test_what_a_linear_filter_reads_beyond_the_edge(wrap, expected):
    def drawing(gl):
        use_program(gl, fragment=TEXTURED)
        texture(gl, grey([[200, 100]]), mag_filter="LINEAR", min_filter="LINEAR", wrap_s=wrap)
        draw(gl, FULL_SCREEN, (0, 0.5, 0, 0))

    assert (assert_like_mesa(drawing, (8, 8)).color == expected).all()


@pytest.mark.parametrize("filter_", ["NEAREST", "LINEAR"])
@pytest.mark.parametrize("wrap", [wrap.name for wrap in Wrap])
def test_wrapping_is_like_mesas(wrap, filter_):
    def drawing(gl):
        use_program(gl, fragment=TEXTURED)
        filters = {"min_filter": filter_, "mag_filter": filter_}
        border = (0.2, 0.4, 1, 0.6)
        texture(
            gl, Noise(18).bytes(3, 5, 4), wrap_s=wrap, wrap_t=wrap, border_color=border, **filters
        )
        draw(gl, FULL_SCREEN, np.multiply(FULL_SCREEN, 2) + 0.51)

    assert_like_mesa(drawing, color=2)  # Mesa's filter weights have 8 bits.


@pytest.mark.parametrize("filter_", MIPMAP_FILTERS)
@pytest.mark.parametrize("lod", [-1, 0.3, 0.7, 2, 3.25, 9])
def test_mipmap_filters_pick_levels_by_the_footprint(lod, filter_):
    def drawing(gl):
        use_program(gl, fragment=TEXTURED)
        texture(gl, *graded_levels(), min_filter=filter_)
        draw(gl, FULL_SCREEN, np.multiply(FULL_SCREEN, (2**lod, 0.25)))

    level = np.clip(lod if filter_.endswith("LINEAR") else round(lod), 0, 4)
    # Mesa's logarithm is within 0.05 of the true one, which is three shades here.
    assert np.abs(assert_like_mesa(drawing, color=4).color - (10 + 60 * level)).max() < 1


@pytest.mark.parametrize(
    ("parameters", "level"),
    [
        *[({"lod_bias": 1}, 3), ({"min_lod": 3}, 3), ({"max_lod": 1}, 1), ({"max_level": 1}, 1)],
        ({"base_level": 1, "max_lod": 0}, 1),
    ],
)
def test_parameters_move_and_limit_the_level(parameters, level):
    def drawing(gl):
        use_program(gl, fragment=TEXTURED)
        texture(gl, *graded_levels(), min_filter="NEAREST_MIPMAP_NEAREST", **parameters)
        draw(gl, FULL_SCREEN, np.multiply(FULL_SCREEN, 4))

    assert (assert_like_mesa(drawing).color == 10 + 60 * level).all()


def test_a_floor_in_perspective_is_like_mesas():
    def drawing(gl):
        use_program(gl, fragment=TEXTURED)
        levels = [level // 4 + Noise(19).bytes(*level.shape) // 8 for level in graded_levels()]
        texture(gl, *levels, min_filter="LINEAR_MIPMAP_LINEAR", mag_filter="LINEAR")
        floor = [(-1, -1, 0, 1), (1, -1, 0, 1), (-3, 3, 0, 4), (3, 3, 0, 4)]
        draw(gl, floor, [(0, 0), (1, 0), (0, 4), (3, 4)], "TRIANGLE_STRIP")

    assert_like_mesa(drawing, (64, 64), color=6)  # Mesa has one level of detail for a whole quad.


def test_a_dependent_read_takes_its_level_from_what_its_neighbours_read():
    def drawing(gl):
        body = "color = texture(image, texture(places, value.xy).xy * (255.0 / 16.0));"
        program = use_program(gl, fragment=fragment(body, "uniform sampler2D image, places;"))
        texture(gl, *graded_levels(), min_filter="NEAREST_MIPMAP_NEAREST")
        gl.glActiveTexture(gl.GL_TEXTURE1)
        gl.glUniform1i(gl.glGetUniformLocation(program, "places"), 1)
        texture(gl, grey([[0, 0, 0, 4, 9, 1, 7, 23]]) * [1, 0, 0, 0])
        draw(gl, FULL_SCREEN, np.add(FULL_SCREEN, 1) / 2)

    row = assert_like_mesa(drawing, (8, 2)).color[0, :, 0]
    assert row.tolist() == [10 + 60 * level for level in (0, 0, 2, 2, 3, 3, 4, 4)]


def image(values):
    """A float image, shaped (depth, height, width) or less, with each value in every channel."""
    words = grey(np.array(values, np.float32, ndmin=3)).view(np.uint32)
    return Image(Layout.FLOAT32, *words.shape[2::-1], initial=words)


def probe(target, binding, at=(0,), dx=(0,), dy=(0,), texel=(0,)):
    """The results of `sampling_probe`, as floats: at a level, by gradients, size and fetch."""
    inputs = [np.array(rows, ndmin=2) for rows in (at, dx, dy, texel)]
    count, program = (
        max(map(len, inputs)),
        sampling_probe(target, binding.sampler.compare is not None),
    )
    inputs = [np.pad(rows, [(0, 0), (0, 4 - rows.shape[1])]) for rows in inputs]
    kinds = (np.float32, np.float32, np.float32, np.int32)
    inputs = [
        np.broadcast_to(x, (count, 4)).astype(kind) for x, kind in zip(inputs, kinds, strict=True)
    ]
    words = shade_vertices(command(program, points(*inputs), textures=(binding,)))[0]
    floats = words.view(np.float32)
    return floats[:, :4], floats[:, 4:8], words[:, 8:11], floats[:, 11:]


def test_the_level_of_detail_is_near_the_true_logarithm():
    levels = tuple((image(np.full((64 >> level, 64 >> level), level)),) for level in range(7))
    dx, dy = Noise(20).uniform(-0.7, 0.7, 2, 500, 2) * np.geomspace(0.01, 1, 500)[:, None]
    rho = 64 * np.maximum(np.hypot(*dx.T), np.hypot(*dy.T))
    found = probe(T.TEXTURE_2D, TextureBinding(levels, LINEAR), dx=dx, dy=dy)[1][:, 0]
    assert found == pytest.approx(np.clip(np.log2(rho), 0, 6), abs=0.004)


def test_a_3d_filter_is_linear_along_each_axis():
    z, y, x = np.mgrid[:4, :2, :8]
    at = Noise(21).uniform(0.25, 0.75, 50, 3)
    found = probe(T.TEXTURE_3D, TextureBinding(((image(x + 10 * y + 100 * z),),), LINEAR), at)[1]
    assert found[:, 0] == pytest.approx((at * [8, 2, 4] - 0.5) @ [1, 10, 100], abs=1e-3)


def test_each_face_of_a_cube_is_turned_as_the_specification_says():
    faces = tuple(image(np.add([[0, 1], [2, 3]], 10 * face)) for face in range(6))
    # These have sc = 0.5 and tc = −0.5, and then sc = −0.5 and tc = −0.5.
    first = [(2, 1, -1), (-2, 1, 1), (1, 2, -1), (1, -2, 1), (1, 1, 2), (-1, 1, -2)]
    second = [(2, 1, 1), (-2, 1, -1), (-1, 2, -1), (-1, -2, 1), (-1, 1, 2), (1, 1, -2)]
    found = probe(T.CUBE, TextureBinding((faces,), Sampler()), first + second)[1][:, 0]
    assert found.tolist() == [*range(1, 60, 10), *range(0, 60, 10)]


def test_an_arrays_layer_is_rounded_and_clamped_but_never_filtered():
    binding = TextureBinding(((image([[[0]], [[10]], [[20]]]),),), LINEAR)
    at = [(0.5, 0.5, layer) for layer in (-4, 0.4, 0.6, 1.9, 7, math.nan)]
    assert probe(T.ARRAY_2D, binding, at)[1][:, 0].tolist() == [0, 0, 10, 20, 20, 0]


def test_a_rectangles_coordinates_and_gradients_are_in_texels():
    sampler = Sampler(mag_filter=Filter.LINEAR, wrap=(Wrap.CLAMP_TO_EDGE,) * 3)
    binding = TextureBinding(((image([[0, 10, 20, 30]]),),), sampler)
    found = probe(T.RECTANGLE, binding, (2.25, 0.5), dx=[(0.5, 0), (2, 0)])[1]
    assert found[:, 0].tolist() == [17.5, 20]


def test_border_texels_stand_in_for_the_border_colour():
    sampler = LINEAR._replace(wrap=(Wrap.CLAMP,) * 3, border_color=(99, 99, 99, 99))
    binding = TextureBinding(((image([2, 10, 20, 40]),),), sampler, border=1)
    _, filtered, size, _ = probe(T.TEXTURE_1D, binding, [[-3], [0.5], [1]])
    assert filtered[:, 0].tolist() == [6, 15, 30]
    assert size[0].tolist() == [2, 1, 1]


def test_a_shadow_sampler_compares_before_it_filters():
    depths = Image(Layout.DEPTH24, 2, initial=np.uint32([2**22, 3 * 2**22]).reshape(1, 1, 2, 1))
    binding = TextureBinding(((depths,),), LINEAR._replace(compare=Compare.LEQUAL))
    at = [(0.375, 0.5, 0, reference) for reference in (0.1, 0.5, 0.9)]
    assert probe(T.TEXTURE_2D, binding, at)[1][:, 0].tolist() == [1, 0.25, 0]


def test_offsets_and_fetches_count_texels_and_a_fetch_outside_gives_zeros():
    y, x = np.mgrid[:16, :8]
    swizzle = (Swizzle.RED, Swizzle.ZERO, Swizzle.ONE, Swizzle.RED)
    levels = ((image(x + 10 * y),), (image(np.full((8, 4), -1)),))
    binding = TextureBinding(levels, Sampler(swizzle=swizzle))
    texel = [(7, 2, 0, 0), (3, 7, 0, 1), (8, 2, 0, 0), (0, -1, 0, 0), (0, 0, 0, 2)]
    offset, _, size, fetched = probe(T.TEXTURE_2D, binding, (0.01, 0.01), texel=texel)
    assert offset[0].tolist() == [83, 0, 1, 83]
    assert fetched.tolist() == [[27, 0, 1, 27], [-1, 0, 1, -1], *[[0, 0, 0, 0]] * 3]
    assert size[:, :2].tolist() == [[8, 16], [4, 8], [8, 16], [8, 16], [4, 8]]


def test_clamp_applies_after_the_offset():
    y, x = np.mgrid[:16, :8]
    binding = TextureBinding(((image(x + 10 * y),),), Sampler(wrap=(Wrap.CLAMP,) * 3))
    offset, *_ = probe(T.TEXTURE_2D, binding, (-0.2, 1.1))  # (−1.6, 17.6) texels, plus (3, −8)
    assert offset[0, 0] == 91


CHOOSING = """#version 120
uniform sampler2D images[4];
void main() {
    vec2 at = gl_FragCoord.xy / 8.0;
    gl_FragColor = texture2D(images[int(gl_FragCoord.x) / 8], at);
}
"""


def test_each_pixel_may_choose_its_own_sampler_among_those_of_different_kinds():
    colors = [(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)]

    def scene(gl):
        vertex = "#version 120\nattribute vec4 p; void main() { gl_Position = p; }"
        program = drawing.use_program(gl, vertex, CHOOSING)
        gl.glUniform1iv(gl.glGetUniformLocation(program, "images"), 4, [0, 1, 2, 3])
        for unit, color in enumerate(colors):  # The last unit stays empty.
            gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            drawing.texture(gl, [[color]], min_filter="LINEAR" if unit == 1 else "NEAREST")
        drawing.draw(gl)

    row = harness.render(scene).color[5, ::8]
    assert list(map(tuple, row.tolist())) == [*colors, (0, 0, 0, 255)]


@st.composite
def bindings(draw, target, layout, anisotropic):
    noise, axes = Noise(draw(seeds)), 2 if target is T.CUBE else DIMENSIONS[target][1]
    size = [
        draw(of([8, 5, 1, 2, 13])) for _ in range(2 if target is T.CUBE else DIMENSIONS[target][0])
    ]
    size[-1] = size[0] if target is T.CUBE else size[-1]
    plain = target is T.RECTANGLE
    border, count = 0 if plain else draw(of([0, 0, 1])), 1 if plain else draw(of([4, 2, 1]))

    def level(number):
        filtered = [max(side >> number, 1) + 2 * border for side in size[:axes]]
        shape = [*filtered, *size[axes:], 1, 1][:3]
        faces = range(6 if target is T.CUBE else 1)
        return tuple(Image(layout, *shape, texels(noise, layout, *shape[::-1])) for _ in faces)

    filters = st.just(Filter.NEAREST) if layout.holds_integers else of(Filter)
    is_depth = layout in (Layout.DEPTH24, Layout.DEPTH32F)
    sampler = st.builds(
        Sampler,
        mag_filter=filters,
        min_filter=filters,
        mip_filter=filters,
        seamless=st.booleans(),
        anisotropy=of([1, 2, 16] if anisotropic else [1]),
        wrap=st.tuples(*[of(Wrap)] * 3),
        min_lod=of([-1000, 0, 0.5, 1.25]),
        max_lod=of([1000, 1.5, -1]),
        lod_bias=of([0, 0.3, -2]),
        border_color=st.tuples(*[of([0.3, 0, 1, -2])] * 4),
        compare=of(Compare) if is_depth and target is not T.TEXTURE_3D else st.none(),
        swizzle=st.just(tuple(Swizzle)[:4]) | st.tuples(*[of(Swizzle)] * 4),
    )
    levels = tuple(map(level, range(min(count, max(size[:axes]).bit_length()))))
    return TextureBinding(levels, draw(sampler), border)


@pytest.mark.parametrize(
    ("target", "layout"),
    [
        *[(target, Layout.FLOAT32) for target in DIMENSIONS],
        *[(T.TEXTURE_2D, Layout.UNORM8), (T.TEXTURE_2D, Layout.DEPTH24)],
        *[(T.CUBE, Layout.DEPTH24), (T.TEXTURE_3D, Layout.DEPTH24)],
        *[(T.TEXTURE_2D, Layout.SRGB8), (T.ARRAY_2D, Layout.DEPTH32F), (T.CUBE, Layout.UINT8)],
        (T.ARRAY_1D, Layout.INT32),
    ],
    ids=lambda value: value.name,
)
@given(data=st.data())
def test_backends_agree_on_any_texture_and_sampler(target, layout, data):
    anisotropic = layout is Layout.FLOAT32 and target in (T.TEXTURE_2D, T.CUBE, T.ARRAY_1D)
    binding, noise = data.draw(bindings(target, layout, anisotropic)), Noise(data.draw(seeds))
    smooth, on_edges = noise.uniform(-2, 3, 200, 4), noise.integers(-16, 33, 200, 4) / 16
    at = noise.spoiled(np.concatenate([smooth, on_edges]) * (5 if target is T.RECTANGLE else 1), 16)
    dx, dy = noise.spoiled(
        np.ldexp(noise.uniform(-1, 1, 2, 400, 4), noise.integers(-6, 2, 400, 1)), 16
    )
    dx[:, 3], dy[:, 3] = noise.spoiled(noise.integers(-8, 25, 400) / 8), noise.uniform(-1, 1, 400)
    texel = noise.choice([-(2**31), -2, -1, 0, 0, 0, 0, 1, 1, 1, 2, 3, 4, 5, 8, 2**31 - 1], 400, 4)
    probe(target, binding, at, dx, dy, texel)
