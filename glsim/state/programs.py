"""Shader and program objects."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from glsim import glsl
from glsim.glsl.program import Program, Stage
from glsim.state.executable import Executable

if TYPE_CHECKING:
    from glsim.glsl import CompiledShader

type Source = tuple[Stage, str]
type Locations = frozenset[tuple[str, int]]


@dataclass(slots=True, eq=False)
class ShaderObject:
    name: int
    stage: Stage
    source: str | None = None
    compiled: Source | None = None  # what the last compile took, if it succeeded
    log: str = ""
    attachments: int = 0
    deleted: bool = False  # and kept only by its attachments

    def compile(self) -> None:
        if self.source is None:
            self.compiled, self.log = None, "The shader has no source. Call glShaderSource first."
            return
        source = (self.stage, self.source)
        try:
            self.compiled, self.log = source, _compile(source).log
        except glsl.CompileError as error:
            self.compiled, self.log = None, str(error)


@dataclass(slots=True, eq=False)
class ProgramObject:
    name: int
    shaders: list[ShaderObject] = field(default_factory=list)
    attribute_locations: dict[str, int] = field(default_factory=dict)  # for the next link
    output_locations: dict[str, int] = field(default_factory=dict)
    executable: Executable | None = None  # of the last link, if it succeeded
    log: str = ""
    validated: bool = False
    users: int = 0  # the contexts in which it is current
    deleted: bool = False  # and kept only by its users

    def link(self) -> None:
        problems = [
            f"{shader.stage.name.capitalize()} shader {shader.name} is not compiled.\n{shader.log}"
            for shader in self.shaders
            if shader.compiled is None
        ]
        if not self.shaders:
            problems.append("No shader is attached.")
        executable = None
        if not problems:
            sources = tuple(shader.compiled for shader in self.shaders if shader.compiled)
            attributes = frozenset(self.attribute_locations.items())
            try:
                program = _link(sources, attributes, frozenset(self.output_locations.items()))
                executable = Executable(program)
            except glsl.LinkError as error:
                problems.append(str(error))
        self.executable, self.validated = executable, False
        self.log = "\n".join(problem.rstrip() for problem in problems)


# The same sources give the same Program in every context, and backends key their kernels on it.
@lru_cache(maxsize=512)
def _compile(source: Source) -> "CompiledShader":
    return glsl.compile_shader(*source)


@lru_cache(maxsize=256)
def _link(sources: tuple[Source, ...], attributes: Locations, outputs: Locations) -> Program:
    return glsl.link(
        [_compile(source) for source in sources],
        attribute_locations=dict(sorted(attributes)),
        output_locations=dict(sorted(outputs)),
    )
