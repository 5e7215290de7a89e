"""Emits IR, and keeps it tight on the way.

A scalar of a GLSL variable is a `Cell`, which holds its current operand, so straight-line code
needs no loads or stores. A branch runs each arm, undoes what the arm changed, and merges the two.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from glsim.glsl import ir, limits
from glsim.glsl.constants import ZEROS, fold
from glsim.glsl.diagnostics import LinkError
from glsim.glsl.ir import Const, Kind, Op, Operand, Value
from glsim.glsl.lower.simplify import simplify

FIRST = ZEROS[Kind.INT]
_LOOKUP_COST = 40  # in instructions: about what a sampler's code costs to compile
_SELECT_BUDGET = 24  # Two arms that cost no more than this both run, and the results are selected.
_SELECT_DEPTH = 48  # So do arms of any size below this depth, which bounds a long `else if` chain.


@dataclass(slots=True, eq=False)
class Cell:
    kind: Kind
    value: Operand | None  # None where nothing will read it
    depth: int  # of the arm that made it, which it does not outlive


@dataclass(slots=True, eq=False)
class Arm:
    """Code that has been lowered, but is not yet placed."""

    code: list[ir.Instruction] = field(default_factory=list)
    changes: dict[Cell, Operand | None] = field(default_factory=dict)
    shared: dict[object, tuple[Value, ...]] = field(default_factory=dict)
    cost: int = 0
    straight: bool = True  # whether it has no stores, so that it can run in every invocation


class Builder:
    def __init__(self) -> None:
        self.prologue: list[ir.Instruction] = []
        self._arm = Arm()  # While an arm is open, its `changes` hold the values to go back to.
        self._depth = 0
        self._shared: dict[object, tuple[Value, ...]] = {}
        self._negated: dict[Operand, Operand] = {}
        self._steps = 0

    def finish(self) -> ir.Block:
        return (*self.prologue, *self._arm.code)

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > limits.MAX_INLINED_STEPS:
            raise LinkError(
                f"with its calls inlined, the shader has more than {limits.MAX_INLINED_STEPS} steps"
            )

    def emit(self, instruction: ir.Instruction, cost: int = 1) -> None:
        self._arm.code.append(instruction)
        self._arm.cost += cost

    def store(self, variable: ir.Variable, value: Operand, index: Operand = FIRST) -> None:
        self.emit(ir.Store(variable, index, value))
        self._arm.straight = False

    def load(self, variable: ir.Variable, index: Operand = FIRST) -> Value:
        result = Value(variable.kind)
        self.emit(ir.Load(result, variable, index))
        return result

    def nest(self, instruction: ir.If | ir.Loop, cost: int) -> None:
        self.emit(instruction, cost + 1)
        self._arm.straight = False

    def _share(self, key: object, results: tuple[Value, ...]) -> None:
        self._shared[key] = self._arm.shared[key] = results

    def op(self, op: Op, kind: Kind, *args: Operand) -> Operand:
        """`kind` is the result's."""
        if Value not in map(type, args):
            return fold(op, kind, *args)
        simpler = simplify(self.op, self._negated, op, kind, args)
        if simpler is not None:
            return simpler
        key = (id(op), id(kind), args)  # An Enum hashes slowly.
        if known := self._shared.get(key):
            return known[0]
        result = Value(kind)
        self.emit(ir.Compute(result, op, args))
        self._share(key, (result,))
        if op is Op.NOT:
            self._negated[result] = args[0]
        return result

    def test(self, op: Op, *args: Operand) -> Operand:
        return self.op(op, Kind.BOOL, *args)

    def select(self, condition: Operand, then: Operand, otherwise: Operand) -> Operand:
        return self.op(Op.SELECT, then.kind, condition, then, otherwise)

    def read_uniform(self, kind: Kind, index: Operand) -> Value:
        key = (kind, index)
        if key not in self._shared:
            self._share(key, (Value(kind),))
            self.emit(ir.ReadUniform(self._shared[key][0], index))
        return self._shared[key][0]

    def look_up(
        self, make: Callable[..., ir.Instruction], kind: Kind, count: int, *fields: object
    ) -> tuple[Value, ...]:
        """A `Sample`, `Fetch` or `Size`, from the fields that follow its results."""
        key = (make, fields)
        if key not in self._shared:
            self._share(key, tuple(Value(kind) for _ in range(count)))
            self.emit(make(self._shared[key], *fields), _LOOKUP_COST)
        return self._shared[key]

    def cell(self, kind: Kind, value: Operand | None) -> Cell:
        return Cell(kind, value, self._depth)

    def set(self, cell: Cell, value: Operand | None) -> None:
        if cell.depth < self._depth and cell not in self._arm.changes:
            self._arm.changes[cell] = cell.value
        cell.value = value

    def arm(self, lower: Callable[[], object] | None) -> Arm:
        """Lowers code aside, and leaves every cell as it was."""
        outer, arm = self._arm, Arm()
        if lower:
            self._arm, self._depth = arm, self._depth + 1
            lower()
            self._arm, self._depth = outer, self._depth - 1
            for cell, before in arm.changes.items():
                arm.changes[cell], cell.value = cell.value, before
            for key in arm.shared:
                del self._shared[key]
            self.spend(1 + len(arm.changes) + len(arm.shared) // 16)
        return arm

    def branch(
        self,
        condition: Operand,
        then: Callable[[], object] | None,
        otherwise: Callable[[], object] | None = None,
    ) -> None:
        if isinstance(condition, Const):
            if taken := then if condition.bits else otherwise:
                taken()
            return
        a, b = self.arm(then), self.arm(otherwise)
        outcomes = [
            (cell, a.changes.get(cell, cell.value), b.changes.get(cell, cell.value))
            for cell in a.changes | b.changes
        ]
        small = a.cost + b.cost <= _SELECT_BUDGET or self._depth > _SELECT_DEPTH
        if small and a.straight and b.straight:
            self._splice(a)
            self._splice(b)
        else:
            outcomes = self._emit_if(condition, a, b, outcomes)
        for cell, x, y in outcomes:
            self.set(cell, self.select(condition, x, y) if x and y else x or y)

    def _splice(self, arm: Arm) -> None:
        self._arm.code += arm.code
        self._arm.cost += arm.cost
        self._arm.shared |= arm.shared
        self._shared |= arm.shared

    def _emit_if(
        self,
        condition: Operand,
        a: Arm,
        b: Arm,
        outcomes: list[tuple[Cell, Operand | None, Operand | None]],
    ) -> list[tuple[Cell, Operand | None, Operand | None]]:
        """Carries out through variables what the arms made, and gives the outcomes that remain."""
        remaining, carried = [], []
        for cell, x, y in outcomes:
            if all(not isinstance(value, Value) or value is cell.value for value in (x, y)):
                remaining.append((cell, x, y))
                continue
            variable = ir.Variable(cell.kind)
            carried.append((cell, variable))
            for arm, value in ((a, x), (b, y)):
                if value:
                    arm.code.append(ir.Store(variable, FIRST, value))
        self.nest(ir.If(condition, tuple(a.code), tuple(b.code)), a.cost + b.cost)
        for cell, variable in carried:
            self.set(cell, self.load(variable))
        return remaining
