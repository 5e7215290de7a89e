import pytest

from glsim.glsl import CompileError, Stage, compile_shader
from glsim.glsl.front.preprocess import preprocess
from glsim.glsl.language import Options


def expanded(source, **options):
    return " ".join(token.text for token in preprocess(source, Options(**options)).tokens)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#define A A + 1\nA", "A + 1"),
        ("#define A B\n#define B A\nA B", "A B"),
        ("#define F(x) x * x\nF(F(2))", "2 * 2 * 2 * 2"),
        ("#define F(x) x\n#define A A + 1\nF(A)", "A + 1"),
        ("#define F(x, y) y x\nF((a, b),\n c) F", "c ( a , b ) F"),
        ("#define F (x)\nF(1)", "( x ) ( 1 )"),
        ("#define G(x) x\n#define F G\nF(1)", "1"),
        ("#define f(a) a * g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        ("#define N 1\n#define P(a, b) a ## b\nP(x, N) P(, N) P(y, )", "xN 1 y"),
        ("#define M -\n-M x", "- - x"),
        ("#define A 1 \\\n + /* two\nlines */ 2\nA", "1 + 2"),
        ("#if 0\n#error no\n#if ?\n#else\n#endif\n'\n#elif 2 > 1\na\n#elif 1/0\nb\n#endif", "a"),
        ("#define X\n#if defined X && !defined(Y) && (Y == 0 || 1 / 0)\na\n#endif", "a"),
        ("#if -7 / 2 == -3 && 1 + 2 * 3 << 1 == 14 && 010 == 0x8\na\n#endif", "a"),
        ("#version 130\n__VERSION__ __LINE__\n#line 7 3\n__LINE__ __FILE__", "130 2 8 3"),
        ("#version 330\n#line 7\n__LINE__ GL_core_profile GL_ES", "7 1 GL_ES"),
        ("#version 300 es\nGL_ES", "1"),
    ],
)
def test_macros_and_conditions_follow_the_c_rules(source, expected):
    assert expanded(source) == expected


def test_the_caller_can_define_macros():
    assert expanded("#version 330\nN", defines=(("N", "2 + 3"),)) == "2 + 3"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_text_compiles_however_it_was_saved(ending, mark):
    lines = [
        "#version 330 // größe ✓",
        "#define A \\",
        " 1",
        "void main() { int a = A; }",
        "// end",
    ]
    assert compile_shader(Stage.VERTEX, mark + ending.join(lines)).version == 330
    with pytest.raises(CompileError, match=r"^0:6\(2\)"):
        compile_shader(Stage.VERTEX, mark + ending.join([*lines, " $"]))


def test_an_extension_that_is_not_offered_is_neither_defined_nor_enabled():
    name = "GL_ARB_shader_bit_encoding"
    assert (expanded(name), expanded(name, extensions=frozenset())) == ("1", name)
    source = f"#extension {name} : enable\nint a = floatBitsToInt(1.0);"
    assert compile_shader(Stage.VERTEX, source).log == ""
    with pytest.raises(CompileError, match=r"needs GLSL 3\.30"):
        compile_shader(Stage.VERTEX, source, extensions=())


def test_an_unknown_extension_draws_a_warning():
    log = compile_shader(Stage.VERTEX, "#extension GL_X_y : enable").log
    assert log == "0:1(12): warning: extension `GL_X_y` is not supported\n"
