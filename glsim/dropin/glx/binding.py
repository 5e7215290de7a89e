"""GLX's contexts and drawables: making them, making them current, and swapping."""

import atexit
import ctypes
import itertools
import os
from contextlib import suppress
from ctypes import c_int
from functools import cache

from glsim.dropin import contexts, frames
from glsim.dropin.glx import xlib
from glsim.dropin.glx.choosing import (
    BAD_ATTRIBUTE,
    EXPORTS,
    HANDLE,
    INTS,
    Ints,
    config_of_visual,
    read_attributes,
)
from glsim.dropin.glx.configs import CONFIGS, RGBA_TYPE, Attribute, Config
from glsim.dropin.glx.drawables import WINDOWED, Drawable, Window
from glsim.errors import NoContext, Unsupported

_MAJOR, _MINOR, _FLAGS, _PROFILE = 0x2091, 0x2092, 0x2094, 0x9126
_DEBUG_BIT, _FORWARD_COMPATIBLE_BIT, _CORE, _COMPATIBILITY = 1, 2, 1, 2
_BAD_CONTEXT = 5


class GlxContext(contexts.ClientContext):
    config: Config
    display: int = 0
    drawable: int = 0


_contexts = contexts.Handles[GlxContext]()
_drawables: dict[int, Drawable] = {}
_pbuffer_numbers = itertools.count(1 << 29)  # X's own resources have 29 bits


def _create(config: Config | None, share: int, core: bool = False, debug: bool = False) -> int:
    if config is None or (share and share not in _contexts):
        return 0
    context = GlxContext(core=core, share=_contexts.get(share), debug=debug)
    context.config = config
    context.state.dispatch = context.state.dispatch.adding(WINDOWED)
    _end_glut_before_python()
    return _contexts.add(context)


@cache
def _end_glut_before_python() -> None:
    """freeglut's own exit handler would call GLX after Python has gone."""
    for name in ("libglut.so.3.12", "libglut.so.3"):
        with suppress(OSError):
            atexit.register(ctypes.CDLL(name, os.RTLD_NOLOAD).glutExit)


def _current() -> GlxContext | None:
    context = contexts.current_context()
    return context if isinstance(context, GlxContext) else None


def _drawable(display: int, number: int, config: Config) -> Drawable | None:
    """An X window becomes a drawable when it is first used."""
    if number not in _drawables:
        xlib.synchronise(display)
        for other, drawable in [*_drawables.items()]:
            if isinstance(drawable, Window) and not drawable.exists:
                glXDestroyWindow(display, other)
        with suppress(LookupError):
            _drawables[number] = Window(display, number, config)
    return _drawables.get(number)


@EXPORTS.add(HANDLE, HANDLE, HANDLE, HANDLE, c_int)
def glXCreateContext(display: int, visual: int, share: int, direct: int) -> int:
    return _create(config_of_visual(visual), share)


@EXPORTS.add(HANDLE, HANDLE, HANDLE, c_int, HANDLE, c_int)
def glXCreateNewContext(display: int, config: int, kind: int, share: int, direct: int) -> int:
    return _create(CONFIGS.get(config), share) if kind == RGBA_TYPE else 0


@EXPORTS.add(HANDLE, HANDLE, HANDLE, HANDLE, c_int, INTS)
def glXCreateContextAttribsARB(
    display: int, config: int, share: int, direct: int, attributes: Ints
) -> int:
    wanted = read_attributes(attributes)
    version = wanted.get(_MAJOR, 1), wanted.get(_MINOR, 0)
    flags, profile = wanted.get(_FLAGS, 0), wanted.get(_PROFILE, _CORE)
    if not contexts.has_version(version) or profile not in (_CORE, _COMPATIBILITY):
        return 0
    core = profile == _CORE if version >= (3, 2) else bool(flags & _FORWARD_COMPATIBLE_BIT)
    return _create(CONFIGS.get(config), share, core, bool(flags & _DEBUG_BIT))


@EXPORTS.add(None, HANDLE, HANDLE)
def glXDestroyContext(display: int, context: int) -> None:
    if found := _contexts.pop(context, None):
        found.destroy()


@EXPORTS.add(c_int, HANDLE, HANDLE)
def glXIsDirect(display: int, context: int) -> bool:
    return context in _contexts


@EXPORTS.add(c_int, HANDLE, HANDLE, c_int, INTS)
def glXQueryContext(display: int, context: int, name: int, value: Ints) -> int:
    if context not in _contexts:
        return _BAD_CONTEXT
    known: dict[int, int] = {
        Attribute.FBCONFIG_ID: _contexts[context].config.handle,
        Attribute.RENDER_TYPE: RGBA_TYPE,
        Attribute.SCREEN: xlib.default_screen(display),
    }
    if name not in known:
        return BAD_ATTRIBUTE
    value[0] = known[name]
    return 0


