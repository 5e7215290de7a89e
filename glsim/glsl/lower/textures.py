"""Texture functions. A sampler's value is its index in the program."""

from collections.abc import Sequence
from functools import partial

from glsim.glsl import ir
from glsim.glsl.constants import ZEROS, to_int
from glsim.glsl.ir import Const, Kind, Op, Operand
from glsim.glsl.lower.builder import Builder
from glsim.glsl.tree import Function, Lookup
from glsim.glsl.types import Sampler

type Arguments = dict[str, Sequence[Operand]]


def look_up(
    builder: Builder,
    function: Function,
    args: list[list[Operand]],
    samplers: Sequence[Sampler],
    derivatives: bool,
) -> list[Operand]:
    lookup, sampler, result = function.lookup, function.parameters[0].type.sampler, function.result
    assert lookup and sampler
    named: Arguments = dict(zip(lookup.roles, args[1:], strict=True))
    level = named.get("lod", [ZEROS[Kind.INT]])[0]
    fields: tuple[object, ...]
    if lookup.action == "size":
        emit, fields = partial(builder.look_up, ir.Size, Kind.INT, 3), (level,)
    elif lookup.action == "fetch":
        texel = list(named["position"])
        for axis, offset in enumerate(named.get("offset", ())):
            texel[axis] = builder.op(Op.ADD, Kind.INT, texel[axis], offset)
        emit, fields = partial(builder.look_up, ir.Fetch, sampler.kind, 4), (tuple(texel), level)
    else:
        emit = partial(builder.look_up, ir.Sample, sampler.kind, 4)
        fields = _sample_fields(builder, lookup, sampler, named, derivatives)

    index = args[0][0]
    among = tuple(number for number, each in enumerate(samplers) if each == sampler)
    if isinstance(index, Const) and index.bits not in among:
        return [ZEROS[kind] for kind in result.kinds]
    values = emit(index.bits if isinstance(index, Const) else ir.Choice(index, among), *fields)
    return list(values[: len(result.kinds)])


def _sample_fields(
    builder: Builder, lookup: Lookup, sampler: Sampler, named: Arguments, derivatives: bool
) -> tuple[object, ...]:
    position = named["position"]
    if lookup.projective:
        position = [builder.op(Op.DIVIDE, Kind.FLOAT, x, position[-1]) for x in position[:-1]]
    width = sampler.dimensions + sampler.layered
    reference = position[max(width, 2)] if sampler.shadow else None
    lod = (named.get("lod") or named.get("bias") or [ZEROS[Kind.FLOAT]])[0]
    dx, dy = named.get("dx", ()), named.get("dy", ())
    if derivatives and not dx and "lod" not in named:
        dx, dy = (
            [builder.op(op, Kind.FLOAT, x) for x in position[: sampler.dimensions]]
            for op in (Op.DFDX, Op.DFDY)
        )
    offset = tuple(to_int(x) for x in named.get("offset", ()) if isinstance(x, Const))
    return tuple(position[:width]), lod, tuple(dx), tuple(dy), offset, reference
