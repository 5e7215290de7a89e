"""Sends vertices where the state's detours lead."""

from glsim.state.immediate.capturing import capture_vertices
from glsim.state.machine import State
from glsim.state.modes import Detour, Vertices
from glsim.state.stages.draw import draw_in_stages


def take_detour(state: State, vertices: Vertices) -> None:
    """For a draw with a detour or with adjacency."""
    if Detour.CONDITION in state.detours:
        return
    if Detour.RENDER_MODE in state.detours:
        capture_vertices(state, vertices)
        return
    draw_in_stages(state, vertices)
