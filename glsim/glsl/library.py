"""The bodies of the built-in functions, from shaders/builtins.

A file is parsed, and a function checked, when a program first needs it. In a definition, a type
that is one capital letter stands for any type, except that `S` stands only for a scalar. Where no
definition fits a call on vectors, the one for scalars serves each component.
"""

import re
from functools import cache
from typing import TYPE_CHECKING

from glsim import shaders
from glsim.glsl.front import syntax
from glsim.glsl.language import Options
from glsim.glsl.program import Stage
from glsim.glsl.tree import Function
from glsim.glsl.types import Type, numeric

if TYPE_CHECKING:
    from glsim.glsl.check.context import Context

_FILES = ("common", "geometric", "matrix", "exponential", "trigonometry", "packing")


@cache
def _file_of(name: str) -> str:
    pattern = re.compile(rf"^\w+ {name}\(", re.MULTILINE)
    paths = (f"builtins/{file}.glsl" for file in _FILES)
    return next(path for path in paths if pattern.search(shaders.source(path)))


@cache
def _load(path: str) -> tuple["Context", list[syntax.Function]]:
    """A file's public functions, and the context that holds its private ones."""
    # The checker folds constants by lowering them, and lowering comes back here.
    from glsim.glsl.check.shader import check_shader, read_shader

    context, nodes = read_shader(Stage.FRAGMENT, shaders.source(path), Options(library=True))
    public = [n for n in nodes if isinstance(n, syntax.Function) and n.at.text[0] != "_"]
    check_shader(context, [node for node in nodes if node not in public])
    return context, public


def _bind(node: syntax.Function, types: tuple[Type, ...]) -> dict[str, Type] | None:
    """What each generic name stands for, if a definition fits a result and parameter types."""
    written = [node.result, *(parameter.type for parameter in node.parameters)]
    if len(written) != len(types):
        return None
    bound: dict[str, Type] = {}
    for spelling, type_ in zip(written, types, strict=True):
        name = spelling.at.text if spelling else ""
        if len(name) > 1 and name != type_.name:
            return None
        if len(name) == 1 and bound.setdefault(name, type_) is not type_:
            return None
        if name == "S" and not type_.is_scalar:
            return None
    return bound


@cache
def _instance(name: str, types: tuple[Type, ...]) -> Function | None:
    from glsim.glsl.check.signatures import signature
    from glsim.glsl.check.statements import define_function

    file, nodes = _load(_file_of(name))
    for node in nodes:
        if node.at.text == name and (bound := _bind(node, types)) is not None:
            context = file.within(bound)
            function = signature(context, node)
            function.builtin = True
            define_function(context, node, function)
            return function
    return None


@cache
def definition(function: Function) -> Function:
    """The definition of an overload, or else that of its components."""
    types = (function.result, *(parameter.type for parameter in function.parameters))
    found = _instance(function.name, types) or _instance(
        function.name, tuple(numeric(type_.kinds[0]) for type_ in types)
    )
    assert found, f"shaders/builtins lacks {function.signature}"
    return found
