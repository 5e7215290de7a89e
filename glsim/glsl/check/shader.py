"""Checks a whole shader."""

from glsim.glsl.call_graph import find_recursion
from glsim.glsl.check.context import Context
from glsim.glsl.check.statements import statement
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.front import syntax
from glsim.glsl.front.parse import parse
from glsim.glsl.front.preprocess import preprocess
from glsim.glsl.language import Options
from glsim.glsl.program import Stage
from glsim.glsl.tree import CompiledShader


def read_shader(stage: Stage, source: str, options: Options) -> tuple[Context, list[syntax.Node]]:
    """A shader's syntax, and the context in which to check it."""
    text = preprocess(source, options)
    context = Context(CompiledShader(stage, text.language, source, text.warnings))
    braces = done = 0
    for place, pragma in text.pragmas:
        braces += sum((t.text == "{") - (t.text == "}") for t in text.tokens[done:place])
        done = place
        _check_pragma(context, pragma, braces > 0)
    return context, parse(text.tokens, text.language)


def _check_pragma(context: Context, tokens: list[Token], in_function: bool) -> None:
    """No pragma changes a result: every output is already invariant."""
    text = "".join(token.text for token in tokens[1:])
    if in_function and text.startswith(("debug(", "optimize(")):
        raise CompileError(tokens[0], f"`#pragma {text}` can be used only outside functions")
    invariant = text == "STDGLinvariant(all)"
    context.shader.all_invariant |= invariant
    if invariant and context.stage is Stage.FRAGMENT and context.language.since(120, 300):
        raise CompileError(tokens[0], "`invariant(all)` cannot be used in a fragment shader")


def check_shader(context: Context, nodes: list[syntax.Node]) -> CompiledShader:
    shader = context.shader
    for node in nodes:
        shader.initializers += statement(context, node)
    if function := find_recursion(shader.functions):
        at = next(
            n.at for n in nodes if isinstance(n, syntax.Function) and n.at.text == function.name
        )
        raise CompileError(at, f"`{function.signature}` calls itself, and GLSL has no recursion")
    both = {"gl_ClipVertex", "gl_ClipDistance"} <= shader.writes
    if both and not shader.language.library:
        raise CompileError(
            shader.assigned["gl_ClipVertex"],
            "a shader cannot write both gl_ClipVertex and gl_ClipDistance",
        )
    return shader
