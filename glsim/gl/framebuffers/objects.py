"""Framebuffer objects and their binding points."""

from typing import Any

from glsim.gl import constants as c
from glsim.gl.checks import choose, from_enum
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_names
from glsim.gl.naming import check_new_name, generate_names
from glsim.gl.tables import EXTENSIONS, add_queries
from glsim.state.framebuffers.base import Framebuffer
from glsim.state.framebuffers.objects import FramebufferObject
from glsim.state.machine import State

_TARGETS = {  # whether each is for drawing, and for reading
    c.GL_FRAMEBUFFER: (True, True),
    c.GL_DRAW_FRAMEBUFFER: (True, False),
    c.GL_READ_FRAMEBUFFER: (False, True),
}


def bound_framebuffer(state: State, target: int) -> Framebuffer:
    draws, _ = choose(_TARGETS, target, "target")
    return state.draw_framebuffer if draws else state.read_framebuffer


def _bind(state: State, framebuffer: Framebuffer, draws: bool, reads: bool) -> None:
    if draws and framebuffer is not state.draw_framebuffer:
        state.draw_framebuffer.settle()
        state.draw_framebuffer = framebuffer
        framebuffer.count_samples(state.queries.counter)
    if reads:
        state.read_framebuffer = framebuffer


@entry()
def glGenFramebuffers(state: State, n: int, framebuffers: Data = None) -> Any:
    """Returns one name, or an array of several."""
    return generate_names(state.framebuffers, n, framebuffers)


@entry()
def glIsFramebuffer(state: State, framebuffer: int) -> bool:
    return framebuffer in state.framebuffers.objects


@entry()
def glDeleteFramebuffers(state: State, n: Data, framebuffers: Data = None) -> None:
    """`n` may be left out."""
    for name in as_names(n, framebuffers, "framebuffers"):
        if item := state.framebuffers.remove(name):
            draws, reads = item is state.draw_framebuffer, item is state.read_framebuffer
            _bind(state, state.default_framebuffer, draws, reads)


@entry()
def glBindFramebuffer(state: State, target: int, framebuffer: int) -> None:
    draws, reads = choose(_TARGETS, target, "target")
    names = state.framebuffers
    item = names.objects.get(framebuffer) if framebuffer else state.default_framebuffer
    if item is None:
        check_new_name(names, framebuffer, state.core)
        item = names.add(framebuffer, FramebufferObject(framebuffer, state.queue, state.residency))
    _bind(state, item, draws, reads)


@entry()
def glCheckFramebufferStatus(state: State, target: int) -> int:
    """A draw or read buffer may have no attachment, as in OpenGL 4.1."""
    framebuffer = bound_framebuffer(state, target)
    if isinstance(framebuffer, FramebufferObject):
        return from_enum(framebuffer.survey().status)
    return c.GL_FRAMEBUFFER_COMPLETE


add_queries(
    {
        c.GL_DRAW_FRAMEBUFFER_BINDING: lambda state: getattr(state.draw_framebuffer, "name", 0),
        c.GL_READ_FRAMEBUFFER_BINDING: lambda state: getattr(state.read_framebuffer, "name", 0),
    }
)
EXTENSIONS.append("GL_ARB_framebuffer_object")
