"""A damaged shader compiles and links to valid IR, or is refused. Nothing else can happen."""

import random
import re
from collections import Counter

import pytest

from glsim.glsl import CompileError, LinkError
from tests.glsl.running import build

SOURCES = {
    "fragment": """#version 330
#define SCALE(x, y) ((x) * y ## 2)
#if defined(SCALE) && __VERSION__ >= 130
const float k2 = sqrt(2.0), table[3] = float[](1, 2., 3e0);
#else
#error old
#endif
struct Light { vec3 p; float w[2]; };
layout(std140, row_major) uniform Scene { mat3x2 m; Light lights[2]; } scene;
uniform sampler2D maps[2]; uniform int n = 3; uniform uint u; uniform bvec2 flags;
layout(location = 0) out vec4 color;
float f(in float x, inout vec2 v, out int i) { i = n << 1; v.yx += x; return x > 0.5 ? -x : k2; }
void main() {
    vec2 v = scene.m * gl_FragCoord.xyz; int j; float big[40]; Light l = scene.lights[n];
    for (int i = 0; i < table.length(); ++i) {
        if (v.x < table[i] && flags.x) continue; else big[j++ % 40] = f(l.w[i], v, j);
        switch (j) { case 1: discard; case 2: break; default: return; }
    }
    do { v /= SCALE(2, k); } while (any(greaterThan(v, vec2(u & 0xFu))));
    color = textureOffset(maps[1], v, ivec2(1)) * mat4(big[n]) + float(l == Light(vec3(1), l.w));
}""",
    "vertex": """#version 120
#extension GL_ARB_shader_texture_lod : enable
attribute mat2 m; varying vec4 gl_TexCoord[2]; centroid varying float d[]; invariant gl_Position;
uniform sampler2DShadow s[2]; float g = 1.0, a[];
vec4 look(sampler2DShadow t, const vec4 p) { return shadow2DProj(t, p); }
void main(void) {
    int i = 0; a[2] = d[1] = g--;
    while (bool more = i < 2) { gl_TexCoord[i] = look(s[i], gl_LightSource[i].position); i += 1; }
    gl_Position = (g, gl_TextureMatrix[1] * ftransform()) + vec4(m[0], a[2], gl_MaxLights);
}""",
}
PIECE = re.compile(r"\w+|\n|[^\w\s]+|\S")
STRANGERS = ["void", "[]", "##", "\\", "é", "\0", "/*", "0x", "1e", "gl_in", "struct", "\n#line"]


def mutate(source, generator):
    spans = [match.span() for match in PIECE.finditer(source)]
    start, end = generator.choice(spans)
    pieces = [source[a:b] for a, b in spans]
    similar = [piece for piece in pieces if piece[0].isalpha() == source[start].isalpha()]
    new = generator.choice(generator.choice([similar, similar, similar, STRANGERS, [""]]))
    return source[:start] + new + source[generator.choice([end, end, end, start]) :]


@pytest.mark.parametrize("stage", SOURCES)
def test_mutated_shaders_compile_or_are_refused(stage):
    build(**{stage: SOURCES[stage]})
    generator, outcomes = random.Random(0), Counter()
    for _ in range(600):
        try:
            build(**{stage: mutate(SOURCES[stage], generator)})
            outcomes["linked"] += 1
        except (CompileError, LinkError):
            outcomes["refused"] += 1
    assert outcomes["linked"] > 10 and outcomes["refused"] > 10
