"""What a trace is made of, and its two spellings: a line of text and a line of JSON."""

import json
from dataclasses import dataclass
from typing import Literal

from glsim.debug.changes import Change
from glsim.debug.origins import Origin
from glsim.debug.words import printable

_MOST_CHANGES = 8  # in a line of text


@dataclass(frozen=True)
class Event:
    """A GL call, a wait that no GL call caused, a compile of kernels, or a hint."""

    kind: Literal["call", "wait", "compile", "hint"]
    origin: Origin
    arguments: tuple[str, ...] = ()
    result: str | None = None
    changes: tuple[Change, ...] = ()
    marks: tuple[str, ...] = ()
    message: str = ""  # what a call queued or raised, or what a compile or a hint has to say

    def __str__(self) -> str:
        if self.kind in ("compile", "hint"):
            text = f"{self.kind}: {self.message}"
        else:
            text = f"{self.origin.call}({', '.join(self.arguments)})"
            text += "" if self.result is None else f" = {self.result}"
            effects = list(map(str, self.changes[:_MOST_CHANGES]))
            if hidden := len(self.changes[_MOST_CHANGES:]):
                effects.append(f"and {hidden} more")
            if effects := [*effects, self.message] if self.message else effects:
                text += f" → {'; '.join(effects)}"
        text += "".join(f"  [{mark}]" for mark in self.marks)
        return printable(f"{self.origin.place:<16} {text}")

    def json(self) -> str:
        """One line, which always has every key."""
        record = {
            "kind": self.kind,
            **self.origin._asdict(),
            "arguments": self.arguments,
            "result": self.result,
            "changes": [change._asdict() for change in self.changes],
            "marks": self.marks,
            "message": self.message,
        }
        return json.dumps(record)
