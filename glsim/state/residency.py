"""Which textures may occupy the device.

A texture joins the resident set when it gets an image or is drawn with. Past the budget, the
lowest priority leaves first, and within a priority the least recently used. A backend brings an
evicted image back by itself, so the pixels never depend on any of this.
"""

from bisect import bisect_left, insort
from collections import OrderedDict
from collections.abc import Sequence

from glsim.pipeline.commands import Evict
from glsim.state.queue import Queue
from glsim.state.textures import Texture

DEFAULT_BUDGET = 2 << 30  # as much as one storage block can hold


class Residency:
    __slots__ = ("_priorities", "_queue", "_ranks", "budget", "bytes")

    def __init__(self, queue: Queue, budget: int) -> None:
        self._queue = queue
        self.budget = budget
        self.bytes = 0
        # For each priority, the resident textures with their sizes, least recently used first.
        self._ranks: dict[float, OrderedDict[Texture, int]] = {}
        self._priorities: list[float] = []  # its keys, sorted

    def holds(self, texture: Texture) -> bool:
        return texture.resident_priority is not None or texture.bytes == 0

    def use(self, textures: Sequence[Texture]) -> None:
        """For a draw. Its own textures stay, even if they alone exceed the budget."""
        for texture in textures:
            if (priority := texture.resident_priority) is None:
                self._add(texture)
            else:
                self._ranks[priority].move_to_end(texture)
        if self.bytes > self.budget:
            self._make_room(textures)

    def update(self, texture: Texture) -> None:
        """After a change of its images or its priority, which counts as a use."""
        self.remove(texture)
        self._add(texture)
        self._make_room(())

    def remove(self, texture: Texture) -> None:
        if (priority := texture.resident_priority) is not None:
            self.bytes -= self._ranks[priority].pop(texture)
            texture.resident_priority = None
            if not self._ranks[priority]:
                del self._ranks[priority], self._priorities[bisect_left(self._priorities, priority)]

    def _add(self, texture: Texture) -> None:
        priority = texture.resident_priority = texture.parameters.priority
        if priority not in self._ranks:
            self._ranks[priority] = OrderedDict()
            insort(self._priorities, priority)
        size = self._ranks[priority][texture] = texture.bytes
        self.bytes += size

    def _make_room(self, needed: Sequence[Texture]) -> None:
        while self.bytes > self.budget:
            in_order = (item for priority in self._priorities for item in self._ranks[priority])
            victim = next((texture for texture in in_order if texture not in needed), None)
            if victim is None:
                return
            self.remove(victim)
            for level in victim.levels.values():
                for image in level.images:
                    self._queue.add(Evict(image))
