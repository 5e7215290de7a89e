"""The evaluators' polynomial maps."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from glsim.errors import ArgumentError, InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import INT_MAX, check_range, choose, constant
from glsim.gl.entry import entry, in_place_of
from glsim.gl.memory import Data, as_array, as_numbers
from glsim.gl.tables import (
    add_capability,
    add_constants,
    add_field_attributes,
    answer,
)
from glsim.state import vertex_arrays as locations
from glsim.state.immediate.evaluators import MAX_EVAL_ORDER, Axis, Map, Maps
from glsim.state.immediate.meshes import Drawing
from glsim.state.machine import State


class _Target(NamedTuple):
    location: int
    initial: tuple[float, ...]


# Where two that are enabled feed one location, the later wins.
_KINDS = {
    "VERTEX_3": _Target(locations.POSITION, (0.0, 0.0, 0.0)),
    "VERTEX_4": _Target(locations.POSITION, (0.0, 0.0, 0.0, 1.0)),
    "INDEX": _Target(locations.COLOR_INDEX, (1.0,)),
    "COLOR_4": _Target(locations.COLOR, (1.0, 1.0, 1.0, 1.0)),
    "NORMAL": _Target(locations.NORMAL, (0.0, 0.0, 1.0)),
    **{
        f"TEXTURE_COORD_{size}": _Target(locations.TEXTURE_COORDINATE, (0.0, 0.0, 0.0, 1.0)[:size])
        for size in (1, 2, 3, 4)
    },
}
_TARGETS = {
    dimensions: {constant(f"MAP{dimensions}_{name}"): kind for name, kind in _KINDS.items()}
    for dimensions in (1, 2)
}


def _map(state: State, target: int, kind: _Target) -> Map:
    return state.immediate.evaluators.maps.get(target) or Map(len(kind.initial), kind.initial)


def enabled_maps(state: State, dimensions: int) -> Maps | None:
    """None if no map gives vertices."""
    enabled = state.immediate.evaluators.enabled
    maps = {
        kind.location: _map(state, target, kind)
        for target, kind in _TARGETS[dimensions].items()
        if target in enabled
    }
    auto_normal = dimensions == 2 and c.GL_AUTO_NORMAL in enabled
    if auto_normal:
        maps.pop(locations.NORMAL, None)
    return Maps(tuple(maps.items()), auto_normal) if locations.POSITION in maps else None


def _axis(name: str, prefix: str, size: int, arguments: Sequence[Any]) -> Axis:
    start, end, stride, order = arguments
    if start == end:
        raise InvalidValue(f"`{name}1` and `{name}2` are both {start}, so the domain is empty.")
    check_range(order, 1, MAX_EVAL_ORDER, f"{prefix}order")
    check_range(stride, size, INT_MAX, f"{prefix}stride")
    return Axis(order, start, end)


def _store(state: State, target: int, item: Map) -> None:
    if state.textures.active:
        raise InvalidOperation("maps belong to GL_TEXTURE0, but another texture unit is active.")
    state.immediate.evaluators.maps[target] = item


class _MapSetter:
    def __init__(self, dtype: str) -> None:
        self.dtype = dtype

    def take(self, state: State, target: int, *arguments: Any) -> Drawing:
        """Reads the points, and returns what stores them."""
        *numbers, points = arguments
        size = len(choose(_TARGETS[len(numbers) // 4], target, "target").initial)
        along_u, along_v = numbers[:4], numbers[4:] or (0.0, 1.0, size, 1)
        u = _axis("u", "u" if numbers[4:] else "", size, along_u)
        v = _axis("v", "v", size, along_v)
        places = np.add.outer(np.arange(u.n) * along_u[2], np.arange(v.n) * along_v[2])
        places = np.add.outer(places, np.arange(size)).reshape(-1)
        values = as_numbers(points, "points", int(places[-1]) + 1, self.dtype)[places]
        return partial(_store, target=target, item=Map(size, tuple(values.tolist()), u, v))

    def map_1(
        self, state: State, target: int, u1: float, u2: float, stride: int, order: int, points: Data
    ) -> None:
        """`stride` and `order` may be left out, for points shaped (order, components)."""
        self.take(state, target, u1, u2, stride, order, points)(state)

    def map_2(
        self,
        state: State,
        target: int,
        u1: float,
        u2: float,
        ustride: int,
        uorder: int,
        v1: float,
        v2: float,
        vstride: int,
        vorder: int,
        points: Data,
    ) -> None:
        """Strides and orders may be left out, for points shaped (uorder, vorder, components)."""
        self.take(state, target, u1, u2, ustride, uorder, v1, v2, vstride, vorder, points)(state)


def _map_entry(dimensions: int, suffix: str) -> Callable[..., None]:
    """Takes C's arguments, or PyOpenGL's, where the points' shape gives the strides and orders."""
    setter = _MapSetter(suffix)
    decorate = entry(f"glMap{dimensions}{suffix}", listable=True, record=setter.take)
    function: Callable[..., None] = decorate(setter.map_1 if dimensions == 1 else setter.map_2)

    @in_place_of(function)
    def call(*arguments: Any, **keywords: Any) -> None:
        if len(arguments) != 2 + 2 * dimensions or keywords:
            return function(*arguments, **keywords)
        target, u1, u2, *v_range, points = arguments
        points = as_array(points, "points", suffix)
        if points.ndim != dimensions + 1:
            raise ArgumentError(f"`points` has {points.ndim} axes, but needs {dimensions + 1}.")
        along_v = (*v_range, *points.shape[:0:-1]) if v_range else ()
        stride = points.size // (len(points) or 1)
        return function(target, u1, u2, stride, len(points), *along_v, points)

    return call


glMap1f = _map_entry(1, "f")
glMap1d = _map_entry(1, "d")
glMap2f = _map_entry(2, "f")
glMap2d = _map_entry(2, "d")


class _MapGetter:
    def __init__(self, dtype: type) -> None:
        self.dtype = dtype

    def get(self, state: State, target: int, query: int, v: Data = None) -> Any:
        item = _map(state, target, choose(_TARGETS[1] | _TARGETS[2], target, "target"))
        axes = (item.u,) if target in _TARGETS[1] else (item.u, item.v)
        values = {
            c.GL_COEFF: item.points,
            c.GL_ORDER: [axis.n for axis in axes],
            c.GL_DOMAIN: [end for axis in axes for end in axis[1:]],
        }
        return answer(choose(values, query, "query"), self.dtype, v)


glGetMapiv = entry("glGetMapiv")(_MapGetter(np.int32).get)
glGetMapfv = entry("glGetMapfv")(_MapGetter(np.float32).get)
glGetMapdv = entry("glGetMapdv")(_MapGetter(np.float64).get)


def _add_switch(cap: int) -> None:
    def set(state: State, on: bool) -> None:
        evaluators = state.immediate.evaluators
        evaluators.enabled = evaluators.enabled | {cap} if on else evaluators.enabled - {cap}

    add_capability(cap, lambda state: cap in state.immediate.evaluators.enabled, set)


for _cap in (*_TARGETS[1], *_TARGETS[2], c.GL_AUTO_NORMAL):
    _add_switch(_cap)
add_constants({c.GL_MAX_EVAL_ORDER: MAX_EVAL_ORDER})
add_field_attributes(c.GL_EVAL_BIT, "immediate.evaluators.enabled")
