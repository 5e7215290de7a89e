"""The files that a model refers to: buffers, material libraries and images."""

import hashlib
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from glsim.scene.images import BadImage, decode
from glsim.scene.model import ModelError, Pixels, Sources


class Folder:
    """A model's folder, and the warnings that come up while the model is read.

    Names come from the model, so they reach only regular files in or below the folder, and never
    the network.
    """

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._images: dict[str, Pixels | None] = {}
        self.warnings: list[str] = []
        self.sources: Sources = {}

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def read(self, name: str) -> bytes:
        self.sources[name] = None
        data = self._read(name)
        self.sources[name] = hashlib.sha256(data).hexdigest()
        return data

    def _read(self, name: str) -> bytes:
        if "://" in name and not name.startswith("file:"):
            raise ModelError(f"{name!r} is a URL, which glsim never fetches")
        # Exporters write backslashes, percent escapes, and paths from the author's own disk.
        paths = [PureWindowsPath(spelling) for spelling in (name, unquote(name))]
        for candidate in [path.as_posix() for path in paths] + [path.name for path in paths]:
            try:
                file = (self._path / candidate).resolve()
                if file.is_relative_to(self._path) and file.is_file():
                    return file.read_bytes()
            except (OSError, ValueError) as error:
                raise ModelError(f"{name!r} cannot be read ({error})") from error
        raise ModelError(f"{name!r} is not in the model's folder")

    def image(self, name: str, data: bytes | None = None) -> Pixels | None:
        """The image in `data`, or else in the named file. One that is unusable gets a warning."""
        if name not in self._images:
            try:
                self._images[name] = decode(name, self.read(name) if data is None else data)
            except (ModelError, BadImage) as error:
                self._images[name] = None
                self.warn(f"the texture {error}")
        return self._images[name]
