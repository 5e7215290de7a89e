"""The two entry points. Equal inputs give the same object, so a backend can reuse its kernels."""

import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from types import MappingProxyType
from typing import Any

from glsim.glsl import cache, limits
from glsim.glsl.diagnostics import START, CompileError, LinkError
from glsim.glsl.language import EXTENSIONS, Options
from glsim.glsl.program import NO_FEEDBACK, FeedbackNames, Program, Stage
from glsim.glsl.tree import CompiledShader

type _Locations = tuple[tuple[str, int], ...]

_NONE: Mapping[str, Any] = MappingProxyType({})
_FRAMES_PER_LEVEL = 16
_LOCK = threading.RLock()


@contextmanager
def _room_to_recurse() -> Iterator[None]:
    """Lets one thread at a time walk trees as deep as the limits allow."""
    with _LOCK:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(before + _FRAMES_PER_LEVEL * limits.MAX_NESTING)
        try:
            yield
        finally:
            sys.setrecursionlimit(before)


def compile_shader(
    stage: Stage,
    source: str,
    *,
    defines: Mapping[str, str] = _NONE,
    library: bool = False,
    core: bool = False,
    extensions: Iterable[str] = EXTENSIONS,
) -> CompiledShader:
    """Checks a shader, or raises `CompileError`.

    A `library` shader is glsim's own, and has the hooks of docs/glsl.md. In a `core` context,
    GLSL 1.40 and later lack the compatibility profile. A shader can enable only the `extensions`
    that its context offers.
    """
    return _compile(
        stage, source, Options(tuple(defines.items()), library, core, frozenset(extensions))
    )


@lru_cache(maxsize=256)
def _compile(stage: Stage, source: str, options: Options) -> CompiledShader:
    check = partial(_check, stage, source, options)
    return cache.remembered_shader(cache.key_of("shader", stage, source, options), source, check)


def _check(stage: Stage, source: str, options: Options) -> CompiledShader:
    from glsim.glsl.check.shader import check_shader, read_shader

    with _room_to_recurse():
        try:
            return check_shader(*read_shader(stage, source, options))
        except RecursionError:
            raise CompileError(START, "the shader nests too deeply") from None


def link(
    shaders: Sequence[CompiledShader],
    *,
    attribute_locations: Mapping[str, int] = _NONE,
    output_locations: Mapping[str, int] = _NONE,
    feedback: FeedbackNames = NO_FEEDBACK,
) -> Program:
    """Joins vertex shaders, fragment shaders and any geometry shaders, or raises `LinkError`."""
    options = (tuple(attribute_locations.items()), tuple(output_locations.items()), feedback)
    return _link(tuple(shaders), *options)


@lru_cache(maxsize=128)
def _link(*inputs: Any) -> Program:
    with _room_to_recurse():
        return cache.remembered(cache.key_of("program", *inputs), partial(_build, *inputs))


def _build(
    shaders: tuple[CompiledShader, ...],
    attributes: _Locations,
    outputs: _Locations,
    feedback: FeedbackNames,
) -> Program:
    from glsim.glsl.linker.program import link_program

    try:
        return link_program(shaders, dict(attributes), dict(outputs), feedback)
    except RecursionError:
        raise LinkError("with its calls inlined, the program nests too deeply") from None
