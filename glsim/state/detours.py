"""Sends vertices where the state's detours lead."""

from glsim.errors import Unsupported
from glsim.state.immediate.capturing import capture_vertices
from glsim.state.machine import State
from glsim.state.modes import Detour, Vertices


def take_detour(state: State, vertices: Vertices) -> None:
    """For a draw with a detour or with adjacency."""
    if Detour.CONDITION in state.detours:
        return
    if Detour.RENDER_MODE in state.detours:
        capture_vertices(state, vertices)
        return
    raise Unsupported("glsim cannot draw primitives with adjacency.")
