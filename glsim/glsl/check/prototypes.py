"""The overloads of the built-in functions, in the notation of the specification.

Their bodies are in shaders/builtins, except for those that are one IR operation.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from glsim.glsl.check.lookups import texture_overloads
from glsim.glsl.ir import Op
from glsim.glsl.language import Feature, Language
from glsim.glsl.program import Stage
from glsim.glsl.tree import Function, Parameter
from glsim.glsl.types import TYPES

_PROTOTYPES = {
    Feature.ALWAYS: """
        T radians|degrees|sin|cos|tan|asin|acos|atan|exp|log|exp2|log2|sqrt|inversesqrt(T)
        T abs|sign|floor|ceil|fract|normalize(T)
        T atan|pow|mod|min|max|step|reflect(T, T)
        T mod|min|max(T, float)
        T step(float, T)
        T clamp|mix|smoothstep|faceforward(T, T, T)
        T clamp(T, float, float)
        T mix|refract(T, T, float)
        T smoothstep(float, float, T)
        float length(T)
        float distance|dot(T, T)
        vec3 cross(vec3, vec3)
        matN matrixCompMult(matN, matN)
        bvecN lessThan|lessThanEqual|greaterThan|greaterThanEqual|equal|notEqual(vecN, vecN)
        bvecN lessThan|lessThanEqual|greaterThan|greaterThanEqual|equal|notEqual(ivecN, ivecN)
        bvecN equal|notEqual(bvecN, bvecN)
        bool any|all(bvecN)
        bvecN not(bvecN)""",
    Feature.DESKTOP: """
        float noise1(T)
        vec2 noise2(T)
        vec3 noise3(T)
        vec4 noise4(T)
        vec4 ftransform()
        void EmitVertex|EndPrimitive()""",
    Feature.DERIVATIVES: "T dFdx|dFdy|fwidth(T)",
    Feature.MATRICES: """
        matNxM matrixCompMult(matNxM, matNxM)
        matNxM outerProduct(vecM, vecN)
        matNxM transpose(matMxN)""",
    Feature.INTEGER_FUNCTIONS: """
        I abs|sign(I)
        I min|max(I, I)
        I min|max(I, int)
        I clamp(I, I, I)
        I clamp(I, int, int)""",
    Feature.INTEGERS: """
        T sinh|cosh|tanh|asinh|acosh|atanh|trunc|round|roundEven(T)
        T modf(T, out T)
        T mix(T, T, B)
        B isnan|isinf(T)
        U min|max(U, U)
        U min|max(U, uint)
        U clamp(U, U, U)
        U clamp(U, uint, uint)
        bvecN lessThan|lessThanEqual|greaterThan|greaterThanEqual|equal|notEqual(uvecN, uvecN)""",
    Feature.INVERSE: "matN inverse(matN)",
    Feature.DETERMINANT: "float determinant(matN)",
    Feature.BIT_ENCODING: """
        I floatBitsToInt(T)
        U floatBitsToUint(T)
        T intBitsToFloat(I)
        T uintBitsToFloat(U)""",
    Feature.PACKING: """
        uint packSnorm2x16|packUnorm2x16|packHalf2x16(vec2)
        vec2 unpackSnorm2x16|unpackUnorm2x16|unpackHalf2x16(uint)""",
}
_GENERIC = {
    "T": ("float", "vec"),
    "I": ("int", "ivec"),
    "U": ("uint", "uvec"),
    "B": ("bool", "bvec"),
}
_ONLY_IN = {
    **dict.fromkeys(("dFdx", "dFdy", "fwidth"), Stage.FRAGMENT),
    **dict.fromkeys(("EmitVertex", "EndPrimitive"), Stage.GEOMETRY),
    "ftransform": Stage.VERTEX,
}

# The functions that are one operation, and whether it takes their arguments in reverse.
OPERATIONS = {
    "sqrt": (Op.SQRT, False),
    "floor": (Op.FLOOR, False),
    "round": (Op.ROUND_EVEN, False),
    "roundEven": (Op.ROUND_EVEN, False),
    "matrixCompMult": (Op.MULTIPLY, False),
    "lessThan": (Op.LESS, False),
    "lessThanEqual": (Op.LESS_EQUAL, False),
    "greaterThan": (Op.LESS, True),
    "greaterThanEqual": (Op.LESS_EQUAL, True),
    "equal": (Op.EQUAL, False),
    "notEqual": (Op.NOT_EQUAL, False),
    "not": (Op.NOT, False),
    "dFdx": (Op.DFDX, False),
    "dFdy": (Op.DFDY, False),
    "floatBitsToInt": (Op.BITCAST, False),
    "floatBitsToUint": (Op.BITCAST, False),
    "intBitsToFloat": (Op.BITCAST, False),
    "uintBitsToFloat": (Op.BITCAST, False),
}


@dataclass(frozen=True, slots=True)
class Overload:
    function: Function
    feature: Feature
    stage: Stage | None = None

    def why_hidden(self, language: Language, stage: Stage) -> str:
        """Why a shader cannot call this, or "" if it can."""
        what = f"`{self.function.signature}`"
        if self.stage not in (None, stage):
            return f"{what} cannot be used in a {stage.name.lower()} shader"
        if self.function.name == "ftransform" and not language.compatibility:
            return f"{what} belongs to the compatibility profile"
        if self.feature is Feature.OLD_TEXTURE_LOD and stage is Stage.VERTEX:
            return ""
        return "" if language.has(self.feature) else language.lack(self.feature, what)


@cache
def _lines() -> dict[str, list[tuple[Feature, list[str]]]]:
    """For each name, its features with their generic result and parameter types."""
    lines: dict[str, list[tuple[Feature, list[str]]]] = {}
    for feature, text in _PROTOTYPES.items():
        for result, names, parameters in re.findall(r"(\w+) ([\w|]+)\((.*)\)", text):
            for name in names.split("|"):
                types = [result, *filter(None, parameters.split(", "))]
                lines.setdefault(name, []).append((feature, types))
    return lines


def _instances(types: list[str]) -> Iterator[list[Parameter]]:
    def instance(spelling: str, n: int, m: int) -> Parameter:
        direction, _, name = spelling.rpartition(" ")
        if name in _GENERIC:
            name = f"{_GENERIC[name][1]}{n}" if n > 1 else _GENERIC[name][0]
        return Parameter(TYPES[name.replace("N", str(n)).replace("M", str(m))], direction or "in")

    letters = "".join(types)
    for n in (2, 3, 4) if "N" in letters else (1, 2, 3, 4):
        for m in (2, 3, 4) if "M" in letters else (0,):
            yield [instance(spelling, n, m) for spelling in types]


@cache
def _overloads(name: str) -> tuple[Overload, ...]:
    found: dict[tuple[Parameter, ...], Overload] = {}
    for feature, types in _lines().get(name, ()):
        for result, *parameters in _instances(types):
            function = Function(name, result.type, tuple(parameters), builtin=True)
            found.setdefault(function.parameters, Overload(function, feature, _ONLY_IN.get(name)))
    return (*found.values(), *(Overload(*row) for row in texture_overloads(name)))


def overloads(name: str) -> tuple[Overload, ...]:
    """Every overload of a built-in function, in any version."""
    known = name in _lines() or name.startswith(("texture", "texel", "shadow"))
    return _overloads(name) if known else ()
