"""Takes vertices from clip space to the window, where a pixel is 256 units wide."""

from dataclasses import dataclass

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.pipeline.commands import Draw
from glsim.reference import clip
from glsim.reference.arrays import Table
from glsim.reference.floats import Float, limit

FARTHEST = 2**23


@dataclass(frozen=True)
class Projected(Table):
    """Vertices in the window. Each field is shaped (corners, primitives)."""

    x: Array
    y: Array
    z: Float
    q: Float
    w1: Float
    w2: Float
    s: Float
    t: Float


def project(vertices: Float, draw: Draw) -> Projected:
    viewport, raster = draw.dynamic.viewport, draw.pipeline.raster
    q = 1 / limit(vertices[clip.W], 2.0**-100, 2.0**126)

    def snapped(coordinate: Float, origin: int, size: int) -> Array:
        pixels = coordinate * q * (size / 2) + (origin + size / 2)
        return limit(pixels * 256, -FARTHEST, FARTHEST).round()

    near, far = map(Float.of, draw.dynamic.depth_range)
    if raster.depth_zero_to_one:
        z = vertices[clip.Z] * q * (far - near) + near
    else:
        z = vertices[clip.Z] * q * ((far - near) * 0.5) + (far + near) * 0.5
    zeros = Float(np.zeros_like(q.array))
    return Projected(
        x=snapped(vertices[clip.X], viewport.x, viewport.width),
        y=snapped(vertices[clip.Y] * (-1 if raster.flip_y else 1), viewport.y, viewport.height),
        z=z,
        q=q,
        w1=vertices[clip.W1],
        w2=vertices[clip.W2],
        s=zeros,
        t=zeros,
    )
