"""What happens to fragments: the shader, the tests, the sample count and the colour write."""

from collections.abc import Mapping

import numpy as np

from glsim.glsl.arithmetic import Array, to_words
from glsim.glsl.ir import SECOND_SOURCE, Builtin, System
from glsim.pipeline.commands import Draw
from glsim.pipeline.storage import Layout, Words
from glsim.reference import blend, depth_stencil, interpreter
from glsim.reference.assembly import Primitives
from glsim.reference.coverage import (
    CENTRE,
    Edges,
    Fragments,
    Position,
    is_multisampling,
    sample_positions,
)
from glsim.reference.depth_stencil import Candidates, Verdict
from glsim.reference.floats import Float, limit
from glsim.reference.formats import encode_depth
from glsim.reference.interpolation import Interpolator, limit_depth
from glsim.reference.pieces import Pieces
from glsim.reference.sampling import textures_of
from glsim.reference.storage import Storage

type Outputs = Mapping[interpreter.Output, Array]

_READ_BY_TESTS = frozenset({Builtin.DISCARD, Builtin.DEPTH, Builtin.STENCIL})


class FragmentStage:
    """`process` is `shade`, `test` and `write`, less the shading that cannot be seen.

    It works on one sample of each pixel. The shader's inputs are the same for all of them.
    """

    def __init__(
        self,
        storage: Storage,
        draw: Draw,
        view: int,
        primitives: Primitives,
        pieces: Pieces,
        sample: int = 0,
    ) -> None:
        self._storage, self._draw, self._view = storage, draw, view
        self._primitives, self._pieces, self._edges = primitives, pieces, Edges.of(pieces)
        self._program, self._sample = draw.pipeline.program, sample
        self._covers_by_alpha = draw.pipeline.blend.alpha_to_coverage and is_multisampling(draw)

    def process(self, fragments: Fragments) -> None:
        if _READ_BY_TESTS.isdisjoint(self._program.fragment.outputs) and not self._covers_by_alpha:
            seen = fragments.take(self._seen(fragments, self.test(fragments, {})))
            self.write(seen, self.shade(seen))
        else:
            outputs = self.shade(fragments)
            seen_at = self._seen(fragments, self.test(fragments, outputs))
            self.write(fragments.take(seen_at), _take(outputs, seen_at))

    def shade(self, fragments: Fragments) -> Outputs:
        if not interpreter.survey(self._program.fragment).has_derivative:
            return self._run(fragments)
        piece, x, y = fragments.piece, fragments.x, fragments.y
        keys = piece << 32 | y >> 1 << 16 | x >> 1
        _, first, quad = np.unique(keys, return_index=True, return_inverse=True)
        lanes = fragments.take(np.repeat(first, 4))
        corner = np.arange(4 * len(first)) & 3
        lanes = Fragments(lanes.piece, lanes.x & ~1 | corner & 1, lanes.y & ~1 | corner >> 1)
        return _take(self._run(lanes), 4 * quad + 2 * (y & 1) + (x & 1))

    def candidates(self, fragments: Fragments, outputs: Outputs) -> Candidates:
        draw, count = self._draw, len(fragments.piece)
        front = self._pieces.parents.front_facing[fragments.piece]
        reference = outputs.get(Builtin.STENCIL, np.where(front, *draw.dynamic.stencil_references))
        depth = np.zeros(count, np.int64)
        layout = draw.target.depth.layout if draw.target.depth else Layout.DEPTH24
        if Builtin.DEPTH in outputs:
            depth = encode_depth(layout, limit_depth(Float(outputs[Builtin.DEPTH]), draw))
        elif draw.pipeline.depth_stencil.depth_test:
            at_sample = self._interpolator(fragments, sample_positions(draw)[self._sample])
            depth = encode_depth(layout, at_sample.depth)
        return Candidates(self._pixels(fragments), front, depth, reference & 255)

    def test(self, fragments: Fragments, outputs: Outputs) -> Array:
        """Updates depth, stencil and the sample count, and gives each fragment's `Verdict`."""
        draw, count = self._draw, len(fragments.piece)
        candidates = self.candidates(fragments, outputs)
        kept = ~outputs.get(Builtin.DISCARD, np.zeros(count, np.bool_))
        if is_multisampling(draw):
            kept &= bool(draw.dynamic.sample_mask >> self._sample & 1)
        if self._covers_by_alpha and 3 in outputs and outputs[3].dtype == np.float32:
            kept &= self._sample < (limit(Float(outputs[3]), 0, 1) * 4).round()
        verdicts = np.full(count, Verdict.DISCARDED)
        verdicts[kept] = depth_stencil.test(self._storage, draw, candidates.where(kept))
        if draw.target.counter is not None:
            counter = self._storage.writable_texels(draw.target.counter)
            counter += np.uint32(np.count_nonzero(verdicts == Verdict.PASSED))
        return verdicts

    def write(self, fragments: Fragments, outputs: Outputs) -> None:
        """Merges the colours of fragments that passed into the targets."""
        pixels = self._pixels(fragments)

        def words(location: int) -> Words:
            if 4 * location not in outputs:
                return np.zeros((4, len(pixels)), np.uint32)
            return np.array([to_words(outputs[4 * location + i]) for i in range(4)])

        for location, image in enumerate(self._draw.target.colors):
            if image is not None and 4 * location in outputs:
                colors = words(location), words(SECOND_SOURCE)
                blend.write(self._storage, self._draw, location, pixels, *colors)

    def _seen(self, fragments: Fragments, verdicts: Array) -> Array:
        """The fragments whose colours can make a difference."""
        state = self._draw.pipeline.blend
        passed = np.flatnonzero((verdicts == Verdict.PASSED) & (state.color_mask != 0))
        if not blend.overwrites(state):
            return passed
        last_first = passed[::-1]
        return last_first[np.unique(self._pixels(fragments)[last_first], return_index=True)[1]]

    def _run(self, lanes: Fragments) -> Outputs:
        program, at = self._program, self._interpolator(lanes)
        inputs = {
            key: at.system(key)
            if isinstance(key, System)
            else at.varying(key, program.varyings[key])
            for key in interpreter.survey(program.fragment).inputs
        }
        uniforms, textures = self._draw.uniforms, textures_of(self._storage, self._draw)
        return interpreter.run(program.fragment, len(lanes.piece), inputs, uniforms, textures)

    def _interpolator(self, fragments: Fragments, position: Position = CENTRE) -> Interpolator:
        return Interpolator(
            self._draw, self._primitives, self._pieces, self._edges, fragments, position
        )

    def _pixels(self, fragments: Fragments) -> Array:
        target = self._draw.target
        pixels = (self._view * target.height + fragments.y) * target.width + fragments.x
        return np.asarray(pixels * target.samples + self._sample)


def _take(outputs: Outputs, items: Array) -> Outputs:
    return {key: values[items] for key, values in outputs.items()}
