"""The parameters of textures, and sampler objects, which override some of them."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from glsim.pipeline.formats import BaseFormat
from glsim.pipeline.state import Compare
from glsim.pipeline.texture import Filter, Swizzle, Wrap


class MinFilter(Enum):
    """The filter within a level, and the one between levels."""

    NEAREST = Filter.NEAREST, None
    LINEAR = Filter.LINEAR, None
    NEAREST_MIPMAP_NEAREST = Filter.NEAREST, Filter.NEAREST
    LINEAR_MIPMAP_NEAREST = Filter.LINEAR, Filter.NEAREST
    NEAREST_MIPMAP_LINEAR = Filter.NEAREST, Filter.LINEAR
    LINEAR_MIPMAP_LINEAR = Filter.LINEAR, Filter.LINEAR


class CompareMode(Enum):
    NONE = False
    COMPARE_REF_TO_TEXTURE = True


class Parameters(NamedTuple):
    """A sampler object uses those before `base_level`."""

    min_filter: MinFilter = MinFilter.NEAREST_MIPMAP_LINEAR
    mag_filter: Filter = Filter.LINEAR
    wrap_s: Wrap = Wrap.REPEAT
    wrap_t: Wrap = Wrap.REPEAT
    wrap_r: Wrap = Wrap.REPEAT
    min_lod: float = -1000.0
    max_lod: float = 1000.0
    lod_bias: float = 0.0
    border_r: float = 0.0
    border_g: float = 0.0
    border_b: float = 0.0
    border_a: float = 0.0
    compare_mode: CompareMode = CompareMode.NONE
    compare: Compare = Compare.LEQUAL
    anisotropy: float = 1.0
    base_level: int = 0
    max_level: int = 1000
    swizzle_r: Swizzle = Swizzle.RED
    swizzle_g: Swizzle = Swizzle.GREEN
    swizzle_b: Swizzle = Swizzle.BLUE
    swizzle_a: Swizzle = Swizzle.ALPHA
    depth_mode: BaseFormat = BaseFormat.LUMINANCE
    generate_mipmap: bool = False
    priority: float = 1.0


SAMPLER_FIELDS = Parameters._fields[: Parameters._fields.index("base_level")]


@dataclass(slots=True, eq=False)
class SamplerObject:
    name: int
    parameters: Parameters = field(default_factory=Parameters)

    def override(self, parameters: Parameters) -> Parameters:
        shared = len(SAMPLER_FIELDS)
        return Parameters._make(self.parameters[:shared] + parameters[shared:])
