import re

import numpy as np
import pytest

import glsim
from glsim.state.dispatch import ENTRIES
from tests.gl.helpers import TINTED, pixel
from tests.support.drawing import FRAGMENT, VERTEX, draw, fragment, use_program

RED = fragment("color = vec4(1, 0, 0, 1);")
BROKEN = fragment("color = missing;")
MIXED = fragment(
    "color = vec4(light.weights[1], table[int(value.x)], float(flag), texture(image, value.xy));",
    "struct Light { vec2 weights; }; uniform Light light; uniform float table[3];"
    "uniform bool flag = true; uniform sampler2D image;",
)


def compiled(gl, kind, source):
    shader = gl.glCreateShader(kind)
    gl.glShaderSource(shader, source)
    gl.glCompileShader(shader)
    return shader


def replace_fragment_shader(gl, program, source):
    for shader in gl.glGetAttachedShaders(program):
        if gl.glGetShaderiv(shader, gl.GL_SHADER_TYPE) == gl.GL_FRAGMENT_SHADER:
            gl.glShaderSource(shader, source)
            gl.glCompileShader(shader)


def uniform(gl, program, name, size=1):
    out = np.zeros(size, np.float32)
    gl.glGetUniformfv(program, gl.glGetUniformLocation(program, name), out)
    return out.tolist()


def test_using_a_program_that_failed_quotes_the_shaders_log(gl):
    shader, program = compiled(gl, gl.GL_FRAGMENT_SHADER, BROKEN), gl.glCreateProgram()
    log = gl.glGetShaderInfoLog(shader)
    assert not gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS) and "missing" in log
    assert gl.glGetShaderiv(shader, gl.GL_INFO_LOG_LENGTH) == len(log.encode()) + 1
    gl.glAttachShader(program, shader)
    gl.glLinkProgram(program)
    assert not gl.glGetProgramiv(program, gl.GL_LINK_STATUS)
    with pytest.raises(glsim.GLError, match=re.escape(log.strip())):
        gl.glUseProgram(program)


@pytest.mark.parametrize(
    "source",
    [
        RED.encode(),
        [RED[:20], RED[20:].encode()],
        RED.replace("\n", "\r\n"),
        RED.replace("\n", "\r"),
        f"{RED} // naïve",
        f"{RED} // naïve".encode("latin-1"),
        RED.encode("utf-8-sig"),
        f"\ufeff{RED}",
    ],
    ids=["bytes", "pieces", "crlf", "cr", "utf-8", "latin-1", "bom", "bom in str"],
)
def test_source_compiles_as_people_save_it(gl, source):
    use_program(gl, fragment=source)
    draw(gl)
    assert pixel(gl) == (255, 0, 0, 255)


def test_source_and_logs_pass_as_they_do_in_c(gl):
    shader = gl.glCreateShader(gl.GL_VERTEX_SHADER)
    gl.glShaderSource(shader, 2, [b"abcdef", b"gh\0ij"], [3, -1])
    text, length = bytearray(b"......"), gl.GLsizei()
    gl.glGetShaderSource(shader, 5, length, text)
    assert (text, length.value) == (b"abcg\0.", 4)


def test_a_relink_takes_effect_only_if_it_succeeds(either):
    gl = either
    program = use_program(gl, fragment=RED)
    replace_fragment_shader(gl, program, BROKEN)
    gl.glLinkProgram(program)
    assert not gl.glGetProgramiv(program, gl.GL_LINK_STATUS)
    draw(gl, values=(0, 1, 0, 1))
    assert pixel(gl) == (255, 0, 0, 255)
    replace_fragment_shader(gl, program, FRAGMENT)
    gl.glLinkProgram(program)
    draw(gl, values=(0, 1, 0, 1))
    assert pixel(gl) == (0, 255, 0, 255)


