"""Vertices given one at a time, display lists, evaluators, selection and feedback."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from glsim.state.immediate.capture import Feedback, Selection
from glsim.state.immediate.evaluators import Evaluators
from glsim.state.immediate.lists import DisplayLists
from glsim.state.immediate.stream import Stream

if TYPE_CHECKING:
    from glsim.state.array_draw import ArrayDraw
    from glsim.state.immediate.recording import Recording


@dataclass(slots=True, eq=False)
class Immediate:
    stream: Stream = field(default_factory=Stream)
    client_active_texture: int = 0

    lists: DisplayLists = field(default_factory=DisplayLists)
    recording: "Recording | None" = None
    frozen_draws: "list[ArrayDraw] | None" = None  # takes the draws of a call being recorded

    evaluators: Evaluators = field(default_factory=Evaluators)

    selection: Selection = field(default_factory=Selection)
    feedback: Feedback = field(default_factory=Feedback)
    capture: Selection | Feedback | None = None  # the render mode, where None is GL_RENDER
