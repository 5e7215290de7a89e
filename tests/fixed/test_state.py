"""Queries, the attribute stack and errors."""

import numpy as np
import pytest

import glsim
from glsim import gl as G
from glsim.state.fixed.raster import shade_raster_position
from tests.support.classic import enable
from tests.support.mesa import GL, mesa_context

COLOR, PLANE = (0.25, 0.5, 0.75, 1.0), (1.0, -2.0, 3.0, 4.0)
ENV, TWO = G.GL_TEXTURE_ENV, G.GL_LIGHT2

# Each has a query with the same leading arguments.
SETTERS = [
    ("glLightfv", TWO, G.GL_POSITION, PLANE),
    ("glLightiv", TWO, G.GL_SPOT_DIRECTION, (1, 2, 3)),
    ("glLightiv", TWO, G.GL_DIFFUSE, (2**30, 0, -(2**30), 2**31 - 1)),
    ("glLighti", TWO, G.GL_SPOT_CUTOFF, 45),
    ("glLightf", TWO, G.GL_LINEAR_ATTENUATION, 0.5),
    ("glMaterialfv", G.GL_BACK, G.GL_EMISSION, PLANE),
    ("glMateriali", G.GL_FRONT, G.GL_SHININESS, 7),
    ("glMaterialiv", G.GL_FRONT, G.GL_COLOR_INDEXES, (3, 4, 5)),
    ("glLightModelfv", G.GL_LIGHT_MODEL_AMBIENT, PLANE),
    ("glLightModelf", G.GL_LIGHT_MODEL_TWO_SIDE, 0.25),
    ("glLightModeli", G.GL_LIGHT_MODEL_LOCAL_VIEWER, 1),
    ("glLightModeli", G.GL_LIGHT_MODEL_COLOR_CONTROL, G.GL_SEPARATE_SPECULAR_COLOR),
    ("glFogf", G.GL_FOG_MODE, G.GL_EXP2),
    ("glFogi", G.GL_FOG_COORD_SRC, G.GL_FOG_COORD),
    ("glFogi", G.GL_FOG_START, -3),
    ("glFogfv", G.GL_FOG_COLOR, COLOR),
    ("glTexEnvf", ENV, G.GL_TEXTURE_ENV_MODE, G.GL_COMBINE),
    ("glTexEnvfv", ENV, G.GL_TEXTURE_ENV_COLOR, COLOR),
    ("glTexEnvi", ENV, G.GL_COMBINE_RGB, G.GL_DOT3_RGB),
    ("glTexEnvi", ENV, G.GL_SRC2_ALPHA, G.GL_TEXTURE3),
    ("glTexEnvi", ENV, G.GL_OPERAND1_RGB, G.GL_ONE_MINUS_SRC_ALPHA),
    ("glTexEnvf", ENV, G.GL_ALPHA_SCALE, 4),
    ("glTexEnvf", G.GL_TEXTURE_FILTER_CONTROL, G.GL_TEXTURE_LOD_BIAS, -1.5),
    ("glTexEnvi", G.GL_POINT_SPRITE, G.GL_COORD_REPLACE, 1),
    ("glTexGend", G.GL_R, G.GL_TEXTURE_GEN_MODE, G.GL_NORMAL_MAP),
    ("glTexGendv", G.GL_T, G.GL_EYE_PLANE, PLANE),
    ("glTexGeniv", G.GL_Q, G.GL_OBJECT_PLANE, (1, 2, 3, 4)),
    ("glPointParameterf", G.GL_POINT_SIZE_MIN, 2.5),
    ("glPointParameteriv", G.GL_POINT_DISTANCE_ATTENUATION, (1, 2, 3)),
]
OTHER_SETTERS = {
    ("glShadeModel", G.GL_FLAT): ["SHADE_MODEL"],
    ("glColorMaterial", G.GL_BACK, G.GL_EMISSION): [
        "COLOR_MATERIAL_FACE",
        "COLOR_MATERIAL_PARAMETER",
    ],
    ("glAlphaFunc", G.GL_LESS, 0.75): ["ALPHA_TEST_FUNC", "ALPHA_TEST_REF"],
    ("glLineStipple", 999, 0xF0F0): ["LINE_STIPPLE_REPEAT", "LINE_STIPPLE_PATTERN"],
    ("glMatrixMode", G.GL_PROJECTION): ["MATRIX_MODE"],
}
CAPS = """LIGHTING LIGHT5 FOG COLOR_SUM ALPHA_TEST NORMALIZE RESCALE_NORMAL CLIP_PLANE4 TEXTURE_2D
    TEXTURE_CUBE_MAP TEXTURE_GEN_R POINT_SMOOTH POINT_SPRITE LINE_SMOOTH LINE_STIPPLE
    POLYGON_STIPPLE POLYGON_SMOOTH"""
