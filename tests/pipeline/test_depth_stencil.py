import operator

import numpy as np
import pytest

from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import DepthStencilState, StencilFace, StencilOp
from glsim.pipeline.storage import Image, Layout, Target
from tests.support import fuzz, strategies
from tests.support.commands import command, execute, geometry, points
from tests.support.drawing import FULL_SCREEN, draw, enum, fragment, rectangle, use_program, window
from tests.support.harness import DEPTH_MAX, assert_like_mesa
from tests.support.noise import Noise
from tests.support.probes import raster_probe

COMPARES = {
    "NEVER": lambda new, old: False,
    "LESS": operator.lt,
    "EQUAL": operator.eq,
    "LEQUAL": operator.le,
    "GREATER": operator.gt,
    "NOTEQUAL": operator.ne,
    "GEQUAL": operator.ge,
    "ALWAYS": lambda new, old: True,
}
# What each makes of 0, 100 and 255, with a reference of 7.
OPERATIONS = {
    "KEEP": [0, 100, 255],
    "ZERO": [0, 0, 0],
    "REPLACE": [7, 7, 7],
    "INCR": [1, 101, 255],
    "DECR": [0, 99, 254],
    "INVERT": [255, 155, 0],
    "INCR_WRAP": [1, 101, 0],
    "DECR_WRAP": [255, 99, 254],
}


def column(x, z=0.0):
    return window(rectangle(x, 0, x + 1, 32), z)


def stencil_columns(gl, values):
    gl.glEnable(gl.GL_SCISSOR_TEST)
    for x, value in enumerate(values):
        gl.glScissor(x, 0, 1, 32)
        gl.glClearStencil(value)
        gl.glClear(gl.GL_STENCIL_BUFFER_BIT)
    gl.glDisable(gl.GL_SCISSOR_TEST)
    gl.glEnable(gl.GL_STENCIL_TEST)


@pytest.mark.parametrize("name", COMPARES)
def test_the_depth_test_compares_new_with_old(name):
    def drawing(gl):
        gl.glEnable(gl.GL_DEPTH_TEST)
        draw(gl, FULL_SCREEN, (0, 0, 1, 1))
        gl.glDepthFunc(enum(gl, name))
        draw(gl, np.concatenate([column(x, (x - 1) / 2) for x in range(3)]))

    frame, passes = assert_like_mesa(drawing), [COMPARES[name](new, 1) for new in range(3)]
    assert (frame.color[0, :3, 0] == 255).tolist() == passes
    assert frame.depth[0, :3] / DEPTH_MAX == pytest.approx(np.where(passes, [0.25, 0.5, 0.75], 0.5))


@pytest.mark.parametrize(
    ("name", "winner"), [("LESS", 0), ("LEQUAL", 2), ("GREATER", 0), ("GEQUAL", 2)]
)
def test_a_tie_goes_to_the_first_only_when_the_test_is_strict(name, winner):
    def drawing(gl):
        gl.glClearDepth(name.startswith("L") * 1.0)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glDepthFunc(enum(gl, name))
        draw(gl, FULL_SCREEN * 3, np.repeat(np.eye(3), 6, axis=0))

    assert (assert_like_mesa(drawing).color[..., :3] == 255 * np.eye(3)[winner]).all()


@pytest.mark.parametrize(("test", "mask"), [(False, True), (True, False)])
def test_depth_is_written_only_with_the_test_on_and_the_mask_set(test, mask):
    def drawing(gl):
        (gl.glEnable if test else gl.glDisable)(gl.GL_DEPTH_TEST)
        gl.glDepthMask(mask)
        draw(gl)

    frame = assert_like_mesa(drawing)
    assert (frame.depth == DEPTH_MAX).all()
    assert (frame.color == 255).all()


def test_colour_and_depth_are_read_bottom_row_first():
    def drawing(gl):
        gl.glEnable(gl.GL_DEPTH_TEST)
        draw(gl, rectangle(-1, -1, 1, 0))

    frame = assert_like_mesa(drawing, (4, 2))
    assert frame.color[:, 0, 0].tolist() == [255, 0]
    assert frame.depth[:, 0].tolist() == [2**23, DEPTH_MAX]


