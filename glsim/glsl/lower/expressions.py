"""Expressions. The value of one is a list of scalars."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce

from glsim.glsl import tree
from glsim.glsl.constants import FALSE, ZEROS
from glsim.glsl.ir import Const, Kind, Op, Operand
from glsim.glsl.lower.builder import Builder, Cell
from glsim.glsl.lower.places import Arrays, Memory, Place, Registers, Temporary
from glsim.glsl.tree import Expression, Function, Symbol
from glsim.glsl.types import Sampler


@dataclass(slots=True)
class Environment:
    """What the linker knows about the stage. A constant expression needs none of it."""

    functions: Mapping[str, Function] = field(default_factory=dict)  # by signature
    samplers: Sequence[Sampler] = ()
    derivatives: bool = False
    user_writes: frozenset[str] = frozenset()
    after_main: Callable[[], None] | None = None
    # The built-in functions that have an effect, such as EmitVertex, and what they may change.
    actions: Mapping[str, Callable[[], None]] = field(default_factory=dict)
    action_cells: Sequence[Cell] = ()
    # The variables that need `Arrays`. If lowering adds to them, it must be done again.
    large: set[object] = field(default_factory=set)


class Expressions:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.builder = Builder()
        self.memories: dict[Symbol, Memory] = {}
        self.previous: list[Operand] = []

    def call(self, node: tree.Call) -> list[Operand]:
        raise NotImplementedError

    def allocate(self, key: object, values: Sequence[Operand]) -> Memory:
        builder, large = self.builder, self.environment.large
        builder.spend(len(values))
        if key in large:
            memory = Arrays([value.kind for value in values])
            memory.write(builder, memory.whole(), values)
            return memory
        cells = [builder.cell(value.kind, value) for value in values]
        return Registers(cells, lambda: self.environment.large.add(key))

    def read(self, place: Place) -> list[Operand]:
        return place.memory.read(self.builder, place)

    def write(self, place: Place, values: Sequence[Operand]) -> None:
        place.memory.write(self.builder, place, values)

    def place(self, node: Expression) -> Place:
        if isinstance(node, tree.Read):
            symbol = node.symbol
            if symbol.value is not None and symbol not in self.memories:
                self.memories[symbol] = Temporary(symbol.value)
            return self.memories[symbol].whole()
        if isinstance(node, tree.Pick):
            return self.place(node.base).pick(node.slots)
        if isinstance(node, tree.Subscript):
            base = self.place(node.base)
            return base.element(self.scalar(node.index), node.type.size)
        return Temporary(self.values(node)).whole()

    def scalar(self, node: Expression) -> Operand:
        return self.values(node)[0]

    def values(self, node: Expression) -> list[Operand]:
        self.builder.spend(node.type.size)
        match node:
            case tree.Read() | tree.Pick() | tree.Subscript():
                return self.read(self.place(node))
            case tree.Constant():
                return list(node.values)
            case tree.Operation():
                return self._operation(node)
            case tree.Call():
                return self.call(node)
            case tree.Concatenate():
                return [value for part in node.parts for value in self.values(part)]
            case tree.Assign():
                return self._assign(node)
            case tree.Previous():
                return self.previous
            case tree.Conditional():
                return self._conditional(node)
            case tree.Product():
                return self._product(node)
            case tree.Equal():
                return [self._equal(node)]
            case tree.Comma():
                self.values(node.first)
                return self.values(node.second)
        assert isinstance(node, tree.Writes)
        return [Const(Kind.BOOL, int(node.name in self.environment.user_writes))]

    def _operation(self, node: tree.Operation) -> list[Operand]:
        size, op, kind, emit = node.type.size, node.op, node.type.kinds[0], self.builder.op
        args = [self.values(arg) for arg in node.args]
        if node.swapped:
            args.reverse()
        columns = [arg if len(arg) == size else arg * size for arg in args]
        return [emit(op, kind, *operands) for operands in zip(*columns, strict=True)]

    def _assign(self, node: tree.Assign) -> list[Operand]:
        # `Previous` is the first operand of its value, so nothing can replace it before it is read.
        place = self.place(node.target)
        self.previous = before = self.read(place) if node.compound else []
        values = self.values(node.value)
        self.write(place, values)
        return before if node.gives_previous else values

    def _conditional(self, node: tree.Conditional) -> list[Operand]:
        builder, condition = self.builder, self.scalar(node.condition)
        cells = [builder.cell(kind, None) for kind in node.type.kinds]

        def choose(arm: Expression) -> None:
            for cell, value in zip(cells, self.values(arm), strict=True):
                builder.set(cell, value)

        builder.branch(condition, partial(choose, node.then), partial(choose, node.otherwise))
        return [cell.value or ZEROS[cell.kind] for cell in cells]

    def _product(self, node: tree.Product) -> list[Operand]:
        """Each sum runs from its first term to its last."""
        a, b = self.values(node.left), self.values(node.right)
        inner = node.right.type.rows
        rows = len(a) // inner
        add = partial(self.builder.op, Op.ADD, Kind.FLOAT)
        multiply = partial(self.builder.op, Op.MULTIPLY, Kind.FLOAT)
        self.builder.spend(node.type.size * inner)
        return [
            reduce(add, [multiply(a[k * rows + row], b[column + k]) for k in range(inner)])
            for column in range(0, len(b), inner)
            for row in range(rows)
        ]

    def _equal(self, node: tree.Equal) -> Operand:
        compare, join = (Op.NOT_EQUAL, Op.OR) if node.negated else (Op.EQUAL, Op.AND)
        pairs = zip(self.values(node.left), self.values(node.right), strict=True)
        tests = [self.builder.test(compare, a, b) for a, b in pairs]
        return reduce(partial(self.builder.test, join), tests) if tests else FALSE
