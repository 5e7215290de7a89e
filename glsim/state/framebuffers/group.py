"""The state around framebuffers that no backend is given as it is."""

from dataclasses import dataclass
from typing import NamedTuple

from glsim.pipeline.limits import MAX_SAMPLES


@dataclass(slots=True)
class ClearValues:
    color: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    depth: float = 1.0
    stencil: int = 0
    accumulation: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    index: float = 0.0


class SampleMasks(NamedTuple):
    """Together these give `DynamicState.sample_mask`."""

    coverage_enabled: bool = False
    coverage: float = 1.0
    inverted: bool = False
    mask_enabled: bool = False
    mask: int = 0xFFFF_FFFF

    @property
    def kept(self) -> int:
        """The coverage keeps the first samples, as alpha to coverage does."""
        covered = (1 << round(self.coverage * MAX_SAMPLES)) - 1
        kept = (1 << MAX_SAMPLES) - 1
        if self.coverage_enabled:
            kept &= ~covered if self.inverted else covered
        return kept & self.mask if self.mask_enabled else kept
