import numpy as np
import pytest

from tests.textures.helpers import (
    FACES,
    bind,
    define,
    error_of,
    fetch,
    level_size,
    noise,
    target_of,
    write,
)


def halved(texels, axes):
    means = texels.astype(float)
    for axis in axes:
        pairs = np.moveaxis(means, axis, 0)
        means = np.moveaxis((pairs[::2] + pairs[1::2]) / 2, 0, axis)
    return np.floor(means + 0.5)


@pytest.mark.parametrize(
    ("name", "size", "axes"),
    [
        ("1D", (4,), [2]),
        ("3D", (4, 4, 4), [0, 1, 2]),
        ("1D_ARRAY", (4, 3), [2]),
        ("2D_ARRAY", (4, 4, 3), [1, 2]),
    ],
)
def test_mipmaps_shrink_every_axis_but_the_layers(gl, name, size, axes):
    texels = noise(*size)
    define(gl, name, texels)
    gl.glGenerateMipmap(target_of(gl, name))
    for level in (1, 2):
        texels = halved(texels, axes)
        assert np.array_equal(fetch(gl, name, level), texels)
    assert level_size(gl, target_of(gl, name), 3) == (0, 0, 0)


def test_a_cube_gets_mipmaps_only_once_it_has_six_like_faces(either):
    gl = either
    bind(gl, "CUBE_MAP")
    for number, face in enumerate(FACES):
        assert error_of(gl, gl.glGenerateMipmap, gl.GL_TEXTURE_CUBE_MAP) == "OPERATION"
        define(gl, face, np.full((1, 2, 2, 4), number * 40, np.uint8))
    gl.glGenerateMipmap(gl.GL_TEXTURE_CUBE_MAP)
    assert [fetch(gl, face, 1).max() for face in FACES] == [0, 40, 80, 120, 160, 200]


def test_a_border_is_filtered_along_its_own_length(gl):
    texels = noise(4, 4)
    define(gl, "2D", texels, border=1)
    gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    spans = (slice(0, 1), slice(1, 3), slice(3, 4))
    means = [[texels[0, y, x].mean(axis=(0, 1)) for x in spans] for y in spans]
    assert np.array_equal(fetch(gl, "2D", 1)[0], np.floor(np.array(means) + 0.5))
    assert level_size(gl, gl.GL_TEXTURE_2D, 2) == (0, 0, 0)


def test_generate_mipmap_follows_every_change_of_the_base_level(either):
    gl = either

    def flat(value, side):
        return np.full((1, side, side, 4), value, np.uint8)

    bind(gl, base_level=1, max_level=2)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_GENERATE_MIPMAP, gl.GL_TRUE)
    define(gl, "2D", flat(10, 8))
    assert level_size(gl, gl.GL_TEXTURE_2D, 1) == (0, 0, 0)
    define(gl, "2D", flat(20, 4), level=1)
    assert np.array_equal(fetch(gl, level=2), flat(20, 2))
    assert level_size(gl, gl.GL_TEXTURE_2D, 3) == (0, 0, 0)
    write(gl, "2D", (0, 0), flat(30, 4), level=1)
    assert np.array_equal(fetch(gl, level=2), flat(30, 2))
    gl.glClearColor(0.2, 0.2, 0.2, 0.2)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    gl.glCopyTexSubImage2D(gl.GL_TEXTURE_2D, 1, 0, 0, 0, 0, 4, 4)
    assert np.array_equal(fetch(gl, level=2), flat(51, 2))
