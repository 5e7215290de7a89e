import numpy as np
import pytest

from glsim.glsl import LinkError
from glsim.glsl.ir import Builtin, System
from glsim.glsl.program import Interpolation
from glsim.reference.interpreter import run
from tests.glsl.running import build, color, shade

V = "#version 330\n"


def test_shaders_of_one_stage_share_functions_and_globals():
    first = V + "float g = 2; float f(); out vec4 o; void main() { g++; o = vec4(f()); }"
    second = V + "float g; uniform float u = 5; float f() { return g * u; }"
    assert color(shade(build(fragment=[first, second]))) == [15] * 4


def test_only_the_components_that_are_read_pass_between_stages():
    vertex = (
        V
        + """in vec4 p, q; out vec4 a; flat out ivec2 b; out vec3 c;
        void main() { a = p; b = ivec2(7, 8); c = q.xyz; }"""
    )
    fragment = (
        V
        + """in vec4 a; flat in ivec2 b; in vec3 c; out vec2 o;
        void main() { vec3 unused = c; o = vec2(a.z, b.y); }"""
    )
    program = build(vertex, fragment)
    assert program.varyings == (Interpolation.SMOOTH, Interpolation.FLAT)
    assert program.locations == (0,)
    assert color(shade(program, {0: [1, 2, 3, 4]})) == [3, 8, 0, 1]


def test_blocks_between_stages_meet_by_the_block_name():
    block = "Data { vec2 a; flat int b; float open[]; }"
    vertex = V + f"out {block} x; void main() {{ x.a = vec2(1, 2); x.b = 3; x.open[2] = 4; }}"
    fragment = V + f"in {block} y; out vec4 o; void main() {{ o = vec4(y.a, y.b, y.open[2]); }}"
    assert color(shade(build(vertex, fragment))) == [1, 2, 3, 4]


def test_locations_come_from_the_source_then_the_api_then_the_lowest_gap():
    vertex = (
        V
        + """layout(location = 1) in vec4 a; in vec4 b, c, idle; in mat2 m;
        void main() { gl_Position = a + b + c + vec4(m); }"""
    )
    fragment = V + "out float x, y; void main() { x = 1; y = 2; }"
    program = build(
        vertex, fragment, attribute_locations={"a": 9, "b": 3}, output_locations={"x": 2}
    )
    locations = {port.name: port.location for port in program.attributes + program.outputs}
    assert locations == {"a": 1, "b": 3, "c": 0, "m": 4, "x": 2, "y": 0}


def test_a_uniform_is_active_as_a_whole_if_it_is_read():
    source = (
        V
        + """struct L { vec3 p; sampler2D s; float k[2]; }; uniform L l[2];
        uniform float idle; uniform int i; out vec4 o; void main() { o = vec4(l[i].k[i]); }"""
    )
    program = build(fragment=source)
    members = [f"l[{i}].{member}" for i in range(2) for member in "psk"]
    assert [uniform.name for uniform in program.uniforms] == [*members, "i"]
    assert (len(program.initial_uniforms), len(program.samplers)) == (4 * 11, 2)
    values = {"l[0].k": [1, 2], "l[1].k": [3, 4]}
    assert [shade(program, uniforms=values | {"i": i})[0] for i in (-1, 1, 9)] == [1, 4, 4]


def test_built_in_state_is_listed_only_where_it_is_read():
    source = """void main() {
        gl_FragColor = gl_LightSource[1].position * gl_TextureMatrix[1] * gl_DepthRange.far; }"""
    listed = {(uniform.name, uniform.length) for uniform in build(fragment=source).uniforms}
    names = {("gl_LightSource[1].position", None), ("gl_DepthRange.far", None)}
    assert listed == names | {("gl_TextureMatrix", 2)}


# The example in the specification of ARB_uniform_buffer_object, with its offsets.
EXAMPLE = """struct F { int d; bvec2 e; };
    struct O { uvec3 j; vec2 k; float l[2]; vec2 m; mat3 n[2]; };
    uniform Example { float a; vec2 b; vec3 c; F f; float g; float h[2]; mat2x3 i; O o[2]; };"""
OFFSETS = {"a": 0, "b": 8, "c": 16, "f.d": 32, "f.e": 40, "g": 48, "h": 64, "i": 96}
OFFSETS |= {"o[0].j": 128, "o[0].k": 144, "o[0].l": 160, "o[0].m": 192, "o[0].n": 208}
OFFSETS |= {"o[1].j": 304, "o[1].k": 320, "o[1].l": 336, "o[1].m": 368, "o[1].n": 384}


