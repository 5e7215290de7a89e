import re
from pathlib import Path

import pytest

from glsim.cli import main
from glsim.context import _current_contexts

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def close_leftovers():
    yield
    for context in list(_current_contexts.values()):
        context.close()


def test_the_tutorials_code_prints_each_line_that_the_page_shows(tmp_path, capsys, close_leftovers):
    script = tmp_path / "wall.py"
    script.write_text("".join(blocks("tutorial.md", "python")), encoding="utf-8")
    assert main(["trace", str(script)]) == 0
    printed = capsys.readouterr().out.splitlines()
    shown = "".join(blocks("tutorial.md", "text")).splitlines()
    assert len(shown) > 10
    assert [line for line in shown if line not in printed] == []
    assert sum(" hint: " in line for line in printed) == 1


def test_the_plugins_example_draws_an_orange_square(glsim_context):
    (example,) = [block for block in blocks("debugging.md", "python") if "glsim_golden" in block]
    scope, pictures = {}, []
    exec(example, scope)
    scope["test_square"](glsim_context, lambda context: pictures.append(context.color()))
    assert pictures[0][128, [0, 128]].tolist() == [[0, 0, 0, 0], [255, 128, 0, 255]]
