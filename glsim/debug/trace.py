"""The state log: each call, what it changed, and the Python line that made it."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakSet

from glsim.debug.arguments import show_arguments, show_value
from glsim.debug.changes import Change, explain
from glsim.debug.events import Event
from glsim.debug.fates import EmptyFrames
from glsim.debug.hints import Hints
from glsim.debug.origins import Origin
from glsim.debug.snapshots import Census, Snapshots
from glsim.debug.watch import Observer, Source, attach, detach
from glsim.debug.words import counted, show, sized, spaced
from glsim.gl.checks import enum_name
from glsim.gl.tables import CAPABILITIES
from glsim.pipeline.commands import Clear, Command, Draw, WriteBuffer, WriteImage
from glsim.pipeline.storage import Image
from glsim.state.dispatch import Effect, Entry
from glsim.state.machine import State

type Sink = Callable[[Event], object]
type Trace = bool | Sink

# These set nothing, so they are never redundant.
_NOT_SETTERS = (
    *("glGet", "glIs", "glAre", "glReadPixels", "glFlush", "glFinish", "glRenderMode"),
    *("glWaitSync", "glObject", "glDebugMessage"),
    *("glDrawArrays", "glDrawElements", "glDrawRange", "glMultiDraw"),  # which may be discarded
)
_BUFFERS = {"DEPTH24": "depth", "DEPTH32F": "depth", "UINT": "stencil"}  # by layout

open_tracers: WeakSet["Tracer"] = WeakSet()


def start_tracing(state: State, trace: Trace) -> "Tracer":
    if trace is not True and not callable(trace):
        raise TypeError(f"`trace` is {trace!r}, but must be True, False or a function of an event.")
    return Tracer(state, trace if callable(trace) else lambda event: print(event, file=sys.stderr))


class Tracer(Observer):
    attributes_compiles = True

    def __init__(self, state: State, sink: Sink) -> None:
        self._state, self._sink = state, sink
        self._snapshots = Snapshots(state)
        self._call: _Call | None = None
        self._given: set[object] = set()  # the hints
        self._last_draw: Draw | None = None
        self._has_work = False  # whether the backend was given commands since it was waited for
        self._watch = attach(state, self)
        self._frames = EmptyFrames(self._watch, self._hint)
        self._helpers = (Hints(state, self._hint), self._frames)
        for helper in self._helpers:
            attach(state, helper)
        open_tracers.add(self)

    def close(self) -> None:
        """Executes what is waiting, since some hints come only then. It may be called twice."""
        if self in open_tracers:
            open_tracers.remove(self)
            try:
                self._state.queue.flush()
                self._frames.end_frame()
            finally:
                for observer in (self, *self._helpers):
                    detach(self._state, observer)

    def before_call(self, entry: Entry, arguments: tuple[Any, ...], origin: Origin) -> None:
        self._call = _Call(self._state, entry, arguments, origin)
        self._snapshots.before(entry, arguments)

    def after_call(self, result: object, error: Exception | None) -> None:
        call, self._call = self._call, None
        assert call is not None
        changes: list[Change] = []
        for path, old, new in self._snapshots.after():
            if isinstance(new, Census):
                call.deeds.append(_describe_census(old, new))
            else:
                changes += explain(path, old, new)
        for event in (call.finish(changes, result, error), *call.later):
            self._sink(event)

    def queued(self, command: Command, origin: Origin) -> None:
        if self._call:
            self._call.deeds.append(_describe(command))
        if isinstance(command, Draw):
            last, self._last_draw = self._last_draw, command
            if self._call and last and last.pipeline.program is not command.pipeline.program:
                self._call.marks["program switch"] = None
            if self._call and last and last.target.colors != command.target.colors:
                self._call.marks["render-target switch"] = None

    def executing(self, commands: Sequence[Command], sources: Sequence[Source]) -> None:
        self._has_work = True
        if self._call:
            self._call.marks["flush"] = None

    def reading(self, image: Image | None) -> None:
        if self._has_work:
            self._has_work = False
            if self._call:
                self._call.marks.pop("flush", None)
                self._call.marks["waits for the queue"] = None
            else:
                self._sink(Event("wait", self._watch.origin(), marks=("waits for the queue",)))

    def compiled(self, kernels: int, source: Source | None) -> None:
        origin, bindings = source or (self._watch.origin(), None)
        program = bindings.program_name if bindings else "a mesh's shader"
        cause = f"the first use of {program} in this state" if source else "a flush"
        self._emit(Event("compile", origin, message=f"{counted(kernels, 'kernel')}, for {cause}"))

    def _hint(self, key: object, origin: Origin, message: str) -> None:
        if key not in self._given:
            self._given.add(key)
            self._emit(Event("hint", origin, message=message))

    def _emit(self, event: Event) -> None:
        """What happens within a call follows the call's own line."""
        (self._call.later.append if self._call else self._sink)(event)


