"""Loops: unrolled if they are short, and otherwise inverted, with a budget of trips."""

from collections.abc import Callable, Iterator
from functools import partial

from glsim.glsl import ir, limits, tree
from glsim.glsl.call_graph import reachable
from glsim.glsl.constants import FALSE, TRUE, integer
from glsim.glsl.ir import Const, Kind, Op, Operand, Value
from glsim.glsl.lower.builder import Cell
from glsim.glsl.lower.expressions import Environment
from glsim.glsl.lower.statements import Statements, flag
from glsim.glsl.tree import Effects, Storage

_UNROLL_TRIPS = 32
_UNROLL_COST = 512  # in instructions, for all the trips
_KNOWN_TRIPS = 256  # A loop is followed this far to learn its count.
_UNCOUNTED_TRIPS = 1024  # A nest of loops with known counts runs this many without checking.


class Lowering(Statements):
    def __init__(self, environment: Environment) -> None:
        super().__init__(environment)
        self.trips = self.builder.cell(Kind.INT, integer(0))
        self._repeats = 1  # the product of the known counts of the enclosing loops
        self._worth: dict[tree.Loop, int] = {}  # the most trips at which to unroll each loop

    def loop(self, node: tree.Loop) -> None:
        builder, returned = self.builder, self.frame.returned
        builder.set(returned, FALSE)
        count = self._count(node)
        if count is not None and self._should_unroll(node, count):
            test = partial(self.values, node.condition)
            trip: list[Callable[[], object]] = [
                partial(self._body, node),
                partial(self._next, node),
            ]
            self.in_turn(lambda step: step(), [test] * node.tests_first + trip * count)
        else:
            self._roll(node, count)
        builder.set(self.live, builder.test(Op.NOT, flag(returned)))

    def _body(self, node: tree.Loop) -> None:
        builder, outer = self.builder, self.frame.continued
        self.frame.continued = continued = builder.cell(Kind.BOOL, FALSE)
        self.block(node.body)
        self.frame.continued = outer
        builder.set(self.live, builder.test(Op.OR, flag(self.live), flag(continued)))

    def _next(self, node: tree.Loop) -> Operand:
        if node.step:
            self.values(node.step)
        return self.scalar(node.condition)

    def _assigned(self, effects: Effects) -> Iterator[Cell]:
        """The cells from outside that some code, or what it calls, may change."""
        symbols = [symbol for symbol in effects.assigned if symbol not in effects.declared]
        for function in reachable(effects, self.resolve):
            symbols += [s for s in function.effects.assigned if s.storage is not Storage.LOCAL]
        for symbol in symbols:
            self.builder.spend(self.memories[symbol].size)
            yield from self.memories[symbol].cells
        yield from self.environment.action_cells

    def _count(self, node: tree.Loop) -> int | None:
        """The number of trips if nothing jumps out, where the loop's header alone decides it."""
        count = None

        def follow() -> None:
            nonlocal count
            unknown = list(self._assigned(node.body_effects))
            going = self.scalar(node.condition) if node.tests_first else TRUE
            for trips in range(_KNOWN_TRIPS + 1):
                if going != TRUE:
                    count = trips if isinstance(going, Const) else None
                    return
                for cell in unknown if trips == 0 or header_writes else ():
                    self.builder.set(cell, Value(cell.kind))
                going = self._next(node)
                if going == TRUE and not node.step and node.condition.constant:
                    return

        header_writes = bool(node.header_effects.calls) or any(
            symbol in node.body_effects.assigned for symbol in node.header_effects.assigned
        )
        self._aside(follow)
        return count

    def _aside(self, lower: Callable[[], object]) -> int:
        """The cost of some code, which is then forgotten."""
        large, self.environment.large = self.environment.large, set(self.environment.large)
        cost = self.builder.arm(lower).cost
        self.environment.large = large
        return cost

    def _should_unroll(self, node: tree.Loop, count: int) -> bool:
        if count <= 1 or self.frame.builtin:
            return True
        if count <= _UNROLL_TRIPS and node not in self._worth:

            def one_trip() -> None:
                for cell in self._assigned(node.effects):
                    self.builder.set(cell, Value(cell.kind))
                self._body(node)

            chose, self.chose_sampler = self.chose_sampler, False
            cost = self._aside(one_trip)
            self._worth[node] = _UNROLL_TRIPS if self.chose_sampler else _UNROLL_COST // (cost + 1)
            self.chose_sampler = chose
        return count <= min(_UNROLL_TRIPS, self._worth.get(node, 0))

    def _roll(self, node: tree.Loop, count: int | None) -> None:
        builder, repeats = self.builder, self._repeats
        counted = count is None or repeats * count > _UNCOUNTED_TRIPS
        entered = self.scalar(node.condition) if node.tests_first else TRUE
        if counted and node.tests_first:
            entered = builder.test(Op.AND, entered, self._has_budget())
        if count and not counted:
            self._charge(count)
            self._repeats *= count
        carried = {
            cell: ir.Variable(cell.kind)
            for cell in (*self._assigned(node.effects), self.trips, self.discarded)
        }
        running, loaded = ir.Variable(Kind.BOOL), dict[Cell, Operand]()

        def trip() -> None:
            for cell, variable in carried.items():
                loaded[cell] = builder.load(variable)
                builder.set(cell, loaded[cell])
            if counted:
                self._charge(1)
            self._body(node)
            self.while_live(lambda: builder.set(self.live, self._next(node)))
            again = flag(self.live)
            if counted:
                again = builder.test(Op.AND, again, self._has_budget())
            if counted and self.discarded.value is not loaded[self.discarded]:
                # `discard` may be the loop's only way out.
                again = builder.test(Op.AND, again, builder.test(Op.NOT, flag(self.discarded)))
            builder.store(running, again)

        body = builder.arm(trip)
        self._repeats = repeats
        changed = []
        for cell, value in body.changes.items():
            if cell is self.live or value is None or (cell not in carried and value == cell.value):
                continue
            variable = carried.get(cell) or ir.Variable(cell.kind)
            if cell.value:
                builder.store(variable, cell.value)
            if value is not loaded.get(cell):
                body.code.append(ir.Store(variable, integer(0), value))
                changed.append((cell, variable))
        builder.store(running, entered)
        builder.nest(ir.Loop(running, tuple(body.code)), body.cost)
        for cell, variable in changed:
            builder.set(cell, builder.load(variable))

    def _charge(self, trips: int) -> None:
        spent = self.builder.op(Op.ADD, Kind.INT, flag(self.trips), integer(trips))
        self.builder.set(self.trips, spent)

    def _has_budget(self) -> Operand:
        return self.builder.test(Op.LESS, flag(self.trips), integer(limits.LOOP_TRIPS))
