"""Hypothesis strategies for GLSL. In a template, `F` is a float, `I` an int and `B` a bool."""

import re

from hypothesis import strategies as st

of = st.sampled_from

_LEAVES = {
    "F": ["f.x", "f.y", "f.z", "f.w", "0.0", "-0.0", "1.0", "0.1", "1e-30", "3e38"],
    "I": ["i.x", "i.y", "i.z", "i.w", "0", "1", "-1", "31"],
    "B": ["(f.x < f.y)", "(i.x == i.y)", "(f.z != f.z)", "true"],
}
_CHEAP = {
    "F": ["(F + F)", "(F - F)", "(F * F)", "(F / F)", "(- F)", "abs(F)", "float(I)", "(B ? F : F)"],
    "I": ["(I + I)", "(I * I)", "(I ^ I)", "(~I)", "int(F)", "floatBitsToInt(F)"],
    "B": ["(F <= F)", "(F == F)", "(I < I)", "(!B)", "(B && B)"],
}
# Every template of a family is in each of its shaders, so only the operands are left to chance.
FAMILIES = {
    "arithmetic": [
        *["F * F + F", "(F + F) + F", "F + (F + F)", "F / F * F", "F - F * F", "sqrt(F)"],
        *["inversesqrt(F)", "min(F, F)", "max(F, F)", "clamp(F, F, F)", "mix(F, F, F)", "sign(F)"],
        *["step(F, F)", "smoothstep(F, F, F)", "fract(F)", "mod(F, F)", "ceil(F)", "trunc(F)"],
        *["round(F)", "dot(f, f.wzyx * F)", "normalize(f.xyz * F).y", "(mat2(f) * vec2(F, F)).x"],
        *[
            "float(isnan(F))",
            "float(isinf(F))",
            "float(uint(F))",
            "intBitsToFloat(I)",
            "f[i.w + I]",
        ],
        *["float(I / (i.x + I))", "float(I % (i.y ^ I))", "float(I << (i.z + I))", "float(abs(I))"],
    ],
    "transcendental": [
        *["sin(F)", "cos(F)", "asin(F)", "atan(F, F)", "exp(F)", "log(F)", "pow(F, F)", "tanh(F)"],
    ],
}
_STATEMENTS = [
    "f.x += dFdx(F);",
    "f.y = F - dFdy(F);",
    "f.zw += vec2(fwidth(F), dFdx(dFdy(f.x) * F));",
    "f = f.yzwx + vec4(F, F, 0, 0);",
    "cells[i.y & 3] = F; f.x += dFdy(cells[i.x & 3]);",
    "if (f.x > 1.5 && B) discard;",
]
_FLOW = [
    "if (f.x < F) { S } else { S }",
    "for (int n = 0; n < (i.x + i.y) % 3; n++) { S if (f.y > F) break; S }",
    "if (i.z == 0) { S if (f.w < F) { color = f; return; } }",
    "f += texture(image, texture(image, f.xy).zw * F); if (f.z > f.x) { S }",
]


@st.composite
def _filled(draw, template, depth=2):
    def fill(match):
        if match[0] == "S":
            return draw(_filled(draw(of(_STATEMENTS)), 1))
        if depth and draw(st.booleans()):
            return draw(_filled(draw(of(_CHEAP[match[0]])), depth - 1))
        return draw(of(_LEAVES[match[0]]))

    return re.sub(r"\b[FIBS]\b", fill, template)


def expression_lists(family):
    return st.tuples(*(_filled(template) for template in FAMILIES[family]))


def evaluating(expressions):
    """A pair of shaders whose varyings are float expressions of `vec4 f` and `ivec4 i`."""
    results = f"vec4 results[{-(-len(expressions) // 4)}];"
    places = [f"results[{n // 4}][{n % 4}]" for n in range(len(expressions))]
    assignments = "\n".join(f"{a} = {b};" for a, b in zip(places, expressions, strict=True))
    vertex = f"""#version 330
        layout(location = 0) in vec4 f;
        layout(location = 1) in ivec4 i;
        flat out {results}
        void main() {{ gl_Position = vec4(0); {assignments} }}"""
    fragment = f"""#version 330
        flat in {results}
        out vec4 color;
        void main() {{ color = vec4({" + ".join(places)}); }}"""
    return vertex, fragment


@st.composite
def divergent_shaders(draw):
    """Fragment shaders in which a quad's pixels take different paths to their derivatives."""
    body = "\n".join(draw(_filled(template, 1)) for template in draw(st.permutations(_FLOW)))
    return f"""#version 330
        uniform sampler2D image;
        in vec4 value;
        out vec4 color;
        void main() {{
            vec4 f = value;
            ivec4 i = ivec4(gl_FragCoord.xy, int(gl_FragCoord.x) % 3, value.x * 4.0);
            float cells[4];
            {body}
            color = f;
        }}"""
