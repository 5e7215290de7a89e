"""Large shaders compile, and those past a limit are refused with its name."""

import sys

import pytest

from glsim.glsl import CompileError, LinkError, Stage, compile_shader, limits
from tests.glsl.running import build, integer_function, results

DEEP = limits.MAX_NESTING + 1


def doubling(first, step, times=40):
    return "\n".join([first, *(step.format(new=i + 1, old=i) for i in range(times))]) + "\n"


REFUSED = {
    "source": (" " * (limits.MAX_SOURCE_CHARACTERS + 1), "longer than"),
    "macro tokens": (doubling("#define A0 x", "#define A{new} A{old} A{old}") + "A40", "expand to"),
    "empty macros": (doubling("#define A0", "#define A{new} A{old} A{old}") + "A40", "expand to"),
    "macro depth": ("#define F(x) x\n" + "F(" * 200 + ")" * 200, "macros nest"),
    "condition": ("#if " + "(" * DEEP + "1" + ")" * DEEP, "nests more"),
    "operators": ("int a = " + "- " * DEEP + "1;", "nests more"),
    "chain": ("int a = 1" + " + 1" * 20 * DEEP + ";", "nests more"),
    "braces": ("void main() " + "{" * 2 * DEEP + "}" * 2 * DEEP, "nests more"),
    "array": ("vec4 a[100000000];", "more than 65536 components"),
    "unsized array": ("float a[]; float b = a[2000000000];", "outside"),
    "struct": (doubling("struct S0 { int a; };", "struct S{new} {{ S{old} a, b; }};"), "65536"),
    "struct depth": (
        doubling("struct S0 { int a; };", "struct S{new} {{ S{old} a; }};", 99),
        "nest",
    ),
    "number": ("#version 330\nint a = " + "9" * 5000 + ";", "does not fit"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_source_past_a_limit_is_refused(name):
    source, message = REFUSED[name]
    before = sys.getrecursionlimit()
    with pytest.raises(CompileError, match=message):
        compile_shader(Stage.VERTEX, source)
    assert sys.getrecursionlimit() == before


@pytest.mark.parametrize("first", ["void f0() { a++; }", "void f0() {}"])
def test_calls_that_double_are_refused(first):
    functions = doubling(first, "void f{new}() {{ f{old}(); f{old}(); }}")
    with pytest.raises(LinkError, match="with its calls inlined"):
        integer_function("f40();", functions)


def test_loops_nested_past_the_limit_are_refused():
    with pytest.raises(LinkError, match="nests more than"):
        integer_function("while (a-- > 0) " * (limits.MAX_IR_NESTING + 1) + "result++;")


def test_long_chains_compile():
    assert results(integer_function("result = a" + " + a" * 900 + ";"), [2]) == [1802]
    chain = " else ".join(f"if (a == {i}) result = a * b + {i};" for i in range(400))
    assert results(integer_function(chain), [0, 399, 400], 2) == [0, 1197, 0]
    exits = "".join(f"if (a == {i}) return b * {i};" for i in range(400))
    program = integer_function("result = f();", f"int f() {{ {exits} return -1; }}")
    assert results(program, [1, 399, 400], 2) == [2, 798, -1]


@pytest.mark.parametrize(
    ("vertex", "fragment", "message"),
    [
        ("in mat4 m[5]; void main() { gl_Position = m[0][0]; }", "", "there are 16 attributes"),
        (
            "uniform vec4 u[5000]; void main() { gl_Position = u[0]; }",
            "",
            "20000 uniform components",
        ),
        ("uniform sampler1D s[17]; void main() { texture(s[0], 0.0); }", "", "17 samplers"),
        (
            "out vec4 v[33]; void main() { v[0].x = 1; }",
            "in vec4 v[33]; uniform int i; out vec4 o; void main() { o = v[i]; }",
            "132 components pass",
        ),
    ],
)
def test_a_program_past_a_limit_is_refused(vertex, fragment, message):
    with pytest.raises(LinkError, match=message):
        build(f"#version 330\n{vertex}", f"#version 330\n{fragment}" if fragment else None)
