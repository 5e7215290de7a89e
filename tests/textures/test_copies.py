import numpy as np
import pytest

import glsim
from tests.support import harness
from tests.support.drawing import enum
from tests.support.mesa import mesa_context
from tests.textures.helpers import bind, define, error_of, fetch, noise

PICTURE = noise(8, 8)


@pytest.fixture(params=["glsim", "mesa"])
def painted(request):
    """Both backends, and then Mesa, with `PICTURE` in the framebuffer."""
    with (harness.glsim_context if request.param == "glsim" else mesa_context)(8, 8) as gl:
        gl.glEnable(gl.GL_SCISSOR_TEST)
        for y, x in np.ndindex(8, 8):
            gl.glScissor(x, y, 1, 1)
            gl.glClearColor(*(PICTURE[0, y, x] / 255).tolist())
            gl.glClearDepth((8 * y + x) / 64)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        yield gl


def test_a_copy_defines_an_image_that_later_drawing_leaves_alone(painted):
    gl = painted
    gl.glCopyTexImage1D(gl.GL_TEXTURE_1D, 0, gl.GL_RGBA, 1, 5, 4, 0)
    gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, 2, 1, 5, 3, 0)
    gl.glCopyTexImage2D(gl.GL_TEXTURE_1D_ARRAY, 0, gl.GL_RGBA, 0, 0, 2, 3, 0)
    gl.glDisable(gl.GL_SCISSOR_TEST)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    assert np.array_equal(fetch(gl, "1D"), PICTURE[:, 5:6, 1:5])
    assert np.array_equal(fetch(gl, "2D"), PICTURE[:, 1:4, 2:7])
    assert np.array_equal(fetch(gl, "1D_ARRAY"), PICTURE[:, :3, :2])


def test_a_copy_changes_only_its_region(painted):
    gl, line, plane, volume = painted, noise(4, seed=1), noise(4, 4, seed=2), noise(4, 4, 3, seed=3)
    for name, texels in (("1D", line), ("2D", plane), ("3D", volume)):
        define(gl, name, texels)
    gl.glCopyTexSubImage1D(gl.GL_TEXTURE_1D, 0, 1, 3, 4, 2)
    gl.glCopyTexSubImage2D(gl.GL_TEXTURE_2D, 0, 1, 2, 3, 4, 3, 2)
    gl.glCopyTexSubImage3D(gl.GL_TEXTURE_3D, 0, 1, 2, 1, 3, 4, 3, 2)
    line[0, 0, 1:3] = PICTURE[0, 4, 3:5]
    plane[0, 2:, 1:] = volume[1, 2:, 1:] = PICTURE[0, 4:6, 3:6]
    for name, texels in (("1D", line), ("2D", plane), ("3D", volume)):
        assert np.array_equal(fetch(gl, name), texels)


@pytest.mark.parametrize(
    ("internal", "channels"),
    [("RGB", "rgb1"), ("ALPHA", "000a"), ("LUMINANCE", "r001"), ("RGBA16", "rgba")],
)
def test_a_copy_keeps_the_channels_of_its_format(painted, internal, channels):
    gl = painted
    gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, enum(gl, internal), 3, 2, 1, 1, 0)
    values = dict(zip("rgba01", [*PICTURE[0, 2, 3].tolist(), 0, 255], strict=True))
    assert fetch(gl).ravel().tolist() == [values[channel] for channel in channels]


def test_a_depth_format_copies_the_depth_buffer(painted):
    gl, depths = painted, np.zeros(4, np.float32)
    gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_DEPTH_COMPONENT24, 1, 2, 2, 2, 0)
    gl.glGetTexImage(gl.GL_TEXTURE_2D, 0, gl.GL_DEPTH_COMPONENT, gl.GL_FLOAT, depths)
    assert np.allclose(depths * 64, [17, 18, 25, 26], atol=1e-4)


@pytest.mark.parametrize("painted", ["glsim"], indirect=True)  # Mesa 22 copies the wrong rows here
def test_a_copy_goes_through_the_pixel_transfer(painted):
    gl = painted
    gl.glPixelTransferf(gl.GL_GREEN_BIAS, 1)
    gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, 0, 0, 2, 2, 0)
    gl.glPixelTransferf(gl.GL_GREEN_BIAS, 0)
    assert np.array_equal(fetch(gl), np.maximum(PICTURE[:, :2, :2], [0, 255, 0, 0]))


def test_a_copy_from_partly_outside_keeps_its_place(painted):
    gl = painted
    gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, -2, 6, 4, 4, 0)
    assert np.array_equal(fetch(gl)[:, :2, 2:], PICTURE[:, 6:, :2])


def test_a_copy_is_checked_like_an_upload(gl):
    bind(gl)
    target, copy = gl.GL_TEXTURE_2D, gl.glCopyTexImage2D
    assert error_of(gl, copy, gl.GL_PROXY_TEXTURE_2D, 0, gl.GL_RGB, 0, 0, 2, 2, 0) == "ENUM"
    assert error_of(gl, copy, target, 0, 3, 0, 0, 2, 2, 0) == "ENUM"
    assert error_of(gl, copy, target, 0, gl.GL_RGB, 0, 0, -2, 2, 0) == "VALUE"
    copy(target, 0, gl.GL_RGB, 0, 0, 2, 2, 0)
    with pytest.raises(glsim.GLError, match=r"spans 1\.\.3 in y"):
        gl.glCopyTexSubImage2D(target, 0, 0, 1, 0, 0, 2, 2)


def test_a_plain_copy_does_not_wait_for_the_queue(recorder):
    gl = glsim.gl
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGB, 0, 0, 8, 8, 0)
    gl.glCopyTexSubImage2D(gl.GL_TEXTURE_2D, 0, 1, 1, 0, 0, 2, 2)
    assert recorder.batches == []
