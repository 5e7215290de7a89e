"""A model's folder of output, and which of the files in it are the job's and finished.

`job.json` says what the files are made from. Each file is written whole, and the record changes
only while none of the files that it no longer describes exist. So wherever a job is cut off, a
file that the record names is either right or absent. Any other file is somebody else's.
"""

import json
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict, astuple, dataclass, replace
from functools import cache
from importlib import metadata
from pathlib import Path

from glsim.cli.job.tasks import SUFFIXES, Look, Wanted
from glsim.cli.options import MAX_VIEWS
from glsim.errors import Error
from glsim.scene.files import is_unchanged
from glsim.scene.model import Sources
from glsim.whole_files import write_whole

RECORD = "job.json"
_DRAFTS = f".{'[0-9a-f]' * 16}.partial"  # as `write_whole` names them
_OPTIONS = {"glsim": "the version", "width": "--size", "height": "--size"}


class Occupied(Error):
    """The folder holds something that the job may not replace."""


@dataclass(frozen=True)
class _Record:
    glsim: str
    model: str  # from the record's folder
    look: Look
    wanted: Wanted
    sources: Sources
    warnings: tuple[str, ...]

    @property
    def names(self) -> set[str]:
        return set(self.wanted.names(self.look.views))


@cache
def version() -> str:
    return metadata.version("glsim")


class Store:
    """Making one changes nothing on disk, so a model that fails to load leaves no trace."""

    def __init__(
        self, folder: Path, model: Path, look: Look, wanted: Wanted, *, overwrite: bool
    ) -> None:
        self.folder = folder
        self._model = model
        relative = Path(
            os.path.relpath(os.path.realpath(model.parent), os.path.realpath(folder)), model.name
        )
        self._record = _Record(version(), relative.as_posix(), look, wanted, {}, ())
        self._is_claimed = False
        names = self._record.names
        old = self._read_record()
        owned = old.names if old else set()
        files = [path for path in (folder, *map(folder.joinpath, wanted.outputs)) if path.is_file()]
        for path in files + [folder / name for name in sorted(names - owned)]:
            if os.path.lexists(path):
                raise Occupied(f"{path} is in the way, and is not from glsim. Move it.")

        self._stale = set[str]()
        if old and self._can_resume(old, overwrite):
            # Outputs can be added to a finished job, and those left out stay the job's.
            both = Wanted(*map(max, astuple(old.wanted), astuple(wanted)))
            self._record = replace(old, model=self._record.model, wanted=both)
            self.missing = {name for name in names if not os.path.lexists(folder / name)}
        else:
            self._stale, self.missing = owned, names

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._record.warnings

    def note(self, sources: Sources, warnings: tuple[str, ...]) -> None:
        """Takes in what a worker read. All of a folder's files must come from the same bytes."""
        if self._record.sources not in ({}, sources):
            raise Occupied(f"{self._model} changed during the job, or a worker sees another file.")
        self._record = replace(self._record, sources=sources, warnings=warnings)

    def write(self, files: Mapping[str, bytes]) -> None:
        paths = {self.folder / name: data for name, data in files.items() if name in self.missing}
        with writing():
            if not self._is_claimed:
                self._claim()
            for parent in {path.parent for path in paths}:
                parent.mkdir(exist_ok=True)
            with ThreadPoolExecutor() as threads:  # each file waits for the disk
                list(threads.map(write_whole, paths, paths.values()))
        self.missing -= files.keys()

    def _claim(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for name in self._stale:
            (self.folder / name).unlink(missing_ok=True)
        for folder in (self.folder, *(self.folder / output for output in SUFFIXES)):
            for draft in folder.glob(_DRAFTS):  # left by a job that was killed
                draft.unlink()
            if self._stale and folder != self.folder:
                with suppress(OSError):  # it is absent, or holds somebody else's files
                    folder.rmdir()
        write_whole(self.folder / RECORD, json.dumps(asdict(self._record), indent=1).encode())
        self._is_claimed = True

    def _can_resume(self, old: _Record, overwrite: bool) -> bool:
        """An edited model is simply drawn again, but other work is not thrown away unasked."""
        then, now = ({"glsim": r.glsim, **asdict(r.look)} for r in (old, self._record))
        changed = [_OPTIONS.get(key, f"--{key}") for key in now if now[key] != then[key]]
        if not changed and is_unchanged(self._model, old.sources):
            return True
        if overwrite or (not changed and old.model == self._record.model):
            return False
        other = " and ".join(dict.fromkeys(changed)) or f"the model, {old.model}"
        raise Occupied(
            f"{self.folder} holds a job that differs in {other}. "
            "Give another output folder, or --overwrite to replace it."
        )

    def _read_record(self) -> _Record | None:
        path = self.folder / RECORD
        try:
            fields = json.loads(path.read_bytes())
            parts = {"look": Look(**fields["look"]), "wanted": Wanted(**fields["wanted"])}
            parts |= {"sources": dict(fields["sources"]), "warnings": tuple(fields["warnings"])}
            record = _Record(**fields | parts)
            if record.look.views not in range(1, MAX_VIEWS + 1):
                raise ValueError(record.look.views)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise Occupied(f"Cannot read {path}: {str(error.strerror).lower()}.") from error
        except (ValueError, TypeError, KeyError) as error:
            raise Occupied(f"{path} is in the way: it is damaged, or not from glsim.") from error
        return record


@contextmanager
def writing() -> Iterator[None]:
    """A full or read-only disk ends the job, since the next model would fare no better."""
    try:
        yield
    except OSError as error:
        raise Error(f"Cannot write {error.filename}: {str(error.strerror).lower()}.") from error
