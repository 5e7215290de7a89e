"""A compiler test: one shader, with a comment that says whether it must compile."""

import re
from collections.abc import Iterator
from pathlib import Path

from glsim.glsl import CompiledShader, CompileError, LinkError, Stage, compile_shader, link
from glsim.glsl.language import EXTENSIONS
from glsim.glsl.passes.verify import verify_program
from tools.piglit.outcomes import Failure

STAGES = {".vert": Stage.VERTEX, ".geom": Stage.GEOMETRY, ".frag": Stage.FRAGMENT}
SETTING = re.compile(r"(expect_result|glsl_version|check_link|require_extensions):(.*)")


def run_compiler_test(name: Path, source: str) -> None:
    """A test that needs an extension to be absent runs with that extension not offered."""
    settings = {key: value.split() for key, value in SETTING.findall(source)}
    absent = {name.removeprefix("!") for name in settings.get("require_extensions", ())}
    must_pass = settings["expect_result"][0] == "pass"
    stage = STAGES[name.suffix]
    # piglit asks for a core context wherever one can run the test.
    version = "".join(settings["glsl_version"])
    core = version >= "1.40" and "compatibility" not in version
    try:
        shader = compile_shader(stage, source, core=core, extensions=EXTENSIONS - absent)
        if settings.get("check_link") == ["true"]:
            verify_program(link([shader, *_companions(stage)]))
    except (CompileError, LinkError) as error:
        if must_pass:
            raise Failure(str(error)) from None
    else:
        if not must_pass:
            raise Failure("accepted, but it is invalid")


def _companions(stage: Stage) -> Iterator[CompiledShader]:
    """An empty library shader stands for an absent stage. A geometry shader needs a real one."""
    if stage is Stage.GEOMETRY:
        yield compile_shader(Stage.VERTEX, "#version 150\nvoid main() {}")
    elif stage is Stage.FRAGMENT:
        yield compile_shader(Stage.VERTEX, "void __main() {}", library=True)
    if stage is not Stage.FRAGMENT:
        yield compile_shader(Stage.FRAGMENT, "void __main() {}", library=True)
