import ctypes

import numpy as np
import pytest

import glsim
from tests.programs.helpers import integers, pixel, refused
from tests.support.drawing import FULL_SCREEN, attribute, draw, fragment, upload, use_program
from tests.support.harness import assert_like_mesa
from tests.support.mesa import GL, mesa_context

PLACED = """#version 330
layout(location = 0) in vec4 position;
layout(std140) uniform Place { vec2 shift; float scale; };
out vec4 value;
void main() { gl_Position = vec4(position.xy * scale + shift, 0, 1); value = position; }"""
TINTED = fragment("color = tint;", "layout(std140) uniform Style { vec4 tint; };")

LAYOUTS = """
struct Light { vec3 direction; bool on; mat2 turn; };
layout(std140) uniform Mixed {
    float a; vec3 b; int c[3]; layout(row_major) mat2x3 d; mat3 e[2]; Light lights[2]; uvec2 f;
};
layout(std140) uniform Each { vec4 g; } each[2];
uniform float loose;
"""
READ_LAYOUTS = """
color = vec4(a + b.z + float(c[2]), d[1][2] + e[1][2].y, lights[1].turn[1].x, f.y) / 255.0;
color.x += (each[0].g.x + each[1].g.y + loose) / 255.0;"""

BLOCK_PARAMETERS = (
    "BINDING DATA_SIZE NAME_LENGTH REFERENCED_BY_VERTEX_SHADER REFERENCED_BY_FRAGMENT_SHADER"
)
UNIFORM_PARAMETERS = (
    "TYPE SIZE NAME_LENGTH BLOCK_INDEX OFFSET ARRAY_STRIDE MATRIX_STRIDE IS_ROW_MAJOR"
)


def tinted(gl):
    program = use_program(gl, fragment=TINTED)
    buffer = upload(gl, gl.GL_UNIFORM_BUFFER, np.float32([1, 0, 0, 1, 0, 1, 0, 1]))
    gl.glBindBufferBase(gl.GL_UNIFORM_BUFFER, 0, buffer)
    return program, buffer


def many_squares(gl, count):
    """Each has a range of its own for each of two blocks."""
    program = use_program(gl, PLACED, TINTED)
    for binding, name in ((3, "Place"), (7, "Style")):
        gl.glUniformBlockBinding(program, gl.glGetUniformBlockIndex(program, name), binding)
    rows = np.random.default_rng(1).integers(0, 17, (count, 8)) / 16
    rows[:, :3] = rows[:, :3] * (2, 2, 0) + (-1, -1, 0.125)
    buffer = upload(gl, gl.GL_UNIFORM_BUFFER, rows.astype(np.float32))
    attribute(gl, 0, FULL_SCREEN)
    for index in range(count):
        gl.glBindBufferRange(gl.GL_UNIFORM_BUFFER, 3, buffer, 32 * index, 16)
        gl.glBindBufferRange(gl.GL_UNIFORM_BUFFER, 7, buffer, 32 * index + 16, 16)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)


def test_each_draw_reads_the_ranges_that_were_bound_for_it():
    assert_like_mesa(lambda gl: many_squares(gl, 40))


def test_5000_draws_with_their_own_ranges_take_the_dispatches_of_50():
    def dispatches(count):
        with glsim.Context(32, 32, backend="compute") as context:
            many_squares(glsim.gl, count)
            return context.statistics.dispatches

    assert dispatches(5000) == dispatches(50)


def test_writes_to_a_uniform_buffer_put_no_command_between_draws(recorder):
    gl = glsim.gl
    tinted(gl)
    for red in range(3):
        gl.glBufferSubData(gl.GL_UNIFORM_BUFFER, 0, np.float32([red]))
        draw(gl)
    gl.glFlush()
    (commands,) = recorder.batches
    assert [np.frombuffer(each.uniforms, np.float32)[0] for each in commands] == [0, 1, 2]


def test_a_buffer_that_is_written_as_a_block_can_then_hold_vertices(either):
    gl = either
    _, buffer = tinted(gl)
    gl.glBufferData(gl.GL_UNIFORM_BUFFER, 40, None, gl.GL_DYNAMIC_DRAW)
    gl.glBufferSubData(gl.GL_UNIFORM_BUFFER, 0, 40, np.float32([1, 0, 0, 1, -1, -1, 3, -1, -1, 3]))
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffer)
    gl.glVertexAttribPointer(0, 2, gl.GL_FLOAT, False, 0, None)
    gl.glEnableVertexAttribArray(0)
    gl.glDrawArrays(gl.GL_TRIANGLES, 2, 3)
    gl.glBufferSubData(gl.GL_UNIFORM_BUFFER, 0, 24, np.float32([0, 1, 0, 1, 0.5, 0.5]))
    gl.glDrawArrays(gl.GL_TRIANGLES, 2, 3)
    assert (pixel(gl, 1, 1), pixel(gl, 7, 7)) == ([255, 0, 0, 255], [0, 255, 0, 255])


