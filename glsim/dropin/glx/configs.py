"""The framebuffer configurations, and how a program chooses among them (GLX 1.4, table 3.4)."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum

from glsim.pipeline.limits import MAX_SAMPLES, MAX_TARGET_SIZE

DONT_CARE = -1
RGBA_TYPE = 0x8014
_NONE, _TRUE_COLOR = 0x8000, 0x8002
_WINDOW_BIT, _PBUFFER_BIT, _RGBA_BIT = 1, 4, 1


class Attribute(IntEnum):
    USE_GL = 1
    BUFFER_SIZE = 2
    LEVEL = 3
    RGBA = 4
    DOUBLEBUFFER = 5
    STEREO = 6
    AUX_BUFFERS = 7
    RED_SIZE = 8
    GREEN_SIZE = 9
    BLUE_SIZE = 10
    ALPHA_SIZE = 11
    DEPTH_SIZE = 12
    STENCIL_SIZE = 13
    ACCUM_RED_SIZE = 14
    ACCUM_GREEN_SIZE = 15
    ACCUM_BLUE_SIZE = 16
    ACCUM_ALPHA_SIZE = 17
    CONFIG_CAVEAT = 0x20
    X_VISUAL_TYPE = 0x22
    TRANSPARENT_TYPE = 0x23
    FRAMEBUFFER_SRGB_CAPABLE = 0x20B2
    VISUAL_ID = 0x800B
    SCREEN = 0x800C
    DRAWABLE_TYPE = 0x8010
    RENDER_TYPE = 0x8011
    X_RENDERABLE = 0x8012
    FBCONFIG_ID = 0x8013
    MAX_PBUFFER_WIDTH = 0x8016
    MAX_PBUFFER_HEIGHT = 0x8017
    MAX_PBUFFER_PIXELS = 0x8018
    WIDTH = 0x801D
    HEIGHT = 0x801E
    PBUFFER_HEIGHT = 0x8040
    PBUFFER_WIDTH = 0x8041
    SAMPLE_BUFFERS = 100000
    SAMPLES = 100001


A = Attribute
FLAGS = frozenset([A.USE_GL, A.RGBA, A.DOUBLEBUFFER, A.STEREO])  # glXChooseVisual: no value follows

_SIZES: dict[int, int] = {
    A.BUFFER_SIZE: 32,
    A.AUX_BUFFERS: 0,
    A.DEPTH_SIZE: 24,
    A.STENCIL_SIZE: 8,
    **dict.fromkeys((A.RED_SIZE, A.GREEN_SIZE, A.BLUE_SIZE, A.ALPHA_SIZE), 8),
    **dict.fromkeys(range(A.ACCUM_RED_SIZE, A.ACCUM_ALPHA_SIZE + 1), 16),
}
_COMMON: dict[int, int] = _SIZES | {
    A.USE_GL: 1,
    A.RGBA: 1,
    A.LEVEL: 0,
    A.STEREO: 0,
    A.CONFIG_CAVEAT: _NONE,
    A.X_VISUAL_TYPE: _TRUE_COLOR,
    A.TRANSPARENT_TYPE: _NONE,
    A.FRAMEBUFFER_SRGB_CAPABLE: 0,
    A.DRAWABLE_TYPE: _WINDOW_BIT | _PBUFFER_BIT,
    A.RENDER_TYPE: _RGBA_BIT,
    A.X_RENDERABLE: 1,
    A.MAX_PBUFFER_WIDTH: MAX_TARGET_SIZE,
    A.MAX_PBUFFER_HEIGHT: MAX_TARGET_SIZE,
    A.MAX_PBUFFER_PIXELS: MAX_TARGET_SIZE**2,
}


def _has_bits(have: int, wanted: int) -> bool:
    return have & wanted == wanted


_EXACT = (A.LEVEL, A.DOUBLEBUFFER, A.STEREO, A.CONFIG_CAVEAT, A.X_VISUAL_TYPE, A.X_RENDERABLE)
_RULES: dict[int, Callable[[int, int], bool]] = {
    **dict.fromkeys((*_SIZES, A.SAMPLE_BUFFERS, A.SAMPLES), operator.ge),
    A.FRAMEBUFFER_SRGB_CAPABLE: operator.ge,
    **dict.fromkeys((*_EXACT, A.TRANSPARENT_TYPE, A.RGBA), operator.eq),
    **dict.fromkeys((A.DRAWABLE_TYPE, A.RENDER_TYPE), _has_bits),
}


@dataclass(frozen=True)
class Config:
    handle: int  # the GLXFBConfig, and its ID
    double_buffered: bool
    samples: int

    @property
    def attributes(self) -> dict[int, int]:
        multisampled = self.samples > 1
        return _COMMON | {
            A.FBCONFIG_ID: self.handle,
            A.DOUBLEBUFFER: self.double_buffered,
            A.SAMPLE_BUFFERS: multisampled,
            A.SAMPLES: self.samples * multisampled,
        }


# In the order that the specification sorts them.
CONFIGS = {
    config.handle: config
    for config in (
        Config(1, False, 1),
        Config(2, False, MAX_SAMPLES),
        Config(3, True, 1),
        Config(4, True, MAX_SAMPLES),
    )
}
USUAL = CONFIGS[3]


def matching(wanted: Mapping[int, int]) -> list[Config]:
    """Best first. An ID overrides every other wish."""
    wishes = {name: value for name, value in wanted.items() if value != DONT_CARE}
    if A.FBCONFIG_ID in wishes:
        return [config for config in CONFIGS.values() if config.handle == wishes[A.FBCONFIG_ID]]
    rules = [(name, _RULES[name], value) for name, value in wishes.items() if name in _RULES]
    return [
        config
        for config in CONFIGS.values()
        if all(meets(config.attributes[name], value) for name, meets, value in rules)
    ]
