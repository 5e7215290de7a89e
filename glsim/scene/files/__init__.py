"""Model files. trimesh parses OBJ, PLY and STL, and their modules cover what it skips or misreads.

Importing this package imports trimesh, which is slow.
"""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from glsim import matrices
from glsim.scene.files.folder import Folder
from glsim.scene.files.gltf import read_gltf
from glsim.scene.files.obj import read_obj
from glsim.scene.files.ply import read_ply
from glsim.scene.files.stl import read_stl
from glsim.scene.model import Model, ModelError, Part, Sources

type Axis = Literal["y", "z"]

# Each format's reader, and the axis that its files usually point upwards.
FORMATS: dict[str, tuple[Callable[[bytes, Folder], list[Part]], Axis]] = {
    ".glb": (read_gltf, "y"),
    ".gltf": (read_gltf, "y"),
    ".obj": (read_obj, "y"),
    ".ply": (read_ply, "y"),
    ".stl": (read_stl, "z"),
}
MAX_FILE_BYTES = 2**32
MAX_PRIMITIVES = 200_000_000  # as drawn, counting each use of a shared geometry
_ITSELF = "."  # among its sources, whatever the model's own file is called

# What trimesh would log, with a traceback, reaches the user as one of the model's warnings.
logging.getLogger("trimesh").addHandler(logging.NullHandler())


def load_model(path: Path, up: Axis | None = None) -> Model:
    """Reads a file, and turns it so that y is up. It opens nothing outside the file's folder."""
    try:
        return _load(path, up)
    except ModelError as error:
        raise ModelError(f"Cannot load {path}: {error}.") from error


def is_unchanged(path: Path, sources: Sources) -> bool:
    """Whether a model and the files that it asks for are as they were. It parses nothing."""
    folder = Folder(path.parent)
    with suppress(ModelError):
        folder.sources[_ITSELF] = hashlib.sha256(_read(path)).hexdigest()
    for name in sources.keys() - {_ITSELF}:
        with suppress(ModelError):
            folder.read(name)
    return folder.sources == sources


def _load(path: Path, up: Axis | None) -> Model:
    data = _read(path)
    reader, usual_up = FORMATS[path.suffix.lower()]
    folder = Folder(path.parent)
    try:
        with np.errstate(all="ignore"):
            parts = reader(data, folder)
    except (ModelError, MemoryError):
        raise
    except Exception as error:  # trimesh meets a damaged file with every kind of exception
        raise ModelError(f"the file is damaged ({_describe(error)})") from error
    turn = matrices.IDENTITY
    if (up or usual_up) == "z":
        turn = matrices.rotation(-90, 1, 0, 0)
        parts = [replace(part, transform=matrices.multiply(turn, part.transform)) for part in parts]

    if not parts:
        raise ModelError("; ".join(["it holds no triangles, lines or points", *folder.warnings]))
    if (count := sum(len(part.geometry.indices) for part in parts)) > MAX_PRIMITIVES:
        raise ModelError(f"it has {count:,} primitives; the limit is {MAX_PRIMITIVES:,}")
    sources = folder.sources | {_ITSELF: hashlib.sha256(data).hexdigest()}
    return Model(tuple(parts), tuple(folder.warnings), turn, sources)


def _read(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise ModelError("it is a folder" if path.is_dir() else "it is not a regular file")
        if path.suffix.lower() not in FORMATS:
            raise ModelError(f"its name must end in one of {', '.join(FORMATS)}")
        if size > MAX_FILE_BYTES:
            raise ModelError(f"it is larger than {MAX_FILE_BYTES >> 30} GiB")
        data = path.read_bytes()
    except OSError as error:
        raise ModelError(str(error.strerror).lower()) from error
    if not data or data.isspace():
        raise ModelError("the file is empty")
    if data.startswith(b"version https://git-lfs"):
        raise ModelError("it is only a Git LFS pointer; `git lfs pull` fetches the model")
    return data


def _describe(error: Exception) -> str:
    match error:
        case KeyError():
            return f"{error} is missing or unknown"
        case IndexError():
            return f"it refers to something that it does not hold: {error}"
        case AttributeError() | TypeError():
            return f"a value has the wrong type: {error}"
        case AssertionError():
            return "its data is shorter than it declares"
        case ValueError() if "unexpected length" in str(error):
            return "its data is not as long as its header declares"
        case _:
            return str(error).rstrip("!.") or type(error).__name__