def test_a_draw_carries_its_blocks_and_not_their_ranges(recorder):
    gl = glsim.gl
    tinted(gl)
    gl.glBufferData(gl.GL_UNIFORM_BUFFER, 60_000, None, gl.GL_STATIC_DRAW)
    draw(gl)
    assert [len(each.uniforms) for each in recorder.take_draws()] == [16]


def test_every_member_is_read_from_its_place():
    def drawing(gl):
        program = use_program(gl, fragment=fragment(READ_LAYOUTS, LAYOUTS))
        for binding, name in enumerate(["Mixed", "Each[0]", "Each[1]"]):
            gl.glUniformBlockBinding(program, gl.glGetUniformBlockIndex(program, name), binding)
            words = np.arange(96, dtype=np.float32) + binding
            words.view(np.int32)[[16, 81]] = 5, 200  # c[2] and f.y
            gl.glBindBufferBase(
                gl.GL_UNIFORM_BUFFER, binding, upload(gl, gl.GL_UNIFORM_BUFFER, words)
            )
        draw(gl)

    assert_like_mesa(drawing, color=0)


def describe_blocks(gl):
    program = use_program(gl, fragment=fragment(READ_LAYOUTS, LAYOUTS))
    count = gl.glGetProgramiv(program, gl.GL_ACTIVE_UNIFORMS)
    names = [bytes(gl.glGetActiveUniform(program, index)[0]) for index in range(count)]
    found, block_names = {}, {-1: None}
    for index in range(gl.glGetProgramiv(program, gl.GL_ACTIVE_UNIFORM_BLOCKS)):
        text = ctypes.create_string_buffer(32)
        gl.glGetActiveUniformBlockName(program, index, 32, ctypes.c_int(), text)
        block_names[index] = text.value
        for pname in BLOCK_PARAMETERS.split():
            enum = getattr(gl, f"GL_UNIFORM_BLOCK_{pname}")
            found[text.value, pname] = integers(gl.glGetActiveUniformBlockiv, program, index, enum)
    block = (gl.glGetActiveUniformBlockiv, program, gl.glGetUniformBlockIndex(program, "Mixed"))
    size = integers(*block, gl.GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS)
    members = integers(*block, gl.GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, count=size)
    found["members"] = {names[index] for index in members}
    uniforms = (gl.glGetActiveUniformsiv, program, count, np.arange(count, dtype=np.uint32))
    for pname in UNIFORM_PARAMETERS.split():
        values = integers(*uniforms, getattr(gl, f"GL_UNIFORM_{pname}"), count=count)
        for name, value in zip(names, values, strict=True):
            found[name, pname] = block_names[value] if pname == "BLOCK_INDEX" else value
    for pname in ("ACTIVE_UNIFORM_MAX_LENGTH", "ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH"):
        found[pname] = int(gl.glGetProgramiv(program, getattr(gl, f"GL_{pname}")))
    for interface in ["UNIFORM", "UNIFORM_BLOCK", "PROGRAM_OUTPUT", "SHADER_STORAGE_BLOCK"]:
        for pname in (gl.GL_ACTIVE_RESOURCES, gl.GL_MAX_NAME_LENGTH):
            arguments = (program, getattr(gl, f"GL_{interface}"), pname)
            found[interface, int(pname)] = integers(gl.glGetProgramInterfaceiv, *arguments)
    found["location"] = gl.glGetUniformLocation(program, "a")
    return found


def test_blocks_and_their_members_are_described_as_on_mesa(gl):
    with mesa_context(8, 8):
        assert describe_blocks(gl) == describe_blocks(GL)


