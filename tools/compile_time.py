"""Prints the CPU time that the GLSL front end takes for shaders of a few sizes."""

import multiprocessing
import os
import tempfile
import time

from glsim.glsl import Stage, compile_shader, link

VERTEX = "#version 330\nin vec4 position;\nvoid main() { gl_Position = position; }"
FUNCTION = """vec3 f{number}(vec3 p, float t) {{
    vec3 q = p * {number}.5 + vec3(t, 0.5, 1.0);
    float d = dot(q, u.xyz) + length(p.xy);
    if (d > 1.0) {{
        q = mix(q, normalize(p), clamp(d, 0.0, 1.0));
    }}
    for (int i = 0; i < 3; i++) q.x += q[i] * t;
    return q * sin(d);
}}
"""


def seconds(lines: int, run: int) -> tuple[float, float]:
    """To compile and to link. Each run's source differs, because equal ones are remembered."""
    numbers = range(lines // 10)
    functions = "".join(FUNCTION.format(number=number) for number in numbers)
    calls = "".join(f"o = f{number}(o, u.w);\n" for number in numbers)
    source = f"#version 330 // {run}\nuniform vec4 u; out vec3 o;\n{functions}"
    start = time.process_time()
    vertex = compile_shader(Stage.VERTEX, f"{VERTEX} // {run}")
    fragment = compile_shader(Stage.FRAGMENT, f"{source}void main() {{\n{calls}}}")
    middle = time.process_time()
    link([vertex, fragment])
    return middle - start, time.process_time() - middle


def in_new_process(lines: int, run: int) -> tuple[float, float]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(seconds, (lines, run))


def main() -> None:
    # In a cache that earlier runs have filled, nothing would be compiled.
    with tempfile.TemporaryDirectory() as os.environ["GLSIM_CACHE_DIR"]:
        rows = {
            "The first with an empty cache, 10 lines": in_new_process(10, 0),
            "The first in a process, 10 lines": in_new_process(10, 1),
        }
        for lines in (1000, 4000):
            rows[f"{lines:,} lines, best of 3"] = min(
                (seconds(lines, run) for run in range(3)), key=sum
            )
    for name, (compiling, linking) in rows.items():
        print(f"| {name} | {compiling:.2f} | {linking:.2f} |")


if __name__ == "__main__":
    main()
