import numpy as np
import pytest

import glsim
from tests.support.classic import block, cells, disable, dome, enable, in_perspective, square
from tests.support.drawing import enum
from tests.support.harness import assert_like_mesa, render

SIZE = (64, 64)


def light(gl, index, **parameters):
    gl.glEnable(gl.GL_LIGHT0 + index)
    for name, value in parameters.items():
        gl.glLightfv(gl.GL_LIGHT0 + index, enum(gl, name.upper()), np.float32(value).reshape(-1))


def material(gl, face="FRONT_AND_BACK", **parameters):
    for name, value in parameters.items():
        gl.glMaterialfv(enum(gl, face), enum(gl, name.upper()), np.float32(value).reshape(-1))


def directional(gl):
    light(gl, 0, position=(1, 2, 3, 0), ambient=(0.3, 0.1, 0.2, 1))


def attenuated(gl):
    light(gl, 0, position=(2, 0, 4, 2), linear_attenuation=0.3, quadratic_attenuation=0.2)
    light(gl, 0, constant_attenuation=0.25)


def spot(gl):
    gl.glRotatef(15, 0, 1, 0)
    light(gl, 0, position=(0, 0, 3, 1), spot_direction=(0.2, 0, -2), spot_cutoff=17)
    light(gl, 0, spot_exponent=20, ambient=(1, 0, 0, 1))
    gl.glRotatef(-25, 0, 1, 0)


def eight_lights(gl):
    for index, (x, y, *color) in enumerate(np.random.default_rng(2).random((8, 5))):
        color = (*np.multiply(color, 0.3), 1)
        light(
            gl, index, position=(4 * x - 2, 4 * y - 2, 2, index % 2), diffuse=color, specular=color
        )


def some_lights(gl):
    eight_lights(gl)
    disable(gl, "LIGHT0 LIGHT3 LIGHT4")


def no_lights(gl):
    gl.glLightModelfv(gl.GL_LIGHT_MODEL_AMBIENT, (1, 2, 0.5, 1))
    material(gl, emission=(0.1, 0, 0.4, 0))


def local_viewer(gl):
    directional(gl)
    gl.glLightModeli(gl.GL_LIGHT_MODEL_LOCAL_VIEWER, True)


def no_shininess(gl):
    light(gl, 0, position=(1, 0, 0.1, 0))
    material(gl, shininess=0)


def stretched(gl, caps=""):
    directional(gl)
    enable(gl, caps)
    gl.glRotatef(20, 1, 1, 0)
    gl.glScalef(-1.2, 0.8, 1.5)


def normalized(gl):
    stretched(gl, "NORMALIZE RESCALE_NORMAL")


def rescaled(gl):
    stretched(gl, "RESCALE_NORMAL")


SET_UPS = [directional, attenuated, spot, eight_lights, some_lights, no_lights, local_viewer]
SET_UPS += [no_shininess, stretched, normalized, rescaled]


def start(gl):
    in_perspective(gl)
    enable(gl, "LIGHTING")
    material(gl, diffuse=(0.7, 0.5, 0.2, 0.6), specular=(0.4, 0.5, 0.9, 1), shininess=24)


@pytest.mark.parametrize("set_up", SET_UPS)
def test_a_lit_dome_looks_as_on_mesa(set_up):
    def drawing(gl):
        start(gl)
        set_up(gl)
        dome(gl)

    assert_like_mesa(drawing, SIZE, depth=256, outliers=2)


def test_two_sides_and_separate_specular_look_as_on_mesa():
    def drawing(gl):
        start(gl)
        directional(gl)
        material(gl, "BACK", diffuse=(0, 0.9, 0.3, 0.2), specular=(2, 0, 0, 1), shininess=3)
        gl.glLightModeli(gl.GL_LIGHT_MODEL_TWO_SIDE, True)
        gl.glLightModeli(gl.GL_LIGHT_MODEL_COLOR_CONTROL, gl.GL_SEPARATE_SPECULAR_COLOR)
        for front_face in cells(gl, [gl.GL_CCW, gl.GL_CCW, gl.GL_CW, gl.GL_CW], 32, 2):
            gl.glFrontFace(front_face)
            gl.glRotatef(170, 0, 1, 0)
            dome(gl)

    assert_like_mesa(drawing, SIZE, depth=256, outliers=4)


def test_color_material_follows_the_color_and_keeps_the_last_one():
    def drawing(gl):
        start(gl)
        directional(gl)
        colors = np.random.default_rng(5).random((4, 4)).tolist()
        modes = ["EMISSION", "AMBIENT", "DIFFUSE", "SPECULAR", "AMBIENT_AND_DIFFUSE"]
        cases = [(face, mode) for face in ("BACK", "FRONT", "FRONT_AND_BACK") for mode in modes]
        for face, mode in cells(gl, cases, 16):
            gl.glColorMaterial(enum(gl, face), enum(gl, mode))
            enable(gl, "COLOR_MATERIAL")
            square(gl, Color4fv=colors)
            gl.glColor4f(0.1, 0.2, 0.15, 0.4)
            disable(gl, "COLOR_MATERIAL")
            gl.glColor3f(1, 1, 1)

    assert_like_mesa(drawing, SIZE, depth=256)


