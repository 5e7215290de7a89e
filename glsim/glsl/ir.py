"""The typed IR that both backends run.

The front end has already dissolved most of GLSL. Vectors, matrices and structs are scalars.
Functions, the built-in ones too, are inlined. `break`, `continue`, `return`, `switch`, `discard`
and the trip limit are flags. What is left has no jumps and no effects, and cannot fail:

- A `Value` is assigned once, and is visible from there to the end of its own block.
- A `Variable` carries data out of blocks and round loops. It starts as zeros.
- Invocations run in lockstep, and the execution mask gates only `Store`. Every other instruction
  gives a result in every invocation, which is what defines derivatives in divergent flow.

`arithmetic.py` gives the meaning of each `Op`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    """The type of a scalar. Each value is the GLSL spelling."""

    FLOAT = "float"
    INT = "int"
    UINT = "uint"
    BOOL = "bool"


@dataclass(slots=True, eq=False)
class Value:
    """The result of one instruction."""

    kind: Kind


@dataclass(frozen=True, slots=True)
class Const:
    """A literal, as an unsigned 32-bit pattern. A bool is 0 or 1, and a float is not denormal."""

    kind: Kind
    bits: int


type Operand = Value | Const


@dataclass(slots=True, eq=False)
class Variable:
    """Mutable storage. It is longer than 1 only where an index is computed at run time."""

    kind: Kind
    length: int = 1


class Op(Enum):
    """Operands share one kind, except for a shift's count and a selection's condition."""

    ADD = auto()  # float, int, uint
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    NEGATE = auto()
    REMAINDER = auto()  # int, uint
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()
    ABS = auto()  # float
    SQRT = auto()
    FLOOR = auto()
    ROUND_EVEN = auto()
    AND = auto()  # int, uint, bool
    OR = auto()
    XOR = auto()
    NOT = auto()
    LESS = auto()  # float, int, uint
    LESS_EQUAL = auto()
    EQUAL = auto()  # any kind
    NOT_EQUAL = auto()
    SELECT = auto()  # (condition, if true, if false)
    CONVERT = auto()  # by value, to the result's kind, which differs from the operand's
    BITCAST = auto()  # between float and int or uint
    DFDX = auto()  # float, in fragment shaders
    DFDY = auto()


class System(Enum):
    """An input that the pipeline makes. All are floats, unless marked."""

    VERTEX_ID = auto()  # int
    INSTANCE_ID = auto()  # int
    FRAG_X = auto()
    FRAG_Y = auto()
    FRAG_Z = auto()
    FRAG_W = auto()
    FRONT_FACING = auto()  # bool
    PRIMITIVE_ID = auto()  # int
    SHAPE_S = auto()  # the place within a point or line: see docs/exactness.md
    SHAPE_T = auto()


class Builtin(Enum):
    """An output that the pipeline reads. All are floats, unless marked."""

    POSITION_X = auto()  # A vertex shader always has these four.
    POSITION_Y = auto()
    POSITION_Z = auto()
    POSITION_W = auto()
    POINT_SIZE = auto()  # 1 when absent
    EDGE_FLAG = auto()  # bool, true when absent
    DEPTH = auto()
    STENCIL = auto()  # int, which stands in for the stencil reference
    DISCARD = auto()  # bool


SECOND_SOURCE = 8  # the colour location of the output with index 1, for dual-source blending
POSITION = (Builtin.POSITION_X, Builtin.POSITION_Y, Builtin.POSITION_Z, Builtin.POSITION_W)


@dataclass(frozen=True, slots=True)
class Compute:
    result: Value
    op: Op
    args: tuple[Operand, ...]


@dataclass(frozen=True, slots=True)
class Load:
    """`index` is an int that is within the variable in every invocation, active or not."""

    result: Value
    variable: Variable
    index: Operand


@dataclass(frozen=True, slots=True)
class Store:
    """`index` is as for `Load`."""

    variable: Variable
    index: Operand
    value: Operand


@dataclass(frozen=True, slots=True)
class ReadInput:
    """An attribute (the slot is 4 × location + component) or a varying. Never a bool."""

    result: Value
    slot: int


@dataclass(frozen=True, slots=True)
class ReadSystem:
    result: Value
    system: System


@dataclass(frozen=True, slots=True)
class ReadUniform:
    """One word of the draw's uniforms. `index` is as for `Load`. A bool is true unless 0."""

    result: Value
    index: Operand


