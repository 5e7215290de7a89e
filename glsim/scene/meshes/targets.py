"""Formats, by the names of GL's internal formats in lower case, and whether a target has them.

Formats that are stored alike are the same.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from glsim.pipeline import formats
from glsim.pipeline.limits import MAX_COLOR_TARGETS, MAX_SAMPLES
from glsim.pipeline.storage import Image, Layout, Target

FORMATS = {name.lower(): internal for name, internal in formats.FORMATS.items()}

_DEPTH_FORMATS: dict[str | None, tuple[Layout | None, bool]] = {  # and whether it has stencil
    None: (None, False),
    "depth24": (Layout.DEPTH24, False),
    "depth24_stencil8": (Layout.DEPTH24, True),
    "depth32f": (Layout.DEPTH32F, False),
    "depth32f_stencil8": (Layout.DEPTH32F, True),
    "stencil8": (None, True),
}
_DEPTHS = {name: depth for name, (depth, _) in _DEPTH_FORMATS.items() if name and depth}
_COLORS = {name: each.layout for name, each in FORMATS.items() if each.is_color}
_TEXTURES = _DEPTHS | _COLORS

# Several names share a layout. Messages use the plainest, which comes last here.
_RGBA = [name for name in _COLORS if name.startswith("rgba")]
_PLAINEST = (*_RGBA, "rgb10_a2", "srgb8_alpha8", "rgba8", "rgba16")
_NAMES = {_TEXTURES[name]: name for name in (*reversed(_TEXTURES), *_PLAINEST)}


def name_of(layout: Layout | None) -> str:
    return repr(_NAMES.get(layout, layout.name.lower())) if layout is not None else "None"


def texture_layout(format: str, argument: str) -> Layout:
    return _layout(_TEXTURES, format, argument)


def _layout(table: Mapping[str, Layout], format: str, argument: str) -> Layout:
    if not isinstance(format, str) or format not in table:
        raise ValueError(
            f"`{argument}` is {format!r}, but must name a colour format as OpenGL does, in lower "
            "case: 'rgba8' or 'rgba16f', for example."
        )
    return table[format]


class TargetFormats(NamedTuple):
    colors: tuple[Layout | None, ...]  # by location, up to the last that has an image
    depth: Layout | None
    has_stencil: bool
    samples: int

    @classmethod
    def declared(
        cls, colors: tuple[str | None, ...], depth_format: str | None, samples: int
    ) -> "TargetFormats":
        if len(colors) > MAX_COLOR_TARGETS:
            raise ValueError(
                f"`color_formats` has {len(colors)} formats, but the most is {MAX_COLOR_TARGETS}."
            )
        if depth_format not in _DEPTH_FORMATS:
            names = ", ".join(map(repr, _DEPTH_FORMATS))
            raise ValueError(f"`depth_format` is {depth_format!r}, but must be one of {names}.")
        if samples not in (1, MAX_SAMPLES):
            raise ValueError(f"`samples` is {samples!r}, but must be 1 or {MAX_SAMPLES}.")
        layouts = (
            None if each is None else _layout(_COLORS, each, f"color_formats[{location}]")
            for location, each in enumerate(colors)
        )
        return cls(_trimmed(layouts), *_DEPTH_FORMATS[depth_format], int(samples))

    @classmethod
    def of(cls, target: Target) -> "TargetFormats":
        colors = _trimmed(image.layout if image else None for image in target.colors)
        depth = target.depth.layout if target.depth else None
        return cls(colors, depth, target.stencil is not None, target.samples)

    def spelled(self) -> dict[str, str]:
        """As a Pipeline's arguments."""
        depth = next(name for name, each in _DEPTH_FORMATS.items() if each == self[1:3])
        return {
            "color_formats": f"[{', '.join(map(name_of, self.colors))}]",
            "depth_format": repr(depth),
            "samples": str(self.samples),
        }

    def one_pixel(self) -> Target:
        def image(layout: Layout | None) -> Image | None:
            return None if layout is None else Image(layout, 1, samples=self.samples)

        stencil = image(Layout.UINT if self.has_stencil else None)
        colors = tuple(map(image, self.colors))
        return Target(1, 1, colors, image(self.depth), stencil, samples=self.samples)


def _trimmed(layouts: Iterable[Layout | None]) -> tuple[Layout | None, ...]:
    kept = list(layouts)
    while kept and kept[-1] is None:
        kept.pop()
    return tuple(kept)
