"""Vertices given one at a time, display lists, evaluators, selection and feedback."""

from dataclasses import dataclass, field

from glsim.state.immediate.stream import Stream


@dataclass(slots=True, eq=False)
class Immediate:
    stream: Stream = field(default_factory=Stream)
    client_active_texture: int = 0
    capture: None = None
