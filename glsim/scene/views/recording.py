"""Takes a context's clears and draws for a scene, in place of its backend."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple, cast

from glsim.debug.contents import source_images, written_images
from glsim.debug.origins import Origin
from glsim.debug.watch import Observer, Source, Watch, attach, detach
from glsim.errors import Error, Unsupported
from glsim.glsl.program import Program
from glsim.pipeline.backend import Backend
from glsim.pipeline.commands import Clear, Command, Draw, Evict, WriteBuffer, WriteImage
from glsim.pipeline.storage import Box, Image, Layout, Target
from glsim.scene.views.stacks import EyeSpace
from glsim.state.machine import State


class Plane(Enum):
    """One of the images that a view has."""

    COLOR = auto()
    DEPTH_BUFFER = auto()
    STENCIL = auto()
    DEPTH = auto()
    SEGMENTATION = auto()


@dataclass(frozen=True, eq=False)
class ViewDraw:
    """A draw that every view makes. Its target is still the context's."""

    draw: Draw
    label: int
    eye_space: EyeSpace
    origin: Origin


class ViewClear(NamedTuple):
    plane: Plane
    clear: Clear


class MadeOnce(NamedTuple):
    """Work that serves all views, so that no key may change its uniforms."""

    program: Program
    label: int
    origin: Origin
    what: str


@dataclass
class Recording:
    """A step that is a plain command, such as an upload or a shadow pass, serves all views."""

    framebuffer: Target
    has_alpha: bool
    start: EyeSpace
    steps: list[ViewDraw | ViewClear | Command] = field(default_factory=list)
    draws: list[ViewDraw] = field(default_factory=list)
    shared: list[Command] = field(default_factory=list)
    made_once: list[MadeOnce] = field(default_factory=list)

    def resets(self) -> list[Command]:
        """What undoes the shared commands."""
        buffers = {each.buffer for each in self.shared if isinstance(each, WriteBuffer)}
        commands: list[Command] = [WriteBuffer(buffer, 0, buffer.initial) for buffer in buffers]
        for image in written_images(self.shared):
            assert image.initial is not None
            commands.append(WriteImage(image, Box.whole(image), image.initial))
        return commands


class _Withholding:
    """A backend that leaves some images alone."""

    def __init__(self, backend: Backend, images: set[Image]) -> None:
        self.backend, self._images = backend, images

    def execute(self, commands: Sequence[Command]) -> None:
        if others := [c for c in commands if self._images.isdisjoint(written_images([c]))]:
            self.backend.execute(others)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.backend, name)


def unwatched(backend: Backend) -> Backend:
    """The one that does the work."""
    while isinstance(backend, Watch | _Withholding):
        backend = backend.backend
    return backend


class _Note(NamedTuple):
    """What a command does not say of the state that it was made in."""

    label: int
    eye_space: EyeSpace


class SceneRecorder(Observer):
    """Commands that write anything but the framebuffer reach the context as well as the scene."""

    def __init__(self, state: State) -> None:
        self._state, target = state, state.draw_framebuffer.target
        _check_framebuffer(target)
        if isinstance(getattr(state.queue.backend, "backend", None), _Withholding):
            raise Error("This context is already recording a scene, and scenes do not nest.")
        has_alpha = bool(state.draw_framebuffer.traits.channels & 0b1000)
        self._recording = Recording(target, has_alpha, EyeSpace.of(state.fixed))
        self._label = 0
        self._notes: list[_Note] = []  # one for each command in the queue
        self._images = set(filter(None, (*target.colors, target.depth, target.stencil)))
        self._planes = {
            first_color(target): Plane.COLOR,
            target.depth: Plane.DEPTH_BUFFER,
            target.stencil: Plane.STENCIL,
        }
        self._refusal: str | None = None
        self._watch = attach(state, self)
        self._copier, self._backend = self._watch.copier(), self._watch.backend
        self._watch.backend = cast("Backend", _Withholding(self._backend, self._images))

    def label(self, label: int) -> None:
        if label != self._label:
            self._state.queue.flush()  # or the next glBegin block might join the last one
            self._label = label

    def stop(self) -> None:
        try:
            self._state.queue.flush()
        finally:
            self._watch.backend = self._backend
            detach(self._state, self)

    def result(self) -> Recording:
        if self._refusal:
            raise Unsupported(self._refusal)
        return self._recording

    def queued(self, command: Command, origin: Origin) -> None:
        del self._notes[len(self._state.queue.commands) :]  # of commands that were discarded
        self._notes.append(_Note(self._label, EyeSpace.of(self._state.fixed)))

    def executing(self, commands: Sequence[Command], sources: Sequence[Source]) -> None:
        notes, self._notes = self._notes, []
        for command, (origin, _), note in zip(commands, sources, notes, strict=True):
            if problem := self._problem(command):
                self._refusal = self._refusal or f"A scene cannot hold {origin}: it {problem}."
            elif not isinstance(command, Evict):
                self._add(command, origin, note)

    def reading(self, image: Image | None) -> None:
        # A geometry shader runs here. It queues a draw only if it emits something.
        user, origin = self._state.executable, self._watch.origin()
        if image is None and user and user.program.geometry and origin.call != "glFinish":
            what = "runs its geometry shader"
            self._recording.made_once.append(MadeOnce(user.program, self._label, origin, what))
        if image in self._images:
            raise Error(
                "The framebuffer cannot be read while a scene is being recorded, since nothing is "
                "drawn. Call the scene's render() after the `with` block."
            )

    def _problem(self, command: Command) -> str | None:
        if not self._images.isdisjoint(source_images([command])):
            return "reads the framebuffer, which differs from view to view"
        written = written_images([command])
        if isinstance(command, Clear | Evict) or self._images.isdisjoint(written):
            return None
        if not isinstance(command, Draw):
            return "writes the framebuffer, and is neither a clear nor a draw"
        if command.target.counter:
            return "is counted by a query, whose result would differ from view to view"
        colors = (None, first_color(self._recording.framebuffer))
        if not self._images.issuperset(written) or first_color(command.target) not in colors:
            return "changes the draw buffers that the scene began with"
        return None

    def _add(self, command: Command, origin: Origin, note: _Note) -> None:
        recording, copy = self._recording, self._copier.copy
        if self._images.isdisjoint(written_images([command])):
            command = self._copier.command(command)
            recording.steps.append(command)
            recording.shared.append(command)
            if isinstance(command, Draw):
                what = "draws to another framebuffer"
                recording.made_once.append(
                    MadeOnce(command.pipeline.program, note.label, origin, what)
                )
        elif isinstance(command, Draw):
            textures = tuple(map(copy, command.textures))
            command = command._replace(geometry=copy(command.geometry), textures=textures)
            recording.draws.append(ViewDraw(command, note.label, note.eye_space, origin))
            recording.steps.append(recording.draws[-1])
        elif isinstance(command, Clear) and command.image in self._planes:
            recording.steps.append(ViewClear(self._planes[command.image], command))


def first_color(target: Target) -> Image | None:
    """The only colour image that a scene keeps."""
    return target.colors[0] if target.colors else None


def _check_framebuffer(target: Target) -> None:
    color = first_color(target)
    if color and color.layout not in (Layout.UNORM8, Layout.SRGB8):
        raise Unsupported(
            f"A scene's colour has 8 bits a channel, but the framebuffer's is {color.layout.name}."
        )
