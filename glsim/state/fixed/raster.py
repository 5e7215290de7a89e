"""Shades vertices without drawing them, for the raster position, feedback and selection."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glsim import matrices
from glsim.glsl import Stage
from glsim.glsl.limits import BUILTIN_ATTRIBUTE_LOCATIONS, MAX_TEXTURE_COORDS
from glsim.matrices import IDENTITY
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Geometry, Topology, VertexInput
from glsim.state.builtin_uniforms import floats
from glsim.state.draw import make_draw
from glsim.state.fixed.features import Row
from glsim.state.fixed.materials import VALUE
from glsim.state.fixed.switches import bits
from glsim.state.fixed.transform import Vector4
from glsim.state.fixed.variants import capturing_executable
from glsim.state.machine import State
from glsim.state.vertex_arrays import TEXTURE_COORDINATE

type Floats = NDArray[np.float32]


class ShadedVertex(NamedTuple):
    clip: Vector4
    distance: float  # from the eye, or the fog coordinate
    color: Vector4
    secondary_color: Vector4
    texture_coordinates: tuple[Vector4, ...]
    inside: bool  # of the enabled clip planes


class ShadedVertices(NamedTuple):
    """A row for each position of a geometry, with instances in turn."""

    clip: Floats
    front: Floats
    back: Floats  # the front colour again, unless lighting is two-sided
    texture_coordinates: Floats  # of unit 0
    clip_distances: Floats  # a column for each enabled plane
    edge_flags: NDArray[np.bool_]


def shade_raster_position(state: State, position: Sequence[float]) -> ShadedVertex:
    """Without lighting, texgen or a vertex shader, this never waits for the device."""
    fixed, user = state.fixed, state.executable
    if user and any(shader.stage is Stage.VERTEX for shader in user.shaders):
        return _shade_on_backend(state, position)
    eye = matrices.transform(fixed.modelview, position)
    planes = [fixed.clip_planes[plane] for plane in bits(fixed.switches.clip_planes)]
    from_coordinate = fixed.switches.fog_coordinate
    vertex = ShadedVertex(
        # Rounding puts a position on the edge of the view exactly there.
        clip=VALUE.unpack(floats(*matrices.transform(fixed.projection, eye))),
        distance=_current(state, "gl_FogCoord")[0] if from_coordinate else matrices.length(eye),
        color=saturated(_current(state, "gl_Color")),
        secondary_color=saturated(_current(state, "gl_SecondaryColor")),
        texture_coordinates=_texture_coordinates(state),
        inside=all(matrices.dot(plane, eye) + plane[3] * eye[3] >= 0.0 for plane in planes),
    )
    if not (fixed.switches.lighting or fixed.switches.texgen):
        return vertex
    shaded = _shade_on_backend(state, position)
    return shaded._replace(clip=vertex.clip, distance=vertex.distance, inside=vertex.inside)


def shade_for_feedback(
    state: State,
    topology: int,
    make_geometry: Callable[[tuple[int, ...]], Geometry],
    material_arrays: bool = False,
) -> ShadedVertices:
    """`make_geometry` is given the attribute locations. The topology changes no result."""
    executable = capturing_executable(state, 1, material_arrays)
    draw = make_draw(state, executable, make_geometry(executable.program.locations))
    clip, rows = _run(state, draw)
    return ShadedVertices(
        clip,
        rows[:, Row.FRONT],
        rows[:, Row.BACK],
        rows[:, Row.COORDINATES],
        _clip_distances(state, rows),
        rows[:, Row.SCALARS, 1] != 0,
    )


def _current(state: State, name: str) -> Vector4:
    return VALUE.unpack(state.current_values[BUILTIN_ATTRIBUTE_LOCATIONS[name]])


def _texture_coordinates(state: State) -> tuple[Vector4, ...]:
    sets = []
    for location, stack in enumerate(state.fixed.texture_stacks, TEXTURE_COORDINATE):
        value = VALUE.unpack(state.current_values[location])
        sets.append(value if stack.top is IDENTITY else matrices.transform(stack.top, value))
    return tuple(sets)


def saturated(color: Vector4) -> Vector4:
    return tuple([min(value, 1.0) if value > 0.0 else 0.0 for value in color])


def _shade_on_backend(state: State, position: Sequence[float]) -> ShadedVertex:
    executable = capturing_executable(state, MAX_TEXTURE_COORDS, False)
    locations = executable.program.locations
    geometry = Geometry(Topology.POINTS, VertexInput((None,) * len(locations)), 0, 1)
    values = [state.current_values[at] if at else floats(*position) for at in locations]
    draw = make_draw(state, executable, geometry)._replace(constants=b"".join(values))
    clip, rows = _run(state, draw)
    vectors = [tuple(row) for row in rows[0].tolist()]
    return ShadedVertex(
        tuple(clip[0].tolist()),
        vectors[Row.SCALARS][0],
        vectors[Row.FRONT],
        vectors[Row.SECONDARY],
        tuple(vectors[Row.COORDINATES :]),
        bool((_clip_distances(state, rows) >= 0).all()),
    )


def _run(state: State, draw: Draw) -> tuple[Floats, Floats]:
    """The positions, and the captured rows of each vertex."""
    if draw.textures or draw.geometry.indices or any(draw.geometry.input.arrays):
        state.queue.flush()  # waiting commands may write what the draw reads
    words = state.queue.backend.shade_vertices(draw)
    rows = np.ascontiguousarray(words).view(np.float32).reshape(-1, words.shape[-1] // 4, 4)
    return rows[:, 0], rows[:, 1:]


def _clip_distances(state: State, rows: Floats) -> Floats:
    distances = np.concatenate(rows[:, Row.CLIP_DISTANCES : Row.COORDINATES].swapaxes(0, 1), axis=1)
    return distances[:, list(bits(state.fixed.switches.clip_planes))]
