"""The two configurations: glsim's default framebuffer, with one sample to a pixel or with four."""

import operator
from collections.abc import Callable

from glsim.dropin.egl import constants as e
from glsim.dropin.egl.calls import (
    BOOLEAN,
    INT,
    POINTER,
    export,
    find,
    read_attributes,
    write_handles,
    write_int,
)
from glsim.dropin.egl.displays import check_display
from glsim.pipeline.limits import MAX_SAMPLES, MAX_TARGET_SIZE

type Config = dict[int, int]


def _has_bits(value: int, wanted: int) -> bool:
    return value & wanted == wanted


def _ignored(value: int, wanted: int) -> bool:
    return True


# Each attribute's value, under the rule by which eglChooseConfig matches it.
_ATTRIBUTES: dict[Callable[[int, int], bool], Config] = {
    operator.ge: {
        e.EGL_BUFFER_SIZE: 32,
        **dict.fromkeys((e.EGL_RED_SIZE, e.EGL_GREEN_SIZE, e.EGL_BLUE_SIZE, e.EGL_ALPHA_SIZE), 8),
        e.EGL_DEPTH_SIZE: 24,
        e.EGL_STENCIL_SIZE: 8,
        e.EGL_LUMINANCE_SIZE: 0,
        e.EGL_ALPHA_MASK_SIZE: 0,
        e.EGL_SAMPLE_BUFFERS: 0,
        e.EGL_SAMPLES: 0,
    },
    operator.eq: {
        e.EGL_CONFIG_ID: 0,
        e.EGL_COLOR_BUFFER_TYPE: e.EGL_RGB_BUFFER,
        e.EGL_CONFIG_CAVEAT: e.EGL_NONE,
        e.EGL_TRANSPARENT_TYPE: e.EGL_NONE,
        e.EGL_LEVEL: 0,
        e.EGL_BIND_TO_TEXTURE_RGB: False,
        e.EGL_BIND_TO_TEXTURE_RGBA: False,
        e.EGL_NATIVE_RENDERABLE: False,
        e.EGL_MIN_SWAP_INTERVAL: 0,
        e.EGL_MAX_SWAP_INTERVAL: 0,
    },
    _has_bits: {
        e.EGL_SURFACE_TYPE: e.EGL_PBUFFER_BIT,
        e.EGL_RENDERABLE_TYPE: e.EGL_OPENGL_BIT,
        e.EGL_CONFORMANT: e.EGL_OPENGL_BIT,
    },
    _ignored: {
        e.EGL_MAX_PBUFFER_WIDTH: MAX_TARGET_SIZE,
        e.EGL_MAX_PBUFFER_HEIGHT: MAX_TARGET_SIZE,
        e.EGL_MAX_PBUFFER_PIXELS: MAX_TARGET_SIZE**2,
        e.EGL_NATIVE_VISUAL_ID: 0,
        e.EGL_NATIVE_VISUAL_TYPE: e.EGL_NONE,
        e.EGL_TRANSPARENT_RED_VALUE: 0,
        e.EGL_TRANSPARENT_GREEN_VALUE: 0,
        e.EGL_TRANSPARENT_BLUE_VALUE: 0,
    },
}
_RULES = {name: rule for rule, values in _ATTRIBUTES.items() for name in values}
_SHARED = {name: _ATTRIBUTES[rule][name] for name, rule in _RULES.items()}
_DONT_CARE = -1

# By handle, which is also the ID, in the order that eglChooseConfig must give them.
CONFIGS = {
    1: _SHARED | {e.EGL_CONFIG_ID: 1},
    2: _SHARED | {e.EGL_CONFIG_ID: 2, e.EGL_SAMPLE_BUFFERS: 1, e.EGL_SAMPLES: MAX_SAMPLES},
}


def find_config(display: int, config: int) -> Config:
    check_display(display)
    return find(CONFIGS, config, e.EGL_BAD_CONFIG)


@export(BOOLEAN, POINTER, POINTER, INT, POINTER)
def eglGetConfigs(display: int, configs: int, room: int, count: int) -> bool:
    check_display(display)
    return write_handles([*CONFIGS], configs, room, count)


@export(BOOLEAN, POINTER, POINTER, POINTER, INT, POINTER)
def eglChooseConfig(display: int, attributes: int, configs: int, room: int, count: int) -> bool:
    """A program that names no surface type or API gets pbuffers and OpenGL, the only ones."""
    check_display(display)
    given = read_attributes(attributes, _RULES)
    wanted = {name: value for name, value in given.items() if value != _DONT_CARE}
    if e.EGL_CONFIG_ID in wanted:
        wanted = {e.EGL_CONFIG_ID: wanted[e.EGL_CONFIG_ID]}
    matches = [
        handle
        for handle, config in CONFIGS.items()
        if all(_RULES[name](config[name], value) for name, value in wanted.items())
    ]
    return write_handles(matches, configs, room, count)


@export(BOOLEAN, POINTER, POINTER, INT, POINTER)
def eglGetConfigAttrib(display: int, config: int, attribute: int, value: int) -> bool:
    return write_int(value, find(find_config(display, config), attribute, e.EGL_BAD_ATTRIBUTE))
