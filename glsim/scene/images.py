"""Image files and Pillow images as RGBA bytes, top row first."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.scene.model import Pixels

# Pillow knows others, but hands some of them to outside programs.
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "PPM", "TGA")


class BadImage(ValueError):
    """The message starts with the image's name."""


def decode(name: str, source: bytes | Image.Image, *, upright: bool = False) -> Pixels:
    """`upright` turns a photograph as its EXIF tag says, which model formats forbid."""
    try:
        # The size is checked here, against a limit that is glsim's own.
        with warnings.catch_warnings(action="ignore"):
            if isinstance(source, bytes):
                source = Image.open(io.BytesIO(source), formats=_FORMATS)
            if max(source.size) <= MAX_TARGET_SIZE:
                return _rgba(ImageOps.exif_transpose(source) if upright else source)
    except UnidentifiedImageError as error:
        raise BadImage(f"{name!r} is not an image of a kind that glsim reads") from error
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise BadImage(f"{name!r} is damaged ({error})") from error
    raise BadImage(f"{name!r} is more than {MAX_TARGET_SIZE} pixels across")


def _rgba(image: Image.Image) -> Pixels:
    if image.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip and not scale
        image = Image.fromarray((np.asarray(image).clip(0, 0xFFFF) >> 8).astype(np.uint8))
    return np.asarray(image.convert("RGBA"))
