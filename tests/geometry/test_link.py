"""The linker's rules for geometry shaders and captured varyings."""

import pytest

from glsim.errors import InvalidOperation
from glsim.glsl import Stage, compile_shader, ir, link
from glsim.glsl.passes.verify import verify_program
from glsim.glsl.program import Interpolation
from tests.geometry.helpers import HEAD, build, capture, give_vertices, use

VERTEX = """out vec2 pair; out Block { float member; } block; out float array[2];
    void main() { gl_Position = vec4(1); pair = vec2(2, 3); block.member = 4; }"""
LAYOUT = "layout(lines) in; layout(points, max_vertices = 1) out;"
MAIN = "void main() { EmitVertex(); }"

BAD_GEOMETRY = {
    "an input primitive": "layout(points, max_vertices = 1) out;" + MAIN,
    "an output primitive": "layout(points) in; layout(max_vertices = 1) out;" + MAIN,
    "declares max_vertices": "layout(points) in; layout(points) out;" + MAIN,
    "differ in their input": [LAYOUT + MAIN, "layout(points) in;"],
    "is a vec2 in the vertex shader, and a vec3": LAYOUT
    + "in vec3 pair[]; void main() { gl_Position = pair[0].xyzz; EmitVertex(); }",
    "is a float[2] in the vertex shader": LAYOUT
    + "in float array[]; void main() { gl_Position = vec4(array[0]); EmitVertex(); }",
    "redeclare gl_PerVertex alike": LAYOUT
    + """in gl_PerVertex { vec4 gl_Position; } gl_in[];
    void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }""",
    "`Block` is declared in two different ways": LAYOUT + "in Block { int member; } b[];" + MAIN,
}


# The specification refuses these, and Mesa lets them through.
BAD_BY_THE_SPECIFICATION = {
    "has 3 elements": [LAYOUT + MAIN, "in vec2 pair[3];"],
    "has 4 elements": [LAYOUT + MAIN, "in vec2 pair[]; float f() { return pair[3].x; }"],
    "which no vertex shader declares": LAYOUT
    + "in vec4 other[]; void main() { gl_Position = other[0]; EmitVertex(); }",
}


def refusal(gl, program):
    assert not gl.glGetProgramiv(program, gl.GL_LINK_STATUS)
    return gl.glGetProgramInfoLog(program)


def assert_refused(gl, program, words):
    log = refusal(gl, program)
    assert words in log if gl.__name__ == "glsim.gl" else log


@pytest.mark.parametrize("words", BAD_GEOMETRY)
def test_a_geometry_shader_that_does_not_fit_is_refused(either, words):
    assert_refused(either, build(either, VERTEX, BAD_GEOMETRY[words]), words)


@pytest.mark.parametrize("words", BAD_BY_THE_SPECIFICATION)
def test_an_input_must_match_the_primitive_and_the_vertex_shader(gl, words):
    assert words in refusal(gl, build(gl, VERTEX, BAD_BY_THE_SPECIFICATION[words]))


def test_a_geometry_shader_needs_a_vertex_shader(either):
    assert_refused(either, build(either, None, LAYOUT + MAIN), "no vertex shader")


def test_the_fragment_shader_meets_the_geometry_shader_and_not_the_vertex_shader(gl):
    fragment = "in vec2 pair; out vec2 color; void main() { color = pair; }"
    program = build(gl, VERTEX, LAYOUT + MAIN, fragment)
    assert "which no geometry shader declares" in refusal(gl, program)


def test_the_total_of_emitted_components_has_a_limit(gl):
    geometry = """layout(points) in; layout(points, max_vertices = 256) out; out float extra;
        void main() { gl_Position = vec4(1); extra = 1; EmitVertex(); }"""
    assert "256 vertices of 5 components" in refusal(gl, build(gl, VERTEX, geometry))


@pytest.mark.parametrize(
    ("captured", "words"),
    [
        (["missing"], "among the outputs of the vertex shader"),
        (["block.member"], "among the outputs"),
        (["pair", "pair"], "twice"),
        (["array", "array[1]"], "twice"),
        (["array[2]"], "is a float[2]"),
        (["pair[0]"], "is a vec2"),
    ],
)
def test_a_name_that_cannot_be_captured_is_refused(either, captured, words):
    assert_refused(either, build(either, VERTEX, captured=captured), words)


def test_one_shader_may_give_the_layout_for_another(either):
    body = """in vec2 pair[]; in Block { float member; } b[]; out vec3 sum;
        void main() {
            sum = vec3(pair[1], b[0].member) + gl_in[1].gl_Position.xyz;
            EmitVertex();
        }"""
    use(either, VERTEX, [body, LAYOUT], captured=["sum"])
    give_vertices(either)
    written = capture(either, "POINTS", lambda: either.glDrawArrays(either.GL_LINES, 0, 2), 3, "f")
    assert written.tolist() == [3, 4, 5]


