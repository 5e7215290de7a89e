"""Texture environments and coordinate generation. Shaders read the enums' numbers as data."""

from collections.abc import Collection
from enum import IntEnum, auto
from typing import NamedTuple

from glsim.glsl.program import TextureTarget
from glsim.pipeline.formats import BaseFormat
from glsim.state.fixed.transform import Vector4

# The targets that glEnable takes. Of those enabled on a unit, the last one applies.
TARGETS = (
    TextureTarget.TEXTURE_1D,
    TextureTarget.TEXTURE_2D,
    TextureTarget.RECTANGLE,
    TextureTarget.TEXTURE_3D,
    TextureTarget.CUBE,
)


class Mode(IntEnum):
    REPLACE = 0
    MODULATE = auto()
    DECAL = auto()
    BLEND = auto()
    ADD = auto()
    COMBINE = auto()


class Combine(IntEnum):
    REPLACE = 0
    MODULATE = auto()
    ADD = auto()
    ADD_SIGNED = auto()
    INTERPOLATE = auto()
    SUBTRACT = auto()
    DOT3_RGB = auto()
    DOT3_RGBA = auto()


class Source(IntEnum):
    PREVIOUS = 0
    PRIMARY_COLOR = auto()
    CONSTANT = auto()
    TEXTURE = auto()
    TEXTURE0 = auto()
    TEXTURE1 = auto()
    TEXTURE2 = auto()
    TEXTURE3 = auto()
    TEXTURE4 = auto()
    TEXTURE5 = auto()
    TEXTURE6 = auto()
    TEXTURE7 = auto()


class Operand(IntEnum):
    SRC_COLOR = 0
    ONE_MINUS_SRC_COLOR = auto()
    SRC_ALPHA = auto()
    ONE_MINUS_SRC_ALPHA = auto()


class Combiner(NamedTuple):
    operands: tuple[Operand, ...]
    sources: tuple[Source, ...] = (Source.TEXTURE, Source.PREVIOUS, Source.CONSTANT)
    function: Combine = Combine.MODULATE
    scale: float = 1.0

    def units(self) -> set[int]:
        """The units that it names by number."""
        arguments = {Combine.REPLACE: 1, Combine.INTERPOLATE: 3}.get(self.function, 2)
        return {s - Source.TEXTURE0 for s in self.sources[:arguments] if s >= Source.TEXTURE0}

    def words(self, unit: int) -> tuple[int, ...]:
        """As shaders/fixed/texturing.glsl reads it."""
        sources = [Source.TEXTURE0 + unit if s is Source.TEXTURE else s for s in self.sources]
        return (self.function, *(4 * s + o for s, o in zip(sources, self.operands, strict=True)))


_KEEP = -1  # a function that leaves the previous value
_PASS = Combiner((Operand.SRC_COLOR,) * 3, (Source.PREVIOUS,) * 3, Combine.REPLACE)
_WITH_ALPHA = (BaseFormat.ALPHA, BaseFormat.LUMINANCE_ALPHA, BaseFormat.INTENSITY, BaseFormat.RGBA)


class Environment(NamedTuple):
    mode: Mode = Mode.MODULATE
    color: Vector4 = (0.0, 0.0, 0.0, 0.0)
    rgb: Combiner = Combiner((Operand.SRC_COLOR, Operand.SRC_COLOR, Operand.SRC_ALPHA))
    alpha: Combiner = Combiner((Operand.SRC_ALPHA,) * 3)

    def functions(self, base: BaseFormat | None) -> tuple[int, int]:
        """What a classic mode does to colour and to alpha, with a texture of this format."""
        color = _KEEP if base is BaseFormat.ALPHA else self.mode
        if base not in _WITH_ALPHA or self.mode is Mode.DECAL:
            return color, _KEEP
        follows = self.mode is Mode.REPLACE or base is BaseFormat.INTENSITY
        return color, self.mode if follows else Mode.MODULATE

    def combiners(self, live_units: Collection[int]) -> tuple[Combiner, Combiner]:
        """For colour and alpha. Reading a unit that is off or incomplete turns this one off."""
        units = self.rgb.units()
        if self.rgb.function is not Combine.DOT3_RGBA:
            units |= self.alpha.units()
        return (self.rgb, self.alpha) if units.issubset(live_units) else (_PASS, _PASS)


class TexGenMode(IntEnum):
    """Shaders take 0 for a coordinate that is not generated."""

    OBJECT_LINEAR = 1
    EYE_LINEAR = auto()
    SPHERE_MAP = auto()
    REFLECTION_MAP = auto()
    NORMAL_MAP = auto()


class TexGen(NamedTuple):
    """For one coordinate."""

    object_plane: Vector4
    eye_plane: Vector4
    mode: TexGenMode = TexGenMode.EYE_LINEAR


_PLANES = ((1.0, 0.0, 0.0, 0.0), (0.0, 1.0, 0.0, 0.0), (0.0,) * 4, (0.0,) * 4)
TEXGENS = tuple(TexGen(plane, plane) for plane in _PLANES)  # of S, T, R and Q