@EXPORTS.add(c_int, HANDLE, HANDLE, HANDLE)
def glXMakeCurrent(display: int, number: int, handle: int) -> bool:
    context = _contexts.get(handle)
    if context is None:
        if not handle:
            contexts.make_current(None)
        return not handle
    drawable = _drawable(display, number, context.config) if number else None
    if number and drawable is None:
        return False
    try:
        contexts.make_current(context, drawable)
    except NoContext:  # another thread has it
        return False
    context.display, context.drawable = display, number
    if drawable:
        drawable.context = context
        drawable.follow(context)
    return True


@EXPORTS.add(c_int, HANDLE, HANDLE, HANDLE, HANDLE)
def glXMakeContextCurrent(display: int, draw: int, read: int, context: int) -> bool:
    if read != draw:
        raise Unsupported("glXMakeContextCurrent: glsim reads only the drawable that it draws on.")
    return glXMakeCurrent(display, draw, context)


@EXPORTS.add(HANDLE)
def glXGetCurrentContext() -> int:
    return _contexts.handle_of(_current())


@EXPORTS.add(HANDLE)
def glXGetCurrentDisplay() -> int:
    return context.display if (context := _current()) else 0


@EXPORTS.add(HANDLE)
def glXGetCurrentDrawable() -> int:
    return context.drawable if (context := _current()) else 0


@EXPORTS.add(HANDLE, HANDLE, HANDLE, HANDLE, INTS)
def glXCreateWindow(display: int, config: int, window: int, attributes: Ints) -> int:
    """The X window's own number serves as the GLXWindow."""
    return window if config in CONFIGS and _drawable(display, window, CONFIGS[config]) else 0


@EXPORTS.add(HANDLE, HANDLE, HANDLE, INTS)
def glXCreatePbuffer(display: int, config: int, attributes: Ints) -> int:
    if config not in CONFIGS:
        return 0
    wanted, number = read_attributes(attributes), next(_pbuffer_numbers)
    width, height = (
        wanted.get(n) or 1 for n in (Attribute.PBUFFER_WIDTH, Attribute.PBUFFER_HEIGHT)
    )
    _drawables[number] = Drawable(width, height, CONFIGS[config])
    return number


@EXPORTS.add(None, HANDLE, HANDLE)
def glXDestroyWindow(display: int, number: int) -> None:
    if (drawable := _drawables.pop(number, None)) and (reel := frames.reel()):
        reel.forget(drawable)


@EXPORTS.add(None, HANDLE, HANDLE, c_int, INTS)
def glXQueryDrawable(display: int, number: int, name: int, value: Ints) -> None:
    if drawable := _drawables.get(number):
        size: dict[int, int] = {Attribute.WIDTH: drawable.width, Attribute.HEIGHT: drawable.height}
        value[0] = (drawable.config.attributes | size).get(name, 0)


@EXPORTS.add(None, HANDLE, HANDLE)
def glXSwapBuffers(display: int, number: int) -> None:
    """The drawable need not be the current one."""
    drawable, outer = _drawables.get(number), contexts.current_context()
    if drawable is None:
        return  # nothing was ever drawn there
    outer_surface = outer.surface if outer else None
    context = outer if outer_surface is drawable else drawable.context
    if context is None or not (context is outer or _contexts.handle_of(context)):
        return
    xlib.synchronise(display)  # so that the window is mapped
    contexts.make_current(context, drawable)
    try:
        context.swap()
        drawable.present(context)
        drawable.follow(context)
    finally:
        contexts.make_current(outer, outer_surface)


@EXPORTS.add(c_int, ctypes.c_uint)
def glXSwapIntervalMESA(interval: int) -> int:
    drawable = _drawables.get(glXGetCurrentDrawable())
    if drawable is None:
        return _BAD_CONTEXT
    drawable.swap_interval = interval
    return 0


@EXPORTS.add(c_int)
def glXGetSwapIntervalMESA() -> int:
    drawable = _drawables.get(glXGetCurrentDrawable())
    return drawable.swap_interval if drawable else 0


@EXPORTS.add(None)
def glXWaitGL() -> None:
    if context := _current():
        context.state.dispatch["glFinish"](context.state)


@EXPORTS.add(None)
def glXWaitX() -> None:
    if context := _current():
        xlib.synchronise(context.display)


EXPORTS["glXGetCurrentReadDrawable"] = EXPORTS["glXGetCurrentDrawable"]
EXPORTS["glXDestroyPbuffer"] = EXPORTS["glXDestroyWindow"]
