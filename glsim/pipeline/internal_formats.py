"""OpenGL's internal formats: the components that each has, and the layout that stores it."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from glsim.pipeline.storage import Layout


class BaseFormat(Enum):
    """Each value spells what a texel's RGBA, or its depth and stencil, become in that format."""

    RED = "r001"
    RG = "rg01"
    RGB = "rgb1"
    RGBA = "rgba"
    ALPHA = "000a"
    LUMINANCE = "rrr1"
    LUMINANCE_ALPHA = "rrra"
    INTENSITY = "rrrr"
    DEPTH_COMPONENT = "d"
    DEPTH_STENCIL = "ds"
    STENCIL_INDEX = "s"

    @property
    def components(self) -> list[str]:
        """As OpenGL's queries name them."""
        return _COMPONENTS.get(self, self.name).split("_")


_COMPONENTS = {
    BaseFormat.RG: "RED_GREEN",
    BaseFormat.RGB: "RED_GREEN_BLUE",
    BaseFormat.RGBA: "RED_GREEN_BLUE_ALPHA",
    BaseFormat.DEPTH_COMPONENT: "DEPTH",
    BaseFormat.STENCIL_INDEX: "STENCIL",
}


class ComponentType(Enum):
    UNSIGNED_NORMALIZED = auto()
    SIGNED_NORMALIZED = auto()
    FLOAT = auto()
    INT = auto()
    UNSIGNED_INT = auto()


class InternalFormat(NamedTuple):
    """A format with depth and stencil has the layout and the type of its depth."""

    name: str  # without GL_
    base: BaseFormat
    layout: Layout
    type: ComponentType
    bits: tuple[int, ...]  # that each of `base.components` keeps
    shared_bits: int = 0  # of an exponent
    block_bytes: int = 0  # of 4×4 texels, if it is compressed

    def size(self, component: str) -> int:
        """The bits of "RED", "DEPTH" or another component, or 0 if the format lacks it."""
        return dict(zip(self.base.components, self.bits, strict=True)).get(component, 0)

    @property
    def has_depth(self) -> bool:
        return "d" in self.base.value

    @property
    def has_stencil(self) -> bool:
        return "s" in self.base.value

    @property
    def is_color(self) -> bool:
        return len(self.base.value) == 4

    @property
    def is_integer(self) -> bool:
        """Whether it is a colour format of integers."""
        return self.layout >= Layout.INT32

    @property
    def is_signed(self) -> bool:
        return self.type in (ComponentType.INT, ComponentType.SIGNED_NORMALIZED)

    @property
    def is_legacy(self) -> bool:
        """Whether the core profile lacks it."""
        return self.base.components[0] in ("ALPHA", "LUMINANCE", "INTENSITY")

    @property
    def color_mask(self) -> int:
        """The channels that a draw may write, red in bit 0. The others stay at 0, 0, 0, 1."""
        return sum(1 << i for i, channel in enumerate(self.base.value) if channel == "rgba"[i])

    @property
    def renderable(self) -> bool:
        """Whether a fragment that is stored in the layout, under the mask, is in the format."""
        repeats_red = self.base.value.count("r") > 1
        is_narrower = self.type is ComponentType.SIGNED_NORMALIZED or self.shared_bits > 0
        return not (repeats_red or is_narrower or self.block_bytes)


_B, _T = BaseFormat, ComponentType
_CORE = {"R": _B.RED, "RG": _B.RG, "RGB": _B.RGB, "RGBA": _B.RGBA}
_LEGACY = (_B.ALPHA, _B.LUMINANCE, _B.LUMINANCE_ALPHA, _B.INTENSITY)

# What follows R, RG, RGB or RGBA in a name.
_SUFFIXES = {
    "8": (Layout.UNORM8, _T.UNSIGNED_NORMALIZED, 8),
    "16": (Layout.UNORM16, _T.UNSIGNED_NORMALIZED, 16),
    "8_SNORM": (Layout.FLOAT32, _T.SIGNED_NORMALIZED, 8),
    "16_SNORM": (Layout.FLOAT32, _T.SIGNED_NORMALIZED, 16),
    "16F": (Layout.FLOAT16, _T.FLOAT, 16),
    "32F": (Layout.FLOAT32, _T.FLOAT, 32),
    "8I": (Layout.INT8, _T.INT, 8),
    "16I": (Layout.INT16, _T.INT, 16),
    "32I": (Layout.INT32, _T.INT, 32),
    "8UI": (Layout.UINT8, _T.UNSIGNED_INT, 8),
    "16UI": (Layout.UINT16, _T.UNSIGNED_INT, 16),
    "32UI": (Layout.INT32, _T.UNSIGNED_INT, 32),
}

