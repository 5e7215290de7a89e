"""Finds the outputs that transform feedback is asked to capture."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from glsim.glsl import limits
from glsim.glsl.diagnostics import LinkError
from glsim.glsl.linker.uniforms import leaves
from glsim.glsl.linker.unit import Unit
from glsim.glsl.linker.varyings import Row, Varying, varyings_of
from glsim.glsl.program import Captured, FeedbackNames, Numeric
from glsim.glsl.tree import Storage

_ELEMENT = re.compile(r"(.+)\[(0|[1-9][0-9]{0,8})\]")


def _capturable(unit: Unit) -> Iterator[Varying]:
    """The user's outputs, with structs taken apart, under the names that the API gives them."""
    for variable in unit.of(Storage.OUTPUT):
        block = variable.first.block
        for varying in varyings_of(variable) if not variable.library else ():
            name = varying.name if block and block.instance else variable.name
            for leaf, _, type_, start in leaves(name, "", varying.declared, varying.start):
                yield replace(varying, name=leaf, type=type_, start=start)


def find_captured(unit: Unit, wanted: FeedbackNames) -> list[Varying]:
    """`unit` is the last stage before the rasterizer."""
    if wanted.names and not unit.user_shaders:
        raise LinkError("transform feedback needs a vertex shader")
    outputs = {varying.name: varying for varying in _capturable(unit)} if wanted.names else {}
    found = [_find(outputs, name, unit) for name in wanted.names]
    taken: set[object] = set()
    for varying in found:
        scalars = {(varying.variable, varying.start + i) for i in range(varying.type.size)}
        if taken & scalars:
            raise LinkError(f"transform feedback captures `{varying.name}` twice")
        taken |= scalars
        varying.variable.used = True
    sizes = [varying.type.size for varying in found]
    most = max(sizes, default=0) if wanted.separate else sum(sizes)
    if most > limits.MAX_FEEDBACK_COMPONENTS:
        raise LinkError(
            f"transform feedback captures {most} components in one buffer, "
            f"and the limit is {limits.MAX_FEEDBACK_COMPONENTS}"
        )
    return found


def _find(outputs: dict[str, Varying], name: str, unit: Unit) -> Varying:
    if name in outputs:
        return outputs[name]
    match = _ELEMENT.fullmatch(name)
    if not match or not (array := outputs.get(match[1])):
        raise LinkError(
            f"transform feedback captures `{name}`, which is no scalar, vector, matrix or array "
            f"among the outputs of the {unit.name}"
        )
    element, index = array.type.innermost, int(match[2])
    if index >= array.type.length:
        raise LinkError(f"transform feedback captures `{name}`, but `{match[1]}` is a {array.type}")
    return replace(array, name=name, type=element, start=array.start + index * element.size)


def place_captured(varyings: Sequence[Varying], row: Row) -> tuple[Captured, ...]:
    """Adds them to the row of the stage that writes them."""
    return tuple(
        Captured(
            each.name,
            Numeric(each.type.kinds[0], each.type.innermost.rows, each.type.innermost.columns),
            each.type.length or None,
            tuple(row.word(each.variable, each.start + i) for i in range(each.type.size)),
        )
        for each in varyings
    )
