"""The checked tree. Names are resolved, and every conversion is explicit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from glsim.glsl.diagnostics import Token
from glsim.glsl.ir import Const, Op
from glsim.glsl.language import Language
from glsim.glsl.program import Interpolation, Stage
from glsim.glsl.types import Field, Type


class Storage(Enum):
    LOCAL = "local variable"
    GLOBAL = "global variable"
    UNIFORM = "uniform"
    INPUT = "shader input"
    OUTPUT = "shader output"


@dataclass(slots=True, eq=False)
class Interface:
    """A uniform, input or output block. `type` is a struct named after the block."""

    storage: Storage
    type: Type
    instance: str | None = None
    length: int | None = None


@dataclass(slots=True, eq=False)
class Symbol:
    """A variable or a parameter."""

    name: str
    type: Type
    storage: Storage = Storage.LOCAL
    read_only: bool = False
    value: tuple[Const, ...] | None = None  # of a constant
    initial: tuple[Const, ...] | None = None  # of a global; empty if it is not constant
    interpolation: Interpolation | None = None
    centroid: bool = False
    invariant: bool = False
    location: int | None = None
    blend_index: int = 0
    layout: frozenset[str] = frozenset()  # of gl_FragCoord
    block: Interface | None = None  # which it is the instance of, or else a member of
    builtin: bool = False
    redeclared: bool = False
    uses: int = 0
    indices: list[int] = field(default_factory=list)  # one for each use with a constant subscript

    @property
    def extent(self) -> int:
        """The least length that holds every constant subscript."""
        return max(self.indices, default=-1) + 1


@dataclass(slots=True, eq=False)
class Effects:
    """What some code touches. Dicts serve as ordered sets, so that the IR never varies."""

    used: dict[Symbol, None] = field(default_factory=dict)
    assigned: dict[Symbol, None] = field(default_factory=dict)
    declared: dict[Symbol, None] = field(default_factory=dict)
    calls: "dict[Function, None]" = field(default_factory=dict)

    def include(self, other: "Effects") -> None:
        self.used |= other.used
        self.assigned |= other.assigned
        self.declared |= other.declared
        self.calls |= other.calls


@dataclass(frozen=True, slots=True)
class Parameter:
    type: Type
    direction: str = "in"
    const: bool = False


@dataclass(slots=True, eq=False)
class Function:
    """One overload. It has no body when it is built in, or defined in another shader."""

    name: str
    result: Type
    parameters: tuple[Parameter, ...]
    builtin: bool = False
    symbols: tuple[Symbol, ...] = ()
    body: "list[Statement] | None" = None
    effects: Effects = field(default_factory=Effects)
    lookup: "Lookup | None" = None

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(parameter.type.name for parameter in self.parameters)})"


@dataclass(frozen=True, slots=True)
class Lookup:
    """What a texture function does. `roles` names each argument after the sampler."""

    action: str  # sample, fetch or size
    roles: tuple[str, ...]
    projective: bool = False


@dataclass(slots=True, eq=False)
class Expression:
    type: Type
    constant: bool  # whether it is a constant expression, by the rules of the language


@dataclass(slots=True, eq=False)
class Constant(Expression):
    values: tuple[Const, ...]


@dataclass(slots=True, eq=False)
class Read(Expression):
    symbol: Symbol


@dataclass(slots=True, eq=False)
class Pick(Expression):
    """Some of a value's scalars: a swizzle, a member, or the rearranging in a constructor."""

    base: Expression
    slots: Sequence[int]
    member: Field | None = None


@dataclass(slots=True, eq=False)
class Subscript(Expression):
    base: Expression
    index: Expression


@dataclass(slots=True, eq=False)
class Concatenate(Expression):
    parts: Sequence[Expression]


@dataclass(slots=True, eq=False)
class Operation(Expression):
    """An IR operation on each component. A scalar argument serves them all."""

    op: Op
    args: Sequence[Expression]
    swapped: bool = False  # evaluated in the order written, then exchanged: `a > b`


@dataclass(slots=True, eq=False)
class Product(Expression):
    """The product of linear algebra."""

    left: Expression
    right: Expression


@dataclass(slots=True, eq=False)
class Equal(Expression):
    left: Expression
    right: Expression
    negated: bool


@dataclass(slots=True, eq=False)
class Conditional(Expression):
    """`?:`, and also `&&` and `||`."""

    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass(slots=True, eq=False)
class Previous(Expression):
    """What the target of the enclosing compound assignment holds."""


@dataclass(slots=True, eq=False)
class Assign(Expression):
    target: Expression
    value: Expression
    compound: bool = False
    gives_previous: bool = False


@dataclass(slots=True, eq=False)
class Comma(Expression):
    first: Expression
    second: Expression


@dataclass(slots=True, eq=False)
class Call(Expression):
    function: Function
    args: Sequence[Expression]


@dataclass(slots=True, eq=False)
class Writes(Expression):
    """`__writes(output)`: whether the user's shaders assign it, which is known at link time."""

    name: str


@dataclass(slots=True, eq=False)
class Declare:
    symbol: Symbol
    value: Expression | None


@dataclass(slots=True, eq=False)
class If:
    condition: Expression
    then: "list[Statement]"
    otherwise: "list[Statement]"


@dataclass(slots=True, eq=False)
class Loop:
    condition: Expression
    step: Expression | None
    body: "list[Statement]"
    tests_first: bool
    header_effects: Effects  # of the condition and the step
    body_effects: Effects
    effects: Effects  # of both


@dataclass(slots=True, eq=False)
class Case:
    labels: list[Const | None]  # None is `default`
    body: "list[Statement]"


@dataclass(slots=True, eq=False)
class Switch:
    selector: Expression
    cases: list[Case]


@dataclass(slots=True, eq=False)
class Return:
    value: Expression | None


class Jump(Enum):
    BREAK = auto()
    CONTINUE = auto()
    DISCARD = auto()


type Statement = Expression | Declare | If | Loop | Switch | Return | Jump


@dataclass(slots=True, eq=False)
class CompiledShader:
    """One checked shader, which any number of programs can link."""

    stage: Stage
    language: Language
    source: str
    warnings: list[str] = field(default_factory=list)
    globals: dict[str, Symbol] = field(default_factory=dict)
    blocks: list[Interface] = field(default_factory=list)
    functions: dict[str, Function] = field(default_factory=dict)  # by signature
    initializers: list[Statement] = field(default_factory=list)
    effects: Effects = field(default_factory=Effects)  # of the initializers
    assigned: dict[str, Token] = field(default_factory=dict)  # the outputs, with a place for each
    per_vertex: dict[Storage, frozenset[str]] = field(default_factory=dict)  # if redeclared
    all_invariant: bool = False
    layout: dict[str, str | int] = field(default_factory=dict)  # of a geometry shader
    key: str = ""  # stands for the source and the options in the disk cache

    @property
    def version(self) -> int:
        return self.language.version

    @property
    def log(self) -> str:
        return "".join(f"{warning}\n" for warning in self.warnings)

    @property
    def writes(self) -> frozenset[str]:
        """The names of the outputs that the source assigns anywhere."""
        return frozenset(self.assigned)

    @property
    def uses(self) -> frozenset[str]:
        """The names of the global and built-in variables that the source uses anywhere."""
        return frozenset(name for name, symbol in self.globals.items() if symbol.uses)
