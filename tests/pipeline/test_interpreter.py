"""Each operation of the IR, and generated GLSL on top of them, over the values that go wrong."""

import itertools
import math
from functools import cache

import numpy as np
import pytest
from hypothesis import Phase, given, settings

from glsim.glsl import ir
from glsim.glsl.ir import Kind, Op
from glsim.pipeline.geometry import Topology
from glsim.pipeline.storage import Image, Layout
from glsim.pipeline.texture import Filter, Sampler, TextureBinding
from tests.support import shader_text
from tests.support.commands import (
    command,
    execute,
    float_target,
    geometry,
    link_sources,
    points,
    shade_vertices,
)
from tests.support.drawing import VERTEX
from tests.support.noise import SPECIAL_FLOATS, SPECIAL_INTEGERS, Noise
from tests.support.probes import Builder, vertex_probe
from tests.support.strategies import texels

_COMMON = [Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE]
_COMPARISONS = [Op.LESS, Op.LESS_EQUAL, Op.EQUAL, Op.NOT_EQUAL]
_INTEGER = [*_COMMON, Op.REMAINDER, Op.SHIFT_LEFT, Op.SHIFT_RIGHT, Op.AND, Op.OR, Op.XOR]
BINARY = {Kind.FLOAT: _COMMON, Kind.INT: _INTEGER, Kind.UINT: _INTEGER}
UNARY = {
    Kind.FLOAT: [Op.NEGATE, Op.ABS, Op.SQRT, Op.FLOOR, Op.ROUND_EVEN],
    Kind.INT: [Op.NEGATE, Op.NOT],
    Kind.UINT: [Op.NEGATE, Op.NOT],
}
NAN = np.uint32(0x7FC0_0000).view(np.float32)