# The names that get 8 bits, and those that get 16. OpenGL lets them keep more than they ask for.
_NORMALIZED = {
    _B.RED: ("RED", ""),
    _B.RG: ("RG", ""),
    _B.RGB: ("RGB R3_G3_B2 RGB4 RGB5 RGB565", "RGB12"),
    _B.RGBA: ("RGBA RGBA2 RGBA4 RGB5_A1", "RGBA12"),
    _B.ALPHA: ("ALPHA ALPHA4 ALPHA8", "ALPHA12 ALPHA16"),
    _B.LUMINANCE: ("LUMINANCE LUMINANCE4 LUMINANCE8", "LUMINANCE12 LUMINANCE16"),
    _B.LUMINANCE_ALPHA: (
        "LUMINANCE_ALPHA LUMINANCE4_ALPHA4 LUMINANCE6_ALPHA2 LUMINANCE8_ALPHA8",
        "LUMINANCE12_ALPHA4 LUMINANCE12_ALPHA12 LUMINANCE16_ALPHA16",
    ),
    _B.INTENSITY: ("INTENSITY INTENSITY4 INTENSITY8", "INTENSITY12 INTENSITY16"),
}
_SRGB = {
    _B.RGB: "SRGB SRGB8",
    _B.RGBA: "SRGB_ALPHA SRGB8_ALPHA8",
    _B.LUMINANCE: "SLUMINANCE SLUMINANCE8",
    _B.LUMINANCE_ALPHA: "SLUMINANCE_ALPHA SLUMINANCE8_ALPHA8",
}
_DEPTHS = "DEPTH_COMPONENT DEPTH_COMPONENT16 DEPTH_COMPONENT24 DEPTH_COMPONENT32"
_STENCILS = "STENCIL_INDEX STENCIL_INDEX1 STENCIL_INDEX4 STENCIL_INDEX16 STENCIL_INDEX8"


def _named(
    names: str, base: BaseFormat, layout: Layout, type: ComponentType, *bits: int, **more: int
) -> Iterator[InternalFormat]:
    """One count of bits stands for every component."""
    each = bits * len(base.components) if len(bits) == 1 else bits
    return (InternalFormat(name, base, layout, type, each, **more) for name in names.split())


def _all() -> Iterator[InternalFormat]:
    unorm = _T.UNSIGNED_NORMALIZED
    for base, (narrow, wide) in _NORMALIZED.items():
        yield from _named(narrow, base, *_SUFFIXES["8"])
        yield from _named(wide, base, *_SUFFIXES["16"])
    for base, names in _SRGB.items():
        yield from _named(names, base, Layout.SRGB8, unorm, 8)
    for base in _LEGACY:
        for suffix in ("16F", "32F"):
            yield from _named(f"{base.name}{suffix}_ARB", base, *_SUFFIXES[suffix])
        for suffix in ("8I", "16I", "32I", "8UI", "16UI", "32UI"):
            yield from _named(f"{base.name}{suffix}_EXT", base, *_SUFFIXES[suffix])
    for base, name, size in ((_B.RED, "RED_RGTC1", 8), (_B.RG, "RG_RGTC2", 16)):
        for prefix, suffix in (("COMPRESSED", "8"), ("COMPRESSED_SIGNED", "8_SNORM")):
            yield from _named(f"{prefix}_{name}", base, *_SUFFIXES[suffix], block_bytes=size)
    yield from _named("RGB10", _B.RGB, Layout.UNORM10_2, unorm, 10)
    yield from _named("RGB10_A2", _B.RGBA, Layout.UNORM10_2, unorm, 10, 10, 10, 2)
    yield from _named("RGB10_A2UI", _B.RGBA, Layout.UINT10_2, _T.UNSIGNED_INT, 10, 10, 10, 2)
    yield from _named("R11F_G11F_B10F", _B.RGB, Layout.FLOAT11_11_10, _T.FLOAT, 11, 11, 10)
    yield from _named("RGB9_E5", _B.RGB, Layout.FLOAT32, _T.FLOAT, 9, shared_bits=5)
    for prefix, base in _CORE.items():
        for suffix, like in _SUFFIXES.items():
            yield from _named(prefix + suffix, base, *like)
    both = _B.DEPTH_STENCIL
    yield from _named(_DEPTHS, _B.DEPTH_COMPONENT, Layout.DEPTH24, unorm, 24)
    yield from _named("DEPTH_COMPONENT32F", _B.DEPTH_COMPONENT, Layout.DEPTH32F, _T.FLOAT, 32)
    yield from _named("DEPTH_STENCIL DEPTH24_STENCIL8", both, Layout.DEPTH24, unorm, 24, 8)
    yield from _named("DEPTH32F_STENCIL8", both, Layout.DEPTH32F, _T.FLOAT, 32, 8)
    yield from _named(_STENCILS, _B.STENCIL_INDEX, Layout.UINT, _T.UNSIGNED_INT, 8)


FORMATS = {internal.name: internal for internal in _all()}
