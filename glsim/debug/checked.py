"""A backend that runs two others, and compares every image that they write."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from glsim.debug.mismatch import Mismatch
from glsim.pipeline.backend import Backend, Statistics
from glsim.pipeline.commands import Clear, Command, Draw, Evict, WriteBuffer, WriteImage
from glsim.pipeline.storage import Box, Buffer, Image, Layout, Words

type Difference = tuple[Image, Words, Words]


class CheckedBackend:
    """Each backend gets the whole list of commands, so the tested one batches as it always does."""

    def __init__(self, tested: Backend, reference: Backend) -> None:
        self.tested, self.reference = tested, reference
        self._draws = 0
        # A backend cannot be asked for a buffer, so the written ones are followed here.
        self._buffers: WeakKeyDictionary[Buffer, bytearray] = WeakKeyDictionary()

    @property
    def name(self) -> str:
        return f"{self.tested.name}, checked"

    @property
    def statistics(self) -> Statistics:
        return self.tested.statistics

    def execute(self, commands: Sequence[Command]) -> None:
        images = list(dict.fromkeys(_written_images(commands)))
        start: list[Command] = [
            WriteImage(image, Box.whole(image), self.reference.read(image, Box.whole(image)))
            for image in images
        ]
        start += reversed(self._follow_buffers(commands))
        first_draw = self._draws
        self._draws += _count_draws(commands)
        if difference := self._run(commands, images):
            raise self._locate(start, commands, images, difference, first_draw)

    def prepare(self, draw: Draw) -> None:
        self.tested.prepare(draw)
        self.reference.prepare(draw)

    def finish(self) -> None:
        self.tested.finish()
        self.reference.finish()

    def read(self, image: Image, box: Box) -> Words:
        actual, expected = self.tested.read(image, box), self.reference.read(image, box)
        if not np.array_equal(actual, expected):
            raise Mismatch(None, None, *(self._difference([image]) or (image, actual, expected)))
        return actual

    def shade_vertices(self, draw: Draw) -> Words:
        actual, expected = self.tested.shade_vertices(draw), self.reference.shade_vertices(draw)
        if not np.array_equal(actual, expected):
            # As an image, with a row for each vertex and a pixel for each word.
            image = Image(Layout.UINT, *actual.shape[::-1])
            raise Mismatch(
                draw, self._draws, image, actual[..., None], expected[..., None], "vertex"
            )
        return actual

    def close(self) -> None:
        try:
            self.tested.close()
        finally:
            self.reference.close()

    def _follow_buffers(self, commands: Sequence[Command]) -> list[WriteBuffer]:
        """Applies the writes to buffers, and returns for each the write that undoes it."""
        undoing = []
        for command in commands:
            if isinstance(command, WriteBuffer):
                buffer, offset, data = command
                if buffer not in self._buffers:
                    self._buffers[buffer] = bytearray(buffer.initial)
                contents, where = self._buffers[buffer], slice(offset, offset + len(data))
                undoing.append(WriteBuffer(buffer, offset, bytes(contents[where])))
                contents[where] = data
        return undoing

    def _run(self, commands: Sequence[Command], images: list[Image]) -> Difference | None:
        self.tested.execute(commands)
        self.reference.execute(commands)
        return self._difference(images)

    def _difference(self, images: list[Image]) -> Difference | None:
        for image in images:
            box = Box.whole(image)
            actual, expected = self.tested.read(image, box), self.reference.read(image, box)
            if not np.array_equal(actual, expected):
                return image, actual, expected
        return None

    def _locate(
        self,
        start: list[Command],
        commands: Sequence[Command],
        images: list[Image],
        difference: Difference,
        first_draw: int,
    ) -> Mismatch:
        """Bisects for a command before which the backends agree, and after which they differ."""

        def replay(last: int) -> Difference | None:
            self._run(start, [])
            return self._run(commands[: last + 1], images)

        index = bisect_left(range(len(commands) - 1), True, key=lambda i: replay(i) is not None)
        found = replay(index)

        # Both go on from the reference's result, so that one fault is reported once.
        self._run([*start, *commands], [])
        boxes = [(image, Box.whole(image)) for image in images]
        self.tested.execute([WriteImage(*place, self.reference.read(*place)) for place in boxes])

        if found is None:
            return Mismatch(None, None, *difference)
        is_draw = isinstance(commands[index], Draw)
        number = first_draw + _count_draws(commands[:index]) if is_draw else None
        return Mismatch(commands[index], number, *found)


def _count_draws(commands: Sequence[Command]) -> int:
    return sum(isinstance(command, Draw) for command in commands)


def _written_images(commands: Sequence[Command]) -> Iterator[Image]:
    for command in commands:
        match command:
            case Draw(target=target):
                images = (*target.colors, target.depth, target.stencil, target.counter)
                yield from filter(None, images)
            case Clear(image=image) | WriteImage(image=image) | Evict(image=image):
                yield image
