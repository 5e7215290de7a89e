import ctypes

import numpy as np
import pytest

import glsim
from glsim.gl.control import ERROR_FLAGS
from tests.programs.helpers import integers, new_query, refused
from tests.support.drawing import enum, upload, use_program


def insert(gl, id, severity="HIGH", type="MARKER", text=b"note"):
    kind = enum(gl, f"DEBUG_TYPE_{type}"), id, enum(gl, f"DEBUG_SEVERITY_{severity}")
    gl.glDebugMessageInsert(gl.GL_DEBUG_SOURCE_APPLICATION, *kind, -1, text)


def start_logging(gl):
    """PyOpenGL installs a callback of its own at the first call."""
    gl.glEnable(gl.GL_DEBUG_OUTPUT)
    gl.glDebugMessageCallback(gl.GLDEBUGPROC(), None)


def take(gl, count=16, size=1024):
    """The type, id and text of each message."""
    sources, types, ids, severities = np.zeros((4, count), np.uint32)
    lengths, texts = np.zeros(count, np.int32), ctypes.create_string_buffer(size)
    result = gl.glGetDebugMessageLog(count, size, sources, types, ids, severities, lengths, texts)
    found = texts.raw.split(b"\0")[: np.count_nonzero(lengths)]
    assert result == len(found) or gl is not glsim.gl
    assert lengths[: len(found)].tolist() == [len(text) + 1 for text in found]
    return list(zip(types.tolist(), ids.tolist(), found, strict=False))


def test_the_log_keeps_messages_in_order_while_output_is_on(either):
    gl = either
    start_logging(gl)
    gl.glDisable(gl.GL_DEBUG_OUTPUT)
    insert(gl, 1)
    gl.glEnable(gl.GL_DEBUG_OUTPUT)
    for id, text in enumerate([b"one", b"three", b"fifteen"], 2):
        insert(gl, id, text=text)
    assert integers(gl.glGetIntegerv, gl.GL_DEBUG_LOGGED_MESSAGES) == 3
    assert [row[1:] for row in take(gl, size=17)] == [(2, b"one"), (3, b"three")]
    assert integers(gl.glGetIntegerv, gl.GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH) == 8
    limit = integers(gl.glGetIntegerv, gl.GL_MAX_DEBUG_LOGGED_MESSAGES)
    for id in range(limit + 5):
        insert(gl, id)
    assert [row[1] for row in take(gl, 2 * limit)] == [4, *range(limit - 1)]


def test_the_latest_control_that_matches_decides_and_a_pop_undoes_it(either):
    gl = either
    any_, source, marker = gl.GL_DONT_CARE, gl.GL_DEBUG_SOURCE_APPLICATION, gl.GL_DEBUG_TYPE_MARKER

    def passing():
        take(gl)
        for id, severity in enumerate(["HIGH", "HIGH", "LOW", "LOW"]):
            insert(gl, id, severity)
        return [row[1] for row in take(gl)]

    start_logging(gl)
    assert passing() == [0, 1]
    gl.glDebugMessageControl(source, marker, any_, 1, np.uint32([2]), True)
    gl.glPushDebugGroup(source, 7, -1, b"inner")
    assert take(gl) == [(gl.GL_DEBUG_TYPE_PUSH_GROUP, 7, b"inner")]
    gl.glDebugMessageControl(source, marker, any_, 1, np.uint32([0]), False)
    assert passing() == [1, 2]
    gl.glDebugMessageControl(any_, any_, gl.GL_DEBUG_SEVERITY_LOW, 0, None, False)
    assert passing() == [1]
    gl.glDebugMessageControl(any_, marker, any_, 0, None, True)
    assert passing() == [0, 1, 2, 3]
    gl.glPopDebugGroup()
    assert take(gl) == [(gl.GL_DEBUG_TYPE_POP_GROUP, 7, b"inner")]
    assert passing() == [0, 1, 2]


def test_wrong_messages_and_groups_are_refused(either):
    gl = either
    source, any_ = gl.GL_DEBUG_SOURCE_APPLICATION, gl.GL_DONT_CARE
    longest = integers(gl.glGetIntegerv, gl.GL_MAX_DEBUG_MESSAGE_LENGTH)
    for error, function, *arguments in [
        ("STACK_UNDERFLOW", gl.glPopDebugGroup),
        ("INVALID_ENUM", gl.glPushDebugGroup, gl.GL_DEBUG_SOURCE_API, 0, -1, b""),
        ("INVALID_VALUE", gl.glPushDebugGroup, source, 0, -1, b"x" * longest),
        ("INVALID_ENUM", gl.glDebugMessageControl, gl.GL_LESS, any_, any_, 0, None, True),
        ("INVALID_OPERATION", gl.glDebugMessageControl, source, any_, any_, 1, [1], True),
    ]:
        with refused(gl, error):
            function(*arguments)
    for _ in range(integers(gl.glGetIntegerv, gl.GL_MAX_DEBUG_GROUP_STACK_DEPTH) - 1):
        gl.glPushDebugGroup(source, 0, -1, b"")
    with refused(gl, "STACK_OVERFLOW"):
        gl.glPushDebugGroup(source, 0, -1, b"")


