"""What a scene gives back."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

from glsim.pipeline.backend import Backend
from glsim.pipeline.storage import Box, Image
from glsim.scene.views.recording import Plane


class Output(NamedTuple):
    """A pixel is one word."""

    plane: Plane
    dtype: np.dtype[Any]
    channels: tuple[int, ...] = ()


OUTPUTS = {
    "color": Output(Plane.COLOR, np.dtype(np.uint8), (4,)),
    "depth": Output(Plane.DEPTH, np.dtype(np.float32)),
    "segmentation": Output(Plane.SEGMENTATION, np.dtype(np.int32)),
}


class Views:
    """Pictures, top row first. They are numpy arrays or, with `to="cuda"`, `CudaArray`s."""

    def __init__(self, indices: range, arrays: Mapping[str, Any]) -> None:
        self.indices = indices  # of these views, among all that were asked for
        self._arrays = arrays

    @property
    def color(self) -> Any:
        """RGBA, as uint8, shaped (N, height, width, 4)."""
        return self._array("color")

    @property
    def depth(self) -> Any:
        """Along the camera's axis, as float32, shaped (N, height, width). The background is 0."""
        return self._array("depth")

    @property
    def segmentation(self) -> Any:
        """Labels, as int32, shaped (N, height, width). The background is 0."""
        return self._array("segmentation")

    def __len__(self) -> int:
        return len(self.indices)

    def __repr__(self) -> str:
        return f"<views {self.indices.start} to {self.indices.stop}: {', '.join(self._arrays)}>"

    def _array(self, name: str) -> Any:
        if name not in self._arrays:
            raise AttributeError(f"These views have no {name}: add {name!r} to `outputs`.")
        return self._arrays[name]


class Destination(Protocol):
    """Where results are kept."""

    def allocate(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any: ...

    def copy(self, image: Image, array: Any, first: int) -> None:
        """Copies the image's layers, each turned upside down, to `array[first:]`."""


class HostMemory:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def allocate(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
        return np.empty(shape, dtype)

    def copy(self, image: Image, array: Any, first: int) -> None:
        layers = array[first : first + image.depth].view(np.uint32).reshape(image.shape)
        layers[:] = self._backend.read(image, Box.whole(image))[:, ::-1]
