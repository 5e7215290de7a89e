"""Commands wait here until something reads their result, so that the backend gets large batches."""

from collections.abc import Callable

from glsim.pipeline.backend import Backend
from glsim.pipeline.commands import Command
from glsim.pipeline.storage import Box, Image, Words

# One budget bounds both the bytes that waiting commands hold and their count, at 65,536.
BUDGET_BYTES = 256 << 20
COMMAND_BYTES = 4 << 10


class Queue:
    __slots__ = ("backend", "commands", "complete", "room", "watch")

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.commands: list[Command] = []
        self.complete: Callable[[list[Command]], None] | None = None
        self.watch: Callable[[list[Command]], None] | None = None  # sees each flush's commands
        self.room = BUDGET_BYTES

    def add(self, command: Command, size: int = 0) -> None:
        """`size` is that of the data that the command carries."""
        self.commands.append(command)
        self.room -= COMMAND_BYTES + size
        if self.room <= 0:
            self.flush()

    def defer(self, command: Command, size: int, complete: Callable[[list[Command]], None]) -> int:
        """Holds a place, whose index it returns. At the next flush, `complete` fills every one."""
        self.commands.append(command)
        self.complete = complete
        self.room -= COMMAND_BYTES + size
        return len(self.commands) - 1

    def charge(self, size: int) -> None:
        """Counts storage that its object gave up, but that waiting commands may keep alive."""
        self.room -= size
        if self.room <= 0:
            self.flush()

    def complete_now(self) -> None:
        """Fills the places that are held."""
        complete, self.complete = self.complete, None
        if complete:
            complete(self.commands)

    def flush(self) -> None:
        try:
            self.complete_now()
        finally:
            commands, self.commands, self.room = self.commands, [], BUDGET_BYTES
        if self.watch:
            self.watch(commands)
        if commands:
            self.backend.execute(commands)

    def discard(self) -> None:
        self.complete_now()
        self.commands = []

    def finish(self) -> None:
        self.flush()
        self.backend.finish()

    def read(self, image: Image, box: Box | None = None) -> Words:
        self.flush()
        return self.backend.read(image, box or Box.whole(image))