def test_deletion_waits_until_nothing_holds_the_object(either):
    gl = either
    program = use_program(gl, fragment=RED)
    shader = gl.glGetAttachedShaders(program)[0]
    gl.glDeleteShader(shader)
    gl.glDeleteProgram(program)
    assert gl.glGetShaderiv(shader, gl.GL_DELETE_STATUS)
    assert gl.glGetProgramiv(program, gl.GL_DELETE_STATUS)
    draw(gl)
    assert pixel(gl) == (255, 0, 0, 255)
    gl.glUseProgram(0)
    assert not gl.glIsProgram(program) and not gl.glIsShader(shader)


def test_bound_locations_apply_at_the_next_link(either):
    gl = either
    program = use_program(gl, VERTEX.replace("layout(location = 1) ", ""))
    before = gl.glGetAttribLocation(program, "attribute1")
    gl.glBindAttribLocation(program, 7, "attribute1")
    assert gl.glGetAttribLocation(program, b"attribute1") == before != 7
    gl.glLinkProgram(program)
    assert gl.glGetAttribLocation(program, "attribute1") == 7
    assert gl.glGetAttribLocation(program, "absent") == -1
    assert gl.glGetFragDataLocation(program, "color") == 0


def test_active_variables_are_listed_with_their_sizes_and_types(either):
    gl = either
    program = use_program(gl, fragment=MIXED)
    count = gl.glGetProgramiv(program, gl.GL_ACTIVE_UNIFORMS)
    assert {gl.glGetActiveUniform(program, index) for index in range(count)} == {
        (b"light.weights", 1, gl.GL_FLOAT_VEC2),
        (b"table[0]", 3, gl.GL_FLOAT),
        (b"flag", 1, gl.GL_BOOL),
        (b"image", 1, gl.GL_SAMPLER_2D),
    }
    assert gl.glGetProgramiv(program, gl.GL_ACTIVE_UNIFORM_MAX_LENGTH) == 14
    assert {gl.glGetActiveAttrib(program, index) for index in range(2)} == {
        (b"position", 1, gl.GL_FLOAT_VEC4),
        (b"attribute1", 1, gl.GL_FLOAT_VEC4),
    }


def test_arrays_booleans_and_samplers_follow_their_own_rules(either):
    gl = either
    program = use_program(gl, fragment=MIXED)

    def location(name):
        return gl.glGetUniformLocation(program, name)

    assert location("table") == location("table[0]")
    assert [location(name) for name in ("table[3]", "light")] == [-1, -1]
    assert uniform(gl, program, "flag") == [1]
    gl.glUniform1f(location("flag"), 0)
    gl.glUniform1fv(location("table[1]"), 3, [4.0, 5.0, 6.0])
    gl.glUniform1i(location("image"), 3)
    gl.glUniform4f(-1, 9, 9, 9, 9)
    names = ("flag", "table[0]", "table[1]", "table[2]", "image")
    assert [uniform(gl, program, name)[0] for name in names] == [0, 0, 4, 5, 3]
    gl.glUniform1f(location("flag"), 0.25)
    assert uniform(gl, program, "flag") == [1]
    gl.glLinkProgram(program)
    assert uniform(gl, program, "table[1]") == [0]


TYPES = [
    *("float", "int", "uint"),
    *(f"{prefix}vec{size}" for prefix in ("", "i", "u") for size in "234"),
    *(f"mat{columns}x{rows}" for columns in "234" for rows in "234"),
]
EVERY_TYPE = fragment(
    "".join(f"color.x += float(u_{type});" for type in TYPES),
    "".join(f"uniform {type} u_{type};" for type in TYPES),
)


