"""Cameras and poses for draws that take their matrices from fixed function's stacks.

A recorded modelview matrix M becomes view × model × M. What the scene itself placed in eye space,
such as a light, follows the view too. The built-in uniforms are then derived as
`glsim.state.fixed.uniforms` derives them, for all views at once.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, Self

import numpy as np

from glsim.glsl.limits import MAX_LIGHTS
from glsim.glsl.program import Program
from glsim.matrices import Matrix, transform, transpose
from glsim.scene.stacked import Stack, inverse_or_identity, length_or_one, normalized, product
from glsim.state.fixed.group import FixedFunction
from glsim.state.fixed.lighting import Light
from glsim.state.fixed.texturing import TexGen
from glsim.state.fixed.transform import Vector4


class EyeSpace(NamedTuple):
    """The state that a camera or a pose changes."""

    modelview: Matrix
    projection: Matrix
    lights: tuple[Light, ...]
    clip_planes: tuple[Vector4, ...]
    texgens: tuple[tuple[TexGen, ...], ...]

    @classmethod
    def of(cls, fixed: FixedFunction) -> Self:
        return cls._make(getattr(fixed, name) for name in cls._fields)

    @property
    def surroundings(self) -> object:
        """Equal for draws that differ in nothing but the modelview matrix."""
        return self.projection, *map(id, self[2:])


class Moved:
    """The eye spaces of some draws with equal surroundings. Arrays broadcast to (draws, views)."""

    def __init__(self, spaces: Sequence[EyeSpace], start: EyeSpace, given: Mapping[str, Stack]):
        self._spaces, self._given = spaces, given
        self._now, self._start = spaces[0], start
        self.projection = given.get("projection", self._now.projection)

    @cached_property
    def modelview(self) -> Stack:
        recorded = tuple(np.array([space.modelview for space in self._spaces]).T[..., None])
        view, model = self._given.get("view"), self._given.get("model")
        outer = product(view, model) if view and model else view or model
        return product(outer, recorded) if outer else recorded

    @cached_property
    def both(self) -> Stack:
        return product(self.projection, self.modelview)

    @cached_property
    def linear_inverse(self) -> Stack:
        m = self.modelview
        return inverse_or_identity((*m[0:3], 0.0, *m[4:7], 0.0, *m[8:11], *[0.0] * 4, 1.0))

    def light_position(self, index: int) -> Stack:
        position = self._now.lights[index].position
        if self._follows_view(position, self._start.lights[index].position):
            return transform(self._given["view"], position)
        return position

    def half_vector(self, index: int) -> Stack:
        x, y, z = normalized(self.light_position(index))
        return *normalized((x, y, z + 1.0)), 1.0

    def spot_direction(self, index: int) -> Stack:
        direction = self._now.lights[index].spot_direction
        if self._follows_view(direction, self._start.lights[index].spot_direction):
            return transform(self._given["view"], (*direction, 0.0))[:3]
        return direction

    def clip_planes(self) -> Stack:
        return self._planes(self._now.clip_planes, self._start.clip_planes)

    def projected_clip_planes(self) -> Stack:
        planes, m = self.clip_planes(), transpose(inverse_or_identity(self.projection))
        return tuple(
            x for at in range(0, len(planes), 4) for x in transform(m, planes[at : at + 4])
        )

    def eye_planes(self, coordinate: int) -> Stack:
        now, start = (
            [unit[coordinate].eye_plane for unit in space.texgens]
            for space in (self._now, self._start)
        )
        return self._planes(now, start)

    def _planes(self, now: Sequence[Vector4], start: Sequence[Vector4]) -> Stack:
        entries: list[Any] = []
        for plane, before in zip(now, start, strict=True):
            follows = self._follows_view(plane, before)
            entries += transform(self._view_of_planes, plane) if follows else plane
        return tuple(entries)

    @cached_property
    def _view_of_planes(self) -> Stack:
        return transpose(inverse_or_identity(self._given["view"]))

    def _follows_view(self, value: object, at_start: object) -> bool:
        # Setting one of these makes a new object, even with the value that it had.
        return "view" in self._given and value is not at_start


class Derived(NamedTuple):
    keys: frozenset[str]  # that it depends on
    words: Callable[[Moved], Stack]


_VIEW, _PROJECTION = frozenset(["view"]), frozenset(["projection"])
_MODELVIEW = frozenset(["view", "model"])


def _forms(name: str, keys: frozenset[str], m: Callable[[Moved], Stack]) -> dict[str, Derived]:
    return {
        f"gl_{name}Matrix": Derived(keys, m),
        f"gl_{name}MatrixTranspose": Derived(keys, lambda moved: transpose(m(moved))),
        f"gl_{name}MatrixInverse": Derived(keys, lambda moved: inverse_or_identity(m(moved))),
        f"gl_{name}MatrixInverseTranspose": Derived(
            keys, lambda moved: transpose(inverse_or_identity(m(moved)))
        ),
    }


def _normal_matrix(moved: Moved) -> Stack:
    inverse = moved.linear_inverse
    return *inverse[0:12:4], *inverse[1:12:4], *inverse[2:12:4]


def _normal_scale(moved: Moved) -> Stack:
    return (1.0 / length_or_one(moved.linear_inverse[2:12:4]),)


_LIGHT_MEMBERS = {
    "position": Moved.light_position,
    "halfVector": Moved.half_vector,
    "spotDirection": Moved.spot_direction,
}

DERIVED: dict[str, Derived] = {
    **_forms("ModelView", _MODELVIEW, lambda moved: moved.modelview),
    **_forms("Projection", _PROJECTION, lambda moved: moved.projection),
    **_forms("ModelViewProjection", _MODELVIEW | _PROJECTION, lambda moved: moved.both),
    "gl_NormalMatrix": Derived(_MODELVIEW, _normal_matrix),
    "gl_NormalScale": Derived(_MODELVIEW, _normal_scale),
    "gl_ClipPlane": Derived(_VIEW, Moved.clip_planes),
    "__projected_clip_planes": Derived(_VIEW | _PROJECTION, Moved.projected_clip_planes),
    **{
        f"gl_EyePlane{letter}": Derived(_VIEW, partial(Moved.eye_planes, coordinate=coordinate))
        for coordinate, letter in enumerate("STRQ")
    },
    **{
        f"gl_LightSource[{index}].{member}": Derived(_VIEW, partial(words, index=index))
        for index in range(MAX_LIGHTS)
        for member, words in _LIGHT_MEMBERS.items()
    },
}


@lru_cache(maxsize=256)
def stack_keys(program: Program) -> frozenset[str]:
    """Those of "view", "model" and "projection" that reach a program through the stacks."""
    read = [DERIVED[each.name].keys for each in program.uniforms if each.name in DERIVED]
    return frozenset().union(*read)


def projects_by_stack(program: Program) -> bool:
    names = {uniform.name for uniform in program.uniforms}
    return not names.isdisjoint(["gl_ProjectionMatrix", "gl_ModelViewProjectionMatrix"])
