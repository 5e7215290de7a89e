"""The piglit runner must be able to fail. These tests are written here, in piglit's formats."""

import gzip

import pytest

from tools.piglit import catalogue
from tools.piglit.__main__ import main
from tools.piglit.running import read_log, run_test

TINTED = """[require]
GLSL >= 1.40
SIZE 8 8
{require}
[vertex shader passthrough]
[fragment shader]
uniform vec4 tint;
layout(row_major) uniform Block {{ mat2 turn[2]; }};
{declarations}
void main() {{ gl_FragColor = tint + vec4(turn[1][0], 0, 0); }}
[test]
clear color 0 0 1 0
clear
uniform vec4 tint 0 0x3f800000 0 1  # green
{commands}
"""
HALF = "draw rect ortho 0 0 4 8\n"
COMPILER = "// [config]\n// expect_result: {}\n// glsl_version: 1.10\n// [end config]\n{}"


def tinted(commands="", require="", declarations=""):
    return TINTED.format(commands=commands, require=require, declarations=declarations)


SHADER_TESTS = [
    (tinted(HALF + "probe rect rgba (0, 0, 4, 8) (0, 1, 0, 1)\nprobe rgb 4 0 0 0 1"), "pass", ""),
    (tinted("uniform mat2 turn[1] 1 -1 0 0\n" + HALF + "probe rgb 0 0 1 0 0"), "pass", ""),
    (tinted(HALF + "probe all rgb 0 1 0"), "fail", "pixel (4, 0) is 0 0 1"),
    (tinted(HALF + "probe rgba 0 0 0 1 0 0"), "fail", "pixel (0, 0) is 0 1 0 1"),
    (tinted(HALF + "relative probe rgb (1.0, 1.0) (0, 1, 0)"), "fail", "pixel (7, 7)"),
    (tinted("probe rgb 0 0 0 0 0.98"), "fail", "pixel (0, 0)"),
    (tinted("tolerance 0 0 0.03 0\nprobe rgb 0 0 0 0 0.98"), "pass", ""),
    (tinted("probe rgb 8 0 0 0 0"), "fail", "nan"),
    (tinted("uniform float absent 1"), "fail", "absent is not active"),
    (tinted("uniform int tint 1"), "fail", "GL_INVALID_OPERATION"),
    (tinted("active uniform turn GL_UNIFORM_MATRIX_STRIDE 8"), "fail", "it is 16"),
    (tinted("blit all"), "fail", "does not know this command"),
    (tinted("link error"), "fail", "linked, but it is invalid"),
    (tinted(declarations="nonsense"), "fail", "did not compile"),
    ("[fragment shader]\nvoid f() {}\n[test]\nlink error", "pass", ""),
    ("[fragment shader]\nvoid f() {}\n[test]\nlink success", "fail", "did not link"),
    (tinted(require="GL_ARB_gpu_shader_fp64"), "skip", "GL_ARB_gpu_shader_fp64"),
    (tinted("link error", require="GL_ARB_sync"), "fail", "linked"),
    (tinted(require="GL_MAX_VERTEX_ATTRIBS >= 999"), "fail", "it needs"),
]


@pytest.mark.parametrize(("source", "status", "reason"), SHADER_TESTS, ids=range(len(SHADER_TESTS)))
def test_a_shader_test_passes_only_if_every_command_holds(tmp_path, source, status, reason):
    (tmp_path / "a.shader_test").write_text(source)
    result = run_test(tmp_path, "reference", "a.shader_test")
    assert result.status == status, result.reason
    assert reason in result.reason


@pytest.mark.parametrize("expected", ["pass", "fail"])
@pytest.mark.parametrize("valid", [True, False])
def test_a_compiler_test_passes_only_with_the_result_that_it_expects(tmp_path, expected, valid):
    (tmp_path / "a.frag").write_text(COMPILER.format(expected, "void f() {}" if valid else "f()"))
    passed = run_test(tmp_path, "reference", "a.frag").status == "pass"
    assert passed == (valid == (expected == "pass"))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command on a piglit that has a test that passes, one that fails and one for ES."""
    (tmp_path / "tests").mkdir()
    index = ""
    for name, source, runner in (("good", "", ""), ("bad", "f(", ""), ("es", "f(", "_gles2")):
        (tmp_path / f"tests/{name}.frag").write_text(COMPILER.format("pass", f"int a; {source}"))
        command = [f"glslparsertest{runner}", f"tests/{name}.frag"]
        index += f'<Test><option name="command" value="{command}"/></Test>'
    (tmp_path / "tests/glslparser.xml.gz").write_bytes(gzip.compress(f"<a>{index}</a>".encode()))
    monkeypatch.setattr(catalogue, "KNOWN_FAILURES", tmp_path / "known.toml")
    monkeypatch.setattr("os.environ", {})

    def run(known, **options):
        catalogue.KNOWN_FAILURES.write_text(f"[[fail]]\ntests = {known}")
        return main(kind="compiler", piglit=tmp_path, **options)

    return run


def test_the_known_failures_are_checked_both_ways(run, capsys):
    assert run(["tests/bad.frag"]) == 0
    assert run([]) == 1
    assert "UNEXPECTED fail, not pass: tests/bad.frag" in capsys.readouterr().out
    assert run(["tests/bad.frag", "tests/good.frag"]) == 1
    assert "UNEXPECTED pass, not fail: tests/good.frag" in capsys.readouterr().out


def test_a_run_resumes_from_a_log_that_was_cut_short(run, tmp_path):
    log = tmp_path / "log"
    run([], log=log)
    log.write_text(log.read_text()[:-9])
    assert run(["tests/bad.frag"], log=log) == 0
    assert [result.name for result in read_log(log)] == ["tests/bad.frag", "tests/good.frag"]