def test_a_material_that_follows_the_color_ignores_glmaterial(gl):
    enable(gl, "COLOR_MATERIAL")
    gl.glColor4f(0.25, 0.5, 0.75, 1)
    material(gl, diffuse=(1, 0, 0, 1), specular=(1, 0, 0, 1))
    assert gl.glGetMaterialfv(gl.GL_BACK, gl.GL_DIFFUSE).tolist() == [0.25, 0.5, 0.75, 1]
    assert gl.glGetMaterialfv(gl.GL_BACK, gl.GL_SPECULAR).tolist() == [1, 0, 0, 1]


def test_a_material_set_inside_a_block_belongs_to_the_vertices_after_it():
    def drawing(gl):
        start(gl)
        directional(gl)
        gl.glBegin(gl.GL_TRIANGLES)
        gl.glVertex2f(-1, -1)
        material(gl, "FRONT", ambient_and_diffuse=(0, 1, 0, 1))
        gl.glVertex2f(1, -1)
        material(gl, emission=(0, 0, 1, 1), shininess=2)
        gl.glVertex2f(0, 1)
        gl.glEnd()
        block(gl, "TRIANGLES", [(-1.4, 1), (-1, 0), (-0.6, 1)])

    assert_like_mesa(drawing, depth=256, outliers=2)


def test_a_flattened_model_is_still_lit():
    def drawing(gl):
        enable(gl, "LIGHTING LIGHT0 NORMALIZE")
        gl.glScalef(1, 1, 0)
        square(gl)

    assert (render(drawing).color == (214, 214, 214, 255)).all()  # 0.2 × 0.2 + 0.8


# The vertex whose colour each primitive takes, among eight, from the specification's table.
PROVOKING = {
    "LINES": {1, 3, 5, 7},
    "LINE_STRIP": {1, 2, 3, 4, 5, 6, 7},
    "LINE_LOOP": {0, 1, 2, 3, 4, 5, 6, 7},
    "TRIANGLES": {2, 5},
    "TRIANGLE_STRIP": {2, 3, 4, 5, 6, 7},
    "TRIANGLE_FAN": {2, 3, 4, 5, 6, 7},
    "QUADS": {3, 7},
    "QUAD_STRIP": {3, 5, 7},
    "POLYGON": {0},
}


@pytest.mark.parametrize("mode", PROVOKING)
def test_flat_shading_takes_the_provoking_vertex(mode):
    def drawing(gl):
        ring = [(0.9 * np.cos(i * np.pi / 4), 0.9 * np.sin(i * np.pi / 4)) for i in range(8)]
        strip = [(i // 2 * 0.6 - 0.9, 0.9 - i % 2 * 1.8) for i in range(8)]
        gl.glShadeModel(gl.GL_FLAT)
        colors = [(10 * i, 0, 0, 255) for i in range(8)]
        block(gl, mode, strip if mode.endswith("STRIP") else ring, Color4ubv=colors)

    color = render(drawing).color
    assert set(color[color[..., 3] > 0, 0].tolist()) == {10 * i for i in PROVOKING[mode]}


def test_colors_are_clamped_before_they_are_interpolated():
    colors = [(3, -2, 0, 1), (0, 1, 0, 1), (0, 1, 9, 1), (3, -2, 0, 1)]
    assert_like_mesa(lambda gl: square(gl, Color4fv=colors))


def test_a_frame_that_toggles_state_needs_few_kernels_and_none_after_the_first():
    def frame(gl, seed):
        random = np.random.default_rng(seed)
        caps = [gl.GL_BLEND, gl.GL_DEPTH_TEST, gl.GL_NORMALIZE, gl.GL_COLOR_MATERIAL]
        caps += [gl.GL_CULL_FACE, *range(gl.GL_LIGHT0, gl.GL_LIGHT0 + 8)]
        for _ in range(500):
            for cap in caps:
                (gl.glEnable if random.random() < 0.5 else gl.glDisable)(cap)
            gl.glDepthFunc(int(random.choice([gl.GL_LESS, gl.GL_GEQUAL, gl.GL_ALWAYS])))
            gl.glBlendFunc(gl.GL_SRC_ALPHA, int(random.choice([gl.GL_ONE, gl.GL_DST_COLOR])))
            light(
                gl, 1, position=(0, 0, 1, random.integers(2)), spot_cutoff=random.choice([9, 180])
            )
            gl.glLightModeli(gl.GL_LIGHT_MODEL_LOCAL_VIEWER, int(random.integers(2)))
            gl.glRotatef(7, 0, 0, 1)
            block(gl, "TRIANGLES", [(0, 0), (1, 0), (1, 0.2)])

    with glsim.Context(32, 32, backend="compute") as context:
        start(glsim.gl)
        frame(glsim.gl, 1)
        first = context.statistics.compiles
        assert len({draw.program for draw in context.state.fixed.variants.values()}) == 1
        frame(glsim.gl, 2)
        assert context.statistics.compiles == first <= 10
        assert context.color().any()
