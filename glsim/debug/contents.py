"""What commands read and write, and copies of commands that share no storage with a context."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Self
from weakref import WeakKeyDictionary

from glsim.pipeline.backend import Backend
from glsim.pipeline.commands import Command, CopyImage, Draw, WriteBuffer
from glsim.pipeline.geometry import Geometry, Indices, VertexArray, VertexInput
from glsim.pipeline.storage import Box, Buffer, Image, Target
from glsim.pipeline.texture import TextureBinding
from glsim.state.buffers import BufferObject
from glsim.state.machine import State


def written_images(commands: Iterable[Command]) -> list[Image]:
    images: dict[Image | None, None] = {}
    for command in commands:
        if isinstance(command, Draw):
            target = command.target
            images |= dict.fromkeys((*target.colors, target.depth, target.stencil, target.counter))
        elif isinstance(command, CopyImage):
            images[command.destination] = None
        elif not isinstance(command, WriteBuffer):
            images[command.image] = None
    return [image for image in images if image]


def source_images(commands: Sequence[Command]) -> set[Image]:
    """Those that are sampled or copied from."""
    textures = {t for command in commands if isinstance(command, Draw) for t in command.textures}
    copied = {command.source for command in commands if isinstance(command, CopyImage)}
    return copied | {image for texture in textures for faces in texture.levels for image in faces}


class BufferContents(WeakKeyDictionary[Buffer, bytearray]):
    """The buffers that commands have written. A backend cannot be asked for them."""

    @classmethod
    def of(cls, state: State) -> Self:
        """From the host's copies, which are the backend's while the queue is empty."""
        sent = [buffer for buffer in _buffer_objects(state) if not buffer.unsent_bytes]
        written = [buffer for buffer in sent if buffer.contents is not buffer.data_store.initial]
        return cls({buffer.data_store: bytearray(buffer.contents) for buffer in written})

    def follow(self, commands: Iterable[Command]) -> list[WriteBuffer]:
        """Applies the writes to buffers, and returns the writes that would undo them all."""
        undoing = []
        for command in commands:
            if isinstance(command, WriteBuffer):
                buffer, offset, data = command
                if buffer not in self:
                    self[buffer] = bytearray(buffer.initial)
                contents, where = self[buffer], slice(offset, offset + len(data))
                undoing.append(WriteBuffer(buffer, offset, bytes(contents[where])))
                contents[where] = data
        return undoing[::-1]


def _buffer_objects(state: State) -> Iterator[BufferObject]:
    """With those that were deleted, but that a vertex array still reads."""
    yield from state.objects.buffers.objects.values()
    for array in (state.default_vertex_array, *state.vertex_arrays.objects.values()):
        sources = [attribute.pointer.source for attribute in array.attributes.values()]
        yield from (each for each in (array.elements, *sources) if isinstance(each, BufferObject))


class Copier:
    """Gives each buffer and image a new handle, which starts with what the old one holds when
    it is first met. So the copied commands give the same result anywhere, and disturb nothing."""

    def __init__(self, state: State, backend: Backend, buffers: BufferContents) -> None:
        self._backend, self._buffers = backend, buffers
        self._copies: dict[object, Any] = {}
        # Reading every texture back would cost more than most frames do.
        textures = (*state.objects.textures.objects.values(), *state.textures.defaults.values())
        levels = [level for texture in textures for level in texture.levels.values()]
        self._unwritten = {level.image for level in levels if not level.written}

    def command(self, command: Command) -> Command:
        if isinstance(command, Draw):
            target, geometry = self.copy(command.target), self.copy(command.geometry)
            textures = tuple(map(self.copy, command.textures))
            return command._replace(target=target, geometry=geometry, textures=textures)
        parts = [self.copy(part) if isinstance(part, Buffer | Image) else part for part in command]
        return type(command)._make(parts)

    def copy[T](self, item: T) -> T:
        if item not in self._copies:
            self._copies[item] = self._make(item)
        copy: T = self._copies[item]
        return copy

    def _make(self, item: object) -> object:
        copy = self.copy
        match item:
            case Buffer():
                return Buffer(bytes(self._buffers.get(item, item.initial)))
            case Image() if item.initial is None or item not in self._unwritten:
                return replace(item, initial=self._backend.read(item, Box.whole(item)))
            case Image():
                return replace(item)
            case Target():
                images = {key: copy(getattr(item, key)) for key in ("depth", "stencil", "counter")}
                return replace(item, colors=tuple(map(copy, item.colors)), **images)
            case TextureBinding():
                return replace(item, levels=tuple(tuple(map(copy, f)) for f in item.levels))
            case Geometry():
                return replace(item, input=copy(item.input), indices=copy(item.indices))
            case VertexInput():
                return VertexInput(tuple(map(copy, item.arrays)))
            case VertexArray() | Indices():
                return item._replace(buffer=copy(item.buffer))
        return item