# From the specification's state tables: words in the names of what each attribute group saves.
GROUPS = {
    "LIGHTING": "glLight glMaterial LIGHT SHADE_MODEL COLOR_MATERIAL",
    "FOG": "glFog FOG COLOR_SUM",
    "TEXTURE": "glTexEnv glTexGen TEXTURE_",
    "POINT": "glPoint POINT_",
    "LINE": "LINE_",
    "POLYGON": "POLYGON_",
    "TRANSFORM": "CLIP_PLANE NORMAL MATRIX_MODE",
    "COLOR_BUFFER": "ALPHA_TEST",
    "ENABLE": "glEnable",
}


def change_everything(gl):
    gl.glRotatef(90, 0, 0, 1)
    gl.glTranslatef(1, 2, 3)
    gl.glClipPlane(gl.GL_CLIP_PLANE4, PLANE)
    for name, *arguments in (*SETTERS, *OTHER_SETTERS):
        getattr(gl, name)(*arguments)
    enable(gl, CAPS)


def answers(gl):
    def ask(getter, *arguments, dtype="f4"):
        out = np.zeros(16, dtype)
        getattr(gl, getter)(*arguments, out)
        return np.round(out[:4], 4).tolist()

    result = {"CLIP_PLANE": ask("glGetClipPlane", gl.GL_CLIP_PLANE4, dtype="f8")}
    for name, *arguments, _ in SETTERS:
        getter = f"glGet{name[2:].rstrip('fidv')}fv" if len(arguments) == 2 else "glGetFloatv"
        getter = getter.replace("Enfv", "Envfv")
        owner = "POINT_SPRITE" if arguments[0] == G.GL_POINT_SPRITE else name
        result[f"{owner} {arguments}"] = ask(getter, *arguments)
    for names in OTHER_SETTERS.values():
        result |= {name: ask("glGetFloatv", getattr(gl, f"GL_{name}")) for name in names}
    return result | {
        f"glEnable {cap}": bool(gl.glIsEnabled(getattr(gl, f"GL_{cap}"))) for cap in CAPS.split()
    }


def test_queries_equal_mesas_before_and_after_every_setter(gl):
    with mesa_context(8, 8):
        assert answers(gl) == answers(GL)
        change_everything(gl)
        change_everything(GL)
        assert answers(gl) == answers(GL)


@pytest.mark.parametrize("group", GROUPS)
def test_each_attribute_group_restores_its_own_state_and_no_other(gl, group):
    before = answers(gl)
    gl.glPushAttrib(getattr(gl, f"GL_{group}_BIT"))
    change_everything(gl)
    changed = answers(gl)
    gl.glPopAttrib()
    for name, value in answers(gl).items():
        is_saved = any(word in name for word in GROUPS[group].split())
        assert before[name] != changed[name]
        assert value == (before if is_saved else changed)[name], name


def test_the_enable_bit_restores_every_texture_unit(gl):
    gl.glActiveTexture(gl.GL_TEXTURE4)
    enable(gl, "TEXTURE_3D")
    gl.glActiveTexture(gl.GL_TEXTURE0)
    gl.glPushAttrib(gl.GL_ENABLE_BIT)
    gl.glActiveTexture(gl.GL_TEXTURE4)
    gl.glDisable(gl.GL_TEXTURE_3D)
    gl.glPopAttrib()
    assert gl.glIsEnabled(gl.GL_TEXTURE_3D)


