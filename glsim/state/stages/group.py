"""The state of transform feedback, and what the primitive queries count."""

from dataclasses import dataclass

from glsim.glsl.program import Primitive
from glsim.state.buffers import BufferRange


@dataclass(slots=True, eq=False)
class ActiveFeedback:
    primitive: Primitive
    ranges: tuple[BufferRange, ...]  # as they were bound when it began
    vertices: int = 0  # written since then


@dataclass(slots=True, eq=False)
class Stages:
    feedback: ActiveFeedback | None = None
    # A query's result is how far its count has grown.
    generated: int = 0
    written: int = 0