@dataclass(frozen=True, slots=True)
class Choice:
    """A sampler whose number is an int known only at run time. Any but `among` reads zeros."""

    number: Operand
    among: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Sample:
    """A filtered read from `Program.samplers[sampler]`, with four results.

    `coordinates` ends with the layer, for an array. `dx` and `dy` leave the layer out. When they
    are empty, `lod` is the level of detail, and otherwise it is a bias. `offset` is in texels,
    and is empty or as long as the coordinates without the layer.
    """

    results: tuple[Value, ...]
    sampler: int | Choice
    coordinates: tuple[Operand, ...]
    lod: Operand
    dx: tuple[Operand, ...] = ()
    dy: tuple[Operand, ...] = ()
    offset: tuple[int, ...] = ()
    reference: Operand | None = None


@dataclass(frozen=True, slots=True)
class Fetch:
    """One texel, by int coordinates and level, or sample if multisampled, with four results."""

    results: tuple[Value, ...]
    sampler: int | Choice
    coordinates: tuple[Operand, ...]
    level: Operand


@dataclass(frozen=True, slots=True)
class Size:
    """A level's width, height and depth, as three ints."""

    results: tuple[Value, ...]
    sampler: int | Choice
    level: Operand


@dataclass(frozen=True, slots=True)
class If:
    condition: Operand
    then: "Block"
    otherwise: "Block" = ()


@dataclass(frozen=True, slots=True)
class Loop:
    """Runs `body` for as long as the bool `running` is true, which is tested before each trip."""

    running: Variable
    body: "Block"


type Instruction = (
    Compute
    | Load
    | Store
    | ReadInput
    | ReadSystem
    | ReadUniform
    | Sample
    | Fetch
    | Size
    | If
    | Loop
)
type Block = tuple[Instruction, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Shader:
    """One stage. Its outputs are read once `body` has run.

    An int key is a varying's slot in a vertex shader, which writes all of them. In a fragment
    shader it is 4 × colour location + component, and a location has all four or none.
    """

    body: Block
    outputs: Mapping[Builtin | int, Operand]


def walk(block: Block) -> Iterator[Instruction]:
    """Every instruction in a block, in order, each `If` and `Loop` before its contents."""
    for instruction in block:
        yield instruction
        if isinstance(instruction, If):
            yield from walk(instruction.then)
            yield from walk(instruction.otherwise)
        elif isinstance(instruction, Loop):
            yield from walk(instruction.body)


def results(instruction: Instruction) -> tuple[Value, ...]:
    """The values that an instruction itself defines."""
    match instruction:
        case Store() | If() | Loop():
            return ()
        case Sample() | Fetch() | Size():
            return instruction.results
    return (instruction.result,)


def samplers(read: Sample | Fetch | Size) -> tuple[int, ...]:
    """Those that an instruction may read."""
    return read.sampler.among if isinstance(read.sampler, Choice) else (read.sampler,)


def operands(instruction: Instruction) -> tuple[Operand, ...]:
    """The operands that an instruction itself reads."""
    match instruction:
        case (
            Sample(sampler=Choice(number))
            | Fetch(sampler=Choice(number))
            | Size(sampler=Choice(number))
        ):
            return (number, *_arguments(instruction))
    return _arguments(instruction)


def _arguments(instruction: Instruction) -> tuple[Operand, ...]:
    match instruction:
        case Compute(args=args):
            return args
        case Load(index=index) | ReadUniform(index=index) | Size(level=index):
            return (index,)
        case Store(index=index, value=value):
            return (index, value)
        case Sample(coordinates=coordinates, lod=lod, dx=dx, dy=dy, reference=reference):
            return (*coordinates, lod, *dx, *dy, *(() if reference is None else (reference,)))
        case Fetch(coordinates=coordinates, level=level):
            return (*coordinates, level)
        case If(condition=condition):
            return (condition,)
    return ()
