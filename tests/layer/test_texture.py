import numpy as np
import pytest
from PIL import ExifTags, Image

import glsim
from glsim import Texture
from tests.layer import props
from tests.support import harness

PIXELS = np.random.default_rng(1).integers(0, 256, (4, 4, 4), np.uint8)
OPAQUE = np.full((4, 4, 1), 255, np.uint8)


def shown(context, source, **options):
    props.mapped_screen().render(props.textured(Texture(source, filter="nearest", **options)))
    return context.color()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (PIXELS, PIXELS),
        (PIXELS[::-1, ::-1], PIXELS[::-1, ::-1]),
        (PIXELS[..., :3], np.dstack([PIXELS[..., :3], OPAQUE])),
        (PIXELS[..., :2], PIXELS[..., [0, 0, 0, 1]]),
        (PIXELS[..., 0], np.dstack([PIXELS[..., [0, 0, 0]], OPAQUE])),
        (PIXELS / 255, PIXELS),
        (PIXELS[..., :3].astype(np.uint16) * 257, np.dstack([PIXELS[..., :3], OPAQUE])),
        (Image.fromarray(PIXELS), PIXELS),
        (
            Image.fromarray(PIXELS[..., 0].astype(np.uint16) * 257),
            np.dstack([PIXELS[..., [0, 0, 0]], OPAQUE]),
        ),
    ],
)
def test_a_picture_is_drawn_the_way_up_that_it_is_read(context, source, expected):
    np.testing.assert_array_equal(shown(context, source), expected)


def test_a_file_is_read_as_an_image_viewer_shows_it(context, tmp_path):
    path, exif = tmp_path / "café au lait.PNG", Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # turned a quarter to the right for display
    Image.fromarray(np.rot90(PIXELS)).save(path, exif=exif)
    for source in (path, str(path)):
        np.testing.assert_array_equal(shown(context, source), PIXELS)


def test_a_texture_is_a_copy(context):
    pixels = PIXELS.copy()
    shader = props.textured(Texture(pixels, filter="nearest"))
    pixels[:] = 0
    props.mapped_screen().render(shader)
    np.testing.assert_array_equal(context.color(), PIXELS)


@pytest.mark.parametrize("size", [(3, 5), (32, 32)])
def test_filters_mipmaps_and_wrapping_are_those_of_the_gl_calls(size):
    pixels = np.random.default_rng(2).integers(0, 256, (12, 20, 4), np.uint8)

    def by_texture(gl):
        texture = Texture(pixels, wrap=("repeat", "clamp_to_edge"))
        props.mapped_screen().render(props.textured(texture))

    def by_unit(gl):
        target = gl.GL_TEXTURE_2D
        gl.glActiveTexture(gl.GL_TEXTURE3)
        gl.glBindTexture(target, gl.glGenTextures(1))
        rgba, rows = gl.GL_RGBA, pixels[::-1]
        gl.glTexImage2D(target, 0, rgba, 20, 12, 0, rgba, gl.GL_UNSIGNED_BYTE, rows)
        gl.glGenerateMipmap(target)
        gl.glTexParameteri(target, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_LINEAR)
        gl.glTexParameteri(target, gl.GL_TEXTURE_WRAP_T, gl.GL_CLAMP_TO_EDGE)
        props.mapped_screen().render(props.textured(3))

    props.assert_same(harness.render(by_texture, size), harness.render(by_unit, size))


def test_samplers_keep_their_textures_under_fixed_functions_alpha_test():
    with glsim.Context(4, 4, backend="reference") as context:
        glsim.gl.glEnable(glsim.gl.GL_ALPHA_TEST)
        glsim.gl.glAlphaFunc(glsim.gl.GL_GREATER, 0.5)
        np.testing.assert_array_equal(shown(context, PIXELS), PIXELS * (PIXELS[..., 3:] > 127))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (np.zeros((2, 2), np.int64), "holds int64"),
        (np.zeros((2, 2, 5), np.uint8), r"shape \(2, 2, 5\)"),
        (np.zeros((0, 2), np.uint8), "is 2×0"),
        (np.zeros((1, 16385), np.uint8), "is 16385×1"),
        (Image.new("L", (16385, 1)), "more than 16384 pixels"),
        ([[0]], "not list"),
        (__file__, "test_texture.py' is not an image"),
    ],
)
def test_a_bad_source_is_refused(source, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Texture(source)
