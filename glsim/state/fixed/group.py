"""Transform, lighting, fog, texture environments and the other fixed-function state.

Apart from the stacks, each value is immutable and is replaced when it changes. So a draw finds what
is new by comparing, and no entry point marks anything dirty.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from glsim.glsl.limits import MAX_CLIP_PLANES, MAX_TEXTURE_COORDS, MAX_TEXTURE_UNITS
from glsim.matrices import Matrix
from glsim.pipeline.limits import MAX_POINT_SIZE
from glsim.pipeline.state import Compare, Faces
from glsim.state.executable import Executable
from glsim.state.fixed.lighting import LIGHTS, Fog, Light
from glsim.state.fixed.materials import Tracking
from glsim.state.fixed.switches import Switches
from glsim.state.fixed.texturing import TEXGENS, Environment, TexGen
from glsim.state.fixed.transform import MatrixMode, MatrixStack, Vector4


class PointParameters(NamedTuple):
    size_min: float = 0.0
    size_max: float = float(MAX_POINT_SIZE)
    fade_threshold: float = 1.0
    attenuation: tuple[float, ...] = (1.0, 0.0, 0.0)

    @property
    def can_change_a_size(self) -> bool:
        is_limited = max(self.size_min, self.fade_threshold) > 1 or self.size_max < MAX_POINT_SIZE
        return is_limited or self.attenuation != (1, 0, 0)


@dataclass(slots=True, eq=False)
class FixedFunction:
    switches: Switches = field(default_factory=Switches.of)
    variants: dict[object, Executable] = field(default_factory=dict)  # with no program in use

    matrix_mode: MatrixMode = MatrixMode.MODELVIEW
    modelview_stack: MatrixStack = field(default_factory=MatrixStack)
    projection_stack: MatrixStack = field(default_factory=MatrixStack)
    texture_stacks: tuple[MatrixStack, ...] = field(
        default_factory=lambda: tuple(MatrixStack() for _ in range(MAX_TEXTURE_COORDS))
    )
    stack: MatrixStack | None = None  # the mode's, or None where it depends on the active unit
    clip_planes: tuple[Vector4, ...] = ((0.0, 0.0, 0.0, 0.0),) * MAX_CLIP_PLANES  # in eye space
    normalize: bool = False
    rescale_normal: bool = False

    lights: tuple[Light, ...] = LIGHTS
    enabled_lights: int = 0  # a mask
    ambient: Vector4 = (0.2, 0.2, 0.2, 1.0)
    local_viewer: bool = False
    color_material: tuple[Faces, Tracking] = (Faces.FRONT_AND_BACK, Tracking.AMBIENT_AND_DIFFUSE)
    tracked_materials: int = 0  # a bit for each property that follows the colour now
    fog: Fog = field(default_factory=Fog)

    environments: tuple[Environment, ...] = (Environment(),) * MAX_TEXTURE_UNITS
    lod_biases: Mapping[int, float] = field(default_factory=dict)  # of the units that have one
    texgens: tuple[tuple[TexGen, ...], ...] = (TEXGENS,) * MAX_TEXTURE_COORDS

    alpha_compare: Compare = Compare.ALWAYS
    alpha_reference: float = 0.0
    points: PointParameters = field(default_factory=PointParameters)
    line_pattern: int = 0xFFFF
    line_factor: int = 1
    polygon_pattern: bytes = b"\xff" * 128  # a little-endian word for each row

    def __post_init__(self) -> None:
        self.stack = self.modelview_stack

    @property
    def modelview(self) -> Matrix:
        return self.modelview_stack.top

    @property
    def projection(self) -> Matrix:
        return self.projection_stack.top


def replaced[T](items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
