"""A buffer texture is one row of texels, made from the host's copy of a buffer."""

from glsim.pipeline import packing
from glsim.pipeline.commands import WriteImage
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.packing import PixelFormat, Pixels, PixelStore
from glsim.pipeline.storage import Box, Words
from glsim.state.buffers import BufferObject
from glsim.state.queue import Queue
from glsim.state.residency import Residency
from glsim.state.textures import Level, Texture

MAX_TEXELS = 1 << 26  # which take 1 GiB in the widest layout


class BufferSource:
    """Keeps a texture's one level equal to a buffer. It is among the buffer's readers."""

    def __init__(
        self,
        texture: Texture,
        buffer: BufferObject,
        internal: InternalFormat,
        queue: Queue,
        residency: Residency,
    ) -> None:
        self.buffer = buffer
        self._texture, self._internal = texture, internal
        self._queue, self._residency = queue, residency
        format = PixelFormat[internal.base.name + "_INTEGER" * internal.is_integer]
        type = packing.own_type(internal)
        assert type is not None
        self._pixels = Pixels(format, type, (1, 1, 1), PixelStore(alignment=1))
        self._stride = self._pixels.bits // 8
        self._rebuild()
        buffer.readers.add(self)

    def detach(self) -> None:
        self.buffer.readers.discard(self)

    def storage_changed(self) -> None:
        if self.buffer.data_store is not self._store:  # and not just mapped or unmapped
            self._rebuild()

    def contents_changed(self, buffer: BufferObject, offset: int, size: int) -> None:
        level = self._texture.levels[0, 0]
        first = offset // self._stride
        count = min(-(-(offset + size) // self._stride), level.size[0]) - first
        if level.image and count > 0:
            texels, level.written = self._texels(first, count), True
            box = Box(first, 0, 0, count, 1, 1)
            self._queue.add(WriteImage(level.image, box, texels), texels.nbytes)

    def buffer_deleted(self) -> None:
        """The texture keeps the buffer alive."""

    def _rebuild(self) -> None:
        self._store, old_bytes = self.buffer.data_store, self._texture.bytes
        count = min(len(self.buffer.contents) // self._stride, MAX_TEXELS)
        texels = self._texels(0, count) if count else None
        self._texture.set_level(0, 0, Level.new(self._internal, (count, 1, 1), texels))
        self._residency.update(self._texture)
        self._queue.charge(old_bytes)

    def _texels(self, first: int, count: int) -> Words:
        pixels = self._pixels._replace(size=(count, 1, 1))
        elements = pixels.load(self.buffer.read(first * self._stride, count * self._stride))
        return packing.unpack(elements, pixels, self._internal)