@pytest.mark.parametrize(
    ("size", "last", "links"), [("", 2, 1), ("3", 0, 1), ("", 1, 0), ("4", 2, 0)]
)
def test_an_unsized_member_of_a_block_is_as_long_as_its_subscripts_need(either, size, last, links):
    vertex = "out Block { float open[]; } block; void main() { block.open[2] = 1; }"
    geometry = f"""{LAYOUT} in Block {{ float open[{size}]; }} block[];
        void main() {{ gl_Position = vec4(block[0].open[{last}]); EmitVertex(); }}"""
    assert either.glGetProgramiv(build(either, vertex, geometry), either.GL_LINK_STATUS) == links


def test_both_stages_must_say_that_a_varying_is_invariant(either):
    vertex = "invariant out vec4 value; void main() { value = vec4(1); }"
    geometry = LAYOUT + "in vec4 value[]; void main() { gl_Position = value[0]; EmitVertex(); }"
    assert_refused(either, build(either, vertex, geometry), "invariant in the vertex shader alone")


def test_max_vertices_may_be_zero(either):
    geometry = "layout(points) in; layout(points, max_vertices = 0) out;"
    geometry += "void main() { gl_Position = vec4(1); EmitVertex(); }"
    use(either, VERTEX, geometry, captured=["gl_Position"])
    give_vertices(either)
    assert not capture(either, "POINTS", lambda: either.glDrawArrays(either.GL_POINTS, 0, 2)).size


def test_a_program_describes_its_geometry_shader(either):
    gl = either
    layout = "layout(triangles_adjacency) in; layout(line_strip, max_vertices = 7) out;"
    program = use(gl, VERTEX, layout + MAIN)
    names = (gl.GL_GEOMETRY_INPUT_TYPE, gl.GL_GEOMETRY_OUTPUT_TYPE, gl.GL_GEOMETRY_VERTICES_OUT)
    answers = [gl.glGetProgramiv(program, name) for name in names]
    assert answers == [gl.GL_TRIANGLES_ADJACENCY, gl.GL_LINE_STRIP, 7]


def test_a_program_without_a_geometry_shader_has_no_layout(gl):
    with pytest.raises(InvalidOperation, match="not linked with a geometry shader"):
        gl.glGetProgramiv(use(gl, VERTEX), gl.GL_GEOMETRY_VERTICES_OUT)


@pytest.mark.parametrize("mode", ["POINTS", "LINES", "QUADS", "POLYGON", "TRIANGLES_ADJACENCY"])
def test_a_draw_must_give_what_the_geometry_shader_takes(gl, mode):
    use(gl, VERTEX, "layout(triangles) in; layout(points, max_vertices = 1) out;" + MAIN)
    for call in (lambda mode: gl.glDrawArrays(mode, 0, 6), gl.glBegin):
        with pytest.raises(InvalidOperation, match=f"GL_{mode}, but .* takes triangles"):
            call(getattr(gl, f"GL_{mode}"))


def linked(**sources):
    program = link([compile_shader(Stage[name.upper()], HEAD + s) for name, s in sources.items()])
    verify_program(program)
    return program


def test_emits_that_unroll_need_no_memory_and_unread_outputs_go():
    program = linked(
        vertex=VERTEX,
        geometry="""layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
            in vec2 pair[]; out vec2 own;
            void main() {
                for (int i = 0; i < 3; i++) {
                    gl_Position = gl_in[i].gl_Position;
                    own = pair[i];
                    EmitVertex();
                }
            }""",
        fragment="in vec2 own; out float color; void main() { color = own.y; }",
    )
    assert {type(step) for step in program.geometry.program.vertex.body} == {ir.ReadInput}
    assert len(program.vertex_alone.varyings) == 1


def test_centroid_applies_to_variables_and_to_members_of_blocks():
    declared = """{0} Block {{ centroid {0} float a; float b; }} block;
        noperspective centroid {0} float c; flat centroid {0} float d;"""
    program = linked(
        vertex=declared.format("out") + "void main() { block.a = block.b = c = d = 1.0; }",
        fragment=declared.format("in")
        + "out vec4 color; void main() { color = vec4(block.a, block.b, c, d); }",
    )
    expected = ["SMOOTH_CENTROID", "SMOOTH", "NOPERSPECTIVE_CENTROID", "FLAT"]
    assert program.varyings == tuple(Interpolation[name] for name in expected)


def test_an_output_with_index_1_leaves_room_for_no_second_location(gl):
    fragment = """layout(location = 0, index = 1) out vec4 a; layout(location = 1) out vec4 b;
        void main() { a = b = vec4(1); }"""
    assert "`b` is beyond location 0" in refusal(gl, build(gl, VERTEX, None, fragment))
