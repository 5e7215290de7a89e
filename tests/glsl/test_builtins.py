"""Operators, constructors and built-in functions, against float64 numpy."""

import numpy as np
import pytest

from glsim.glsl import library
from glsim.glsl.check import prototypes
from tests.glsl.running import value_of

X, Y, Z = np.array([[1.5, -2.25, 0.5, 3.75], [0.75, 2.0, -1.5, 4.0], [0.25, 0.5, 1.0, 0.125]])
VECTORS = {"x": X, "y": Y, "z": Z}
N, INCIDENT = Y / np.linalg.norm(Y), X / np.linalg.norm(X)
COSINE = N @ INCIDENT
T = np.clip(X / 2, 0, 1)
CASES = {
    "radians(x)": np.radians(X),
    "degrees(x)": np.degrees(X),
    "inversesqrt(z)": Z**-0.5,
    "abs(x) * sign(y)": np.abs(X) * np.sign(Y),
    "floor(x) + 10.0 * ceil(x)": np.floor(X) + 10 * np.ceil(X),
    "trunc(x) + 10.0 * roundEven(x)": np.trunc(X) + 10 * np.rint(X),
    "fract(x)": X % 1,
    "mod(x, y)": X % Y,
    "min(x, y) + max(x, 1.0)": np.minimum(X, Y) + np.maximum(X, 1),
    "clamp(x, 0, 2)": np.clip(X, 0, 2),
    "mix(x, y, z)": X + (Y - X) * Z,
    "mix(x, y, lessThan(x, y))": np.maximum(X, Y),
    "step(y, x) + step(0.5, x)": 1.0 * (X >= Y) + (X >= 0.5),
    "smoothstep(0.0, 2.0, x)": 3 * T**2 - 2 * T**3,
    "vec4(length(x), distance(x, y), dot(x, y), length(x.y))": [
        np.linalg.norm(X),
        np.linalg.norm(X - Y),
        X @ Y,
        2.25,
    ],
    "cross(x.xyz, y.xyz).xyzz": np.cross(X[:3], Y[:3])[[0, 1, 2, 2]],
    "normalize(x)": INCIDENT,
    "faceforward(x, y, z)": -X,
    "reflect(x, normalize(y))": X - 2 * (N @ X) * N,
    "refract(normalize(x), normalize(y), 0.5)": INCIDENT / 2
    - (COSINE / 2 + np.sqrt(1 - (1 - COSINE**2) / 4)) * N,
    "refract(normalize(x), normalize(y), 9.0)": [0, 0, 0, 0],
    "vec4(greaterThanEqual(z, x))": Z >= X,
    "vec4(any(equal(x, y)), all(notEqual(x, y)), isnan(sqrt(x.y)), isinf(x.x / 0.0))": [0, 1, 1, 1],
    "vec4(abs(ivec4(x)) * sign(ivec4(y)))": np.abs(np.trunc(X)) * np.sign(np.trunc(Y)),
    "vec4(mat2(x) * y.xy, y.xy * mat2(x))": [
        *(Y[:2] @ X.reshape(2, 2)),
        *(X.reshape(2, 2) @ Y[:2]),
    ],
    "vec4(mat2(x) * mat2(y))": (Y.reshape(2, 2) @ X.reshape(2, 2)).ravel(),
    "vec4(matrixCompMult(mat2(x), mat2(y)))": X * Y,
    "outerProduct(x, y.xyz)[2]": X * Y[2],
    "transpose(mat4x2(x, y))[1]": [X[1], X[3], Y[1], Y[3]],
    "mat4(mat2(x))[1] + mat4(mat2(x))[3] + mat4(2.0)[2]": [X[2], X[3], 2, 1],
    "vec4(ivec4(x.x, true, 7u, -x.w))": [1, 1, 7, -3],
}


@pytest.mark.parametrize("expression", CASES)
def test_functions_match_numpy_and_fold_to_the_same_bits(expression):
    uniforms = {name: ("vec4", value) for name, value in VECTORS.items()}
    computed = value_of(f"{expression} + 0.0 * (x + y + z)", **uniforms)
    assert computed == pytest.approx(np.float64(CASES[expression]), rel=1e-6, abs=1e-6)
    constants = "".join(f"const vec4 {n} = vec4{tuple(v.tolist())};" for n, v in VECTORS.items())
    assert value_of("k", declarations=f"{constants} const vec4 k = {expression};") == computed


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("vec4(min(n, x), min(x, n), max(n, x), max(x, n))", [3, 3, 3, 3]),
        (
            "vec4(max(n, 0.0), min(1.0, n), clamp(n, 2.0, 5.0), smoothstep(x, x, x))",
            [0, 1, 2, 0],
        ),
        ("vec4(isnan(vec4(min(n, n), max(n, n), exp(n), sin(n + x))))", [1, 1, 1, 1]),
    ],
)
def test_min_max_and_clamp_prefer_a_number_to_a_nan(expression, expected):
    assert value_of(expression, n=("float", np.nan), x=("float", 3)) == expected


@pytest.mark.parametrize("size", [2, 3, 4])
def test_inverse_and_determinant_match_numpy(size):
    matrix = np.random.default_rng(size).integers(-9, 10, (size, size)).astype(float)
    m = (f"mat{size}", matrix)
    columns = [value_of(f"inverse(m)[{c}]", f"vec{size}", m=m) for c in range(size)]
    assert np.array(columns) == pytest.approx(np.linalg.inv(matrix), rel=1e-6, abs=1e-9)
    assert value_of("determinant(m)", "float", m=m) == [round(np.linalg.det(matrix))]


@pytest.mark.parametrize("x", [0.0, -1.0, 0.1, 65504.0, 65520.0, 1e9, 6e-5, 3e-8, 2049.0, 2051.0])
def test_halves_round_as_numpy_does(x):
    with np.errstate(over="ignore"):
        half = np.float16(np.float32(x))
    word = value_of("packHalf2x16(vec2(x, 1))", "uint", "300 es", x=("float", x))
    assert word == [0x3C00_0000 + int(half.view(np.uint16))]
    assert value_of("unpackHalf2x16(w)", "vec2", "300 es", w=("uint", word)) == [half, 1]


def test_normalised_pairs_pack_into_the_low_and_high_halves():
    packed = "uvec2(packUnorm2x16(vec2(0.25, 2)), packSnorm2x16(vec2(-1, 0.25)))"
    assert value_of(packed, "uvec2", "300 es") == [0xFFFF_4000, 0x2000_8001]
    unpacked = "vec4(unpackUnorm2x16(0xFFFF0000u), unpackSnorm2x16(0x7FFF8000u))"
    assert value_of(unpacked, "vec4", "300 es") == [0, 1, -1, 1]


def test_every_prototype_has_a_definition():
    names = prototypes._lines().keys() - prototypes.OPERATIONS.keys()
    for name in names - {"ftransform", "EmitVertex", "EndPrimitive"}:
        for overload in prototypes.overloads(name):
            if name != "abs" or "i" in overload.function.result.name:
                assert library.definition(overload.function).body