def test_a_shader_can_discard_or_write_depth():
    def drawing(gl):
        body = "if (value.x < 0.5) discard; gl_FragDepth = value.y; color = vec4(1);"
        use_program(gl, fragment=fragment(body))
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_STENCIL_TEST)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_DECR_WRAP, gl.GL_INCR)
        for x, value in enumerate([(0, 0.5), (1, 0.25), (1, -3), (1, 3)]):
            draw(gl, column(x), (*value, 0, 0))

    frame = assert_like_mesa(drawing)
    assert frame.depth[0, :4].tolist() == [DEPTH_MAX, 2**22, 0, DEPTH_MAX]
    assert frame.stencil[0, :4].tolist() == [0, 1, 1, 255]


@pytest.mark.parametrize("name", COMPARES)
def test_the_stencil_test_compares_the_masked_reference_with_the_masked_value(name):
    def drawing(gl):
        stencil_columns(gl, [0x14, 0x25, 0x36])
        gl.glStencilFunc(enum(gl, name), 0xF5, 0x0F)
        draw(gl)

    passed = assert_like_mesa(drawing).color[0, :3, 0] == 255
    assert passed.tolist() == [COMPARES[name](5, old) for old in (4, 5, 6)]


@pytest.mark.parametrize("outcome", range(3), ids=["stencil fails", "depth fails", "both pass"])
@pytest.mark.parametrize("name", OPERATIONS)
def test_each_outcome_applies_its_own_operation(name, outcome):
    def drawing(gl):
        stencil_columns(gl, [0, 100, 255, 1])
        gl.glStencilFunc(gl.GL_NEVER if outcome == 0 else gl.GL_ALWAYS, 7, 255)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glDepthFunc(gl.GL_ALWAYS if outcome == 2 else gl.GL_NEVER)
        gl.glStencilOp(*(enum(gl, name if slot == outcome else "KEEP") for slot in range(3)))
        draw(gl, window(rectangle(0, 0, 3, 1)))

    assert assert_like_mesa(drawing).stencil[0, :3].tolist() == OPERATIONS[name]


def test_each_face_has_its_own_reference_operation_and_write_mask():
    def drawing(gl):
        stencil_columns(gl, [0x55, 0x55])
        for face, reference, operation, mask in (
            (gl.GL_FRONT, 0xAB, gl.GL_REPLACE, 0x0F),
            (gl.GL_BACK, 0x55, gl.GL_INVERT, 0xF0),
        ):
            gl.glStencilFuncSeparate(face, gl.GL_GEQUAL, reference, 255)
            gl.glStencilOpSeparate(face, gl.GL_ZERO, gl.GL_ZERO, operation)
            gl.glStencilMaskSeparate(face, mask)
        draw(gl, np.concatenate([column(0), column(1)[::-1]]))

    assert assert_like_mesa(drawing).stencil[0, :2].tolist() == [0x5B, 0xA5]


def test_intersecting_triangles_are_like_mesas():
    def drawing(gl):
        gl.glEnable(gl.GL_DEPTH_TEST)
        draw(gl, Noise(13).triangles("ordinary", 100), Noise(14).colors(300))

    assert_like_mesa(drawing, depth=64)


def test_a_shaders_stencil_reference_is_taken_modulo_256():
    target = Target(1, 1, (), stencil=Image(Layout.UINT, 1))
    state = DepthStencilState.of(
        stencil_test=True, front=StencilFace.of(depth_pass=StencilOp.REPLACE)
    )
    point = points([(0, 0)], [(1, 0, 0, 0)], [(1, 1, -2)])
    replace = command(raster_probe(steers_tests=True), point, target, depth_stencil=state)
    assert execute([replace], target)["stencil"].item() == 254


def test_the_counter_counts_each_fragment_that_passes_when_it_is_drawn():
    depth = Image(Layout.DEPTH24, 5, 3, initial=np.full((1, 3, 5, 1), DEPTH_MAX, np.uint32))
    target = Target(5, 3, (), depth, counter=Image(Layout.UINT, 1))
    planes = [(x, y, z) for z in (0.5, 0.75, -0.5) for x, y in np.float32(FULL_SCREEN)]
    layers = geometry(Topology.TRIANGLES, planes, np.ones((18, 4)), np.ones((18, 3)))
    state = DepthStencilState.of(depth_test=True)
    counted = execute([command(raster_probe(), layers, target, depth_stencil=state)], target)
    assert counted["counter"].item() == 2 * 15


@fuzz.given_frames(depth_stencil=strategies.depth_stencil_states)
def test_backends_agree_on_any_depth_and_stencil_state(frame):
    fuzz.assert_backends_agree(frame)


@fuzz.given_frames(steers_tests=True, depth_stencil=strategies.depth_stencil_states)
def test_backends_agree_when_the_shader_steers_the_tests(frame):
    fuzz.assert_backends_agree(frame)
