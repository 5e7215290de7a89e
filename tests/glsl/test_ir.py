"""The IR is tight, always the same, and checked by a verifier that can fail."""

import os
import subprocess
import sys

import pytest

from glsim.glsl import ir
from glsim.glsl.constants import TRUE, integer, real
from glsim.glsl.ir import Kind, Op, Value
from glsim.glsl.passes.dead_code import remove_dead_code
from glsim.glsl.passes.dump import dump
from glsim.glsl.passes.verify import InvalidIR, verify
from tests.glsl.running import build, count
from tests.glsl.test_fuzz import SOURCES


def lowered(body, declarations="", version=330):
    source = f"#version {version}\nuniform float x; {declarations} void main() {{ {body} }}"
    return build(fragment=source).fragment


def depth(expression):
    return dump(lowered(f"gl_FragDepth = {expression};")).splitlines()[1:-1]


def test_straight_code_and_small_branches_need_no_variables():
    body = "float y = x * x; if (x > 2.0 * 3.0) y = x * x + x; gl_FragDepth = y;"
    assert dump(lowered(body)).splitlines() == [
        "float %0 = ReadUniform 0",
        "float %1 = multiply (%0, %0)",
        "bool %2 = less (6.0, %0)",
        "float %3 = add (%1, %0)",
        "float %4 = select (%2, %3, %1)",
        "output depth = %4",
    ]


def test_only_identities_that_hold_in_every_bit_are_used():
    assert depth("(1.0 * x - 0.0) / 1.0 + -0.0") == []
    assert depth("x / -4.0") == ["float %1 = multiply (%0, -0.25)"]
    assert depth("x / 3.0") == ["float %1 = divide (%0, 3.0)"]
    assert depth("x + 0.0") == ["float %1 = add (%0, 0.0)"]
    assert depth("x * 0.0") == ["float %1 = multiply (%0, 0.0)"]
    assert depth("x - x") == ["float %1 = subtract (%0, %0)"]


@pytest.mark.parametrize(("end", "loops", "tests"), [("4", 0, 0), ("100", 1, 1), ("int(x)", 1, 3)])
def test_a_loop_is_unrolled_or_uncounted_when_its_count_is_known(end, loops, tests):
    shader = lowered(f"for (int i = 0; i < {end}; i++) gl_FragDepth += x;")
    assert (count(shader, ir.Loop), count(shader, Op.LESS)) == (loops, tests)


@pytest.mark.parametrize(("start", "lookups"), [("0", 3), ("int(x)", 1)])
def test_samplers_are_chosen_by_unrolling_or_at_run_time(start, lookups):
    body = f"for (int i = {start}; i < 3; i++) gl_FragColor += texture1D(s[i], x);"
    shader = lowered(body, "uniform sampler1D s[3];", 120)
    reads = [i for i in ir.walk(shader.body) if isinstance(i, ir.Sample)]
    assert [sampler for read in reads for sampler in ir.samplers(read)] == [0, 1, 2]
    assert (len(reads), count(shader, ir.If)) == (lookups, 0)


@pytest.mark.parametrize(
    ("sampler", "call", "expected"),
    [
        (
            "2D",
            "textureProj(s, vec4(2, 4, 9, 2), 3.0)",
            "(1.0, 2.0) 3.0 (0.0, 0.0) (0.0, 0.0) () None",
        ),
        (
            "2DArray",
            "textureLodOffset(s, vec3(1, 2, 3), 4., ivec2(5, -6))",
            "4.0 () () (5, -6) None",
        ),
        (
            "1DShadow",
            "textureProjGrad(s, vec4(2, 9, 6, 2), 4., 5.)",
            "(1.0) 0.0 (4.0) (5.0) () 3.0",
        ),
        ("CubeShadow", "textureGrad(s, vec4(1, 2, 3, 4), vec3(5), vec3(6))", "6.0) () 4.0"),
        ("1DArray", "texelFetchOffset(s, ivec2(1, 2), 3, 4)", "Fetch 0 (5, 2) 3"),
        ("2DRect", "textureSize(s).y", "Size 0 0"),
    ],
)
def test_each_argument_of_a_lookup_reaches_its_field(sampler, call, expected):
    shader = lowered(f"gl_FragColor = vec4({call});", f"uniform sampler{sampler} s;")
    assert dump(shader).splitlines()[0].endswith(expected)


def test_only_a_fragment_shader_takes_derivatives_for_its_lookups():
    declarations = "uniform sampler2D s; uniform vec2 p;"
    vertex = build(declarations + "void main() { gl_Position = texture2D(s, p); }").vertex
    fragment = lowered("gl_FragColor = texture(s, p);", declarations)
    assert (count(vertex, Op.DFDX), count(fragment, Op.DFDX), count(fragment, Op.DFDY)) == (0, 2, 2)


def test_the_ir_is_the_same_in_every_process():
    script = """import sys
from glsim.glsl.passes.dump import dump
from tests.glsl.running import build
print(dump(build(fragment=sys.argv[1]).fragment))"""
    command = [sys.executable, "-c", script, SOURCES["fragment"]]
    environment = os.environ | {"PYTHONHASHSEED": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    other = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert other.stdout == dump(build(fragment=SOURCES["fragment"]).fragment) + "\n"


def test_dead_code_takes_a_loop_whose_variables_only_feed_themselves():
    running, total, kept = ir.Variable(Kind.BOOL), ir.Variable(Kind.INT), ir.Variable(Kind.FLOAT)
    first, old, result = integer(0), Value(Kind.INT), Value(Kind.FLOAT)
    loop = ir.Loop(running, (ir.Load(old, total, first), ir.Store(total, first, old)))
    store, load = ir.Store(kept, first, real(1.0)), ir.Load(result, kept, first)
    body = (ir.Store(running, first, TRUE), ir.If(TRUE, (loop,)), ir.If(TRUE, (loop, store)), load)
    assert remove_dead_code(ir.Shader(body, {0: result})).body == (ir.If(TRUE, (store,)), load)


X = Value(Kind.FLOAT)
READ = ir.ReadInput(X, 0)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ((ir.If(TRUE, (READ,)),), "not visible"),
        ((READ, READ), "assigned twice"),
        ((ir.Compute(X, Op.ADD, (real(1.0), integer(1))),), "kinds"),
        ((ir.Load(X, ir.Variable(Kind.FLOAT, 2), integer(2)),), "index"),
        ((ir.Compute(X, Op.ABS, (ir.Const(Kind.FLOAT, 1),)),), "malformed"),
    ],
)
def test_the_verifier_refuses_broken_ir(body, message):
    with pytest.raises(InvalidIR, match=message):
        verify(ir.Shader(body, {0: X}))
