"""Shader and program objects."""

from dataclasses import dataclass, field

from glsim.glsl import CompiledShader, CompileError, LinkError, Stage, compile_shader
from glsim.glsl.program import NO_FEEDBACK, FeedbackNames
from glsim.state.executable import Executable
from glsim.state.fixed.features import missing_stage_features
from glsim.state.fixed.library import link_with


@dataclass(slots=True, eq=False)
class ShaderObject:
    name: int
    stage: Stage
    source: str | None = None
    compiled: CompiledShader | None = None  # by the last compile, if it succeeded
    log: str = ""
    attachments: int = 0
    deleted: bool = False  # and kept only by its attachments

    def compile(self, core: bool, extensions: frozenset[str]) -> None:
        if self.source is None:
            self.compiled, self.log = None, "The shader has no source. Call glShaderSource first."
            return
        try:
            self.compiled = compile_shader(
                self.stage, self.source, core=core, extensions=extensions
            )
            self.log = self.compiled.log
        except CompileError as error:
            self.compiled, self.log = None, str(error)


@dataclass(slots=True, eq=False)
class ProgramObject:
    name: int
    shaders: list[ShaderObject] = field(default_factory=list)
    attribute_locations: dict[str, int] = field(default_factory=dict)  # for the next link
    output_locations: dict[str, int] = field(default_factory=dict)
    feedback: FeedbackNames = NO_FEEDBACK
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
            try:
                executable = self._link()
            except LinkError as error:
                problems.append(str(error))
        self.executable, self.validated = executable, False
        self.log = "\n".join(problem.rstrip() for problem in problems)

    def _link(self) -> Executable:
        shaders = tuple(shader.compiled for shader in self.shaders if shader.compiled)
        locations = tuple(self.attribute_locations.items()), tuple(self.output_locations.items())
        program = link_with(missing_stage_features(shaders), shaders, *locations, self.feedback)
        return Executable(program, shaders)
