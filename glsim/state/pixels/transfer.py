"""Pixel transfer: the scale, bias, shift and maps that pixels pass through on every path."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from glsim.pipeline import formats
from glsim.pipeline.formats import Numbers
from glsim.pipeline.packing import PixelFormat

# A shift of this much already leaves none of a binary32 value's bits among an index's 32.
_LONGEST_SHIFT = 256
_DEPTH_AND_STENCIL = (PixelFormat.DEPTH_COMPONENT, PixelFormat.STENCIL_INDEX)


class PixelMap(Enum):
    PIXEL_MAP_I_TO_I = auto()
    PIXEL_MAP_S_TO_S = auto()
    PIXEL_MAP_I_TO_R = auto()
    PIXEL_MAP_I_TO_G = auto()
    PIXEL_MAP_I_TO_B = auto()
    PIXEL_MAP_I_TO_A = auto()
    PIXEL_MAP_R_TO_R = auto()
    PIXEL_MAP_G_TO_G = auto()
    PIXEL_MAP_B_TO_B = auto()
    PIXEL_MAP_A_TO_A = auto()

    @property
    def takes_indices(self) -> bool:
        return self not in _COLOR_TO_COLOR

    @property
    def gives_indices(self) -> bool:
        return self not in _COLOR_TO_COLOR + _INDEX_TO_COLOR


_INDEX_TO_COLOR = tuple(PixelMap[f"PIXEL_MAP_I_TO_{channel}"] for channel in "RGBA")
_COLOR_TO_COLOR = tuple(PixelMap[f"PIXEL_MAP_{channel}_TO_{channel}"] for channel in "RGBA")
_INITIAL_MAPS = dict.fromkeys(PixelMap, np.zeros(1))


@dataclass(frozen=True, eq=False)
class Transfer:
    """Every field but the last is named for its parameter of glPixelTransfer."""

    map_color: bool = False
    map_stencil: bool = False
    index_shift: int = 0
    index_offset: int = 0
    red_scale: float = 1.0
    green_scale: float = 1.0
    blue_scale: float = 1.0
    alpha_scale: float = 1.0
    depth_scale: float = 1.0
    red_bias: float = 0.0
    green_bias: float = 0.0
    blue_bias: float = 0.0
    alpha_bias: float = 0.0
    depth_bias: float = 0.0
    maps: Mapping[PixelMap, Numbers] = field(default_factory=lambda: _INITIAL_MAPS)

    @cached_property
    def scale(self) -> tuple[float, ...]:
        return (self.red_scale, self.green_scale, self.blue_scale, self.alpha_scale)

    @cached_property
    def bias(self) -> tuple[float, ...]:
        return (self.red_bias, self.green_bias, self.blue_bias, self.alpha_bias)

    def changes(self, format: PixelFormat) -> bool:
        """Where it does not, pixels can be moved without becoming numbers."""
        match format:
            case PixelFormat.COLOR_INDEX:
                return True
            case PixelFormat.STENCIL_INDEX:
                return bool(self.map_stencil or self.index_shift or self.index_offset)
            case PixelFormat.DEPTH_COMPONENT:
                return (self.depth_scale, self.depth_bias) != (1, 0)
            case PixelFormat.DEPTH_STENCIL:
                return any(map(self.changes, _DEPTH_AND_STENCIL))
        has_effect = self.map_color or self.scale != (1, 1, 1, 1) or any(self.bias)
        return has_effect and not format.is_integer


def apply_transfer(transfer: Transfer, values: Numbers, format: PixelFormat) -> Numbers:
    """Takes values as `packing.decode` gives them. Colour indices become RGBA.

    Colours are left unclamped, for a float texture's sake.
    """
    maps = transfer.maps
    match format:
        case PixelFormat.COLOR_INDEX:
            indices = _shifted(transfer, values)
            return np.concatenate([_by_index(maps[each], indices) for each in _INDEX_TO_COLOR], -1)
        case PixelFormat.STENCIL_INDEX:
            indices = _shifted(transfer, values)
            if transfer.map_stencil:
                return _by_index(maps[PixelMap.PIXEL_MAP_S_TO_S], indices)
            return indices.astype(np.float64)
        case PixelFormat.DEPTH_COMPONENT:
            return formats.clamp(_scaled(values, (transfer.depth_scale,), (transfer.depth_bias,)))
        case PixelFormat.DEPTH_STENCIL:
            parts = zip(np.split(values, 2, axis=-1), _DEPTH_AND_STENCIL, strict=True)
            return np.concatenate([apply_transfer(transfer, *part) for part in parts], axis=-1)
        case _ if format.is_integer:
            return values
    values = _scaled(values, transfer.scale, transfer.bias)
    if not transfer.map_color:
        return values
    channels = [_by_color(maps[each], values[..., i]) for i, each in enumerate(_COLOR_TO_COLOR)]
    return np.stack(channels, axis=-1)


def _scaled(values: Numbers, scale: tuple[float, ...], bias: tuple[float, ...]) -> Numbers:
    with np.errstate(invalid="ignore"):
        return values * scale + bias


def _shifted(transfer: Transfer, values: Numbers) -> NDArray[np.int64]:
    """A float index keeps its fraction through the shift. Each step is exact."""
    shift = max(-_LONGEST_SHIFT, min(transfer.index_shift, _LONGEST_SHIFT))
    whole = np.floor(np.ldexp(np.where(np.isfinite(values), values, 0.0), shift))
    indices: NDArray[np.int64] = np.mod(whole, 2.0**32).astype(np.int64)
    return indices + transfer.index_offset


def _by_index(table: Numbers, indices: NDArray[np.int64]) -> Numbers:
    return table[indices & (len(table) - 1)]


def _by_color(table: Numbers, values: Numbers) -> Numbers:
    return table[formats.to_fixed(values, len(table) - 1).astype(np.int64)]