def test_names_and_indices_lead_to_each_other(gl):
    program = use_program(gl, fragment=fragment(READ_LAYOUTS, LAYOUTS))
    asked = [b"c", b"c[0]", b"lights[1].on", b"Each.g", b"c[1]"]
    *found, missing = gl.glGetUniformIndices(program, asked)
    names = [gl.glGetActiveUniformName(program, index) for index in found]
    assert names == [b"c[0]", b"c[0]", b"lights[1].on", b"Each.g"]
    assert missing == gl.glGetUniformBlockIndex(program, "each") == gl.GL_INVALID_INDEX
    out, texts = np.zeros(4, np.uint32), (ctypes.c_char_p * 4)(*asked[:4])
    gl.glGetUniformIndices(program, 4, ctypes.cast(texts, ctypes.c_void_p), out)
    assert out.tolist() == found


def test_a_write_reaches_later_draws_and_not_earlier_ones(either):
    gl = either
    tinted(gl)
    draw(gl)
    gl.glBufferSubData(gl.GL_UNIFORM_BUFFER, 0, 16, np.float32([0, 0, 1, 1]))
    draw(gl, [(0, -1), (3, -1), (0, 3)])
    assert (pixel(gl, 1), pixel(gl, 6)) == ([255, 0, 0, 255], [0, 0, 255, 255])


def test_a_block_reaches_fixed_function_variants_and_glbegin(either):
    gl = either
    program, buffer = tinted(gl)
    gl.glEnable(gl.GL_ALPHA_TEST)
    gl.glAlphaFunc(gl.GL_GREATER, 0.5)
    gl.glRectf(-1, -1, 0, 1)
    gl.glUniformBlockBinding(program, 0, 2)
    gl.glBindBufferRange(gl.GL_UNIFORM_BUFFER, 2, buffer, 16, 16)
    gl.glRectf(0, -1, 1, 1)
    assert (pixel(gl, 1), pixel(gl, 6)) == ([255, 0, 0, 255], [0, 255, 0, 255])


@pytest.mark.parametrize(("offset", "size"), [(0, 8), (16, 4096), (4096, 16)])
def test_what_lies_past_a_range_or_its_buffer_reads_as_zeros(gl, offset, size):
    _, buffer = tinted(gl)
    draw(gl)
    gl.glBufferData(gl.GL_UNIFORM_BUFFER, np.ones(6, np.float32), gl.GL_STATIC_DRAW)
    gl.glBindBufferRange(gl.GL_UNIFORM_BUFFER, 0, buffer, offset, size)
    draw(gl)
    assert pixel(gl) == ([255, 255, 0, 0] if offset < 4096 else [0, 0, 0, 0])


def test_a_block_needs_a_buffer_that_is_not_mapped(gl):
    _, buffer = tinted(gl)
    gl.glMapBuffer(gl.GL_UNIFORM_BUFFER, gl.GL_READ_ONLY)
    with pytest.raises(glsim.GLError, match=f"buffer {buffer} is mapped"):
        draw(gl)
    gl.glDeleteBuffers([buffer])
    with pytest.raises(glsim.GLError, match="`Style` reads binding 0, which has no buffer"):
        draw(gl)


def test_indexed_bindings_are_answered_and_checked(either):
    gl, target = either, either.GL_UNIFORM_BUFFER
    program, buffer = tinted(gl)

    def binding(index):
        names = (
            gl.GL_UNIFORM_BUFFER_BINDING,
            gl.GL_UNIFORM_BUFFER_START,
            gl.GL_UNIFORM_BUFFER_SIZE,
        )
        return [integers(gl.glGetIntegeri_v, name, index) for name in names]

    gl.glBindBuffer(target, 0)
    gl.glBindBufferRange(target, 5, buffer, 16, 12)
    assert [binding(0), binding(5), binding(6)] == [[buffer, 0, 0], [buffer, 16, 12], [0, 0, 0]]
    assert integers(gl.glGetIntegerv, gl.GL_UNIFORM_BUFFER_BINDING) == buffer
    limit = integers(gl.glGetIntegerv, gl.GL_MAX_UNIFORM_BUFFER_BINDINGS)
    for arguments in ((5, buffer, 4, 16), (5, buffer, 0, 0), (limit, 0, 0, 4)):
        with refused(gl, "INVALID_VALUE"):
            gl.glBindBufferRange(target, *arguments)
    for arguments in ((1, 0), (0, limit)):
        with refused(gl, "INVALID_VALUE"):
            gl.glUniformBlockBinding(program, *arguments)
    with refused(gl, "INVALID_ENUM"):
        gl.glBindBufferBase(gl.GL_ARRAY_BUFFER, 0, buffer)
    assert binding(5) == [buffer, 16, 12]
    gl.glDeleteBuffers(1, [buffer])
    assert binding(5)[0] == 0
