"""What the checker knows at one point of a shader."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from glsim.glsl import limits
from glsim.glsl.check.variables import builtin_struct, builtin_variable
from glsim.glsl.diagnostics import CompileError, Token, log_line
from glsim.glsl.tree import CompiledShader, Effects, Function, Symbol
from glsim.glsl.types import TYPES, Type

type Entity = Symbol | Type | list[Function]


@dataclass(slots=True)
class Scope:
    names: dict[str, Entity] = field(default_factory=dict)
    precisions: set[Type] = field(default_factory=set)  # the types that have a default


class Context:
    def __init__(self, shader: CompiledShader) -> None:
        self.shader = shader
        self.language = shader.language
        self.stage = shader.stage
        self.scopes = [Scope()]
        self.overloads: dict[str, list[Function]] = {}
        self.effects = shader.effects
        self.function: Function | None = None
        self.enclosing: list[str] = []  # "loop" and "switch", outermost first
        self.returns = False  # whether the function has a return statement so far
        self.row_major = False  # the default of uniform blocks
        self.block_names: set[str] = set()
        self.depth = 0

    def within(self, types: dict[str, Type]) -> "Context":
        """A fresh context that sees this one's names, and some more types."""
        inner = Context(self.shader)
        inner.scopes, inner.overloads = [*self.scopes, Scope(dict(types))], self.overloads
        return inner

    @property
    def at_top(self) -> bool:
        return len(self.scopes) == 1

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.scopes.append(Scope())
        yield
        self.scopes.pop()

    @contextmanager
    def recording(self) -> Iterator[Effects]:
        """Gives the effects of the code that is checked within, which also count outside."""
        outer, self.effects = self.effects, Effects()
        yield self.effects
        outer.include(self.effects)
        self.effects = outer

    def descend(self, at: Token) -> None:
        self.depth += 1
        if self.depth > limits.MAX_NESTING:
            raise CompileError(at, f"this nests more than {limits.MAX_NESTING} deep")

    def warn(self, at: Token, message: str) -> None:
        self.shader.warnings.append(log_line(at, "warning", message))

    def find(self, name: str) -> Entity | None:
        for scope in reversed(self.scopes):
            if name in scope.names:
                return scope.names[name]
        if name in TYPES:
            # A type of a later version is an ordinary name, which `find_type` tells apart.
            return None
        symbol = builtin_variable(name, self.shader)
        if symbol:
            self.scopes[0].names[name] = self.shader.globals[name] = symbol
        return symbol or builtin_struct(name, self.language)

    def find_type(self, name: Token) -> Type | None:
        entity = TYPES[name.text] if name.type == "TYPE" else self.find(name.text)
        return entity if isinstance(entity, Type) else None

    def check_name(self, at: Token) -> None:
        """Refuses a name that the user may not declare."""
        if self.language.library:
            return
        if at.text.startswith("gl_"):
            raise CompileError(at, f"`{at.text}` begins with `gl_`, which is reserved")
        if at.text.startswith("__"):
            # Others with `__` only draw a warning, as in Mesa. These could meet the library's.
            self.warn(at, f"`{at.text}` begins with `__`, which is reserved")

    def declare(self, at: Token, entity: Entity) -> None:
        self.check_name(at)
        names = self.scopes[-1].names
        earlier = names.get(at.text)
        # GLSL 1.10 keeps functions and variables apart.
        if self.language.version == 110 and {type(earlier), type(entity)} == {list, Symbol}:
            if isinstance(entity, list):
                return
        elif earlier is not None or (self.at_top and at.text in self.block_names):
            raise CompileError(at, f"`{at.text}` is already declared in this scope")
        names[at.text] = entity
        if isinstance(entity, Symbol):
            self.effects.declared[entity] = None
            if self.at_top:
                self.shader.globals[at.text] = entity
