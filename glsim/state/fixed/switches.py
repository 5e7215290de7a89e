"""The part of fixed function's state that can change which program draws."""

from dataclasses import dataclass
from functools import cached_property

from glsim.glsl.limits import MAX_TEXTURE_UNITS
from glsim.glsl.program import TextureTarget
from glsim.pipeline.block import Block
from glsim.state.fixed.texturing import TARGETS
from glsim.state.framebuffers.traits import Clamp
from glsim.state.textures import slot_of


@dataclass(frozen=True, eq=False)
class Switches(Block):
    """Each int is a mask, by plane or by unit."""

    lighting: bool = False
    two_side: bool = False
    separate_specular: bool = False
    program_two_side: bool = False
    flat: bool = False
    clip_planes: int = 0
    targets: int = 0  # for each unit, a bit for each of TARGETS
    texgen: int = 0  # for each unit, a bit for each coordinate
    combine: int = 0  # follows the environments' modes
    color_sum: bool = False
    fog: bool = False
    fog_coordinate: bool = False
    alpha_test: bool = False
    point_smooth: bool = False
    point_sprite: bool = False
    point_limits: bool = False  # follows the point parameters: whether they can change a size
    coord_replace: int = 0
    line_stipple: bool = False
    polygon_stipple: bool = False
    vertex_clamp: Clamp = Clamp.TRUE
    fragment_clamp: Clamp = Clamp.FIXED_ONLY
    read_clamp: Clamp = Clamp.FIXED_ONLY

    @cached_property
    def texture_units(self) -> tuple[tuple[int, TextureTarget], ...]:
        """The units that are enabled, each with the target that applies."""
        size = len(TARGETS)
        masks = [self.targets >> size * unit & (1 << size) - 1 for unit in range(MAX_TEXTURE_UNITS)]
        return tuple((unit, TARGETS[m.bit_length() - 1]) for unit, m in enumerate(masks) if m)

    @cached_property
    def texture_slots(self) -> tuple[int, ...]:
        return tuple(slot_of(*unit) for unit in self.texture_units)

    def generated(self, unit: int) -> int:
        """A bit for each of a unit's coordinates that texgen makes."""
        return self.texgen >> 4 * unit & 15


def bits(mask: int) -> tuple[int, ...]:
    return tuple(bit for bit in range(mask.bit_length()) if mask >> bit & 1)
