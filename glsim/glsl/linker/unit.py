"""The shaders of one stage, joined."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from glsim.glsl.call_graph import find_recursion, reachable
from glsim.glsl.check.variables import SIZED_BY_SHADER
from glsim.glsl.diagnostics import LinkError
from glsim.glsl.ir import Const
from glsim.glsl.program import Stage
from glsim.glsl.tree import CompiledShader, Effects, Function, Interface, Storage, Symbol
from glsim.glsl.types import Type, same_type

_PER_PRIMITIVE = {"gl_PrimitiveID", "gl_Layer"}


@dataclass(slots=True, eq=False)
class Global:
    """One variable, with its declaration in each shader that has one."""

    symbols: list[Symbol] = field(default_factory=list)
    used: bool = False  # by code that the entry point reaches
    assigned: bool = False
    library: bool = True  # whether only glsim's own shaders declare it

    @property
    def first(self) -> Symbol:
        """The declaration that has the qualifiers. A built-in one may lack them."""
        return next((s for s in self.symbols if s.redeclared or s.interpolation), self.symbols[0])

    @property
    def name(self) -> str:
        return self.first.name

    @property
    def extent(self) -> int:
        return max(symbol.extent for symbol in self.symbols)

    @property
    def indices(self) -> set[int] | None:
        """The subscripts with which an array is used, unless it is used in some other way."""
        if any(symbol.uses > len(symbol.indices) for symbol in self.symbols):
            return None
        return {index for symbol in self.symbols for index in symbol.indices}

    @property
    def type(self) -> Type:
        type_ = max((symbol.type for symbol in self.symbols), key=lambda type_: type_.length)
        if self.name in SIZED_BY_SHADER:
            return type_.innermost.array(SIZED_BY_SHADER[self.name])
        return type_.innermost.array(self.extent or 1) if type_.is_unsized else type_

    @property
    def initial(self) -> tuple[Const, ...] | None:
        return next((s.initial for s in self.symbols if s.initial is not None), None)

    @property
    def location(self) -> int | None:
        return next((s.location for s in self.symbols if s.location is not None), None)

    def add(self, symbol: Symbol) -> None:
        if self.symbols:
            _check_agreement(self, symbol)
        self.symbols.append(symbol)
        if self.extent > self.type.length > 0 and self.type.element:
            raise LinkError(f"`{self.name}` is a {self.type}, but has index {self.extent - 1}")


def _check_agreement(variable: Global, new: Symbol) -> None:
    old, name = variable.first, new.name
    if old.storage is not new.storage:
        raise LinkError(f"`{name}` is both a {old.storage.value} and a {new.storage.value}")
    if (old.block and old.block.type.name) != (
        new.block and new.block.type.name
    ) and not new.builtin:
        raise LinkError(f"`{name}` is declared both inside and outside a block, or in two blocks")
    for a in [symbol.type for symbol in variable.symbols]:
        b = new.type
        if a.element and b.element and not (a.length and b.length):
            a, b = a.element, b.element
        if not same_type(a, b) and name != "gl_FragData":
            raise LinkError(f"`{name}` is declared with two types, {old.type} and {new.type}")
    for what, x, y in (
        ("initializers", variable.initial, new.initial),
        ("locations", variable.location, new.location),
    ):
        if x is not None and y is not None and (x != y or x == ()):
            raise LinkError(f"`{name}` is declared with two different {what}")
    if not new.builtin and (old.centroid, old.invariant) != (new.centroid, new.invariant):
        raise LinkError(f"`{name}` is declared with different qualifiers")


def key_of(symbol: Symbol) -> str:
    """Blocks meet by their own names, whatever their instances are called."""
    block = symbol.block
    return f"{block.storage.value} {block.type.name}" if block and block.instance else symbol.name


def check_blocks(a: Interface, b: Interface, lengths: bool = True) -> None:
    if not same_type(a.type, b.type) or (lengths and (a.length or 0) != (b.length or 0)):
        raise LinkError(f"the block `{a.type}` is declared in two different ways")


class Unit:
    """A vertex stage that `passes_through` stands in for a geometry shader, and takes its name."""

    def __init__(
        self, stage: Stage, shaders: Sequence[CompiledShader], passes_through: bool = False
    ) -> None:
        self.stage, self.passes_through = stage, passes_through
        self.name = f"{(Stage.GEOMETRY if passes_through else stage).name.lower()} shader"
        self.shaders = [shader for shader in shaders if shader.stage is stage]
        self.user_shaders = [shader for shader in self.shaders if not shader.language.library]
        if not self.shaders:
            raise LinkError(f"the program has no {self.name}")
        self.functions: dict[str, Function] = {}
        self.globals: dict[str, Global] = {}
        self.blocks: dict[tuple[Storage, str], Interface] = {}
        for shader in self.shaders:
            self._add(shader)
        self._check_redeclarations()
        if function := find_recursion(self.functions):
            raise LinkError(f"`{function.signature}` calls itself, and GLSL has no recursion")
        entry = self.functions.get("__main()") or self.functions.get("main()")
        if not entry:
            raise LinkError(f"the {self.name} has no main()")
        self.entry = entry
        self._mark_used()
        self.user_writes = frozenset[str]().union(*[s.writes for s in self.user_shaders])

    def _add(self, shader: CompiledShader) -> None:
        for signature, function in shader.functions.items():
            if function.body is None:
                continue
            if signature in self.functions:
                raise LinkError(f"`{signature}` is defined in more than one {self.name}")
            self.functions[signature] = function
        for block in shader.blocks:
            first = self.blocks.setdefault((block.storage, block.type.name), block)
            check_blocks(first, block, lengths=not self.is_per_corner(block.storage))
        for symbol in shader.globals.values():
            if symbol.value is None or not (symbol.builtin or shader.language.library):
                variable = self.globals.setdefault(key_of(symbol), Global())
                variable.add(symbol)
                variable.library &= shader.language.library

    def _check_redeclarations(self) -> None:
        """If one shader redeclares something built in, each that uses it must do the same."""
        coordinates = [shader.globals.get("gl_FragCoord") for shader in self.user_shaders]
        if (
            len({(s.redeclared, s.layout) for s in coordinates if s and (s.uses or s.redeclared)})
            > 1
        ):
            raise LinkError("the shaders that use gl_FragCoord must redeclare it in the same way")
        if any(len(self.per_vertex(storage)) > 1 for storage in (Storage.INPUT, Storage.OUTPUT)):
            raise LinkError("the shaders that use gl_PerVertex must redeclare it in the same way")

    def per_vertex(self, storage: Storage) -> set[frozenset[str] | None]:
        """The members of gl_PerVertex in each shader that uses it, or None if not redeclared."""

        def uses(shader: CompiledShader) -> bool:
            if storage is Storage.INPUT:
                return "gl_in" in shader.uses
            return any(name.startswith("gl_") for name in shader.writes - _PER_PRIMITIVE)

        shaders = [s for s in self.user_shaders if storage in s.per_vertex or uses(s)]
        return {shader.per_vertex.get(storage) for shader in shaders}

    def _resolve(self, function: Function) -> Function:
        """A function that nothing defines is an error only if a call to it survives folding."""
        found = self.functions.get(function.signature, function)
        if not same_type(found.result, function.result) or not all(
            same_type(a.type, b.type) and a.direction == b.direction
            for a, b in zip(found.parameters, function.parameters, strict=True)
        ):
            raise LinkError(f"`{function.signature}` is declared in two different ways")
        return found

    def _mark_used(self) -> None:
        effects = Effects(calls={self.entry: None})
        for shader in self.shaders:
            effects.include(shader.effects)
        for function in reachable(effects, self._resolve):
            effects.include(function.effects)
        for symbol in effects.used:
            if symbol.storage is not Storage.LOCAL and symbol.value is None:
                variable = self.globals[key_of(symbol)]
                variable.used = True
                variable.assigned |= symbol in effects.assigned

    def is_per_corner(self, storage: Storage) -> bool:
        """Whether such variables are arrays over the vertices of a primitive."""
        return self.stage is Stage.GEOMETRY and storage is Storage.INPUT

    def of(self, storage: Storage) -> list[Global]:
        return [v for v in self.globals.values() if v.first.storage is storage]
