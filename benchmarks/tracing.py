"""What the state log costs: the `draw-call` frame, after tracing has ended and while it is on."""

import glsim
from benchmarks.calls import draw_with_two_uniforms
from benchmarks.registry import Frame, Size, benchmark
from glsim.debug.trace import Tracer
from glsim.gl.entry import current
from glsim.scene.objects import GL
from glsim.state.machine import State


def _trace(gl: GL) -> Tracer | None:
    """Each event is made into its line of text, which nothing prints."""
    state = current.state
    return Tracer(state, str) if gl is glsim.gl and isinstance(state, State) else None


@benchmark("trace-off", "draws", (2_000, 2_000, 200), table="calls", fixed_size=(64, 64))
def after_tracing(gl: GL, size: Size, count: int) -> Frame:
    frame = draw_with_two_uniforms(gl, size, count)
    if tracer := _trace(gl):
        frame()
        tracer.close()
    return frame


@benchmark("trace-on", "draws", (2_000, 2_000, 200), table="calls", fixed_size=(64, 64))
def while_tracing(gl: GL, size: Size, count: int) -> Frame:
    _trace(gl)
    return draw_with_two_uniforms(gl, size, count)
