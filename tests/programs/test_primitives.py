"""The provoking vertex, depth clamp, clip control, clip distances and dual-source blending."""

import numpy as np
import pytest

from tests.programs.helpers import integers, pixel, refused
from tests.support.drawing import VERTEX, draw, enum, fragment, use_program, window
from tests.support.harness import assert_like_mesa
from tests.support.mesa import GL

CORNERS = [(2.3, 3.1), (29.4, 5.2), (8.1, 27.6), (27.2, 20.3), (15.3, 30.1)]
COLORS = [(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 0, 1), (0, 1, 1, 1)]
CONTROLS = [
    (origin, depth)
    for origin in ("LOWER_LEFT", "UPPER_LEFT")
    for depth in ("NEGATIVE_ONE_TO_ONE", "ZERO_TO_ONE")
]


def block(gl, mode):
    gl.glBegin(enum(gl, mode))
    corners = CORNERS[: 3 if mode == "TRIANGLES" else None]
    for position, color in zip(window(corners), COLORS, strict=False):
        gl.glColor4f(*color)
        gl.glVertex4f(*position.tolist())
    gl.glEnd()


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("mode", ["TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN", "POLYGON"])
def test_blocks_take_flat_colours_from_the_first_vertex(mode, listed):
    def drawing(gl):
        gl.glShadeModel(gl.GL_FLAT)
        gl.glNewList(1, gl.GL_COMPILE)
        for _ in range(2):
            block(gl, mode)
        gl.glEndList()
        gl.glProvokingVertex(gl.GL_FIRST_VERTEX_CONVENTION)
        for _ in range(2):
            gl.glCallList(1) if listed else block(gl, mode)

    assert_like_mesa(drawing, color=0)


def fed_back(gl, drawing):
    """The numbers in the feedback buffer."""
    values = np.full(256, -77, np.float32)
    gl.glFeedbackBuffer(len(values), gl.GL_3D_COLOR, values)
    gl.glRenderMode(gl.GL_FEEDBACK)
    drawing(gl)
    gl.glRenderMode(gl.GL_RENDER)
    return values[values != -77]


@pytest.mark.parametrize(
    ("mode", "corners", "provoking"),
    [
        ("LINE_STRIP", 2, [0, 1, 2, 3]),
        ("TRIANGLE_STRIP", 3, [0, 1, 2]),
        ("TRIANGLE_FAN", 3, [1, 2, 3]),
    ],
)
def test_feedback_takes_flat_colours_from_the_first_vertex(gl, mode, corners, provoking):
    gl.glShadeModel(gl.GL_FLAT)
    gl.glProvokingVertex(gl.GL_FIRST_VERTEX_CONVENTION)
    records = fed_back(gl, lambda gl: block(gl, mode)).reshape(len(provoking), -1)
    colors = records[:, -7 * corners :].reshape(-1, corners, 7)[..., 3:]
    assert colors.tolist() == [[list(COLORS[vertex])] * corners for vertex in provoking]


@pytest.mark.parametrize("clamp", [False, True])
@pytest.mark.parametrize(("origin", "depth"), CONTROLS)
def test_clip_control_and_depth_clamp_draw_as_on_mesa(origin, depth, clamp):
    def drawing(gl):
        gl.glClipControl(enum(gl, origin), enum(gl, depth))
        if clamp:
            gl.glEnable(gl.GL_DEPTH_CLAMP)
        gl.glDepthRange(0.875, 0.25)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        draw(gl, window(CORNERS, [-1.6, 0.4, 0.2, 1.7, 0]), COLORS, "TRIANGLE_STRIP")

    assert len(assert_like_mesa(drawing, depth=4096, outliers=2).drawn) > 100


@pytest.mark.parametrize(("origin", "y"), [("LOWER_LEFT", 6), ("UPPER_LEFT", 2)])
@pytest.mark.parametrize(
    ("depth", "clamp", "depths"),
    [
        ("NEGATIVE_ONE_TO_ONE", False, [0.375, 0.625]),
        ("NEGATIVE_ONE_TO_ONE", True, [0.25, 0.375, 0.625, 0.75]),
        ("ZERO_TO_ONE", False, [0.5]),
        ("ZERO_TO_ONE", True, [0.25, 0.25, 0.5, 0.75]),
    ],
)
def test_the_raster_position_and_feedback_follow_them(gl, origin, y, depth, clamp, depths):
    gl.glClipControl(enum(gl, origin), enum(gl, depth))
    (gl.glEnable if clamp else gl.glDisable)(gl.GL_DEPTH_CLAMP)
    gl.glDepthRange(0.25, 0.75)
    positions = [(0.25, 0.5, z) for z in (-1.5, -0.5, 0.5, 1.5)]

    def points(gl):
        gl.glBegin(gl.GL_POINTS)
        for position in positions:
            gl.glVertex3f(*position)
        gl.glEnd()

    found = []
    for position in positions:
        gl.glRasterPos3f(*position)
        if gl.glGetBooleanv(gl.GL_CURRENT_RASTER_POSITION_VALID):
            found.append(gl.glGetFloatv(gl.GL_CURRENT_RASTER_POSITION)[:3].tolist())
    assert found == [[5, y, z] for z in depths]
    assert fed_back(gl, points).reshape(-1, 8)[:, 1:4].tolist() == found


