import ctypes

import numpy as np
import pytest

import glsim
from glsim.gl.checks import enum_name
from glsim.gl.tables import CAPABILITIES, QUERIES
from tests.support.mesa import GL, mesa_context

# What an implementation chooses for itself.
CHOSEN = ("_MAX_", "_MIN_", "_RANGE", "_VERSION", "_NUM_", "SUBPIXEL", "_FORMATS", "GRANULARITY")

# Mesa's surface has one colour buffer, which can be sRGB, and no accumulation buffer.
CHOSEN += ("GL_DOUBLEBUFFER", "GL_READ_BUFFER", "GL_ACCUM_RED", "GL_ACCUM_GREEN")
CHOSEN += ("GL_ACCUM_BLUE", "GL_ACCUM_ALPHA", "_SRGB_CAPABLE")
CHOSEN += ("GL_TIMESTAMP", "_OFFSET_ALIGNMENT", "GL_QUADS_FOLLOW")


def answers(gl):
    """Every query of state, as floats, integers and booleans."""
    names = {pname: enum_name(pname) for pname in QUERIES}
    result = {}
    for pname, name in names.items():
        if name == "GL_DEPTH_RANGE" or not any(word in name for word in CHOSEN):
            for get, dtype in (("Float", "f4"), ("Integer", "i4"), ("Boolean", "u1")):
                if get == "Integer" and name.endswith("_MATRIX"):  # Mesa scales these as colours.
                    continue
                out = np.full(16, 77, dtype)
                getattr(gl, f"glGet{get}v")(pname, out)
                if get == "Integer" and out.max() > 1e6:  # Mesa truncates a normalised value.
                    out = np.round(out / 256)
                result[name, get] = out.tolist()
    return result


def change_everything(gl):
    gl.glViewport(-1, 2, 3, 4)
    gl.glDepthRange(0.25, 7)
    gl.glScissor(-5, 6, 7, 8)
    gl.glFrontFace(gl.GL_CW)
    gl.glCullFace(gl.GL_FRONT_AND_BACK)
    gl.glPolygonMode(gl.GL_BACK, gl.GL_LINE)
    gl.glPolygonOffset(1.75, -3.25)
    gl.glLineWidth(2.75)
    gl.glPointSize(3.25)
    gl.glPointParameteri(gl.GL_POINT_SPRITE_COORD_ORIGIN, gl.GL_LOWER_LEFT)
    gl.glDepthFunc(gl.GL_GEQUAL)
    gl.glDepthMask(False)
    gl.glStencilFunc(gl.GL_EQUAL, 3, 0x0F)
    gl.glStencilFuncSeparate(gl.GL_BACK, gl.GL_LESS, 300, 0x3C)
    gl.glStencilOp(gl.GL_ZERO, gl.GL_INCR, gl.GL_INVERT)
    gl.glStencilOpSeparate(gl.GL_FRONT, gl.GL_REPLACE, gl.GL_DECR_WRAP, gl.GL_DECR)
    gl.glStencilMask(0x55)
    gl.glStencilMaskSeparate(gl.GL_BACK, 0x11)
    gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_DST_COLOR, gl.GL_CONSTANT_ALPHA, gl.GL_ONE)
    gl.glBlendEquationSeparate(gl.GL_MIN, gl.GL_FUNC_REVERSE_SUBTRACT)
    gl.glBlendColor(0.25, 0.75, 1, 0)
    gl.glLogicOp(gl.GL_NAND)
    gl.glColorMask(True, False, False, True)
    gl.glClearColor(0.75, 0, 1, 0.25)
    gl.glClearDepth(-2)
    gl.glClearStencil(9)
    gl.glHint(gl.GL_FOG_HINT, gl.GL_NICEST)
    gl.glPixelStorei(gl.GL_PACK_ROW_LENGTH, 5)
    gl.glPixelStoref(gl.GL_UNPACK_SKIP_ROWS, 2.75)
    gl.glPixelStorei(gl.GL_UNPACK_SWAP_BYTES, 2)
    gl.glActiveTexture(gl.GL_TEXTURE3)
    gl.glBindTexture(gl.GL_TEXTURE_2D, 5)
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, 6)
    gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, 7)
    gl.glBindBuffer(gl.GL_COPY_WRITE_BUFFER, 8)


def test_initial_values_equal_mesas(gl):
    with mesa_context(8, 8):
        assert answers(gl) == answers(GL)


def test_changed_values_equal_mesas(gl):
    with mesa_context(8, 8):
        change_everything(gl)
        change_everything(GL)
        assert answers(gl) == answers(GL)


def test_each_capability_turns_on_and_off_alone(gl):
    def enabled():
        return {cap for cap in CAPABILITIES if gl.glIsEnabled(cap)}

    assert enabled() == {gl.GL_DITHER, gl.GL_MULTISAMPLE}
    gl.glDisable(gl.GL_DITHER)
    gl.glDisable(gl.GL_MULTISAMPLE)
    for cap in CAPABILITIES:
        gl.glEnable(cap)
        assert enabled() == {cap}
        assert gl.glGetIntegerv(cap) == 1
        gl.glDisable(cap)
    assert enabled() == set()


def test_a_query_fills_an_output_in_any_form(gl):
    strided, c_array, single = np.zeros(8), (ctypes.c_int * 4)(), ctypes.c_int()
    gl.glGetIntegerv(gl.GL_VIEWPORT, strided[::-2])
    gl.glGetIntegerv(gl.GL_VIEWPORT, c_array)
    assert (strided.tolist(), list(c_array)) == ([0, 8, 0, 8, 0, 0, 0, 0], [0, 0, 8, 8])
    for out, pname in ((single, "DEPTH_BITS"), (ctypes.byref(single), "STENCIL_BITS")):
        gl.glGetIntegerv(getattr(gl, f"GL_{pname}"), out)
        assert single.value == {"DEPTH_BITS": 24, "STENCIL_BITS": 8}[pname]
    with pytest.raises(glsim.GLError, match="holds 4 bytes, but the result has 16"):
        gl.glGetIntegerv(gl.GL_VIEWPORT, single)


def test_both_ways_of_listing_extensions_agree(gl):
    count = gl.glGetIntegerv(gl.GL_NUM_EXTENSIONS)
    listed = [gl.glGetStringi(gl.GL_EXTENSIONS, index) for index in range(count)]
    assert listed == gl.glGetString(gl.GL_EXTENSIONS).split()
    assert b"GL_ARB_copy_buffer" in listed
    assert gl.glGetString(gl.GL_RENDERER).startswith(b"glsim")
