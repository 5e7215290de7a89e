import numpy as np
import pytest
from hypothesis import given

from glsim.pipeline import srgb
from glsim.pipeline.commands import CopyImage
from glsim.pipeline.state import BlendState
from glsim.pipeline.storage import Image, Layout, Target
from tests.support import strategies
from tests.support.commands import command, execute, points
from tests.support.noise import Noise
from tests.support.probes import copying_probe

FLOATS = (Layout.SRGB8, Layout.FLOAT16, Layout.FLOAT11_11_10, Layout.UNORM16, Layout.UNORM10_2)
INTEGERS = (Layout.INT8, Layout.INT16, Layout.UINT8, Layout.UINT16, Layout.UINT10_2, Layout.INT32)


def written(layouts, values, blend=None, noise=None):
    """The texels, by layout, once each row of words is drawn to a pixel of its own."""
    count = len(values)

    def image(layout):
        initial = noise and strategies.texels(noise, layout, 1, 1, count)
        return Image(layout, count, initial=initial)

    target = Target(count, 1, tuple(map(image, layouts)))
    positions = np.c_[(2 * np.arange(count) + 1) / count - 1, np.zeros(count)]
    draw = command(copying_probe(), points(positions, values), target, blend=blend)
    images = execute([draw], target)
    return {layout: images[f"color {i}"][0] for i, layout in enumerate(layouts)}


def test_float_colours_are_rounded_to_their_formats():
    values = np.array([[0.5, 1 + 2**-11, 70000, 0.4], [-1, 2**-24, 1 + 3 * 2**-6, 2]], np.float32)
    texels = written(FLOATS, values, BlendState.of(srgb=True))
    assert texels[Layout.SRGB8].view(np.uint8).tolist() == [[188, 255, 255, 102], [0, 0, 255, 255]]
    floats = {layout: words.view(np.float32) for layout, words in texels.items()}
    assert floats[Layout.FLOAT16][:, :3].tolist() == [[0.5, 1, np.inf], [-1, 2**-24, 1 + 3 * 2**-6]]
    assert floats[Layout.FLOAT11_11_10][:, :3].tolist() == [[0.5, 1, 64512], [0, 0, 1 + 2**-4]]
    assert floats[Layout.UNORM16][0, 0] == np.float32(32768 / 65535)
    assert floats[Layout.UNORM10_2][0, 3] == np.float32(1 / 3)


def test_the_srgb_tables_do_not_depend_on_how_a_power_is_rounded():
    values = np.array([srgb.linear(half_steps / 2) for half_steps in range(511)])
    lower, higher = ((values * scale).astype(np.float32) for scale in (1 - 1e-12, 1 + 1e-12))
    assert np.array_equal(lower, higher)


def test_integer_colours_are_clamped_to_their_formats():
    texels = written(INTEGERS, np.array([[-200, 70000, 5, 4]], np.int32))
    assert [words.view(np.int32)[0].tolist() for words in texels.values()] == [
        [-128, 127, 5, 4],
        [-200, 32767, 5, 4],
        [255, 255, 5, 4],
        [65535, 65535, 5, 4],
        [1023, 1023, 5, 3],
        [-200, 70000, 5, 4],
    ]


@pytest.mark.parametrize("layouts", [FLOATS, INTEGERS], ids=["floats", "integers"])
@given(seed=strategies.seeds, blend=strategies.blend_states)
def test_backends_agree_on_any_colour_in_any_format(layouts, seed, blend):
    noise = Noise(seed)
    scaled = np.ldexp(noise.uniform(-1, 2, 256, 4), noise.integers(-26, 18, 256, 4))
    floats = noise.spoiled(np.concatenate([scaled, noise.uniform(0, 1, 256, 4)]), one_in=16)
    ties = floats.view(np.uint32) & noise.choice([~0, ~0, ~0xFFF, ~0xFFFF], 512, 4).astype(
        np.uint32
    )
    integers = noise.words(512, 4).view(np.int32) >> noise.integers(0, 32, 512, 4).astype(np.int32)
    written(layouts, ties if layouts is FLOATS else integers, blend, noise)


def test_layers_are_copied_between_images():
    source = Image(Layout.UNORM8, 2, 1, 3, np.arange(6, dtype=np.uint32).reshape(3, 1, 2, 1))
    middle, last = Image(Layout.UNORM8, 2, 1, 4), Image(Layout.UNORM8, 2)
    copies = [CopyImage(source, 1, middle, 2, 2), CopyImage(middle, 3, last, 0)]
    assert execute(copies, Target(2, 1, (last,)))["color 0"].ravel().tolist() == [4, 5]
