"""What lies between the vertex shader and the rasterizer: geometry shaders, transform feedback,
their queries, and rasterizer discard."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from glsim.errors import InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.buffer_ranges import add_indexed_target
from glsim.gl.checks import check_sizes, choose, constant
from glsim.gl.entry import entry
from glsim.gl.introspection import PROGRAM_PARAMETERS, ActiveGetter, longest_name
from glsim.gl.memory import Data, as_list_of_texts, as_size, as_text
from glsim.gl.program_interfaces import INTERFACES
from glsim.gl.programs import check_not_capturing, find_program
from glsim.gl.queries import QUERY_TARGETS, QueryTarget
from glsim.gl.tables import add_capability, add_constants
from glsim.glsl import limits
from glsim.glsl.program import Captured, Feedback, FeedbackNames, GeometryLayout, Primitive
from glsim.state.machine import State
from glsim.state.modes import Detour
from glsim.state.programs import ProgramObject
from glsim.state.stages.group import ActiveFeedback

_SEPARATE = {c.GL_INTERLEAVED_ATTRIBS: False, c.GL_SEPARATE_ATTRIBS: True}
_PRIMITIVES = {
    c.GL_POINTS: Primitive.POINTS,
    c.GL_LINES: Primitive.LINES,
    c.GL_TRIANGLES: Primitive.TRIANGLES,
}
_STRIPS = {
    Primitive.POINTS: c.GL_POINTS,
    Primitive.LINES: c.GL_LINE_STRIP,
    Primitive.TRIANGLES: c.GL_TRIANGLE_STRIP,
}


@entry()
def glTransformFeedbackVaryings(
    state: State, program: int, count: Data, varyings: Data, bufferMode: int | None = None
) -> None:
    """`count` may be left out: `glTransformFeedbackVaryings(program, names, bufferMode)`."""
    item = find_program(state, program)
    if bufferMode is None:
        count, varyings, bufferMode = None, count, as_size(varyings, "bufferMode")
    if count is None:
        count = len(varyings) if isinstance(varyings, list | tuple) else 1
    size, separate = as_size(count, "count"), choose(_SEPARATE, bufferMode, "bufferMode")
    check_sizes(count=size)
    if separate and size > limits.MAX_FEEDBACK_BUFFERS:
        raise InvalidValue(
            f"`count` is {size}, but GL_SEPARATE_ATTRIBS has {limits.MAX_FEEDBACK_BUFFERS} buffers."
        )
    texts = as_list_of_texts(varyings, size, "varyings")
    names = tuple(as_text(texts[i], "varyings") for i in range(size))
    item.feedback = FeedbackNames(names, separate)


def _feedback(program: ProgramObject) -> Feedback:
    return program.executable.program.feedback if program.executable else Feedback()


def _captured(program: ProgramObject) -> Sequence[Captured]:
    return _feedback(program).varyings


glGetTransformFeedbackVarying = entry("glGetTransformFeedbackVarying")(
    ActiveGetter("captured varyings", _captured).get
)


@entry(listable=True)
def glBeginTransformFeedback(state: State, primitiveMode: int) -> None:
    """Until it ends, each draw waits for the device."""
    primitive = choose(_PRIMITIVES, primitiveMode, "primitiveMode")
    check_not_capturing(state)
    buffers = state.executable.program.feedback.buffers if state.executable else []
    if not buffers:
        raise InvalidOperation(
            "no program is in use that has varyings to capture. "
            "Call glTransformFeedbackVaryings before glLinkProgram."
        )
    points = [(c.GL_TRANSFORM_FEEDBACK_BUFFER, index) for index in range(len(buffers))]
    for point in points:
        if point not in state.buffer_ranges:
            raise InvalidOperation(
                f"the program writes to binding {point[1]}, which has no buffer. "
                f"Call glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, {point[1]}, buffer)."
            )
    state.stages.feedback = ActiveFeedback(primitive, tuple(state.buffer_ranges[p] for p in points))
    state.detours.add(Detour.TRANSFORM_FEEDBACK)


@entry(listable=True)
def glEndTransformFeedback(state: State) -> None:
    if state.stages.feedback is None:
        raise InvalidOperation("there is no glBeginTransformFeedback to end.")
    state.stages.feedback = None
    state.detours.discard(Detour.TRANSFORM_FEEDBACK)


def _begin_generated(state: State) -> int:
    state.detours.add(Detour.PRIMITIVE_QUERY)
    return state.stages.generated


def _end_generated(state: State, before: int) -> int:
    state.detours.discard(Detour.PRIMITIVE_QUERY)
    return state.stages.generated - before


def _geometry_row(value: Callable[[GeometryLayout], int]) -> Callable[[ProgramObject], int]:
    def row(program: ProgramObject) -> int:
        if not (program.executable and (stage := program.executable.program.geometry)):
            raise InvalidOperation(f"program {program.name} is not linked with a geometry shader.")
        return value(stage.layout)

    return row


QUERY_TARGETS[c.GL_PRIMITIVES_GENERATED] = QueryTarget(64, _begin_generated, _end_generated)
QUERY_TARGETS[c.GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN] = QueryTarget(
    64, attrgetter("stages.written"), lambda state, before: state.stages.written - before
)
PROGRAM_PARAMETERS.update(
    {
        c.GL_GEOMETRY_VERTICES_OUT: _geometry_row(attrgetter("max_vertices")),
        c.GL_GEOMETRY_INPUT_TYPE: _geometry_row(lambda layout: constant(layout.input.name)),
        c.GL_GEOMETRY_OUTPUT_TYPE: _geometry_row(lambda layout: _STRIPS[layout.output]),
        c.GL_TRANSFORM_FEEDBACK_VARYINGS: lambda program: len(_captured(program)),
        c.GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH: lambda program: longest_name(
            _captured(program)
        ),
        c.GL_TRANSFORM_FEEDBACK_BUFFER_MODE: lambda program: (
            c.GL_SEPARATE_ATTRIBS if _feedback(program).separate else c.GL_INTERLEAVED_ATTRIBS
        ),
    }
)
INTERFACES[c.GL_TRANSFORM_FEEDBACK_VARYING] = _captured
add_indexed_target(
    c.GL_TRANSFORM_FEEDBACK_BUFFER, limits.MAX_FEEDBACK_BUFFERS, 4, 4, check_not_capturing
)
add_capability(
    c.GL_RASTERIZER_DISCARD,
    lambda state: Detour.RASTERIZER_DISCARD in state.detours,
    lambda state, on: state.set_detour(Detour.RASTERIZER_DISCARD, on),
    in_enable_bit=False,
)
add_constants(
    {
        c.GL_MAX_GEOMETRY_OUTPUT_VERTICES: limits.MAX_GEOMETRY_OUTPUT_VERTICES,
        c.GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS: limits.MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS,
        c.GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS: limits.MAX_FEEDBACK_COMPONENTS,
        c.GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS: limits.MAX_FEEDBACK_COMPONENTS,
        c.GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS: limits.MAX_FEEDBACK_BUFFERS,
    }
)
