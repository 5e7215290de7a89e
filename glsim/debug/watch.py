"""Lets observers see a context's calls, the commands that they make, and the backend's work.

While there is an observer, a `Watch` stands in for the queue's backend, the queue reports what it
is given, and a layer wraps every call. All three go with the last observer, so watching costs
nothing while it is off.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, cast

from glsim.debug.bindings import Bindings, find_bindings
from glsim.debug.contents import BufferContents, Copier
from glsim.debug.mismatch import Mismatch
from glsim.debug.origins import Origin, find_origin
from glsim.errors import Error
from glsim.pipeline.backend import Statistics
from glsim.pipeline.commands import Command, Draw
from glsim.pipeline.storage import Box, Image, Words
from glsim.state.dispatch import Effect, Entry, Handler, Layer
from glsim.state.machine import State
from glsim.state.queue import Queue

type Source = tuple[Origin, Bindings | None]  # of a command. Only a draw has bindings.


class Observer:
    """Each method is an event, which an observer may ignore."""

    # Whether it needs to know which draw compiled a kernel. Finding that out splits batches.
    attributes_compiles = False

    def before_call(self, entry: Entry, arguments: tuple[Any, ...], origin: Origin) -> None:
        pass

    def after_call(self, result: object, error: Exception | None) -> None:
        pass

    def queued(self, command: Command, origin: Origin) -> None:
        """The state is still the command's. A glBegin block's draw has no vertices yet."""

    def executing(self, commands: Sequence[Command], sources: Sequence[Source]) -> None:
        """The backend is about to be given these."""

    def compiled(self, kernels: int, source: Source | None) -> None:
        """`source` is that of the first draw of its kind, if such a draw needed them."""

    def reading(self, image: Image | None) -> None:
        """The caller waits for the backend."""


class Watch:
    def __init__(self, state: State) -> None:
        self.state, self.backend = state, state.queue.backend
        self.observers: list[Observer] = []
        self._buffers = BufferContents.of(state)
        self._sources: list[Source] = []  # one for each command in the queue
        self._call: Origin | None = None  # that is running
        self._block: Origin | None = None  # the last glBegin or glRect
        self._kinds: set[object] = set()  # of the draws so far

    def copier(self) -> Copier:
        """Copies storage as the commands that have been executed left it."""
        return Copier(self.state, self.backend, self._buffers)

    def origin(self) -> Origin:
        return self._call or find_origin()

    def call(self, entry: Entry, inner: Handler, arguments: tuple[Any, ...]) -> Any:
        if self._call is not None:  # a display list's calls belong to its glCallList
            return inner(self.state, *arguments)
        origin = find_origin(entry.name)
        if entry.effect is Effect.GEOMETRY and not self.state.immediate.stream.is_open:
            self._start_block(origin)
        for observer in self.observers:
            observer.before_call(entry, arguments, origin)
        self._call, result, error = origin, None, None
        try:
            return (result := inner(self.state, *arguments))
        except Exception as raised:
            error = raised
            raise
        finally:
            self._call = None
            for observer in self.observers:
                observer.after_call(result, error)

    def _start_block(self, origin: Origin) -> None:
        """Blocks from different lines do not merge, so that each draw has one line."""
        stream = self.state.immediate.stream
        if origin != self._block and stream.runs:
            stream.runs[-1].joinable = frozenset()
        self._block = origin

    def note(self, command: Command) -> None:
        origin = self.origin()
        if origin.call == "glEnd" and self._block:
            origin = self._block
        bindings = None
        if isinstance(command, Draw) and origin.call != "Mesh.render":  # a mesh binds nothing
            bindings = find_bindings(self.state, command)
        del self._sources[len(self.state.queue.commands) :]  # of commands that were discarded
        self._sources.append((origin, bindings))
        for observer in self.observers:
            observer.queued(command, origin)

    # The rest is the Backend protocol.

    @property
    def name(self) -> str:
        return self.backend.name

    @property
    def statistics(self) -> Statistics:
        return self.backend.statistics

    def execute(self, commands: Sequence[Command]) -> None:
        """To show what it makes the backend compile, the first draw of a kind can run alone."""
        sources, self._sources = self._sources, []
        for observer in self.observers:
            observer.executing(commands, sources)
        self._buffers.follow(commands)
        splits = any(observer.attributes_compiles for observer in self.observers)
        firsts = {i for i, command in enumerate(commands) if splits and self._is_new(command)}
        errors = []
        for start, end in pairwise(sorted({0, *firsts, *(i + 1 for i in firsts), len(commands)})):
            compiles = self.statistics.compiles
            try:
                self.backend.execute(commands[start:end])
            except Error as error:
                errors.append(error)
                if isinstance(error, Mismatch) and error.index is not None:
                    error.attribute(*sources[start + error.index])
            self._count_compiles(compiles, sources[start] if start in firsts else None)
        if errors:
            raise errors[0]

    def _is_new(self, command: Command) -> bool:
        if not isinstance(command, Draw):
            return False
        layouts = [texture.levels[0][0].layout for texture in command.textures]
        kind = (command.pipeline, command.geometry.topology, *layouts)
        is_new = kind not in self._kinds
        self._kinds.add(kind)
        return is_new

    def _count_compiles(self, before: int, source: Source | None) -> None:
        if kernels := self.statistics.compiles - before:
            for observer in self.observers:
                observer.compiled(kernels, source)

    def _wait[Result](self, image: Image | None, work: Callable[[], Result]) -> Result:
        for observer in self.observers:
            observer.reading(image)
        compiles = self.statistics.compiles
        result = work()
        self._count_compiles(compiles, None)
        return result

    def prepare(self, draw: Draw) -> None:
        compiles = self.statistics.compiles
        self.backend.prepare(draw)
        self._count_compiles(compiles, None)

    def finish(self) -> None:
        self._wait(None, self.backend.finish)

    def read(self, image: Image, box: Box) -> Words:
        return self._wait(image, lambda: self.backend.read(image, box))

    def shade_vertices(self, draw: Draw) -> Words:
        return self._wait(None, lambda: self.backend.shade_vertices(draw))

    def close(self) -> None:
        self.backend.close()


class _WatchedQueue(Queue):
    """A queue takes this class while it is watched, since many objects hold on to the queue."""

    __slots__ = ()

    def add(self, command: Command, size: int = 0) -> None:
        cast("Watch", self.backend).note(command)
        super().add(command, size)

    def defer(self, command: Command, size: int, complete: Callable[[list[Command]], None]) -> int:
        cast("Watch", self.backend).note(command)
        return super().defer(command, size, complete)


def _wrap(entry: Entry, inner: Handler) -> Handler:
    def call(state: State, *arguments: Any) -> Any:
        return cast("Watch", state.queue.backend).call(entry, inner, arguments)

    return call


_WATCHED = Layer(900, _wrap)  # within ERROR_FLAGS, so that it sees errors, and around all others


def attach(state: State, observer: Observer) -> Watch:
    """The observer sees every command from here on, and none of the earlier ones."""
    queue = state.queue
    queue.flush()
    if not isinstance(queue.backend, Watch):
        queue.backend, queue.__class__ = Watch(state), _WatchedQueue
        state.dispatch = state.dispatch.adding(_WATCHED)
    queue.backend.observers.append(observer)
    return queue.backend


def detach(state: State, observer: Observer) -> None:
    queue = state.queue
    watch = cast("Watch", queue.backend)
    watch.observers.remove(observer)
    if not watch.observers:
        queue.backend, queue.__class__ = watch.backend, Queue
        state.dispatch = state.dispatch.removing(_WATCHED)
