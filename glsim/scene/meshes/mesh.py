"""Vertices and indices, which belong to no context."""

from collections.abc import Mapping
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glsim.errors import InvalidOperation, Unsupported
from glsim.gl.checks import INT_MAX
from glsim.glsl.program import Program
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Geometry, Indices, Topology, VertexInput
from glsim.pipeline.limits import MAX_BUFFER_BYTES
from glsim.pipeline.storage import Buffer
from glsim.scene.meshes import vertices as convert
from glsim.scene.meshes.arguments import PRIMITIVES, Choice, choose, whole_number
from glsim.scene.meshes.layout import VertexAttribute, describe, offsets, to_layout, vertex_input
from glsim.scene.meshes.pipeline import Pipeline, current_state
from glsim.scene.meshes.shader import Shader
from glsim.state.draw import executable_for
from glsim.state.machine import State
from glsim.state.memo import remember
from glsim.state.modes import Detour

type _Range = tuple[int, int | None, int]  # first, count and instances

_TOPOLOGIES: dict[object, Topology] = {
    spelling: each for each in PRIMITIVES for spelling in (each, each.name.lower())
}
_REFUSING = {
    Detour.RENDER_MODE: "in a render mode other than GL_RENDER",
    Detour.TRANSFORM_FEEDBACK: "during transform feedback",
    Detour.PRIMITIVE_QUERY: "during a query of primitives",
}


