"""A second compiler reads every variant of every kernel, those that only a GPU runs too."""

import subprocess
from functools import cache
from itertools import product

import pytest

from glsim.compute import kernels, self_test
from glsim.compute.source import Arithmetic, Dialect, Filtering, Walk, assemble
from glsim.compute.stages import TextureKey
from glsim.pipeline.storage import Layout
from tests.support.commands import link_sources

DIALECTS = {
    "llvmpipe": Dialect(tile_log2=3, texel_reads=True, canary=True),
    "gpu": Dialect(Arithmetic(False, "fma", "fma")),
    "portable": Dialect(Arithmetic(True, "double", "double"), reversed=True),
}
TEXTURE_LAYOUTS = sorted({layout.widest for layout in Layout} - {Layout.UINT})

_VERTEX = """#version 330
in vec4 position; in ivec2 number; uniform mat4 matrices[3]; uniform sampler2D heights;
noperspective out vec2 linear; flat out ivec2 which; centroid out vec3 place;
void main() {
    gl_Position = matrices[number.x % 3] * position + textureLod(heights, position.xy, 1.5);
    gl_PointSize = float(gl_VertexID >> gl_InstanceID);
    linear = position.zw; which = number / ivec2(position); place = normalize(position.xyz);
}
"""
_FRAGMENT = """#version 330
uniform sampler1D a; uniform sampler3D b; uniform samplerCube c; uniform sampler2DRect d;
uniform sampler1DArray e; uniform sampler2DArrayShadow f; uniform bool flag;
uniform sampler2DMSArray g; uniform samplerBuffer h;
noperspective in vec2 linear; flat in ivec2 which; centroid in vec3 place;
layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;
layout(location = 2) out uint third;
void main() {
    float values[4];
    vec3 at = place;
    for (int i = 0; i < which.x; i++) {
        if (at.x > 0.5 != flag) at = at.yzx * sin(at.x); else values[i] = dFdx(at.y);
    }
    if (!gl_FrontFacing) discard;
    first = texture(a, at.x) + textureOffset(b, at, ivec3(1)) + texture(c, at) + texture(d, linear);
    second = texelFetch(e, which, 0) * texture(f, vec4(at, values[which.y])) + gl_FragCoord;
    second += texelFetch(g, which.xyx, 1) + texelFetch(h, which.x);
    third = uint(textureSize(b, gl_PrimitiveID).z) ^ floatBitsToUint(gl_PointCoord.x);
    gl_FragDepth = fwidth(dFdy(at.z));
}
"""
COLOR_LAYOUTS = [layout for layout in Layout if not layout.name.startswith("DEPTH")]


@cache
def all_kernels():
    program = link_sources(_VERTEX, _FRAGMENT)
    texts = [kernels.fill(), kernels.stipple(), kernels.collect()]
    texts += [kernels.walk(action, samples) for action in Walk for samples in (1, 4)]
    texts += [self_test.kernel_text(), self_test.wide_atomics_text()]
    texts += [make(shapes) for make in (kernels.setup, kernels.clip) for shapes in (False, True)]
    for i, key in enumerate(product(TEXTURE_LAYOUTS, Filtering)):
        keys = (TextureKey(*key),) * len(program.samplers)
        shade = (kernels.resolve, kernels.ordered)[i % 2]
        colors = tuple((k, COLOR_LAYOUTS[(i // 2 * 3 + k) % len(COLOR_LAYOUTS)]) for k in range(3))
        output = kernels.Output(colors, samples=4 if i % 3 else 1, early_tests=i % 4 == 1)
        texts += [kernels.vertex(program, keys, i % 2 == 0), shade(program, keys, output)]
    return texts


def validate(sources, folder):
    paths = [folder / f"{number}.comp" for number in range(len(sources))]
    for path, source in zip(paths, sources, strict=True):
        path.write_text(source, encoding="utf-8")
    return subprocess.run(["glslangValidator", "--quiet", *paths], capture_output=True, text=True)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_glslang_accepts_every_kernel(dialect, tmp_path):
    result = validate([assemble(text, DIALECTS[dialect]) for text in all_kernels()], tmp_path)
    assert result.returncode == 0, result.stdout


def test_glslang_would_refuse_a_faulty_kernel(tmp_path):
    source = assemble(kernels.fill(), Dialect()).replace("uint kept", "bool kept")
    assert validate([source], tmp_path).returncode != 0
