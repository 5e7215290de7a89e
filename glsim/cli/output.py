"""The image file that a command writes."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image

from glsim.errors import Error
from glsim.whole_files import check_writable, write_whole

_FORMATS: dict[str, dict[str, Any]] = {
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
        self._path = path
        with self._explained():
            if path.is_dir():
                raise self._error("it is a folder")
            if path.suffix.lower() not in _FORMATS:
                raise self._error(f"its name must end in one of {', '.join(_FORMATS)}")
            if not path.parent.is_dir():
                raise self._error(f"the folder {path.parent} does not exist")
            if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
                raise self._error("it is read-only, or not a regular file")
            check_writable(path)

    def write(self, image: Image.Image) -> None:
        with self._explained():
            encoded = io.BytesIO()
            image.save(encoded, **_FORMATS[self._path.suffix.lower()])
            write_whole(self._path, encoded.getvalue())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            raise self._error(str(getattr(error, "strerror", None) or error).lower()) from error

    def _error(self, cause: str) -> Error:
        return Error(f"Cannot write {self._path}: {cause}.")