# Each generated shader costs kernel compiles, so there are few, and a failure is not shrunk.
few = settings(max_examples=settings().max_examples // 25 + 1, phases=[Phase.generate])


@cache
def operations(kind):
    """A program that applies every operation to two inputs, and the name of each result."""
    b = Builder()
    x, y = b.inputs(0, 2, kind)
    results = {op.name: b.compute(op, kind, x, y) for op in BINARY[kind]}
    results |= {op.name: b.compute(op, kind, x) for op in UNARY[kind]}
    for op in _COMPARISONS:
        results[op.name] = b.compute(Op.SELECT, kind, b.compute(op, Kind.BOOL, x, y), x, y)
    for other in BINARY.keys() - {kind}:
        results[other.name] = b.compute(Op.CONVERT, other, x)
    results["BOOL"] = b.compute(Op.CONVERT, kind, b.compute(Op.CONVERT, Kind.BOOL, x))
    if kind is Kind.FLOAT:
        results["BITCAST"] = b.compute(Op.BITCAST, Kind.INT, results["ADD"])
    else:
        results["BITCAST"] = b.compute(Op.BITCAST, Kind.FLOAT, x)
    names = sorted(results)
    return vertex_probe(b, 1, [results[name] for name in names]), names


def applied(kind, pairs):
    program, names = operations(kind)
    words = shade_vertices(command(program, points(pairs)), names)[0]
    return dict(zip(names, words.T, strict=True))


@pytest.mark.parametrize(
    ("name", "x", "y", "expected"),
    [
        *[("MULTIPLY", 2.0**-100, -(2.0**-30), -0.0), ("MULTIPLY", 1e-39, 2.0**100, 0.0)],
        *[("SUBTRACT", 1.5 * 2.0**-126, 1.25 * 2.0**-126, 0.0), ("ADD", 2.0**24, 1, 2.0**24)],
        *[("ADD", math.inf, -math.inf, NAN), ("DIVIDE", 0, 0, NAN), ("SQRT", -1, 0, NAN)],
        *[("DIVIDE", -1, 0, -math.inf), ("NEGATE", math.nan, 0, NAN), ("SQRT", -1e-39, 0, -0.0)],
        *[("ROUND_EVEN", 2.5, 0, 2.0), ("ROUND_EVEN", -0.5, 0, -0.0), ("FLOOR", -1e-39, 0, -0.0)],
        *[("INT", -2.9, 0, -2), ("INT", 1e20, 0, 2**31 - 1), ("INT", math.nan, 0, 0)],
        *[("UINT", -5, 0, 0), ("UINT", math.inf, 0, -1), ("BITCAST", -math.nan, 0, 0x7FC0_0000)],
    ],
)
def test_floats_have_the_results_that_the_contract_gives(name, x, y, expected):
    word = (np.int32 if isinstance(expected, int) else np.float32)(expected).view(np.uint32)
    assert applied(Kind.FLOAT, np.float32([(x, y)]))[name] == word


@pytest.mark.parametrize(
    ("name", "x", "y", "expected"),
    [
        *[("DIVIDE", -7, 2, -3), ("REMAINDER", -7, 3, -1), ("REMAINDER", 7, -3, 1)],
        *[("DIVIDE", 5, 0, -1), ("REMAINDER", 5, 0, 5), ("DIVIDE", -(2**31), -1, -(2**31))],
        *[
            ("SHIFT_LEFT", 1, 33, 2),
            ("SHIFT_RIGHT", -8, -31, -4),
            ("FLOAT", 2**24 + 1, 0, 0x4B80_0000),
        ],
    ],
)
def test_integers_have_the_results_that_the_contract_gives(name, x, y, expected):
    assert applied(Kind.INT, np.int32([(x, y)]))[name].view(np.int32) == expected


@pytest.mark.parametrize("kind", BINARY, ids=lambda kind: kind.value)
def test_backends_agree_on_every_operation(kind):
    special = (SPECIAL_FLOATS if kind is Kind.FLOAT else SPECIAL_INTEGERS).view(np.uint32)
    pairs = np.array(list(itertools.product(special, repeat=2)))
    applied(kind, np.concatenate([pairs, Noise(kind.value).words(20_000, 2)]))


def test_backends_agree_when_an_operand_is_a_constant_that_a_driver_would_fold():
    b, results = Builder(), {}
    (x,) = b.inputs(0, 1)
    for op, number in itertools.product(_COMMON, [0.0, -0.0, 1, -1, 3, math.inf]):
        constant = ir.Const(Kind.FLOAT, int(np.float32(number).view(np.uint32)))
        results[f"x {op.name} {number}"] = b.compute(op, Kind.FLOAT, x, constant)
        results[f"{number} {op.name} x"] = b.compute(op, Kind.FLOAT, constant, x)
    for op in _COMMON:
        results[f"x {op.name} x"] = b.compute(op, Kind.FLOAT, x, x)
    values = np.concatenate([SPECIAL_FLOATS, Noise(22).uniform(-9, 9, 100)])[:, None]
    shade_vertices(command(vertex_probe(b, 1, [*results.values()]), points(values)), [*results])


@pytest.mark.parametrize("family", shader_text.FAMILIES)
def test_backends_agree_on_generated_expressions(family):
    noise = Noise(family)
    floats = noise.spoiled(noise.uniform(-4, 4, 4000, 4), one_in=3)
    integers = noise.choice([*SPECIAL_INTEGERS, *range(-9, 10)], 4000, 4).astype(np.int32)

    @few
    @given(shader_text.expression_lists(family))
    def check(expressions):
        program = link_sources(*shader_text.evaluating(expressions))
        inputs = [(floats, integers)[location] for location in program.locations]
        shade_vertices(command(program, points(*inputs)))

    check()


@few
@given(shader_text.divergent_shaders())
def test_backends_agree_on_derivatives_and_dependent_reads_in_divergent_flow(source):
    noise, target = Noise(23), float_target(37, 21)
    levels = tuple(
        (Image(Layout.UNORM8, side, side, 1, texels(noise, Layout.UNORM8, 1, side, side)),)
        for side in (8, 4, 2, 1)
    )
    binding = TextureBinding(levels, Sampler(Filter.LINEAR, Filter.LINEAR, Filter.LINEAR))
    kinds = ("huge", "ordinary", "sliver", "tiny")
    positions = np.concatenate([noise.triangles(kind, 8, (37, 21)) for kind in kinds])
    triangles = geometry(Topology.TRIANGLES, positions, noise.uniform(-2, 2, 96, 4))
    draw = command(link_sources(VERTEX, source), triangles, target, textures=(binding,))
    assert execute([draw], target)["color 0"].any()