def test_attribute_stacks_keep_them(gl):
    names = ("PROVOKING_VERTEX", "CLIP_ORIGIN", "CLIP_DEPTH_MODE", "DEPTH_CLAMP")
    names += ("PRIMITIVE_RESTART", "PRIMITIVE_RESTART_INDEX")

    def values():
        return [integers(gl.glGetIntegerv, enum(gl, name)) for name in names]

    before = values()
    gl.glPushAttrib(gl.GL_LIGHTING_BIT | gl.GL_TRANSFORM_BIT)
    gl.glPushClientAttrib(gl.GL_CLIENT_VERTEX_ARRAY_BIT)
    gl.glProvokingVertex(gl.GL_FIRST_VERTEX_CONVENTION)
    gl.glClipControl(gl.GL_UPPER_LEFT, gl.GL_ZERO_TO_ONE)
    gl.glEnable(gl.GL_DEPTH_CLAMP)
    gl.glEnable(gl.GL_PRIMITIVE_RESTART)
    gl.glPrimitiveRestartIndex(0xFFFF_FFFF)
    with refused(gl, "INVALID_ENUM"):
        gl.glClipControl(gl.GL_LOWER_LEFT, gl.GL_LOWER_LEFT)
    assert values() == [
        gl.GL_FIRST_VERTEX_CONVENTION,
        gl.GL_UPPER_LEFT,
        gl.GL_ZERO_TO_ONE,
        1,
        1,
        -1,
    ]
    gl.glPopAttrib()
    gl.glPopClientAttrib()
    assert values() == before


def test_only_the_enabled_clip_distances_cut():
    distances = "gl_ClipDistance[0] = position.x; gl_ClipDistance[1] = -1.0;"
    distances += "gl_ClipDistance[2] = 0.5 - position.y;"

    def drawing(gl):
        use_program(gl, VERTEX.replace("value =", f"{distances} value ="))
        gl.glEnable(gl.GL_CLIP_DISTANCE0)
        gl.glEnable(gl.GL_CLIP_DISTANCE2)
        draw(gl)

    assert assert_like_mesa(drawing).drawn == {(x, y) for x in range(16, 32) for y in range(24)}


def use_two_sources(gl):
    program = use_program(
        gl, fragment=fragment("color = value; other = value.wzyx;", "out vec4 other;")
    )
    gl.glBindFragDataLocationIndexed(program, 0, 0, "color")
    gl.glBindFragDataLocationIndexed(program, 0, 1, "other")
    gl.glLinkProgram(program)
    return program


@pytest.mark.parametrize(
    "factors", [("SRC1_COLOR", "ONE_MINUS_SRC1_ALPHA"), ("ONE_MINUS_SRC1_COLOR", "SRC1_ALPHA")]
)
def test_the_second_source_blends_as_on_mesa(factors):
    def drawing(gl):
        use_two_sources(gl)
        gl.glClearColor(0.2, 0.9, 0.4, 0.6)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(*[enum(gl, name) for name in factors])
        draw(gl, window(CORNERS), np.random.default_rng(2).random((5, 4)), "TRIANGLE_STRIP")

    assert_like_mesa(drawing, color=2)


def test_outputs_have_a_location_and_an_index(either):
    gl = either
    program = use_two_sources(gl)
    found = [
        (gl.glGetFragDataLocation(program, name), gl.glGetFragDataIndex(program, name))
        for name in (b"color", b"other", b"absent")
    ]
    assert found == [(0, 0), (0, 1), (-1, -1)]
    for arguments in ((1, 1), (0, 2), (99, 0)):
        with refused(gl, "INVALID_VALUE"):
            gl.glBindFragDataLocationIndexed(program, *arguments, "other")


@pytest.mark.parametrize("type", ["INT_2_10_10_10_REV", "UNSIGNED_INT_2_10_10_10_REV"])
@pytest.mark.parametrize("size", [4, GL.GL_BGRA])
def test_packed_arrays_are_read_as_on_mesa(type, size):
    def drawing(gl):
        draw(gl, window(CORNERS), COLORS, "POINTS")
        words = np.random.default_rng(3).integers(0, 2**32, 5, np.uint32)
        gl.glBufferData(gl.GL_ARRAY_BUFFER, words.nbytes, words, gl.GL_STATIC_DRAW)
        gl.glVertexAttribPointer(1, size, enum(gl, type), True, 0, None)
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 5)

    assert_like_mesa(drawing)


def test_the_second_source_needs_a_single_draw_buffer(gl):
    use_two_sources(gl)
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_ONE, gl.GL_SRC1_COLOR)
    gl.glDrawBuffers(2, [gl.GL_BACK_LEFT, gl.GL_FRONT_LEFT])
    with refused(gl, "INVALID_OPERATION"):
        draw(gl)
    assert pixel(gl) == [0, 0, 0, 0]