def test_blocks_are_std140_and_follow_the_other_uniforms():
    source = (
        V
        + EXAMPLE
        + """uniform Idle { float z; }; uniform int x;
        layout(row_major) uniform Rows { mat2x3 m; } rows[2]; out vec4 v;
        void main() { v = vec4(h[x], o[x].n[x][2].y, rows[1].m[x].z, gl_DepthRange.far); }"""
    )
    program = build(fragment=source)
    assert {member.name: member.offset for member in program.blocks[0].members} == OFFSETS
    places = [(block.name, block.offset, block.size) for block in program.blocks if block.stages]
    assert places == [("Example", 2, 480), ("Rows[0]", 122, 48), ("Rows[1]", 134, 48)]
    words = np.int32(1).tobytes() + np.float32([9, *range(120), *range(24)]).tobytes()
    outputs = run(program.fragment, 1, {}, words)
    assert color(outputs) == [80 / 4, (384 + 48 + 32 + 4) / 4, 12 + 8 + 1, 9]


def test_frag_color_goes_to_every_location_and_frag_data_to_those_it_names():
    assert color(shade(build(fragment="void main() { gl_FragColor = vec4(2); }")), 7) == [2] * 4
    outputs = shade(build(fragment="void main() { gl_FragData[2] = vec4(3); }"))
    assert outputs == dict.fromkeys(range(8, 12), 3)


def test_depth_and_discard_are_outputs_only_if_the_shader_has_them():
    source = "uniform bool b; void main() { if (b) discard; else gl_FragDepth = 0.25; }"
    program, z = build(fragment=source), {System.FRAG_Z: np.float32(0.5)}
    assert shade(program, None, {"b": 0}, z) == {Builtin.DEPTH: 0.25, Builtin.DISCARD: False}
    assert shade(program, None, {"b": 1}, z) == {Builtin.DEPTH: 0.5, Builtin.DISCARD: True}
    assert shade(build(fragment="void main() {}")) == {}


def test_window_and_point_coordinates_follow_their_conventions():
    source = (
        V
        + """layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;
        out vec4 o; void main() { o = vec4(gl_FragCoord.xy, gl_PointCoord); }"""
    )
    keys = (System.FRAG_X, System.FRAG_Y, System.SHAPE_S, System.SHAPE_T)
    systems = dict(zip(keys, np.float32([3.5, 1.5, 0.125, 0.25]), strict=True))
    for lower_left, t in ((0, 0.75), (1, 0.25)):
        uniforms = {"__target_height": 10, "__point_origin_lower_left": lower_left}
        assert color(shade(build(fragment=source), None, uniforms, systems)) == [3, 8, 0.125, t]


MAIN = "void main() {}"


@pytest.mark.parametrize(
    ("vertex", "fragment", "message"),
    [
        ([], [MAIN], "has no vertex shader"),
        (["int a;"], [MAIN], "has no main"),
        ([MAIN, MAIN], [MAIN], "defined in more than one"),
        (["void f(); void main() { f(); }"], [MAIN], "no shader of its stage defines it"),
        (
            ["void f(); void main() { f(); }", MAIN[:-3] + "; void f() { main(); }"],
            [MAIN],
            "recursion",
        ),
        (["uniform int u;" + MAIN], ["uniform uint u;" + MAIN], "two types, int and uint"),
        (["uniform int u = 1;" + MAIN], ["uniform int u = 2;" + MAIN], "different initializers"),
        (["uniform B { int a; };" + MAIN], ["uniform B { int b; };" + MAIN], "block `B`"),
        (["out vec2 v;" + MAIN], ["in vec3 v;" + MAIN], "vec2 in the vertex shader"),
        (["flat out vec2 v;" + MAIN], ["in vec2 v;" + MAIN], "flat in the vertex shader"),
        ([MAIN], ["in float v; void main() { v; }"], "no vertex shader declares"),
        (["const int k = 1;" + MAIN, "const int k = 2;"], [MAIN], "different initializers"),
        (["int n; int g = n;" + MAIN, "int n; int g = n;"], [MAIN], "different initializers"),
        ([MAIN], ["in vec4 gl_FragCoord;" + MAIN, "vec4 v = gl_FragCoord;"], "same way"),
        ([MAIN], ["layout(location = 1) out vec4 a, b;" + MAIN], "share location 1"),
    ],
)
def test_shaders_that_do_not_fit_are_refused(vertex, fragment, message):
    with pytest.raises(LinkError, match=f"^error: .*{message}"):
        build([V + source for source in vertex], [V + source for source in fragment])


@pytest.mark.parametrize(
    ("version", "vertex", "fragment", "message"),
    [
        (120, "varying vec4 v;", "varying vec4 v; vec4 c = v;", "never written"),
        (
            130,
            "flat out vec4 gl_BackColor; vec4 c = gl_BackColor++;",
            "vec4 c = gl_Color;",
            "differ",
        ),
    ],
)
def test_old_varyings_that_do_not_fit_are_refused(version, vertex, fragment, message):
    head, main = f"#version {version}\n", "void main() { gl_Position = vec4(0); }"
    with pytest.raises(LinkError, match=message):
        build(head + vertex + main, head + fragment + MAIN)


def test_a_size_can_follow_the_name_of_a_struct():
    source = (
        V
        + """struct S { float f; }; const S[2] k = S[](S(1), S(2)); uniform S[2] u = k;
        out float o; void main() { o = u[1].f; }"""
    )
    assert shade(build(fragment=source))[0] == 2
