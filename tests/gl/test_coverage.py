"""docs/coverage.md, the version and the extension strings say what is so."""

import re

import numpy as np
import pytest

import glsim
from glsim.gl import constants
from glsim.gl.registry import COMMANDS, EXTENSION_NAMES
from glsim.state.dispatch import ENTRIES
from tests.support.mesa import GL, mesa_context
from tools import generate_coverage, generate_registry


def expanded(pattern):
    if found := re.search(r"\{(.*?)\}", pattern):
        before, after = pattern[: found.start()], pattern[found.end() :]
        return [name for part in found[1].split(",") for name in expanded(before + part + after)]
    return [pattern]


def test_the_page_is_current():
    text = generate_coverage.PAGE.read_text(encoding="utf-8")
    assert text == generate_coverage.generate(), "Run tools/generate_coverage.py."


def test_the_page_lists_each_function_once_and_under_the_right_heading():
    listed = []
    for block in generate_coverage.generate().split("\n\n"):
        if heading := re.match(r"\W+(Implemented|Unsupported)", block):
            block = re.sub(r"(?m) \| .*$", "", block)
            names = [name for pattern in re.findall("`(.*?)`", block) for name in expanded(pattern)]
            listed += [(name, heading[1] == "Implemented") for name in names]
    wanted = [(name, name in ENTRIES) for name, row in COMMANDS.items() if row.version <= "3.3"]
    assert sorted(listed) == sorted(wanted)


def test_every_function_of_opengl_1_is_implemented():
    assert [
        name for name, row in COMMANDS.items() if row.version < "2" and name not in ENTRIES
    ] == []


@pytest.mark.parametrize("function", ["glGetDoublev", "glIsEnabled"])
def test_every_name_of_opengl_1_that_mesa_answers_is_answered_with_as_many_values(gl, function):
    def count(gl, name):
        out = np.full(256, -77.0)
        try:
            getattr(gl, function)(getattr(constants, name), *[out][: function != "glIsEnabled"])
        except (glsim.Error, GL.GLError):
            return None
        if gl.glGetError():
            return None
        return 0 if name == "GL_COMPRESSED_TEXTURE_FORMATS" else (out != -77).sum()

    versions = generate_registry.first_versions(generate_registry.load(), "enum")
    names = [
        name for name, version in versions.items() if version < "2" and "_BIT_" not in name + "_"
    ]
    with mesa_context(8, 8):
        theirs = {name: found for name in names if (found := count(GL, name)) is not None}
    if function == "glIsEnabled":
        theirs.pop("GL_SAMPLE_COVERAGE_INVERT", None)  # Mesa takes it for a capability
    assert len(theirs) > 70
    assert [name for name in theirs if count(gl, name) != theirs[name]] == []


def test_an_extension_is_claimed_with_its_functions_and_constants(gl):
    claimed = gl.glGetString(gl.GL_EXTENSIONS).decode().split()
    for extension, names in EXTENSION_NAMES.items():
        assert extension in claimed
        for name in names:
            assert name.startswith("GL_") or getattr(gl, name).__name__ in ENTRIES
    gl.glActiveTextureARB(gl.GL_TEXTURE1_ARB)
    assert gl.glGetIntegerv(gl.GL_ACTIVE_TEXTURE_ARB) == GL.GL_TEXTURE1


def test_the_core_profile_claims_no_extension_of_fixed_function(core):
    count = core.glGetIntegerv(core.GL_NUM_EXTENSIONS)
    assert b"GL_ARB_multitexture" not in [
        core.glGetStringi(core.GL_EXTENSIONS, i) for i in range(count)
    ]
