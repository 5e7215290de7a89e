"""Multisample textures, which only draws can fill."""

from glsim.errors import GLError, InvalidOperation, InvalidValue, OutOfMemory
from glsim.gl import constants as c
from glsim.gl.checks import check_sizes
from glsim.gl.entry import entry
from glsim.gl.framebuffers.renderbuffers import drawable_format
from glsim.gl.tables import EXTENSIONS, add_constants
from glsim.gl.texture_levels import check_bytes, check_limits, define_level, find_place
from glsim.pipeline.limits import MAX_SAMPLES
from glsim.pipeline.packing import Size
from glsim.state.machine import State
from glsim.state.textures import Level


def _define(
    state: State,
    dimensions: int,
    target: int,
    samples: int,
    internalformat: int,
    size: Size,
    fixed: int,
) -> None:
    place = find_place(state, target, 0, dimensions, proxy=True, multisample=True)
    internal = drawable_format(state, internalformat)
    check_sizes(width=size[0], height=size[1], depth=size[2])
    if samples < 1:
        raise InvalidValue(f"`samples` is {samples}, but must be at least 1.")
    try:
        if samples > MAX_SAMPLES:
            raise InvalidOperation(f"`samples` is {samples}, but the most is {MAX_SAMPLES}.")
        check_limits(place, internal, size, 0)
        check_bytes(internal, size, MAX_SAMPLES)
    except (GLError, OutOfMemory):
        if not place.is_proxy:
            raise
        place.texture.levels.clear()
        return
    if place.is_proxy:
        level = Level(internal, size, None, samples=MAX_SAMPLES, fixed_locations=bool(fixed))
        place.texture.set_level(0, 0, level)
    else:
        level = Level.new(internal, size, samples=MAX_SAMPLES)
        level.fixed_locations = bool(fixed)
        define_level(state, place, level)


@entry()
def glTexImage2DMultisample(
    state: State,
    target: int,
    samples: int,
    internalformat: int,
    width: int,
    height: int,
    fixedsamplelocations: int,
) -> None:
    """Any count of samples from 1 to 4 gives 4."""
    _define(state, 2, target, samples, internalformat, (width, height, 1), fixedsamplelocations)


@entry()
def glTexImage3DMultisample(
    state: State,
    target: int,
    samples: int,
    internalformat: int,
    width: int,
    height: int,
    depth: int,
    fixedsamplelocations: int,
) -> None:
    _define(state, 3, target, samples, internalformat, (width, height, depth), fixedsamplelocations)


add_constants(
    dict.fromkeys(
        (c.GL_MAX_COLOR_TEXTURE_SAMPLES, c.GL_MAX_DEPTH_TEXTURE_SAMPLES, c.GL_MAX_INTEGER_SAMPLES),
        MAX_SAMPLES,
    )
)
EXTENSIONS.append("GL_ARB_texture_multisample")
