from itertools import product

import numpy as np
import pytest

from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import DynamicState, RasterState, Rect
from tests.support import fuzz, strategies
from tests.support.commands import command, execute, float_target, geometry
from tests.support.drawing import FULL_SCREEN, draw, enum, rectangle, window
from tests.support.harness import DEPTH_MAX, assert_like_mesa, render
from tests.support.noise import Noise
from tests.support.probes import raster_probe


@pytest.mark.parametrize(
    ("front", "cull", "left"),
    [
        *[("CCW", "BACK", {0}), ("CCW", "FRONT", {1}), ("CW", "BACK", {1}), ("CW", "FRONT", {0})],
        ("CCW", "FRONT_AND_BACK", set()),
    ],
)
def test_culling_goes_by_winding_and_spares_points_and_lines(front, cull, left):
    def drawing(gl):
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glFrontFace(enum(gl, front))
        gl.glCullFace(enum(gl, cull))
        draw(gl, window(rectangle(0, 0, 1, 1) + rectangle(1, 0, 2, 1)[::-1]))
        draw(gl, window([(2.5, 0.5)]), mode="POINTS")
        draw(gl, window([(3.5, 0.5), (4.5, 0.5)]), mode="LINES")

    assert assert_like_mesa(drawing).drawn == {(x, 0) for x in {*left, 2, 3}}


def test_triangles_that_pass_behind_the_eye_face_the_way_that_mesas_do():
    def drawing(gl):
        gl.glEnable(gl.GL_CULL_FACE)
        draw(
            gl, Noise(5).triangles("behind the eye", 30), np.repeat(Noise(6).colors(30), 3, axis=0)
        )

    assert_like_mesa(drawing, outliers=3)


@pytest.mark.parametrize(("factor", "units"), [*product([0, 2, -1.5], [0, 1000, -1000])])
def test_polygon_offset_is_like_mesas(factor, units):
    def drawing(gl):
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_POLYGON_OFFSET_FILL)
        gl.glPolygonOffset(factor, units)
        draw(gl, [(x, y, x / 4 + y / 8, 1) for x, y in FULL_SCREEN])

    # z changes by 1/128 a pixel along x. The size of a unit is the implementation's choice.
    frame = assert_like_mesa(drawing, depth=16 + abs(units))
    plain = 0.5 + (3 / 16) * (1 / 32)
    assert frame.depth[16, 16] == pytest.approx(
        (plain + factor / 128) * DEPTH_MAX + 2 * units, abs=2
    )


@pytest.mark.parametrize("z", [-0.99, -0.3, 0, 0.37, 0.99])
def test_one_unit_of_offset_wins_against_the_same_plane(z):
    def drawing(gl):
        plane = [(x, y, z + x / 128, 1) for x, y in FULL_SCREEN]
        gl.glEnable(gl.GL_DEPTH_TEST)
        draw(gl, plane, (1, 0, 0, 1))
        gl.glEnable(gl.GL_POLYGON_OFFSET_FILL)
        gl.glPolygonOffset(0, -1)
        draw(gl, plane, (0, 1, 0, 1))

    assert (render(drawing).color == [0, 255, 0, 255]).all()


@pytest.mark.parametrize(("mode", "offset"), [*product(["FILL", "LINE", "POINT"], repeat=2)])
def test_each_polygon_mode_has_its_own_offset_switch(mode, offset):
    def drawing(gl):
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glPolygonMode(gl.GL_FRONT_AND_BACK, enum(gl, mode))
        gl.glEnable(enum(gl, f"POLYGON_OFFSET_{offset}"))
        gl.glPolygonOffset(0, -1000)
        draw(gl, window([(2.5, 2.5), (20.5, 4.5), (9.5, 22.5)]))

    assert (render(drawing).depth.min() < DEPTH_MAX // 2 - 500) == (mode == offset)


@pytest.mark.parametrize("kind", ["behind the eye", "huge", "sliver"])
def test_backends_agree_on_the_offset_of_each_triangle(kind):
    target, positions = float_target(256, 256, colors=4), Noise(kind).triangles(kind, 64)
    commands = [
        command(
            raster_probe(),
            geometry(Topology.TRIANGLES, corners, corners, corners),
            target,
            raster=RasterState.of(offset_fill=True),
            dynamic=DynamicState(Rect(i % 8 * 32, i // 8 * 32, 32, 32), offset_factor=0.7),
        )
        for i, corners in enumerate(positions.reshape(-1, 3, 4))
    ]
    assert execute(commands, target)["color 3"].any()


@fuzz.given_frames(geometry={"topologies": strategies.TRIANGLES}, raster=strategies.raster_states)
def test_backends_agree_on_any_culling_offset_and_polygon_mode(frame):
    fuzz.assert_backends_agree(frame)
