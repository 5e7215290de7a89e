"""Fences. Commands run only when something needs them, so asking about a fence finishes them."""

from typing import Any

import numpy as np

from glsim.errors import ArgumentError, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_sizes, choose
from glsim.gl.entry import entry
from glsim.gl.memory import Data, deliver, is_null, to_offset
from glsim.gl.tables import EXTENSIONS, add_constants
from glsim.state.machine import State
from glsim.state.queries import Fence


def _name(sync: Data) -> int:
    """C takes a sync object as a pointer."""
    name = to_offset(sync)
    if name is None:
        raise ArgumentError(
            f"a sync object comes from glFenceSync, and is no {type(sync).__name__}."
        )
    return name


def find_fence(state: State, sync: Data) -> Fence:
    fence = state.objects.fences.objects.get(name := _name(sync))
    if fence is None:
        raise InvalidValue(f"sync object {name} was never created, or has been deleted.")
    return fence


def _check_flags(flags: int, known: int = 0) -> None:
    if flags & ~known:
        raise InvalidValue(f"`flags` has the bits {flags & ~known:#x}, which mean nothing.")


def _reach(state: State, fence: Fence) -> None:
    """Finishing passes every fence. They are kept in order, so the unsignaled ones are last."""
    if not fence.signaled:
        state.queue.finish()
        for other in reversed(state.objects.fences.objects.values()):
            if other.signaled:
                break
            other.signaled = True


@entry()
def glFenceSync(state: State, condition: int, flags: int) -> int:
    """Returns a number, which stands for the pointer of C."""
    if condition != c.GL_SYNC_GPU_COMMANDS_COMPLETE:
        raise bad_enum(condition, "condition", [c.GL_SYNC_GPU_COMMANDS_COMPLETE])
    _check_flags(flags)
    (name,) = state.objects.fences.generate(1)
    return state.objects.fences.add(name, Fence(name)).name


@entry()
def glIsSync(state: State, sync: Data) -> bool:
    return _name(sync) in state.objects.fences.objects


@entry()
def glDeleteSync(state: State, sync: Data) -> None:
    if _name(sync):
        state.objects.fences.remove(find_fence(state, sync).name)


@entry()
def glClientWaitSync(state: State, sync: Data, flags: int, timeout: int) -> int:
    """It finishes the waiting commands, whatever the timeout."""
    fence = find_fence(state, sync)
    _check_flags(flags, c.GL_SYNC_FLUSH_COMMANDS_BIT)
    result = c.GL_ALREADY_SIGNALED if fence.signaled or not timeout else c.GL_CONDITION_SATISFIED
    _reach(state, fence)
    return result


@entry()
def glWaitSync(state: State, sync: Data, flags: int, timeout: int) -> None:
    """A context's commands run in order, so it has nothing to wait for."""
    find_fence(state, sync)
    _check_flags(flags)
    if timeout % 2**64 != c.GL_TIMEOUT_IGNORED:
        raise InvalidValue(f"`timeout` is {timeout}, but must be GL_TIMEOUT_IGNORED.")


@entry()
def glGetSynciv(
    state: State, sync: Data, pname: int, count: int = 1, length: Data = None, values: Data = None
) -> Any:
    """Asking for GL_SYNC_STATUS finishes the waiting commands, so it is always GL_SIGNALED."""
    fence = find_fence(state, sync)
    check_sizes(count=count)
    answers = {
        c.GL_OBJECT_TYPE: c.GL_SYNC_FENCE,
        c.GL_SYNC_STATUS: c.GL_SIGNALED,
        c.GL_SYNC_CONDITION: c.GL_SYNC_GPU_COMMANDS_COMPLETE,
        c.GL_SYNC_FLAGS: 0,
    }
    found = [choose(answers, pname, "pname")][:count]
    if pname == c.GL_SYNC_STATUS:
        _reach(state, fence)
    if not is_null(length):
        deliver([len(found)], np.int32, length, "length")
    return deliver(found, np.int32, values, "values")


add_constants({c.GL_MAX_SERVER_WAIT_TIMEOUT: 0})
EXTENSIONS.append("GL_ARB_sync")
