"""Compressed images. OpenGL 1.3 asks for these calls, but for no format that they could take. The
generic formats, such as GL_COMPRESSED_RGB, are for glTexImage*, which stores them uncompressed."""

from glsim.errors import InvalidEnum, InvalidOperation, Unsupported
from glsim.gl import constants as c
from glsim.gl.checks import enum_name
from glsim.gl.entry import entry
from glsim.gl.memory import Data
from glsim.gl.tables import add_constants
from glsim.gl.texture_levels import find_place
from glsim.state.machine import State


def _refuse(state: State, dimensions: int, target: int, level: int, format: int) -> None:
    find_place(state, target, level, dimensions, proxy=True)
    if c.GL_COMPRESSED_RED_RGTC1 <= format <= c.GL_COMPRESSED_SIGNED_RG_RGTC2:
        raise Unsupported(f"glsim does not implement {enum_name(format)}.")
    raise InvalidEnum(
        f"{enum_name(format)} is not among GL_COMPRESSED_TEXTURE_FORMATS, which is empty. "
        "Decompress the image, and give it to glTexImage*."
    )


@entry(listable=True)
def glCompressedTexImage1D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    width: int,
    border: int,
    imageSize: int,
    data: Data,
) -> None:
    """Always refuses: there is no specific compressed format."""
    _refuse(state, 1, target, level, internalformat)


@entry(listable=True)
def glCompressedTexImage2D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    width: int,
    height: int,
    border: int,
    imageSize: int,
    data: Data,
) -> None:
    """Always refuses: there is no specific compressed format."""
    _refuse(state, 2, target, level, internalformat)


@entry(listable=True)
def glCompressedTexImage3D(
    state: State,
    target: int,
    level: int,
    internalformat: int,
    width: int,
    height: int,
    depth: int,
    border: int,
    imageSize: int,
    data: Data,
) -> None:
    """Always refuses: there is no specific compressed format."""
    _refuse(state, 3, target, level, internalformat)


@entry(listable=True)
def glCompressedTexSubImage1D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    width: int,
    format: int,
    imageSize: int,
    data: Data,
) -> None:
    """Always refuses: there is no specific compressed format."""
    _refuse(state, 1, target, level, format)


@entry(listable=True)
def glCompressedTexSubImage2D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    yoffset: int,
    width: int,
    height: int,
    format: int,
    imageSize: int,
    data: Data,
) -> None:
    """Always refuses: there is no specific compressed format."""
    _refuse(state, 2, target, level, format)


@entry(listable=True)
def glCompressedTexSubImage3D(
    state: State,
    target: int,
    level: int,
    xoffset: int,
    yoffset: int,
    zoffset: int,
    width: int,
    height: int,
    depth: int,
    format: int,
    imageSize: int,
    data: Data,
) -> None:
    """Always refuses: there is no specific compressed format."""
    _refuse(state, 3, target, level, format)


@entry()
def glGetCompressedTexImage(state: State, target: int, level: int, img: Data = None) -> None:
    """Always refuses: no image is stored compressed."""
    raise InvalidOperation(f"{find_place(state, target, level)} is not compressed.")


add_constants({c.GL_NUM_COMPRESSED_TEXTURE_FORMATS: 0, c.GL_COMPRESSED_TEXTURE_FORMATS: ()})
