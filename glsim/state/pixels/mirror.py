"""Drawing one colour into both the front and the back buffer."""

from dataclasses import replace
from functools import lru_cache

from glsim.glsl.program import Program


@lru_cache(maxsize=256)
def mirrored(program: Program) -> Program:
    """The program whose colour 1 is its colour 0. One that writes gl_FragColor is that already."""
    outputs = dict(program.fragment.outputs)
    for component in range(4):
        outputs.pop(4 + component, None)
        if component in outputs:
            outputs[4 + component] = outputs[component]
    if outputs == program.fragment.outputs:
        return program
    return replace(program, fragment=replace(program.fragment, outputs=outputs))
