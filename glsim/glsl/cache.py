"""Keeps what the front end makes on disk, so that a later process need not even import it."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, fields
from enum import Enum
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from glsim import disk_cache
from glsim.glsl.flat import flatten, unflatten
from glsim.glsl.tree import CompiledShader

_CODE = (".py", ".lark", ".glsl")

# What OpenGL asks of a shader that it does not link.
_OUTLINE = ("stage", "language", "warnings", "uses", "writes")


@cache
def front_end_version() -> str:
    """A hash of the compiler and its built-in functions. A version number would miss an edit."""
    digest = hashlib.sha256()
    for folder in (files("glsim.glsl"), files("glsim.shaders") / "builtins"):
        for file in _code_in(folder):
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def _code_in(folder: Traversable) -> Iterator[Traversable]:
    for item in sorted(folder.iterdir(), key=lambda item: item.name):
        if item.name.endswith(_CODE):
            yield item
        elif item.is_dir():
            yield from _code_in(item)


def key_of(*inputs: object) -> str:
    return disk_cache.key_of(front_end_version(), json.dumps(inputs, default=_plain))


def _plain(value: Any) -> object:
    match value:
        case CompiledShader():
            assert value.key, "only `compile_shader` makes shaders that can be linked"
            return value.key
        case Enum():
            return value.name
        case frozenset():
            return sorted(value)
    return asdict(value)


def remembered[T](key: str, build: Callable[[], T]) -> T:
    """What `build` gave for this key, in any process. Errors are not kept."""
    if not disk_cache.limit():
        return build()
    # An entry that passes its checksum and still makes no sense is not from glsim.
    with suppress(LookupError, TypeError, ValueError, AttributeError, ImportError):
        if (flat := disk_cache.load(key)) is not None:
            found: T = unflatten(flat)
            return found
    built = build()
    disk_cache.store(key, flatten(built))
    return built


def remembered_shader(key: str, source: str, check: Callable[[], CompiledShader]) -> CompiledShader:
    """`check` runs at most once, and not at all while the outline and the programs are on disk."""
    check = cache(check)
    outline = remembered(key, lambda: {name: getattr(check(), name) for name in _OUTLINE})
    return _Outline({**outline, "key": key, "source": source}, check)


class _Outline(CompiledShader):
    """A shader that is known to compile. Its tree is made when something first asks for it."""

    __slots__ = ("_check", "uses", "writes")

    def __init__(self, known: Mapping[str, object], check: Callable[[], CompiledShader]) -> None:
        self._check = check
        for name, value in known.items():
            setattr(self, name, value)

    def __getattr__(self, name: str) -> object:
        """Python calls this only for a slot that is empty."""
        if name not in {field.name for field in fields(CompiledShader)}:
            raise AttributeError(name)
        value = getattr(self._check(), name)
        setattr(self, name, value)
        return value
