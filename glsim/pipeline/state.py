"""The state that a draw runs under. Every default is OpenGL's.

Kernels read the enums' numbers as data, under names derived from these classes.
"""

from dataclasses import dataclass, field
from enum import IntEnum, IntFlag, auto
from typing import NamedTuple

from glsim.glsl.program import Program
from glsim.pipeline.block import Block


class Compare(IntEnum):
    """Bit 0 passes when the new value is less, bit 1 when equal, and bit 2 when greater."""

    NEVER = 0
    LESS = 1
    EQUAL = 2
    LEQUAL = 3
    GREATER = 4
    NOTEQUAL = 5
    GEQUAL = 6
    ALWAYS = 7


class Faces(IntFlag):
    NONE = 0
    FRONT = 1
    BACK = 2
    FRONT_AND_BACK = 3


class PolygonMode(IntEnum):
    FILL = 0
    LINE = auto()
    POINT = auto()


class PointShape(IntEnum):
    ALIASED = 0
    SPRITE = auto()
    SMOOTH = auto()


class StencilOp(IntEnum):
    KEEP = 0
    ZERO = auto()
    REPLACE = auto()
    INCR = auto()
    DECR = auto()
    INVERT = auto()
    INCR_WRAP = auto()
    DECR_WRAP = auto()


class BlendFactor(IntEnum):
    """An odd factor is one minus the even factor before it."""

    ZERO = 0
    ONE = auto()
    SRC_COLOR = auto()
    ONE_MINUS_SRC_COLOR = auto()
    SRC_ALPHA = auto()
    ONE_MINUS_SRC_ALPHA = auto()
    DST_COLOR = auto()
    ONE_MINUS_DST_COLOR = auto()
    DST_ALPHA = auto()
    ONE_MINUS_DST_ALPHA = auto()
    CONSTANT_COLOR = auto()
    ONE_MINUS_CONSTANT_COLOR = auto()
    CONSTANT_ALPHA = auto()
    ONE_MINUS_CONSTANT_ALPHA = auto()
    SRC_ALPHA_SATURATE = auto()
    SRC1_COLOR = 16
    ONE_MINUS_SRC1_COLOR = auto()
    SRC1_ALPHA = auto()
    ONE_MINUS_SRC1_ALPHA = auto()


class BlendEquation(IntEnum):
    FUNC_ADD = 0
    FUNC_SUBTRACT = auto()
    FUNC_REVERSE_SUBTRACT = auto()
    MIN = auto()
    MAX = auto()


class LogicOp(IntEnum):
    """Truth tables: bits 0 to 3 are the results for (source, destination) = 11, 10, 01, 00."""

    CLEAR = 0
    AND = auto()
    AND_REVERSE = auto()
    COPY = auto()
    AND_INVERTED = auto()
    NOOP = auto()
    XOR = auto()
    OR = auto()
    NOR = auto()
    EQUIV = auto()
    INVERT = auto()
    OR_REVERSE = auto()
    COPY_INVERTED = auto()
    OR_INVERTED = auto()
    NAND = auto()
    SET = auto()


@dataclass(frozen=True, eq=False)
class RasterState(Block):
    cull: Faces = Faces.NONE
    front_is_clockwise: bool = False
    front_mode: PolygonMode = PolygonMode.FILL
    back_mode: PolygonMode = PolygonMode.FILL
    offset_fill: bool = False
    offset_line: bool = False
    offset_point: bool = False
    smooth_lines: bool = False
    point_shape: PointShape = PointShape.ALIASED
    program_point_size: bool = False
    first_vertex_provokes: bool = False
    depth_clamp: bool = False
    depth_zero_to_one: bool = False  # the view volume's near plane is z = 0, and not z = −w
    flip_y: bool = False  # which also turns a triangle's winding round
    multisample: bool = True


@dataclass(frozen=True, eq=False)
class StencilFace(Block):
    """The masks have 8 bits."""

    compare: Compare = Compare.ALWAYS
    read_mask: int = 0xFF
    write_mask: int = 0xFF
    fail: StencilOp = StencilOp.KEEP
    depth_fail: StencilOp = StencilOp.KEEP
    depth_pass: StencilOp = StencilOp.KEEP


@dataclass(frozen=True, eq=False)
class DepthStencilState(Block):
    """A test that is off, or whose buffer the target lacks, passes and writes nothing."""

    depth_test: bool = False
    depth_write: bool = True
    compare: Compare = Compare.LESS
    stencil_test: bool = False
    front: StencilFace = field(default_factory=StencilFace.of)
    back: StencilFace = field(default_factory=StencilFace.of)


@dataclass(frozen=True, eq=False)
class BlendState(Block):
    """A logic op other than None takes the place of blending. Bit 0 of the mask is red.

    `enabled` and `color_mask` are for every location. `blended_locations` has a bit for each, and
    `location_masks` four, which can only turn blending or a channel off there.
    """

    enabled: bool = False
    source_rgb: BlendFactor = BlendFactor.ONE
    destination_rgb: BlendFactor = BlendFactor.ZERO
    source_alpha: BlendFactor = BlendFactor.ONE
    destination_alpha: BlendFactor = BlendFactor.ZERO
    equation_rgb: BlendEquation = BlendEquation.FUNC_ADD
    equation_alpha: BlendEquation = BlendEquation.FUNC_ADD
    logic_op: LogicOp | None = None
    color_mask: int = 0b1111
    blended_locations: int = 0xFF
    location_masks: int = 0xFFFF_FFFF
    srgb: bool = False  # whether an SRGB8 target is decoded and encoded, or is like UNORM8
    alpha_to_coverage: bool = False
    alpha_to_one: bool = False

    def mask_at(self, location: int) -> int:
        return self.color_mask & self.location_masks >> 4 * location

    def blends_at(self, location: int) -> bool:
        return self.enabled and bool(self.blended_locations >> location & 1)


class PipelineState(NamedTuple):
    program: Program
    raster: RasterState
    depth_stencil: DepthStencilState
    blend: BlendState


class Rect(NamedTuple):
    """Pixels, from the lower left corner."""

    x: int
    y: int
    width: int
    height: int

    def intersection(self, other: "Rect") -> "Rect":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        top = min(self.y + self.height, other.y + other.height)
        return Rect(x, y, right - x, top - y) if right > x and top > y else Rect(0, 0, 0, 0)


class DynamicState(NamedTuple):
    """Numbers that change often. Backends round the floats to binary32."""

    viewport: Rect  # its size, and its origin's magnitude, are at most MAX_TARGET_SIZE
    scissor: Rect | None = None
    depth_range: tuple[float, float] = (0.0, 1.0)
    stencil_references: tuple[int, int] = (0, 0)  # front and back, from 0 to 255
    blend_color: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)
    offset_factor: float = 0.0
    offset_units: float = 0.0
    line_width: float = 1.0
    point_size: float = 1.0
    stipple_period: int = 0  # 16 × the line stipple's factor, or 0 with stipple off
    sample_mask: int = 0b1111
