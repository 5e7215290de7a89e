"""Pbuffers."""

from glsim.dropin import frames
from glsim.dropin.contexts import Handles, Surface, current_context
from glsim.dropin.egl import constants as e
from glsim.dropin.egl.calls import (
    BOOLEAN,
    INT,
    POINTER,
    Refusal,
    export,
    find,
    read_attributes,
    write_int,
)
from glsim.dropin.egl.configs import find_config
from glsim.dropin.egl.displays import check_display
from glsim.pipeline.limits import MAX_TARGET_SIZE

_FIXED = {  # a pbuffer may be asked for these attributes, but for no other values of them
    e.EGL_TEXTURE_FORMAT: e.EGL_NO_TEXTURE,
    e.EGL_TEXTURE_TARGET: e.EGL_NO_TEXTURE,
    e.EGL_MIPMAP_TEXTURE: False,
    e.EGL_GL_COLORSPACE: e.EGL_GL_COLORSPACE_LINEAR,
}


class Pbuffer(Surface):
    """`attributes` has the size that was asked for, whose sides may be 0."""

    def __init__(self, attributes: dict[int, int], samples: int) -> None:
        super().__init__(attributes[e.EGL_WIDTH] or 1, attributes[e.EGL_HEIGHT] or 1, samples)
        self.attributes = attributes


SURFACES = Handles[Pbuffer]()


def find_surface(display: int, surface: int) -> Pbuffer:
    check_display(display)
    return find(SURFACES, surface, e.EGL_BAD_SURFACE)


@export(POINTER, POINTER, POINTER, POINTER)
def eglCreatePbufferSurface(display: int, config: int, attributes: int) -> int:
    samples = find_config(display, config)[e.EGL_SAMPLES] or 1
    values = _FIXED | {e.EGL_WIDTH: 0, e.EGL_HEIGHT: 0, e.EGL_LARGEST_PBUFFER: False}
    values |= read_attributes(attributes, values)
    if not _FIXED.items() <= values.items():
        raise Refusal(e.EGL_BAD_MATCH)
    for side in (e.EGL_WIDTH, e.EGL_HEIGHT):
        if values[side] < 0:
            raise Refusal(e.EGL_BAD_PARAMETER)
        if values[side] > MAX_TARGET_SIZE and not values[e.EGL_LARGEST_PBUFFER]:
            raise Refusal(e.EGL_BAD_ALLOC)
        values[side] = min(values[side], MAX_TARGET_SIZE)
    values |= {
        e.EGL_CONFIG_ID: config,
        e.EGL_RENDER_BUFFER: e.EGL_BACK_BUFFER,
        e.EGL_SWAP_BEHAVIOR: e.EGL_BUFFER_PRESERVED,
    }
    return SURFACES.add(Pbuffer(values, samples))


@export(BOOLEAN, POINTER, POINTER)
def eglDestroySurface(display: int, surface: int) -> bool:
    find_surface(display, surface)
    del SURFACES[surface]
    return True


@export(BOOLEAN, POINTER, POINTER, INT, POINTER)
def eglQuerySurface(display: int, surface: int, attribute: int, value: int) -> bool:
    attributes = find_surface(display, surface).attributes
    return write_int(value, find(attributes, attribute, e.EGL_BAD_ATTRIBUTE))


@export(BOOLEAN, POINTER, POINTER)
def eglSwapBuffers(display: int, surface: int) -> bool:
    """A pbuffer has one buffer, so this only ends a frame."""
    pbuffer, context = find_surface(display, surface), current_context()
    if context is None or context.surface is not pbuffer:
        raise Refusal(e.EGL_BAD_SURFACE)
    context.state.queue.flush()
    if reel := frames.reel():
        reel.add(context.color(), pbuffer)
    return True


@export(BOOLEAN, POINTER, INT)
def eglSwapInterval(display: int, interval: int) -> bool:
    """The configurations clamp it to 0."""
    check_display(display)
    if current_context() is None:
        raise Refusal(e.EGL_BAD_CONTEXT)
    return True
