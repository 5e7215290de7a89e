"""A backend that runs two others, and compares every image that they write."""

from bisect import bisect_left
from collections.abc import Sequence
from math import prod

import numpy as np

from glsim.debug.contents import BufferContents, written_images
from glsim.debug.mismatch import Mismatch
from glsim.pipeline.backend import Backend, Statistics
from glsim.pipeline.commands import Command, Draw, WriteImage
from glsim.pipeline.storage import Box, Image, Layout, Words

type Difference = tuple[Image, Words, Words]

# Limits on looking for a difference that later commands drew over.
_MOST_PREFIXES = 32  # each is replayed as one batch, so the time is quadratic
_MOST_STEPS = 4096  # each is one command
_MOST_WORDS = 1 << 29  # compared in all


class CheckedBackend:
    """Each backend gets the whole list of commands, so the tested one batches as it always does."""

    def __init__(self, tested: Backend, reference: Backend) -> None:
        self.tested, self.reference = tested, reference
        self._draws = 0
        self._buffers = BufferContents()

    @property
    def name(self) -> str:
        return f"{self.tested.name}, checked"

    @property
    def statistics(self) -> Statistics:
        return self.tested.statistics

    def execute(self, commands: Sequence[Command]) -> None:
        images = written_images(commands)
        start: list[Command] = [
            WriteImage(image, Box.whole(image), self.reference.read(image, Box.whole(image)))
            for image in images
        ]
        start += self._buffers.follow(commands)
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
        """Bisects for a command before which the backends agree, and after which they differ. A
        difference can be drawn over, so the commands before that one are then tried in turn."""

        def replay(last: int) -> Difference | None:
            self._run(start, [])
            return self._run(commands[: last + 1], images)

        index = bisect_left(range(len(commands) - 1), True, key=lambda i: replay(i) is not None)
        found = replay(index)
        words = sum(prod(image.shape) for image in images)
        is_first = index <= _MOST_STEPS and index * words <= _MOST_WORDS
        if found and is_first:
            index, found = self._first(start, commands[:index], images) or (index, found)

        # Both go on from the reference's result, so that one fault is reported once.
        self._run([*start, *commands], [])
        boxes = [(image, Box.whole(image)) for image in images]
        self.tested.execute([WriteImage(*place, self.reference.read(*place)) for place in boxes])

        if found is None:
            return Mismatch(None, None, *difference)
        is_draw = isinstance(commands[index], Draw)
        number = first_draw + _count_draws(commands[:index]) if is_draw else None
        return Mismatch(commands[index], number, *found, index=index, is_first=is_first)

    def _first(
        self, start: list[Command], commands: Sequence[Command], images: list[Image]
    ) -> tuple[int, Difference] | None:
        """Short lists keep their batching, which a fault may need."""
        self._run(start, [])
        for index, command in enumerate(commands):
            self.reference.execute([command])
            if index < _MOST_PREFIXES:
                self.tested.execute(start)
                self.tested.execute(commands[: index + 1])
            else:
                self.tested.execute([command])
            if difference := self._difference(images):
                return index, difference
        return None


def _count_draws(commands: Sequence[Command]) -> int:
    return sum(isinstance(command, Draw) for command in commands)