class _Call:
    """What is gathered while one call runs."""

    def __init__(
        self, state: State, entry: Entry, arguments: tuple[Any, ...], origin: Origin
    ) -> None:
        self.deeds: list[str] = []  # what it queued, made or deleted
        self.marks: dict[str, None] = {}
        self.later: list[Event] = []
        self._state, self._entry, self._origin = state, entry, origin
        self._arguments = show_arguments(entry, arguments)  # before the call can fill an array
        self._is_listed = entry.listable and state.immediate.recording is not None
        self._is_unused = "Uniform" in entry.name and any(
            name == "location" and value == -1
            for name, value in zip(entry.parameters, arguments, strict=True)
        )
        self._vertices = len(state.immediate.stream.positions)
        self._cap = arguments[0] if entry.parameters in (("cap",), ("array",)) else None
        self._was_on = self._is_on()

    def _is_on(self) -> bool | None:
        row = CAPABILITIES.get(self._cap) if type(self._cap) is int else None
        return row and bool(row.get(self._state))

    def finish(self, changes: list[Change], result: object, error: Exception | None) -> Event:
        marks = list(self.marks)
        if self._cap is not None and (is_on := self._is_on()) is not None:
            # The state keeps capabilities in masks and modes, but glEnable's own name says it best.
            change = Change(spaced(enum_name(self._cap)), show(self._was_on), show(is_on))
            changes = [change] if is_on != self._was_on else []
        message = _summarize(self.deeds)
        if error is not None:
            marks.append("error")
            message = getattr(error, "reason", None) or str(error)
            message = f"{getattr(error, 'code_name', type(error).__name__)}: {message}"
        elif self._is_listed:
            marks.append("in display list")
        elif self._is_unused:
            marks.append("ignored: no such uniform")
        elif not (changes or marks or self.deeds) and result is None and self._is_setter():
            marks.append("redundant")
        shown = None if result is None else show_value(result)
        return Event(
            "call", self._origin, self._arguments, shown, tuple(changes), tuple(marks), message
        )

    def _is_setter(self) -> bool:
        return (
            self._entry.effect is not Effect.GEOMETRY
            and not self._entry.name.startswith(_NOT_SETTERS)
            and len(self._state.immediate.stream.positions) == self._vertices
        )


def _describe_census(old: Census, new: Census) -> str:
    if objects := new.objects - old.objects:
        return f"{'creates' if objects > 0 else 'deletes'} {counted(abs(objects), 'object')}"
    names = new.names - old.names
    return f"{'reserves' if names > 0 else 'frees'} {counted(abs(names), 'name')}"


def _summarize(deeds: Sequence[str]) -> str:
    counts = Counter(deeds)
    return ", ".join(text + f" ({count:,} times)" * (count > 1) for text, count in counts.items())


def _describe(command: Command) -> str:
    match command:
        case Draw():
            return "queues a draw"
        case Clear():
            return f"clears {_BUFFERS.get(command.image.layout.name, 'colour')}"
        case WriteBuffer():
            return f"writes {counted(len(command.data), 'byte')}"
        case WriteImage():
            return f"writes {sized(*command.box[3:])} texels"
    return f"queues {type(command).__name__}"
