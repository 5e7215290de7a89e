import json
import subprocess
import sys

import pytest

import glsim
from glsim.cli import main

SCRIPT = """\
import sys, glsim, sibling
from glsim.gl import *
context = glsim.Context(4, 4, backend="reference")
context.make_current()
glBindBuffer(GL_ARRAY_BUFFER, 3)
glRectf(2, 2, 3, 3)
context.release()
print(__name__, *sys.argv[1:])
"""


@pytest.fixture
def script(tmp_path):
    (tmp_path / "sibling.py").touch()
    path = tmp_path / "my script.py"
    path.write_text(SCRIPT)
    yield path
    sys.modules.pop("sibling", None)


def test_it_runs_the_script_as_python_would_and_logs_its_calls(script, capsys):
    assert main(["trace", str(script), "--", "--size", "3"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("my script.py:5 ")
    assert "glBindBuffer(GL_ARRAY_BUFFER, 3) → array buffer: 0 → 3" in lines[0]
    assert lines[2] == "__main__ --size 3"
    assert "hint: Nothing in this frame was drawn" in lines[3]  # though nothing closed the context
    assert glsim.Context.default_trace is False


def test_json_lines_are_alone_on_stdout(script, capsys):
    assert main(["trace", "--json", str(script)]) == 0
    output = capsys.readouterr()
    records = [json.loads(line) for line in output.out.splitlines()]
    assert [(r["kind"], r["call"], r["line"]) for r in records] == [
        ("call", "glBindBuffer", 5),
        ("call", "glRectf", 6),
        ("hint", "glRectf", 6),
    ]
    assert records[0]["changes"] == [{"what": "array buffer", "old": "0", "new": "3"}]
    assert output.err == "__main__\n"


def test_hints_can_be_asked_for_alone(script, capsys):
    main(["trace", "--hints", "--json", str(script)])
    assert [json.loads(line)["kind"] for line in capsys.readouterr().out.splitlines()] == ["hint"]


def test_a_script_that_fails_shows_its_own_traceback(script, capsys):
    script.write_text("\nraise KeyError('mine')\n")
    with pytest.raises(SystemExit, match="1"):
        main(["trace", str(script)])
    error = capsys.readouterr().err
    assert f'File "{script}", line 2' in error
    assert error.count("File ") == 1


def test_a_missing_script_is_named(tmp_path, capsys):
    assert main(["trace", str(tmp_path / "absent.py")]) == 2
    assert "absent.py" in capsys.readouterr().err


def test_a_reader_that_stops_early_ends_it_quietly(script):
    script.write_text(SCRIPT.replace("glRectf(2, 2, 3, 3)", "while True: glFlush()"))
    command = [sys.executable, "-m", "glsim", "trace", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
