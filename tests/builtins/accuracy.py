"""GLSL's transcendental functions against float64 numpy.

`python -m tests.builtins.accuracy` prints the worst errors over a larger sample than the tests use.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from glsim.glsl import Stage, compile_shader, link
from glsim.reference.interpreter import run

SMALLEST = 2.0**-126
LARGEST = float(np.finfo(np.float32).max)
_VERTEX = "#version 330\nin vec2 given; flat out vec2 xy; void main() { xy = given; }"


class Case(NamedTuple):
    expression: str  # of x and y
    exact: Callable
    bound: float  # in units in the last place
    x: tuple[float, float] = (-LARGEST, LARGEST)
    y: tuple[float, float] = (0, 0)
    unit: Callable | None = None  # what to count in, where the result's own last place is unfair


def last_place(values):
    """Of a binary32 number. There are no denormals, so near zero it is the smallest number."""
    size = np.abs(values)
    return np.where(size < 2 * SMALLEST, SMALLEST, np.ldexp(1.0, np.frexp(size)[1] - 24))


def _near_a_root(x, y, exact):
    """Reducing a large angle leaves an absolute error, which outweighs a tiny result."""
    return np.maximum(last_place(exact), np.abs(x) * 2.0**-52 * (1 + exact * exact))


def _of_a_power(x, y, exact):
    """GLSL defines pow as exp2(y * log2(x)), whose error grows with that exponent."""
    return last_place(exact) * (1 + np.abs(np.log2(np.clip(exact, SMALLEST, LARGEST))))


CASES = [
    Case("exp2(x)", np.exp2, 2, (-130, 130)),
    Case("exp(x)", np.exp, 2.5, (-90, 90)),
    Case("log2(x)", np.log2, 2.5, (0, LARGEST)),
    Case("log(x)", np.log, 2, (0, LARGEST)),
    Case("pow(x, y)", np.power, 2.5, (0, 1e6), (-200, 200), _of_a_power),
    Case("sinh(x)", np.sinh, 3, (-90, 90)),
    Case("cosh(x)", np.cosh, 3, (-90, 90)),
    Case("tanh(x)", np.tanh, 2),
    Case("asinh(x)", np.arcsinh, 3),
    Case("acosh(x)", np.arccosh, 3, (1, LARGEST)),
    Case("atanh(x)", np.arctanh, 3, (-1, 1)),
    Case("sin(x)", np.sin, 3, (-1e5, 1e5), unit=_near_a_root),
    Case("cos(x)", np.cos, 3, (-1e5, 1e5), unit=_near_a_root),
    Case("tan(x)", np.tan, 4.5, (-1e5, 1e5), unit=_near_a_root),
    Case("asin(x)", np.arcsin, 3, (-1, 1)),
    Case("acos(x)", np.arccos, 2, (-1, 1)),
    Case("atan(x)", np.arctan, 2.5),
    Case("atan(x, y)", np.arctan2, 3, y=(-LARGEST, LARGEST)),
]


def evaluate(expression, x, y=0.0):
    """Compiles an expression, and runs it on the reference's interpreter."""
    fragment = f"""#version 330
        flat in vec2 xy;
        out vec4 color;
        void main() {{ float x = xy.x, y = xy.y; color = vec4({expression}, x, y, 0); }}"""
    shaders = [compile_shader(Stage.VERTEX, _VERTEX), compile_shader(Stage.FRAGMENT, fragment)]
    x, y = np.broadcast_arrays(np.atleast_1d(np.float32(x)), np.float32(y))
    return run(link(shaders).fragment, len(x), {0: x.copy(), 1: y.copy()})[0].astype(np.float64)


def exact_value(case, x, y):
    with np.errstate(all="ignore"):
        arguments = (x, y) if "y" in case.expression else (x,)
        return case.exact(*(np.float32(values).astype(np.float64) for values in arguments))


def sample(random, low, high, count):
    """Evenly by bit pattern, evenly over the range, evenly near zero, and close to ±1."""
    patterns = random.integers(0x0080_0000, 0x7F80_0000, count, np.uint32).view(np.float32)
    signs = random.choice([-1.0, 1.0], count)
    candidates = [
        patterns * signs,
        random.uniform(low, high, count),
        random.uniform(-10, 10, count),
        signs + random.uniform(-1, 1, count) * np.exp2(random.uniform(-24, 0, count)),
    ]
    values = np.concatenate(candidates).astype(np.float32).astype(np.float64)
    values = values[(low <= values) & (values <= high)]
    return random.permutation(np.resize(values, 4 * count))


def worst_error(case, count):
    random = np.random.default_rng(1)
    x, y = sample(random, *case.x, count), sample(random, *case.y, count)
    found, exact = evaluate(case.expression, x, y), exact_value(case, x, y)
    # Infinity counts as the number after the largest, so that rounding up to it is one step.
    found, exact = (np.clip(values, -(2.0**128), 2.0**128) for values in (found, exact))
    unit = case.unit(x, y, exact) if case.unit else last_place(exact)
    return (np.abs(found - exact) / unit).max()


if __name__ == "__main__":
    for case in CASES:
        print(f"| `{case.expression}` | {worst_error(case, 1_000_000):.1f} |")
