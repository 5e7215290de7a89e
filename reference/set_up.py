"""Takes primitives of any topology and polygon mode to the pieces that cover them."""

from collections.abc import Iterator

import numpy as np

from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import PolygonMode
from glsim.reference import assembly, clip, facing, lines, points
from glsim.reference.assembly import Primitives
from glsim.reference.floats import Float
from glsim.reference.pieces import Parents, Pieces
from glsim.reference.projection import project
from glsim.reference.storage import Storage


def set_up(storage: Storage, draw: Draw) -> Iterator[tuple[Primitives, Pieces]]:
    """All of a draw's pieces, in order, a chunk of primitives at a time."""
    topology, stipple = draw.geometry.topology, lines.Stipple(draw.dynamic.stipple_period)
    for primitives in assembly.assemble(storage, draw):
        corners = clip.with_weights(primitives.vertices.position.take(primitives.corners))
        parents = Parents.plain(len(primitives.id))
        if topology is Topology.POINTS:
            sizes = primitives.vertices.point_size.take(primitives.corners[0])
            yield primitives, points.squares(parents, corners[:, :1], sizes, draw)
        elif topology in assembly.LINES:
            runs_on = stipple.period != 0 and topology is not Topology.LINES
            counter = (stipple, primitives.instance) if runs_on else None
            yield primitives, lines.parallelograms(parents, corners[:, :2], draw, counter)
        else:
            yield primitives, _triangles(primitives, corners, draw)


def _triangles(primitives: Primitives, corners: Float, draw: Draw) -> Pieces:
    vertices, triangle, unclipped = clip.triangles(corners, draw)
    pieces = facing.face(project(vertices, draw), triangle, unclipped, draw)
    mode = facing.polygon_mode(draw.pipeline.raster, pieces.parents.front_facing)
    filled = pieces.where(mode == PolygonMode.FILL).wound_correctly()
    if (mode == PolygonMode.FILL).all():
        return filled

    _, first_piece = np.unique(pieces.parents.primitive, return_index=True)
    drawn = [filled]
    for outline in (PolygonMode.LINE, PolygonMode.POINT):
        triangles = pieces.parents.take(first_piece[mode[first_piece] == outline])
        item, k = np.nonzero(~primitives.hidden[:, triangles.primitive].T)
        parents = triangles.take(item)
        edges = corners[:, np.array([k, (k + 1) % 3]), parents.primitive]
        if outline is PolygonMode.LINE:
            drawn.append(lines.parallelograms(parents, edges, draw))
        else:
            sizes = primitives.vertices.point_size.take(primitives.corners[k, parents.primitive])
            drawn.append(points.squares(parents, edges[:, :1], sizes, draw))
    pieces = Pieces.join(drawn)
    return pieces.take(np.argsort(pieces.parents.primitive, kind="stable"))
