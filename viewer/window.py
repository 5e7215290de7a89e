"""The public Window."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from types import TracebackType
from typing import TYPE_CHECKING, Any, Literal, Self

import glfw

from glsim.context import BackendName, Context, checked_samples, checked_size
from glsim.debug.pictures import Picture
from glsim.errors import NoContext
from glsim.pipeline.backend import Backend
from glsim.pipeline.state import Rect
from glsim.viewer.clock import Clock, Frame
from glsim.viewer.display import Display
from glsim.viewer.events import Button, Drop, Event, Key, Listener, Move, Resize, Scroll

if TYPE_CHECKING:
    from glsim.viewer.inspector.panel import Inspector

type Callback[E] = Callable[[E], object]

INSPECTOR_KEY = "f12"
_IDLE_SECONDS = 0.1  # Python sees Ctrl-C only between waits


class Window:
    """A window with a current context. Each turn of `for frame in window` draws one picture.

    The size is in points, so a HiDPI screen gives `frame.width` more pixels than `width`. The
    other arguments are those of `Context`. F12 opens the inspector.
    """

    def __init__(
        self,
        width: int = 640,
        height: int = 480,
        title: str = "glsim",
        *,
        vsync: bool = True,
        backend: BackendName | Backend | None = None,
        device: int | None = None,
        samples: int = 1,
        profile: Literal["compatibility", "core"] = "compatibility",
    ) -> None:
        self.keys: set[str] = set()  # the names of those that are held
        self._title, self._profile = _encodable(title), profile
        self._samples = checked_samples(samples)
        self._callbacks: defaultdict[type, list[Callback[Any]]] = defaultdict(list)
        self._clock = Clock()
        self._inspector: Inspector | None = None
        self._shown: Picture | None = None  # the inspector's picture, if that is on the screen
        self._is_closed = self._is_visible = self._needs_paint = False
        self._display = Display(checked_size(width, height), self._title, vsync, backend, device)
        try:
            self._listener = Listener(self._display.handle)
            self._size = self._display.size
            self._place = Rect(0, 0, *self._size)
            self.context = self._new_context()
        except BaseException:
            self._display.close()
            raise

    def __iter__(self) -> Iterator[Frame]:
        self._require_open()
        while self._handle_events():
            if self._is_due():
                yield from self._frame()
                if self._is_closed:
                    return
                self._present(is_new=True)
            elif self._needs_paint or (self._inspector and self._inspector.is_changing):
                self._present(is_new=False)
        if not self._is_closed:
            glfw.hide_window(self._display.handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is not None and not self._is_closed:
            self.context.state.queue.discard()  # a Mismatch must not hide the error
        self.close()

    def on_key(self, callback: Callback[Key]) -> Callback[Key]:
        return self._listen(Key, callback)

    def on_button(self, callback: Callback[Button]) -> Callback[Button]:
        return self._listen(Button, callback)

    def on_move(self, callback: Callback[Move]) -> Callback[Move]:
        return self._listen(Move, callback)

    def on_scroll(self, callback: Callback[Scroll]) -> Callback[Scroll]:
        return self._listen(Scroll, callback)

    def on_drop(self, callback: Callback[Drop]) -> Callback[Drop]:
        return self._listen(Drop, callback)

    def on_resize(self, callback: Callback[Resize]) -> Callback[Resize]:
        return self._listen(Resize, callback)

    @property
    def title(self) -> str:
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        self._require_open()
        self._title = _encodable(title)
        glfw.set_window_title(self._display.handle, self._title)

    @property
    def continuous(self) -> bool:
        """Without it, the loop sleeps until `redraw` is called or the window is resized."""
        return self._clock.continuous

    @continuous.setter
    def continuous(self, continuous: bool) -> None:
        self._clock.continuous = continuous

    @property
    def shares_device(self) -> bool:
        """Whether the picture reaches the screen without passing through the host's memory."""
        return self._display.shares_device

    @property
    def inspector(self) -> "Inspector":
        if self._inspector is None:
            from glsim.viewer.inspector.panel import Inspector

            self._require_open()
            self._inspector = Inspector(self._clock, self._display.backend)
        return self._inspector

    def redraw(self) -> None:
        """Asks for a frame, even from a window that is paused or not continuous."""
        self._clock.is_requested = True

    def resize(self, width: int, height: int) -> None:
        """Asks the window system for a size in points. A later frame has what it grants."""
        self._require_open()
        self._display.resize(*checked_size(width, height))

    def reset(self) -> None:
        """Replaces the context with a new one, which frees all its objects."""
        self._require_open()
        self.context.close()
        self.context = self._new_context()
        self.redraw()

    def close(self) -> None:
        """Ends the loop, and frees the window, its context and its device."""
        if self._is_closed:
            return
        self._is_closed = True
        try:
            self.context.close()
        finally:
            if self._inspector is not None:
                self._inspector.close()
            self._display.close()

    def _listen[E](self, kind: type[E], callback: Callback[E]) -> Callback[E]:
        self._callbacks[kind].append(callback)
        return callback

    def _require_open(self) -> None:
        if self._is_closed:
            raise NoContext("The window is closed.")

    def _new_context(self) -> Context:
        context = Context(
            *self._place[2:],
            backend=self._display.backend,
            samples=self._samples,
            profile=self._profile,
        )
        context.make_current()
        return context

    def _frame(self) -> Iterator[Frame]:
        """In the loop's body, the program may reset the window, close it, or leave the loop."""
        context = self.context
        frame = self._clock.begin(context.width, context.height, context.statistics)
        inspection = self._inspector.inspection if self._inspector else None
        recorder = inspection.start_recording(context) if inspection else None
        try:
            yield frame
        except BaseException:
            if recorder:
                recorder.__exit__(GeneratorExit)
            raise
        if self._is_closed:
            return
        recording = recorder.stop() if recorder else None
        self.context.state.queue.finish()
        self._clock.end(self.context.statistics)
        if inspection and self.context is context:
            inspection.receive(recording, context)

    def _is_due(self) -> bool:
        is_held = self._inspector is not None and self._inspector.inspection.holds_frames
        return self._clock.is_due and min(self._size) > 0 and not is_held

    def _handle_events(self) -> bool:
        """Whether the loop goes on."""
        if self._is_due() or (self._inspector and self._inspector.is_settling):
            glfw.poll_events()
        else:
            glfw.wait_events_timeout(_IDLE_SECONDS)
        self.context.make_current()
        while self._listener.events and not self._is_closed:
            self._route(self._listener.events.popleft())
        if not self._is_closed:
            self._lay_out()
        return not (self._is_closed or glfw.window_should_close(self._display.handle))

    def _route(self, event: Event) -> None:
        self._needs_paint |= not isinstance(event, Move)
        if isinstance(event, Key):
            (self.keys.add if event.pressed else self.keys.discard)(event.name)
            if event.name == INSPECTOR_KEY:
                if event.pressed and not event.repeated:
                    self.inspector.toggle()
                return
        if self._inspector is not None and self._inspector.takes(event):
            return
        if isinstance(event, Button | Move):
            top = self._size[1] - self._place.y - self._place.height
            event = replace(event, x=event.x - self._place.x, y=event.y - top)
        self._tell(event)

    def _tell(self, event: Event) -> None:
        for callback in tuple(self._callbacks[type(event)]):
            callback(event)

    def _lay_out(self) -> None:
        size = self._display.size
        self._needs_paint |= size != self._size
        self._size = size
        place = Rect(0, 0, *size)
        if self._inspector is not None:
            place = self._inspector.lay_out(size, self._display.scale)
        if min(size) <= 0:
            return
        before, self._place = Rect(0, 0, *self._place[2:]), place
        if place[2:] != before[2:]:
            self.context.resize(place.width, place.height)
            if self.context.state.dynamic.viewport == before:
                self.context.state.change_dynamic(viewport=Rect(0, 0, *place[2:]))
            self.redraw()
            self._tell(Resize(place.width, place.height))

    def _present(self, is_new: bool) -> None:
        if min(self._size) <= 0:
            return
        inspector = self._inspector
        overlay = inspector.build() if inspector else None
        picture = inspector.inspection.picture if inspector else None
        if picture is None and (is_new or self._shown is not None):
            self._display.load(self.context.picture)
        elif picture is not None and picture is not self._shown:
            self._display.screen.load(picture[::-1], *picture.shape[1::-1])
        self._shown, self._needs_paint = picture, False
        if not self._is_visible:
            glfw.show_window(self._display.handle)
            self._is_visible = True
        self._display.screen.paint(self._size, self._place, overlay)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