class Mesh:
    """Interleaved vertices. With `max_indices`, it draws by indices.

    `static` is a hint, like a buffer's usage in OpenGL. Data of either kind goes to the device
    once after each change, and draws that were already made keep what they had.
    """

    def __init__(
        self,
        *attributes: VertexAttribute,
        max_vertices: int,
        max_indices: int = 0,
        static: bool = True,
    ) -> None:
        self.layout = to_layout(attributes, "attributes")
        self._stride = offsets(self.layout)[-1]
        most = MAX_BUFFER_BYTES // self._stride
        self.max_vertices = whole_number(max_vertices, "max_vertices", 1, most)
        self.max_indices = whole_number(max_indices, "max_indices", 0, MAX_BUFFER_BYTES // 4)
        self.static = static
        self._vertices: Buffer | None = None
        self._indices: Buffer | None = None
        self._inputs: dict[Program, VertexInput] = {}
        self._geometries: dict[tuple[Program, Topology, _Range], Geometry] = {}
        self._new_bytes = 0  # that no queue has counted yet

    @property
    def vertex_count(self) -> int:
        return len(self._vertices.initial) // self._stride if self._vertices else 0

    @property
    def index_count(self) -> int:
        return len(self._indices.initial) // self.index_type.itemsize if self._indices else 0

    @property
    def index_type(self) -> np.dtype[Any]:
        """16 bits wherever they reach every vertex."""
        return np.dtype(np.uint16 if self.max_vertices <= 1 << 16 else np.uint32)

    def set_vertices(
        self, vertices: ArrayLike | Mapping[str, ArrayLike] | None = None, /, **arrays: ArrayLike
    ) -> None:
        """Replaces them all: by floats, flat or in rows, or by an array for each attribute."""
        if (vertices is None) == (not arrays):
            raise TypeError("Give either one sequence of floats, or arrays by attribute name.")
        if isinstance(vertices, np.ndarray) and vertices.dtype.names:
            records: NDArray[Any] = vertices
            vertices = {name: records[name] for name in vertices.dtype.names}
        if vertices is None or isinstance(vertices, Mapping):
            data = convert.from_arrays(self.layout, arrays if vertices is None else vertices)
        else:
            data = convert.from_floats(self.layout, vertices)
        if (count := len(data) // self._stride) > self.max_vertices:
            raise ValueError(
                f"There are {count:,} vertices, but `max_vertices` is {self.max_vertices:,}."
            )
        self._vertices = self._new_buffer(data)
        self._inputs.clear()

    def set_indices(self, indices: ArrayLike) -> None:
        """Replaces them all. Integers of any width and shape will do, such as (triangles, 3)."""
        array = convert.numbers(indices, "indices").ravel()
        if array.size > self.max_indices:
            raise ValueError(
                f"There are {array.size:,} indices, but `max_indices` is {self.max_indices:,}."
            )
        if array.size and array.dtype.kind not in "iu":
            raise TypeError(f"`indices` must be integers, not {array.dtype}.")
        _check_indices(array, 0, self.max_vertices, "`max_vertices` is")
        self._indices = self._new_buffer(array.astype(self.index_type).tobytes())

    def _new_buffer(self, data: bytes) -> Buffer:
        self._geometries.clear()
        self._new_bytes += len(data)
        return Buffer(data)

    def render(
        self,
        shader: Shader | Pipeline | None = None,
        primitive: Choice[Topology] | None = None,
        first: int = 0,
        count: int | None = None,
        *,
        instances: int = 1,
    ) -> None:
        """Draws `count` indices from `first`, or vertices if it has none; by default, all.

        A Shader draws triangles under the context's state. A Pipeline brings its own primitive and
        state, and with neither, the pipeline that is bound draws. No GL state changes.
        """
        state = current_state("Mesh.render")
        modes = state.immediate
        if (state.detours or modes.stream.is_open or modes.recording) and not _may_draw(state):
            return
        shader = shader or cast("Pipeline | None", state.pipeline)
        part = (first, count, instances)
        if isinstance(shader, Pipeline):
            compiled = shader.compiled
            if primitive is not None or self.layout != compiled.layout:
                self._check_fits(shader, primitive)
            key = (compiled.executable.program, compiled.topology, part)
            geometry = self._geometries.get(key) or self._geometry(state, *key)
            draw = compiled.make_draw(state, geometry)
        elif isinstance(shader, Shader):
            draw = self._shaded(state, shader, primitive, part)
        else:
            raise TypeError("`shader` must be a Shader or a Pipeline, unless a pipeline is bound.")
        if draw.geometry.count:
            state.queue.add(draw, len(draw.uniforms))

    def _shaded(self, state: State, shader: Shader, primitive: object, part: _Range) -> Draw:
        topology = Topology.TRIANGLES if primitive is None else _topology(primitive)
        theirs, state.executable = state.executable, shader.executable
        try:
            executable = executable_for(state, topology)
        finally:
            state.executable = theirs
        key = (executable.program, topology, part)
        geometry = self._geometries.get(key) or self._geometry(state, *key)
        return shader.make_draw(state, executable, geometry)

    def _check_fits(self, pipeline: Pipeline, primitive: object) -> None:
        compiled = pipeline.compiled
        if self.layout != compiled.layout:
            raise ValueError(
                f"The pipeline's `layout` is ({describe(compiled.layout)}), but the mesh's "
                f"`layout` is ({describe(self.layout)})."
            )
        if (topology := _topology(primitive)) is not compiled.topology:
            raise ValueError(
                f"`primitive` is {topology.name.lower()!r}, but the pipeline's `topology` is "
                f"{compiled.topology.name.lower()!r}."
            )

    def _geometry(
        self, state: State, program: Program, topology: Topology, part: _Range
    ) -> Geometry:
        if self._vertices is None or (self.max_indices and self._indices is None):
            missing = "vertices" if self._vertices is None else "indices"
            raise ValueError(f"The mesh has no {missing} yet. Call `set_{missing}` first.")
        first, count, instances = self._checked(*part)
        arrays = self._inputs.get(program) or remember(
            self._inputs, program, vertex_input(self.layout, program, self._vertices)
        )
        indices = None
        if self.max_indices and self._indices and count:
            size = self.index_type.itemsize
            read = np.frombuffer(self._indices.initial, self.index_type, count, first * size)
            _check_indices(read, first, self.vertex_count, "the number of vertices is")
            indices = Indices(self._indices, first * size, size, int(read.min()), int(read.max()))
        geometry = Geometry(topology, arrays, 0 if indices else first, count, instances, indices)
        # Waiting draws keep the storage alive after the mesh has replaced it.
        new_bytes, self._new_bytes = self._new_bytes, 0
        state.queue.charge(new_bytes)
        return remember(self._geometries, (program, topology, part), geometry)

    def _checked(self, first: int, count: int | None, instances: int) -> tuple[int, int, int]:
        noun = "indices" if self.max_indices else "vertices"
        total = self.index_count if self.max_indices else self.vertex_count
        first = whole_number(first, "first", 0, total)
        count = total - first if count is None else whole_number(count, "count", 0, INT_MAX)
        if first + count > total:
            raise ValueError(
                f"`first` is {first:,} and `count` is {count:,}, but the mesh has {total:,} {noun}."
            )
        instances = whole_number(instances, "instances", 0, INT_MAX)
        return first, count if instances else 0, instances


def _topology(primitive: object) -> Topology:
    found = _TOPOLOGIES.get(primitive)
    return choose(PRIMITIVES, primitive, "primitive") if found is None else found


def _check_indices(indices: NDArray[Any], first: int, vertices: int, limit: str) -> None:
    if indices.size and not (indices.min() >= 0 and indices.max() < vertices):
        place = int(np.argmax((indices < 0) | (indices >= vertices)))
        raise ValueError(
            f"`indices[{first + place}]` is {indices[place]:,}, which is out of range: {limit} "
            f"{vertices:,}."
        )


def _may_draw(state: State) -> bool:
    """False where GL's own draws are dropped too."""
    if state.immediate.stream.is_open:
        raise InvalidOperation("a mesh cannot be drawn between glBegin and glEnd.")
    if state.immediate.recording:
        raise Unsupported("A display list cannot hold a mesh's draw. Call glEndList first.")
    for detour, words in _REFUSING.items():
        if detour in state.detours:
            raise Unsupported(f"A mesh cannot be drawn {words}. Use OpenGL's draw calls.")
    return not state.draws_nothing
