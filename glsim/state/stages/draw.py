"""A draw with a geometry shader, adjacency, transform feedback, a primitive query or rasterizer
discard."""

from collections.abc import Iterable

from glsim.errors import InvalidOperation
from glsim.glsl.program import GeometryStage, Primitive
from glsim.pipeline.geometry import Geometry, Topology, VertexInput
from glsim.state.draw import executable_for, make_draw
from glsim.state.immediate.assembly import (
    CORNERS,
    FAMILIES,
    count_primitives,
    primitive_of,
    without_neighbours,
)
from glsim.state.machine import State
from glsim.state.modes import Detour, Mode, Vertices
from glsim.state.stages import feedback
from glsim.state.stages.drawing import LISTS, draw_emitted, draw_without_neighbours
from glsim.state.stages.shading import Shaded, shade

_NO_VERTICES = {kind: Geometry(topology, VertexInput(()), 0, 0) for kind, topology in LISTS.items()}
_POLYGONS = (Topology.QUADS, Topology.QUAD_STRIP, Topology.POLYGON)


def geometry_stage(state: State) -> GeometryStage | None:
    return state.executable.program.geometry if state.executable else None


def check_mode(state: State, mode: Mode) -> None:
    """That the geometry shader and transform feedback can take such primitives now."""
    stage, active = geometry_stage(state), state.stages.feedback
    if stage and (primitive_of(mode) is not stage.layout.input or mode in _POLYGONS):
        raise InvalidOperation(
            f"`mode` is GL_{mode.name}, but the geometry shader takes "
            f"{stage.layout.input.name.lower()}."
        )
    if active:
        made = stage.layout.output if stage else Primitive(CORNERS[FAMILIES[mode]])
        if made is not active.primitive:
            source = "the geometry shader" if stage else f"GL_{mode.name}"
            raise InvalidOperation(
                f"{source} makes {made.name.lower()}, but transform feedback began with "
                f"GL_{active.primitive.name}."
            )
        feedback.check_unmapped(active)


def draw_in_stages(state: State, vertices: Vertices) -> None:
    for mode in {mode for mode, _ in vertices.blocks}:
        check_mode(state, mode)
    rasterizes = Detour.RASTERIZER_DISCARD not in state.detours
    if stage := geometry_stage(state):
        _with_geometry_shader(state, vertices, stage, rasterizes)
    else:
        _without_geometry_shader(state, vertices, rasterizes)


def _with_geometry_shader(
    state: State, vertices: Vertices, stage: GeometryStage, rasterizes: bool
) -> None:
    stages, stand_in = state.stages, _NO_VERTICES[stage.layout.output]
    executable = executable_for(state, stand_in.topology) if rasterizes else state.executable
    assert executable
    draw = make_draw(state, executable, stand_in)
    for shaded in shade(state, draw, vertices):
        stages.generated += len(shaded.corners)
        if stages.feedback:
            feedback.record(state, executable.program, shaded)
        if rasterizes:
            draw_emitted(state, draw, shaded)


def _without_geometry_shader(state: State, vertices: Vertices, rasterizes: bool) -> None:
    """Transform feedback runs the vertex shader a second time, so the draw stays on the device."""
    active, user = state.stages.feedback, state.executable
    captured: Iterable[Shaded] = ()
    if active and user:
        draw = make_draw(state, user, _NO_VERTICES[active.primitive])
        captured = shade(state, draw, vertices)
    if rasterizes and isinstance(vertices.blocks[0][0], Topology):
        vertices.draw(state)
    elif rasterizes:
        draw_without_neighbours(state, vertices)
    state.stages.generated += count_primitives(vertices.blocks) * vertices.instances
    for rows, corners in captured:
        if not feedback.record(
            state, draw.pipeline.program, Shaded(rows, without_neighbours(corners))
        ):
            break