def test_each_spelling_of_glUniform_sets_its_type(either):
    gl = either
    program = use_program(gl, fragment=EVERY_TYPE)
    spellings = [re.fullmatch(r"glUniform(\d)(f|i|ui)(v?)", name) for name in ENTRIES]
    for number, spelling in enumerate(filter(None, spellings)):
        size, kind = int(spelling[1]), spelling[2]
        scalar, prefix = {"f": ("float", ""), "i": ("int", "i"), "ui": ("uint", "u")}[kind]
        name = f"u_{scalar}" if size == 1 else f"u_{prefix}vec{size}"
        values = list(range(number, number + size))
        arguments = (1, values) if spelling[3] else values
        getattr(gl, spelling[0])(gl.glGetUniformLocation(program, name), *arguments)
        assert uniform(gl, program, name, size) == values
    assert number == 23


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_matrices_are_taken_in_logical_order_and_transposed_on_request(either, dtype):
    gl = either
    program = use_program(gl, fragment=EVERY_TYPE)
    for columns, rows in np.ndindex(3, 3):
        columns, rows = columns + 2, rows + 2
        name = f"u_mat{columns}x{rows}"
        setter = getattr(gl, f"glUniformMatrix{columns}{f'x{rows}' * (rows != columns)}fv")
        by_column = np.arange(columns * rows, dtype=dtype).reshape(columns, rows)
        for transpose, value in ((False, by_column + 1), (True, by_column.T)):
            setter(gl.glGetUniformLocation(program, name), 1, transpose, value)
            expected = (by_column + (not transpose)).ravel().tolist()
            assert uniform(gl, program, name, columns * rows) == expected


def test_values_beyond_their_type_convert_as_in_c(gl):
    program = use_program(gl, fragment=EVERY_TYPE)
    gl.glUniform2f(gl.glGetUniformLocation(program, "u_vec2"), 1e40, 1)
    gl.glUniform1i(gl.glGetUniformLocation(program, "u_int"), 0xFFFFFFFF)
    assert uniform(gl, program, "u_vec2", 2) == [np.inf, 1]
    assert uniform(gl, program, "u_int") == [-1]


def test_each_draw_keeps_the_uniforms_of_its_own_program_and_moment(gl):
    first, second = use_program(gl, fragment=TINTED), use_program(gl, fragment=TINTED)
    gl.glUniform4f(gl.glGetUniformLocation(second, "tint"), 0, 0, 1, 1)
    gl.glUseProgram(first)
    gl.glUniform4f(gl.glGetUniformLocation(first, "tint"), 1, 0, 0, 1)
    draw(gl)
    gl.glUniform4f(gl.glGetUniformLocation(first, "tint"), 0, 1, 0, 1)
    gl.glUseProgram(second)
    gl.glViewport(4, 0, 4, 8)
    draw(gl)
    assert (pixel(gl, 0), pixel(gl, 7)) == ((255, 0, 0, 255), (0, 0, 255, 255))


def test_a_shader_reads_the_depth_range(either):
    gl = either
    body = "color = vec4(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff, 1);"
    use_program(gl, fragment=fragment(body))
    gl.glDepthRange(0.2, 0.8)
    draw(gl)
    assert pixel(gl) == (51, 204, 153, 255)


def test_a_sampler_given_an_enum_is_told_to_take_a_unit(gl):
    program = use_program(gl, fragment=MIXED)
    with pytest.raises(glsim.GLError, match="not GL_TEXTUREi"):
        gl.glUniform1i(gl.glGetUniformLocation(program, "image"), gl.GL_TEXTURE1)


def test_samplers_of_two_types_cannot_share_a_unit(gl):
    body = "color = texture(flat_, value.xy) + texture(cube, value.xyz);"
    program = use_program(
        gl, fragment=fragment(body, "uniform sampler2D flat_; uniform samplerCube cube;")
    )
    gl.glValidateProgram(program)
    assert not gl.glGetProgramiv(program, gl.GL_VALIDATE_STATUS)
    with pytest.raises(glsim.GLError, match="both read texture unit 0"):
        draw(gl)
    gl.glUniform1i(gl.glGetUniformLocation(program, "cube"), 1)
    draw(gl)
    assert pixel(gl) == (0, 0, 0, 255)
