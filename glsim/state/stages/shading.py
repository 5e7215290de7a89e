"""Runs the vertex and geometry shaders on the backend, and joins their results into primitives.

The work goes in chunks, so memory is bounded whatever a draw's size and amplification.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from glsim.glsl.limits import FIRST_INSTANCE_LOCATION
from glsim.glsl.program import GeometryStage, Primitive, Program
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import ComponentType, Geometry, Topology, VertexArray, VertexInput
from glsim.pipeline.storage import Buffer, Words
from glsim.state.builtin_uniforms import ints
from glsim.state.immediate.assembly import Integers, assemble, count_primitives, primitive_of
from glsim.state.machine import State
from glsim.state.modes import Vertices

CHUNK_WORDS = 1 << 22  # about the most that a stage reads or writes at a time

# The corners of a strip's triangles, from the last vertex. An odd one turns round to keep the
# winding, in the way that leaves its provoking vertex in place.
_ODD_TRIANGLE = {False: np.array([-1, -2, 0]), True: np.array([-2, 0, -1])}


class Shaded(NamedTuple):
    """Consecutive primitives."""

    vertices: Words  # a row for each
    corners: Integers  # a row for each primitive, with the provoking vertex in its usual place


def shade(state: State, draw: Draw, vertices: Vertices) -> Iterator[Shaded]:
    """The primitives that leave the last stage of `draw`'s program. The arrays are checked at once,
    and nothing runs until the first result is asked for."""
    program = draw.pipeline.program
    assert program.vertex_alone
    whole = vertices.make_geometry(program.vertex_alone.locations)
    return _shade(state, _with(draw, program.vertex_alone, whole), program.geometry, vertices)


def _shade(
    state: State, draw: Draw, stage: GeometryStage | None, vertices: Vertices
) -> Iterator[Shaded]:
    each = count_primitives(vertices.blocks)
    words = primitive_of(vertices.blocks[0][0]) * _width(draw.pipeline.program)
    most = max(CHUNK_WORDS // max(words, _width(stage.program) if stage else 0), 1)
    first_provokes = state.raster.first_vertex_provokes
    state.queue.flush()  # waiting commands may write what the shaders read
    for instances, part in _chunks(draw.geometry, each, most):
        primitives = assemble(vertices.blocks, part)
        corners = primitives.ordered(first_provokes)
        shaded = _shade_corners(state, draw, instances, corners)
        if stage:
            numbers = primitives.number if vertices.separate else np.arange(part.start, part.stop)
            rows = _emit(state, draw, stage, shaded, np.tile(numbers, len(instances)))
            shaded = _join_strips(rows, stage.layout.output, first_provokes)
        if len(shaded.corners):
            yield shaded


def as_attributes(rows: Words, locations: tuple[int, ...], first: int = 0) -> list[VertexArray]:
    """Each four words of a row are an attribute, from location `first` on."""
    buffer, width = Buffer(rows.tobytes()), rows.shape[1]
    starts = [4 * (location - first) for location in locations if location >= first]
    # A float attribute gives the shader its bits, whatever their kind.
    return [
        VertexArray(buffer, 4 * start, 4 * width, min(width - start, 4), ComponentType.FLOAT)
        for start in starts
    ]


def _width(program: Program) -> int:
    return 4 + len(program.varyings)


def _with(draw: Draw, program: Program, geometry: Geometry) -> Draw:
    return draw._replace(pipeline=draw.pipeline._replace(program=program), geometry=geometry)


def _chunks(whole: Geometry, each: int, most: int) -> Iterator[tuple[range, range]]:
    """Some instances, and some of the `each` primitives of every one."""
    divisors = {array.divisor for array in whole.input.arrays if array and array.divisor}
    start = 0
    while each and start < whole.instances:
        count = min(max(most // max(each, whole.count), 1), whole.instances - start)
        # An instanced array can be moved only by whole elements. So a chunk that starts within an
        # element ends with it.
        count = min([count, *[-start % divisor for divisor in divisors if start % divisor]])
        for first in range(0, each, most):
            yield range(start, start + count), range(first, min(first + most, each))
        start += count


def _shade_corners(state: State, draw: Draw, instances: range, corners: Integers) -> Shaded:
    """`corners` are positions of one instance. All lie close together, except perhaps the lowest:
    the first vertex of a fan, a loop or a polygon."""
    lowest, end = int(corners.min()), int(corners.max()) + 1
    start = int(corners.min(where=corners > lowest, initial=end))
    if start == lowest + 1:
        words = _shade_positions(state, draw, instances, range(lowest, end))
    else:
        spans = range(lowest, lowest + 1), range(start, end)
        words = np.hstack([_shade_positions(state, draw, instances, span) for span in spans])
    rows = np.maximum(corners - (start - 1), 0)
    rows = rows + words.shape[1] * np.arange(len(instances))[:, None, None]
    return Shaded(words.reshape(-1, words.shape[2]), rows.reshape(-1, corners.shape[1]))


def _shade_positions(state: State, draw: Draw, instances: range, positions: range) -> Words:
    whole, skipped = draw.geometry, instances.start
    geometry = replace(
        whole, topology=Topology.POINTS, count=len(positions), instances=len(instances)
    )
    if indices := whole.indices:
        offset = indices.offset + positions.start * indices.size
        geometry = replace(geometry, indices=indices._replace(offset=offset))
    else:
        geometry = replace(geometry, first=whole.first + positions.start)
    if skipped:
        arrays = tuple(array and _skipping(array, skipped) for array in whole.input.arrays)
        geometry = replace(geometry, input=VertexInput(arrays))
    constants = b"".join(
        ints(skipped, 0, 0, 0) if at == FIRST_INSTANCE_LOCATION else state.current_values[at]
        for at in draw.pipeline.program.locations
    )
    return state.queue.backend.shade_vertices(draw._replace(geometry=geometry, constants=constants))


def _skipping(array: VertexArray, instances: int) -> VertexArray:
    elements = instances // array.divisor if array.divisor else 0
    return array._replace(offset=array.offset + elements * array.stride)


def _emit(
    state: State, draw: Draw, stage: GeometryStage, given: Shaded, numbers: Integers
) -> Words:
    """A row for each vertex that the geometry shader emits."""
    program, count = stage.program, len(given.corners)
    rows = given.vertices.take(given.corners, axis=0).reshape(count, -1)
    own = tuple(location for location in program.locations if location == 0)
    arrays = as_attributes(numbers.astype(np.uint32)[:, None], own)
    arrays += as_attributes(rows, program.locations, first=1)
    geometry = Geometry(Topology.POINTS, VertexInput(tuple(arrays)), 0, count)
    slots = state.queue.backend.shade_vertices(_with(draw, program, geometry))
    slots = slots.reshape(count * stage.slots, -1)
    emitted = slots[:, -1] != 0
    return slots if emitted.all() else slots.compress(emitted, axis=0)


def _join_strips(rows: Words, primitive: Primitive, first_provokes: bool) -> Shaded:
    """Each vertex that is far enough into its strip is the last of a primitive."""
    in_strip = rows[:, -1]
    last = np.flatnonzero(in_strip >= primitive)[:, None]
    steps = np.arange(1 - primitive, 1)
    if primitive is Primitive.TRIANGLES:
        steps = np.where(in_strip[last] & 1, steps, _ODD_TRIANGLE[first_provokes])
    return Shaded(rows, last + steps)
