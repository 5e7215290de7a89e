import numpy as np
import pytest

from tests.builtins.accuracy import CASES, LARGEST, evaluate, exact_value, worst_error
from tests.support.drawing import draw, fragment, use_program
from tests.support.harness import assert_like_mesa

INF, NAN = np.inf, np.nan
each_function = pytest.mark.parametrize("case", CASES, ids=lambda case: case.expression)


@each_function
def test_the_error_is_within_the_stated_bound(case):
    assert worst_error(case, 25_000) <= case.bound


@each_function
def test_zeros_infinities_and_nan_give_what_c_gives(case):
    x, y = np.meshgrid(*[[0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, INF, -INF, NAN]] * 2)
    # Unlike C, pow keeps to the rule that a negative number has no fractional power.
    kept = (x != -INF) | (np.abs(y) != 0.5)
    x, y = x[kept], y[kept]
    found = evaluate(case.expression, x, y)
    np.testing.assert_allclose(found, exact_value(case, x, y), rtol=1e-6, atol=0)


def test_whole_powers_of_two_are_exact():
    exponents = np.arange(-126, 128)
    powers = np.ldexp(1.0, exponents)
    assert (evaluate("exp2(x)", exponents) == powers).all()
    assert (evaluate("log2(x)", powers) == exponents).all()
    assert (evaluate("pow(x, y)", 2, exponents) == powers).all()


@pytest.mark.parametrize(
    ("expression", "x", "y", "expected"),
    [
        ("pow(x, y)", [0, 0.3, 7, -7, LARGEST], 0, 1),
        ("pow(x, y)", 0, [1e-30, 0.5, 1, 64], 0),
        ("pow(x, y)", 1, [-LARGEST, 0.1, 99], 1),
        ("exp(x)", 0, 0, 1),
        ("exp2(x)", [-1e-9, 1e-9], 0, 1),
        ("cos(x)", [0, 1e-5, 2 * np.pi], 0, 1),
        ("sin(x)", np.pi / 2, 0, 1),
        ("cosh(x)", 0, 0, 1),
        ("tanh(x)", [20, LARGEST], 0, 1),
        ("acos(x)", -1, 0, np.float32(np.pi)),
        ("asin(x)", 1, 0, np.float32(np.pi / 2)),
        ("atan(x)", 1, 0, np.float32(np.pi / 4)),
    ],
)
def test_the_obvious_values_are_exact(expression, x, y, expected):
    assert (evaluate(expression, x, y) == expected).all()


@pytest.mark.parametrize("expression", ["sin(x)", "cos(x)"])
def test_sine_and_cosine_never_leave_their_range(expression):
    positive = np.arange(0, 0x7F80_0000, 20_011, np.uint32).view(np.float32)
    assert (np.abs(evaluate(expression, np.concatenate([positive, -positive]))) <= 1).all()


def test_the_backends_agree_with_each_other_and_with_mesa():
    body = """
        float x = value.x, y = value.y;
        color = fract(vec4(
            exp2(x) + exp(y) + log2(x + 1.1) + log(y + 1.1) + pow(x + 1.1, y),
            sinh(x) + cosh(y) + tanh(x) + asinh(y) + acosh(x + 2.1) + atanh(y),
            sin(9.0 * x) + cos(9.0 * y) + tan(x),
            asin(x) + acos(y) + atan(x) + atan(y, x)));
        color = abs(2.0 * color - 1.0);"""
    corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)]

    def drawing(gl):
        use_program(gl, fragment=fragment(body))
        draw(gl, corners, corners, "TRIANGLE_STRIP")

    assert_like_mesa(drawing)
