"""How much of a draw a batch takes on, and which vertices it has to shade for that."""

from dataclasses import dataclass, replace

from glsim.compute.storage import Buffers
from glsim.pipeline.geometry import Geometry, Indices, Topology, VertexInput

# A topology takes its vertices in steps: (vertices in the first, vertices in each further one,
# primitives from each).
_STEPS = {
    Topology.POINTS: (1, 1, 1),
    Topology.LINES: (2, 2, 1),
    Topology.LINE_STRIP: (2, 1, 1),
    Topology.LINE_LOOP: (2, 1, 1),
    Topology.TRIANGLES: (3, 3, 1),
    Topology.TRIANGLE_STRIP: (3, 1, 1),
    Topology.TRIANGLE_FAN: (3, 1, 1),
    Topology.QUADS: (4, 4, 2),
    Topology.QUAD_STRIP: (4, 2, 2),
    Topology.POLYGON: (3, 1, 1),
}
_RETURN_TO_START = (Topology.LINE_LOOP, Topology.TRIANGLE_FAN, Topology.POLYGON)


@dataclass(frozen=True, eq=False)
class Span:
    """Some whole instances of a geometry, or some primitives of one instance.

    Each instance has `slots` shaded vertices. With `by_index` they are the indices from `shift`
    up. Otherwise they are position 0, and then the positions after `shift`.
    """

    topology: Topology
    input: VertexInput
    indices: Indices | None
    first: int
    count: int
    first_instance: int
    instances: int
    first_primitive: int
    primitives: int  # in each instance
    slots: int
    shift: int = 0
    by_index: bool = False

    @property
    def is_cut_short(self) -> bool:
        """Whether its last instance goes on in another span."""
        return self.first_primitive + self.primitives < _primitives(self.topology, self.count)


def _primitives(topology: Topology, count: int) -> int:
    opening, step, each = _STEPS[topology]
    closing = topology is Topology.LINE_LOOP
    return 0 if count < opening else ((count - opening) // step + 1) * each + closing


def whole(geometry: Geometry) -> Span:
    topology, count, indices = geometry.topology, geometry.count, geometry.indices
    slots, shift, by_index = count, 0, False
    if indices is not None and indices.highest - indices.lowest < count:
        slots, shift, by_index = indices.highest - indices.lowest + 1, indices.lowest, True
    return Span(
        topology,
        geometry.input,
        indices,
        geometry.first,
        count,
        0,
        geometry.instances,
        0,
        _primitives(topology, count),
        slots,
        shift,
        by_index,
    )


def every_position(geometry: Geometry) -> Span:
    """A span whose last slots are its positions, in order. So are those of its halves."""
    count = geometry.count
    span = whole(geometry)
    return replace(
        span, topology=Topology.POINTS, primitives=count, slots=count, shift=0, by_index=False
    )


def halves(span: Span, buffers: Buffers | None) -> tuple[Span, Span]:
    """Splits a span of more than one primitive. Without `buffers`, neither half goes by index."""
    if span.instances > 1:
        half = span.instances // 2
        rest = replace(
            span, first_instance=span.first_instance + half, instances=span.instances - half
        )
        return replace(span, instances=half), rest
    start, end = span.first_primitive, span.first_primitive + span.primitives
    middle = (start + end) // 2
    return _part(span, start, middle, buffers), _part(span, middle, end, buffers)


def _part(span: Span, start: int, end: int, buffers: Buffers | None) -> Span:
    opening, step, each = _STEPS[span.topology]
    first_position = start // each * step
    end_position = min((end - 1) // each * step + opening, span.count)
    shift = max(first_position - 1, 0)
    slots, by_index = end_position - shift, False
    if buffers and span.indices and span.topology not in _RETURN_TO_START:
        buffer, offset, size, *_ = span.indices
        lowest, highest = buffers.index_range(
            buffer, offset + first_position * size, size, end_position - first_position
        )
        if highest - lowest < slots:
            slots, shift, by_index = highest - lowest + 1, lowest, True
    return replace(
        span,
        first_primitive=start,
        primitives=end - start,
        slots=slots,
        shift=shift,
        by_index=by_index,
    )
