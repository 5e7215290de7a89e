"""What selection and feedback collect in place of pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_NAME_STACK_DEPTH = 64

type Floats = NDArray[np.float64]

# The columns of a vertex in `Records`: x, y and z in the window, and w in clip coordinates.
WINDOW, COLOR, TEXTURE = range(4), range(4, 8), range(8, 12)
POINT_TOKEN, LINE_TOKEN, POLYGON_TOKEN, LINE_RESET_TOKEN = 0x0701, 0x0702, 0x0703, 0x0707


class Records(NamedTuple):
    """The points, lines and polygons that are left after clipping and culling."""

    tokens: NDArray[np.int64]
    counts: NDArray[np.int64]  # of vertices
    vertices: Floats


@dataclass(slots=True, eq=False)
class _Output:
    """Values for the client's buffer, which gets them when the render mode changes."""

    buffer: Any = None
    size: int = 0
    values: list[float] = field(default_factory=list)
    overflowed: bool = False

    def write(self, values: Sequence[float]) -> None:
        room = self.size - len(self.values)
        self.overflowed |= len(values) > room
        self.values += values[:room]


@dataclass(slots=True, eq=False)
class Selection(_Output):
    names: list[int] = field(default_factory=list)
    hits: int = 0
    depths: tuple[float, float] | None = None  # the range of what was hit under these names

    def add(self, records: Records) -> None:
        if len(records.vertices):
            self.add_hit(float(records.vertices[:, 2].min()))
            self.add_hit(float(records.vertices[:, 2].max()))

    def add_hit(self, z: float) -> None:
        near, far = self.depths or (z, z)
        self.depths = (min(near, z), max(far, z))

    def add_raster(self, token: int, *vertex: Sequence[float]) -> None:
        """A bitmap or a pixel rectangle is no hit: its raster position was."""

    def close_hit(self) -> None:
        """Comes before any change of the name stack."""
        if self.depths is not None:
            depths = [round(min(max(z, 0.0), 1.0) * (2**32 - 1)) for z in self.depths]
            self.write([len(self.names), *depths, *self.names])
            self.hits, self.depths = self.hits + 1, None


@dataclass(slots=True, eq=False)
class Feedback(_Output):
    type: int = 0x0600  # GL_2D
    columns: Sequence[int] = WINDOW[:2]

    def add(self, records: Records) -> None:
        tokens, counts, vertices = records
        is_polygon = tokens == POLYGON_TOKEN  # its count follows its token
        lengths = 1 + is_polygon + counts * len(self.columns)
        starts = np.cumsum(lengths) - lengths
        values = np.zeros(int(lengths.sum()))
        is_vertex = np.ones(len(values), np.bool_)
        for places, header in ((starts, tokens), (starts[is_polygon] + 1, counts[is_polygon])):
            values[places], is_vertex[places] = header, False
        values[is_vertex] = vertices[:, self.columns].reshape(-1)
        self.write(values[: self.size + 1].tolist())

    def add_hit(self, z: float) -> None:
        """A raster position gives no token: what is drawn at it does."""

    def add_raster(self, token: int, *vertex: Sequence[float]) -> None:
        """`vertex` is the window position, the colour and the texture coordinates."""
        values = [value for part in vertex for value in part]
        self.write([token, *[values[column] for column in self.columns]])
