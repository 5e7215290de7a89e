"""The image file that a command writes."""

import io
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image

from glsim.errors import Error
from glsim.whole_files import check_writable, write_whole

FORMATS: dict[str, dict[str, Any]] = {
    ".png": {"format": "PNG"},
    ".jpg": {"format": "JPEG", "quality": 95, "subsampling": 0},
    ".jpeg": {"format": "JPEG", "quality": 95, "subsampling": 0},
    ".webp": {"format": "WEBP", "lossless": True},
    ".bmp": {"format": "BMP"},
    ".tif": {"format": "TIFF"},
    ".tiff": {"format": "TIFF"},
}


class ImageFile:
    """A place for an image. Making one proves that it can be written, before any work is done."""

    def __init__(self, path: Path) -> None:
        check_output(path, FORMATS)
        self._path = path

    def write(self, image: Image.Image) -> None:
        with _explained(self._path):
            encoded = io.BytesIO()
            image.save(encoded, **FORMATS[self._path.suffix.lower()])
            write_whole(self._path, encoded.getvalue())


def check_output(path: Path, suffixes: Collection[str]) -> None:
    with _explained(path):
        if path.is_dir():
            raise _error(path, "it is a folder")
        if path.suffix.lower() not in suffixes:
            raise _error(path, f"its name must end in one of {', '.join(suffixes)}")
        if not path.parent.is_dir():
            raise _error(path, f"the folder {path.parent} does not exist")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise _error(path, "it is read-only, or not a regular file")
        check_writable(path)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise _error(path, str(getattr(error, "strerror", None) or error).lower()) from error


def _error(path: Path, cause: str) -> Error:
    return Error(f"Cannot write {path}: {cause}.")
