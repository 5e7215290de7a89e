"""Copies from the framebuffer to textures.

A plain copy stays on the device. Any other goes through the host, and so waits for the queue.
"""

from glsim.errors import InvalidEnum
from glsim.gl.entry import entry
from glsim.gl.read_pixels import format_for, read_planes, read_texels
from glsim.gl.texture_levels import (
    Place,
    check_limits,
    check_shape,
    define_level,
    find_place,
    find_region,
    note_write,
    to_internal_format,
    write_region,
)
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Box
from glsim.state.framebuffers.planes import Plane, converting
from glsim.state.machine import State
from glsim.state.textures import Level


def _copy_image(
    state: State,
    dimensions: int,
    target: int,
    level: int,
    internalformat: int,
    source: Rect,
    border: int,
) -> None:
    place, size = find_place(state, target, level, dimensions), (source.width, source.height, 1)
    if 1 <= internalformat <= 4:
        raise InvalidEnum("a copy needs a named `internalformat`, such as GL_RGB, not a count.")
    internal = to_internal_format(state, place, internalformat)
    check_shape(state, place, size, border)
    check_limits(place, internal, size, border)
    planes = read_planes(state, format_for(internal))
    if not _is_plain(state, planes[0], source, internal):
        texels = None if 0 in size else read_texels(state, planes, source, internal)
        define_level(state, place, Level.new(internal, size, texels, border))
        return
    found = place.contents  # a program that copies every frame keeps its storage
    if found is None or (found.format, found.size, found.border) != (internal, size, border):
        found = Level.new(internal, size, None, border)
        define_level(state, place, found)
    _copy_plainly(state, place, found, planes, source, Box(0, 0, 0, *size))


def _copy_region(
    state: State, dimensions: int, target: int, level: int, box: Box, x: int, y: int
) -> None:
    place, source = find_place(state, target, level, dimensions), Rect(x, y, box.width, box.height)
    found, box = find_region(place, box)
    planes = read_planes(state, format_for(found.format))
    if _is_plain(state, planes[0], source, found.format):
        _copy_plainly(state, place, found, planes, source, box)
    elif box.width and box.height:
        write_region(state, place, found, box, read_texels(state, planes, source, found.format))


def _is_plain(state: State, plane: Plane, source: Rect, internal: InternalFormat) -> bool:
    """Whether storing each texel as a fragment, under a mask, does the copy."""
    return (
        internal.renderable
        and (not internal.is_integer or internal.type is plane.format.type)
        and 0 not in (source.width, source.height)
        and source == source.intersection(plane.bounds)
        and not state.pixels.transfer.changes(format_for(internal))
    )


def _copy_plainly(
    state: State, place: Place, found: Level, planes: list[Plane], source: Rect, box: Box
) -> None:
    state.residency.use([place.texture])
    for plane, image in zip(planes, found.images, strict=True):
        into = Plane(image, found.format, source._replace(x=box.x, y=box.y), box.z)
        plane.part(source).copy_to(state.queue, into, converting(plane.format, found.format))
    note_write(state, place, found)


@entry(listable=True)
def glCopyTexImage1D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    x: int,
    y: int,
    width: int,
    border: int,
) -> None:
    _copy_image(state, 1, target, level, internalformat, Rect(x, y, width, 1), border)


@entry(listable=True)
def glCopyTexImage2D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    x: int,
    y: int,
    width: int,
    height: int,
    border: int,
) -> None:
    """A copy to luminance or a compressed format, or with a pixel transfer, waits for the host."""
    _copy_image(state, 2, target, level, internalformat, Rect(x, y, width, height), border)


@entry(listable=True)
def glCopyTexSubImage1D(
    state: State, target: int, level: int, xoffset: int, x: int, y: int, width: int
) -> None:
    _copy_region(state, 1, target, level, Box(xoffset, 0, 0, width, 1, 1), x, y)


@entry(listable=True)
def glCopyTexSubImage2D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    yoffset: int,
    x: int,
    y: int,
    width: int,
    height: int,
) -> None:
    _copy_region(state, 2, target, level, Box(xoffset, yoffset, 0, width, height, 1), x, y)


@entry(listable=True)
def glCopyTexSubImage3D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    yoffset: int,
    zoffset: int,
    x: int,
    y: int,
    width: int,
    height: int,
) -> None:
    _copy_region(state, 3, target, level, Box(xoffset, yoffset, zoffset, width, height, 1), x, y)
