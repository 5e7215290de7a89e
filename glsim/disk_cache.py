"""Results that outlive a process, in a folder that any number of processes share.

An entry is one file of compressed JSON, named for its key. It is renamed into place, so nothing
needs a lock. A cache that is missing, damaged or read-only costs time and nothing else.
"""

import hashlib
import json
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from glsim.errors import Error
from glsim.whole_files import write_whole

DEFAULT_MEGABYTES = 64

_BLOCK = 4096  # the least that a file takes on disk
_OWN_FILES = r"[0-9a-f]{64}\.entry|\.[0-9a-f]{16}\.partial"  # a killed writer leaves the second
_PARTS = 8  # a process measures the folder each time that it has filled this share of the limit

_room: dict[Path, int] = {}  # that this process may fill before it measures again


def folder() -> Path:
    if chosen := os.environ.get("GLSIM_CACHE_DIR"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("glsim")


def limit() -> int:
    """In bytes."""
    text = os.environ.get("GLSIM_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not text.strip().isdecimal():
        raise Error(f"GLSIM_CACHE_MB is {text!r}, but must be a whole number, or 0 for no cache.")
    return int(text) << 20


def key_of(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def load(key: str) -> Any:
    """What was stored under the key, or None."""
    if not limit():
        return None
    path = folder() / f"{key}.entry"
    try:
        contents = path.read_bytes()
    except OSError:
        return None
    checksum, data = contents[:32], contents[32:]
    if checksum != _checksum(key, data):
        return None
    with suppress(OSError):
        os.utime(path)  # the least recently used entries go first
    return json.loads(zlib.decompress(data))


def store(key: str, value: object) -> None:
    """`value` is anything that JSON holds, but None."""
    if not (most := limit()):
        return
    data = zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 1)
    contents, place, part = _checksum(key, data) + data, folder(), most // _PARTS
    size = _on_disk(len(contents))
    if size > part:
        return
    with suppress(OSError):
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _room.get(place, 0) < size:
            _trim(place, most - part)
            _room[place] = part
        _room[place] -= size
        write_whole(place / f"{key}.entry", contents, durable=False)


def _checksum(key: str, data: bytes) -> bytes:
    """It covers the key, so that an entry under another's name counts as damaged."""
    return hashlib.sha256(key.encode() + data).digest()


def _on_disk(size: int) -> int:
    return size + -size % _BLOCK


def _trim(place: Path, most: int) -> None:
    """Only files that are named as glsim names them are counted or removed."""
    files = []
    for path in place.iterdir():
        if re.fullmatch(_OWN_FILES, path.name):
            with suppress(OSError):  # another process got there first
                status = path.stat()
                files.append((status.st_mtime_ns, _on_disk(status.st_size), path))
    total = 0
    for _, size, path in sorted(files, reverse=True):
        total += size
        if total > most:
            path.unlink(missing_ok=True)
