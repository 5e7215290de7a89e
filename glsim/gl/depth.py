"""The depth test."""

from glsim.gl import constants as c
from glsim.gl.checks import to_enum
from glsim.gl.entry import entry
from glsim.gl.tables import add_block_capability, add_queries
from glsim.pipeline.state import Compare
from glsim.state.machine import State


@entry(listable=True)
def glDepthFunc(state: State, func: int) -> None:
    state.depth_stencil = state.depth_stencil.changed(compare=to_enum(Compare, func, "func"))


@entry(listable=True)
def glDepthMask(state: State, flag: int) -> None:
    state.depth_stencil = state.depth_stencil.changed(depth_write=bool(flag))


add_block_capability(c.GL_DEPTH_TEST, "depth_stencil", "depth_test")
add_queries(
    {
        c.GL_DEPTH_FUNC: lambda state: state.depth_stencil.compare,
        c.GL_DEPTH_WRITEMASK: lambda state: state.depth_stencil.depth_write,
    }
)
