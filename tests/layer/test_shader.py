import numpy as np
import pytest

import glsim
from glsim import Shader, Texture, matrices
from glsim.glsl import CompileError
from tests.layer import props
from tests.support import drawing

DECLARATIONS = """
struct Light { vec2 place; };
uniform float f; uniform ivec2 i; uniform uint u; uniform bvec2 b; uniform float unused;
uniform mat3x2 m; uniform vec2 list[3]; uniform mat2 pair[2]; uniform Light lights[2];
uniform int which;
"""
READS = """
vec4 all[] = vec4[](
    vec4(f, i, u >> 24), vec4(b, lights[1].place), vec4(m * vec3(1, 10, 100), m[2]),
    vec4(list[1], list[2]), vec4(pair[1][0], pair[1][1]));
color = all[which] / 255.0;
"""


@pytest.fixture
def shader():
    return Shader(props.VERTEX, drawing.fragment(READS, DECLARATIONS))


def read(shader, which):
    shader["which"] = which
    with glsim.Context(1, 1, backend="reference") as context:
        props.screen().render(shader)
        return context.color()[0, 0].tolist()


@pytest.mark.parametrize(
    ("values", "which", "expected"),
    [
        ({"f": 7, "i": (8, 9), "u": 200 << 24}, 0, [7, 8, 9, 200]),
        (
            {"f": np.float64(7), "i": np.array([8.0, 9.0]), "u": np.array([1 << 24])},
            0,
            [7, 8, 9, 1],
        ),
        ({"b": (0.0, -3), "lights[1].place": (5, 6)}, 1, [0, 1, 5, 6]),
        ({"m": [[1, 2, 1], [3, 4, 2]]}, 2, [121, 243, 1, 2]),
        ({"m": [1, 3, 2, 4, 1, 2]}, 2, [121, 243, 1, 2]),
        ({"list": [(1, 2), (3, 4)], "list[2]": (5, 6)}, 3, [3, 4, 5, 6]),
        ({"pair": np.arange(8).reshape(2, 2, 2)}, 4, [4, 6, 5, 7]),
        ({"pair[1]": np.arange(4.0).reshape(2, 2).T}, 4, [0, 1, 2, 3]),
    ],
)
def test_a_uniform_takes_numbers_in_the_shape_of_its_type(shader, values, which, expected):
    for name, value in values.items():
        shader[name] = value
    assert read(shader, which) == expected


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("unused", 1, "uses no uniform `unused`. It uses: b, f, i,"),
        ("i", (1, 2, 3), r"`i` is a ivec2, which has the shape \(2,\), but the value has \(3,\)"),
        ("i", (1, 2.5), "`i` holds 2.5, but takes whole numbers"),
        ("u", -1, "`u` holds -1"),
        ("f", "1", "`f` must be numbers"),
        ("m", np.zeros((3, 2)), r"shape \(2, 3\)"),
        ("list", np.zeros((4, 2)), r"vec2\[3\]"),
        ("list", 1, r"vec2\[3\]"),
    ],
)
def test_a_value_that_does_not_fit_is_refused_by_name(shader, name, value, message):
    shader["i"] = (8, 9)
    with pytest.raises((ValueError, TypeError), match=message):
        shader[name] = value
    assert read(shader, 0) == [0, 8, 9, 0]


def test_a_shader_lists_the_uniforms_that_it_uses(shader):
    assert shader.uniforms.items() >= {"m": "mat3x2", "list": "vec2[3]", "u": "uint"}.items()
    assert "list[1]" in shader
    assert "unused" not in shader


def test_a_matrix_means_the_same_as_an_array_and_as_glsims_tuple(context):
    rows = np.eye(4)
    rows[0, 3] = 1
    for value in (rows, matrices.translation(1, 0, 0)):
        shader = props.tinted()
        shader["transform"] = value
        glsim.gl.glClear(glsim.gl.GL_COLOR_BUFFER_BIT)
        props.screen().render(shader)
        assert context.color()[0, :, 0].tolist() == [0, 0, 255, 255]


def test_shaders_with_one_source_have_their_own_uniforms(context):
    first, second = props.tinted(), props.tinted()
    second["tint"] = (0, 0, 0, 0)
    props.screen().render(first)
    assert context.color().all()


def test_files_saved_on_windows_give_the_same_shader(tmp_path):
    paths = tmp_path / "é 1.vert", tmp_path / "é 1.frag"
    for path, source in zip(paths, (props.VERTEX, props.TINTED), strict=True):
        path.write_text(source, encoding="utf-8-sig", newline="\r\n")
    assert Shader.from_files(*paths).executable.program is props.tinted().executable.program


def test_a_compile_error_names_its_stage():
    with pytest.raises(CompileError, match="in the fragment shader"):
        Shader(props.VERTEX, "void main() { nonsense; }")


def test_a_sampler_needs_a_texture_of_its_kind(context):
    body = "color = texture(sky, value.xyz) + texture(both[1], value.xy);"
    shader = Shader(
        props.VERTEX, drawing.fragment(body, "uniform samplerCube sky; uniform sampler2D both[2];")
    )
    texture = Texture(np.zeros((1, 1), np.uint8))
    shader["both"] = [texture, texture]
    with pytest.raises(TypeError, match="`sky` is a samplerCube"):
        shader["sky"] = texture
    with pytest.raises(TypeError, match=r"`both\[0\]` takes a glsim.Texture"):
        shader["both[0]"] = np.zeros((2, 2))
    with pytest.raises(ValueError, match="The sampler `sky` has no texture"):
        props.screen().render(shader)
