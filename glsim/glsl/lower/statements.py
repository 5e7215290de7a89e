"""Statements and calls. Every call is inlined, and every jump becomes flags.

`live` is false from a jump until its target, and what lies between runs under `If(live)`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce

from glsim.glsl import library, tree
from glsim.glsl.constants import FALSE, TRUE, ZEROS
from glsim.glsl.diagnostics import LinkError
from glsim.glsl.ir import Const, Kind, Op, Operand
from glsim.glsl.lower.builder import Cell
from glsim.glsl.lower.expressions import Environment, Expressions
from glsim.glsl.lower.textures import look_up
from glsim.glsl.tree import Function, Statement


@dataclass(slots=True)
class Frame:
    """One inlined call."""

    returned: Cell
    result: list[Cell] = field(default_factory=list)
    continued: Cell | None = None  # of the innermost loop's current trip
    builtin: bool = False


def flag(cell: Cell) -> Operand:
    return cell.value or FALSE


class Statements(Expressions):
    def __init__(self, environment: Environment) -> None:
        super().__init__(environment)
        self.live = self.builder.cell(Kind.BOOL, TRUE)
        self.discarded = self.builder.cell(Kind.BOOL, FALSE)
        self.frame = Frame(self.builder.cell(Kind.BOOL, FALSE))
        self.chose_sampler = False  # whether a sampler was chosen at run time

    def loop(self, node: tree.Loop) -> None:
        raise NotImplementedError

    def call(self, node: tree.Call) -> list[Operand]:
        function, environment = node.function, self.environment
        if function.builtin and function.name in environment.actions:
            environment.actions[function.name]()
            return []
        if function.builtin and all(p.direction == "in" for p in function.parameters):
            args = [self.values(arg) for arg in node.args]
            if not function.lookup:
                return self._builtin(function, args)
            self.chose_sampler |= not isinstance(args[0][0], Const)
            return look_up(
                self.builder, function, args, environment.samplers, environment.derivatives
            )
        args, outputs = [], []
        for number, (parameter, arg) in enumerate(zip(function.parameters, node.args, strict=True)):
            if parameter.direction == "in":
                args.append(self.values(arg))
                continue
            place = self.place(arg)
            outputs.append((number, place, arg.type.kinds))
            zeros: list[Operand] = [ZEROS[kind] for kind in parameter.type.kinds]
            args.append(self.read(place) if parameter.direction == "inout" else zeros)
        function = library.definition(function) if function.builtin else self.resolve(function)
        if function.body is None:
            raise LinkError(
                f"`{function.signature}` is called, but no shader of its stage defines it"
            )
        result = self.inline(function, args)
        finals = [self.read(self.memories[function.symbols[n]].whole()) for n, _, _ in outputs]
        for (_, place, kinds), values in zip(outputs, finals, strict=True):
            if values[0].kind is not kinds[0]:
                values = [self.builder.op(Op.CONVERT, kinds[0], value) for value in values]
            self.write(place, values)
        return result

    def resolve(self, function: Function) -> Function:
        """The definition of a function, which may be in another shader."""
        if function.body is not None:
            return function
        return self.environment.functions.get(function.signature, function)

    def _builtin(self, function: Function, args: list[list[Operand]]) -> list[Operand]:
        definition = library.definition(function)
        if definition.result is function.result:
            return self.inline(definition, args)
        return [
            self.inline(definition, [[arg[i % len(arg)]] for arg in args])[0]
            for i in range(function.result.size)
        ]

    def inline(self, function: Function, args: Sequence[Sequence[Operand]]) -> list[Operand]:
        builder, outer = self.builder, self.frame
        for symbol, values in zip(function.symbols, args, strict=True):
            self.memories[symbol] = self.allocate(symbol, values)
        result = [builder.cell(kind, None) for kind in function.result.kinds]
        self.frame = Frame(builder.cell(Kind.BOOL, FALSE), result, None, function.builtin)
        self.block(function.body or ())
        self.frame = outer
        builder.set(self.live, TRUE)
        if function.name == "main" and self.environment.after_main:
            self.environment.after_main()
        return [cell.value or ZEROS[cell.kind] for cell in result]

    def block(self, statements: Sequence[Statement]) -> None:
        self.in_turn(self.statement, statements)

    def in_turn[T](self, lower: Callable[[T], object], items: Sequence[T], start: int = 0) -> None:
        """Lowers each item, for the invocations that have not jumped."""
        for i in range(start, len(items)):
            if self.live.value is not TRUE and self.live.value != TRUE:
                self.while_live(partial(self.in_turn, lower, items, i))
                return
            lower(items[i])

    def while_live(self, lower: Callable[[], object]) -> None:
        def alive() -> None:
            self.builder.set(self.live, TRUE)
            lower()

        self.builder.branch(flag(self.live), alive, partial(self.builder.set, self.live, FALSE))

    def statement(self, node: Statement) -> None:
        builder = self.builder
        builder.spend(1)
        match node:
            case tree.Expression():
                self.values(node)
            case tree.Declare():
                self._declare(node)
            case tree.Return():
                values = self.values(node.value) if node.value else ()
                for cell, value in zip(self.frame.result, values, strict=True):
                    builder.set(cell, value)
                self._jump(self.frame.returned)
            case tree.If():
                then, otherwise = (
                    partial(self.block, node.then),
                    partial(self.block, node.otherwise),
                )
                builder.branch(self.scalar(node.condition), then, otherwise)
            case tree.Loop():
                self.loop(node)
            case tree.Switch():
                self._switch(node)
            case tree.Jump.DISCARD:
                builder.set(self.discarded, TRUE)  # It goes on, as a helper for derivatives.
            case _:
                self._jump(self.frame.continued if node is tree.Jump.CONTINUE else None)

    def _jump(self, taken: Cell | None) -> None:
        self.builder.set(self.live, FALSE)
        if taken:
            self.builder.set(taken, TRUE)

    def _declare(self, node: tree.Declare) -> None:
        symbol, type_ = node.symbol, node.symbol.type
        if type_.is_unsized:
            type_ = type_.innermost.array(symbol.extent or 1)
        values = self.values(node.value) if node.value else [ZEROS[kind] for kind in type_.kinds]
        self.memories[symbol] = self.allocate(symbol, values)

    def _switch(self, node: tree.Switch) -> None:
        builder, selector = self.builder, self.scalar(node.selector)
        either = partial(builder.test, Op.OR)
        escapes = [cell for cell in (self.frame.returned, self.frame.continued) if cell]
        for cell in escapes:
            builder.set(cell, FALSE)
        hits: dict[Const | None, Operand] = {
            label: builder.test(Op.EQUAL, selector, label)
            for case in node.cases
            for label in case.labels
            if label
        }
        hits[None] = builder.test(Op.NOT, reduce(either, [FALSE, *hits.values()]))
        bodies = [self._hoist(case.body) for case in node.cases]
        builder.set(self.live, FALSE)  # Between cases, `live` means falling through.
        for case, body in zip(node.cases, bodies, strict=True):
            entered = reduce(either, [hits[label] for label in case.labels], flag(self.live))
            builder.set(self.live, entered)
            self.while_live(partial(self.block, body))
        builder.set(self.live, builder.test(Op.NOT, reduce(either, map(flag, escapes))))

    def _hoist(self, body: list[Statement]) -> list[Statement]:
        """Declares a case's variables at once, because the later cases can see them."""
        rest: list[Statement] = []
        for node in body:
            if not isinstance(node, tree.Declare):
                rest.append(node)
                continue
            self._declare(tree.Declare(node.symbol, None))
            if node.value:
                target = tree.Read(node.value.type, False, node.symbol)
                rest.append(tree.Assign(target.type, False, target, node.value))
        return rest
