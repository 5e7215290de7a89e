"""Library shaders, which put fixed function around a user's program."""

import pytest

from glsim.glsl import Stage
from glsim.glsl.ir import Builtin, System
from glsim.glsl.program import Interpolation
from tests.glsl.running import build, color, shade

HALVE = "void main(); void __main() { main(); for (int i = 0; i < 8; i++) __color[i] *= 0.5; }"
TWO_SIDED = """void main(); uniform vec4 __tint;
    void __main() {
        gl_Color = (gl_FrontFacing ? gl_FrontColor : gl_BackColor) * __tint; main(); }"""
COLORS = """void main() {
    gl_FrontColor = vec4(1); gl_BackColor = gl_Color; gl_Position = vec4(0); }"""


@pytest.mark.parametrize(
    ("source", "locations"),
    [
        ("void main() { gl_FragColor = vec4(4); return; }", range(8)),
        ("void main() { gl_FragData[3] = vec4(4); }", [3]),
        ("#version 330\nlayout(location = 2) out vec4 o; void main() { o = vec4(4); }", [2]),
    ],
)
def test_a_wrapper_sees_the_colours_however_they_were_declared(source, locations):
    outputs = shade(build(fragment=source, library=[(Stage.FRAGMENT, HALVE)]))
    assert outputs == {4 * location + row: 2 for location in locations for row in range(4)}


def test_a_wrapper_leaves_integer_outputs_alone():
    source = "#version 330\nout int o; void main() { o = 4; }"
    assert color(shade(build(fragment=source, library=[(Stage.FRAGMENT, HALVE)]))) == [4, 0, 0, 1]


def test_gl_color_is_the_front_colour_unless_a_wrapper_decides():
    fragment = "void main() { gl_FragColor = gl_Color; }"
    assert color(shade(build(COLORS, fragment))) == [1] * 4
    program = build(COLORS, fragment, library=[(Stage.FRAGMENT, TWO_SIDED)])
    outputs = shade(program, {17: [1, 2, 3, 4]}, {"__tint": [2] * 4}, {System.FRONT_FACING: False})
    assert color(outputs) == [2, 4, 6, 8]


def test_what_the_user_does_not_read_costs_nothing():
    fragment = "void main() { gl_FragColor = vec4(1); }"
    program = build(COLORS, fragment, library=[(Stage.FRAGMENT, TWO_SIDED)])
    assert (program.varyings, program.uniforms, program.locations) == ((), (), ())


def test_back_colours_are_interpolated_as_the_user_declared():
    fragment = "#version 130\nflat in vec4 gl_Color; void main() { gl_FragColor = gl_Color; }"
    fixed = [(Stage.VERTEX, COLORS), (Stage.FRAGMENT, TWO_SIDED)]
    program = build(fragment=fragment, library=fixed)
    assert program.varyings == (Interpolation.FLAT,) * 8


@pytest.mark.parametrize(("extra", "distance"), [("", 3), ("gl_ClipVertex = vec4(5);", 5)])
def test_a_wrapper_learns_what_the_user_writes(extra, distance):
    clip = """void main(); void __main() { main(); __edge_flag = false;
        gl_ClipDistance[1] = __writes(gl_ClipVertex) ? gl_ClipVertex.x : gl_Position.x; }"""
    program = build(
        f"void main() {{ gl_Position = vec4(3); {extra} }}",
        library=[
            (Stage.VERTEX, clip),
            (Stage.FRAGMENT, "void __main() { __stencil = int(gl_ClipDistance[1]); }"),
        ],
    )
    assert shade(program) == {Builtin.STENCIL: distance}
    assert program.vertex.outputs[Builtin.EDGE_FLAG].bits == 0
