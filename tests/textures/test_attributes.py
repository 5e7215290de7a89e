import numpy as np
import pytest

import glsim
from glsim.gl.checks import enum_name
from glsim.gl.tables import CAPABILITIES
from tests.gl.test_get import answers, change_everything
from tests.support.drawing import enum
from tests.support.mesa import GL, mesa_context
from tests.textures.helpers import bind

SERVER = (
    "CURRENT POINT LINE POLYGON POLYGON_STIPPLE PIXEL_MODE LIGHTING FOG DEPTH_BUFFER ACCUM_BUFFER "
    "STENCIL_BUFFER VIEWPORT TRANSFORM ENABLE COLOR_BUFFER HINT EVAL LIST TEXTURE SCISSOR "
    "MULTISAMPLE"
)
CLIENT = "CLIENT_PIXEL_STORE CLIENT_VERTEX_ARRAY"

# The specification's state tables put these in the group, but Mesa 22 does not restore them.
MESA_OMITS = {
    "FOG": {"GL_COLOR_SUM"},
    "MULTISAMPLE": {"GL_SAMPLE_MASK"},
    "ENABLE": {"GL_COLOR_SUM", "GL_SAMPLE_MASK", *(f"GL_LIGHT{i}" for i in range(8))},
}


def change_more(gl):
    for cap in CAPABILITIES:
        if "_ARRAY" in enum_name(cap):
            gl.glEnableClientState(cap)
        else:
            (gl.glDisable if gl.glIsEnabled(cap) else gl.glEnable)(cap)
    gl.glColor4f(0.25, 0.5, 0.75, 0)
    gl.glNormal3f(1, 0, 0)
    gl.glWindowPos2i(3, 4)
    gl.glShadeModel(gl.GL_FLAT)
    gl.glLightModeli(gl.GL_LIGHT_MODEL_TWO_SIDE, 1)
    gl.glColorMaterial(gl.GL_BACK, gl.GL_EMISSION)
    gl.glFogf(gl.GL_FOG_DENSITY, 0.25)
    gl.glAlphaFunc(gl.GL_LESS, 0.25)
    gl.glLineStipple(3, 0x0F0F)
    gl.glMatrixMode(gl.GL_PROJECTION)
    gl.glPixelZoom(2, 3)
    gl.glPixelTransferf(gl.GL_RED_BIAS, 0.25)
    gl.glClearAccum(0.25, 0, 1, 0)
    gl.glListBase(5)
    gl.glMapGrid1f(4, 0.25, 2)
    gl.glSampleCoverage(0.25, True)
    change_everything(gl)


def restored(gl, group):
    """The queries whose answers a pop of the group changes."""
    kind = "ClientAttrib" if group.startswith("CLIENT") else "Attrib"
    initial = answers(gl)
    getattr(gl, f"glPush{kind}")(enum(gl, f"{group}_BIT"))
    change_more(gl)
    changed = answers(gl)
    getattr(gl, f"glPop{kind}")()
    final = answers(gl)
    return {key[0] for key in final if initial[key] == final[key] != changed[key]}


@pytest.mark.parametrize("group", f"{SERVER} {CLIENT}".split())
def test_a_group_holds_the_same_state_as_in_mesa(gl, group):
    with mesa_context(8, 8):
        assert restored(gl, group) == restored(GL, group) | MESA_OMITS.get(group, set())


def test_the_texture_group_holds_every_units_bindings_and_their_parameters(either):
    gl = either
    gl.glActiveTexture(gl.GL_TEXTURE1)
    texture = bind(gl, "3D", wrap_r="CLAMP", priority=0.5)
    gl.glActiveTexture(gl.GL_TEXTURE0)
    gl.glPushAttrib(gl.GL_TEXTURE_BIT)
    gl.glActiveTexture(gl.GL_TEXTURE1)
    gl.glTexParameteri(gl.GL_TEXTURE_3D, gl.GL_TEXTURE_WRAP_R, gl.GL_REPEAT)
    gl.glPrioritizeTextures(1, [texture], [1])
    bind(gl, "3D")
    gl.glPopAttrib()
    assert gl.glGetIntegerv(gl.GL_ACTIVE_TEXTURE) == gl.GL_TEXTURE0
    gl.glActiveTexture(gl.GL_TEXTURE1)
    assert gl.glGetIntegerv(gl.GL_TEXTURE_BINDING_3D) == texture
    pnames = (gl.GL_TEXTURE_WRAP_R, gl.GL_TEXTURE_PRIORITY)
    values = [np.ravel(gl.glGetTexParameterfv(gl.GL_TEXTURE_3D, pname))[0] for pname in pnames]
    assert values == [gl.GL_CLAMP, 0.5]


def test_a_pop_does_not_bring_back_a_deleted_texture(gl):
    texture = bind(gl)
    gl.glPushAttrib(gl.GL_ALL_ATTRIB_BITS)
    gl.glDeleteTextures([texture])
    gl.glPopAttrib()
    assert (gl.glGetIntegerv(gl.GL_TEXTURE_BINDING_2D), gl.glIsTexture(texture)) == (0, False)


@pytest.mark.parametrize("kind", ["", "Client"])
def test_a_stack_nests_to_its_depth_and_no_further(gl, kind):
    push, pop = (getattr(gl, f"gl{verb}{kind}Attrib") for verb in ("Push", "Pop"))
    stack = f"{kind.upper()}_ATTRIB_STACK_DEPTH".lstrip("_")
    most = gl.glGetIntegerv(enum(gl, f"MAX_{stack}"))
    assert most >= 16
    for depth in range(most):
        gl.glClearStencil(depth)
        gl.glPixelStorei(gl.GL_PACK_SKIP_ROWS, depth)
        push(gl.GL_ALL_ATTRIB_BITS)
    with pytest.raises(glsim.GLError, match=r"GL_STACK_OVERFLOW in glPush.*already holds 16"):
        push(0)
    for depth in reversed(range(most)):
        pop()
        saved = gl.GL_PACK_SKIP_ROWS if kind else gl.GL_STENCIL_CLEAR_VALUE
        assert gl.glGetIntegerv(saved) == gl.glGetIntegerv(enum(gl, stack)) == depth
    with pytest.raises(glsim.GLError, match=r"GL_STACK_UNDERFLOW in glPop.*empty"):
        pop()
