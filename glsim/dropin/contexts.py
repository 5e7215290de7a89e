"""The contexts and surfaces that a window system makes, shares, makes current and swaps."""

import ctypes
import itertools
import sys
import threading
from dataclasses import replace
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from glsim.context import Context, checked_samples, checked_size, open_backend
from glsim.dropin.settings import settings
from glsim.gl import constants as c
from glsim.gl.control import ERROR_FLAGS
from glsim.pipeline.backend import Backend
from glsim.pipeline.commands import CopyImage
from glsim.state.dispatch import ENTRIES
from glsim.state.framebuffers.base import Slot
from glsim.state.framebuffers.default import DefaultFramebuffer


class Surface:
    """A window's or a pbuffer's pixels. They last while contexts take turns to draw on them."""

    def __init__(
        self, width: int, height: int, samples: int = 1, double_buffered: bool = True
    ) -> None:
        self.width, self.height = checked_size(width, height)
        self.samples, self.double_buffered = checked_samples(samples), double_buffered
        self.drawn: DefaultFramebuffer | None = None  # by the context that had it last


class ClientContext(Context):
    """A context whose errors set the flag, and whose default framebuffer is a surface."""

    def __init__(
        self, *, core: bool = False, share: "ClientContext | None" = None, debug: bool = False
    ) -> None:
        super().__init__(
            1,
            1,
            backend=backend(),
            profile="core" if core else "compatibility",
            trace=settings.trace or None,
        )
        self.core = core
        self.surface: Surface | None = None
        self._without_surface = self._framebuffer
        self._framebuffers: WeakKeyDictionary[Surface, DefaultFramebuffer] = WeakKeyDictionary()
        self._has_had_surface = False
        self._doomed = False
        state = self.state
        state.dispatch = state.dispatch.adding(ERROR_FLAGS)
        if debug:
            ENTRIES["glEnable"].handler(state, c.GL_DEBUG_OUTPUT)
        if share is not None:
            assert share._state is not None
            state.objects = share._state.objects
            state.immediate.lists = replace(share._state.immediate.lists, base=0, depth=0)

    @property
    def is_current(self) -> bool:
        """In any thread."""
        return any(context is self and thread.is_alive() for thread, context in [*_current.items()])

    def destroy(self) -> None:
        """A context that is current lasts until it is released."""
        self._doomed = True
        if not self.is_current:
            self.close()

    def fit(self, width: int, height: int) -> None:
        """Follows a window that may have changed its size."""
        assert self.surface is not None
        if (width, height) != (self.width, self.height):
            self.resize(width, height)
            self.surface.width, self.surface.height = width, height

    def swap(self) -> None:
        """Ends a frame, which `frame` then gives."""
        if self.surface is not None and self.surface.double_buffered:
            self.swap_buffers()
        self.state.queue.flush()

    def frame(self) -> NDArray[np.uint8]:
        """What a window would show: the front buffer as RGBA, top row first."""
        self.state.queue.flush()
        self._framebuffer.picture = self._framebuffer.front
        return self.color()

    def _attach(self, surface: Surface | None) -> None:
        state, old = self.state, self._framebuffer
        new = self._without_surface if surface is None else self._framebuffer_of(surface)
        if surface is not None and not self._has_had_surface:
            self._has_had_surface = True
            state.change_dynamic(viewport=new.bounds)
            state.scissor_box = new.bounds
            if not surface.double_buffered:
                old.select((Slot.FRONT,))
                old.read_buffer = Slot.FRONT
        if new is not old:
            new.select(old.draw_buffers)
            new.read_buffer = old.read_buffer
            if state.draw_framebuffer is old:
                state.draw_framebuffer = new
            if state.read_framebuffer is old:
                state.read_framebuffer = new
        self._framebuffer = state.default_framebuffer = new
        self.surface, self.width, self.height = surface, new.target.width, new.target.height

    def _framebuffer_of(self, surface: Surface) -> DefaultFramebuffer:
        """This context's, holding what any other context drew on the surface."""
        queue, size = self.state.queue, (surface.width, surface.height)
        own = self._framebuffers.get(surface)
        if own is None:
            own = self._framebuffers[surface] = DefaultFramebuffer(*size, surface.samples, queue)
        elif (own.target.width, own.target.height) != size:
            own.resize(*size)
        last, surface.drawn = surface.drawn, own
        if last is not None and last is not own and last.bounds == own.bounds:
            if last.front is not last.back:
                own.swap()
            for source, destination in (
                (last.front, own.front),
                (last.back, own.back),
                (last.target.depth, own.target.depth),
                (last.target.stencil, own.target.stencil),
            ):
                assert source and destination
                queue.add(CopyImage(source, 0, destination, 0))
        return own


def has_version(version: tuple[int, int]) -> bool:
    """Whether a program that asks for this version of OpenGL gets a context."""
    if version <= (3, 3) or settings.any_version:
        return True
    if version not in _refused:
        _refused.add(version)
        print(
            f"glsim: the program asked for OpenGL {version[0]}.{version[1]}, and glsim has 3.3. "
            "If that is enough for it, pass --any-version.",
            file=sys.stderr,
        )
    return False


_refused: set[tuple[int, int]] = set()
_current: dict[threading.Thread, ClientContext] = {}


def current_context() -> ClientContext | None:
    return _current.get(threading.current_thread())


def make_current(context: ClientContext | None, surface: Surface | None = None) -> None:
    """Raises NoContext if another thread has it. The context that was current is flushed."""
    # Python forgets a thread that C started, and its context, after each call, unless it is held.
    ctypes.pythonapi.PyGILState_Ensure()
    old, thread = current_context(), threading.current_thread()
    if old is context and (context is None or context.surface is surface):
        return
    if old is not None:
        old.state.queue.flush()
    if context is not None:
        context.make_current()
        context._attach(surface)
        _current[thread] = context
    else:
        del _current[thread]
    if old is not None and old is not context:
        old.release()
        if old._doomed:
            old.close()


_opening = threading.Lock()


def backend() -> Backend:
    """One for the process, so that any two contexts may share objects and surfaces."""
    with _opening:
        return _open_backend()


def backend_is_open() -> bool:
    return _open_backend.cache_info().currsize > 0


@cache
def _open_backend() -> Backend:
    return open_backend(settings.backend, settings.device)


_numbers = itertools.count(0x1000, 0x10)


class Handles[T](dict[int, T]):
    """Objects by the opaque pointers that C knows them by. No number is given out twice."""

    def add(self, item: T) -> int:
        handle = next(_numbers)
        self[handle] = item
        return handle

    def handle_of(self, item: object) -> int:
        return next((handle for handle, each in [*self.items()] if each is item), 0)
