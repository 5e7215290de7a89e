"""docs/coverage.md, the version and the extension strings say what is so."""

import re

import numpy as np
import pytest

import glsim
from glsim.gl import constants
from glsim.gl.registry import COMMANDS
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


def test_the_page_lists_each_function_that_works_once():
    listed = []
    for block in generate_coverage.generate().split("\n\n"):
        if re.match(r"\W+Functions", block):
            block = re.sub(r"(?m) \| .*$", "", block)
            listed += [
                name for pattern in re.findall("`(.*?)`", block) for name in expanded(pattern)
            ]
    assert sorted(listed) == sorted(ENTRIES)


def test_every_function_up_to_3_3_is_implemented():
    assert {
        name for name, row in COMMANDS.items() if row.version <= "3.3"
    } - ENTRIES.keys() == set()


@pytest.fixture(scope="module")
def registry():
    return generate_registry.load()


def claimed(gl):
    count = gl.glGetIntegerv(gl.GL_NUM_EXTENSIONS)
    return [gl.glGetStringi(gl.GL_EXTENSIONS, index).decode() for index in range(count)]


def names_in(registry, extensions, tag):
    found = [registry.find(f"extensions/extension[@name='{name}']") for name in extensions]
    parts = [part for each in found for part in each.iterfind("require")]
    parts = [part for part in parts if part.get("api", "gl") == "gl"]
    return {item.get("name") for part in parts for item in part.iterfind(tag)}


@pytest.mark.parametrize("function", ["glGetDoublev", "glIsEnabled"])
def test_every_name_that_mesa_answers_is_answered_with_as_many_values(gl, registry, function):
    def count(gl, name):
        out = np.full(256, -77.0)
        try:
            getattr(gl, function)(values[name], *[out][: function != "glIsEnabled"])
        except (glsim.Error, GL.GLError):
            return None
        if gl.glGetError():
            return None
        return 0 if name.startswith("GL_COMPRESSED_TEXTURE_FORMATS") else (out != -77).sum()

    versions = generate_registry.first_versions(registry, "enum")
    names = {name for name, version in versions.items() if version <= "3.3"}
    names |= names_in(registry, claimed(gl), "enum")
    values = {
        name: getattr(gl, name) for name in sorted(names) if 0x200 <= getattr(gl, name) < 0x10000
    }
    with mesa_context(8, 8):
        count(GL, "GL_NEVER")  # PyOpenGL can lose the first error of a context
        theirs = {name: found for name in values if (found := count(GL, name)) is not None}
    if function == "glIsEnabled":  # Mesa takes it for a capability
        theirs = {name: n for name, n in theirs.items() if "COVERAGE_INVERT" not in name}
    assert len(theirs) > 100
    assert {name: theirs[name] for name in theirs if count(gl, name) != theirs[name]} == {}


def test_an_extension_is_claimed_with_its_functions_and_constants(gl, registry):
    extensions = claimed(gl)
    assert extensions == gl.glGetString(gl.GL_EXTENSIONS).decode().split()
    assert [name for name in names_in(registry, extensions, "enum") if not hasattr(gl, name)] == []
    for name in names_in(registry, extensions, "command"):
        assert getattr(gl, name).__name__ in ENTRIES, name
    gl.glActiveTextureARB(gl.GL_TEXTURE1_ARB)
    assert gl.glGetIntegerv(gl.GL_ACTIVE_TEXTURE_ARB) == GL.GL_TEXTURE1


def test_the_extensions_that_mujoco_looks_for_are_claimed(gl):
    names = "ARB_framebuffer_object ARB_vertex_buffer_object ARB_clip_control"
    names += " ARB_depth_buffer_float ARB_seamless_cube_map EXT_texture_sRGB"
    assert {f"GL_{name}" for name in names.split()} <= set(claimed(gl))


@pytest.mark.parametrize("internal", ["RG8", "SRGB8_ALPHA8", "RG16F", "R11F_G11F_B10F", "RGBA8I"])
def test_the_extensions_own_queries_describe_the_framebuffer_as_on_mesa(gl, internal):
    def answers(gl):
        renderbuffer = gl.glGenRenderbuffers(1)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, gl.glGenFramebuffers(1))
        gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, renderbuffer)
        gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, getattr(gl, f"GL_{internal}"), 1, 1)
        attachment = (gl.GL_COLOR_ATTACHMENT0, gl.GL_RENDERBUFFER, renderbuffer)
        gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, *attachment)
        gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER)
        values = np.zeros((3, 4), np.int32)
        names = (
            "RGBA_SIGNED_COMPONENTS_EXT",
            "RGBA_FLOAT_MODE_ARB",
            "FRAMEBUFFER_SRGB_CAPABLE_EXT",
        )
        for name, row in zip(names, values, strict=True):
            gl.glGetIntegerv(getattr(constants, f"GL_{name}"), row)
        return values.tolist()

    with mesa_context(1, 1):
        assert answers(gl) == answers(GL)


@pytest.mark.parametrize("profile", ["core", "compatibility"])
def test_the_versions_are_in_the_form_that_clients_parse(profile):
    with glsim.Context(1, 1, backend="reference", profile=profile):
        gl = glsim.gl
        assert gl.glGetString(gl.GL_VERSION).decode() == f"3.3 ({profile.title()} Profile) glsim"
        assert gl.glGetString(gl.GL_SHADING_LANGUAGE_VERSION) == b"3.30"
        assert [gl.glGetIntegerv(name) for name in (gl.GL_MAJOR_VERSION, gl.GL_MINOR_VERSION)] == [
            3,
            3,
        ]


def test_the_core_profile_claims_no_extension_of_fixed_function(core):
    assert "GL_ARB_sampler_objects" in claimed(core)
    assert not {"GL_ARB_multitexture", "GL_ARB_compatibility"} & set(claimed(core))
