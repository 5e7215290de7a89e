"""A frame's commands, with the starting contents of all that they touch."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

import numpy as np

from glsim.debug import views
from glsim.debug.contents import Copier, written_images
from glsim.debug.draws import DrawSummary
from glsim.debug.origins import Origin
from glsim.debug.pictures import Picture, difference, differing, opaque, picture_of
from glsim.debug.watch import Observer, Source, attach, detach
from glsim.errors import Error
from glsim.pipeline.backend import Backend
from glsim.pipeline.commands import Command, CopyImage, Draw, Evict, WriteBuffer, WriteImage
from glsim.pipeline.storage import Box, Image, Layout, Target, Words
from glsim.reference.backend import ReferenceBackend
from glsim.state.framebuffers.objects import FramebufferObject
from glsim.state.machine import State

if TYPE_CHECKING:
    from glsim.debug.history import PixelHistory

type View = Literal["color", "depth", "stencil", "wireframe", "overdraw"]


@dataclass(frozen=True, eq=False)
class RecordedDraw(DrawSummary):
    origin: Origin
    recording: "Recording"
    index: int  # among the recording's commands

    @property
    def call(self) -> str:
        return self.origin.call

    @property
    def file(self) -> str:
        return self.origin.file

    @property
    def line(self) -> int:
        return self.origin.line

    def __repr__(self) -> str:
        return f"<draw {self.number}: {self.origin}>"

    def textures(self) -> list[tuple[str, Picture]]:
        """Each sampler's base level, as this draw found it. Faces and layers are stacked."""
        bases = [(name, self.command.textures[i].levels[0]) for name, i in self._sampler_names()]
        images = {image for _, faces in bases for image in faces}
        earlier = self.recording.commands[: self.index]
        uploads = [command for command in earlier if isinstance(command, WriteImage)]
        if images.isdisjoint(written_images(c for c in earlier if not isinstance(c, WriteImage))):
            earlier = [*uploads]
        backend = self.recording.run(None, earlier)
        return [
            (name, np.concatenate([_picture(backend, face) for face in faces]))
            for name, faces in bases
        ]


class Comparison(NamedTuple):
    actual: Picture
    expected: Picture
    difference: Picture
    pixels: int  # that differ in colour, depth or stencil


class Recording:
    """It shares no storage with its context, so it can be replayed at any time, in any thread."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.origins: list[Origin] = []  # one for each command
        self.draws: list[RecordedDraw] = []
        self._target: Target | None = None
        self._results: list[Words] = []  # the colour, depth and stencil that the context got

    @property
    def target(self) -> Target:
        """The window's buffers, with the colour buffer that the frame wrote last. If it wrote
        neither, those of the framebuffer object that was bound when it started."""
        if self._target is None:
            raise Error("The frame is still being recorded. Ask after the `with` block.")
        return self._target

    @property
    def color(self) -> Image:
        (image,) = filter(None, self.target.colors)
        return image

    def replay(
        self, backend: Backend | None = None, stop: int | None = None, view: View = "color"
    ) -> Picture:
        """The picture after the first `stop` draws, or all. Without `backend`, the reference's."""
        target, color, commands = self.target, self.color, self.commands
        if stop is not None and operator.index(stop) < 0:
            raise ValueError(f"`stop` is {stop}, but cannot be negative.")
        if stop is not None and stop < len(self.draws):
            commands = commands[: self.draws[stop].index]
        match view:
            case "color" | "depth" | "stencil":
                image = color if view == "color" else getattr(target, view)
                if image is None:
                    raise ValueError(f"The recorded framebuffer has no {view} buffer.")
                return _picture(self.run(backend, commands), image)
            case "wireframe":
                image = Image(Layout.UNORM8, target.width, target.height, samples=target.samples)
                commands = list(views.wireframe(commands, color, image))
            case "overdraw":
                image = Image(Layout.UINT, target.width, target.height)
                commands = list(views.overdraw(commands, color, image))
            case _:
                names = "'color', 'depth', 'stencil', 'wireframe' or 'overdraw'"
                raise ValueError(f"`view` is {view!r}, but must be {names}.")
        return opaque(_picture(self.run(backend, commands), image))

    def run(self, backend: Backend | None, commands: Sequence[Command]) -> Backend:
        """Executes some of the frame's commands from its start, and returns the backend."""
        if backend is None:
            backend = ReferenceBackend()
        else:  # it may hold what an earlier replay left
            buffers = {each.buffer for each in self.commands if isinstance(each, WriteBuffer)}
            resets: list[Command] = [WriteBuffer(buffer, 0, buffer.initial) for buffer in buffers]
            for image in written_images(self.commands):
                assert image.initial is not None
                resets.append(WriteImage(image, Box.whole(image), image.initial))
            backend.execute(resets)
        backend.execute(commands)
        return backend

    def check(self, backend: Backend | None = None) -> Comparison:
        """Compares the reference with what the context drew, or with a replay on `backend`."""
        images = [self.color, *filter(None, (self.target.depth, self.target.stencil))]
        actual = self._results
        if backend is not None:
            self.run(backend, self.commands)
            actual = [_read(backend, image) for image in images]
        reference = self.run(None, self.commands)
        expected = [_read(reference, image) for image in images]
        differs = np.any(list(map(differing, actual, expected)), axis=0)
        ours, theirs = (picture_of(each[0], self.color.layout) for each in (actual, expected))
        return Comparison(ours, theirs, difference(theirs, differs), int(differs.sum()))

    def pixel_history(self, x: int, y: int) -> "PixelHistory":
        """All that happened to `context.color()[y, x]`: y counts from the top."""
        from glsim.debug.history import pixel_history

        x, y, target = operator.index(x), operator.index(y), self.target
        if not (0 <= x < target.width and 0 <= y < target.height):
            raise ValueError(f"({x}, {y}) is outside the {target.width}×{target.height} frame.")
        return pixel_history(self, x, y)


