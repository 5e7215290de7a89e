"""The inputs of the fragment shader, at pixels that a piece may or may not cover."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from glsim.glsl.arithmetic import Array, from_words
from glsim.glsl.ir import Kind, System
from glsim.glsl.program import Interpolation
from glsim.pipeline.commands import Draw
from glsim.reference import clip
from glsim.reference.assembly import Primitives
from glsim.reference.coverage import CENTRE, Edges, Fragments, Position, sample_positions
from glsim.reference.floats import Float, from_wide, limit, select, stack
from glsim.reference.pieces import Pieces

_AT_CENTROID = {
    Interpolation.SMOOTH_CENTROID: Interpolation.SMOOTH,
    Interpolation.NOPERSPECTIVE_CENTROID: Interpolation.NOPERSPECTIVE,
}


def limit_depth(depth: Float, draw: Draw) -> Float:
    low, high = sorted(draw.dynamic.depth_range) if draw.pipeline.raster.depth_clamp else (0, 1)
    return limit(depth, Float.of(low), Float.of(high))


@dataclass
class Interpolator:
    """Works out only what it is asked for. Weights have two rows, for corners 1 and 2."""

    _draw: Draw
    _primitives: Primitives
    _pieces: Pieces
    _edges: Edges
    _at: Fragments
    _position: Position

    def varying(self, slot: int, interpolation: Interpolation) -> Array:
        if interpolation in _AT_CENTROID:
            return self._at_centroid.varying(slot, _AT_CENTROID[interpolation])
        values = self._primitives.vertices.varyings[slot]
        if interpolation is Interpolation.FLAT:
            primitive = self._pieces.parents.primitive[self._at.piece]
            return np.asarray(values[self._primitives.provoking[primitive]])
        weights = self._smooth if interpolation is Interpolation.SMOOTH else self._noperspective
        floats = Float(from_words(values[self._corners].view(np.uint32), Kind.FLOAT))
        return _mix(floats, weights).array

    def system(self, system: System) -> Array:
        pieces, at = self._pieces, self._at
        sources: dict[System, Callable[[], Array]] = {
            System.FRAG_X: lambda: (Float.of(at.x) + 0.5).array,
            System.FRAG_Y: lambda: (Float.of(at.y) + 0.5).array,
            System.FRAG_Z: lambda: self.depth.array,
            System.FRAG_W: lambda: self._inverse_w.array,
            System.FRONT_FACING: lambda: pieces.parents.front_facing[at.piece],
            System.PRIMITIVE_ID: lambda: self._primitives.id[pieces.parents.primitive[at.piece]],
            System.SHAPE_S: lambda: self._across(pieces.vertices.s, self._linear[1:]).array,
            System.SHAPE_T: lambda: self._across(pieces.vertices.t, self._linear[1:]).array,
        }
        return sources[system]()

    @property
    def depth(self) -> Float:
        z = self._across(self._pieces.vertices.z, self._linear[1:])
        return limit_depth(z + self._pieces.parents.offset.take(self._at.piece), self._draw)

    @cached_property
    def _at_centroid(self) -> "Interpolator":
        edges, positions = self._edges.take(self._at.piece), sample_positions(self._draw)
        slacks = np.array([edges.slack(self._at.x, self._at.y, each) for each in positions])
        covered = (slacks >= 0).all(axis=1)
        is_partial = covered.any(axis=0) & ~covered.all(axis=0)
        x, y = np.where(is_partial[:, None], np.array(positions)[covered.argmax(axis=0)], CENTRE).T
        return replace(self, _position=(x, y))

    def _across(self, at_vertices: Float, weights: Float) -> Float:
        """Mixes a value that each piece has at its own vertices."""
        return _mix(at_vertices.take(self._at.piece), weights)

    @cached_property
    def _corners(self) -> Array:
        primitive = self._pieces.parents.primitive[self._at.piece]
        return self._primitives.corners.take(primitive, axis=-1)

    @cached_property
    def _linear(self) -> Float:
        """l₀, l₁ and l₂. At any pixel, the three edge functions add up to |A|."""
        e = self._edges.take(self._at.piece).at(self._at.x, self._at.y, self._position)
        return from_wide(e) * (1 / from_wide(e[0] + e[1] + e[2]))

    @cached_property
    def _projective(self) -> Float:
        return self._linear * self._pieces.vertices.q.take(self._at.piece)

    @cached_property
    def _inverse_w(self) -> Float:
        p = self._projective
        return p[0] + p[1] + p[2]

    @cached_property
    def _smooth(self) -> Float:
        b = self._projective[1:] * (1 / self._inverse_w)
        unclipped, vertices = self._pieces.unclipped[self._at.piece], self._pieces.vertices
        if unclipped.all():
            return b
        weights = stack([self._across(vertices.w1, b), self._across(vertices.w2, b)])
        return select(unclipped, b, weights)

    @cached_property
    def _noperspective(self) -> Float:
        w = self._primitives.vertices.position[clip.W].take(self._corners[1:])
        unclipped = self._pieces.unclipped[self._at.piece]
        return select(unclipped, self._linear[1:], self._smooth * self._inverse_w * w)


def _mix(v: Float, weights: Float) -> Float:
    return v[0] + (weights[0] * (v[1] - v[0]) + weights[1] * (v[2] - v[0]))
