"""Transform feedback: writes the vertices of primitives to buffers."""

import numpy as np

from glsim.errors import InvalidOperation
from glsim.glsl.program import Feedback, Program
from glsim.pipeline.storage import Words
from glsim.state.buffers import BufferRange
from glsim.state.fixed.features import COLORS
from glsim.state.machine import State
from glsim.state.stages.group import ActiveFeedback
from glsim.state.stages.shading import Shaded


def check_unmapped(active: ActiveFeedback) -> None:
    for buffer, _, _ in active.ranges:
        if buffer.mapping:
            raise InvalidOperation(
                f"buffer {buffer.name} (GL_TRANSFORM_FEEDBACK_BUFFER) is mapped. "
                "Call glUnmapBuffer first."
            )


def _room(active: ActiveFeedback, layout: Feedback) -> int:
    """How many more primitives fit in every buffer."""
    pairs = zip(active.ranges, layout.buffers, strict=True)
    vertices = min(_size(bound) // (4 * len(words)) for bound, words in pairs)
    return max(vertices - active.vertices, 0) // active.primitive


def _size(bound: BufferRange) -> int:
    rest = len(bound.buffer.contents) - bound.offset
    return min(bound.size or rest, rest)


def record(state: State, program: Program, shaded: Shaded) -> bool:
    """Whether there was room. A primitive is written to all the buffers, or to none."""
    active, layout = state.stages.feedback, program.feedback
    assert active
    corners = shaded.corners[: _room(active, layout)]
    rows = shaded.vertices.take(corners.ravel(), axis=0)
    if state.fixed.switches.vertex_clamp.applies(state.draw_framebuffer.traits.floating):
        _clamp_colors(rows, layout)
    for (buffer, offset, _), words in zip(active.ranges, layout.buffers, strict=True):
        start = offset + 4 * len(words) * active.vertices
        buffer.write(start, rows.take(words, axis=1).tobytes(), state.queue)
    active.vertices += len(rows)
    state.stages.written += len(corners)
    return len(corners) == len(shaded.corners)


def _clamp_colors(rows: Words, layout: Feedback) -> None:
    words = [word for each in layout.varyings if each.name in COLORS for word in each.words]
    values = rows.view(np.float32)
    colors = values[:, words]
    values[:, words] = np.where(colors < 0, 0, np.where(colors > 1, 1, colors))
