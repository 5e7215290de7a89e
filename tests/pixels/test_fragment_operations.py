"""Every blend factor, blend equation, logic op and stencil operation, each beside Mesa's."""

from itertools import product

import numpy as np

from tests.pixels.helpers import draw_pixels
from tests.support.classic import cells, enable, square, texels
from tests.support.drawing import enum
from tests.support.harness import assert_like_mesa

TERMS = [f"{owner}_{part}" for owner in ("SRC", "DST", "CONSTANT") for part in ("COLOR", "ALPHA")]
FACTORS = ["ZERO", "ONE", "SRC_ALPHA_SATURATE", *TERMS, *(f"ONE_MINUS_{term}" for term in TERMS)]
EQUATIONS = ["FUNC_ADD", "FUNC_SUBTRACT", "FUNC_REVERSE_SUBTRACT", "MIN", "MAX"]
STENCIL_OPS = ["KEEP", "ZERO", "REPLACE", "INCR", "DECR", "INVERT", "INCR_WRAP", "DECR_WRAP"]


def over_noise(gl, cases, side):
    draw_pixels(gl, texels(32, 32))
    gl.glColor4ub(200, 30, 110, 90)
    return cells(gl, cases, side, 32 // side)


def test_every_pair_of_blend_factors():
    def drawing(gl):
        gl.glBlendColor(0.2, 0.4, 0.8, 0.6)
        cases = over_noise(gl, product(FACTORS, repeat=2), 2)
        enable(gl, "BLEND")
        for source, destination in cases:
            source, destination = enum(gl, source), enum(gl, destination)
            gl.glBlendFuncSeparate(source, destination, destination, source)
            square(gl)

    assert_like_mesa(drawing)


def test_every_pair_of_blend_equations():
    def drawing(gl):
        cases = over_noise(gl, product(EQUATIONS, repeat=2), 6)
        enable(gl, "BLEND")
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_COLOR)
        for rgb, alpha in cases:
            gl.glBlendEquationSeparate(enum(gl, rgb), enum(gl, alpha))
            square(gl)

    assert_like_mesa(drawing)


def test_every_logic_op_under_every_colour_mask():
    def drawing(gl):
        cases = over_noise(gl, product(range(16), repeat=2), 2)
        enable(gl, "COLOR_LOGIC_OP BLEND")
        for op, mask in cases:
            gl.glLogicOp(gl.GL_CLEAR + op)
            gl.glColorMask(*(mask >> bit & 1 for bit in range(4)))
            square(gl)

    assert_like_mesa(drawing, color=0)


def test_each_face_has_its_own_stencil_test_operations_and_mask():
    def drawing(gl):
        draw_pixels(gl, np.choose(texels(32, 32)[..., 0] % 4, [0, 5, 6, 255]), "STENCIL_INDEX")
        enable(gl, "STENCIL_TEST")
        gl.glStencilMaskSeparate(gl.GL_BACK, 0x3F)
        for i, j in cells(gl, product(range(8), repeat=2), 4, 8):
            for face, func, op in ((gl.GL_FRONT, i, j), (gl.GL_BACK, j, i)):
                ops = [enum(gl, STENCIL_OPS[(op + n) % 8]) for n in range(3)]
                gl.glStencilFuncSeparate(face, gl.GL_NEVER + func, 5, 0x7F)
                gl.glStencilOpSeparate(face, *ops)
            gl.glRectf(-1, -1, 0, 1)
            gl.glRectf(1, -1, 0, 1)

    assert_like_mesa(drawing, color=0)
