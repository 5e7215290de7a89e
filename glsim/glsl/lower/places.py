"""Where a variable's scalars are kept, and how an index that is computed at run time finds them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod

from glsim.glsl import ir
from glsim.glsl.constants import TRUE, ZEROS, integer, to_int
from glsim.glsl.ir import Const, Kind, Op, Operand
from glsim.glsl.lower.builder import Builder, Cell

_SELECT_SCALARS = 32  # An index selects among this many scalars. More go in an `ir.Variable`.


@dataclass(frozen=True, slots=True)
class Term:
    """A run-time index, not yet clamped, and how far each of its values moves a slot."""

    index: Operand
    offsets: Sequence[int]

    def bound(self, number: int) -> Const:
        return integer(number, self.index.kind)

    def clamped(self, builder: Builder) -> Operand:
        index, last = self.index, self.bound(len(self.offsets) - 1)
        index = builder.select(builder.test(Op.LESS, last, index), last, index)
        if index.kind is Kind.UINT:
            return builder.op(Op.CONVERT, Kind.INT, index)
        return builder.select(builder.test(Op.LESS, index, self.bound(0)), self.bound(0), index)

    def choose(self, builder: Builder, choices: Sequence[Operand]) -> Operand:
        chosen = choices[-1]
        for number in reversed(range(len(choices) - 1)):
            reached = builder.test(Op.LESS_EQUAL, self.index, self.bound(number))
            chosen = builder.select(reached, choices[number], chosen)
        return chosen


@dataclass(slots=True)
class Place:
    """Some scalars of a memory: `slots`, each moved by every term."""

    memory: "Memory"
    slots: Sequence[int]
    terms: tuple[Term, ...] = ()

    def pick(self, slots: Sequence[int]) -> "Place":
        if isinstance(slots, range):
            return Place(self.memory, self.slots[slots.start : slots.stop], self.terms)
        return Place(self.memory, [self.slots[slot] for slot in slots], self.terms)

    def element(self, index: Operand, size: int) -> "Place":
        starts = self.slots[::size]
        if isinstance(index, Const):
            number = max(0, min(to_int(index), len(starts) - 1))
            return self.pick(range(number * size, (number + 1) * size))
        offsets: Sequence[int]
        if isinstance(starts, range):
            offsets = range(0, len(starts) * starts.step, starts.step)
        else:
            offsets = [start - starts[0] for start in starts]
        return Place(self.memory, self.slots[:size], (*self.terms, Term(index, offsets)))

    @property
    def reach(self) -> int:
        """How many scalars it may stand for."""
        return len(self.slots) * prod(len(term.offsets) for term in self.terms)

    def address(self, builder: Builder, slot: int, address_of: Callable[[int], int]) -> Operand:
        """Where a slot is, in a layout that spaces the elements of each array evenly."""
        base = address_of(slot)
        moved: Operand = integer(0)
        for term in self.terms:
            if isinstance(term.offsets, range) and len(term.offsets) > 1:
                stride = integer(address_of(slot + term.offsets[1]) - base)
                step = builder.op(Op.MULTIPLY, Kind.INT, term.clamped(builder), stride)
            else:
                steps = [integer(address_of(slot + offset) - base) for offset in term.offsets]
                step = term.choose(builder, steps)
            moved = builder.op(Op.ADD, Kind.INT, step, moved)
        return builder.op(Op.ADD, Kind.INT, moved, integer(base)) if self.terms else integer(base)


class Memory:
    """The scalars of one variable, which are read-only unless a subclass can write them."""

    size: int
    cells: Sequence[Cell] = ()

    def whole(self) -> Place:
        return Place(self, range(self.size))

    def read(self, builder: Builder, place: Place) -> list[Operand]:
        raise NotImplementedError

    def write(self, builder: Builder, place: Place, values: Sequence[Operand]) -> None:
        raise NotImplementedError


class Registers(Memory):
    """Cells. When an index has too many to select from, `outgrown` asks for `Arrays` instead."""

    def __init__(self, cells: Sequence[Cell], outgrown: Callable[[], None] | None = None) -> None:
        self.cells, self.size, self._outgrown = cells, len(cells), outgrown

    def _gives_up(self, place: Place) -> bool:
        if not self._outgrown or not place.terms or place.reach <= _SELECT_SCALARS:
            return False
        self._outgrown()
        return True

    def read(self, builder: Builder, place: Place) -> list[Operand]:
        cells = self.cells
        if not place.terms:
            return [cells[slot].value or ZEROS[cells[slot].kind] for slot in place.slots]
        if self._gives_up(place):
            return [builder.load(ir.Variable(cells[slot].kind)) for slot in place.slots]
        return _choose(builder, place, lambda slot: cells[slot].value or ZEROS[cells[slot].kind])

    def write(self, builder: Builder, place: Place, values: Sequence[Operand]) -> None:
        if self._gives_up(place):
            return
        targets: list[tuple[Operand, int]] = [(TRUE, 0)]
        for term in place.terms:
            index = term.clamped(builder)
            targets = [
                (builder.test(Op.AND, hit, builder.test(Op.EQUAL, index, integer(n))), moved + step)
                for hit, moved in targets
                for n, step in enumerate(term.offsets)
            ]
        for hit, moved in targets:
            for slot, value in zip(place.slots, values, strict=True):
                cell = self.cells[slot + moved]
                kept = cell.value
                builder.set(
                    cell, builder.select(hit, value, kept) if kept and place.terms else value
                )


class Arrays(Memory):
    """One `ir.Variable` for each kind of scalar."""

    def __init__(self, kinds: Sequence[Kind]) -> None:
        self.size, self._kinds = len(kinds), kinds
        self._addresses: list[int] = []
        self._variables: dict[Kind, ir.Variable] = {}
        for kind in kinds:
            variable = self._variables.setdefault(kind, ir.Variable(kind, 0))
            self._addresses.append(variable.length)
            variable.length += 1

    def _locate(self, builder: Builder, place: Place, slot: int) -> tuple[ir.Variable, Operand]:
        index = place.address(builder, slot, self._addresses.__getitem__)
        return self._variables[self._kinds[slot]], index

    def read(self, builder: Builder, place: Place) -> list[Operand]:
        return [builder.load(*self._locate(builder, place, slot)) for slot in place.slots]

    def write(self, builder: Builder, place: Place, values: Sequence[Operand]) -> None:
        for slot, value in zip(place.slots, values, strict=True):
            variable, index = self._locate(builder, place, slot)
            builder.store(variable, value, index)

    def fill(self, builder: Builder, values: Sequence[Operand]) -> None:
        """Stores constants once, before the rest of the shader."""
        builder.prologue += builder.arm(lambda: self.write(builder, self.whole(), values)).code


class Temporary(Memory):
    """A value that no variable holds, or a constant."""

    def __init__(self, values: Sequence[Operand]) -> None:
        self.size, self._values = len(values), values
        self._table: Arrays | None = None

    def read(self, builder: Builder, place: Place) -> list[Operand]:
        values = self._values
        if not place.terms:
            return [values[slot] for slot in place.slots]
        if place.reach <= _SELECT_SCALARS:
            return _choose(builder, place, values.__getitem__)
        table = self._table or Arrays([value.kind for value in values])
        if not self._table:
            builder.spend(len(values))
            if all(isinstance(value, Const) for value in values):
                table.fill(builder, values)
                self._table = table
            else:
                table.write(builder, table.whole(), values)
        return table.read(builder, place)


def _choose(builder: Builder, place: Place, value_of: Callable[[int], Operand]) -> list[Operand]:
    def choose(slot: int, terms: tuple[Term, ...]) -> Operand:
        if not terms:
            return value_of(slot)
        return terms[0].choose(builder, [choose(slot + n, terms[1:]) for n in terms[0].offsets])

    return [choose(slot, place.terms) for slot in place.slots]