ERRORS = [
    ("ENUM.*`light`", "glLightf", G.GL_LIGHT0 + 8, G.GL_SPOT_CUTOFF, 1),
    ("ENUM.*GL_POSITION has 4 values", "glLightf", TWO, G.GL_POSITION, 1),
    ("VALUE.*holds 3 values, but needs 4", "glLightfv", TWO, G.GL_POSITION, (1, 2, 3)),
    ("VALUE.*GL_SPOT_CUTOFF is 91", "glLightf", TWO, G.GL_SPOT_CUTOFF, 91),
    ("VALUE.*at least 0", "glLightf", TWO, G.GL_LINEAR_ATTENUATION, -1),
    ("VALUE.*from 0 to 128", "glMaterialf", G.GL_FRONT, G.GL_SHININESS, float("nan")),
    ("ENUM.*`face`", "glGetMaterialfv", G.GL_FRONT_AND_BACK, G.GL_AMBIENT),
    ("ENUM.*`pname`", "glGetMaterialfv", G.GL_FRONT, G.GL_AMBIENT_AND_DIFFUSE),
    ("ENUM.*`mode`", "glColorMaterial", G.GL_FRONT, G.GL_SHININESS),
    ("ENUM.*Use one of GL_LINEAR", "glFogi", G.GL_FOG_MODE, G.GL_NEAREST),
    ("VALUE.*GL_FOG_DENSITY", "glFogf", G.GL_FOG_DENSITY, -1),
    ("ENUM.*for colour", "glTexEnvi", ENV, G.GL_COMBINE_ALPHA, G.GL_DOT3_RGB),
    ("ENUM.*for colour", "glTexEnvi", ENV, G.GL_OPERAND0_ALPHA, G.GL_SRC_COLOR),
    ("VALUE.*1, 2 or 4", "glTexEnvf", ENV, G.GL_RGB_SCALE, 3),
    ("ENUM.*`target`", "glTexEnvi", G.GL_TEXTURE_2D, G.GL_TEXTURE_ENV_MODE, G.GL_DECAL),
    ("ENUM.*GL_R coordinate", "glTexGeni", G.GL_R, G.GL_TEXTURE_GEN_MODE, G.GL_SPHERE_MAP),
    ("VALUE.*`bottom` and `top`", "glOrtho", 0, 1, 2, 2, 0, 1),
    ("VALUE.*above 0", "glFrustum", 0, 1, 0, 1, 0, 1),
    ("ENUM.*`plane`", "glClipPlane", G.GL_CLIP_PLANE0 + 8, PLANE),
    ("VALUE.*GL_POINT_SIZE_MAX", "glPointParameterf", G.GL_POINT_SIZE_MAX, -1),
    ("OPERATION.*128 bytes", "glPolygonStipple", bytes(100)),
]


@pytest.mark.parametrize("case", ERRORS, ids=lambda case: f"{case[1]} {case[0]}")
def test_a_bad_call_is_refused_in_words_and_changes_nothing(gl, case):
    message, name, *arguments = case
    before = answers(gl)
    with pytest.raises(glsim.GLError, match=message):
        getattr(gl, name)(*arguments)
    assert answers(gl) == before


def test_units_beyond_fixed_functions_are_refused(gl):
    gl.glActiveTexture(gl.GL_TEXTURE8)
    gl.glMatrixMode(gl.GL_TEXTURE)
    for call in (gl.glLoadIdentity, lambda: gl.glEnable(gl.GL_TEXTURE_2D)):
        with pytest.raises(
            glsim.GLError, match="GL_TEXTURE8 is active, but fixed function has only"
        ):
            call()


def test_the_core_profile_refuses_fixed_function():
    calls = [G.glPushMatrix, lambda: G.glEnable(G.GL_LIGHTING), lambda: G.glGetFloatv(G.GL_FOG_END)]
    with glsim.Context(8, 8, backend="reference", profile="core"):
        G.glEnable(G.GL_CLIP_DISTANCE0)
        for call in calls:
            with pytest.raises(glsim.GLError, match="core profile"):
                call()


def test_the_raster_position_is_shaded_alike_on_the_host_and_the_backend():
    with glsim.Context(8, 8, backend="checked") as context:
        G.glColor4f(2, 0.5, -1, 0.25)
        G.glMultiTexCoord2f(G.GL_TEXTURE3, 0.5, 0.25)
        G.glTranslatef(0, 0, -2)
        G.glClear(G.GL_COLOR_BUFFER_BIT)
        on_host = shade_raster_position(context.state, (0.0, 0.0, 0.0, 1.0))
        enable(G, "TEXTURE_GEN_R")
        assert shade_raster_position(context.state, (0.0, 0.0, 0.0, 1.0)) == on_host
        assert (on_host.color, on_host.distance) == ((1, 0.5, 0, 0.25), 2)
        assert context.state.queue.commands, "neither waits for the queue"
