"""Turns lines into parallelograms, and counts their stipple steps."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.pipeline.commands import Draw
from glsim.pipeline.limits import MAX_POINT_SIZE
from glsim.reference import clip
from glsim.reference.arrays import run_starts
from glsim.reference.coverage import is_multisampling
from glsim.reference.floats import Float, limit, select, stack
from glsim.reference.pieces import Parents, Pieces, from_quadrilaterals
from glsim.reference.projection import Projected, project

# The four vertices are a − L, b − L, b + L and a + L.
_ENDS = [0, 1, 1, 0]
_SIDES = np.array([[-1], [-1], [1], [1]])


class _Band(NamedTuple):
    ends: Array  # (x or y, a or b, lines)
    left: Array  # (x or y, lines)
    s: Float  # (a or b, lines)
    t: Float  # on the left
    steps: Array  # of the stipple
    drawn: Array


@dataclass
class Stipple:
    """The stipple counter of a strip or a loop, which runs on from one chunk to the next."""

    period: int
    instance: int = 0
    steps: int = 0

    def advance(self, instance: Array, steps: Array) -> Array:
        """For each segment, the steps of the earlier ones in its instance, modulo the period."""
        instance, steps = np.append(self.instance, instance), np.append(self.steps, steps)
        before: Array = np.cumsum(steps) - steps
        before -= before[run_starts(instance)]
        self.instance, self.steps = instance[-1], before[-1] + steps[-1]
        return before[1:] % self.period


def parallelograms(
    parents: Parents, ends: Float, draw: Draw, stipple: tuple[Stipple, Array] | None = None
) -> Pieces:
    """`ends` is in clip space. `stipple` is a strip's counter, and the instance of each line."""
    ends, left = clip.lines(ends, draw)
    projected = project(ends, draw)
    left &= (projected.x[0] != projected.x[1]) | (projected.y[0] != projected.y[1])
    projected = projected.where(left)

    width = limit(Float.of(draw.dynamic.line_width), 1, MAX_POINT_SIZE)
    if is_multisampling(draw):
        band = _smooth(projected, half=width * 0.5)
    elif draw.pipeline.raster.smooth_lines:
        band = _smooth(projected, half=width * 0.5 + 0.5)
    else:
        band = _aliased(projected, width)
    s = band.s
    if stipple is not None:
        counter, instance = stipple
        s = s + Float.of(counter.advance(instance[left], band.steps * band.drawn))

    x, y = band.ends[:, _ENDS] + _SIDES * band.left[:, None]
    t = select(np.broadcast_to(_SIDES > 0, x.shape), band.t, -band.t)
    outlines = replace(projected.map(lambda array: array[_ENDS]), x=x, y=y, s=s[_ENDS], t=t)
    return from_quadrilaterals(parents.where(left).where(band.drawn), outlines.where(band.drawn))


def _aliased(line: Projected, width: Float) -> _Band:
    x_major = np.abs(line.x[1] - line.x[0]) >= np.abs(line.y[1] - line.y[0])
    u, v = np.where(x_major, [line.x, line.y], [line.y, line.x])
    direction = np.sign(u[1] - u[0])
    slope = Float.of(v[1] - v[0]) / Float.of(u[1] - u[0])

    in_diamond = np.abs((u & 255) - 128) + np.abs((v & 255) - 128) < 128
    slide = np.where(in_diamond, 128 - (u & 255), 0) + (direction < 0)
    u, v = u + slide, v + (Float.of(slide) * slope).round()

    pixel = (u + 127) >> 8
    first_centre = 256 * (pixel[0] - (direction < 0)) + 128
    reach = 128 * width.round() * direction
    return _Band(
        ends=np.where(x_major, [u, v], [v, u]),
        left=np.array([np.where(x_major, 0, -reach), np.where(x_major, reach, 0)]),
        s=Float.of(direction * (u - first_centre) + 128) / 256,
        t=Float.of(width.round()) * 0.5,
        steps=np.abs(pixel[1] - pixel[0]),
        drawn=direction * (u[1] - u[0]) > 0,
    )


def _smooth(line: Projected, half: Float) -> _Band:
    dx, dy = Float.of(line.x[1] - line.x[0]), Float.of(line.y[1] - line.y[0])
    length = (dx * dx + dy * dy).sqrt()
    k = half * 256 / length
    return _Band(
        ends=np.array([line.x, line.y]),
        left=np.array([(-dy * k).round(), (dx * k).round()]),
        s=stack([Float(np.zeros_like(length.array)), length / 256]),
        t=half,
        steps=(length / 256).round(),
        drawn=np.ones(length.array.shape, np.bool_),
    )