class Recorder(Observer):
    """`with Recorder(state) as frame:`, or `start()` and then `stop()`."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._active: tuple[Recording, Copier] | None = None
        self._color: Image | None = None
        self._offscreen: Target | None = None

    def start(self) -> Self:
        if self._active:
            raise Error("This recorder has already been started.")
        self._color, self._offscreen = None, _offscreen(self._state)
        self._active = Recording(), attach(self._state, self).copier()
        return self

    def stop(self) -> Recording:
        state = self._state
        if not self._active:
            raise Error("This recorder has not been started.")
        recording, copier = self._active
        try:
            state.queue.flush()
        finally:
            detach(state, self)
            self._active = None
        window = state.default_framebuffer
        target, color = window.target, self._color or window.picture
        if self._offscreen and not self._color:
            target, color = self._offscreen, next(filter(None, self._offscreen.colors))
        live = replace(target, colors=(color,), counter=None)
        recording._target = copier.copy(live)
        images = filter(None, (color, live.depth, live.stencil))
        recording._results = [_read(state.queue.backend, image) for image in images]
        return recording

    def __enter__(self) -> Recording:
        self.start()
        assert self._active
        return self._active[0]

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self.stop()
        else:  # a flush could raise another error, which would hide this one
            detach(self._state, self)
            self._active = None

    def executing(self, commands: Sequence[Command], sources: Sequence[Source]) -> None:
        assert self._active
        recording, copier = self._active
        window = self._state.default_framebuffer
        buffers = (window.back, window.front)
        for command, (origin, bindings) in zip(commands, sources, strict=True):
            if isinstance(command, Evict):
                continue
            # After a swap, the frame's own draws are still those into the back buffer.
            if not (isinstance(command, CopyImage) and command.source is window.back):
                shown = [each for each in written_images([command]) if each in buffers]
                self._color = shown[0] if shown else self._color
            copy = copier.command(command)
            if isinstance(copy, Draw):
                number, index = len(recording.draws), len(recording.commands)
                recording.draws.append(
                    RecordedDraw(number, copy, origin, bindings, recording, index)
                )
            recording.commands.append(copy)
            recording.origins.append(origin)


def _offscreen(state: State) -> Target | None:
    """That of the bound framebuffer object, if it is complete and has a colour buffer."""
    framebuffer = state.draw_framebuffer
    if isinstance(framebuffer, FramebufferObject) and not framebuffer.survey().reason:
        return framebuffer.target if any(framebuffer.target.colors) else None
    return None


def _read(backend: Backend, image: Image) -> Words:
    return backend.read(image, Box.whole(image))


def _picture(backend: Backend, image: Image) -> Picture:
    return picture_of(_read(backend, image), image.layout)
