"""Compiles small shaders, verifies their IR, and runs it on the reference's interpreter."""

import numpy as np

from glsim.glsl import Stage, compile_shader, ir, link
from glsim.glsl.passes.verify import verify_program
from glsim.reference.interpreter import run

EMPTY = "void __main() {}"


def build(vertex=None, fragment=None, *, library=(), **locations):
    """A program from sources, or lists of them. `library` has (stage, source) pairs."""
    shaders = [compile_shader(stage, source, library=True) for stage, source in library]
    for stage, sources in ((Stage.VERTEX, vertex), (Stage.FRAGMENT, fragment)):
        if sources is None and not any(shader.stage is stage for shader in shaders):
            shaders.append(compile_shader(stage, EMPTY, library=True))
        sources = [sources] if isinstance(sources, str) else sources or []
        shaders += [compile_shader(stage, source) for source in sources]
    program = link(shaders, **locations)
    verify_program(program)
    return program


def uniform_bytes(program, values):
    words = np.frombuffer(program.initial_uniforms, np.uint32).copy()
    uniforms = {uniform.name: uniform for uniform in program.uniforms}
    for name, value in values.items():
        dtype = np.float32 if uniforms[name].type.kind is ir.Kind.FLOAT else np.int32
        data = np.ravel(value).astype(dtype).view(np.uint32)
        words[uniforms[name].offset :][: len(data)] = data
    return words.tobytes()


def shade(program, attributes=None, uniforms=None, systems=None):
    """Passes one vertex's varyings straight to one fragment, and gives that one's outputs."""
    words = uniform_bytes(program, uniforms or {})
    inputs = {
        4 * location + row: np.float32([value])
        for location, vector in (attributes or {}).items()
        for row, value in enumerate(vector)
    }
    varyings = run(program.vertex, 1, inputs, words)
    varyings |= {system: np.array([value]) for system, value in (systems or {}).items()}
    return {key: value[0] for key, value in run(program.fragment, 1, varyings, words).items()}


def color(outputs, location=0):
    return [outputs[4 * location + row] for row in range(4)]


def integer_function(body, declarations=""):
    """A program that sets the int `result` from the int inputs `a` and `b`."""
    vertex = f"""#version 330
        layout(location = 0) in ivec2 given;
        flat out int result;
        int a, b;
        {declarations}
        void main() {{ a = given.x; b = given.y; result = 0; {body} }}"""
    fragment = "#version 330\nflat in int result; out int o; void main() { o = result; }"
    return build(vertex, fragment)


def results(program, a, b=0):
    a, b = (np.int32(x) for x in np.broadcast_arrays(a, b))
    return run(program.vertex, len(a), {0: a, 1: b}, program.initial_uniforms)[0].tolist()


def value_of(expression, type_="vec4", version="330", declarations="", **uniforms):
    """An expression's components. Each keyword is a uniform, as (type, value)."""
    declarations += "".join(f"uniform {kind} {name};" for name, (kind, _) in uniforms.items())
    source = f"""#version {version}
        precision highp float; {declarations} out {type_} o; void main() {{ o = {expression}; }}"""
    values = {name: value for name, (_, value) in uniforms.items()}
    rows = int(type_[-1]) if type_[-1].isdigit() else 1
    return color(shade(build(fragment=source), uniforms=values))[:rows]


def count(shader, kind):
    """How many instructions are of a class, or compute an operation."""
    return sum(
        getattr(instruction, "op", None) is kind or type(instruction) is kind
        for instruction in ir.walk(shader.body)
    )
