"""The viewport, the depth range and the scissor test."""

from glsim.gl import constants as c
from glsim.gl.checks import check_sizes, clamped
from glsim.gl.entry import entry
from glsim.gl.tables import Normalized, add_capability, add_constants, add_queries
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.pipeline.state import Rect
from glsim.state.machine import State


@entry(listable=True)
def glViewport(state: State, x: int, y: int, width: int, height: int) -> None:
    check_sizes(width=width, height=height)
    sides = [clamped(side, -MAX_TARGET_SIZE, MAX_TARGET_SIZE) for side in (x, y, width, height)]
    state.change_dynamic(viewport=Rect(*sides))


@entry(listable=True)
def glDepthRange(state: State, n: float, f: float) -> None:
    state.change_dynamic(depth_range=(clamped(n, 0.0, 1.0), clamped(f, 0.0, 1.0)))


@entry(listable=True)
def glScissor(state: State, x: int, y: int, width: int, height: int) -> None:
    check_sizes(width=width, height=height)
    state.scissor_box = Rect(x, y, width, height)
    if state.dynamic.scissor is not None:
        _set_scissor_test(state, True)


def _set_scissor_test(state: State, on: bool) -> None:
    largest = Rect(0, 0, MAX_TARGET_SIZE, MAX_TARGET_SIZE)
    state.change_dynamic(scissor=state.scissor_box.intersection(largest) if on else None)


add_capability(
    c.GL_SCISSOR_TEST, lambda state: state.dynamic.scissor is not None, _set_scissor_test
)
add_queries(
    {
        c.GL_VIEWPORT: lambda state: state.dynamic.viewport,
        c.GL_DEPTH_RANGE: lambda state: Normalized(state.dynamic.depth_range),
        c.GL_SCISSOR_BOX: lambda state: state.scissor_box,
    }
)
add_constants({c.GL_MAX_VIEWPORT_DIMS: (MAX_TARGET_SIZE, MAX_TARGET_SIZE)})
