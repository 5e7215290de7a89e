import math
from itertools import pairwise

import numpy as np
import pytest

from glsim.pipeline.state import BlendEquation, BlendFactor, BlendState, LogicOp
from glsim.pipeline.storage import Image, Layout, Target
from tests.support import fuzz, strategies
from tests.support.commands import command, execute, float_target, points
from tests.support.drawing import FULL_SCREEN, draw, enum, use_program, window
from tests.support.harness import assert_like_mesa, render
from tests.support.noise import Noise
from tests.support.probes import raster_probe

S, D, C = np.array([(230, 40, 120, 180), (30, 200, 90, 140), (70, 110, 250, 50)]) / 255
FACTORS = {"SRC_COLOR": S, "DST_COLOR": D, "CONSTANT_COLOR": C}
FACTORS |= {"SRC_ALPHA": S[3], "DST_ALPHA": D[3], "CONSTANT_ALPHA": C[3]}
FACTORS |= {f"ONE_MINUS_{name}": 1 - factor for name, factor in FACTORS.items()}
FACTORS |= {"ZERO": 0, "ONE": 1, "SRC_ALPHA_SATURATE": np.array([1 - D[3]] * 3 + [1])}
EQUATIONS = {
    "FUNC_ADD": S * C + D * S[3],
    "FUNC_SUBTRACT": S * C - D * S[3],
    "FUNC_REVERSE_SUBTRACT": D * S[3] - S * C,
    "MIN": np.minimum(S, D),
    "MAX": np.maximum(S, D),
}
# What each makes of a source of 0b1100 and a destination of 0b1010.
LOGIC_OPS = {"CLEAR": 0, "AND": 0b1000, "AND_REVERSE": 0b0100, "COPY": 0b1100}
LOGIC_OPS |= {"AND_INVERTED": 0b0010, "NOOP": 0b1010, "XOR": 0b0110, "OR": 0b1110}
LOGIC_OPS |= {"NOR": 0b0001, "EQUIV": 0b1001, "INVERT": 0b0101, "OR_REVERSE": 0b1101}
LOGIC_OPS |= {"COPY_INVERTED": 0b0011, "OR_INVERTED": 0b1011, "NAND": 0b0111, "SET": 0b1111}


def merged(set_state, source=S):
    """The colour that `source` leaves on top of D."""

    def drawing(gl):
        gl.glClearColor(*D)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glBlendColor(*C)
        gl.glEnable(gl.GL_BLEND)
        set_state(gl)
        draw(gl, FULL_SCREEN, source)

    return assert_like_mesa(drawing, (4, 4)).color[0, 0].tolist()


def stored(color):
    return np.rint(np.clip(color, 0, 1) * 255).tolist()


@pytest.mark.parametrize("name", FACTORS)
def test_each_factor_weighs_the_source_or_the_destination(name):
    def set_state(gl):
        gl.glBlendFuncSeparate(enum(gl, name), gl.GL_ZERO, gl.GL_ONE, enum(gl, name))
        gl.glBlendEquationSeparate(gl.GL_FUNC_ADD, gl.GL_FUNC_SUBTRACT)

    assert merged(set_state) == stored([*(S * FACTORS[name])[:3], (S - D * FACTORS[name])[3]])


@pytest.mark.parametrize(("rgb", "alpha"), [*pairwise([*EQUATIONS, "FUNC_ADD"])])
def test_colour_and_alpha_have_their_own_equations(rgb, alpha):
    def set_state(gl):
        gl.glBlendFunc(gl.GL_CONSTANT_COLOR, gl.GL_SRC_ALPHA)
        gl.glBlendEquationSeparate(enum(gl, rgb), enum(gl, alpha))

    assert merged(set_state) == stored([*EQUATIONS[rgb][:3], EQUATIONS[alpha][3]])


def test_the_source_is_clamped_before_it_is_blended():
    color = merged(lambda gl: gl.glBlendFunc(gl.GL_CONSTANT_COLOR, gl.GL_ONE), (5, -5, 0, 5))
    assert color == stored(C * [1, 0, 0, 1] + D)


@pytest.mark.parametrize(("name", "expected"), LOGIC_OPS.items())
def test_a_logic_op_takes_the_place_of_blending(name, expected):
    def drawing(gl):
        gl.glClearColor(*[0xAA / 255] * 4)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ZERO, gl.GL_ZERO)
        gl.glEnable(gl.GL_COLOR_LOGIC_OP)
        gl.glLogicOp(enum(gl, name))
        draw(gl, [(0, 0)], [0xCC / 255] * 4, "POINTS")

    assert (assert_like_mesa(drawing, (3, 3), color=0).color[1, 1] == expected * 0x11).all()


