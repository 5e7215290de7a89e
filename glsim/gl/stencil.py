"""The stencil test. Masks keep 8 bits, and references are clamped to them."""

from typing import Any

from glsim.gl import constants as c
from glsim.gl.checks import choose, clamped, to_enum
from glsim.gl.entry import entry
from glsim.gl.polygons import FACES
from glsim.gl.tables import add_block_capability, add_queries
from glsim.pipeline.state import Compare, Faces, StencilOp
from glsim.state.machine import State


def _change_faces(state: State, faces: Faces, **changes: Any) -> None:
    block = state.depth_stencil
    state.depth_stencil = block.changed(
        front=block.front.changed(**changes) if Faces.FRONT in faces else block.front,
        back=block.back.changed(**changes) if Faces.BACK in faces else block.back,
    )


def _set_stencil_func(state: State, faces: Faces, func: int, ref: int, mask: int) -> None:
    _change_faces(state, faces, compare=to_enum(Compare, func, "func"), read_mask=mask & 0xFF)
    ref, (front, back) = clamped(ref, 0, 0xFF), state.dynamic.stencil_references
    references = (ref if Faces.FRONT in faces else front, ref if Faces.BACK in faces else back)
    state.change_dynamic(stencil_references=references)


def _set_stencil_ops(state: State, faces: Faces, **arguments: int) -> None:
    fail, depth_fail, depth_pass = (to_enum(StencilOp, op, name) for name, op in arguments.items())
    _change_faces(state, faces, fail=fail, depth_fail=depth_fail, depth_pass=depth_pass)


@entry(listable=True)
def glStencilFunc(state: State, func: int, ref: int, mask: int) -> None:
    _set_stencil_func(state, Faces.FRONT_AND_BACK, func, ref, mask)


@entry(listable=True)
def glStencilFuncSeparate(state: State, face: int, func: int, ref: int, mask: int) -> None:
    _set_stencil_func(state, choose(FACES, face, "face"), func, ref, mask)


@entry(listable=True)
def glStencilOp(state: State, fail: int, zfail: int, zpass: int) -> None:
    _set_stencil_ops(state, Faces.FRONT_AND_BACK, fail=fail, zfail=zfail, zpass=zpass)


@entry(listable=True)
def glStencilOpSeparate(state: State, face: int, sfail: int, dpfail: int, dppass: int) -> None:
    _set_stencil_ops(state, choose(FACES, face, "face"), sfail=sfail, dpfail=dpfail, dppass=dppass)


@entry(listable=True)
def glStencilMask(state: State, mask: int) -> None:
    _change_faces(state, Faces.FRONT_AND_BACK, write_mask=mask & 0xFF)


@entry(listable=True)
def glStencilMaskSeparate(state: State, face: int, mask: int) -> None:
    _change_faces(state, choose(FACES, face, "face"), write_mask=mask & 0xFF)


add_block_capability(c.GL_STENCIL_TEST, "depth_stencil", "stencil_test")
add_queries(
    {
        c.GL_STENCIL_FUNC: lambda state: state.depth_stencil.front.compare,
        c.GL_STENCIL_REF: lambda state: state.dynamic.stencil_references[0],
        c.GL_STENCIL_VALUE_MASK: lambda state: state.depth_stencil.front.read_mask,
        c.GL_STENCIL_WRITEMASK: lambda state: state.depth_stencil.front.write_mask,
        c.GL_STENCIL_FAIL: lambda state: state.depth_stencil.front.fail,
        c.GL_STENCIL_PASS_DEPTH_FAIL: lambda state: state.depth_stencil.front.depth_fail,
        c.GL_STENCIL_PASS_DEPTH_PASS: lambda state: state.depth_stencil.front.depth_pass,
        c.GL_STENCIL_BACK_FUNC: lambda state: state.depth_stencil.back.compare,
        c.GL_STENCIL_BACK_REF: lambda state: state.dynamic.stencil_references[1],
        c.GL_STENCIL_BACK_VALUE_MASK: lambda state: state.depth_stencil.back.read_mask,
        c.GL_STENCIL_BACK_WRITEMASK: lambda state: state.depth_stencil.back.write_mask,
        c.GL_STENCIL_BACK_FAIL: lambda state: state.depth_stencil.back.fail,
        c.GL_STENCIL_BACK_PASS_DEPTH_FAIL: lambda state: state.depth_stencil.back.depth_fail,
        c.GL_STENCIL_BACK_PASS_DEPTH_PASS: lambda state: state.depth_stencil.back.depth_pass,
    }
)
