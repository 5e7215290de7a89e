"""Checks the arrays that a caller gives, and finds the uniform words that each one sets."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glsim.errors import Unsupported
from glsim.glsl.ir import Kind
from glsim.glsl.program import Numeric, Program
from glsim.pipeline.storage import Words
from glsim.scene.views.recording import Recording
from glsim.scene.views.stacks import stack_keys
from glsim.state.executable import RESERVED_PREFIXES

type Key = str | tuple[str, int]

_TYPES: dict[Kind, Any] = {Kind.FLOAT: np.float32, Kind.INT: np.int32, Kind.UINT: np.uint32}


class Place(NamedTuple):
    """`words` has the uniform's shape, and holds the index of each of its numbers."""

    kind: Kind
    words: NDArray[np.intp]
    is_matrix: bool


@lru_cache(maxsize=256)
def places(program: Program) -> dict[str, Place]:
    """The user's numeric uniforms by name, and each element of an array by its own."""
    found: dict[str, Place] = {}

    def add(name: str, type: Numeric, length: int | None, first: int, *steps: int) -> None:
        element, row, column = np.ix_(range(length or 1), range(type.rows), range(type.columns))
        words = first + element * steps[0] + row * steps[1] + column * steps[2]
        words = words.reshape(-1, *(side for side in (type.rows, type.columns) if side > 1))
        items = [Place(type.kind, words[i, ...], type.columns > 1) for i in range(length or 1)]
        found[name] = Place(type.kind, words, False) if length else items[0]
        found.update({f"{name}[{i}]": items[i] for i in range(length or 0)})

    for each in program.uniforms:
        if isinstance(each.type, Numeric) and not each.name.startswith(RESERVED_PREFIXES):
            rows, columns = each.type.rows, each.type.columns
            add(each.name, each.type, each.length, each.offset, rows * columns, 1, rows)
    for block in program.blocks:
        for member in block.members if block.stages else ():
            pitch, first = member.matrix_stride // 4, block.offset + member.offset // 4
            steps = (pitch, 1) if member.row_major and pitch else (1, pitch)
            add(member.name, member.type, member.length, first, member.array_stride // 4, *steps)
    return found


class Value(NamedTuple):
    array: NDArray[Any]
    varies: bool  # whether its first axis is the views'

    def of(self, views: range) -> NDArray[Any]:
        return self.array[views.start : views.stop] if self.varies else self.array


def to_words(array: NDArray[Any], kind: Kind) -> Words:
    if kind is Kind.BOOL:
        return np.asarray(array != 0, np.uint32)
    return array.astype(_TYPES[kind]).view(np.uint32)


class Bound(NamedTuple):
    """What the draws with one program and one label take, in the order of writing."""

    uniforms: list[tuple[Place, Value]]
    stacks: dict[str, Value]


class Values:
    """The arrays stay the caller's, and are converted a chunk at a time."""

    def __init__(
        self,
        recording: Recording,
        given: Mapping[Key, ArrayLike],
        depth_projection: ArrayLike | None,
    ) -> None:
        self._arrays = {_checked_key(key): _numbers(repr(key), v) for key, v in given.items()}
        self._names = {key if isinstance(key, str) else key[0] for key in self._arrays}
        self._counts: dict[str, int] = {}  # by the name of each value that varies
        self._used: set[Key] = set()
        self.depth_projection = None
        if depth_projection is not None:
            name = "`depth_projection`"
            self.depth_projection = self._fit(name, _numbers(name, depth_projection), (4, 4))
        for program, label, origin, what in recording.made_once:
            for _, key in self._keys(program, label):
                raise Unsupported(
                    f"{key!r} would change {origin}, which {what} once for all views. Give the key "
                    "a label that this draw lacks."
                )
        kinds = dict.fromkeys((each.draw.pipeline.program, each.label) for each in recording.draws)
        self.bound = {kind: self._bind(*kind) for kind in kinds}
        for key in self._arrays:
            if key not in self._used:
                raise ValueError(_explain_unused(key, kinds))
        self.count = next(iter(self._counts.values()), 1)

    def _keys(self, program: Program, label: int) -> list[tuple[str, Key]]:
        """Those that reach a draw. A label's come last, and an element's after its array's."""
        known = places(program).keys() | stack_keys(program)
        names = sorted(self._names & known)
        keys: list[tuple[str, Key]] = [(name, name) for name in names]
        keys += [(name, (name, label)) for name in names]
        return [(name, key) for name, key in keys if key in self._arrays]

    def _bind(self, program: Program, label: int) -> Bound:
        bound = Bound([], {})
        for name, key in self._keys(program, label):
            self._used.add(key)
            array, place = self._arrays[key], places(program).get(name)
            if place:
                _check_kind(repr(key), array, place.kind)
                value = self._fit(repr(key), array, place.words.shape, place.is_matrix)
                bound.uniforms.append((place, value))
            else:
                bound.stacks[name] = self._fit(repr(key), array, (4, 4))
        return bound

    def _fit(
        self, name: str, array: NDArray[Any], shape: tuple[int, ...], is_matrix: bool = True
    ) -> Value:
        if is_matrix and array.ndim in (1, 2) and array.shape[-1] == shape[0] * shape[1]:
            array = array.reshape(*array.shape[:-1], *shape[::-1]).mT  # from OpenGL's order
        if array.shape == shape:
            return Value(array, False)
        if array.ndim == 0 or array.shape[1:] != shape:
            many = ", ".join(["N", *map(str, shape)])
            raise ValueError(
                f"{name} has the shape {array.shape}, but must be {shape} or ({many})."
            )
        first, count = next(iter(self._counts.items()), (name, len(array)))
        if count != len(array):
            raise ValueError(f"{name} has {len(array)} views, but {first} has {count}.")
        self._counts[name] = count
        return Value(array, True)


def _checked_key(key: object) -> Key:
    match key:
        case str():
            return key
        case (str(name), Integral() as label):
            return name, int(label)
    raise TypeError(f"The key {key!r} is neither a uniform's name nor a (name, label) pair.")


def _numbers(name: str, value: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} is not an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} is a {type(value).__name__}, and not an array of real numbers.")
    return array


def _check_kind(name: str, array: NDArray[Any], kind: Kind) -> None:
    if kind not in (Kind.INT, Kind.UINT) or not array.size:
        return
    if array.dtype.kind == "f":
        raise TypeError(f"{name} holds floats, but the uniform is of type {kind.value}.")
    limits = np.iinfo(_TYPES[kind])
    if int(array.min()) < limits.min or int(array.max()) > limits.max:
        raise ValueError(f"{name} has a number outside {limits.min}..{limits.max}.")


def _explain_unused(key: Key, kinds: Iterable[tuple[Program, int]]) -> str:
    name, label = (key, None) if isinstance(key, str) else key
    programs = {program for program, its_label in kinds if label in (None, its_label)}
    if label is not None and not programs:
        labels = ", ".join(map(str, sorted({label for _, label in kinds}))) or "none"
        return f"{key!r} names a label that no draw of the scene has. It has: {labels}."
    draws = "draw of the scene" if label is None else f"draw with label {label}"
    for program in programs:
        if any(u.name == name and not isinstance(u.type, Numeric) for u in program.uniforms):
            return f"{key!r} is a sampler. For a texture that varies, index an array texture."
    known = {each for program in programs for each in (*places(program), *stack_keys(program))}
    listed = ", ".join(sorted(each for each in known if not each.endswith("]"))) or "none"
    return f"{key!r} is not an active uniform of any {draws}. The names are: {listed}."
