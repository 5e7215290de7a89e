"""A start is a process of its own, which reports its picture and whether it ran the compiler."""

import json
import os
import shutil
import subprocess
import sys
import zlib
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

import glsim
from glsim import disk_cache
from glsim.glsl import Stage, compile_shader, ir, link
from glsim.glsl.flat import flatten, unflatten
from glsim.glsl.passes.dump import dump
from glsim.glsl.program import FeedbackNames
from tests.layer import props
from tests.support import drawing

START = """
import sys
import glsim
from glsim import gl

VERTEX = "attribute vec2 position; void main() { gl_Position = vec4(position, 0, 1); }"
FRAGMENT = "void main() { gl_FragColor = vec4(fract(gl_FragCoord.x * %s)); }"

with glsim.Context(3, 1, backend="reference") as context:
    mesh = glsim.Mesh(glsim.VertexAttribute.position, max_vertices=1)
    mesh.set_vertices([-2 / 3, 0])
    shader = glsim.Shader(VERTEX, FRAGMENT % 0.4)
    mesh.render(glsim.Pipeline(shader, mesh.layout, topology="points"))

    gl.glColor3f(0.4, 0, 0)
    gl.glRectf(-1 / 3, -1, 1 / 3, 1)

    program, shader = gl.glCreateProgram(), gl.glCreateShader(gl.GL_FRAGMENT_SHADER)
    gl.glShaderSource(shader, FRAGMENT % "0.64f")
    gl.glCompileShader(shader)
    assert "warning" in gl.glGetShaderInfoLog(shader)
    gl.glAttachShader(program, shader)
    gl.glLinkProgram(program)
    gl.glUseProgram(program)
    if "--alpha-test" in sys.argv:
        gl.glEnable(gl.GL_ALPHA_TEST)
    gl.glRectf(1 / 3, -1, 1, 1)
    print(*context.color()[0, :, 0], "compiled" if "lark" in sys.modules else "recalled")
"""
PICTURE = "51 102 153"


def start(folder, *arguments, cwd=None):
    environment = {**os.environ, "GLSIM_CACHE_DIR": str(folder)}
    command = [sys.executable, "-c", START, *arguments]
    result = subprocess.run(command, env=environment, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def read_json(path):
    return json.loads(zlib.decompress(path.read_bytes()[32:]))


@pytest.fixture(scope="module")
def after_first_start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    assert start(folder) == f"{PICTURE} compiled"
    return folder


@pytest.fixture
def folder(after_first_start, tmp_path):
    return shutil.copytree(after_first_start, tmp_path / "cache")


def test_a_second_start_never_imports_the_compiler(folder):
    assert start(folder) == f"{PICTURE} recalled"


def test_a_recalled_shader_links_into_a_new_program(folder):
    assert start(folder, "--alpha-test") == f"{PICTURE} compiled"


def test_damaged_entries_are_rebuilt(folder):
    paths = list(folder.iterdir())
    for path in paths:
        path.write_bytes(path.read_bytes()[:-5])
    assert start(folder) == f"{PICTURE} compiled"
    assert all(map(read_json, paths))


def test_every_file_is_json(folder):
    assert all(map(read_json, folder.iterdir()))


def test_a_change_of_a_built_in_function_is_no_stale_hit(folder, tmp_path):
    copy = shutil.copytree(Path(glsim.__file__).parent, tmp_path / "edited" / "glsim")
    common = copy / "shaders" / "builtins" / "common.glsl"
    source = common.read_text(encoding="utf-8")
    common.write_text(
        source.replace(" fract(", " unused(") + "float fract(float x) { return 1.0; }"
    )
    assert start(folder, cwd=copy.parent) == "255 102 255 compiled"


def plain(value):
    """Something that `==` compares in full."""
    if isinstance(value, ir.Shader):
        return dump(value)
    if is_dataclass(value):
        return type(value), [plain(getattr(value, field.name)) for field in fields(value)]
    return (type(value), [*map(plain, value)]) if isinstance(value, tuple) else (type(value), value)


def test_a_program_comes_back_with_every_field(monkeypatch):
    monkeypatch.setenv("GLSIM_CACHE_MB", "0")
    sources = {
        Stage.VERTEX: "#version 330\nin vec4 position; void main() { gl_Position = position; }",
        Stage.GEOMETRY: """#version 330
            layout(points) in; layout(points, max_vertices = 1) out; out vec4 value;
            void main() { gl_Position = value = gl_in[0].gl_Position; EmitVertex(); }""",
        Stage.FRAGMENT: drawing.fragment(
            """
            float sums[8];
            for (int i = 0; i < count; i++) {
                if (value.x > float(i)) sums[i] += textureOffset(image, value.xy, ivec2(1, -1)).x;
            }
            color = scale * sums[count] + texelFetch(image, textureSize(image, 0), 0) * -0.0;
            if (gl_FrontFacing) discard;
            """,
            "uniform int count = 3; uniform sampler2D image; uniform Block { vec4 scale; };",
        ),
    }
    shaders = [compile_shader(*each) for each in sources.items()]
    program = link(shaders, feedback=FeedbackNames(("value",)))
    assert plain(unflatten(json.loads(json.dumps(flatten(program))))) == plain(program)


def test_programs_that_differ_only_in_their_options_have_their_own_entries():
    vertex = compile_shader(Stage.VERTEX, props.VERTEX)
    source = drawing.fragment("color = value * float(N);")
    programs = [
        link(
            [vertex, compile_shader(Stage.FRAGMENT, source, defines={"N": n})],
            attribute_locations={"position": location},
        )
        for n in "23"
        for location in (4, 5)
    ]
    assert len({(dump(each.fragment), each.locations) for each in programs}) == 4


@pytest.mark.parametrize("name", ["os:system", "builtins:eval", "glsim.glsl.flat:flatten"])
def test_an_entry_can_name_nothing_but_a_record(name):
    with pytest.raises((ValueError, KeyError)):
        unflatten([[name], ["0", [0, 0]]])


def test_the_suite_has_a_cache_of_its_own():
    assert disk_cache.folder().name.startswith("glsim-cache-")
