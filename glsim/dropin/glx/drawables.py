"""Windows and pbuffers, and the moments at which a frame reaches a window."""

import time
from typing import Any

from glsim.dropin import frames
from glsim.dropin.contexts import ClientContext, Surface, current_context
from glsim.dropin.glx import xlib
from glsim.dropin.glx.configs import Config
from glsim.dropin.glx.screen import screen_named
from glsim.state.dispatch import Entry, Handler, Layer
from glsim.state.machine import State

_REFRESH = 1 / 60  # seconds: X does not tell when the monitor's is


class Drawable(Surface):
    """As it stands, a pbuffer."""

    def __init__(self, width: int, height: int, config: Config) -> None:
        super().__init__(width, height, config.samples, config.double_buffered)
        self.config = config
        self.context: ClientContext | None = None  # the last to draw on it
        self.swap_interval = 1

    def follow(self, context: ClientContext) -> None:
        """Takes the size that the window has now."""

    def present(self, context: ClientContext) -> None:
        """Shows the front buffer."""


class Window(Drawable):
    def __init__(self, display: int, number: int, config: Config) -> None:
        self._screen, self._number = screen_named(xlib.display_name(display)), number
        geometry = self._screen.measure(number)
        if geometry is None:
            raise LookupError(number)
        width, height, self._depth = geometry
        super().__init__(width, height, config)
        self._shown_at = 0.0

    @property
    def exists(self) -> bool:
        return self._screen.measure(self._number) is not None

    def follow(self, context: ClientContext) -> None:
        if geometry := self._screen.measure(self._number):
            context.fit(*geometry[:2])

    def present(self, context: ClientContext) -> None:
        rgba, reel = context.frame(), frames.reel()
        if self.double_buffered and not (reel and reel.headless):
            time.sleep(max(0, self._shown_at + self.swap_interval * _REFRESH - time.monotonic()))
            self._shown_at = time.monotonic()
        self._screen.show(self._number, self._depth, rgba)
        if reel:
            reel.add(rgba, self)
            if reel.limit:  # or a program that draws only on demand would never reach it
                self._screen.ask_for_redraw(self._number)


def _drawn_on(state: State) -> tuple[ClientContext, Drawable] | None:
    context = current_context()
    if context is None or state.draw_framebuffer is not state.default_framebuffer:
        return None
    return (context, context.surface) if isinstance(context.surface, Drawable) else None


def _watch(entry: Entry, inner: Handler) -> Handler:
    def flush(state: State) -> None:
        inner(state)
        framebuffer = state.default_framebuffer
        draws_in_front = framebuffer.front in set(framebuffer.target.colors) - {framebuffer.back}
        if draws_in_front and (found := _drawn_on(state)):
            found[1].present(found[0])

    def viewport(state: State, *arguments: Any) -> None:
        inner(state, *arguments)
        if found := _drawn_on(state):
            found[1].follow(found[0])

    watchers: dict[str, Handler] = {"glFlush": flush, "glFinish": flush, "glViewport": viewport}
    return watchers.get(entry.name, inner)


# A program never tells GLX that it has drawn in the front buffer, or that its window has a new
# size. Like a driver, glsim takes a flush for the first, and looks for the second at glViewport.
WINDOWED = Layer(1, _watch)
