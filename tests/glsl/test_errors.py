"""An invalid shader is refused with its cause, at the place that `§` marks."""

import pytest

from glsim.glsl import CompileError, Stage, compile_shader

CASES = [
    (330, '#§include "a.glsl"', "not a directive"),
    (330, "#§if 1\n", "has no #endif"),
    (330, "#§error not today", "#error not today"),
    (330, "int a; §/* open", "no closing"),
    (330, "int a = §“1”;", "U\\+201C"),
    (330, "#define A 1\n#define §A 2", "already defined"),
    (330, "#define BAD (1 + nothing)\nint a =\n  §BAD;", "`nothing` is not declared"),
    (330, "#define F(x) (x)\nint a = F(1 +\n §nothing);", "`nothing` is not declared"),
    (330, "#define F(x, y) x\nint a = §F(1);", "takes 2 arguments, not 1"),
    (330, "int a = 1 + \\\n §b;", "not declared"),
    (330, "void main() { int a = 1\n §a++; }", "`;` missing at the end of line 2"),
    (330, "void main() { int a = §; }", "expecting an expression"),
    (330, "void main() { int a;§", "end of the source, expecting `}`"),
    (330, "float colour; float a = §color;", "did you mean `colour`"),
    (330, "int §half;", "reserved word"),
    (330, "int §gl_mine;", "reserved"),
    (330, "int a = §09;", "not a number"),
    (330, "int §a = 1.0;", "must be of type int, but this is float"),
    (110, "float §a = 1;", "must be of type float, but this is int"),
    (120, "int a = 1 §% 2;", "needs GLSL 1.30, and this shader is GLSL 1.20"),
    (120, "§uint a;", "needs GLSL 1.30"),
    (130, "§layout(location = 0) out vec4 a;", "GL_ARB_explicit_attrib_location"),
    (330, "vec3 a = vec3(1) §+ vec2(1);", "operands of one size.*vec3 and vec2"),
    (330, "vec2 a = mat3(1) §* vec2(1);", "as many columns"),
    (330, "vec2 v; float a = v.§z;", "not a swizzle of vec2"),
    (330, "void main() { vec2 v; v.xx §= v; }", "repeats a component"),
    (330, "vec4 a = §vec4(1, 2);", "needs 4 components, and has 2"),
    (330, "int v[2]; int a = v§[2];", "index 2 is outside int\\[2\\]"),
    (330, "int n; int v[§n];", "constant expression"),
    (330, "uniform int u; void main() { u §= 1; }", "`u` is a uniform"),
    (330, "float a = §dot(vec2(1), vec3(1));", "`dot\\(vec2, vec3\\)`.*dot\\(vec4, vec4\\)"),
    (330, "void f(int, float); void f(float, int); void main() { §f(1, 1); }", "ambiguous"),
    (330, "void f(out int x); void main() { §f(1); }", "must be a variable"),
    (330, "int §f() { return f(); }", "no recursion"),
    (330, "int f() { §return 1.0; }", "returns int, but this `return` gives float"),
    (330, "void main() { §break; }", "only in a loop or a switch"),
    (330, "void main() { if (§1) return; }", "must be of type bool"),
    (330, "void main() { switch (1) { case 1: §case 1: break; } }", "already has `case 1`"),
    (330, "in int §a;", "must be `flat`"),
    (330, "in §flat int a;", "must come before `in`"),
    (330, "vec4 a = §gl_Color;", "compatibility profile"),
    (330, "vec4 a = §gl_Position;", "does not exist in a fragment shader"),
    (330, "out vec4 a; void main() { a = vec4(0); gl_FragColor §= a; }", "cannot write both"),
    (330, "uniform sampler2D s[2]; int i; vec4 a = texture(s§[i], vec2(0));", "must be constant"),
    (330, "uniform sampler1D s; vec4 a = §textureOffset(s, 0.0, 8);", "from -8 to 7"),
    (330, "vec2 a = §__shape;", "`__shape` is not part of GLSL 3.30"),
    (100, "float §a;", "precision highp float"),
    ("300 es", "§varying highp float a;", "reserved word"),
]


@pytest.mark.parametrize(("version", "marked", "message"), CASES)
def test_the_log_gives_the_place_and_the_cause(version, marked, message):
    before, after = f"#version {version}\n{marked}".split("§")
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    with pytest.raises(CompileError, match=rf"^0:{line}\({column}\): error: .*{message}"):
        compile_shader(Stage.FRAGMENT, before + after)


def test_an_unknown_version_lists_the_known_ones():
    with pytest.raises(CompileError, match=r"`#version 450 core` is not supported.*330"):
        compile_shader(Stage.VERTEX, "#version 450 core")


def test_a_core_context_takes_the_compatibility_profile_out_of_140():
    source = "#version 140\nvoid main() { gl_Position = ftransform(); }"
    assert "gl_Vertex" in compile_shader(Stage.VERTEX, source).uses
    with pytest.raises(CompileError, match="compatibility profile"):
        compile_shader(Stage.VERTEX, source, core=True)
