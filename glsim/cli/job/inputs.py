"""From the files and folders on the command line to models with names of their own."""

import glob
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from glsim.errors import Error
from glsim.scene.files import FORMATS


def find_models(inputs: Sequence[Path]) -> dict[Path, Path]:
    """Each model by its name: its path from the deepest folder that holds all the inputs."""
    models: list[Path] = []
    folders = []
    for path in (match for given in inputs for match in _expanded(given)):
        is_folder = os.path.isdir(path)  # noqa: PTH112 (before Python 3.14, Path.is_dir may raise)
        found = sorted(_models_in(path)) if is_folder else [path]
        if not found:
            raise Error(f"{path} holds no file whose name ends in one of {', '.join(FORMATS)}.")
        models += found
        folders.append(_absolute(path if is_folder else path.parent))
    root = os.path.commonpath(folders)
    return {_absolute(path).relative_to(root): path for path in models}


def _expanded(path: Path) -> list[Path]:
    """Windows' shells leave wildcards to the program."""
    matches = [] if os.path.lexists(path) else glob.glob(str(path))  # noqa: PTH207
    return [Path(match) for match in sorted(matches)] or [path]


def _models_in(folder: Path) -> Iterator[Path]:
    """Hidden files and folders are left out: macOS puts a `._chair.obj` beside `chair.obj`."""

    def refuse(error: OSError) -> None:
        raise Error(f"Cannot list {error.filename}: {str(error.strerror).lower()}.") from error

    for parent, folders, names in folder.walk(on_error=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            if not name.startswith(".") and Path(name).suffix.lower() in FORMATS:
                yield parent / name


def _absolute(path: Path) -> Path:
    """Links stay as they are, so that a name is the one that the user sees."""
    return Path(os.path.abspath(path))  # noqa: PTH100
