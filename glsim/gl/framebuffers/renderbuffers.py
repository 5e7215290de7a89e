"""Renderbuffers."""

from typing import Any

import numpy as np

from glsim.errors import InvalidEnum, InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import check_range, choose, constant, enum_name
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_names
from glsim.gl.naming import check_new_name, generate_names
from glsim.gl.tables import add_constants, add_queries, answer
from glsim.gl.texture_levels import INTERNAL_FORMATS, check_bytes
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.limits import MAX_SAMPLES, MAX_TARGET_SIZE
from glsim.state.framebuffers.attachments import Renderbuffer
from glsim.state.machine import State
from glsim.state.textures import Level

COMPONENTS = ("RED", "GREEN", "BLUE", "ALPHA", "DEPTH", "STENCIL")


def check_renderbuffer_target(target: int, argument: str = "target") -> None:
    choose({c.GL_RENDERBUFFER: None}, target, argument)


def drawable_format(state: State, value: int) -> InternalFormat:
    """For storage that only draws can fill."""
    internal = INTERNAL_FORMATS.get(value)
    is_refused = internal and (internal.block_bytes or internal.shared_bits)
    if internal is None or is_refused or (state.core and internal.is_legacy):
        raise InvalidEnum(
            f"`internalformat` is {enum_name(value)}, which is no format that can be drawn to."
        )
    return internal


def _bound(state: State, target: int) -> Renderbuffer:
    check_renderbuffer_target(target)
    if state.renderbuffer is None:
        raise InvalidOperation("no renderbuffer is bound. Call glBindRenderbuffer first.")
    return state.renderbuffer


@entry()
def glGenRenderbuffers(state: State, n: int, renderbuffers: Data = None) -> Any:
    """Returns one name, or an array of several."""
    return generate_names(state.objects.renderbuffers, n, renderbuffers)


@entry()
def glIsRenderbuffer(state: State, renderbuffer: int) -> bool:
    return renderbuffer in state.objects.renderbuffers.objects


@entry()
def glDeleteRenderbuffers(state: State, n: Data, renderbuffers: Data = None) -> None:
    """`n` may be left out."""
    for name in as_names(n, renderbuffers, "renderbuffers"):
        if item := state.objects.renderbuffers.remove(name):
            if state.renderbuffer is item:
                state.renderbuffer = None
            state.detach(item)
            state.queue.charge(item.storage.bytes)


@entry()
def glBindRenderbuffer(state: State, target: int, renderbuffer: int) -> None:
    check_renderbuffer_target(target)
    names = state.objects.renderbuffers
    item = names.objects.get(renderbuffer)
    if renderbuffer and item is None:
        check_new_name(names, renderbuffer, state.core)
        item = names.add(renderbuffer, Renderbuffer(renderbuffer))
    state.renderbuffer = item


def _allocate(
    state: State, target: int, samples: int, internalformat: int, width: int, height: int
) -> None:
    """Any count of samples from 1 to 4 gives 4."""
    item, internal = _bound(state, target), drawable_format(state, internalformat)
    check_range(samples, 0, MAX_SAMPLES, "samples")
    check_range(width, 0, MAX_TARGET_SIZE, "width")
    check_range(height, 0, MAX_TARGET_SIZE, "height")
    size, samples = (width, height, 1), MAX_SAMPLES if samples else 1
    check_bytes(internal, size, samples)
    state.draw_framebuffer.settle(item)
    old, item.storage = item.storage, Level.new(internal, size, samples=samples)
    state.queue.charge(old.bytes)


glRenderbufferStorageMultisample = entry("glRenderbufferStorageMultisample")(_allocate)


@entry()
def glRenderbufferStorage(
    state: State, target: int, internalformat: int, width: int, height: int
) -> None:
    _allocate(state, target, 0, internalformat, width, height)


@entry()
def glGetRenderbufferParameteriv(state: State, target: int, pname: int, params: Data = None) -> Any:
    level = _bound(state, target).storage
    values = {
        c.GL_RENDERBUFFER_WIDTH: level.size[0],
        c.GL_RENDERBUFFER_HEIGHT: level.size[1],
        c.GL_RENDERBUFFER_INTERNAL_FORMAT: constant(level.format.name),
        c.GL_RENDERBUFFER_SAMPLES: level.samples if level.samples > 1 else 0,
    }
    for component in COMPONENTS:
        bits = level.format.size(component) if level.image else 0
        values[constant(f"RENDERBUFFER_{component}_SIZE")] = bits
    return answer(choose(values, pname, "pname"), np.int32, params)


add_queries({c.GL_RENDERBUFFER_BINDING: lambda state: getattr(state.renderbuffer, "name", 0)})
add_constants({c.GL_MAX_RENDERBUFFER_SIZE: MAX_TARGET_SIZE, c.GL_MAX_SAMPLES: MAX_SAMPLES})