@pytest.mark.parametrize("mask", [(1, 0, 0, 1), (0, 1, 1, 0), (0, 0, 0, 0)])
def test_the_colour_mask_keeps_channels(mask):
    assert merged(lambda gl: gl.glColorMask(*mask)) == stored(np.where(mask, S, D))


def test_every_byte_survives_being_read_and_written_by_the_blender():
    def drawing(gl):
        centres = [(x + 0.5, y + 0.5) for y in range(8) for x in range(8)]
        draw(gl, window(centres, size=(8, 8)), np.arange(256).reshape(64, 4) / 255, "POINTS")
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ZERO, gl.GL_SRC_ALPHA)
        draw(gl)

    assert render(drawing, (8, 8)).color.ravel().tolist() == list(range(256))


def test_nan_is_stored_as_zero_and_infinity_is_clamped():
    def drawing(gl):
        draw(gl)
        source = "#version 330\nuniform vec4 value; out vec4 color; void main() { color = value; }"
        location = gl.glGetUniformLocation(use_program(gl, fragment=source), "value")
        gl.glUniform4f(location, math.nan, math.inf, -math.inf, 0.5)
        draw(gl)

    assert (render(drawing).color == [0, 255, 0, 128]).all()


def test_translucent_triangles_are_like_mesas():
    def drawing(gl):
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
        draw(gl, Noise(15).triangles("ordinary", 60), Noise(16).colors(180))

    assert_like_mesa(drawing, color=3)  # Mesa blends in 8 bits, and each layer rounds again.


def test_100_000_blended_triangles_on_one_tile_are_applied_in_order():
    noise, count, size = Noise(17), 100_000, (16, 16)
    pixels, amounts = noise.integers(0, 16, count, 2), noise.integers(0, 256, count, 4)

    def drawing(gl):
        # Each fragment leaves S − D or 0, which depends on their order.
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE)
        gl.glBlendEquation(gl.GL_FUNC_SUBTRACT)
        corners = pixels[:, None] + [(0.25, 0.25), (1, 0.25), (0.25, 1)]
        draw(gl, window(corners, size=size), np.repeat(amounts / 255, 3, axis=0))

    expected = np.zeros((16, 16, 4), int)
    for (x, y), amount in zip(pixels.tolist(), amounts, strict=True):
        expected[y, x] = np.maximum(amount - expected[y, x], 0)
    assert (render(drawing, size).color == expected).all()


def test_none_of_100_000_fragments_on_one_pixel_is_lost():
    target, count = float_target(1, 1), 100_000
    blend = BlendState.of(enabled=True, destination_rgb=BlendFactor.ONE)
    colors = np.c_[np.ones(count), np.arange(count) % 7, -np.ones(count), np.arange(count)]
    many = command(
        raster_probe(), points(np.zeros((count, 2)), colors, colors), target, blend=blend
    )
    color = execute([many], target)["color 0"].view(np.float32)
    assert color.ravel().tolist() == [count, sum(i % 7 for i in range(count)), -count, count - 1]


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ({}, [2, -1, 0.5, 8]),
        ({"enabled": True, "equation_rgb": BlendEquation.MIN}, [2, -3, 0.5, 8]),
        ({"enabled": True, "destination_rgb": BlendFactor.SRC_ALPHA}, [42, -25, 8.5, 8]),
        (
            {"enabled": True, "source_rgb": BlendFactor.ZERO, "logic_op": LogicOp.SET},
            [2, -1, 0.5, 8],
        ),
    ],
)
def test_a_float_target_is_never_clamped_and_has_no_logic_op(state, expected):
    initial = np.float32([5, -3, 1, 0]).view(np.uint32).reshape(1, 1, 1, 4)
    target = Target(1, 1, (Image(Layout.FLOAT32, 1, initial=initial),))
    point = points([(0, 0)], [(2, -1, 0.5, 8)], [(1, 1, 0)])
    images = execute([command(raster_probe(), point, target, blend=BlendState.of(**state))], target)
    assert images["color 0"].view(np.float32).ravel().tolist() == expected


def test_a_target_that_the_shader_does_not_write_is_left_alone():
    untouched = Image(Layout.UNORM8, 1, initial=np.full((1, 1, 1, 1), 0x01020304, np.uint32))
    target = Target(1, 1, (Image(Layout.UNORM8, 1), None, None, None, untouched))
    point = points([(0, 0)], [(1, 0, 0, 1)], [(1, 1, 0)])
    images = execute([command(raster_probe(), point, target)], target)
    assert (images["color 0"].item(), images["color 4"].item()) == (0xFF0000FF, 0x01020304)


@fuzz.given_frames(geometry={"kinds": ("ordinary", "tied")}, blend=strategies.blend_states)
def test_backends_agree_on_any_blend_state(frame):
    fuzz.assert_backends_agree(frame)
