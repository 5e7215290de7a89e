"""The messages of KHR_debug: which are wanted, and where they go."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

MAX_MESSAGE_LENGTH = 4096  # in bytes, with the closing NUL
MAX_LOGGED_MESSAGES = 64

_SEVERITY_LOW = 0x9148


class Message(NamedTuple):
    """The first four are GL's enums and the sender's number, in the order of a callback's."""

    source: int
    type: int
    id: int
    severity: int
    text: bytes


class Group(NamedTuple):
    """Whether messages are enabled, by source, type, id and severity. A row with no id holds for
    the ids that have no row. Where there is neither, all but those of low severity are."""

    enabled: Mapping[tuple[int, int, int | None, int], bool]
    message: Message | None = None  # that began it

    def wants(self, message: Message) -> bool:
        source, type, id, severity, _ = message
        general = self.enabled.get((source, type, None, severity), severity != _SEVERITY_LOW)
        return self.enabled.get((source, type, id, severity), general)


class Callback(NamedTuple):
    call: Callable[[Message], object]
    function: Any  # as the client gave them, which also keeps them alive
    parameter: Any


@dataclass(slots=True, eq=False)
class DebugOutput:
    enabled: bool = False
    synchronous: bool = False  # kept for glGet
    groups: list[Group] = field(default_factory=lambda: [Group({})])
    callback: Callback | None = None
    log: list[Message] = field(default_factory=list)

    def send(self, message: Message) -> None:
        """A full log drops the new message."""
        if self.enabled and self.groups[-1].wants(message):
            if self.callback:
                self.callback.call(message)
            elif len(self.log) < MAX_LOGGED_MESSAGES:
                self.log.append(message)
