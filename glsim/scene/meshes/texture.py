"""A 2D texture that belongs to no context."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from glsim.glsl.program import TextureTarget
from glsim.pipeline import formats
from glsim.pipeline.limits import MAX_BUFFER_BYTES, MAX_TARGET_SIZE
from glsim.pipeline.storage import Words
from glsim.pipeline.texture import Filter, Wrap
from glsim.scene.meshes.arguments import Choice, choose
from glsim.scene.meshes.targets import FORMATS
from glsim.state import textures
from glsim.state.mipmaps import resize
from glsim.state.sampling import texture_set
from glsim.state.texture_parameters import MinFilter, Parameters

if TYPE_CHECKING:
    from PIL.Image import Image

_CHANNELS = {1: "rrr1", 2: "rrrg", 3: "rgb1", 4: "rgba"}
_FORMAT_NAMES = {"u1": "rgba8", "u2": "rgba16", "f2": "rgba32f", "f4": "rgba32f", "f8": "rgba32f"}


class Texture:
    """An array, a Pillow image or an image file, which is copied and never changes.

    An array is (height, width) or (height, width, 1 to 4), with the top row first, as
    `Context.color` gives it. That row is at t = 1. `wrap` may be a pair, for s and t.
    """

    def __init__(
        self,
        source: "NDArray[Any] | Image | str | os.PathLike[str]",
        *,
        filter: Choice[Filter] = Filter.LINEAR,
        mipmaps: bool = True,
        wrap: Choice[Wrap] | tuple[Choice[Wrap], Choice[Wrap]] = Wrap.REPEAT,
    ) -> None:
        filter = choose(Filter, filter, "filter")
        pair = wrap if isinstance(wrap, tuple) and len(wrap) == 2 else (wrap, wrap)
        wrap_s, wrap_t = (choose(Wrap, each, "wrap") for each in pair)
        pixels = source if isinstance(source, np.ndarray) else _read(source)
        self.format, texels = _texels(pixels)
        self.height, self.width = pixels.shape[:2]

        min_filter = MinFilter((filter, filter if mipmaps else None))
        parameters = Parameters(min_filter, filter, wrap_s, wrap_t)
        texture = textures.Texture(0, TextureTarget.TEXTURE_2D, parameters)
        internal = FORMATS[self.format]
        base = textures.Level.new(internal, (self.width, self.height, 1), texels, 0)
        texture.set_level(0, 0, base)
        for level, size in texture.mipmap_sizes(base).items() if mipmaps else ():
            texels = resize(texels, internal, size)
            texture.set_level(level, 0, textures.Level.new(internal, size, texels, 0))
        (self.binding,) = texture_set(((textures.Reading(),), False, texture))
        texture.forget()  # which breaks a cycle, so that the images go with this object

    def __repr__(self) -> str:
        return f"<Texture {self.width}×{self.height} {self.format}>"


def _read(source: object) -> NDArray[np.uint8]:
    from PIL.Image import Image

    from glsim.scene.images import decode

    if isinstance(source, Image):
        return decode("source", source, upright=True)
    if isinstance(source, str | os.PathLike):
        return decode(os.fspath(source), Path(source).read_bytes(), upright=True)
    raise TypeError(
        f"`source` must be a numpy array, a Pillow image or a path, not {type(source).__name__}."
    )


def _texels(pixels: NDArray[Any]) -> tuple[str, Words]:
    name = _FORMAT_NAMES.get(pixels.dtype.str[1:])
    if name is None:
        raise TypeError(f"`source` holds {pixels.dtype}, but must hold uint8, uint16 or floats.")
    channels = pixels[..., None] if pixels.ndim == 2 else pixels
    if channels.ndim != 3 or channels.shape[2] not in _CHANNELS:
        raise ValueError(
            f"`source` has the shape {pixels.shape}, but needs (height, width) or "
            "(height, width, 1 to 4)."
        )
    height, width, count = channels.shape
    internal = FORMATS[name]
    fits = 4 * internal.layout.words * width * height <= MAX_BUFFER_BYTES
    if not (fits and 0 < width <= MAX_TARGET_SIZE and 0 < height <= MAX_TARGET_SIZE):
        raise ValueError(
            f"`source` is {width}×{height}, but sides go from 1 to {MAX_TARGET_SIZE}, and an "
            "image holds less than 2 GiB."
        )
    one = 1 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max
    rgba = formats.rearrange(channels[None, ::-1], "rgba"[:count], _CHANNELS[count], one)
    if name == "rgba8":
        return name, formats.bytes_to_texels(rgba)
    return name, formats.widen(formats.to_floats(rgba, np.float64) / one, internal)
