"""Making contexts, and making them current."""

from glsim.dropin.contexts import ClientContext, Handles, current_context, has_version, make_current
from glsim.dropin.egl import constants as e
from glsim.dropin.egl.calls import (
    BOOLEAN,
    DISPLAY,
    INT,
    POINTER,
    Refusal,
    export,
    find,
    read_attributes,
    write_int,
)
from glsim.dropin.egl.configs import find_config
from glsim.dropin.egl.displays import check_display, initialized
from glsim.dropin.egl.surfaces import SURFACES, find_surface
from glsim.errors import NoContext, Unsupported

_CORE, _COMPATIBILITY = (
    e.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
    e.EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
)
_DEFAULTS = {
    e.EGL_CONTEXT_MAJOR_VERSION: 1,
    e.EGL_CONTEXT_MINOR_VERSION: 0,
    e.EGL_CONTEXT_OPENGL_PROFILE_MASK: _CORE,
    e.EGL_CONTEXT_FLAGS_KHR: 0,
    e.EGL_CONTEXT_OPENGL_DEBUG: False,
    e.EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE: False,
}
_FIRST_WITH_PROFILES = (3, 2)


class EGLContext(ClientContext):
    config = 0
    handle = 0  # it outlasts eglDestroyContext, for as long as the context is current


CONTEXTS = Handles[EGLContext]()


def _find_context(display: int, context: int) -> EGLContext:
    check_display(display)
    return find(CONTEXTS, context, e.EGL_BAD_CONTEXT)


def _current() -> EGLContext | None:
    context = current_context()
    return context if isinstance(context, EGLContext) else None


@export(POINTER, POINTER, POINTER, POINTER, POINTER)
def eglCreateContext(display: int, config: int, share: int, attributes: int) -> int:
    check_display(display)
    if config:
        find_config(display, config)
    values = _DEFAULTS | read_attributes(attributes, _DEFAULTS)
    version = values[e.EGL_CONTEXT_MAJOR_VERSION], values[e.EGL_CONTEXT_MINOR_VERSION]
    has_profiles = version >= _FIRST_WITH_PROFILES
    profile = values[e.EGL_CONTEXT_OPENGL_PROFILE_MASK] if has_profiles else _COMPATIBILITY
    if profile not in (_CORE, _COMPATIBILITY) or not has_version(version):
        raise Refusal(e.EGL_BAD_MATCH)
    debug_flag = values[e.EGL_CONTEXT_FLAGS_KHR] & e.EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR
    context = EGLContext(
        core=profile == _CORE,
        share=_find_context(display, share) if share else None,
        debug=bool(debug_flag or values[e.EGL_CONTEXT_OPENGL_DEBUG]),
    )
    context.config, context.handle = config, CONTEXTS.add(context)
    return context.handle


@export(BOOLEAN, POINTER, POINTER)
def eglDestroyContext(display: int, context: int) -> bool:
    _find_context(display, context).destroy()
    del CONTEXTS[context]
    return True


@export(BOOLEAN, POINTER, POINTER, POINTER, POINTER)
def eglMakeCurrent(display: int, draw: int, read: int, context: int) -> bool:
    if bool(draw) != bool(read) or (draw and not context):
        raise Refusal(e.EGL_BAD_MATCH)
    if not context:
        check_display(display, ready=False)
        return eglReleaseThread()
    found = _find_context(display, context)
    surface = find_surface(display, draw) if draw else None
    if read != draw:
        raise Unsupported("eglMakeCurrent: glsim reads from the surface that it draws on.")
    try:
        make_current(found, surface)
    except NoContext:
        raise Refusal(e.EGL_BAD_ACCESS) from None
    return True


@export(BOOLEAN)
def eglReleaseThread() -> bool:
    if _current():
        make_current(None)
    return True


@export(BOOLEAN, POINTER)
def eglTerminate(display: int) -> bool:
    check_display(display, ready=False)
    initialized.discard(display)
    SURFACES.clear()
    while CONTEXTS:
        CONTEXTS.popitem()[1].destroy()
    return True


@export(POINTER)
def eglGetCurrentContext() -> int:
    context = _current()
    return context.handle if context else 0


@export(POINTER)
def eglGetCurrentDisplay() -> int:
    return DISPLAY if _current() else 0


@export(POINTER, INT)
def eglGetCurrentSurface(which: int) -> int:
    if which not in (e.EGL_DRAW, e.EGL_READ):
        raise Refusal(e.EGL_BAD_PARAMETER)
    context = _current()
    return SURFACES.handle_of(context.surface) if context else 0


@export(BOOLEAN, POINTER, POINTER, INT, POINTER)
def eglQueryContext(display: int, context: int, attribute: int, value: int) -> bool:
    found = _find_context(display, context)
    values = {
        e.EGL_CONFIG_ID: found.config,
        e.EGL_CONTEXT_CLIENT_TYPE: e.EGL_OPENGL_API,
        e.EGL_CONTEXT_CLIENT_VERSION: 3,
        e.EGL_RENDER_BUFFER: e.EGL_BACK_BUFFER if found.surface else e.EGL_NONE,
    }
    return write_int(value, find(values, attribute, e.EGL_BAD_ATTRIBUTE))


@export(BOOLEAN)
def eglWaitClient() -> bool:
    if context := _current():
        context.state.queue.finish()
    return True


@export(BOOLEAN)
def eglWaitGL() -> bool:
    return eglWaitClient()


@export(BOOLEAN, INT)
def eglWaitNative(engine: int) -> bool:
    """Nothing else draws on a pbuffer."""
    if engine != e.EGL_CORE_NATIVE_ENGINE:
        raise Refusal(e.EGL_BAD_PARAMETER)
    return True
