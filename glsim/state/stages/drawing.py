"""Hands the rasterizer what a geometry shader emitted, or primitives without their neighbours."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from glsim.glsl.program import Primitive, Program
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Geometry, Topology, VertexInput
from glsim.pipeline.storage import Target
from glsim.state.draw import executable_for, make_draw
from glsim.state.geometry import IndexValues, new_indices
from glsim.state.immediate.assembly import FAMILIES, Integers, assemble, without_neighbours
from glsim.state.machine import State
from glsim.state.modes import Vertices
from glsim.state.restart import separate_runs
from glsim.state.stages.shading import Shaded, as_attributes

LISTS = {
    Primitive.POINTS: Topology.POINTS,
    Primitive.LINES: Topology.LINES,
    Primitive.TRIANGLES: Topology.TRIANGLES,
}


def draw_emitted(state: State, draw: Draw, shaded: Shaded) -> None:
    """`draw` has the program that passes them through, and its topology."""
    program, (rows, corners) = draw.pipeline.program, shaded
    assert program.geometry
    vertex_input = VertexInput(tuple(as_attributes(rows, program.locations)))
    whole = replace(draw.geometry, input=vertex_input)
    state.queue.charge(rows.nbytes)
    for target, chosen in _by_layer(state, draw.target, program.geometry.layer, shaded):
        for geometry in _geometries(state, program, whole, corners[chosen]):
            size = len(draw.uniforms) + 4 * geometry.count
            state.queue.add(draw._replace(target=target, geometry=geometry), size)


def _by_layer(
    state: State, target: Target, word: int | None, shaded: Shaded
) -> Iterator[tuple[Target, Integers | slice]]:
    """The provoking vertex picks the layer. One that the framebuffer lacks gets nothing."""
    framebuffer = state.draw_framebuffer
    if word is None or not framebuffer.layers:
        yield target, slice(None)
        return
    provoking = shaded.corners[:, 0 if state.raster.first_vertex_provokes else -1]
    layers = shaded.vertices[provoking, word]
    order = np.argsort(layers, kind="stable")
    used, starts = np.unique(layers[order], return_index=True)
    for layer, chosen in zip(used.tolist(), np.split(order, starts[1:]), strict=True):
        if layer < framebuffer.layers:
            yield framebuffer.layer_target(layer), chosen


def draw_without_neighbours(state: State, vertices: Vertices) -> None:
    """With no geometry shader, nothing reads the adjacent vertices, so this needs no device."""
    topology = FAMILIES[vertices.blocks[0][0]]
    executable = executable_for(state, topology, vertices.material_arrays)
    whole = replace(vertices.make_geometry(executable.program.locations), topology=topology)
    primitives = assemble(vertices.blocks)
    corners = without_neighbours(primitives.ordered(state.raster.first_vertex_provokes))
    values = _index_values(state, whole)
    for geometry in _geometries(state, executable.program, whole, corners, values):
        draw = make_draw(state, executable, geometry)
        state.queue.add(draw, len(draw.uniforms) + 4 * geometry.count)


def _index_values(state: State, geometry: Geometry) -> IndexValues | None:
    if not (indices := geometry.indices):
        return None
    elements = state.vertex_array.elements  # no other storage that holds indices is ever written
    is_bound = elements is not None and elements.data_store is indices.buffer
    data = elements.contents if elements and is_bound else indices.buffer.initial
    return np.frombuffer(data, f"u{indices.size}", geometry.count, indices.offset)


def _geometries(
    state: State,
    program: Program,
    whole: Geometry,
    corners: Integers,
    values: IndexValues | None = None,
) -> list[Geometry]:
    """One list of primitives, or a strip at a time where a line's stipple must run on.

    `corners` are the indices themselves, or else places in `values`.
    """

    def indexed(topology: Topology, places: Integers) -> Geometry:
        indices = new_indices(places.astype(np.uint32) if values is None else values[places])
        return replace(whole, topology=topology, count=len(places), indices=indices)

    if not len(corners):
        return []
    if whole.topology is Topology.LINES and state.dynamic.stipple_period:
        starts = np.append(True, corners[1:, 0] != corners[:-1, 1])
        if not starts.all():
            sizes = np.diff(np.flatnonzero(starts), append=len(starts)) + 1
            strips = corners[np.column_stack([starts, np.ones_like(starts)])]
            return separate_runs(indexed(Topology.LINE_STRIP, strips), sizes.tolist(), program)
    return [indexed(whole.topology, corners.ravel())]
