"""A model as plain data: parts, each a geometry with a material and a place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from glsim.errors import Error
from glsim.matrices import IDENTITY, Matrix, Vector, multiply
from glsim.scene.vectors import Floats, Integers, transform_points

type Pixels = NDArray[np.uint8]
# The SHA-256 of each file that a model asks for, by name. None stands for one that is not there.
type Sources = dict[str, str | None]


class ModelError(Error):
    """A model file is missing or damaged, or holds nothing that glsim can draw."""


class Alpha(Enum):
    """What a material's alpha means. The values are glTF's."""

    OPAQUE = "OPAQUE"
    MASK = "MASK"
    BLEND = "BLEND"


class Wrap(Enum):
    """The values are OpenGL's, which glTF shares."""

    REPEAT = 0x2901
    CLAMP_TO_EDGE = 0x812F
    MIRRORED_REPEAT = 0x8370


@dataclass(frozen=True, eq=False)
class Geometry:
    """Indexed triangles, lines or points. The other arrays have one row for each vertex."""

    indices: Integers  # a row of three, two or one for each primitive
    positions: Floats
    normals: Floats
    tex_coords: Floats | None = None  # with t = 0 at the bottom of the image
    colors: Floats | None = None  # sRGB and alpha, from 0 to 1

    @property
    def is_surface(self) -> bool:
        return bool(self.indices.shape[1] == 3)

    @property
    def triangles(self) -> Integers:
        return self.indices if self.is_surface else np.empty((0, 3), np.int64)

    @cached_property
    def center(self) -> Vector:
        """Of the bounding box."""
        x, y, z = ((self.positions.min(axis=0) + self.positions.max(axis=0)) / 2).tolist()
        return x, y, z


@dataclass(frozen=True, eq=False)
class Texture:
    pixels: Pixels  # (height, width, 4), top row first
    wrap: tuple[Wrap, Wrap] = (Wrap.REPEAT, Wrap.REPEAT)


@dataclass(frozen=True)
class Material:
    color: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)  # sRGB and alpha
    texture: Texture | None = None
    alpha: Alpha = Alpha.OPAQUE
    alpha_cutoff: float = 0.5
    double_sided: bool = True


@dataclass(frozen=True, order=True)
class Node:
    """An object, as the file's author saw it. Names need not be unique."""

    number: int = 0
    name: str = ""


@dataclass(frozen=True)
class Part:
    """Several parts may share a geometry, which is then stored once."""

    geometry: Geometry
    material: Material
    transform: Matrix = IDENTITY
    node: Node = field(default_factory=Node)


@dataclass(frozen=True)
class Model:
    parts: tuple[Part, ...]
    warnings: tuple[str, ...] = ()  # a sentence for each thing in the file that is not drawn
    from_file: Matrix = IDENTITY  # the turn that made y point up, which the parts' transforms hold
    sources: Sources = field(default_factory=dict, compare=False)

    @property
    def nodes(self) -> list[Node]:
        return sorted({part.node for part in self.parts})

    @property
    def triangle_count(self) -> int:
        return sum(len(part.geometry.triangles) for part in self.parts)

    def points(self, view: Matrix) -> Iterator[Floats]:
        """The vertices as `view` sees them, a part at a time."""
        for part in self.parts:
            yield transform_points(multiply(view, part.transform), part.geometry.positions)
