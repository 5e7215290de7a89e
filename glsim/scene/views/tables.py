"""Gives each draw a row of uniforms for every view.

Draws that take the same values share one array, shaped (draws, views, words). So the number of
numpy operations depends on the kinds of draws, and never on the views.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from glsim.glsl import ir
from glsim.glsl.passes.dead_code import remove_dead_code
from glsim.glsl.program import Numeric, Program
from glsim.pipeline.storage import Words
from glsim.scene import stacked
from glsim.scene.stacked import Stack
from glsim.scene.views import measures
from glsim.scene.views.recording import Recording, ViewDraw
from glsim.scene.views.stacks import DERIVED, EyeSpace, Moved, projects_by_stack
from glsim.scene.views.values import Place, Values, places, to_words


class Group:
    """Draws with one program and one label, whose eye spaces have the same surroundings."""

    def __init__(self, draws: Sequence[ViewDraw], start: EyeSpace) -> None:
        self.draws, self._start = draws, start
        self._program, self._label = draws[0].draw.pipeline.program, draws[0].label
        words = np.frombuffer(b"".join(each.draw.uniforms for each in draws), np.uint32)
        self._recorded = words.reshape(len(draws), 1, len(self._program.initial_uniforms) // 4)
        self._depth_writers = [each for each in draws if measures.writes_depth(each.draw.pipeline)]

    @np.errstate(all="ignore")  # as in glUniform, what is too large becomes infinite
    def table(self, values: Values, views: range, measured: bool, with_depth: bool) -> Words:
        """If `measured`, for `measures.measuring` of the program."""
        count, _, own = self._recorded.shape
        table = np.zeros((count, len(views), own + measured * measures.WORDS), np.uint32)
        table[..., :own] = self._recorded
        bound = values.bound[self._program, self._label]
        for place, value in bound.uniforms:
            table[:, :, place.words] = to_words(value.of(views), place.kind)

        given = {name: stacked.from_array(each.of(views)) for name, each in bound.stacks.items()}
        moved = Moved([each.eye_space for each in self.draws], self._start, given)
        for uniform in self._program.uniforms if given else ():
            derived = DERIVED.get(uniform.name)
            if derived and not derived.keys.isdisjoint(given):
                assert isinstance(uniform.type, Numeric)
                size = uniform.type.rows * uniform.type.columns * (uniform.length or 1)
                _write(table, uniform.offset, derived.words(moved)[:size])

        if measured:
            table[..., own + measures.LABEL_WORD] = self._label
        if with_depth and self._depth_writers:
            coefficients = self._depth_coefficients(table, moved, values, views)
            _write(table, own + measures.FIRST_COEFFICIENT, coefficients)
        return table

    def _depth_coefficients(
        self, table: Words, moved: Moved, values: Values, views: range
    ) -> Stack:
        program = self._program
        if values.depth_projection:
            return measures.depth_coefficients(
                stacked.from_array(values.depth_projection.of(views))
            )
        if projects_by_stack(program):
            return measures.depth_coefficients(moved.projection)
        matrices = _position_matrices(program)
        if "projection" in matrices:
            return measures.depth_coefficients(_read(table, matrices["projection"]))
        if not matrices:
            is_flat = isinstance(program.vertex.outputs[ir.Builtin.POSITION_W], ir.Const)
            return () if is_flat else measures.CLIP_W
        converges = False
        for place in matrices.values():
            converges = converges | measures.is_perspective(_read(table, place))
        if not np.all(converges):
            raise ValueError(
                f"The depth of {self._depth_writers[0].origin} cannot be measured: it has no "
                "perspective, and no matrix named `projection`. Pass the camera's projection as "
                "`depth_projection`."
            )
        return measures.CLIP_W


def groups(recording: Recording) -> Iterator[Group]:
    alike = defaultdict(list)
    for each in recording.draws:
        alike[each.draw.pipeline.program, each.label, each.eye_space.surroundings].append(each)
    return (Group(draws, recording.start) for draws in alike.values())


def _write(table: Words, first: int, entries: Stack) -> None:
    floats = table.view(np.float32)
    for word, entry in enumerate(entries, first):
        floats[..., word] = entry


def _read(table: Words, place: Place) -> Stack:
    return stacked.from_array(table.view(np.float32)[:, :, place.words])


@lru_cache(maxsize=256)
def _position_matrices(program: Program) -> dict[str, Place]:
    """The user's 4×4 matrices that the clip position depends on."""
    matrices = {
        name: place
        for name, place in places(program).items()
        if place.is_matrix and place.words.shape == (4, 4)
    }
    if program.geometry:  # the position comes from stages that have already run
        return matrices
    vertex = program.vertex
    position = ir.Shader(vertex.body, {each: vertex.outputs[each] for each in ir.POSITION})
    reads = ir.walk(remove_dead_code(position).body)
    indices = [each.index for each in reads if isinstance(each, ir.ReadUniform)]
    words = {index.bits for index in indices if isinstance(index, ir.Const)}
    # An index that is computed may reach any element of an array.
    is_indexed = not all(isinstance(index, ir.Const) for index in indices)
    return {
        name: place
        for name, place in matrices.items()
        if not words.isdisjoint(place.words.flat) or (is_indexed and name.endswith("]"))
    }
