"""Finds which pixels of its quad an invocation has to compute each value for.

A compute invocation has no neighbours to ask, so it evaluates for itself the slice of the shader
that feeds a derivative. Lane 0 is its own pixel. Bit 0 of a lane's number crosses the quad in x,
and bit 1 in y. What no lane needs is dead.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace

from glsim.glsl import ir

type Lanes = frozenset[int]

OWN: Lanes = frozenset({0})
NONE: Lanes = frozenset()
_UNUSED = ir.Const(ir.Kind.FLOAT, 0)
ACROSS = {ir.Op.DFDX: 1, ir.Op.DFDY: 2}


class Needs:
    """`lod_samplers` are those whose level of detail matters."""

    def __init__(
        self, body: ir.Block, outputs: Iterable[ir.Operand], lod_samplers: Container[int]
    ) -> None:
        self._lod_samplers = lod_samplers
        self._lanes: defaultdict[ir.Value | ir.Variable, Lanes] = defaultdict(frozenset)
        self._stores: dict[int, Lanes] = {}
        self._has_grown = True
        self._require(outputs, OWN)
        while self._has_grown:
            self._has_grown = False
            self._visit(body)

    def of(self, instruction: ir.Instruction) -> Lanes:
        """The lanes that must run an instruction other than `If` and `Loop`."""
        if isinstance(instruction, ir.Store):
            return self._lanes[instruction.variable]
        return NONE.union(*(self._lanes[result] for result in ir.results(instruction)))

    def of_block(self, block: ir.Block) -> Lanes:
        """The lanes that store in a block. Nothing else of it can be seen from outside."""
        return self._stores[id(block)]

    def variables(self) -> list[tuple[ir.Variable, Lanes]]:
        return [
            (each, lanes) for each, lanes in self._lanes.items() if isinstance(each, ir.Variable)
        ]

    def _require(self, wanted: Iterable[ir.Operand | ir.Variable], lanes: Lanes) -> None:
        for each in wanted:
            if not isinstance(each, ir.Const) and not lanes <= self._lanes[each]:
                self._lanes[each] |= lanes
                # A value's definition is still to come in this backward pass. A store may not be.
                self._has_grown |= isinstance(each, ir.Variable)

    def _visit(self, block: ir.Block) -> Lanes:
        stores = NONE
        for instruction in reversed(block):
            match instruction:
                case ir.If(condition, then, otherwise):
                    lanes = self._visit(otherwise) | self._visit(then)
                    self._require([condition], lanes)
                case ir.Loop(running, body):
                    lanes = self._visit(body)
                    self._require([running], lanes)
                case _:
                    lanes = self.of(instruction)
                    self._require_inputs(instruction, lanes)
            if isinstance(instruction, ir.If | ir.Loop | ir.Store):
                stores |= lanes
        self._stores[id(block)] = stores
        return stores

    def _require_inputs(self, instruction: ir.Instruction, lanes: Lanes) -> None:
        wanted: tuple[ir.Operand | ir.Variable, ...] = ir.operands(instruction)
        match instruction:
            case ir.Compute(op=op) if op in ACROSS:
                lanes |= {lane ^ ACROSS[op] for lane in lanes}
            case ir.Load(variable=variable):
                wanted = (*wanted, variable)
            case ir.Sample() if not any(n in self._lod_samplers for n in ir.samplers(instruction)):
                wanted = ir.operands(replace(instruction, lod=_UNUSED, dx=(), dy=()))
        self._require(wanted, lanes)
