"""Files that are written whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write_whole(path: Path, data: bytes, *, durable: bool = True) -> None:
    """A file that is not `durable` does not wait for the disk, so a power cut may damage it."""
    with _draft(path) as (draft, target):
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        draft.replace(target)


def check_writable(path: Path) -> None:
    """Raises `OSError` unless the folder takes a new file. It leaves nothing behind."""
    with _draft(path) as (draft, _):
        draft.touch(exist_ok=False)


@contextmanager
def _draft(path: Path) -> Iterator[tuple[Path, Path]]:
    """A new name beside the target, so that renaming it is atomic, and the target itself."""
    target = Path(os.path.realpath(path))  # a link is written through, not replaced
    draft = target.parent / f".{os.urandom(8).hex()}.partial"
    try:
        yield draft, target
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