@pytest.mark.parametrize("form", ["python", "ctypes", "address"])
def test_a_callback_hears_of_an_error_that_only_sets_the_flag(form):
    gl, heard = glsim.gl, []
    with glsim.Context(8, 8, backend="reference", profile="core") as context:
        context.state.dispatch = context.state.dispatch.adding(ERROR_FLAGS)

        def listen(*arguments):
            heard.append(arguments)

        function = gl.GLDEBUGPROC(listen)
        address = ctypes.cast(function, ctypes.c_void_p).value
        gl.glDebugMessageCallback({"python": listen, "ctypes": function}.get(form, address), 1234)
        gl.glEnable(gl.GL_DEBUG_OUTPUT)
        gl.glLineWidth(-1)
        assert gl.glGetError() == gl.GL_INVALID_VALUE
        assert gl.glGetPointerv(gl.GL_DEBUG_CALLBACK_FUNCTION) == address * (form != "python")
        assert gl.glGetPointerv(gl.GL_DEBUG_CALLBACK_USER_PARAM) == 1234
        gl.glDebugMessageCallback(None, None)
        gl.glBegin(gl.GL_POINTS)
        assert b"core profile" in take(gl)[0][2]
    ((source, type, _, severity, length, text, parameter),) = heard
    assert (source, type) == (gl.GL_DEBUG_SOURCE_API, gl.GL_DEBUG_TYPE_ERROR)
    assert (severity, length, parameter) == (gl.GL_DEBUG_SEVERITY_HIGH, len(text), 1234)
    assert text.startswith(b"GL_INVALID_VALUE in glLineWidth: ")


def test_a_shader_that_does_not_compile_sends_its_log(gl):
    gl.glEnable(gl.GL_DEBUG_OUTPUT)
    with pytest.raises(AssertionError):
        use_program(gl, "void main() { oops; }")
    assert b"oops" in take(gl)[0][2]


def label_of(function, *arguments, size=32):
    text, length = ctypes.create_string_buffer(b"?", 32), ctypes.c_int()
    function(*arguments, size, length, text)
    assert length.value == len(text.value)
    return text.value


def test_every_kind_of_object_keeps_a_label(either):
    gl = either
    program, query = use_program(gl), new_query(gl)
    gl.glBeginQuery(gl.GL_SAMPLES_PASSED, query)
    gl.glBindTexture(gl.GL_TEXTURE_2D, texture := gl.glGenTextures(1))
    gl.glBindVertexArray(array := gl.glGenVertexArrays(1))
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer := gl.glGenFramebuffers(1))
    gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, renderbuffer := gl.glGenRenderbuffers(1))
    objects = {
        "BUFFER": upload(gl, gl.GL_ARRAY_BUFFER, [0]),
        "PROGRAM": program,
        "SHADER": gl.glCreateShader(gl.GL_VERTEX_SHADER),
        "QUERY": query,
        "TEXTURE": texture,
        "VERTEX_ARRAY": array,
        "FRAMEBUFFER": framebuffer,
        "RENDERBUFFER": renderbuffer,
        "SAMPLER": gl.glGenSamplers(1),
        "DISPLAY_LIST": gl.glGenLists(1),
    }
    for kind, name in objects.items():
        assert label_of(gl.glGetObjectLabel, enum(gl, kind), name) == b""
        gl.glObjectLabel(enum(gl, kind), name, -1, kind.encode())
    for kind, name in objects.items():
        assert label_of(gl.glGetObjectLabel, enum(gl, kind), name, size=6) == kind.encode()[:5]
        with refused(gl, "INVALID_VALUE"):
            gl.glObjectLabel(enum(gl, kind), 999, -1, b"none")
    with refused(gl, "INVALID_VALUE"):
        gl.glObjectLabel(gl.GL_SHADER, program, -1, b"other")
    gl.glDeleteBuffers(1, [objects["BUFFER"]])
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, objects["BUFFER"])
    assert label_of(gl.glGetObjectLabel, gl.GL_BUFFER, objects["BUFFER"]) == b""


def test_a_fence_keeps_a_label_of_bounded_length(gl):
    fence = gl.glFenceSync(gl.GL_SYNC_GPU_COMMANDS_COMPLETE, 0)
    gl.glObjectPtrLabel(fence, 5, "frame 7")
    with refused(gl, "INVALID_VALUE"):
        gl.glObjectPtrLabel(fence, -1, "x" * gl.glGetIntegerv(gl.GL_MAX_LABEL_LENGTH))
    assert gl.glGetObjectPtrLabel(fence) == b"frame"
    gl.glObjectPtrLabel(fence, 0, None)
    assert gl.glGetObjectPtrLabel(fence) == b""
