"""Image files that are written whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image

from glsim.errors import Error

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
        self._target = Path(os.path.realpath(path))  # a link is written through, not replaced
        with self._draft() as draft:
            if self._target.is_dir():
                raise self._error("it is a folder")
            if path.suffix.lower() not in _FORMATS:
                raise self._error(f"its name must end in one of {', '.join(_FORMATS)}")
            if not self._target.parent.is_dir():
                raise self._error(f"the folder {path.parent} does not exist")
            if self._target.exists() and not (self._target.is_file() and os.access(path, os.W_OK)):
                raise self._error("it is read-only, or not a regular file")
            draft.touch(exist_ok=False)

    def write(self, image: Image.Image) -> None:
        with self._draft() as draft:
            with draft.open("xb") as file:
                image.save(file, **_FORMATS[self._path.suffix.lower()])
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._target)

    @contextmanager
    def _draft(self) -> Iterator[Path]:
        """A name beside the target, so that renaming it is atomic. Nothing is left under it."""
        draft = self._target.parent / f".glsim-{secrets.token_hex(8)}"
        try:
            yield draft
        except (OSError, ValueError) as error:
            raise self._error(str(getattr(error, "strerror", None) or error).lower()) from error
        finally:
            if os.path.lexists(draft):
                draft.unlink()

    def _error(self, cause: str) -> Error:
        return Error(f"Cannot write {self._path}: {cause}.")
