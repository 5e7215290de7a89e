import numpy as np
import pytest

from glsim.pipeline.geometry import Topology
from tests.support.commands import command, execute, float_target, geometry
from tests.support.drawing import VERTEX, draw, fragment, use_program, window
from tests.support.harness import assert_like_mesa, render
from tests.support.noise import Noise
from tests.support.probes import raster_probe


@pytest.mark.parametrize("qualifier", ["smooth", "noperspective", "flat"])
def test_varyings_are_like_mesas(qualifier):
    def drawing(gl):
        source = fragment("color = value;").replace("in vec4", f"{qualifier} in vec4")
        use_program(gl, VERTEX.replace("out vec4", f"{qualifier} out vec4"), source)
        draw(gl, Noise(7).triangles("ordinary", 12), Noise(8).colors(36))

    assert_like_mesa(drawing)


def test_frag_coord_is_like_mesas():
    def drawing(gl):
        use_program(gl, fragment=fragment("color = gl_FragCoord / vec4(32, 32, 1, 2);"))
        draw(gl, Noise(9).triangles("ordinary", 12))

    assert_like_mesa(drawing)


@pytest.mark.parametrize(
    "z", [[0, 0.5, -0.5], [0, 3, -0.5], [-2, 3, 0]], ids=["unclipped", "cut once", "cut twice"]
)
def test_varyings_follow_the_specifications_formulas(z):
    pixels, w, values = np.array([(1, 2), (31, 5), (9, 30)]), np.array([1, 4, 2]), [3, -5, 11]
    target = float_target(32, 32, colors=4)
    colors = np.repeat(np.c_[values], 4, axis=1).astype(float)
    triangle = geometry(Topology.TRIANGLES, window(pixels, z, w), colors, np.ones((3, 3)))
    images = execute([command(raster_probe(), triangle, target)], target)
    y, x = np.nonzero(images["color 1"].any(axis=-1))
    smooth, noperspective, flat, inverse_w = images["color 1"].view(np.float32)[y, x].T

    weights = np.linalg.solve([*pixels.T, [1, 1, 1]], [x + 0.5, y + 0.5, np.ones(len(x))]).T
    close = 1e-5 if max(z) < 1 else 5e-3  # A cut's new vertices are snapped.
    assert len(x) > 100
    assert inverse_w == pytest.approx(weights @ (1 / w), abs=close)
    assert smooth == pytest.approx(weights @ (values / w) / (weights @ (1 / w)), abs=close)
    assert noperspective == pytest.approx(weights @ values, abs=close)
    assert (flat == 11).all()
    depth = images["color 3"].view(np.float32)[y, x, 2]
    assert depth == pytest.approx((weights @ z + 1) / 2, abs=close)


@pytest.mark.parametrize("kind", ["ordinary", "sliver", "huge", "behind the eye"])
def test_a_varying_that_is_equal_at_the_corners_is_exact_everywhere(kind):
    target, value = float_target(32, 32), np.float32(0.1)
    positions = Noise(kind).triangles(kind, 200)
    triangles = geometry(Topology.TRIANGLES, positions, np.full((600, 4), value), np.ones((600, 3)))
    image = execute([command(raster_probe(), triangles, target)], target)["color 0"]
    assert set(np.unique(image.view(np.float32))) - {0} == {value}


def test_depth_is_the_same_for_any_program_and_raster_path():
    def drawing(gl):
        noise = Noise(10)
        positions = np.concatenate([noise.triangles(k, 20) for k in ("ordinary", "behind the eye")])
        gl.glEnable(gl.GL_DEPTH_TEST)
        draw(gl, positions, (1, 0, 0, 1))
        use_program(gl, fragment=fragment("if (value.x > 0.5) discard; color = value;"))
        gl.glDepthFunc(gl.GL_EQUAL)
        draw(gl, positions, (0, 1, 0, 1))

    frame = render(drawing)
    assert frame.color[..., 1].any()
    assert not frame.color[..., 0].any()
